#include "support/models.h"
#include "support/support.h"

namespace paddock::test {
namespace {

TEST(Force, NeverReplacesWhatTheRunReads) {
  const TempDir dir;
  const fs::path model = dir.put("in/m.3ds", model_using({"skin.png", "art.png"}));
  dir.put("in/skin.png", marked_png(1));
  dir.put("in/notes.txt", "mine");
  dir.put("art/art.png", marked_png(2));
  const auto before = hashes_under(dir.path());
  for (const std::vector<std::string>& arguments :
       std::vector<std::vector<std::string>>{{model, "-o", dir / "in/skin.png"},
                                             {model, "-o", dir / "in/skin.png", "--collision-only"},
                                             {dir / "in", "-o", dir / "in/notes.txt"},
                                             {model, "--textures", dir / "art", "-o", dir / "art/art.png"}}) {
    std::vector<std::string> command{"pack", "--force"};
    command.insert(command.end(), arguments.begin(), arguments.end());
    EXPECT_EQ(paddock(command).status, 1) << join(arguments, " ");
  }
  EXPECT_EQ(hashes_under(dir.path()), before);
  EXPECT_EQ(paddock({"pack", model, "-o", dir / "in/notes.txt", "--force"}).status, 0);
}

TEST(Repacking, KeepsGatesAndMarkersAndScalesTheirCorners) {
  const TempDir dir;
  const fs::path level = kTestData / "omt/made-track.omt";
  ASSERT_EQ(paddock({"pack", level, "--collision-only", "-o", dir / "a.pdk"}).status, 0);
  ASSERT_EQ(paddock({"pack", dir / "a.pdk", "--rules", "mechanix", "--scale", "0.02", "-o", dir / "b.pdk"}).status, 0);
  const Scene before = load(level).scene;
  const Scene after = load(dir / "b.pdk").scene;
  EXPECT_EQ(after.course.value().sections.size(), before.course.value().sections.size());
  ASSERT_EQ(after.markers.size(), before.markers.size());
  const auto corner_x = [](const Scene& scene) {
    return parse_number(split(attribute_or_empty(scene.markers.at(0).attributes, "corner0"), ' ').at(0)).value();
  };
  EXPECT_NEAR(corner_x(after), 2 * corner_x(before), 1e-4);
}

TEST(Terminal, GetsNoControlCharacterFromAGame) {
  const TempDir dir;
  const fs::path model = dir.put("m\x1b[2J.3ds", model_using({"a\x1b]0;x\x07\x7f\xc2\x9b\r.png"}));
  for (std::vector<std::string> command : std::vector<std::vector<std::string>>{
           {"census"}, {"census", "--csv"}, {"census", "--json"}, {"info"}, {"check"}, {"ls", "--scenes"}}) {
    command.push_back(model);
    const Outcome outcome = paddock(command);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(printable_lines(outcome.out + outcome.err), outcome.out + outcome.err) << join(command, " ");
  }
}

TEST(Arguments, BracketsAreANameAndAnIdleFlagIsNamed) {
  const TempDir dir;
  dir.put("[2004] Kart [KR]/night.sky.3ds", model_using({"a.png"}));
  dir.put("other/night.sky.3ds", model_using({"a.png"}));
  const auto in_folder = [&](std::vector<std::string> command) {
    command.insert(command.begin(), {"env", "-C", dir.path(), kBinaryDir / "paddock"});
    return run(command);
  };
  const Outcome census = in_folder({"census", "[2004] Kart [KR]", "other", "--by-scene", "--rules", "level"});
  EXPECT_THAT(census.out, ::testing::AllOf(HasSubstr("[2004] Kart [KR]/night.sky"), HasSubstr("other/night.sky"),
                                           HasSubstr("ground")));
  EXPECT_THAT(in_folder({"ls", "other", "--scale", "2"}).err, HasSubstr("--scale has no effect"));
}

TEST(Links, AFolderIsListedOnceHoweverManyLeadToIt) {
  const TempDir dir;
  const TempDir outside;
  outside.put("far.3ds", model_using({"a.png"}));
  for (const char* name : {"a", "b", "c"}) {
    dir.put(fs::path(name) / "m.3ds", model_using({"a.png"}));
    fs::create_directory_symlink(outside.path(), dir / name / "outside");
    for (const char* other : {"a", "b", "c"})
      fs::create_directory_symlink(fs::path("..") / other, dir / name / (std::string("to-") + other));
  }
  EXPECT_EQ(paddock({"ls", dir.path(), "--json"}).json()["entries"].size(), 4U);
}

}  // namespace
}  // namespace paddock::test
