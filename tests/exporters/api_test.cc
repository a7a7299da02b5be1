#include "paddock/api.h"
#include "support/support.h"

namespace paddock::test {
namespace {

TEST(Api, ListsReadsLoadsAndCounts) {
  const TempDir dir;
  const api::Input input(dir.put_demo_game() / "Data");
  EXPECT_THAT(input.scene_ids(),
              ElementsAre("karts/comet", "tracks/meadow_R01", "tracks/meadow_R01.reverse", "tracks/meadow_R01.sky"));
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
  EXPECT_THAT(error_of([&] { input.load("meadow_R01"); }), HasSubstr("the nearest are tracks/meadow_R01"));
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
