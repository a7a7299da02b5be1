#include "support/support.h"

namespace paddock::test {
namespace {

TEST(Package, TheDebAndTheArchiveHoldProgramsThatRunElsewhereAndTheirNotices) {
  REQUIRE_RELEASE_BUILD();
  const TempDir dir;
  const Outcome packed = run({"cpack", "--config", kBinaryDir / "CPackConfig.cmake", "-B", dir / "made"});
  ASSERT_EQ(packed.status, 0) << packed.out << packed.err;
  const fs::path deb = files_under(dir / "made", ".deb").back();
  EXPECT_THAT(run({"dpkg-deb", "--field", deb, "Depends"}).out, HasSubstr("libtinygltf"));
  ASSERT_EQ(run({"dpkg-deb", "--extract", deb, dir / "deb"}).status, 0);
  fs::create_directories(dir / "tar");
  ASSERT_EQ(run({"tar", "-xf", files_under(dir / "made", ".tar.gz").back(), "--strip-components=1", "-C", dir / "tar"})
                .status,
            0);

  for (const fs::path& prefix : {dir / "deb/usr", dir / "tar"}) {
    EXPECT_EQ(run({prefix / "bin/paddock", "--version"}).out, "paddock " PADDOCK_VERSION "\n");
    EXPECT_THAT(read_text(prefix / "share/doc/paddock/third-party/CLI11.txt"), HasSubstr("Copyright"));
    EXPECT_THAT(files_under(prefix / "include"),
                ElementsAre(prefix / "include/paddock/api.h", prefix / "include/paddock/error.h",
                            prefix / "include/paddock/model.h", prefix / "include/paddock.h",
                            prefix / "include/paddock.hpp", prefix / "include/paddock_sim.h"));
  }
  EXPECT_THAT(run({"env", "-C", dir.path(), dir / "tar/bin/paddock", "demo"}).out, HasSubstr("bin/paddock-drive"));
}

}  // namespace
}  // namespace paddock::test
