#include "paddock/images/codecs.h"
#include "support/odd_game.h"

namespace paddock::test {
namespace {

Outcome drive_briefly(const fs::path& input, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {kBinaryDir / "paddock-drive", input, "--headless", "--seconds", "0.1"});
  return run(arguments);
}

TEST(Outputs, OfDrivingNeverReplaceWhatIsInAnInputOrIsRead) {
  const TempDir dir;
  ASSERT_EQ(paddock({"extract", put_odd_game(dir), "-o", dir / "tree"}).status, 0);
  ASSERT_EQ(drive_briefly(dir / "tree", {"--record", dir / "ghost.json"}).status, 0);
  const auto before = hashes_under(dir.path());
  const std::string texture = dir / "tree/theme_/odd/texture/brick.png", ghost = dir / "ghost.json";
  for (std::vector<std::string> arguments : std::vector<std::vector<std::string>>{
           {"--screenshot", texture}, {"--ghost", ghost, "--record", ghost}, {"--replay", ghost, "--record", ghost}}) {
    arguments.emplace_back("--force");
    const Outcome outcome = drive_briefly(dir / "tree", arguments);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("so it is not replaced"));
  }
  EXPECT_EQ(hashes_under(dir.path()), before);
}

TEST(Outputs, OfDrivingReplaceOnlyPaddocksOwnUnlessForced) {
  const TempDir dir;
  const fs::path game = put_odd_game(dir);
  for (const auto& [flag, file] : {std::pair("--screenshot", dir.put("mine.png", encode_png(Pixels(2, 2)))),
                                   std::pair("--audio", dir.put("mine.wav", "RIFF....WAVEfmt "))}) {
    const Bytes mine = read_file(file);
    EXPECT_THAT(drive_briefly(game, {flag, file}).err, HasSubstr("--force replaces it"));
    EXPECT_EQ(read_file(file), mine);
    EXPECT_EQ(drive_briefly(game, {flag, file, "--force"}).status, 0);
    EXPECT_NE(read_file(file), mine);
    EXPECT_EQ(drive_briefly(game, {flag, file}).status, 0);
  }
}

/// The odd game, and what damage to its theme does to the results of an earlier run.
class DamagedArchive : public ::testing::Test {
 protected:
  void damage_theme() const {
    Bytes bytes = read_file(game / "theme_odd.rho");
    bytes.resize(bytes.size() / 3);
    dir.put(game / "theme_odd.rho", bytes);
  }

  void expect_is_kept_unless_forced(const std::string& command, const fs::path& output, const fs::path& result) const {
    ASSERT_EQ(paddock({command, game, "-o", output}).status, 0);
    const Bytes whole = read_file(result);
    damage_theme();
    const Outcome outcome = paddock({command, game, "-o", output});
    EXPECT_THAT(outcome.status, ::testing::AnyOf(1, 3));
    EXPECT_THAT(outcome.err, HasSubstr("the earlier result is kept"));
    EXPECT_TRUE(read_file(result) == whole);

    EXPECT_EQ(paddock({command, game, "-o", output, "--force"}).status, 3);
    EXPECT_FALSE(read_file(result) == whole);
    EXPECT_THAT(paddock({command, game, "-o", output}).err, Not(HasSubstr("is kept"))) << "its failures are not new";
  }

  TempDir dir;
  fs::path game = put_odd_game(dir);
};

TEST_F(DamagedArchive, SpoilsNoEarlierPack) { expect_is_kept_unless_forced("pack", dir / "a.pdk", dir / "a.pdk"); }

TEST_F(DamagedArchive, SpoilsNoEarlierExport) {
  expect_is_kept_unless_forced("export", dir / "out", dir / "out/tracks/odd_R01.glb");
}

TEST_F(DamagedArchive, SpoilsNoEarlierPage) {
  expect_is_kept_unless_forced("report", dir / "site", dir / "site/scenes/tracks-odd_R01.html");
}

TEST_F(DamagedArchive, PutsNoPathOfThisMachineIntoASite) {
  damage_theme();
  dir.put(game / "cut.3ds", std::string_view("MM\xff\xff\0\0==", 8));
  EXPECT_EQ(paddock({"report", game, "-o", dir / "site"}).status, 3);
  EXPECT_THAT(read_text(dir / "site/index.html"), HasSubstr("theme_odd.rho"));
  for (const fs::path& file : files_under(dir / "site"))
    EXPECT_EQ(read_text(file).find(dir.path().filename()), std::string::npos) << file;
}

TEST(Report, WithoutThe3dViewsTakesAwayTheirEarlierDataAndNothingElse) {
  const TempDir dir;
  const fs::path game = put_odd_game(dir);
  ASSERT_EQ(paddock({"report", game, "-o", dir / "site"}).status, 0);
  ASSERT_THAT(files_under(dir / "site/textures"), Not(IsEmpty()));
  const fs::path mine = dir.put("site/textures/mine.js", "mine");
  ASSERT_EQ(paddock({"report", game, "-o", dir / "site", "--no-3d"}).status, 0);
  EXPECT_THAT(files_under(dir / "site", ".js"), ElementsAre(dir / "site/report.js", mine));
}

TEST(Jpeg, WithADamagedLateScanIsShownButFailsTheCheck) {
  const TempDir dir;
  const fs::path folder = kOrdinaryFiles / "textures/jpeg-scan-cut-short";
  const Outcome outcome = paddock({"export", folder, "-o", dir / "out"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("cut.jpg"));
  const Pixels disc = load(dir / "out/cut.glb").scene.materials.at(0).image->pixels;
  const Rgba middle = disc.at(disc.width / 2, disc.height / 2);
  EXPECT_TRUE(middle[0] > 180 && middle[1] < 70 && middle[2] < 70);
  EXPECT_NE(paddock({"check", folder}).status, 0);
}

}  // namespace
}  // namespace paddock::test
