#include <algorithm>

#include "paddock/formats/omt/database.h"
#include "paddock/formats/omt/omt_writer.h"
#include "paddock/render/posture.h"
#include "support/exported.h"
#include "support/glb_editing.h"
#include "support/packed.h"

namespace paddock::test {
namespace {

/// The game that tests/motion/moving_game.py makes, and its exports.
class Motion : public ::testing::Test {
 protected:
  void SetUp() override {
    expect_succeeds({"python3", kSourceDir / "tests/motion/moving_game.py", dir_.path()});
    expected_ = read_json(dir_ / "expected.json");
    const Outcome exported = paddock({"export", dir_ / "game", "--all", "-o", dir_ / "out"});
    ASSERT_EQ(exported.status, 0) << exported.err;
    EXPECT_THAT(exported.err, Not(HasSubstr("warning")));
  }

  fs::path glb(const std::string& id) const { return dir_ / "out" / (id + ".glb"); }
  ClassifiedScene from_game(const std::string& id) const {
    return load(dir_ / "game", id, ImageNeed::pixels, {.scope = Scope::all});
  }

  /// As it is read from the game, from its glTF and from a compressed pack.
  std::vector<ClassifiedScene> by_every_road(const std::string& id) const {
    const ClassifiedScene scene = from_game(id);
    return {scene, load(glb(id)), load(dir_.put("a.pdk", make_pack({&scene, 1}, {.compress = true})))};
  }

  /// In any order.
  static void expect_points(const Json& found, const Json& pose) {
    for (const auto& [name, points] : pose["points"].items()) {
      SCOPED_TRACE(fmt::format("{} in {} at {}", name, pose["animation"].dump(), pose["seconds"].dump()));
      std::vector<vec3> actual;
      for (const Json& point : found.at(name)) actual.push_back(vec3_of(point));
      for (const Json& point : points) EXPECT_THAT(actual, Contains(IsNear(vec3_of(point), 2e-4)));
    }
  }

  TempDir dir_;
  Json expected_;
};

std::uint32_t node_with_mesh(const pdk_scene* scene, std::string_view name) {
  std::uint32_t node = 0;
  while (node < pdk_count(scene, PDK_NODES) &&
         (pdk_node_at(scene, node)->mesh == PDK_NONE || pdk_string(scene, pdk_node_at(scene, node)->name) != name))
    ++node;
  if (node == pdk_count(scene, PDK_NODES)) throw Error(fmt::format("no node {}", name));
  return node;
}

std::uint32_t first_primitive(const pdk_scene* scene, std::string_view name) {
  return pdk_mesh_at(scene, pdk_node_at(scene, node_with_mesh(scene, name))->mesh)->primitives.first;
}

Posture::Vertices posed(const pdk_scene* scene, const Posture& posture, std::string_view name) {
  return posture.deformed(node_with_mesh(scene, name), first_primitive(scene, name));
}

const pdk_material_state& material_state_of(const pdk_scene* scene, const Posture& posture, std::string_view name) {
  return posture.material(pdk_primitive_at(scene, first_primitive(scene, name))->material);
}

Posture playing(const pdk_scene* scene, const std::string& animation, double seconds) {
  Posture posture(scene);
  posture.play(pdk_find(scene, PDK_ANIMATIONS, animation.c_str()), seconds);
  posture.place();
  return posture;
}

TEST_F(Motion, TheRuntimeGivesTheExpectedPosesByEveryRoad) {
  for (const Json& pose : expected_["poses"]) {
    std::vector<ClassifiedScene> scenes = by_every_road(pose["scene"]);
    scenes.push_back(load(kTestData / "golden/pack-v1-motion.pdk", pose["scene"]));
    for (const ClassifiedScene& scene : scenes) {
      const Packed packed(scene);
      // Two cycles later it is the same.
      const Posture posture = playing(packed.scene, pose["animation"], pose["seconds"].get<double>() + 2);
      Json found;
      for (const auto& [name, points] : pose["points"].items()) {
        for (const pdk_vec3 point : posed(packed.scene, posture, name).positions)
          found[name].push_back(json_of(from_pdk(point)));
      }
      expect_points(found, pose);
    }
  }
}

TEST_F(Motion, AStillIsTheFirstFrameOfTheIdleClip) {
  for (const ClassifiedScene& classified : by_every_road("characters/twin")) {
    const Packed packed(classified);
    pdk_geometry still;
    pdk_get_geometry(packed.scene, first_primitive(packed.scene, "body"), &still);
    for (int i = 0; i < 3; ++i)
      EXPECT_THAT(from_pdk(still.positions[i]), IsNear(vec3_of(expected_["poses"][0]["points"]["body"][i]), 2e-4));
  }
}

TEST_F(Motion, ThreeJsAndBlenderPutTheVerticesThere) {
  REQUIRE_RELEASE_BUILD();
  expect_valid_gltf(dir_ / "out");
  for (const Json& pose : expected_["poses"]) {
    if (pose["seconds"] == 0.3)
      expect_points(node("pose-three.mjs", {glb(pose["scene"]), pose["animation"], "0.3"}).json(), pose);
  }
  if (run({"sh", "-c", "command -v blender"}).status != 0) GTEST_SKIP() << "Blender is not installed";
  // Blender does not turn at an even speed, but is right half way.
  for (const Json& pose : expected_["poses"]) {
    if (pose["seconds"] != 0.5) continue;
    expect_succeeds({"blender", "-b", "--factory-startup", "--python-exit-code", "1", "-P",
                     kSourceDir / "tests/blender/pose.py", "--", glb(pose["scene"]), pose["animation"], "0.5",
                     dir_ / "posed.json"});
    expect_points(read_json(dir_ / "posed.json"), pose);
  }
}

TEST_F(Motion, ACharacterHasItsPaintedSkinAndTheFacesOfItsClips) {
  for (const ClassifiedScene& classified : by_every_road("characters/ann")) {
    const Packed packed(classified);
    const auto texel = [&](double seconds, const char* part) {
      const pdk::Buffer image =
          packed.pack.image(material_state_of(packed.scene, playing(packed.scene, "f41", seconds), part).image);
      return Rgba{image->bytes[0], image->bytes[1], image->bytes[2], image->bytes[3]};
    };
    // A fifth of green over half of blue over the paint, d83228.
    EXPECT_EQ(texel(0, "body"), (Rgba{86, 60, 96, 255}));
    EXPECT_EQ(texel(0.39, "face")[0], 3);
    EXPECT_EQ(texel(0.41, "face")[0], 12);
    EXPECT_TRUE(pdk_is_clip(packed.scene, 1));
    EXPECT_FLOAT_EQ(pdk_animation_seconds(packed.scene, 1), 1);
  }
}

TEST_F(Motion, TexturesMoveMorphAndFade) {
  for (const ClassifiedScene& classified : by_every_road("tracks/fair_R01")) {
    const Packed packed(classified);
    const Posture posture = posture_at(packed.scene, 0.3);
    for (const auto& [name, uvs] : expected_["uvs_at_0.3"].items()) {
      const pdk_material_state& state = material_state_of(packed.scene, posture, name);
      const float sine = std::sin(state.uv_rotation), cosine = std::cos(state.uv_rotation);
      for (int i = 0; i < 3; ++i) {
        const vec2 scaled = posed(packed.scene, posture, name).uvs[i] * vec2(state.uv_scale[0], state.uv_scale[1]);
        EXPECT_NEAR(state.uv_offset[0] + cosine * scaled.x + sine * scaled.y, uvs[i][0], 2e-3) << name;
        EXPECT_NEAR(state.uv_offset[1] + cosine * scaled.y - sine * scaled.x, uvs[i][1], 2e-3) << name;
      }
    }
    const pdk_material_state& lamp = material_state_of(packed.scene, posture, "lamp");
    EXPECT_THAT(vec3(lamp.color[0], lamp.color[2], lamp.color[3]),
                IsNear(vec3(srgb_to_linear(0.7F), srgb_to_linear(0.3F), 0.7), 2e-3));
    const float* second = pdk_second_uvs(packed.scene, first_primitive(packed.scene, "lamp"));
    ASSERT_NE(second, nullptr);
    EXPECT_FLOAT_EQ(second[1], 0.6F);
  }
  const Json json = Exported(glb("tracks/fair_R01")).json();
  EXPECT_THAT(json["extensionsUsed"], ::testing::IsSupersetOf({"KHR_texture_transform", "KHR_animation_pointer"}));
  EXPECT_FALSE(json.contains("extensionsRequired"));
}

TEST_F(Motion, FlipBooksShowOneFrameAndBillboardsTurn) {
  for (const ClassifiedScene& classified : by_every_road("tracks/fair_R01")) {
    const Packed packed(classified);
    const auto shown = [&](const Posture& posture) {
      return std::pair(posture.shows(node_with_mesh(packed.scene, "early")),
                       posture.shows(node_with_mesh(packed.scene, "late")));
    };
    EXPECT_EQ(shown(Posture(packed.scene)), std::pair(true, false));
    EXPECT_EQ(shown(posture_at(packed.scene, 0.5)), std::pair(false, true));
    // From +X, the game's X runs along -Z and its Y is up.
    const auto board =
        posed(packed.scene, posture_at(packed.scene, 0, Pose{{50, 0, 0}, {-1, 0, 0}}), "board").positions;
    EXPECT_THAT(from_pdk(board[1]), IsNear(vec3(10, 0, -1), 1e-5));
    EXPECT_THAT(from_pdk(board[2]), IsNear(vec3(10, 1, 0), 1e-5));
  }
}

TEST_F(Motion, ItemBoxesHaveModelsAndAMovablesPlacementReplacesItsRoots) {
  for (const ClassifiedScene& classified : by_every_road("tracks/fair_R01")) {
    const Packed packed(classified);
    const Posture still(packed.scene);
    EXPECT_THAT(from_pdk(posed(packed.scene, still, "cube").positions[1]), IsNear(vec3(6, 7, -6), 1e-5));
    EXPECT_EQ(packed.pack.image(material_state_of(packed.scene, still, "cube").image)->bytes[0], 7)
        << "the item's cloth, and not the theme's";
    EXPECT_THAT(from_pdk(posed(packed.scene, still, "rock").positions[0]), IsNear(vec3(1, 3, -2), 1e-5));
  }
}

TEST_F(Motion, AKartsClipMovesAndHidesItsParts) {
  for (const ClassifiedScene& classified : by_every_road("karts/k")) {
    const Packed packed(classified);
    const Posture posture = playing(packed.scene, "f01", 0.5);
    EXPECT_THAT(from_pdk(posed(packed.scene, posture, "handle").positions[0]), IsNear(vec3(0, 2, 0), 1e-5));
    EXPECT_FALSE(posture.shows(node_with_mesh(packed.scene, "seat")));
    EXPECT_TRUE(posture_at(packed.scene, 0.5).shows(node_with_mesh(packed.scene, "seat")))
        << "a clip plays only when it is chosen";
  }
}

TEST_F(Motion, AllFindsTheRestOfAGame) {
  const auto ids = [&](const std::vector<std::string>& flags) {
    std::vector<std::string> command{"ls", "--scenes", dir_ / "game"}, found;
    command.insert(command.end(), flags.begin(), flags.end());
    for (const std::string& line : split(trim(paddock(command).out), '\n')) found.push_back(split(trim(line), ' ')[0]);
    return found;
  };
  EXPECT_THAT(ids({"--all"}), ::testing::IsSupersetOf({"characters/ann", "characters/twin", "effects/puff/effect",
                                                       "items/itemCube/fair/zz/itemCube", "karts/k"}));
  EXPECT_THAT(ids({}), Not(Contains(HasSubstr("ann"))));
  EXPECT_THAT(paddock({"census", dir_ / "game", "--only", "ann"}).err, HasSubstr("--all adds"));
}

TEST_F(Motion, ScalingMergingAndSplittingKeepItWhole) {
  ASSERT_EQ(paddock({"pack", dir_ / "game", "--all", "--only", "ann", "--only", "fair_R01", "--merge", "both",
                     "--scale", "2", "-o", dir_ / "both.pdk"})
                .status,
            0);
  const Packed packed(load(dir_ / "both.pdk"));
  for (const Json& pose : {expected_["poses"][4], expected_["poses"][6]}) {
    const Posture posture = playing(packed.scene, pose["animation"], 0.3);
    for (const auto& [name, points] : pose["points"].items())
      EXPECT_THAT(from_pdk(posed(packed.scene, posture, name).positions[1]), IsNear(2.0F * vec3_of(points[1]), 4e-4))
          << name;
  }
  for (const char* flag : {"--split", "--collision=editable"})
    ASSERT_EQ(paddock({"export", dir_ / "game", "--all", flag, "-o", dir_ / "more" / flag}).status, 0);
  expect_valid_gltf(dir_ / "more");
}

TEST_F(Motion, AnExportKeepsTheUsesOfClipsAndRepacksAsUnchanged) {
  EXPECT_EQ(attribute_or_empty(load(glb("characters/ann")).scene.attributes, "clip.left"), "f41");
  ASSERT_EQ(
      paddock({"export", dir_ / "game", "--only", "fair_R01", "--collision", "editable", "-o", dir_ / "work"}).status,
      0);
  // An editor saves a morph's weights as they stand.
  dir_.put("changes/track_/fair_R01/track.glb",
           edited_glb(read_file(dir_ / "work/tracks/fair_R01.glb"), [](Json& gltf) {
             gltf["meshes"][node_named(gltf, "flag")["mesh"].get<std::size_t>()]["weights"][0] = 1;
           }));
  EXPECT_THAT(paddock({"repack", dir_ / "game", dir_ / "changes", "-o", dir_ / "modded"}).err, HasSubstr("nothing in"));
}

TEST(OmtMotion, CanvasIdsScrollAndFramesFollowEachOther) {
  const omt::Shape shape{.vertices = {kFloor.begin(), kFloor.end()}, .polygons = {{{{0}, {1}, {2}}, 1}}};
  const auto canvas = [](std::uint8_t red) { return omt::write_canvas(Pixels(1, 1, {red, 0, 0, 255})); };
  const TempDir dir;
  const fs::path file = dir.put("a.omt", omt::write_database(std::vector<omt::NewChunk>{
                                             {omt::kCanvasType, 825, "a-0sea", canvas(0)},
                                             {omt::kCanvasType, 2, "a-1sea", canvas(255)},
                                             {omt::kCanvasType, 3, "a-3sea", canvas(66)},
                                             {omt::kMaterialType, 1, "sea", omt::write_material({.canvas = 825})},
                                             {omt::kShapeType, 0, "sea", omt::write_shape(shape)}}));
  for (const Animation& animation : load(file).scene.animations)
    EXPECT_EQ(animation.channels.at(0).path, ChannelPath::frame) << "only Jimmy Neutron's textures scroll";
  ASSERT_EQ(paddock({"export", file, "--rules", "neutron", "-o", dir / "out"}).status, 0);
  ASSERT_EQ(paddock({"pack", file, "--rules", "neutron", "-o", dir / "a.pdk"}).status, 0);
  expect_valid_gltf(dir / "out");
  for (const fs::path& input : {dir / "a.pdk", dir / "out/a.glb"}) {
    const Packed packed(load(input));
    const Posture posture = posture_at(packed.scene, 2.75);
    const pdk_material_state& state = material_state_of(packed.scene, posture, "sea");
    EXPECT_THAT(vec3(state.uv_offset[0], state.uv_offset[1], 0), IsNear(vec3(0.55, -0.55, 0), 1e-5));
    EXPECT_EQ(packed.pack.image(state.image)->bytes[0], 255);
    EXPECT_EQ(pdk_frame_image(packed.scene, 0, 2), PDK_NONE) << "they end at the first that is missing";
    EXPECT_EQ(pdk_count(packed.scene, PDK_GROUPS), 1U) << "the copies for the frames are not read as faces";
  }
}

TEST(OmtMotion, TheToolkitsOwnMorphReachesEachOfItsFrames) {
  REQUIRE_SAMPLES();
  const Bytes file = read_file(samples_dir() / "omt/sdk-morph.omt");
  const Packed packed(load(samples_dir() / "omt/sdk-morph.omt"));
  for (const std::size_t frame : {0, 7, 20}) {
    // Where its expected results put the chunk, with 74 vertices and 506 normals to a frame.
    Cursor in = omt::chunk_cursor("", ByteView(file).subspan(4372 + 12 + frame * (36 + 12 * (74 + 506)) + 28));
    std::vector<vec3> stored(74);
    for (vec3& vertex : stored) vertex = in.f32x3("") * vec3(0.01, 0.01, -0.01);
    const Posture posture = posture_at(packed.scene, 0.1 * static_cast<double>(frame));
    for (const pdk_vec3 point : posed(packed.scene, posture, "ChamferCyl01").positions)
      EXPECT_THAT(stored, Contains(IsNear(from_pdk(point), 1e-4)));
  }
}

}  // namespace
}  // namespace paddock::test
