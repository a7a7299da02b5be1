#include "edits/modding.h"
#include "edits/snapshot.h"
#include "paddock/formats/one_s/one_s.h"
#include "paddock/images/codecs.h"
#include "paddock/passes/shapes.h"
#include "paddock/scene/statement.h"
#include "paddock/scene/transform.h"
#include "support/glb_editing.h"

namespace paddock::test {
namespace {

class TrackEdits : public ::testing::Test, protected Modding {
 protected:
  /// The track as the modded game has it, once `scene` has been put back.
  Scene put_back(bool by_editor = true) {
    const fs::path asked = save(scene, by_editor);
    const Result result = repack(game);
    messages = result.messages;
    EXPECT_THAT(result.failures, IsEmpty()) << messages;
    ClassifiedScene found = load(modded, kOddTrack);
    EXPECT_EQ(first_mismatch(snapshot_of(load(asked)), snapshot_of(found)), "");
    return std::move(found.scene);
  }

  /// The messages of a repack that must publish nothing.
  std::string refusal() {
    save(scene, /*by_editor=*/true);
    const Result result = repack(game);
    EXPECT_THAT(result.losses, Not(IsEmpty()));
    EXPECT_FALSE(fs::exists(dir / "out"));
    return result.messages;
  }

  Node& node(std::string_view name) { return scene.nodes[node_called(scene, name)]; }

  void add_box(const std::string& name, Material material) {
    Primitive box = box_shape({2, 3, 4});
    box.material = append(scene.materials, std::move(material));
    scene.nodes.push_back(
        {.name = name, .transform = {{100, 0, -50}}, .mesh = append(scene.meshes, Mesh{name, {box}})});
  }

  static Material painted(const std::string& name, const Pixels& pixels) {
    return {.name = name, .texture = name, .image = png_image(name, pixels)};
  }

  Scene scene = exported();
  std::string messages;
};

TEST_F(TrackEdits, AnUneditedTrackIsNoChangeWithOrWithoutExtras) {
  for (const bool by_editor : {false, true}) {
    save(scene, by_editor);
    const Result result = repack(game);
    EXPECT_THAT(result.items, IsEmpty());
    EXPECT_THAT(result.messages, HasSubstr("nothing in"));
  }
}

TEST_F(TrackEdits, AnUneditedExportOfAnyFormWithCollisionIsNoChange) {
  const TempDir demo;
  const fs::path data = demo.put_demo_game() / "Data";
  const ClassifiedScene track = load(data, "tracks/meadow_R01", ImageNeed::files);
  for (const CollisionForm form : {CollisionForm::omi, CollisionForm::visible, CollisionForm::godot}) {
    dir.put("changes/track_/meadow_R01/track.glb", make_glb(track, form));
    const Result result = repack(data);
    EXPECT_THAT(result.items, IsEmpty());
    EXPECT_THAT(result.messages, HasSubstr("nothing in"));
  }
}

TEST_F(TrackEdits, SamplersCutOffsAndVertexColoursAreWritten) {
  Material& sign = material_on(scene, "sign");
  std::tie(sign.wrap_u, sign.wrap_v, sign.nearest, sign.alpha_cutoff) =
      std::tuple(Wrap::mirror, Wrap::repeat, false, 0.9F);
  Primitive& mural = primitive_called(scene, "mural");
  mural.colors.assign(mural.positions.size(), {10, 200, 30, 255});

  Scene found = put_back();
  const Material& written = material_on(found, "sign");
  EXPECT_EQ(std::tuple(written.wrap_u, written.wrap_v, written.nearest), std::tuple(Wrap::mirror, Wrap::repeat, false));
  EXPECT_NEAR(written.alpha_cutoff, 0.9, 0.004);
  EXPECT_THAT(primitive_called(found, "mural").colors, ::testing::Each(Rgba{10, 200, 30, 255}));
  EXPECT_THAT(messages, HasSubstr("track_rvs.1s, the same track the other way round, is left as it was"));
}

TEST_F(TrackEdits, EmissionBecomesTheColourThatTheTextureIsMultipliedBy) {
  add_box("lantern", {.name = "glow", .color = {0, 0, 0, 1}, .emissive = {1, 0, 0}});
  save(scene, /*by_editor=*/true);
  EXPECT_THAT(repack(game).failures, IsEmpty());
  Scene found = load(modded, kOddTrack).scene;
  EXPECT_EQ(material_on(found, "lantern").color, vec4(1, 0, 0, 1));
}

TEST_F(TrackEdits, ApplyingAParentsTransformMovesNoChild) {
  const vec3 shift = std::exchange(node("mill").transform.translation, vec3(0));
  for (vec3& point : primitive_called(scene, "mill").positions) point += shift;
  node("sails").transform.translation += shift;
  node("mural").transform.translation.y += 1;
  Scene found = put_back();
  EXPECT_THAT(vec3(world_matrices(found)[node_called(found, "sails")][3]), IsNear(vec3(101, 10, -102), 1e-3));
}

TEST_F(TrackEdits, AnAnimatedObjectCanBeMovedMirroredAndGivenAnotherParent) {
  node("sails").transform.translation.x += 5;
  node("sails").transform.scale.x *= -1;
  node("sails").parent = node_called(scene, "pad");
  Scene found = put_back();
  EXPECT_EQ(found.nodes[found.nodes[node_called(found, "sails")].parent].name, "pad");
}

TEST_F(TrackEdits, FogLapsAndTheMinimapsFrameAreWritten) {
  scene.fog.value().start = 123;
  scene.course.value().laps = 7;
  scene.minimap.value().scale = 0.5F;
  const Scene found = put_back();
  EXPECT_NEAR(found.fog.value().start, 123, 1e-3);
  EXPECT_EQ(found.course.value().laps, 7);
  EXPECT_EQ(found.minimap.value().scale, 0.5F);
  EXPECT_EQ(found.minimap->centre, scene.minimap->centre);
}

TEST_F(TrackEdits, SoftAlphaTurnsDxt1IntoDxt5) {
  Material& mural = material_on(scene, "mural");
  mural.image = png_image("mural", Pixels(8, 8, {255, 0, 0, 100}));
  mural.alpha_mode = AlphaMode::blend;
  Scene found = put_back();
  EXPECT_EQ(material_on(found, "mural").image->pixels.at(3, 3), (Rgba{255, 0, 0, 100}));
}

TEST_F(TrackEdits, ARepaintedTextureOfAnyRegionTakesTheNameThatIsFoundFirst) {
  material_on(scene, "sign").image = png_image("logo", patterned_pixels(77));
  Scene found = put_back();
  EXPECT_EQ(material_on(found, "sign").image->pixels, patterned_pixels(77));
}

TEST_F(TrackEdits, ANewTextureTakesNoExistingEntrysName) {
  for (const char* name : {"sky", "unused", "xt_minimap"}) add_box(name, painted(name, patterned_pixels(77)));
  Scene found = put_back();
  for (const char* name : {"sky", "unused", "xt_minimap"})
    EXPECT_EQ(material_on(found, name).image->pixels, patterned_pixels(77)) << name;
  EXPECT_EQ(found.minimap.value().image->pixels, patterned_pixels(2));
  EXPECT_EQ(load(modded, std::string(kOddTrack) + ".sky").scene.materials.at(0).image->pixels, patterned_pixels(1));
}

TEST_F(TrackEdits, AMeshThatComesBackWithoutColoursKeepsItsBakedLight) {
  Primitive& floor = primitive_called(scene, "floor");
  const std::vector<Rgba> baked = std::exchange(floor.colors, {});
  floor.positions[0].y -= 1;
  save(scene, /*by_editor=*/true);
  EXPECT_THAT(repack(game).failures, IsEmpty());
  Scene found = load(modded, kOddTrack).scene;
  EXPECT_THAT(primitive_called(found, "floor").colors, ::testing::UnorderedElementsAreArray(baked));
}

TEST_F(TrackEdits, AnExportWithoutItsCollisionIsRefused) {
  dir.put("changes/track_/odd_R01/track.glb", make_glb(load(game, kOddTrack, ImageNeed::files), CollisionForm::none));
  EXPECT_THAT(repack(game).messages, HasSubstr("lacks the track's collision"));
  EXPECT_FALSE(fs::exists(dir / "out"));
}

TEST_F(TrackEdits, WhatTheFormatCannotHoldIsNamedAndNothingIsPublished) {
  node("mural").transform.translation.y += 1;
  scene.lights.push_back({append(scene.nodes, Node{.name = "sun"})});
  Material bumpy = painted("bumpy", patterned_pixels(77));
  bumpy.pbr.emplace().maps.at(static_cast<std::size_t>(MapKind::normal)).image = bumpy.image;
  add_box("rock", bumpy);
  scene.course.value().grid.at(0).position.x += 3;
  EXPECT_THAT(refusal(), ::testing::AllOf(HasSubstr("light \"sun\""), HasSubstr("material \"bumpy\": normal map"),
                                          HasSubstr("grid"), HasSubstr("3 edits would be lost")));

  const Result allowed = repack(game, {.allow_losses = true});
  EXPECT_THAT(allowed.failures, IsEmpty());
  EXPECT_EQ(allowed.losses.size(), 3U);
  const Scene found = load(modded, kOddTrack).scene;
  EXPECT_EQ(found.nodes[node_called(found, "mural")].transform, node("mural").transform);
  EXPECT_NO_THROW(node_called(found, "rock"));
}

TEST_F(TrackEdits, GatesThatFormNoRingAreRefused) {
  scene.course.value().sections.at(1).next = {0};
  EXPECT_THAT(refusal(), HasSubstr("must be one ring"));
}

TEST_F(TrackEdits, WhatASceneHasNoPlaceForIsRefusedToo) {
  const Bytes glb = read_file(save(scene));
  const std::vector<std::pair<std::string, std::function<void(Json&)>>> edits{
      {"takes 1 number", [](Json& gltf) { node_named(gltf, "fog.start")["name"] = "fog.start [100,5]"; }},
      {"a value in brackets", [](Json& gltf) { node_named(gltf, "fog.end")["name"] = "fog.end 900"; }},
      {"not a number of laps", [](Json& gltf) { node_named(gltf, "route [")["name"] = "route [laps=0]"; }},
      {"a marker has no size",
       [](Json& gltf) {
         node_named(gltf, "sound1")["scale"] = {3, 3, 3};
       }},
      {"the course cannot move", [](Json& gltf) {
         gltf["animations"][0]["channels"][0]["target"]["node"] = &node_named(gltf, "gate 3") - &gltf["nodes"][0];
       }}};
  for (const auto& [message, edit] : edits) {
    dir.put("changes/track_/odd_R01/track.glb", edited_glb(glb, edit));
    EXPECT_THAT(repack(game).messages, HasSubstr(message));
    EXPECT_FALSE(fs::exists(dir / "out")) << message;
  }
}

TEST_F(TrackEdits, ALayerOfPaintThatFollowsAWhiteOneIsWritten) {
  Primitive& mural = primitive_called(scene, "mural");
  mural.colors.assign(mural.positions.size(), {255, 0, 0, 255});
  dir.put("changes/track_/odd_R01/track.glb", edited_glb(read_file(save(scene)), [](Json& gltf) {
            Json& attributes =
                gltf["meshes"][node_named(gltf, "mural")["mesh"].get<std::size_t>()]["primitives"][0]["attributes"];
            attributes["COLOR_1"] = Json(attributes["COLOR_0"]);
            attributes.erase("COLOR_0");
          }));
  EXPECT_THAT(repack(game).failures, IsEmpty());
  Scene found = load(modded, kOddTrack).scene;
  EXPECT_EQ(primitive_called(found, "mural").colors, mural.colors);
}

TEST_F(TrackEdits, AModdedGameRefusesWhatTheCleanOneDoesAndUndoesNothing) {
  const auto marker = [](Scene& in, const char* name) -> Marker& {
    return *std::ranges::find(in.markers, name, &Marker::name);
  };
  marker(scene, "mine").pose.position.x += 5;
  material_on(scene, "pad").statement.material_class = "ice";
  save(scene, /*by_editor=*/true);
  ASSERT_THAT(repack(game).failures, IsEmpty());
  Scene found = load(modded, kOddTrack).scene;
  EXPECT_EQ(marker(found, "mine").pose.position.x, 95);
  EXPECT_THAT(repack(modded, {}, "twice").messages, HasSubstr("nothing in"));

  scene.course.value().grid.at(0).position.x += 3;
  save(scene, /*by_editor=*/true);
  EXPECT_EQ(repack(modded, {}, "twice").losses.size(), 1U);
}

TEST_F(TrackEdits, AnUntouchedTwinNeitherUndoesAnEditNorStopsItsUndoing) {
  const Scene untouched = scene;
  save(exported(std::string(kOddTrack) + ".reverse"), /*by_editor=*/true, "track_rvs");
  material_on(scene, "floor").image = png_image("asphalt", patterned_pixels(77));
  scene.course.value().laps = 7;
  put_back();
  EXPECT_THAT(repack(modded, {}, "twice").messages, HasSubstr("nothing in"));

  fs::rename(modded, game = dir / "installed");
  scene = untouched;
  EXPECT_EQ(put_back().course.value().laps, 2);
}

TEST_F(TrackEdits, LapsThatDisagreeWithTheUsersCatalogueAreRefused) {
  dir.put("changes/theme_/odd/track.xml", "<tracks><track folder='odd_R01' laps='5'/></tracks>");
  scene.course.value().laps = 3;
  EXPECT_THAT(refusal(), HasSubstr("laps disagree"));
}

TEST_F(TrackEdits, AGameOfLooseFilesGetsItsNewTextures) {
  ASSERT_EQ(paddock({"extract", game, "-o", dir / "loose"}).status, 0);
  game = dir / "loose";
  material_on(scene, "floor").image = png_image("asphalt", patterned_pixels(77));
  Scene found = put_back();
  EXPECT_EQ(material_on(found, "floor").image->pixels, patterned_pixels(77));
}

TEST_F(TrackEdits, AnExtractedOriginalBesideTheEditNeverUndoesIt) {
  ASSERT_EQ(paddock({"extract", game, "--convert", "-o", dir / "changes"}).status, 0);
  node("mural").transform.translation.y += 1;
  put_back();
  const Result again = repack(modded, {}, "twice");
  EXPECT_THAT(again.failures, IsEmpty());
  EXPECT_EQ(hashes_under(dir / "twice"), hashes_under(modded));
}

}  // namespace
}  // namespace paddock::test
