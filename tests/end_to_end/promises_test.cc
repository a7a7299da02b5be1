#include "fuzz/exercise.h"
#include "paddock.hpp"
#include "support/exported.h"

namespace paddock::test {
namespace {

/// What the releases made and printed. tests/data/README.md says how each file came about.
const fs::path kGolden = kTestData / "golden";

/// Every key that `released` has must be in `now` at the same place, with a value of the same type. Each item of a list
/// must be met by some item.
bool keeps_keys(const Json& now, const Json& released, std::string& lost, const std::string& path = "") {
  if (released.is_object() && now.is_object()) {
    for (const auto& [key, value] : released.items()) {
      lost = fmt::format("{}/{}", path, key);
      if (!now.contains(key) || !keeps_keys(now[key], value, lost, std::string(lost))) return false;
    }
    return true;
  }
  if (released.is_array() && now.is_array()) {
    return std::ranges::all_of(released, [&](const Json& item) {
      return std::ranges::any_of(now, [&](const Json& candidate) { return keeps_keys(candidate, item, lost, path); });
    });
  }
  return released.is_null() || std::string_view(released.type_name()) == now.type_name();
}

void expect_keeps_keys(const Json& now, const std::string& name) {
  std::string lost;
  EXPECT_TRUE(keeps_keys(now, read_json(kGolden / "keys-v1.json").at(name), lost)) << name << " has lost " << lost;
}

TEST(Promise, ALostKeyOrAChangedTypeIsNoticed) {
  const Json released = Json::parse(R"({"a": [{"b": 1}]})");
  std::string lost;
  EXPECT_TRUE(keeps_keys(Json::parse(R"({"a": [{}, {"b": 2.5, "c": 0}]})"), released, lost));
  EXPECT_FALSE(keeps_keys(Json::parse(R"({"a": [{"b": "1"}]})"), released, lost));
  EXPECT_FALSE(keeps_keys(Json::parse(R"({"a": [{"c": 1}]})"), released, lost));
  EXPECT_EQ(lost, "/a/b");
}

TEST(Promise, EveryReleasedJsonAndExtrasKeyIsStillThere) {
  const TempDir dir;
  const fs::path game = dir.put_demo_game();
  for (const char* file : {"kartrider/all_classes.1s", "cfl/lamp.jm", "omt/made-track.omt"})
    fs::copy(kTestData / file, game);
  const auto json_from = [](std::vector<std::string> arguments) {
    arguments.emplace_back("--json");
    return paddock(arguments).json();
  };
  expect_keeps_keys(json_from({"ls", game}), "ls");
  expect_keeps_keys(json_from({"ls", game, "--scenes"}), "ls --scenes");
  expect_keeps_keys(json_from({"info", game, kTestData / "rho/Sample_V11.rho"}), "info");
  expect_keeps_keys(json_from({"census", game, "--by-scene"}), "census");
  expect_keeps_keys(json_from({"check", game / "all_classes.1s"}), "check");
  expect_keeps_keys(json_from({"export", game, "-o", dir / "out"}), "export");
  expect_keeps_keys(read_json(dir / "out/paddock-manifest.json"), "manifest");
  expect_keeps_keys(json_from({"pack", game / "made-track.omt", "-o", dir / "a.pdk"}), "pack");
  expect_keeps_keys(json_from({"embed", dir / "a.pdk", "-o", dir / "embedded"}), "embed");
  expect_keeps_keys(run({kBinaryDir / "paddock-drive", dir / "a.pdk", "--headless", "--autopilot", "--json"}).json(),
                    "drive");
  Json documents = Json::array();
  for (const fs::path& file : files_under(dir / "out", ".glb")) documents.push_back(Exported(file).json());
  expect_keeps_keys(documents, "glTF");
}

TEST(Promise, EveryReleasedCommandAndFlagIsStillThere) {
  const Json released = read_json(kGolden / "flags-v1.json");
  for (const auto& [command, flags] : released.items()) {
    const Outcome help =
        command == "paddock-drive" ? run({kBinaryDir / command, "--help"}) : paddock({command, "--help"});
    ASSERT_EQ(help.status, 0) << command;
    for (const std::string flag : flags)
      EXPECT_THAT(help.out, ::testing::ContainsRegex("[ ,]" + flag + "[ ,]")) << command;
  }
}

TEST(Promise, ReleasedPacksOpenWhole) {
  for (const char* name : {"pack-v1.pdk", "pack-v1-compressed.pdk"}) {
    const fs::path path = kGolden / name;
    EXPECT_EQ(fuzz::play_pack(read_file(path)), "valid");
    const Json info = paddock({"info", path, "--json"}).json();
    const Json expected = read_json(kGolden / "pack-v1.scenes.json").flatten();
    for (const auto& [pointer, value] : expected.items()) {
      if (value.is_null()) continue;
      EXPECT_EQ(info["scenes"].at(Json::json_pointer(pointer)), value) << pointer;
    }
    const pdk::Pack pack = pdk::Pack::open_file(path);
    EXPECT_EQ(pack.scene("made-track").ground_height({36, 1, 0}), 0);
    EXPECT_EQ(pack.blob("lamp.jm")->size, 2157U);
    for (Index i = 0; i < pdk_image_count(pack); ++i) EXPECT_GT(pack.image(i)->size, 0U);
  }
}

TEST(Promise, ReleasedRulesGiveTheReleasedCensus) {
  const Outcome census = paddock({"census", kTestData / "kartrider/collision_rules.1s",
                                  kTestData / "omt/made-track.omt", "--csv", "--rules", kGolden / "rules-v1.json"});
  EXPECT_EQ(census.status, 0);
  EXPECT_EQ(census.out, read_text(kGolden / "rules-v1.census.csv"));
}

TEST(Promise, AReleasedOutputFolderIsStillKnownAsPaddocksOwn) {
  const TempDir dir;
  fs::copy(kGolden / "output-v1", dir / "out");
  const Bytes before = read_file(dir / "out/triangle.glb");
  const Outcome outcome = paddock({"export", kTestData / "3ds/triangle.3ds", "--scale", "2", "-o", dir / "out"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_NE(read_file(dir / "out/triangle.glb"), before);
  EXPECT_EQ(read_json(dir / "out/paddock-manifest.json")["items"].size(), 2U) << "the other scene stays listed";
}

TEST(Promise, TheReleasedCExampleBuildsAgainstTodaysPackage) {
  REQUIRE_RELEASE_BUILD();
  const TempDir dir;
  expect_succeeds({"cmake", "--install", kBinaryDir, "--prefix", dir / "prefix"});
  expect_succeeds({"cmake", "-G", "Ninja", "-S", kGolden / "example-v1", "-B", dir / "build",
                   "-DGAME=" + dir.put_demo_game().string(), "-DCMAKE_PREFIX_PATH=" + (dir / "prefix").string(),
                   "-DCMAKE_C_FLAGS=-Wall -Wextra -Werror"});
  expect_succeeds({"cmake", "--build", dir / "build"});
  EXPECT_THAT(run({dir / "build/drop"}).out, HasSubstr("at rest on the ground at height 10.00"));
}

TEST(Promise, AReleasedPackWithMotionOpensWhole) {
  const fs::path path = kGolden / "pack-v1-motion.pdk";
  EXPECT_EQ(fuzz::play_pack(read_file(path)), "valid");
  // The tests of motion check its poses.
  EXPECT_EQ(paddock({"ls", path, "--scenes", "--json"}).json()["scenes"].size(), 6U);
}

TEST(Promise, AReleasedRecordingReplaysToTheReleasedTrace) {
  const TempDir dir;
  const Outcome outcome = run({kBinaryDir / "paddock-drive", kGolden / "pack-v1.pdk", "--headless", "--replay",
                               kGolden / "recorded-v1.json", "--trace", dir / "trace.csv"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const std::vector<std::string> released = split(read_text(kGolden / "recorded-v1.last-row.csv"), '\n');
  EXPECT_THAT(read_text(dir / "trace.csv"), ::testing::EndsWith("\n" + released.at(1) + "\n"));
}

TEST(Promise, AReleasedExportForEditingIsStillKnownAndReadWhole) {
  const TempDir dir;
  const fs::path source = kTestData / "omt/made-track.omt";
  fs::copy(kGolden / "output-0.2.0", dir / "out");
  ASSERT_EQ(paddock({"export", source, "--collision", "editable", "-o", dir / "today"}).status, 0);
  const Outcome diff = paddock({"diff", dir / "today/made-track.glb", dir / "out/made-track.glb", "--strict"});
  EXPECT_EQ(diff.status, 0) << diff.out;
  const Bytes before = read_file(dir / "out/made-track.glb");
  EXPECT_EQ(paddock({"export", source, "-o", dir / "out"}).status, 0);
  EXPECT_NE(read_file(dir / "out/made-track.glb"), before);
}

}  // namespace
}  // namespace paddock::test
