#include "paddock/passes/shapes.h"
#include "paddock/report/map_overlay.h"
#include "paddock/text/palette.h"
#include "support/playground.h"
#include "support/support.h"

namespace paddock::test {
namespace {

TEST(Report, ThePicturesShowTheTrack) {
  const TempDir dir;
  ASSERT_EQ(paddock({"report", dir.put_demo_game(), "-o", dir / "site", "--only", "meadow_R01"}).status, 0);
  const auto picture = [&](const std::string& suffix) {
    return read_picture_file(dir / ("site/scenes/tracks-meadow_R01" + suffix));
  };
  const auto is_green = [](Rgba c) { return c[1] > c[0] + 20 && c[1] > c[2] + 20; };
  EXPECT_GT(share_of(picture(".view.jpg"), is_green), 0.2);
  EXPECT_GT(share_of(picture(".card.jpg"), is_green), 0.2);
  // The maps shade the legend's colours by height.
  const auto is_shade_of = [](std::string_view name) {
    return [legend = legend_color(name)](Rgba c) {
      return glm::distance(normalize_or(dvec3(c[0], c[1], c[2]), vec3(0)),
                           glm::normalize(vec3(legend[0], legend[1], legend[2]))) < 0.02F;
    };
  };
  EXPECT_GT(share_of(picture(".tags.png"), is_shade_of("ground")), 0.3);
  EXPECT_GT(share_of(picture(".tags.png"), is_shade_of("wall")), 0.003);
  EXPECT_GT(share_of(picture(".classes.png"), is_shade_of("grass")), 0.2);
  EXPECT_GT(share_of(picture(".classes.png"), is_shade_of("road")), 0.02);
}

TEST(Report, WorksWithoutWebGlAndKeepsNamesAsText) {
  const TempDir dir;
  const std::string name = "<script>alert(1)<\\script> \"'#%&{{title}}";
  dir.put("game/" + name + ".omt", read_file(kTestData / "omt/made-track.omt"));
  const Outcome outcome = paddock({"report", dir.put_demo_game(), "-o", dir / "site", "--only", "*script*", "--only",
                                   "comet", "--only", "meadow_R01", "--json"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  expect_fits_schema("written", outcome.out);
  for (const fs::path& page : files_under(dir / "site", ".html"))
    EXPECT_THAT(read_text(page), Not(HasSubstr("<script>")));
  EXPECT_THAT(read_text(dir / "site/scenes/karts-comet.html"), HasSubstr("Kart parameters"));

  REQUIRE_RELEASE_BUILD();
  const Outcome browsed =
      node("browse-report.mjs", {dir / "site/index.html", "Kerb.png", "\u1102\u1161\u1106\u116E", "skin", "SCRIPT"});
  if (browsed.status == 77) GTEST_SKIP() << "no Chromium; install it, or set PADDOCK_CHROMIUM";
  ASSERT_EQ(browsed.status, 0) << browsed.err;
  const Json seen = browsed.json();
  EXPECT_EQ(seen["problems"], Json::array());
  EXPECT_EQ(seen["gallery_scripts"], 1);
  EXPECT_EQ(seen["searches"], Json::parse(R"([["1 of 4 scenes", "texture kerb"], ["1 of 4 scenes", "texture 나무다리"],
                                              ["1 of 4 scenes", "material skin"], ["1 of 4 scenes", ""]])"));
  EXPECT_EQ(seen["after_back"], Json::array({"SCRIPT", "1 of 4 scenes"}));
  EXPECT_EQ(seen["title"], name);
  EXPECT_EQ(seen["title_after_jumps"], name);
  EXPECT_GT(seen["keys_move_the_map"], 0);
  EXPECT_EQ(seen["picture_widths"], Json({1280, 1800, 1800}));
  EXPECT_GT(seen["gates"], 0);
  EXPECT_NEAR(seen["zoom"], 3, 0.05);
  EXPECT_EQ(seen["chosen"], "finding-2");
  for (const char* column : {"sorted_faces", "sorted_z"}) {
    const std::vector<double> numbers = seen[column];
    EXPECT_GT(numbers.front(), numbers.back());
    EXPECT_TRUE(std::ranges::is_sorted(numbers, std::greater()));
  }
}

TEST(Report, AClickInThe3dViewSaysWhatAFaceIs) {
  REQUIRE_RELEASE_BUILD();
  const TempDir dir;
  const fs::path game = dir.put_demo_game();
  // A wall with no class gives a finding.
  const fs::path rules = dir.put(
      "rules.json", R"({"version": 1, "rules": [{"match": {"material": "fence"}, "set": {"class": "unclassified"}}]})");
  ASSERT_EQ(paddock({"report", game, "-o", dir / "site", "--only", "meadow_R01", "--rules", rules}).status, 0);
  const Outcome browsed =
      node("use-viewer.mjs", {dir / "site/scenes/tracks-meadow_R01.html", "eye=420,30,-139&target=420,10,-143",
                              "show=class&eye=300,90,-300&target=0,90,-300"});
  if (browsed.status == 77) GTEST_SKIP() << "no Chromium; install it, or set PADDOCK_CHROMIUM";
  ASSERT_EQ(browsed.status, 0) << browsed.err;
  const Json seen = browsed.json();
  EXPECT_EQ(seen["problems"], Json::array());
  const Json &road = seen["faces"][0], &wall = seen["faces"][1];
  EXPECT_EQ(Json({road["Class"], road["Tag"], road["Texture"], road["Rule"]}),
            Json({"road", "ground", "asphalt", "class: name-road (a guess)"}));
  EXPECT_THAT(vec3_of(Json::parse("[" + road["Position"].get<std::string>() + "]")), IsNear(vec3(420, 10, -143), 0.2));
  EXPECT_EQ(Json({wall["Class"], wall["Tag"], wall["Shown as"]}), Json({"barrier", "wall", "hidden"}));
  EXPECT_EQ(seen["class_after_reload"], "barrier");
  EXPECT_EQ(seen["unchanged"], Json::array());
  EXPECT_EQ(seen["back_restores"], Json({"Collision", 1}));
  EXPECT_EQ(seen["animates"], true);
  EXPECT_EQ(seen["pin_leads_to"], "finding-1");
  EXPECT_THAT(seen["pin"].get<std::string>(), HasSubstr("1. no class for"));
  EXPECT_EQ(Json({road["Solid"], road["reach"]}), Json({"yes", "Faces that it takes: 492 ground"}));
  EXPECT_THAT(vec3_of(seen["zoomed_eye"]), IsNear(vec3_of(seen["under_pointer"]), 5));
  EXPECT_GT(seen["zoomed_eye"][1], seen["under_pointer"][1]);
  EXPECT_EQ(seen["ride_has_finding"], false);
  EXPECT_EQ(seen["context_comes_back"], true);
  EXPECT_EQ(seen["unclassified_rows"], 1);
  const Outcome changed = paddock({"census", game, "--only", "meadow_R01", "--csv", "--rules",
                                   dir.put("copied.json", road["rule"].get<std::string>())});
  EXPECT_THAT(changed.out, ::testing::ContainsRegex("asphalt,[^\n]*none"));
}

TEST(Report, SharesTexturesKeepsEarlierPagesAndCanBeSmall) {
  const TempDir dir;
  const fs::path game = dir.put_demo_game();
  ASSERT_EQ(paddock({"report", game, "-o", dir / "site", "--only", "level1"}).status, 0);
  const std::size_t textures = files_under(dir / "site/textures").size();
  fs::copy(game / "Toybox/level1.omt", game / "Toybox/level2.omt");
  ASSERT_EQ(paddock({"report", game, "-o", dir / "site", "--only", "level2"}).status, 0);
  EXPECT_EQ(files_under(dir / "site/textures").size(), textures);
  EXPECT_THAT(read_text(dir / "site/index.html"),
              ::testing::AllOf(HasSubstr("3 scenes"), ::testing::ContainsRegex("level1</span><span>OMT · 732 faces")));

  ASSERT_EQ(
      paddock({"report", game / "Toybox", game / "props", "-o", dir / "small", "--only", "van", "--no-3d"}).status, 0);
  EXPECT_THAT(files_under(dir / "small", ".js"), ElementsAre(dir / "small/report.js"));
  EXPECT_THAT(read_text(dir / "small/index.html"), HasSubstr("<h1>Toybox, props</h1>"));
}

TEST(Report, ACutOffModelsCardSaysSo) {
  const TempDir dir;
  Bytes bytes = read_file(dir.put_demo_game() / "props/trophy.3ds");
  bytes.resize(bytes.size() / 2);
  EXPECT_EQ(paddock({"report", dir.put("cut.3ds", bytes), "-o", dir / "site"}).status, 3);
  EXPECT_THAT(read_text(dir / "site/index.html"), HasSubstr("<em>damaged</em>"));
  EXPECT_THAT(read_text(dir / "site/scenes/cut.html"), ::testing::ContainsRegex("missing here:</span> [^<]*cut.3ds"));
  ASSERT_EQ(paddock({"report", dir / "game", "--only", "van", "-o", dir / "site"}).status, 0);
  EXPECT_THAT(read_text(dir / "site/index.html"),
              ::testing::AllOf(HasSubstr("<h1>cut.3ds</h1>"), HasSubstr("Damaged or unreadable")));
}

TEST(Report, AnUntexturedModelIsShaded) {
  const TempDir dir;
  ClassifiedScene box = playground_scene({field()});
  box.scene.materials[0].unlit = true;
  box.scene.meshes[0].primitives[0] = box_shape(vec3(1));
  box.classification.groups[0].faces = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
  ASSERT_EQ(paddock({"report", dir.put("a.pdk", make_pack({&box, 1})), "-o", dir / "site", "--no-3d"}).status, 0);
  const Pixels view = read_picture_file(files_under(dir / "site", ".view.jpg").at(0));
  EXPECT_GT(share_of(view, [](Rgba c) { return c[0] > 240; }), 0.01);
  EXPECT_GT(share_of(view, [](Rgba c) { return c[0] > 170 && c[0] < 230; }), 0.01);
}

TEST(Report, NoPinHidesAnother) {
  const std::vector<Finding> crowd(80, {.position = {1, 0, 1}});
  std::vector<vec2> places;
  for (const Json& pin : report::pins_overlay(crowd, report::MapFrame({vec3(0), vec3(9)}))) {
    const vec2 place(std::stof(pin["x"].get<std::string>()), std::stof(pin["y"].get<std::string>()));
    for (const vec2 other : places) ASSERT_GT(glm::distance(place, other), 26);
    places.push_back(place);
  }
  EXPECT_EQ(places.size(), crowd.size());
}

TEST(Report, TheColoursOfALegendDiffer) {
  const auto in_cielab = [](std::string_view name) {
    const Rgba c = legend_color(name);
    const vec3 xyz = srgb_to_linear(vec3(c[0], c[1], c[2]) / 255.0F) *
                     mat3(0.4339, 0.3762, 0.1899, 0.2126, 0.7152, 0.0722, 0.0177, 0.1095, 0.8728);
    return vec3(116 * std::cbrt(xyz.y), 500 * (std::cbrt(xyz.x) - std::cbrt(xyz.y)),
                200 * (std::cbrt(xyz.y) - std::cbrt(xyz.z)));
  };
  using Names = std::vector<std::string_view>;
  for (Names names : {Names(kBuiltInClasses.begin(), kBuiltInClasses.end()),
                      Names{"ground", "wall", "ceiling", "water", "scenery"}}) {
    names.insert(names.end(), {"route", "gate", "start", "marker"});
    for (std::size_t i = 0; i < names.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j)
        EXPECT_GT(glm::distance(in_cielab(names[i]), in_cielab(names[j])), 22) << names[i] << names[j];
    }
  }
}

}  // namespace
}  // namespace paddock::test
