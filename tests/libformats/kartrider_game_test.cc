#include "demo/modelling.h"
#include "paddock/api.h"
#include "paddock/classify/classify.h"
#include "paddock/formats/bml/bml.h"
#include "paddock/formats/rho/rho.h"
#include "paddock/formats/rho5/rho5.h"
#include "paddock/images/codecs.h"
#include "paddock/import/discover.h"
#include "support/models.h"
#include "support/support.h"

namespace paddock::test {
namespace {

NamedBytes texture(const std::string& path, std::uint8_t red) { return {path, marked_png(red)}; }

/// Each texture's one texel says which archive it came from.
void put_game(const TempDir& dir) {
  demo::Model model;
  for (const char* name :
       {"own", "themed", "extra", "common", "last", "Twin", "spaced ", "sign@zz", "upper", "absent"}) {
    model.add_mesh(model.root(), name, scene_of({{name, kFloor}}).meshes[0].primitives[0], name);
  }
  const XmlElement listing{"track", "", {{"id", "tomb_R01"}, {"texTheme", "china|ice"}}};
  const auto put = [&](const std::string& name, const std::vector<NamedBytes>& files) {
    dir.put(name, rho::write(name, 1, files));
  };
  put("track_tomb_R01.rho", {{"track.1s", one_s::write(model.root())}, texture("own.png", 1)});
  put("theme_tomb.rho",
      {texture("texture/own.dds", 2), texture("texture/themed.png", 2), texture("texture/twin.dds", 9),
       texture("texture/Twin.png", 2), texture("texture/spaced .png", 2), texture("texture/spaced.png", 9),
       texture("texture/sign@zz.png", 2), texture("texture/UPPER.PNG", 2)});
  put("theme_ice.rho", {texture("texture/themed.png", 3), texture("texture/extra.png", 3)});
  put("theme_forest.rho", {texture("texture/absent.png", 9)});
  put("theme_common.rho",
      {texture("texture/extra.png", 4), texture("texture/common.png", 4), texture("texture/sign@cn.png", 4)});
  put("track_common.rho", {texture("common.png", 5),
                           texture("last.png", 5),
                           {"track@zz.bml", bml::write({"trackList", "", {}, {listing}})}});
}

Bytes load_entry(const fs::path& archive, const std::string& path) { return api::Input(archive).read(path); }

std::vector<std::string> ids_in(const std::vector<fs::path>& paths, const std::vector<std::string>& only = {}) {
  FileTree tree(built_in_registry());
  std::vector<Input> inputs;
  inputs.reserve(paths.size());
  for (const fs::path& path : paths) inputs.push_back(tree.open(path));
  std::vector<std::string> ids;
  for (const SceneRef& scene : find_scenes(tree, inputs, only)) ids.push_back(scene.id);
  return ids;
}

TEST(KartriderGame, TexturesFollowTheGamesSearchOrderFromAFolderOrOneArchive) {
  const TempDir dir;
  put_game(dir);
  for (const fs::path& input : {dir.path(), dir / "track_tomb_R01.rho"}) {
    const ClassifiedScene result = load(input, "tracks/tomb_R01");
    EXPECT_THAT(marks_of(result.scene), ElementsAre(1, 2, 3, 4, 5, 2, 2, 4, 2, 0));
    EXPECT_THAT(missing_textures(result), ElementsAre("absent"));
  }
}

TEST(KartriderGame, APartialCopyOfTheTreeInTexturesOverridesWithoutHiding) {
  const TempDir dir;
  const TempDir mine;
  put_game(dir);
  fs::rename(dir / "theme_ice.rho", dir / "theme_ice (1).rho");
  fs::create_symlink(dir / "track_tomb_R01.rho", mine / "track_tomb_R01.rho");
  for (const char* path : {"theme_/tomb/texture/themed.png", "track_/tomb_R01/own.png", "deep/er/absent.bmp",
                           "theme_/forest/texture/common.png"}) {
    mine.put(fs::path("art") / path, texture("", 7).bytes);
  }
  const Scene scene = load(mine / "track_tomb_R01.rho", {}, ImageNeed::pixels, {}, {mine / "art"}).scene;
  EXPECT_THAT(marks_of(scene), ElementsAre(7, 7, 3, 4, 5, 2, 2, 4, 2, 7));
}

TEST(KartriderGame, VariantsAndRenamedArchivesAreFoundAndCanBeChosen) {
  const TempDir dir;
  const Bytes model = read_file(kTestData / "kartrider/tiny_track.1s");
  dir.put("track_a_R01.rho", rho::write("track_a_R01.rho", 0, std::array{NamedBytes{"track_xmas.1s", model}}));
  dir.put("kart (1).rho", rho::write("kart.rho", 0, std::array{NamedBytes{"k/model.1s", model}}));
  dir.put("mine.rho",
          rho::write("x.rho", 0, std::array{NamedBytes{"track.1s", model}, NamedBytes{"skydome.1s", model}}));
  EXPECT_THAT(ids_in({dir.path()}), ElementsAre("karts/k", "mine/skydome", "mine/track", "tracks/a_R01.xmas"));
  for (const std::string& id : ids_in({dir.path()})) EXPECT_THAT(ids_in({dir.path()}, {id}), ElementsAre(id));
}

TEST(KartriderGame, TheDemoHasACourseWithABranchAndItsReverse) {
  const TempDir dir;
  const fs::path game = dir.put_demo_game();
  const Scene scene = load(game, "tracks/meadow_R01", ImageNeed::none).scene;
  const Course& course = scene.course.value();
  EXPECT_EQ(course.laps, 2);
  EXPECT_EQ(scene.sky, "tracks/meadow_R01.sky");
  EXPECT_EQ(std::ranges::count_if(course.sections, [](const Section& section) { return section.next.size() == 2; }), 1);
  EXPECT_EQ(std::ranges::count(course.sections, std::vector<Index>{0}, &Section::next), 1);
  // Heading along +X, the driver's left is -Z.
  EXPECT_THAT(course.grid.at(2).position - course.grid[0].position, IsNear(vec3(0, 0, -2), 0.05));
  EXPECT_THAT(scene.fog.value().color * 255.0F, IsNear(vec3(206, 228, 246), 0.01));

  const Course back = load(game, "tracks/meadow_R01.reverse", ImageNeed::none).scene.course.value();
  // The first stretch stays the first, and is entered from its other end.
  EXPECT_EQ(back.sections[0].gate, course.sections[1].gate);
  EXPECT_EQ(back.sections[1].gate, course.sections[0].gate);
  EXPECT_THAT(back.sections[0].normal, IsNear(-course.sections[1].normal, 1e-5));
  EXPECT_THAT(back.grid[0].forward, IsNear(-course.sections[0].line.back().forward, 1e-5));
  EXPECT_EQ(std::ranges::count_if(back.sections, [](const Section& section) { return section.next.size() == 2; }), 1);
  EXPECT_NEAR(main_line_length(back), main_line_length(course), 0.01);
  for (const Index gate : main_line(back)) {
    const Section& section = back.sections[gate];
    EXPECT_EQ(section.line.back().position, back.sections[section.next.at(0)].line.front().position);
  }
}

TEST(KartriderGame, AKartGetsItsPaintSizeAndParameters) {
  const TempDir dir;
  const Scene kart =
      load(dir.put_demo_game(), "karts/comet", ImageNeed::pixels, {.paint = Rgba{0, 80, 255, 255}}).scene;
  EXPECT_EQ(kart.materials.at(0).image->pixels.at(0, 63), (Rgba{0, 80, 255, 255}));
  EXPECT_EQ(kart.materials[0].alpha_mode, AlphaMode::opaque);
  EXPECT_NEAR(kart.kart.value().half_width, 0.74, 1e-4);
  EXPECT_EQ(attribute_or_empty(kart.kart->parameters, "DragFactor"), "0.7");
}

TEST(Discovery, OnlyBringsTheSkyAndSuggestsWhenNothingMatches) {
  const TempDir dir;
  const fs::path game = dir.put_demo_game();
  EXPECT_THAT(ids_in({game}, {"TRACKS/meadow_r01"}), ElementsAre("tracks/meadow_R01", "tracks/meadow_R01.sky"));
  EXPECT_THAT(ids_in({game}, {"comet", "*.sky"}), ::testing::IsSupersetOf({"karts/comet", "tracks/meadow_R01.sky"}));
  EXPECT_THAT(error_of([&] { ids_in({game}, {"karts/comte"}); }), HasSubstr("the nearest are karts/comet"));
}

TEST(Discovery, IdsThatClashTakeTheirFoldersThenANumber) {
  const TempDir dir;
  const Bytes track = read_file(kTestData / "kartrider/tiny_track.1s");
  EXPECT_THAT(ids_in({dir.put("a/x/track.1s", track), dir.put("b/x/track.1s", track), dir.put("b/x/other.1s", track)}),
              ElementsAre("a/x/track", "b/x/track", "other"));
  dir.put("a/x/TRACK.bin", track);
  EXPECT_THAT(ids_in({dir / "a"}), ElementsAre("x/TRACK", "x/track-2"));
  put_game(dir);
  fs::copy(dir / "track_tomb_R01.rho", dir / "b");
  EXPECT_THAT(ids_in({dir.path()}, {"b/tracks/*"}), ElementsAre("b/tracks/tomb_R01"));
}

TEST(KartriderGame, AReversedSceneTakesItsOwnRowOfTheCatalogueAndAdvertisementsComeLast) {
  const TempDir dir;
  put_game(dir);
  const Bytes model = load_entry(dir / "track_tomb_R01.rho", "track.1s");
  const Bytes track = read_file(kTestData / "kartrider/collision_rules.1s");
  const auto put = [&](const std::string& name, const std::vector<NamedBytes>& files) {
    dir.put(name, rho::write(name, 1, files));
  };
  put("track_tomb_R01.rho",
      {{"track.1s", model}, {"track_xmas_rvs.1s", model}, {"track0.1s", track}, {"track_rvs.1s", track}});
  const XmlElement rows{"trackList",
                        "",
                        {},
                        {{"track", "", {{"id", "tomb_R01"}, {"laps", "3"}, {"folder", "tomb_I01"}}},
                         {"track_rvs", "", {{"refId", "tomb_R01"}, {"laps", "1"}, {"texTheme", "ice"}}}}};
  put("track_common.rho", {{"track@zz.bml", bml::write(rows)}});
  put("track_tomb_I01.rho", {texture("own.png", 6)});
  put("zeta_cn_ppl.rho", {texture("ingame/week1/last.png", 8), texture("ingame/week1/common.png", 8)});

  EXPECT_THAT(marks_of(load(dir.path(), "tracks/tomb_R01").scene), ElementsAre(6, 2, 4, 4, 8, 2, 2, 4, 2, 0));
  EXPECT_EQ(marks_of(load(dir.path(), "tracks/tomb_R01.xmas.rvs").scene).at(2), 3);
  const Course forwards = load(dir.path(), "tracks/tomb_R01.0").scene.course.value();
  const Course backwards = load(dir.path(), "tracks/tomb_R01.reverse").scene.course.value();
  EXPECT_EQ(forwards.laps, 3);
  EXPECT_EQ(backwards.laps, 1);
  EXPECT_EQ(backwards.sections[0].line.front().position, forwards.sections[0].line.back().position);
  EXPECT_THAT(ids_in({dir.path()}, {"*.xmas*"}), ElementsAre("tracks/tomb_R01.xmas.rvs"));
}

TEST(KartriderGame, TheEarlierPackWinsAndItsTrackFolderNeedsNoUnderscore) {
  const TempDir dir;
  put_game(dir);
  for (const auto& [name, mark] : {std::pair("DataPack4_00002.rho5", 7), std::pair("DataPack4_00004.rho5", 9)})
    dir.put(name, rho5::write(name, "KR", std::array{texture("track/tomb_R01/OWN.png", mark)}));
  EXPECT_EQ(marks_of(load(dir.path(), "tracks/tomb_R01").scene).at(0), 7);
  EXPECT_THAT(paddock({"ls", dir.path()}).err, HasSubstr("DataPack4_00002.rho5 has the same path"));
}

TEST(KartriderGame, ASkinIsTheOneThatIsNamedAndTheUserCanReplaceItAndTheMinimap) {
  const TempDir dir;
  const fs::path game = dir.put_demo_game();
  const Bytes kart = load_entry(game / "Data", "kart_/comet/model.1s");
  dir.put("loose/kart_/k/model.1s", kart);
  dir.put("loose/kart_/k/param@cn.eml", R"(<BodyParam t1ImageName="gold"/>)");
  dir.put("loose/kart_/k/param.xml", R"(<BodyParam t1ImageName="1"/>)");
  dir.put("loose/kart_/k/1.png", marked_png(1));
  dir.put("loose/kart_/k/gold.png", marked_png(2));
  EXPECT_EQ(marks_of(load(dir / "loose").scene).at(0), 2);

  dir.put("art/comet/1.png", marked_png(3));
  dir.put("art/track_/meadow_R01/xt_minimap.png", marked_png(4));
  const auto with_art = [&](const std::string& id) {
    return load(game, id, ImageNeed::pixels, {}, {dir / "art"}).scene;
  };
  EXPECT_EQ(marks_of(with_art("karts/comet")).at(0), 3);
  EXPECT_EQ(with_art("tracks/meadow_R01").minimap.value().image->pixels.at(0, 0)[0], 4);
}

TEST(KartriderGame, ARepaintThatLosesOrIsDamagedOrUnusedIsReported) {
  const TempDir dir;
  const TempDir mine;
  put_game(dir);
  mine.put("themed.dds", encode_dds(Pixels(1, 1, {7, 0, 0, 255}), DdsFormat::plain));
  mine.put("themed.png", marked_png(8));
  mine.put("own.png", ByteView(marked_png(8)).first(40));
  mine.put("tehmed.png", marked_png(8));
  const std::vector<int> marks = marks_of(load(dir.path(), {}, ImageNeed::pixels, {}, {mine.path()}).scene);
  EXPECT_THAT(std::span(marks).first(2), ElementsAre(1, 7));
  const Outcome outcome = paddock({"census", dir.path(), "--textures", mine.path()});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err,
              ::testing::AllOf(HasSubstr("themed.png is not used, because the game prefers the themed.dds"),
                               HasSubstr("damaged PNG"), HasSubstr("no scene used"), HasSubstr("tehmed.png")));
}

}  // namespace
}  // namespace paddock::test
