#include "paddock/formats/3ds/3ds.h"

#include "paddock/formats/3ds/materials.h"
#include "paddock/images/codecs.h"
#include "paddock/import/input.h"
#include "paddock/io/encoding.h"
#include "support/exported.h"
#include "support/models.h"

namespace paddock::test {
namespace {

void expect_figures(const Exported& gltf, const Json& expected, std::optional<float> seconds = {}) {
  auto faces = gltf.faces("visual", seconds);
  for (const auto& face : gltf.faces("hidden", seconds)) faces.push_back(face);
  ASSERT_EQ(faces.size(), expected["triangles"]);
  double total = 0;
  dvec3 moment(0);
  std::map<std::string, std::size_t> by_material;
  std::map<int, std::size_t> by_index;
  for (auto& face : faces) {
    std::ranges::transform(face.corners, face.corners.begin(), z_up);
    total += area(face.corners);
    moment += dvec3(centroid(face.corners)) * area(face.corners);
    ++by_index[face.material];
  }
  for (const auto& [index, count] : by_index)
    by_material[gltf.json()["materials"][index]["extras"]["source_name"]] += count;
  const float tolerance = 1e-4F * glm::distance(vec3_of(expected["min"]), vec3_of(expected["max"]));
  EXPECT_NEAR(total, expected["area"], 1e-3 * total);
  EXPECT_THAT(moment / total, IsNear(vec3_of(expected["centroid"]), tolerance));
  EXPECT_THAT(bounds_of(faces).min, IsNear(vec3_of(expected["min"]), tolerance));
  EXPECT_THAT(bounds_of(faces).max, IsNear(vec3_of(expected["max"]), tolerance));
  if (expected.contains("triangles_per_material")) {
    EXPECT_EQ(by_material, expected["triangles_per_material"].get<decltype(by_material)>());
  }
}

void expect_textures(const fs::path& model, const Json& expected) {
  FileTree tree(built_in_registry());
  const Locator locate = tds::locate_textures(*tree.open(model).file, tree.options());
  for (const auto& [name, file] : expected.items()) {
    const File* found = locate("texture", name).file;
    EXPECT_EQ(found ? Json(found->name()) : Json(), file) << name;
  }
}

void expect_models_under(const fs::path& folder, std::size_t count) {
  const TempDir dir;
  ASSERT_EQ(paddock({"export", folder, "-o", dir / "world", "--encoding", "ISO-8859-1"}).status, 0);
  ASSERT_EQ(
      paddock({"export", folder, "-o", dir / "stored", "--encoding", "ISO-8859-1", "--placement", "stored"}).status, 0);
  EXPECT_EQ(files_under(folder, ".3ds").size(), count);
  for (const fs::path& model : files_under(folder, ".3ds")) {
    SCOPED_TRACE(model);
    const Json expected = read_json(model.string() + ".expected.json");
    const fs::path glb = model.lexically_relative(folder).replace_extension(".glb");
    const Exported world(dir / "world" / glb);
    expect_figures(world, expected["world"]);
    if (expected.contains("later"))
      expect_figures(world, expected["later"], expected["later"]["frame"].get<float>() / 30);
    expect_figures(Exported(dir / "stored" / glb), expected["stored"]);
    EXPECT_EQ(world.json().value("cameras", Json::array()).size(), expected["cameras"].size());
    EXPECT_EQ(world.json().value("/extensions/KHR_lights_punctual/lights"_json_pointer, Json::array()).size(),
              expected["lights"].size());
    expect_textures(model, expected.value("textures", Json::object()));
  }
  expect_valid_gltf(dir.path());
}

/// Two faces that meet at a right angle, with no point shared.
tds::StoredMesh roof() {
  return {.name = "roof",
          .points = {{0, 0, 1}, {1, 0, 0}, {0, 1, 1}, {0, 0, 1}, {0, 1, 1}, {-1, 0, 0}},
          .uvs = std::vector(6, vec2(0.25, 0.75)),
          .faces = {{{0, 1, 2}}, {{3, 4, 5}}},
          .faces_by_material = {{"m", {0, 1}}}};
}

Scene import(const TempDir& dir, const tds::Document& document) {
  return load(dir.put("models/a.3ds", tds::write(document))).scene;
}

TEST(Tds, FilesMadeFromTheFormatPageGiveTheirFigures) { expect_models_under(kTestData / "3ds", 18); }

TEST(Tds, EverySampleGivesItsFiguresInBothPlacements) {
  REQUIRE_SAMPLES();
  expect_models_under(samples_dir() / "3ds", 58);
}

TEST(Tds, SmoothingGoesByPositionAndSharedBits) {
  const TempDir dir;
  const auto ridge_normal = [&](std::vector<std::uint32_t> masks) {
    tds::StoredMesh mesh = roof();
    mesh.smoothing = std::move(masks);
    return import(dir, {.meshes = {mesh}}).meshes.at(0).primitives.at(0).normals.at(0);
  };
  EXPECT_THAT(ridge_normal({3, 6}), IsNear(kUp, 1e-4));
  EXPECT_THAT(ridge_normal({1, 2}), IsNear(glm::normalize(vec3(1, 1, 0)), 1e-4));
  EXPECT_THAT(ridge_normal({0, 1}), IsNear(glm::normalize(vec3(1, 1, 0)), 1e-4));
}

TEST(Tds, FacesBackToBackKeepTheirOwnNormals) {
  const std::vector<vec3> corners{{0.1, 0.3, 0.7}, {3.3, 0.9, 1.1}, {1.7, 2.9, 0.2}};
  tds::StoredMesh mesh{.name = "leaf"};
  for (const int corner : {0, 1, 2, 2, 1, 0}) mesh.points.push_back(corners[corner]);
  mesh.faces = {{{0, 1, 2}}, {{3, 4, 5}}};
  mesh.smoothing = {1, 1};
  const TempDir dir;
  const Primitive leaf = import(dir, {.meshes = {mesh}}).meshes.at(0).primitives.at(0);
  ASSERT_EQ(leaf.faces.size(), 2U);
  for (const Face& face : leaf.faces) {
    const vec3 own =
        glm::normalize(area_normal({leaf.positions[face[0]], leaf.positions[face[1]], leaf.positions[face[2]]}));
    for (const Index corner : face) EXPECT_THAT(leaf.normals.at(corner), IsNear(own, 1e-4));
  }
}

TEST(Tds, MapsArePlacedAndOpacityIsMergedIntoAlpha) {
  const TempDir dir;
  dir.put("models/wood.png", encode_png(Pixels(1, 1, {200, 100, 50, 255})));
  Pixels mask(2, 1, {0, 0, 0, 255});
  mask.at(1, 0) = {255, 255, 255, 255};
  dir.put("Textures/leaves/holes.tga", encode_tga(mask));
  const tds::Map colors{.file = "C:\\ART\\WOOD.BMP", .repeats = {2, 4}, .offset = {0.25, 0.25}};
  const Scene scene = import(
      dir, {.materials = {{.name = "m", .diffuse = vec3(0), .diffuse_map = colors, .opacity_map = {"HOLES.TGA"}}},
            .meshes = {roof()}});
  EXPECT_EQ(scene.meshes.at(0).primitives[0].uvs[0], vec2(-0.5, -1.5));
  EXPECT_EQ(scene.materials.at(0).color, vec4(1));
  EXPECT_EQ(scene.materials[0].alpha_mode, AlphaMode::mask);
  EXPECT_THAT(scene.materials[0].image->pixels.texels, ElementsAre(Rgba{200, 100, 50, 0}, Rgba{200, 100, 50, 255}));
}

TEST(Tds, TexturesAreFoundDespiteCutNames) {
  const TempDir dir;
  for (const char* name : {"generator.png", "Beretta_M9.jpg", "texyri.png", "short_and_long.png"}) dir.put(name, "x");
  expect_textures(dir.put("a.3ds", tds::write({.meshes = {roof()}})), {{"generator.pn", "generator.png"},
                                                                       {"BERETTA_.JPG", "Beretta_M9.jpg"},
                                                                       {"TEXYRI.BMP", "texyri.png"},
                                                                       {"SHORT.PNG", nullptr},
                                                                       {"SHORT_AN.TGA", nullptr}});
}

TEST(Tds, InstancesShareAMeshAndAFullTurnIsKept) {
  const TempDir dir;
  const tds::Track turn{{0, {0, 0, 1}}, {40, {0, 0, 1}, glm::two_pi<float>()}};
  const Scene scene =
      import(dir, {.meshes = {roof()},
                   .nodes = {{.id = 1, .parent = 2, .name = "roof", .pivot = {1, 0, 0}, .rotation = turn},
                             {.id = 2, .parent = 1, .name = "roof", .instance = "b", .position = {{}}}}});
  EXPECT_EQ(scene.meshes.size(), 1U);
  EXPECT_EQ(std::ranges::count(scene.nodes, 0, &Node::mesh), 2);
  EXPECT_THAT(scene.animations.at(0).channels.at(0).values.at(10), IsNear(vec3(0, -std::sqrt(0.5), 0), 1e-5));
  EXPECT_THAT(warning_lines(scene.warnings),
              ::testing::AllOf(Contains(HasSubstr("own ancestors")), Contains(HasSubstr("--placement stored"))));
}

TEST(Tds, AFileCutShortFailsOrWarns) {
  const Bytes bytes = read_file(kTestData / "3ds/pivot-rotation.3ds");
  for (std::size_t size = 30; size < bytes.size(); ++size) {
    bool warned = false;
    const std::string problem = error_of([&] {
      const tds::Document document = tds::read(to_bytes(ByteView(bytes).first(size)), "f");
      warned = document.loss || !document.warnings.empty();
    });
    EXPECT_TRUE(warned || problem != "no error") << size;
  }
}

TEST(Tds, ALooseModelGetsAHintAndKoreanNamesCanBeDecoded) {
  const fs::path model = kTestData / "3ds/names-cp949.3ds";
  EXPECT_THAT(paddock({"census", model}).err,
              ::testing::AllOf(HasSubstr("--rules level"), HasSubstr("--encoding CP949")));
  const Outcome level = paddock({"census", model, "--rules", "level", "--encoding", "cp949", "--json"});
  EXPECT_THAT(level.err, Not(HasSubstr("--rules level")));
  EXPECT_GE(code_points(level.json()["rows"][0]["material"].get<std::string>()).at(0), 0xAC00U);
}

TEST(ForeignFiles, GetOneLineAloneAndArePassedOverInAFolder) {
  const TempDir dir;
  dir.put("in/good.3ds", read_file(kTestData / "3ds/triangle.3ds"));
  for (const auto& [path, reason] :
       {std::pair(dir.put("in/game.3ds", std::string(256, 'x') + "NCSD"), "Nintendo"),
        std::pair(dir.put("in/a.zip", "PK\3\4...."), "ZIP"), std::pair(dir.put("in/empty.3ds", ""), "empty"),
        std::pair(dir.put("in/scan.tif", std::string("MM\0*\0\0\0\10\0\0\0\0\0", 13)), "not in a format")}) {
    const Outcome outcome = paddock({"export", path, "-o", dir / "none"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(split(trim(outcome.err), '\n'), ElementsAre(HasSubstr(reason)));
  }
  const Outcome folder = paddock({"export", dir / "in", "-o", dir / "out"});
  EXPECT_EQ(folder.status, 0);
  EXPECT_THAT(split(trim(folder.err), '\n'),
              ElementsAre(HasSubstr("empty.3ds: the file is empty; passed over"), HasSubstr("game.3ds")));
  EXPECT_FALSE(fs::exists(dir / "none"));
}

TEST(Tds, LostDataIsAFailureAndAHarmlessWrongLengthIsNot) {
  const Bytes whole = model_using({"a.png", "b.png", "c.png"});
  const auto is_lost = [](const Bytes& bytes) {
    bool lost = true;
    error_of([&] { lost = tds::read(bytes, "f").loss.has_value(); });
    return lost;
  };
  const std::size_t first_object = as_text(whole).find("m0") - 6;
  const std::size_t last_faces = as_text(whole).rfind("\x20\x41");
  for (std::size_t size = first_object; size <= last_faces; ++size) {
    Bytes bytes = to_bytes(ByteView(whole).first(size));
    EXPECT_TRUE(is_lost(bytes)) << "cut at " << size;
    bytes.resize(whole.size());
    EXPECT_TRUE(is_lost(bytes)) << "zeros from " << size;
  }
  Bytes swallowing = whole;
  swallowing[first_object + 2] = 0xFF;
  EXPECT_TRUE(is_lost(swallowing));

  Bytes harmless = whole;
  harmless[4] = 1;
  EXPECT_FALSE(is_lost(harmless));
  harmless = whole;
  harmless.resize(whole.size() + 512);
  EXPECT_FALSE(is_lost(harmless));

  const TempDir dir;
  const Outcome outcome = paddock({"export", dir.put("cut.3ds", ByteView(whole).first(last_faces)), "-o", dir / "out"});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.out, HasSubstr("2 faces drawn"));
}

}  // namespace
}  // namespace paddock::test
