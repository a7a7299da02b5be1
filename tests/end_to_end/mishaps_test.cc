#include <unistd.h>

#include "support/support.h"

namespace paddock::test {
namespace {

/// Whatever happens, the input must be as it was.
class Mishap : public ::testing::Test {
 protected:
  void TearDown() override {
    for (const auto& [path, hash] : before) EXPECT_EQ(sha256_hex(read_file(game / path)), hash) << path;
  }

  /// In `script`, $P is the program, $IN the game and $DIR the test's folder.
  Outcome shell(const std::string& script, std::vector<std::string> wrapper = {}) const {
    wrapper.insert(wrapper.end(), {"env", "P=" + (kBinaryDir / "paddock").string(), "IN=" + game.string(),
                                   "DIR=" + dir.path().string(), "bash", "-c", script});
    return run(wrapper);
  }

  /// Each file that `out` shows is as an undisturbed run wrote it to `whole`. Returns how many there are.
  std::size_t expect_only_whole_files() const {
    auto found = hashes_under(dir / "out");
    std::erase_if(found, [](const auto& file) {
      return file.first == "paddock-manifest.json" || fs::path(file.first).filename().string().starts_with(".paddock-");
    });
    EXPECT_THAT(found, ::testing::IsSubsetOf(hashes_under(dir / "whole")));
    return found.size();
  }

  /// Signals an export after its first warnings. It cannot have ended, as the rest of them would not fit the pipe.
  Outcome stop_midway(const std::string& signal) const {
    const Bytes model = read_file(kTestData / "kartrider/tiny_v1.ktrk");
    for (int i = 0; i < kScenes; ++i) dir.put(fmt::format("game/many/{:0>150}.ktrk", i), model);
    return shell(fmt::format(R"("$P" export "$IN/many" -o "$DIR/whole" -q; mkfifo "$DIR/pipe"
      "$P" export "$IN/many" -o "$DIR/out" --jobs 2 2>"$DIR/pipe" &
      {{ for line in $(seq 20); do read -r; done; kill -{} $!; cat >&2; }} <"$DIR/pipe"; wait $!)",
                             signal));
  }

  void expect_a_rerun_finishes() const {
    EXPECT_EQ(paddock({"export", game / "many", "-o", dir / "out", "-q"}).status, 0);
    EXPECT_EQ(hashes_under(dir / "out"), hashes_under(dir / "whole"));
  }

  static constexpr int kScenes = 400;
  TempDir dir;
  fs::path game = dir.put_demo_game();
  std::map<std::string, std::string> before = hashes_under(game);
};

class FailedWrite : public Mishap, public ::testing::WithParamInterface<std::string> {
 protected:
  std::string command(const std::string& folder) const {
    return fmt::format(R"("$P" {} "$IN/Data" -o "$DIR/{}{}")", GetParam(), folder,
                       GetParam() == "pack" ? "/a.pdk" : "");
  }

  void expect_failure(const Outcome& outcome, const std::string& cause) const {
    EXPECT_THAT(outcome.status, ::testing::AnyOf(1, 3));
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_THAT(files_under(dir / "out", ".part"), IsEmpty());
    // A report's index lists what failed, so it rightly differs.
    fs::remove(dir / "out/index.html");
    expect_only_whole_files();
  }

  void SetUp() override {
    ASSERT_EQ(shell(command("whole")).status, 0);
    fs::create_directories(dir / "out");
  }
};

TEST_P(FailedWrite, AFullDiskIsNamedAndLeavesNoPartialFile) {
  const std::vector<std::string> own_mounts{"unshare", "--map-root-user", "--mount"};
  const std::string mount = R"(mkdir -p "$DIR/small" && mount -t tmpfs -o size=200k small "$DIR/small" && )";
  if (shell(mount + "true", own_mounts).status != 0) GTEST_SKIP() << "this system lets no user mount a small disk";
  expect_failure(
      shell(mount + command("small") + R"(; status=$?; cp -r "$DIR/small/." "$DIR/out"; exit $status)", own_mounts),
      "No space left on device");
}

TEST_P(FailedWrite, SoIsALimitOnFileSize) {
  expect_failure(shell("trap '' XFSZ; ulimit -f 40; " + command("out")), "File too large");
}

TEST_P(FailedWrite, AReadOnlyFolderIsNamed) {
  fs::permissions(dir / "out", fs::perms::owner_read | fs::perms::owner_exec);
  const std::vector<std::string> without_privilege{"setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"};
  expect_failure(shell(command("out"), geteuid() == 0 ? without_privilege : std::vector<std::string>()),
                 "Permission denied");
  EXPECT_THAT(files_under(dir / "out"), IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Commands, FailedWrite, ::testing::Values("export", "extract", "pack", "report"),
                         [](const auto& named) { return named.param; });

TEST_F(Mishap, AFullStandardOutputIsAFailure) {
  const Outcome outcome = shell(R"("$P" census "$IN" --csv >/dev/full)");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("cannot write to standard output"));
}

TEST_F(Mishap, AnOutputFolderInsideTheInputIsNotReadBack) {
  const auto extract = [&](const fs::path& out) { return paddock({"extract", game, "-o", out, "--json"}); };
  const Json outside = extract(dir / "whole").json()["items"];
  EXPECT_EQ(extract(game / "Data/out").json()["items"], outside);
  EXPECT_EQ(extract(game / "Data/out").json()["items"], outside);
  fs::create_directory_symlink(game / "Data/out", dir / "shortcut");
  EXPECT_EQ(extract(dir / "shortcut").json()["items"], outside);
  EXPECT_EQ(extract(game).status, 2);
}

TEST_F(Mishap, NotEvenForceWritesOverTheInput) {
  // These would land on the very files that they come from.
  const Outcome outcome = paddock({"extract", game / "props", game / "Toybox", "-o", game, "--force"});
  EXPECT_NE(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("is an input"));
}

TEST_F(Mishap, NorDoesItInAnOutputFolderThatIsPartOfTheInput) {
  dir.put("game/trophy.3ds", read_file(kTestData / "3ds/triangle.3ds"));
  const Outcome outcome = paddock({"extract", game, "-o", game / "props", "--force", "--only", "trophy.3ds"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("lies in an input"));
}

TEST_F(Mishap, LinksInTheInputAreFollowedButNotInCircles) {
  const Json plain = paddock({"ls", game, "--scenes", "--json"}).json()["scenes"];
  fs::create_directory_symlink(game, game / "props/circle");
  fs::create_symlink("itself", game / "itself");
  fs::create_symlink("nowhere", game / "dangling.txt");
  fs::create_symlink(kTestData / "3ds/triangle.3ds", game / "linked.3ds");
  const Outcome outcome = paddock({"export", game, "-o", dir / "out", "--json"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.json()["written"], plain.size() + 1);

  fs::create_symlink("unplugged/track.rho", game / "Data/track_gone_R01.rho");
  const Outcome missing = paddock({"export", game, "-o", dir / "out"});
  EXPECT_EQ(missing.status, 3);
  EXPECT_THAT(missing.err, HasSubstr("track_gone_R01.rho"));
}

TEST_F(Mishap, LinksInTheOutputNeverLeadAWriteIntoTheInput) {
  fs::create_directories(dir / "out/karts");
  fs::create_directory_symlink(game / "Data", dir / "out/tracks");
  fs::create_symlink(game / "Data/aaa.pk", dir / "out/karts/comet.glb");
  fs::create_symlink(game / "Data/aaa.pk", dir / "out/paddock-manifest.json");
  const Outcome outcome = paddock({"export", game, "-o", dir / "out", "--force"});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, HasSubstr("tracks is a link"));
  EXPECT_EQ(hashes_under(game), before);
}

TEST_F(Mishap, CtrlCEndsWithAFailureAndAManifest) {
  const Outcome outcome = stop_midway("INT");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("interrupted"));
  EXPECT_THAT(files_under(dir / "out", ".part"), IsEmpty());
  const std::size_t done = expect_only_whole_files();
  EXPECT_LT(done, kScenes);
  EXPECT_EQ(read_json(dir / "out/paddock-manifest.json")["items"].size(), done);
  expect_a_rerun_finishes();
}

TEST_F(Mishap, AKillLeavesOnlyWholeFiles) {
  EXPECT_EQ(stop_midway("KILL").status, 137);
  EXPECT_LT(expect_only_whole_files(), kScenes);
  EXPECT_FALSE(fs::exists(dir / "out/paddock-manifest.json"));
  expect_a_rerun_finishes();
}

}  // namespace
}  // namespace paddock::test
