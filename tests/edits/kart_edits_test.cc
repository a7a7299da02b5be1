#include "edits/demo_mods.h"
#include "paddock/formats/one_s/one_s.h"
#include "paddock/games/kartrider/track_edit.h"
#include "paddock/passes/shapes.h"
#include "paddock/scene/transform.h"
#include "support/glb_editing.h"

namespace paddock::test {
namespace {

const one_s::Node& root_of(const one_s::Document& document) { return static_cast<const one_s::Node&>(*document.root); }

/// Each names back the face that names it, across the same edge. Returns how many edges are open.
std::size_t expect_true_neighbours(const one_s::ToonMesh& mesh) {
  std::size_t open = 0;
  for (std::size_t index = 0; index < mesh.faces.size(); ++index) {
    const one_s::ToonMesh::Face& face = mesh.faces[index];
    for (std::size_t corner = 0; corner < 3; ++corner) {
      open += face.neighbours[corner] == UINT16_MAX ? 1 : 0;
      if (face.neighbours[corner] == UINT16_MAX) continue;
      const one_s::ToonMesh::Face& other = mesh.faces.at(face.neighbours[corner]);
      const std::size_t back =
          std::ranges::find(other.positions, face.positions[(corner + 1) % 3]) - other.positions.begin();
      EXPECT_EQ(other.positions.at((back + 1) % 3), face.positions[corner]);
      EXPECT_EQ(other.neighbours.at(back), index);
    }
  }
  return open;
}

class KartEdits : public DemoMods {
 protected:
  static constexpr const char* kKartFile = "mod/kart_/comet/model.glb";

  one_s::Document model_in(const fs::path& input, const std::string& kart = "comet") const {
    fs::remove_all(dir / "seen");
    paddock({"extract", input, "--only", "*/" + kart + "/model.1s", "-o", dir / "seen"});
    return one_s::read(read_file(files_under(dir / "seen", ".1s").at(0)), "model.1s");
  }
  one_s::Document written() {
    save(kKartFile, scene);
    game = repacked(mod);
    return model_in(game);
  }

  Scene scene = exported("karts/comet");
  fs::path game;
};

TEST_F(KartEdits, AnUneditedKartChangesNoByte) {
  save(kKartFile, scene);
  dir.put("mod/kart_/cometBlue/model.glb", glb_of("karts/cometBlue"));
  EXPECT_EQ(hashes_under(repacked(mod)), hashes_under(data));
}

TEST_F(KartEdits, AWiderKartHasWiderVerticesAndItsWheelsKeepTheirAxes) {
  scene.nodes[0].transform.scale.x = 1.5F;
  const one_s::Document document = written();
  const one_s::Node& root = root_of(document);
  ASSERT_EQ(root.children.size(), 7U);
  EXPECT_EQ(root.placement, one_s::Placement());
  EXPECT_EQ(root.children[2]->name, "wheel0");
  EXPECT_EQ(root.children[2]->placement, (one_s::Placement{.position = root.children[2]->placement.position}));
  EXPECT_THAT(root.children[2]->placement.position, IsNear(vec3(0.99F, -0.56F, 0.23F), 1e-5));
  EXPECT_EQ(root.children[6]->placement.scale, vec3(1));
  EXPECT_NEAR(root.kart_box.max.x, 1.5 * (0.66 + 0.12 * 1.1), 1e-4);
  EXPECT_GT(root.shadow[0], root.kart_box.max.x);
  EXPECT_EQ(expect_true_neighbours(*root.children[0]->toon_mesh), 0U);
  EXPECT_NEAR(load(game, "karts/comet").scene.kart.value().half_width, 1.5 * scene.kart.value().half_width, 1e-5);
  EXPECT_THAT(messages, HasSubstr("borrow its model, and so change with it: cometBlue"));
  EXPECT_EQ(hashes_under(repacked(mod, game)), hashes_under(game));
}

TEST_F(KartEdits, AWheelWhoseTransformIsAppliedStillTurnsAboutItsHub) {
  const Index wheel = node_called(scene, "wheel1");
  make_single_user(scene, wheel);
  const vec3 hub = std::exchange(scene.nodes[wheel].transform.translation, vec3(0)) - vec3(0.2F, 0, 0);
  for (vec3& position : primitive_called(scene, "wheel1").positions) position += hub;
  const one_s::Document document = written();
  EXPECT_THAT(root_of(document).children.at(3)->placement.position, IsNear(z_up(hub), 1e-4));
}

TEST_F(KartEdits, TheRiderKeepsHisSeatWhenTheKartIsMirroredOrItsTransformsAreApplied) {
  const one_s::Document original = model_in(data);
  const auto expect_seated = [&] {
    const one_s::Document document = written();
    const dmat4 before = kartrider::scene_matrix(root_of(original).children.at(6)->placement),
                after = kartrider::scene_matrix(root_of(document).children.at(6)->placement);
    for (int column = 0; column < 4; ++column) EXPECT_THAT(vec3(after[column]), IsNear(vec3(before[column]), 1e-4));
  };
  scene.nodes[0].transform.scale.x = -1;
  expect_seated();
  scene.nodes[0].transform.scale.x = 1.2F;
  for (Node& node : scene.nodes) {
    if (!find_attribute(node.attributes, kMountAttribute)) continue;
    node.parent = kNoIndex;
    node.transform = {};
  }
  expect_seated();
}

TEST_F(KartEdits, AKartCanBeModelledFromNothing) {
  scene.nodes.clear();
  scene.animations.clear();
  for (const auto& [name, size] : {std::pair("tyre", 0.3F), {"hull", 2}})
    scene.nodes.push_back({.name = name, .mesh = append(scene.meshes, {name, {box_shape(vec3(size))}})});
  const one_s::Document document = written();
  EXPECT_EQ(root_of(document).children.at(0)->name, "hull");
  EXPECT_EQ(root_of(document).children.at(7)->name, "tyre");
}

TEST_F(KartEdits, WhatTheGameFindsByPlaceStaysAndNewPartsComeLast) {
  dir.put(kKartFile, edited_glb(glb_of("karts/comet"), [](Json& gltf) {
            const Json wheel_mesh = node_named(gltf, "wheel0")["mesh"];
            Json& children = gltf["nodes"][0]["children"];
            children.erase(6);
            children.erase(1);
            std::reverse(children.begin(), children.end());
            add_root_node(
                gltf,
                {{"name", "aerial"}, {"mesh", wheel_mesh}, {"translation", {0, 3, 0}}, {"scale", {-0.1, 4, 0.1}}});
          }));
  const one_s::Document document = model_in(repacked(mod));
  std::vector<std::string> names;
  for (const one_s::Node* child : root_of(document).children) names.push_back(child->name);
  EXPECT_THAT(names, ElementsAre("seat", "handle", "wheel0", "wheel1", "wheel2", "wheel3", "", "aerial"));
  EXPECT_EQ(root_of(document).children[1]->toon_mesh, nullptr);
  EXPECT_THAT(messages, HasSubstr("the game looks for these"));
}

TEST_F(KartEdits, ANewBodyTakesTheOldOnesPlaceAndSkin) {
  Primitive box = box_shape({3, 1, 2});
  box.material = append(scene.materials, {.absent = true});
  scene.nodes[node_called(scene, "seat")] = {"Cube", kNoIndex, {{0, 1, 0}}, append(scene.meshes, {"Cube", {box}})};
  const one_s::Document document = written();
  const one_s::Node& body = *root_of(document).children.at(0);
  EXPECT_EQ(body.toon_mesh->positions.size(), 8U);
  EXPECT_EQ(body.properties.texture, nullptr);
  EXPECT_EQ(load(game, "karts/comet").scene.kart.value().half_width, 1.5F);
}

TEST_F(KartEdits, APartOfItsOwnColourIsRefused) {
  Primitive box = box_shape(vec3(1));
  box.material = append(scene.materials, {.name = "red", .color = {1, 0, 0, 1}});
  scene.nodes.push_back({.name = "Cube", .mesh = append(scene.meshes, {"Cube", {box}})});
  save(kKartFile, scene);
  EXPECT_THAT(refusal(), HasSubstr("all parts of a kart share one picture"));
}

TEST_F(KartEdits, OnlyWhatIsPaintedOnTheSkinLosesThePlayersColour) {
  Pixels skin = load(data, "karts/comet").scene.materials.at(0).image->pixels;
  skin.at(3, 60) = {0, 200, 0, 255};
  scene.materials[0].image = png_image("1", skin);
  written();
  const Pixels shown =
      load(game, "karts/comet", ImageNeed::pixels, {.paint = Rgba{0, 0, 250, 255}}).scene.materials.at(0).image->pixels;
  EXPECT_EQ(shown.at(3, 60), (Rgba{0, 200, 0, 255}));
  EXPECT_GT(shown.at(4, 60)[2], 200);
}

TEST_F(KartEdits, AKartThatBorrowsGetsAModelOfItsOwn) {
  scene = exported("karts/cometBlue");
  scene.nodes[node_called(scene, "seat")].transform.scale.z = 2;
  save("mod/kart_/cometBlue/model.glb", scene);
  game = repacked(mod);
  const auto length_of = [&](const char* id) { return load(game, id).scene.kart.value().half_length; };
  EXPECT_NEAR(length_of("karts/cometBlue"), 2 * length_of("karts/comet"), 1e-5);
  // Or keeps the old one, while its lender changes.
  fs::copy(mod / "kart_/cometBlue", mod / "kart_/comet");
  dir.put("mod/kart_/cometBlue/model.glb", glb_of("karts/cometBlue"));
  game = repacked(mod);
  EXPECT_NEAR(length_of("karts/comet"), 2 * length_of("karts/cometBlue"), 1e-5);
  fs::remove_all(mod / "kart_/comet");
  fs::rename(mod / "kart_/cometBlue", mod / "kart_/mine");
  EXPECT_THAT(refusal(), HasSubstr("a new one cannot be added"));
}

TEST_F(KartEdits, ARealKartKeepsItsNeighboursAndItsOutlines) {
  REQUIRE_SAMPLES();
  data = samples_dir() / "kartrider/game/Data";
  for (const std::string name : {"cotton1", "practice0", "practice2"}) {
    scene = exported("karts/" + name);
    scene.nodes[0].transform.scale.x = 1.2F;
    save("mod/kart_/" + name + "/model.glb", scene);
    const one_s::Document before = model_in(data, name), after = model_in(repacked(mod), name);
    const one_s::ToonMesh &old_body = *root_of(before).children[0]->toon_mesh,
                          &body = *root_of(after).children[0]->toon_mesh;
    const auto open_edges = [](const one_s::ToonMesh& mesh) {
      std::size_t count = 0;
      for (const auto& face : mesh.faces) count += std::ranges::count(face.neighbours, UINT16_MAX);
      return count;
    };
    EXPECT_LE(expect_true_neighbours(body), open_edges(old_body));
    EXPECT_TRUE(std::ranges::is_permutation(body.faces, old_body.faces, {}, &one_s::ToonMesh::Face::outline,
                                            &one_s::ToonMesh::Face::outline));
    EXPECT_NEAR(root_of(after).kart_box.max.x, 1.2 * root_of(before).kart_box.max.x, 1e-3);
    EXPECT_NEAR(root_of(after).shadow[0], 1.2 * root_of(before).shadow[0], 1e-3);
  }
}

}  // namespace
}  // namespace paddock::test
