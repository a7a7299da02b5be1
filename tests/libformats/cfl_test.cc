#include "paddock/formats/cfl/cfl.h"

#include "paddock/io/encoding.h"
#include "paddock/scene/transform.h"
#include "support/exported.h"

namespace paddock::test {
namespace {

void expect_cfl_archives_under(const fs::path& folder, std::size_t at_least) {
  EXPECT_GE(files_under(folder, ".expected.json").size(), at_least);
  for (const fs::path& figures : files_under(folder, ".expected.json")) {
    const fs::path path = figures.parent_path() / figures.stem().stem();
    SCOPED_TRACE(path);
    const Json expected = read_json(figures);
    const auto open = [&] { return cfl::open(disk_source(path, "f"), kLatin1CodePage); };
    if (expected.contains("error")) {
      EXPECT_THAT(error_of(open), HasSubstr("f+0x"));
      continue;
    }
    const ArchivePtr archive = open();
    std::size_t index = 0;
    for (const Json& inner : expected["archives"]) {
      for (const Json& entry : inner["entries"]) {
        EXPECT_EQ(join(archive->entries().at(index).path, "/"),
                  join(split(entry["path"].get<std::string>(), '\\'), "/"));
        std::string hash;
        const std::string problem = error_of([&] { hash = sha256_hex(archive->read(index)); });
        EXPECT_EQ(hash, entry.value("sha256", "")) << problem;
        ++index;
      }
    }
    EXPECT_EQ(index, archive->entries().size());
  }
}

void expect_ragdoll(const Exported& gltf, const Json& expected) {
  const Json& extras = gltf.json()["scenes"][0]["extras"];
  EXPECT_NEAR(extras["total_mass"], expected["total_mass"], 1e-4);
  EXPECT_EQ(gltf.json()["scenes"][0]["nodes"].size(), expected["bodies"].size() + 1)
      << "each body, and the scene's data";
  ASSERT_EQ(gltf.nodes_with_role("visual").size(), expected["bodies"].size());
  for (const Json& node : gltf.nodes_with_role("visual")) {
    const Json body =
        *std::ranges::find_if(expected["bodies"], [&](const Json& known) { return known["name"] == node["name"]; });
    const Json& physics = node["extensions"]["OMI_physics_body"];
    EXPECT_EQ(physics["motion"]["mass"], body["mass"]);
    const Json& shape =
        gltf.json()["extensions"]["OMI_physics_shape"]["shapes"][physics["collider"]["shape"].get<int>()];
    if (body.contains("radius")) {
      EXPECT_EQ(shape["sphere"]["radius"], body["radius"]);
    } else {
      EXPECT_EQ(glm::abs(z_up(vec3_of(shape["box"]["size"]))), vec3_of(body["box"]));
    }
  }
  ASSERT_EQ(extras["joints"].size(), expected["joints"].size());
  for (std::size_t i = 0; i < expected["joints"].size(); ++i) {
    const Json& joint = extras["joints"][i];
    const Json& wanted = expected["joints"][i];
    for (const char* key : {"name", "kind", "body1", "body2"}) EXPECT_EQ(joint[key], wanted[key]);
    EXPECT_THAT(z_up(vec3_of(joint["anchor"])), IsNear(vec3_of(wanted["anchor"]), 1e-5));
    if (wanted["kind"] == "ball") continue;
    EXPECT_THAT(z_up(vec3_of(joint["axis"])), IsNear(vec3_of(wanted["axis"]), 1e-5));
    EXPECT_EQ(Json::array({joint["limits_degrees"]["min"], joint["limits_degrees"]["max"]}), wanted["limits_degrees"]);
  }
}

void expect_poses(const Scene& scene, const Json& expected) {
  const std::vector<dmat4> world = world_matrices(scene);
  for (const Json& body : expected["bodies"]) {
    const dmat4& matrix =
        world.at(std::ranges::find(scene.nodes, body["name"].get<std::string>(), &Node::name) - scene.nodes.begin());
    const quat rotation(body["rotation_xyzw"][3].get<float>(), vec3_of(body["rotation_xyzw"]));
    EXPECT_THAT(z_up(matrix[3]), IsNear(vec3_of(body["position"]), 1e-5));
    EXPECT_THAT(z_up(matrix[1]), IsNear(rotation * vec3(0, 0, 1), 1e-5));
  }
}

TEST(Cfl, ArchivesOfTheOriginalWriterGiveTheirEntries) { expect_cfl_archives_under(kTestData / "cfl", 25); }

TEST(Cfl, EverySampleGivesItsEntriesAndValidGltf) {
  REQUIRE_SAMPLES();
  expect_cfl_archives_under(samples_dir() / "cfl", 28);
  const TempDir dir;
  const Outcome outcome = paddock({"export", samples_dir() / "cfl", "-o", dir.path(), "--json"});
  EXPECT_THAT(outcome.json()["failures"], ElementsAre(HasSubstr("truncated.cfl"), HasSubstr("unsupported-flag.cfl")));
  expect_valid_gltf(dir.path());
}

TEST(Cfl, EveryTruncationBeforeTheTrailerFails) {
  Bytes bytes = read_file(kTestData / "cfl/hello.cfl");
  bytes.resize(bytes.size() - 8);
  expect_every_truncation_fails(
      bytes, [](ByteView part) { cfl::open(memory_source("f", to_bytes(part)), kWesternCodePage)->read(0); });
}

TEST(Cfl, AnUnknownFilterIsRefusedByNameWhileTheRestIsExtracted) {
  const TempDir dir;
  const fs::path both =
      dir.put("both.bin", read_text(kTestData / "cfl/unsupported-flag.cfl") + read_text(kTestData / "cfl/nested.cfl"));
  EXPECT_THAT(paddock({"ls", both}).out, HasSubstr("a.txt"));
  const Outcome outcome = paddock({"extract", both, "-o", dir / "out"});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, ::testing::AllOf(HasSubstr("both.bin/a.txt"), HasSubstr("0x00000002"), HasSubstr("LZSS")));
  EXPECT_EQ(read_file(dir / "out/inner.cfl"), read_file(kTestData / "cfl/hello.cfl"));
  paddock({"extract", both, "-o", dir / "nested", "--nested"});
  EXPECT_EQ(read_text(dir / "nested/inner/a.txt"), "hello");
}

TEST(Cfl, ADamagedArchiveInsideAnotherFileIsNamed) {
  const TempDir dir;
  const std::string cut = read_text(kTestData / "cfl/truncated.cfl");
  EXPECT_THAT(paddock({"ls", dir.put("a.exe", "MZ" + cut)}).err, HasSubstr("the directory needs"));
  const Outcome outcome =
      paddock({"extract", dir.put("b.bin", read_text(kTestData / "cfl/hello.cfl") + cut), "-o", dir / "out"});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_EQ(read_text(dir / "out/a.txt"), "hello");
}

TEST(Cfl, OfTwoEntriesWithOneNameTheLaterKeepsIt) {
  const TempDir dir;
  paddock({"extract", dir.put("a.cfl", cfl::write(std::array{NamedBytes{"x", {'1'}}, NamedBytes{"x", {'2'}}})), "-o",
           dir / "out"});
  EXPECT_EQ(read_text(dir / "out/x") + read_text(dir / "out/x~2"), "21");
}

TEST(Cfl, AModelInsideAnArchiveInsideAProgramExportsTextured) {
  const TempDir dir;
  // The archive straddles the edge of the window that the search reads.
  const std::string program =
      "MZ CFL3 3CFL" + std::string((1 << 20) - 14, '\0') + read_text(kTestData / "cfl/taat.cfl") + "signature";
  ASSERT_EQ(paddock({"export", dir.put("game.exe", program), "-o", dir / "out"}).status, 0);
  const Exported track(dir / "out/data/track.glb");
  EXPECT_FALSE(track.json()["materials"][0]["extras"].contains("texture_missing"));
  EXPECT_EQ(track.image_of(track.json()["materials"][0]).size(), 82U);
  expect_ragdoll(Exported(dir / "out/data/lamp.glb"), read_json(kTestData / "cfl/lamp.jm.ragdoll.json"));
}

TEST(Ragdoll, TheRealFigureHasItsBodiesAndJoints) {
  REQUIRE_SAMPLES();
  const TempDir dir;
  const fs::path game = samples_dir() / "cfl/real/porrasturvat-1.0.3";
  ASSERT_EQ(paddock({"export", game / "porrasturvat.dat", "-o", dir.path()}).status, 0);
  expect_ragdoll(Exported(dir / "data/ukko.glb"), read_json(game / "ukko.jm.ragdoll.json"));
  expect_poses(load(game / "porrasturvat.dat").scene, read_json(game / "ukko.jm.ragdoll.json"));
}

TEST(Ragdoll, ReadsAlikeHoweverItWasSavedAndNamesAMistake) {
  const TempDir dir;
  std::string text = read_text(kTestData / "cfl/lamp.jm");
  expect_poses(load(dir.put("a.txt", to_utf16le("\uFEFF<!-- lamp -->" + text))).scene,
               read_json(kTestData / "cfl/lamp.jm.ragdoll.json"));
  text.replace(text.find("1.25"), 4, "1,25");
  EXPECT_THAT(error_of([&] { load(dir.put("b.jm", text)); }), HasSubstr(R"(Body 2 ("arm"): <Mass> is "1,25")"));
}

}  // namespace
}  // namespace paddock::test
