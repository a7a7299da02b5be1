#include "edits/demo_mods.h"
#include "paddock/compare/gameplay.h"
#include "paddock/scene/transform.h"
#include "support/glb_editing.h"

namespace paddock::test {
namespace {

/// A way across the inside of the demo's first bend, from gate 2 to gate 6.
class Branches : public DemoMods {
 protected:
  void put_branch(const std::function<void(Json&)>& more = {}) const {
    dir.put(kTrackFile, edited_glb(glb_of(kTrack), [&](Json& gltf) {
              node_named(gltf, "gate 2")["name"] = "gate 2 [next=3/2.5]";
              add_root_node(gltf, {{"name", "gate 2.5 [next=6]"},
                                   {"translation", json_of(middle + kUp * 4.0F)},
                                   {"rotation", {turn.x, turn.y, turn.z, turn.w}},
                                   {"scale", {12, 12, 12}}});
              if (more) more(gltf);
            }));
  }
  static const Section& gate_of(const Course& course, double number) {
    const auto found = std::ranges::find(course.sections, number, &Section::number);
    if (found == course.sections.end()) throw Error(fmt::format("no gate {}", number));
    return *found;
  }

  Course original = load(data, kTrack, ImageNeed::none).scene.course.value();
  vec3 from = original.sections[2].line[0].position, to = original.sections[6].line[0].position;
  vec3 middle = (from + to) / 2.0F;
  quat turn = facing({.forward = glm::normalize((to - from) * vec3(1, 0, 1))});
};

TEST_F(Branches, ANewOneHasItsOwnLineAlsoAfterARepack) {
  put_branch();
  const fs::path game = repacked(mod);
  for (const Course& course : {load(dir / kTrackFile).scene.course.value(), load(game, kTrack).scene.course.value()}) {
    EXPECT_TRUE(lines_alike(gate_of(course, 2).line, original.sections[2].line));
    // A racer respawns at the start of its gate's line.
    EXPECT_THAT(gate_of(course, 2.5).line.front().position * vec3(1, 0, 1), IsNear(middle * vec3(1, 0, 1), 0.01));
    EXPECT_THAT(gate_of(course, 2.5).line.back().position, IsNear(to, 10));
  }
  EXPECT_EQ(hashes_under(repacked(mod, game)), hashes_under(game));

  // Its numbers come back for the next edit, which has nothing to add to them.
  data = game;
  dir.put(kTrackFile, edited_glb(glb_of(kTrack), [](Json& gltf) {
            EXPECT_EQ(node_named(gltf, "gate 2 ")["name"], "gate 2 [next=3/2.5]");
          }));
  EXPECT_EQ(hashes_under(repacked(mod)), hashes_under(game));
}

TEST_F(Branches, TheTwinGetsItToo) {
  put_branch();
  fs::copy(dir / kTrackFile, mod / "track_/meadow_R01/track_rvs.glb");
  const fs::path game = repacked(mod);
  const Course forwards = load(game, kTrack).scene.course.value(),
               backwards = load(game, "tracks/meadow_R01.reverse").scene.course.value();
  EXPECT_EQ(backwards.sections.size(), forwards.sections.size());
  EXPECT_NEAR(main_line_length(backwards), main_line_length(forwards), 0.1);
}

TEST_F(Branches, ItsOwnPointsAreUsed) {
  const vec3 first = middle + vec3(1, 0, 1), second = glm::mix(middle, to, 0.3F) + vec3(3, 0, 0);
  put_branch([&](Json& gltf) {
    add_root_node(gltf, {{"name", "route 2.5-0"}, {"translation", json_of(first)}});
    add_root_node(gltf, {{"name", "route 2.5-1"}, {"translation", json_of(second)}});
  });
  const std::vector<Pose> line = gate_of(load(repacked(mod), kTrack).scene.course.value(), 2.5).line;
  EXPECT_THAT(line.at(0).position, IsNear(first, 1e-3));
  EXPECT_THAT(line.at(1).position, IsNear(second, 1e-3));
  EXPECT_GT(glm::dot(line[0].forward, glm::normalize(to - from)), 0.9F);
}

TEST_F(Branches, ASecondRepackKeepsTheClosingGateWhereBothWaysAreStraight) {
  put_branch([&](Json& gltf) {
    for (Json& node : gltf["nodes"]) {
      const std::string name = node["name"];
      if (name.starts_with("route 5-") && name != "route 5-0" && name != "route 5-1") node["name"] = "no " + name;
    }
    add_root_node(gltf, {{"name", "route 2.5-0"}, {"translation", json_of(middle)}});
    add_root_node(gltf, {{"name", "route 2.5-1"}, {"translation", json_of(to)}});
  });
  const fs::path game = repacked(mod);
  EXPECT_EQ(load(game, kTrack).scene.course.value().sections.size(), original.sections.size() + 2);
  EXPECT_EQ(hashes_under(repacked(mod, game)), hashes_under(game));
}

TEST_F(Branches, EachIsDrivenAndFindingsUseTheAuthorsNumbers) {
  const auto laps_of = [&](const Json& scene) {
    std::map<std::string, bool> laps;
    for (const Json& lap : scene["drive"].value("branches", Json::array())) laps[lap["by_gate"]] = lap["lapped"];
    return laps;
  };
  const Outcome sound = paddock({"check", data, "--only", kTrack, "--drive", "--json"});
  expect_fits_schema("check", sound.out);
  EXPECT_THAT(laps_of(sound.json()["scenes"][0]), ElementsAre(::testing::Pair(::testing::_, true)));

  middle.y += 200;
  put_branch([&](Json& gltf) { add_root_node(gltf, {{"name", "route 2.5-0"}, {"translation", json_of(middle)}}); });
  for (const std::vector<std::string>& input :
       {std::vector<std::string>{dir / kTrackFile}, {data, "--only", kTrack, "--mod", mod}}) {
    std::vector<std::string> command{"check", "--drive", "--json"};
    command.insert(command.end(), input.begin(), input.end());
    const Json scene = paddock(command).json()["scenes"][0];
    EXPECT_EQ(laps_of(scene).at("2.5"), false);
    EXPECT_THAT(scene["findings"].dump(), HasSubstr("no way from gate 2 onto the branch by gate 2.5"));
    EXPECT_THAT(scene["findings"].dump(), HasSubstr("after gate 2.5, part of the route"));
  }
}

TEST(SampleBranches, NoGateOfTheGamesIsTakenForNarrowOrSwapped) {
  REQUIRE_SAMPLES();
  for (const char* input : {"kartrider/game/Data", "omt"}) {
    const std::string findings =
        paddock({"check", samples_dir() / input, "--only", "*", "--json"}).json().at("scenes").dump();
    EXPECT_THAT(findings, Not(HasSubstr("gate_too_narrow")));
    EXPECT_THAT(findings, Not(HasSubstr("gates_swapped")));
    EXPECT_THAT(findings, Not(HasSubstr("gate_too_high")));
    EXPECT_THAT(findings, Not(HasSubstr("gate_away_from_route")));
  }
  EXPECT_THAT(paddock({"check", samples_dir() / "faults/gltf/gates-swapped/ring.gltf"}).out,
              HasSubstr("gates 3 and 4 are swapped"));
}

}  // namespace
}  // namespace paddock::test
