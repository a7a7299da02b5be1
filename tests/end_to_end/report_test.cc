#include "support/support.h"

namespace paddock::test {
namespace {

TEST(Report, WorksInABrowserAndKeepsNamesAsText) {
  const TempDir dir;
  const std::string name = "<script>alert(1)<\\script> \"'#%&";
  dir.put("game/" + name + ".omt", read_file(kTestData / "omt/made-track.omt"));
  const Outcome outcome =
      paddock({"report", dir.put_demo_game(), "-o", dir / "site", "--only", "*script*", "--only", "comet", "--json"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  expect_fits_schema("written", outcome.out);
  for (const fs::path& page : files_under(dir / "site", ".html"))
    EXPECT_THAT(read_text(page), Not(HasSubstr("<script>")));
  EXPECT_THAT(read_text(dir / "site/scenes/karts-comet.html"), HasSubstr("Kart parameters"));

  const Outcome browsed = node("browse-report.mjs", {dir / "site/index.html", "SCRIPT"});
  if (browsed.status == 77) GTEST_SKIP() << "no Chromium; install it, or set PADDOCK_CHROMIUM";
  ASSERT_EQ(browsed.status, 0) << browsed.err;
  const Json seen = browsed.json();
  EXPECT_EQ(seen["problems"], Json::array());
  EXPECT_EQ(seen["count"], "1 of 2 scenes");
  EXPECT_EQ(seen["title"], name);
  EXPECT_EQ(seen["picture_widths"], Json({1280, 900, 900}));
  EXPECT_GT(seen["gates"], 0);
  const std::vector<int> faces = seen["sorted_faces"];
  EXPECT_GT(faces.front(), faces.back());
  EXPECT_TRUE(std::ranges::is_sorted(faces, std::greater()));
}

}  // namespace
}  // namespace paddock::test
