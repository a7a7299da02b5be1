#include "paddock/api.h"
#include "paddock/images/codecs.h"
#include "support/odd_game.h"
#include "support/support.h"

namespace paddock::test {
namespace {

TEST(Api, ListsReadsLoadsAndCounts) {
  const TempDir dir;
  const api::Input input(dir.put_demo_game() / "Data");
  EXPECT_THAT(input.scene_ids(), ElementsAre("karts/comet", "karts/cometBlue", "tracks/meadow_R01",
                                             "tracks/meadow_R01.reverse", "tracks/meadow_R01.sky"));
  const auto entry = std::ranges::find(input.entries(), "kart_/comet/model.1s", &api::Entry::path);
  ASSERT_NE(entry, input.entries().end());
  EXPECT_EQ(input.read(entry->path).size(), entry->size);

  const api::Scene track = input.load("tracks/meadow_R01");
  EXPECT_EQ(track.kind(), api::Kind::track);
  const api::Census census = track.census();
  const Json printed = paddock({"census", dir / "game/Data", "--only", "meadow_R01", "--json"}).json()["scenes"][0];
  EXPECT_EQ(census.collision_faces, printed["totals"]["collision"]);
  EXPECT_EQ(census.rows.at(0).material_class, "barrier");
  std::size_t triangles = 0;
  for (const api::CollisionMesh& mesh : track.collision()) triangles += mesh.triangles.size();
  EXPECT_EQ(triangles, census.collision_faces);
  EXPECT_THAT(error_of([&] { input.load("tracks/medow_R01"); }), HasSubstr("the nearest are tracks/meadow_R01"));
}

TEST(Api, GivesTheWholeScene) {
  const TempDir dir;
  const api::Input input(put_odd_game(dir));
  EXPECT_THAT(input.load("tracks/odd_R01").images(), IsEmpty());
  const api::Scene track = input.load("tracks/odd_R01", {.images = true});
  const auto node_called = [&](const char* name) { return *std::ranges::find(track.nodes(), name, &api::Node::name); };

  const api::Node sails = node_called("sails");
  EXPECT_EQ(track.nodes().at(sails.parent).name, "mill");
  EXPECT_EQ(sails.translation, (api::Vec3{1, 9, -2}));
  EXPECT_THAT(std::span(sails.world).subspan(12), ElementsAre(101, 10, -102, 1));
  const auto turns_the_sails = [&](const api::Animation& animation) {
    return std::ranges::any_of(animation.channels, [&](const api::Channel& channel) {
      return channel.property == api::Property::rotation && track.nodes().at(channel.target).name == "sails" &&
             channel.times.back() == 4;
    });
  };
  EXPECT_TRUE(std::ranges::any_of(track.animations(), turns_the_sails));

  const api::Node pad = node_called("pad");
  EXPECT_EQ(pad.groups.at(0).material_class, "boost");
  EXPECT_EQ(pad.groups[0].collision, api::Collision::ground);
  const api::Primitive& quad = track.meshes().at(pad.mesh).primitives.at(0);
  EXPECT_EQ(quad.faces.size(), 2U);
  const api::Material& stripes = track.materials().at(quad.material);
  EXPECT_THAT(stripes.attributes, ElementsAre(std::pair("surface", "BS1.5")));
  EXPECT_EQ(track.images().at(stripes.texture.image).texels, patterned_pixels(5).texels);
  EXPECT_EQ(std::ranges::count(track.images(), "stripes", &api::Image::name), 1);

  EXPECT_EQ(std::ranges::count(track.markers(), "coin", &api::Marker::kind), 2);
  EXPECT_EQ(track.course().value().laps, 2);
  EXPECT_EQ(track.course()->gates.at(1).next.size(), 2U);
  EXPECT_THAT(api::Input(dir.put_demo_game()).load("karts/comet").kart().value().parameters,
              Contains(::testing::Key("Mass")));
}

TEST(Api, RepacksAndSaysWhatDiffers) {
  const TempDir dir;
  const fs::path archive = put_odd_game(dir) / "theme_odd.rho";
  dir.put("changes/texture/brick.png", encode_png(patterned_pixels(50)));
  dir.put("changes/texture/bricks.png", encode_png(patterned_pixels(51)));
  const api::Input theme(archive);
  const api::Written written = theme.repack(dir / "changes", dir / "out");
  EXPECT_THAT(written.files, ElementsAre(dir / "out/theme_odd.rho"));
  EXPECT_THAT(written.warnings, ElementsAre(HasSubstr("is added beside brick.png")));

  EXPECT_TRUE(theme.diff(archive).same);
  const api::Diff diff = theme.diff(dir / "out/theme_odd.rho");
  EXPECT_FALSE(diff.same);
  ASSERT_EQ(diff.items.size(), 2U);
  EXPECT_EQ(diff.items[0].differences.at(0).text, "picture: texels differ: 64 of 64");
  EXPECT_EQ(diff.items[1].change, api::Change::added);
}

TEST(Api, WritesWhatTheCommandsWrite) {
  const TempDir dir;
  const fs::path level = kTestData / "3ds/triangle.3ds";
  const api::Input input(level, {.rules = "level", .scale = 2});
  EXPECT_EQ(input.load("triangle").census().collision_faces, 1U);
  EXPECT_THAT(input.write_gltf(dir / "ours", {.collision = api::CollisionForm::godot}).files,
              ElementsAre(dir / "ours/triangle.glb"));
  EXPECT_THAT(input.write_pack(dir / "ours/a.pdk", {.compress = true}).failures, IsEmpty());
  ASSERT_EQ(paddock({"export", level, "--rules", "level", "--scale", "2", "--collision", "godot", "-o", dir / "theirs"})
                .status,
            0);
  ASSERT_EQ(
      paddock({"pack", level, "--rules", "level", "--scale", "2", "--compress", "-o", dir / "theirs/a.pdk"}).status, 0);
  EXPECT_EQ(hashes_under(dir / "ours"), hashes_under(dir / "theirs"));
}

TEST(Api, AnErrorCarriesItsFileAndOffset) {
  const TempDir dir;
  const fs::path cut = dir.put("cut.ktrk", ByteView(read_file(kTestData / "kartrider/tiny_v1.ktrk")).first(6));
  const auto thrown = [](const std::function<void()>& action) {
    try {
      action();
    } catch (const Error& error) {
      return error;
    }
    return Error("no error");
  };
  const Error damaged = thrown([&] { api::Input(cut).load("cut"); });
  EXPECT_EQ(damaged.file(), cut);
  EXPECT_EQ(damaged.offset(), 4U);
  EXPECT_EQ(damaged.cause(), "version needs 4 bytes, 2 remain");
  const Error missing = thrown([&] { api::Input(dir / "absent").entries(); });
  EXPECT_EQ(missing.file(), dir / "absent");
  EXPECT_EQ(missing.offset(), std::nullopt);
  const fs::path rules = dir.put("r.json", R"({"rules": [{"set": {"class": "tarmac"}}]})");
  EXPECT_EQ(thrown([&] { api::Input(cut, {.rules = rules}).entries(); }).file(), rules);
}

}  // namespace
}  // namespace paddock::test
