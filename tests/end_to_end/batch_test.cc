#include "paddock/formats/rho/rho.h"
#include "paddock/images/codecs.h"
#include "support/support.h"

namespace paddock::test {
namespace {

class Batch : public ::testing::Test {
 protected:
  Outcome export_data(std::vector<std::string> more = {}, const std::string& out = "out") const {
    more.insert(more.begin(), {"export", data, "-o", dir / out, "--json"});
    return paddock(more);
  }

  TempDir dir;
  fs::path data = dir.put_demo_game() / "Data";
};

TEST_F(Batch, TheOutputDoesNotDependOnTheThreadCount) {
  ASSERT_EQ(export_data({"--jobs", "1"}, "one").status, 0);
  ASSERT_EQ(export_data({"--jobs", "4"}, "four").status, 0);
  EXPECT_EQ(hashes_under(dir / "one"), hashes_under(dir / "four"));
}

TEST_F(Batch, ADamagedArchiveIsNamedAndTheRestIsDone) {
  dir.put(data / "track_broken_R01.rho", ByteView(read_file(data / "track_meadow_R01.rho")).first(5000));
  dir.put(data / "sound_bgm.rho", "not an archive");
  const Outcome outcome = export_data();
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, ::testing::AllOf(HasSubstr("track_broken_R01.rho+0x"), HasSubstr("sound_bgm.rho+0x0")));
  EXPECT_EQ(outcome.json()["written"], 5);
  EXPECT_EQ(read_json(dir / "out/paddock-manifest.json")["failures"].size(), 2U);
  for (const char* command : {"ls", "census", "info"}) EXPECT_EQ(paddock({command, data}).status, 3) << command;
  EXPECT_EQ(export_data({"--only", "tracks/meadow_R01"}).status, 0) << "what is not needed is not opened";
}

TEST_F(Batch, ADamagedTextureIsAFailureEveryTimeButTheSceneIsWritten) {
  dir.put(data / "theme_common.rho",
          rho::write("theme_common.rho", 0,
                     std::array{NamedBytes{"texture/pad_boost.dds", to_bytes("DDS | and no more")}}));
  for (int round = 0; round < 2; ++round) {
    const Outcome outcome = export_data();
    EXPECT_EQ(outcome.status, 3);
    EXPECT_THAT(outcome.err, HasSubstr("theme_common.rho/texture/pad_boost.dds+0x4"));
  }
  EXPECT_TRUE(fs::exists(dir / "out/tracks/meadow_R01.glb"));
}

TEST_F(Batch, ASecondExportRedoesOnlyWhatAChangeAffects) {
  const auto written = [&](const std::vector<std::string>& more = {}) { return export_data(more).json()["written"]; };
  EXPECT_EQ(written(), 5);
  EXPECT_EQ(written(), 0);
  EXPECT_EQ(
      run({"env", "-C", data, kBinaryDir / "paddock", "export", ".", "-o", dir / "out", "--json"}).json()["written"], 0)
      << "the input was only typed another way";
  fs::remove(dir / "out/karts/comet.glb");
  EXPECT_EQ(written(), 1);
  dir.put("mine/asphalt.png", encode_png(Pixels(1, 1)));
  EXPECT_EQ(written({"--textures", dir / "mine"}), 2);
  dir.put("mine/asphalt.png", encode_png(Pixels(2, 1)));
  EXPECT_EQ(written({"--textures", dir / "mine"}), 2);
  EXPECT_EQ(written({"--collision", "none"}), 5);
  EXPECT_EQ(written({"--rules", dir.put("r.json", R"({"slope_limit": 10})")}), 5);
  EXPECT_EQ(written({"--rules", dir.put("r.json", R"({"slope_limit": 20})")}), 5);
}

TEST_F(Batch, APackOrAnExtractedTreeBesideItsGameChangesNoId) {
  const auto ids = [&](const fs::path& input) {
    const Json listing = paddock({"ls", input, "--scenes", "--json"}).json();
    std::vector<std::string> found;
    for (const Json& scene : listing["scenes"]) found.push_back(scene["id"]);
    return found;
  };
  const fs::path game = data.parent_path();
  const std::vector<std::string> before = ids(game);
  ASSERT_EQ(paddock({"pack", data, "-o", game / "my.pdk"}).status, 0);
  ASSERT_EQ(paddock({"extract", data, "-o", game / "loose"}).status, 0);
  EXPECT_EQ(ids(game), before);
  EXPECT_THAT(paddock({"census", game}).err,
              ::testing::AllOf(HasSubstr("my.pdk: Paddock's own copy"), HasSubstr("loose: Paddock's own copy")));
  fs::remove_all(data);
  fs::remove_all(game / "loose");
  EXPECT_EQ(ids(game), before) << "the pack is now the only source of those scenes";
}

TEST_F(Batch, ARerunAfterAKillFinishesTheJob) {
  ASSERT_EQ(export_data({}, "whole").status, 0);
  // A limit on file size kills the program in the middle of its first large write.
  const Outcome killed =
      run({"sh", "-c", R"(ulimit -f 400; exec "$0" export "$1" -o "$2" --jobs 1 --collision none --paint 00ff00)",
           kBinaryDir / "paddock", data, dir / "out"});
  ASSERT_GT(killed.status, 128);
  EXPECT_THAT(files_under(dir / "out", ".glb"),
              ElementsAre(dir / "out/karts/comet.glb", dir / "out/karts/cometBlue.glb"));
  EXPECT_EQ(export_data().status, 0);
  EXPECT_EQ(hashes_under(dir / "out"), hashes_under(dir / "whole"));
}

TEST_F(Batch, ListingAndOneTrackReadOnlyWhatTheyNeed) {
  const std::vector<NamedBytes> music{{"long.ogg", Bytes(30'000'000)}};
  dir.put(data / "sound_bgm.rho", rho::write("sound_bgm.rho", 1, music));
  dir.put(data / "track_meadow_R02.rho", rho::write("track_meadow_R02.rho", 1, music));
  // A shell is charged with what its children have read.
  const auto bytes_read = [&](std::vector<std::string> words) {
    words.insert(words.begin(),
                 {"sh", "-c", R"("$@" >&2 && sed -n 's/rchar: //p' /proc/$$/io)", "sh", kBinaryDir / "paddock"});
    return std::stod(run(words).out);
  };
  if (!fs::exists("/proc/self/io")) GTEST_SKIP() << "this system does not count what a process reads";
  EXPECT_LT(bytes_read({"ls", data}), 1e6);
  EXPECT_LT(bytes_read({"export", data, "--only", "tracks/meadow_R01", "-o", dir / "out"}), 3e6);
  EXPECT_GT(bytes_read({"check", data}), 60e6);
}

TEST_F(Batch, ATerminalShowsProgressAndAPipeDoesNot) {
  const std::string command =
      fmt::format("'{}' export '{}' -o '{}'", (kBinaryDir / "paddock").string(), data.string(), (dir / "out").string());
  EXPECT_THAT(run({"script", "-qec", command, "/dev/null"}).out, HasSubstr("Exporting ["));
  EXPECT_EQ(export_data({"--force"}).err, "");
}

}  // namespace
}  // namespace paddock::test
