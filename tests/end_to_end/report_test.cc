#include "paddock/text/palette.h"
#include "support/support.h"

namespace paddock::test {
namespace {

TEST(Report, ThePicturesShowTheTrack) {
  const TempDir dir;
  ASSERT_EQ(paddock({"report", dir.put_demo_game(), "-o", dir / "site", "--only", "meadow_R01"}).status, 0);
  const auto picture = [&](const std::string& suffix) {
    return read_picture_file(dir / ("site/scenes/tracks-meadow_R01" + suffix));
  };
  const auto is_green = [](Rgba c) { return c[1] > c[0] + 20 && c[1] > c[2] + 20; };
  EXPECT_GT(share_of(picture(".view.jpg"), is_green), 0.2);
  EXPECT_GT(share_of(picture(".card.jpg"), is_green), 0.2);
  // The maps shade the legend's colours by height.
  const auto is_shade_of = [](std::string_view name) {
    return [legend = legend_color(name)](Rgba c) {
      return glm::distance(normalize_or(dvec3(c[0], c[1], c[2]), vec3(0)),
                           glm::normalize(vec3(legend[0], legend[1], legend[2]))) < 0.02F;
    };
  };
  EXPECT_GT(share_of(picture(".tags.png"), is_shade_of("ground")), 0.3);
  EXPECT_GT(share_of(picture(".tags.png"), is_shade_of("wall")), 0.003);
  EXPECT_GT(share_of(picture(".classes.png"), is_shade_of("grass")), 0.2);
  EXPECT_GT(share_of(picture(".classes.png"), is_shade_of("road")), 0.02);
}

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

  REQUIRE_RELEASE_BUILD();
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
