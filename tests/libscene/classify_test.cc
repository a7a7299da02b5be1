#include "paddock/classify/classify.h"

#include "paddock/census/census_output.h"
#include "paddock/scene/world_faces.h"
#include "support/support.h"

namespace paddock::test {
namespace {

RuleSet rules_of(const std::string& rules, const std::string& base = "model") {
  return with_base(parse_rules(R"({"version": 1, "rules": [)" + rules + "]}", "my.json"), base);
}

Verdict kartrider_verdict(const std::string& texture, const Attributes& road, bool solid = true) {
  Scene scene = scene_of({{texture, kFloor}});
  scene.materials[0].texture = texture;
  scene.materials[0].attributes = road;
  scene.nodes[0].solid = solid;
  return classify(scene, builtin_rules("kartrider")).groups.at(0).verdict;
}

Triangle slope(float degrees) {
  return {vec3(0), vec3(0, 0, 1), vec3(std::cos(glm::radians(degrees)), std::sin(glm::radians(degrees)), 0)};
}

TEST(KartriderRules, SurfaceThenSoundThenAGuess) {
  EXPECT_EQ(kartrider_verdict("wood", {{"sound", "눈바닥"}, {"surface", "dirt"}}).material_class, "dirt");
  const Verdict by_sound = kartrider_verdict("wood", {{"sound", "눈바닥"}, {"surface", "pit"}});
  EXPECT_EQ(by_sound.material_class, "snow");
  EXPECT_EQ(by_sound.why_class, (Reason{"sound-snow", false}));
  EXPECT_EQ(kartrider_verdict("F_WOOD01", {}).why_class, (Reason{"name-wood", true}));
  EXPECT_EQ(kartrider_verdict("모래길", {}).material_class, "sand");
  EXPECT_EQ(kartrider_verdict("qwerty", {}).material_class, "unclassified");
  EXPECT_EQ(kartrider_verdict("road", {}, false).material_class, "scenery");
}

TEST(KartriderRules, OnlyALauncherIsAJump) {
  EXPECT_EQ(kartrider_verdict("a", {{"surface", "JM1.5/0.8"}}).material_class, "jump");
  EXPECT_EQ(kartrider_verdict("a", {{"surface", "DJ0/1/2"}}).material_class, "jump");
  EXPECT_EQ(kartrider_verdict("a", {{"surface", "점프"}}).material_class, "boost");
  for (const Rule& rule : builtin_rules("kartrider").rules)
    EXPECT_FALSE(rule.reason.guess && rule.set.material_class == "jump");
}

TEST(KartriderRules, TransparencyIsSolidButNotDrawn) {
  const Verdict verdict = kartrider_verdict("transparency", {});
  EXPECT_FALSE(verdict.drawn);
  EXPECT_EQ(verdict.tag, Tag::ground);
}

TEST(Classify, TheSlopeLimitDecidesTheTag) {
  const Scene scene = scene_of({{"a", slope(29)}, {"b", slope(31)}, {"c", slope(149)}, {"d", slope(151)}, {"e", {}}});
  const auto groups =
      classify(scene, with_base(parse_rules(R"({"extends": "level", "slope_limit": 30})", "f"), "model")).groups;
  std::vector<Tag> tags;
  tags.reserve(groups.size());
  for (const FaceGroup& group : groups) tags.push_back(group.verdict.tag);
  EXPECT_THAT(tags, ElementsAre(Tag::ground, Tag::wall, Tag::wall, Tag::ceiling, Tag::none));
  EXPECT_TRUE(groups[4].verdict.zero_area);
}

TEST(Classify, TheFirstRuleToSetAPropertyWins) {
  const RuleSet rules = rules_of(R"({"name": "one", "match": {"material": "road"}, "set": {"class": "ice"}},
                                    {"name": "two", "set": {"class": "sand", "drawn": false}})",
                                 "level");
  const Verdict verdict = classify(scene_of({{"road", kFloor}}), rules).groups[0].verdict;
  EXPECT_EQ(verdict.material_class, "ice");
  EXPECT_EQ(verdict.why_class.rule, "one");
  EXPECT_EQ(verdict.why_drawn.rule, "two");
  EXPECT_EQ(verdict.why_solid.rule, "level");
}

TEST(Classify, EveryConditionMustHold) {
  Scene scene = scene_of({{"pond", kFloor}});
  scene.materials[0] = {
      .name = "pond", .id = 104, .color = vec4(1, 1, 1, 0.625), .texture = "a-0water", .texture_id = 7};
  const auto matches = [&](const std::string& match) {
    return !classify(scene, rules_of(R"({"set": {"drawn": false}, "match": {"node": "P*", )" + match + "}}"))
                .groups[0]
                .verdict.drawn;
  };
  EXPECT_TRUE(matches(R"("material_id": {"min": 100, "max": 109}, "texture_id": [3, 7], "opacity": 0.625)"));
  EXPECT_TRUE(matches(R"("texture": ["x", "*WATER"], "facing": "ground", "solid": false, "has_material": true)"));
  for (const char* miss :
       {R"("material_id": 105)", R"("opacity": {"max": 0.5})", R"("facing": "wall")", R"("solid": true)",
        R"("attributes": {"surface": "*"})", R"("has_material": false)", R"("material": "pon")"}) {
    EXPECT_FALSE(matches(miss)) << miss;
  }
}

TEST(Classify, InstancesOfOneMeshMayDifferAndMirrorsKeepTheirFront) {
  Scene scene = scene_of({{"a", kFloor}});
  scene.nodes.push_back({.name = "mirrored", .transform = {.scale = {-1, 1, 1}}, .mesh = 0, .solid = true});
  const ClassifiedScene result = classified(scene, builtin_rules("kartrider"));
  EXPECT_EQ(result.classification.groups[0].verdict.tag, Tag::none);
  ASSERT_EQ(collision_sets(result).size(), 1U);
  EXPECT_GT(area_normal(collision_sets(result)[0].triangles.at(0)).y, 0);
}

TEST(RulesFile, AMistakeGetsItsPlaceAndTheNearestWord) {
  const auto problem = [](const std::string& text) { return error_of([&] { parse_rules(text, "my.json"); }); };
  EXPECT_THAT(problem(R"({"rules": [{"set": {"drawn": true}}, {"name": "x", "set": {"class": "watr"}}]})"),
              HasSubstr(R"(my.json: rule 2 ("x"), "set", "class": unknown class "watr"; did you mean "water"?)"));
  EXPECT_THAT(problem(R"({"rules": [{"match": {"textrue": "a"}, "set": {"drawn": true}}]})"),
              HasSubstr(R"(did you mean "texture")"));
  EXPECT_THAT(problem(R"({"extends": "kartridr"})"), HasSubstr(R"(did you mean "kartrider")"));
  EXPECT_THAT(problem("{\n\"version\": 1\n\"rules\": []}"), HasSubstr("my.json: line 3"));
  EXPECT_THAT(problem(R"({"version": 2})"), HasSubstr("version 1, not 2"));
  EXPECT_THAT(problem(R"({"slope_limit": "80"})"), HasSubstr("expected a number from 0 to 90"));
  EXPECT_THAT(problem(R"({"rules": [{"match": {}}]})"), HasSubstr(R"(no "set")"));
  EXPECT_THAT(problem(R"({"rules": [], "rules": []})"), HasSubstr("given twice"));
  EXPECT_THAT(problem(std::string(100000, '[')), HasSubstr("nested"));
}

TEST(RulesFile, TakesCommentsTrailingCommasAnyCaseAndNewClasses) {
  const RuleSet rules = parse_rules(R"({ // mine, ]
    "Classes": ["lava"], "RULES": [{"Match": {"material": "a,]"}, /* hot */ "Set": {"Class": "LAVA",},},],})",
                                    "f");
  EXPECT_EQ(rules.rules.at(0).set.material_class, "lava");
  EXPECT_TRUE(rules.rules[0].match.material.at(0).matches("a,]"));
}

TEST(RulesFile, TheGoldenVersion1FileStillMeansTheSame) {
  const RuleSet rules = with_base(parse_rules(read_text(kTestData / "golden/rules-v1.json"), "golden"), "model");
  const auto groups =
      classify(scene_of({{"lava01", kFloor}, {"glass", kWall}, {"horn", kFloor}, {"road", slope(70)}}), rules).groups;
  EXPECT_EQ(groups[0].verdict.material_class, "lava");
  EXPECT_FALSE(groups[1].verdict.drawn);
  EXPECT_EQ(groups[1].verdict.tag, Tag::wall);
  EXPECT_EQ(groups[2].verdict.role, Role::trigger);
  EXPECT_EQ(groups[3].verdict.tag, Tag::ground);
}

TEST(RulesFile, BuiltInSetsFitTheSchema) {
  for (const std::string& name : builtin_rule_names())
    expect_fits_schema("rules", std::string(builtin_rules_text(name)));
  expect_fits_schema("rules", read_text(kTestData / "golden/rules-v1.json"));
}

TEST(Census, AlignsKoreanKeepsTextAsTextAndEndsWithTheUnclassified) {
  const Scene scene = scene_of({{"나무", kFloor}, {"road", kFloor}, {"road", kFloor}, {"=cmd,\"\x1b", kWall}});
  const std::array scenes{SceneCensus{"a", "level", take_census(classified(scene, builtin_rules("level")))}};
  const std::vector<std::string> lines = split(census_table(scenes, false), '\n');
  const auto column = [&](std::size_t line, const char* word) {
    return display_width(lines[line].substr(0, lines[line].find(word)));
  };
  EXPECT_THAT(lines[1], ::testing::MatchesRegex("road +road +ground +yes +2 +4 +name-road .guess."));
  EXPECT_THAT(lines[2], HasSubstr("\\x1b"));
  EXPECT_EQ(column(3, "ground"), column(0, "Collision"));
  EXPECT_THAT(lines[lines.size() - 4], HasSubstr("Unclassified: 2 faces (50.0% of collision)"));
  EXPECT_THAT(census_csv(scenes, false), HasSubstr("\n\"'=cmd,\"\"\\x1b\",,unclassified,wall,"));
}

}  // namespace
}  // namespace paddock::test
