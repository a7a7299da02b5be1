#include <set>

#include "paddock/images/image_file.h"
#include "support/exported.h"

namespace paddock::test {
namespace {

std::string rgb_sha256(const Pixels& pixels) {
  Bytes rgb;
  for (const Rgba& texel : pixels.texels) rgb.insert(rgb.end(), texel.begin(), texel.begin() + 3);
  return sha256_hex(rgb);
}

void expect_textures(const Exported& gltf, const Json& expected) {
  std::set<std::string> missing;
  std::set<std::string> found;
  for (const Json& material : gltf.json()["materials"]) {
    const std::string name = material["extras"].value("texture", "");
    if (material["extras"].value("texture_missing", false)) {
      missing.insert(name);
    } else if (!name.empty() && found.insert(name).second) {
      EXPECT_EQ(rgb_sha256(decode_image(gltf.image_of(material), name)), expected["textures"].at(name)["rgb_sha256"])
          << name;
    }
  }
  EXPECT_EQ(missing, expected["missing_textures"].get<std::set<std::string>>());
  EXPECT_EQ(found.size(), expected["textures"].size());
}

void expect_track(const Exported& gltf, const Json& expected) {
  auto faces = gltf.faces("visual");
  EXPECT_EQ(faces.size(),
            expected["triangles"].get<std::size_t>() - expected["invisible_triangles"].get<std::size_t>());
  for (const char* role : {"collision", "hidden"}) {
    for (const auto& face : gltf.faces(role)) faces.push_back(face);
  }
  for (auto& face : faces) std::ranges::transform(face.corners, face.corners.begin(), z_up);
  EXPECT_THAT(bounds_of(faces).min, IsNear(vec3_of(expected["bounds"]["min"]), 1e-3));
  EXPECT_THAT(bounds_of(faces).max, IsNear(vec3_of(expected["bounds"]["max"]), 1e-3));
  for (const auto& [tag, count] : gltf.collision_counts())
    EXPECT_EQ(count, expected["collidable_faces"][tag == "ground" ? "floor" : tag]);
  EXPECT_EQ(gltf.nodes_with_role("gate").size(), expected["course"]["gates"]);
  EXPECT_EQ(gltf.json()["scenes"][0]["extras"]["course"]["laps"], expected["laps"]);
  expect_textures(gltf, expected);
}

TEST(KartriderSamples, TheGameFolderExportsAsExpected) {
  REQUIRE_SAMPLES();
  const TempDir dir;
  const fs::path game = samples_dir() / "kartrider/game";
  ASSERT_EQ(paddock({"export", game / "Data", "-o", dir.path()}).status, 0);
  EXPECT_EQ(files_under(dir / "tracks").size(), 6U);
  EXPECT_EQ(files_under(dir / "karts").size(), 3U);
  const Json expected = read_json(game / "expected.json");
  for (const auto& [code, track] : expected.items()) {
    SCOPED_TRACE(code);
    expect_track(Exported(dir / "tracks" / (code + ".glb")), track);
  }

  ASSERT_EQ(paddock({"export", game / "Data/track_village_R01.rho", "-o", dir / "alone"}).status, 0);
  EXPECT_EQ(read_file(dir / "alone/tracks/village_R01.glb"), read_file(dir / "tracks/village_R01.glb"));
}

TEST(KartriderSamples, EveryExportPassesTheValidator) {
  REQUIRE_SAMPLES();
  const TempDir dir;
  const Outcome outcome = paddock({"export", samples_dir() / "kartrider", "-o", dir.path()});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_GE(files_under(dir.path(), ".glb").size(), 36U);
  expect_valid_gltf(dir.path());
}

}  // namespace
}  // namespace paddock::test
