#include "demo/modelling.h"
#include "paddock/formats/3ds/3ds.h"
#include "paddock/formats/bml/bml.h"
#include "paddock/formats/cfl/cfl.h"
#include "paddock/formats/ktrk/ktrk.h"
#include "paddock/images/codecs.h"
#include "paddock/io/byte_writer.h"
#include "support/support.h"

namespace paddock::test {
namespace {

class Limits : public ::testing::Test {
 protected:
  /// Under a cap of 1 GB, which AddressSanitizer's own reservations would break.
  static Outcome capped(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"sh", "-c", kIsSanitized ? R"(exec "$@")" : R"(ulimit -v 1000000; exec "$@")",
                                         "sh", kBinaryDir / "paddock"});
    return run(arguments);
  }

  void expect_refused(const std::string& name, ByteView bytes, const std::string& cause) const {
    const Outcome outcome = capped({"check", dir.put(name, bytes)});
    EXPECT_THAT(outcome.status, ::testing::AnyOf(1, 3)) << name;
    EXPECT_THAT(outcome.err, ::testing::AllOf(HasSubstr(name), HasSubstr(cause)));
  }

  TempDir dir;
};

/// `levels` of nodes, each of which is its parent's child `times` over, with a mesh of `faces` at the bottom.
Bytes shared_nodes(int levels, int times, std::size_t faces) {
  demo::Model model;
  one_s::Node* node = &model.root();
  for (int level = 0; level < levels; ++level) {
    one_s::Node* child = &model.add_node(*node, "n");
    node->children.resize(times, child);
    node = child;
  }
  model.add_mesh(*node, "leaf",
                 {.positions = {kFloor.begin(), kFloor.end()}, .faces = std::vector(faces, Face{0, 1, 2})});
  return one_s::write(model.root());
}

TEST_F(Limits, DecodedSize) {
  ByteWriter bomb;
  bomb.bytes(ktrk::wrap(Bytes(10), "KTKZ"));
  bomb.patch_u32(4, 4'000'000'000);
  bomb.zeros(4'000'000);
  expect_refused("bomb.ktkz", bomb.view(), "past the limit of 256 MiB");

  const fs::path sparse = dir.put("huge.1s", read_file(kTestData / "kartrider/tiny_track.1s"));
  fs::resize_file(sparse, 3'000'000'000);
  EXPECT_THAT(capped({"export", sparse, "-o", dir / "out"}).err, HasSubstr("past the limit of 256 MiB"));
}

TEST_F(Limits, ImageSize) {
  const auto with_sides = [](Bytes bytes, std::size_t offset, const Bytes& sides) {
    std::ranges::copy(sides, &bytes[offset]);
    return bytes;
  };
  const Pixels pixels(4, 4);
  const Bytes jpeg = encode_jpeg(pixels, 80);
  const std::string cause = "16000 x 16000 is past the limit";
  expect_refused("a.dds", with_sides(encode_dds(pixels, DdsFormat::dxt1), 12, {0x80, 0x3E, 0, 0, 0x80, 0x3E}), cause);
  expect_refused("a.tga", with_sides(encode_tga(pixels), 12, {0x80, 0x3E, 0x80, 0x3E}), cause);
  expect_refused("a.jpg", with_sides(jpeg, as_text(jpeg).find("\xFF\xC0") + 5, {0x3E, 0x80, 0x3E, 0x80}), cause);
  expect_refused("a.png", encode_png(Pixels(20000, 1)), "20000 x 1 is past the limit");
}

TEST_F(Limits, Nesting) {
  expect_refused("deep.1s", shared_nodes(300, 1, 1), "past the limit of 200");

  ByteWriter bml;
  std::string xml;
  for (int level = 0; level < 100'000; ++level) {
    for (const char* text : {"a", ""}) bml::write_string(bml, text);
    bml.u32(0);
    bml.u32(1);
    xml += "<a>";
  }
  expect_refused("deep.bml", bml.view(), "past the limit of 200");
  expect_refused("deep.xml", text_bytes(xml), "deep");

  Bytes archive = to_bytes("the middle");
  for (int level = 0; level < 12; ++level) archive = cfl::write(std::array{NamedBytes{"in.cfl", archive}});
  expect_refused("deep.cfl", archive, "nested past the limit of 8");

  const Outcome rules = capped({"census", kTestData / "3ds/triangle.3ds", "--rules",
                                dir.put("deep.json", R"({"rules": )" + std::string(1'000'000, '['))});
  EXPECT_EQ(rules.status, 1);
  EXPECT_THAT(rules.err, ::testing::AllOf(HasSubstr("deep.json"), HasSubstr("nested")));
}

TEST_F(Limits, ArchivesThatMultiplyInsideEachOther) {
  const auto copies = [](const Bytes& content, std::size_t count) {
    return cfl::write(std::vector(count, NamedBytes{"in.cfl", content}));
  };
  Bytes archive = to_bytes("the middle");
  for (int level = 0; level < 7; ++level) archive = copies(archive, 8);
  expect_refused("many.cfl", archive, "archives past the limit of 1000");
  expect_refused("itself.omt", read_file(kTestData / "fuzz/omt/holds-itself"), "lies inside the header");

  Bytes large = copies(to_bytes("small"), 1);
  large.resize(20'000'000);
  expect_refused("large.cfl", copies(copies(large, 1), 30), "together past the limit of 512 MiB");
}

TEST_F(Limits, NodeCount) {
  ktrk::Document ktrk;
  ktrk.meshes.resize(100'001, {"m", "", 0, {{kFloor[0]}, {kFloor[1]}, {kFloor[2]}}, {{0, 1, 2}}});
  expect_refused("many.ktrk", ktrk::write(ktrk), "limit of 100000");
}

TEST_F(Limits, SharedNodesAndMeshes) {
  expect_refused("nodes.1s", shared_nodes(40, 2, 1), "limit of 100000 nodes");
  expect_refused("faces.1s", shared_nodes(14, 2, 20'000), "limit of 4000000 triangles");

  tds::Document document{.meshes = {{.name = "m", .points = {kFloor.begin(), kFloor.end()}}}};
  document.meshes[0].faces.resize(60'000, {{0, 1, 2}, 0});
  for (std::uint16_t id = 0; id < 5000; ++id)
    document.nodes.push_back({.id = id, .name = "m", .position = {{.value = vec3(id)}}});
  expect_refused("faces.3ds", tds::write(document), "limit of 4000000 triangles");
}

}  // namespace
}  // namespace paddock::test
