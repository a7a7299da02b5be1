#include "paddock/classify/census.h"
#include "paddock/classify/classify.h"
#include "paddock/formats/omt/canvas.h"
#include "paddock/formats/omt/database.h"
#include "paddock/formats/omt/omt_writer.h"
#include "paddock/formats/omt/shape.h"
#include "paddock/images/codecs.h"
#include "paddock/images/image_file.h"
#include "paddock/io/byte_writer.h"
#include "paddock/io/encoding.h"
#include "paddock/io/route_file.h"
#include "paddock/passes/route.h"
#include "support/exported.h"

namespace paddock::test {
namespace {

const fs::path kTrack = kTestData / "omt/made-track.omt";

std::string triangles_sha256(const omt::Shape& shape) {
  ByteWriter out;
  for (const omt::Polygon& polygon : shape.polygons) {
    for (std::size_t i = 2; i < polygon.corners.size(); ++i) {
      for (const omt::Corner& corner : {polygon.corners[0], polygon.corners[i - 1], polygon.corners[i]}) {
        out.f32x3(shape.vertices.at(corner.vertex));
        out.f32x2(corner.uv);
      }
    }
  }
  return sha256_hex(out.view());
}

void expect_database(const fs::path& path) {
  SCOPED_TRACE(path);
  const Json expected = read_json(fs::path(path).replace_extension(".json"));
  const omt::Database database(disk_source(path, path), kLatin1CodePage);
  ASSERT_EQ(database.chunks().size(), expected["chunks"].size());
  for (std::size_t i = 0; i < database.chunks().size(); ++i) {
    EXPECT_EQ(database.chunks()[i].name, expected["chunks"][i]["name"]);
    EXPECT_EQ(database.read(i).size(), expected["chunks"][i]["payload_size"]);
    EXPECT_EQ(database.entries()[i].size, expected["chunks"][i]["payload_size"]);
  }
  const auto chunk = [&](std::string_view type, const Json& item) {
    return database.read(database.by_id(type).at(item["id"]));
  };
  for (const Json& item : expected["shapes"])
    EXPECT_EQ(triangles_sha256(omt::read_shape(chunk(omt::kShapeType, item), "f")), item["triangles_sha256"]);
  for (const Json& item : expected["materials"]) {
    const omt::StoredMaterial material = omt::read_material(chunk(omt::kMaterialType, item), "f");
    EXPECT_EQ(material.light_mode, item["light_mode"]);
    for (int c = 0; c < 4; ++c) EXPECT_NEAR(material.diffuse[c], item["diffuse"][c], 1e-5);
    const bool linked = material.canvas && database.by_id(omt::kCanvasType).contains(*material.canvas);
    EXPECT_EQ(linked ? Json(*material.canvas) : Json(), item["canvas"]);
  }

  const TempDir dir;
  ASSERT_EQ(paddock({"extract", path, "-o", dir.path(), "--convert"}).status, 0);
  std::multiset<std::string> written, wanted;
  for (const fs::path& png : files_under(dir.path(), ".png"))
    written.insert(sha256_hex(raw_bytes(decode_png(read_file(png), "f").texels)));
  for (const fs::path& wave : files_under(dir.path(), ".wav")) written.insert(sha256_hex(read_file(wave)));
  for (const Json& item : expected["canvases"]) wanted.insert(item["rgba_sha256"].get<std::string>());
  for (const Json& item : expected["sounds"]) wanted.insert(item["sha256"].get<std::string>());
  EXPECT_EQ(written, wanted);
}

/// A 2 x 1 canvas with 1-byte packing, a palette of three colours if it is shallow, and one literal run.
Pixels small_canvas(std::uint8_t depth, const Bytes& row) {
  ByteWriter out(std::endian::big);
  out.text("OmCv....OmGW");
  for (const std::size_t value :
       std::initializer_list<std::size_t>{2, 1, depth, 1, row.size(), 0, depth == 4 || depth == 8})
    out.u16(value);
  if (depth == 4 || depth == 8) {
    out.text({"OmPa\0\0\0\0\3", 9});
    for (int i = 0; i < 9; ++i) out.u16(i % 4 == 0 ? 0xFFFF : 0);
  }
  out.u32(row.size() + 3);
  out.u16(row.size() + 1);
  out.u8(row.size() - 1);
  out.bytes(row);
  return omt::read_canvas(out.view(), "f");
}

TEST(Omt, FilesMadeFromTheFormatPageGiveTheirChunks) {
  ASSERT_EQ(files_under(kTestData / "omt", ".omt").size(), 5U);
  for (const fs::path& path : files_under(kTestData / "omt", ".omt")) expect_database(path);
}

TEST(Omt, EverySampleGivesItsChunksAndValidGltf) {
  REQUIRE_SAMPLES();
  for (const fs::path& path : files_under(samples_dir() / "omt", ".omt")) expect_database(path);
  const TempDir dir;
  EXPECT_EQ(paddock({"export", samples_dir() / "omt", "-o", dir.path()}).status, 0);
  EXPECT_EQ(files_under(dir.path(), ".glb").size(), 5U);
  expect_valid_gltf(dir.path());
}

TEST(Omt, EveryCanvasDepthIsRead) {
  const Rgba red{255, 0, 0, 255};
  const Rgba blue{0, 0, 255, 255};
  EXPECT_THAT(small_canvas(1, {0x40}).texels, ElementsAre(Rgba{255, 255, 255, 255}, Rgba{0, 0, 0, 255}));
  EXPECT_THAT(small_canvas(4, {0x20}).texels, ElementsAre(red, blue));
  EXPECT_THAT(small_canvas(8, {0, 2}).texels, ElementsAre(red, blue));
  EXPECT_THAT(small_canvas(16, {0xFC, 0, 0, 0x1F}).texels, ElementsAre(red, blue));
  EXPECT_THAT(small_canvas(32, {9, 255, 0, 0, 0, 0, 0, 255}).texels, ElementsAre(red, blue));
  EXPECT_THAT(omt::read_canvas(Bytes{'o', 'm', 'c', '2', 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 1, 2, 3, 4}, "f").texels,
              ElementsAre(Rgba{1, 2, 3, 4}));
}

TEST(Omt, EveryTruncationFails) {
  const Bytes tiny = read_file(kTestData / "omt/made-tiny.omt");
  expect_every_truncation_fails(
      tiny, [](ByteView part) { omt::Database(memory_source("f", to_bytes(part)), kWesternCodePage).read(0); });
  const omt::Database database(memory_source("f", tiny), kWesternCodePage);
  expect_every_truncation_fails(database.read(0), [](ByteView part) { omt::read_canvas(part, "f"); });
  // Only a cut just before one of the trailing lists leaves a valid shape.
  const Bytes shape = database.read(2);
  std::size_t readable = 0;
  for (std::size_t size = 0; size < shape.size(); ++size)
    readable += error_of([&] { omt::read_shape(to_bytes(ByteView(shape).first(size)), "f"); }) == "no error" ? 1 : 0;
  EXPECT_LE(readable, 5U);
}

TEST(Mechanix, TheCensusOfTheSampleTrackIsThePublishedOne) {
  const ClassifiedScene level = load(kTrack);
  std::map<std::string, std::size_t> faces;
  for (const CensusRow& row : take_census(level)) {
    const std::string tag(name_of(row.tag));
    faces[row.role != Role::none ? std::string(name_of(row.role))
          : !row.drawn           ? "hidden " + row.material
          : row.tag == Tag::none ? row.material_class
                                 : tag] += row.faces;
    if (row.material_class == "slow" || row.material_class == "water") {
      EXPECT_EQ(row.faces, 4U) << row.material;
      EXPECT_TRUE(row.reasons.at(0).guess);
    }
  }
  const decltype(faces) expected{{"ground", 101}, {"wall", 108},   {"ceiling", 2},  {"water", 4},
                                 {"gate", 8},     {"marker", 24},  {"trigger", 12}, {"hidden invisoblock", 12},
                                 {"hidden ", 12}, {"template", 12}};
  EXPECT_EQ(faces, expected);
  EXPECT_EQ(totals_of(take_census(level)).by_class.at("slow"), 4U);
  EXPECT_EQ(level.scene.markers.size(), 24U);
  EXPECT_TRUE(level.scene.fog);
}

TEST(Mechanix, TheSignIsUprightAndNotMirrored) {
  const Scene scene = load(kTrack).scene;
  const Primitive& sign = scene.meshes.at(std::ranges::find(scene.nodes, "sign", &Node::name)->mesh).primitives.at(0);
  // It faces a camera that looks along -Z, whose right is +X.
  EXPECT_GT(area_normal(
                {sign.positions[sign.faces[0][0]], sign.positions[sign.faces[0][1]], sign.positions[sign.faces[0][2]]})
                .z,
            0);
  const vec2 size = glm::abs(sign.uvs[0] - sign.uvs[2]);
  EXPECT_EQ(size, vec2(1));
  const std::size_t top_left =
      std::ranges::find_if(sign.positions, [](vec3 p) { return p.x < 3 && p.y > 8; }) - sign.positions.begin();
  for (const vec2 uv : sign.uvs) EXPECT_EQ(glm::min(uv, sign.uvs.at(top_left)), sign.uvs[top_left]);
  const Rgba corner = scene.materials[sign.material].image->pixels.at(1, 1);
  EXPECT_TRUE(corner[0] > 200 && corner[1] < 60 && corner[2] < 60);
}

TEST(Mechanix, WaypointsAreOrderedAroundTheOval) {
  const Course course = load(kTrack).scene.course.value();
  ASSERT_EQ(course.sections.size(), 4U);
  EXPECT_TRUE(course.route_guessed);
  EXPECT_THAT(paddock::bounds_of(course.sections[1].gate).centre(), IsNear(vec3(5, 2, -18.5), 1e-3));
  EXPECT_THAT(course.sections[0].normal, IsNear(vec3(0, 0, -1), 1e-5));
  const vec3 middle(5, 0, 2.5);
  for (const Section& section : course.sections) {
    EXPECT_EQ(section.line.size(), 4U);
    for (const Pose& pose : section.line) EXPECT_GT(glm::cross(pose.position - middle, pose.forward).y, 0);
  }
  ASSERT_EQ(course.grid.size(), 4U);
  for (const Pose& slot : course.grid) EXPECT_TRUE(slot.position.z > 2.5 && slot.position.y == 0);
}

TEST(Route, AWallSendsTheTourRoundAHairpin) {
  const std::vector<vec3> gates{{0, 0, 0}, {0, 0, 2}, {-30, 0, 1}};
  const std::vector<vec3> waypoints{{10, 0, 2}, {20, 0, 0}, {30, 0, 1}, {10, 0, 0}, {20, 0, 2}};
  const std::array<Triangle, 1> wall{Triangle{vec3(-25, -1, 1), vec3(28, -1, 1), vec3(0, 500, 1)}};
  EXPECT_THAT(order_waypoints(gates, waypoints, wall).at(0),
              ElementsAre(gates[0], waypoints[3], waypoints[1], waypoints[2], waypoints[4], waypoints[0], gates[1]));
}

TEST(Route, AFileReadsAlikeHoweverItWasSaved) {
  for (const std::string text :
       {"1.5,0,2\n3,0,4\n5,0,-6", "\uFEFFMy route\r\n\r\nZ;name;X;Y\r\n2;a;1,5;0\r\n4;b;3;0\r\n-6;c;5;0\r\n;;;\r\n",
        "# x y z\n 1.5  0 2\n3 0 4\n# bend\n5 0 -6\n", "\"1.5\"\t0\t2\r3\t0\t4\r5\t0\t\u22126\r"}) {
    EXPECT_THAT(read_route(text_bytes(text), "f"), ElementsAre(vec3(1.5, 0, 2), vec3(3, 0, 4), vec3(5, 0, -6))) << text;
    const std::string marked = text.starts_with("\uFEFF") ? text : "\uFEFF" + text;
    EXPECT_EQ(read_route(to_utf16le(marked), "f"), read_route(text_bytes(text), "f"));
  }
  EXPECT_THAT(read_route(text_bytes("H\xF6he \x81\n1,2,3\n4,5,6\n7,8,9\n"), "f"), Contains(vec3(1, 2, 3)));
  EXPECT_THAT(error_of([] { read_route(to_utf16le("1,2,3\n"), "f"); }), HasSubstr("without a byte order mark"));
  EXPECT_THAT(error_of([] { read_route(text_bytes("1,2,3\n1,5,0,2\n"), "f"); }), HasSubstr("f: line 2: 4 values"));
  EXPECT_THAT(error_of([] { read_route(text_bytes("#REF!,2,3\n"), "f"); }), HasSubstr("line 1: x is"));
  EXPECT_THAT(error_of([] { read_route(text_bytes("x,y,z\n1,two,3\n"), "f"); }), HasSubstr("line 2: y is \"two\""));
}

TEST(Route, AFileReplacesTheDerivedOneAndMustFitTheGates) {
  const TempDir dir;
  const auto info = [&](const std::string& csv) {
    return paddock({"info", kTrack, "--json", "--route", dir.put("r.csv", csv)});
  };
  const Json course = info("36,0,-18.5\n-26,0,-18.5\n-26,0,23.5\n36,0,23.5\n").json()["scenes"][0]["course"];
  EXPECT_EQ(course["route_guessed"], false);
  EXPECT_NEAR(course["main_line_length"], 208, 1e-3);
  EXPECT_THAT(info("36,0,23.5\n-26,0,23.5\n-26,0,-18.5\n36,0,-18.5\n").err, HasSubstr("does it run backwards?"));
  EXPECT_THAT(info("44,0,-18.5\n-26,0,-18.5\n-26,0,23.5\n44,0,23.5\n").err, HasSubstr("passes 4 from gate 0"));
  EXPECT_THAT(info("3600,0,1850\n-2600,0,1850\n-2600,0,-2350\n").err, HasSubstr("exported axes and units"));
}

TEST(Mechanix, AFolderIsAKnownGameAndSplitLosesNoFace) {
  const TempDir dir;
  const fs::path toybox = dir.put_demo_game() / "Toybox";
  fs::rename(toybox / "level1.omt", toybox / "LEVEL1.OMT");
  const Json listing = paddock({"ls", toybox, "--scenes", "--json"}).json();
  std::vector<std::string> ids;
  for (const Json& scene : listing["scenes"]) ids.push_back(scene["id"]);
  EXPECT_THAT(ids, ElementsAre("tracks/level1", "tracks/level1.sky", "vehicles/tyre", "vehicles/van", "vehicles/wing"));

  ASSERT_EQ(paddock({"export", kTrack, "--split", "-o", dir / "out"}).status, 0);
  EXPECT_EQ(files_under(dir / "out/made-track", ".glb").size(), 39U);
  std::size_t drawn = 0;
  for (const fs::path& part : files_under(dir / "out", ".glb")) drawn += Exported(part).faces("visual").size();
  EXPECT_EQ(drawn, 215U);
  expect_valid_gltf(dir / "out");
}

TEST(Neutron, ShapeNamesAndMaterialIdsDecide) {
  Scene scene = scene_of({{"NCglow", kFloor}, {"ik01", kWall}, {"lava", kFloor}, {"plain", kFloor}});
  scene.materials[2] = {.id = 186, .texture = "t"};
  scene.materials[3].id = 186;
  const auto groups = classify(scene, builtin_rules("neutron")).groups;
  EXPECT_TRUE(groups[0].verdict.drawn && groups[0].verdict.tag == Tag::none);
  EXPECT_TRUE(!groups[1].verdict.drawn && groups[1].verdict.tag == Tag::wall);
  EXPECT_EQ(groups[2].verdict.material_class, "hazard");
  EXPECT_EQ(groups[3].verdict.material_class, "unclassified");
}

TEST(Omt, AnOverlongRowIsClipped) { EXPECT_EQ(paddock({"check", kOrdinaryFiles / "overrun.omt"}).status, 0); }

TEST(Omt, AShapeMayLackItsTrailingLists) {
  Bytes bytes = to_bytes("3DSP");
  bytes.resize(4 + 4 + 32 + 4 + 12 + 4);
  bytes[4 + 4 + 32 + 3] = 1;
  EXPECT_EQ(omt::read_shape(bytes, "f").vertices.size(), 1U);
  bytes.resize(bytes.size() + 2);
  EXPECT_THAT(error_of([&] { omt::read_shape(bytes, "f"); }), HasSubstr("collision spheres"));
}

}  // namespace
}  // namespace paddock::test
