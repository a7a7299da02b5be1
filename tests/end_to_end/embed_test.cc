#include "paddock/pack/embed.h"

#include "support/support.h"

namespace paddock::test {
namespace {

TEST(Embed, SymbolsAreValidAndDiffer) {
  std::set<std::string> symbols;
  for (const char* stem : {"track", "my-track", "my_track", "my track", "1st", "_x", "도로", "트랙", "", "a\"b"}) {
    EXPECT_TRUE(is_valid_symbol(symbol_for(stem))) << stem;
    EXPECT_TRUE(symbols.insert(symbol_for(stem)).second) << stem;
  }
  EXPECT_EQ(symbol_for("track"), "track");
}

TEST(Embed, RefusesWhatIsNotAPackAndNumbersEqualNames) {
  const TempDir dir;
  const fs::path golden = kTestData / "golden/pack-v1.pdk";
  EXPECT_EQ(paddock({"embed", dir.put("x.pdk", "no"), "-o", dir / "out"}).status, 1);
  EXPECT_EQ(paddock({"embed", golden, "-o", dir / "out", "--name", "2fast"}).status, 2);
  EXPECT_THAT(paddock({"embed", golden, "-o", dir / "out", "--name", "paddock"}).err, HasSubstr("try paddock_pack"));
  const Outcome both = paddock({"embed", dir.put("a/t.pdk", read_file(golden)), dir.put("b/t.pdk", read_file(golden)),
                                "-o", dir / "out", "--as", "rc", "--json"});
  expect_fits_schema("embed", both.out);
  EXPECT_EQ(both.json()["packs"][1]["symbol"], "t_2");
  EXPECT_THAT(read_text(dir / "out/t_resource.rc"), HasSubstr(" RCDATA \"t.c.bin\""));
  EXPECT_EQ(read_file(dir / "out/t.c.bin"), read_file(golden));
}

TEST(Example, BuildsFromTheDropInSourcesWithMake) {
  REQUIRE_RELEASE_BUILD();
  const TempDir dir;
  const fs::path game = dir.put_demo_game();
  fs::copy(kSourceDir / "tools/example", dir / "example");
  fs::copy(kSourceDir / "libscene/runtime", dir / "example/runtime");
  for (const std::string form : {"incbin", "c"}) {
    expect_succeeds({"make", "-B", "-C", dir / "example", "GAME=" + game.string(),
                     "PADDOCK=" + (kBinaryDir / "paddock").string(), "CC=cc", "AS_FORM=" + form,
                     "CFLAGS=-std=c99 -Wall -Wextra -pedantic -Werror"});
    EXPECT_THAT(run({dir / "example/drop"}).out,
                ::testing::AllOf(HasSubstr("hit road"), HasSubstr("at rest on the ground at height 10.00")));
  }
}

TEST(Embed, RefusesADamagedPackAndGoesOn) {
  const TempDir dir;
  Bytes bytes = read_file(kTestData / "golden/pack-v1.pdk");
  const fs::path good = dir.put("paddock.pdk", bytes);
  for (std::size_t i = 0; i < 256; ++i) bytes[bytes.size() / 2 + i] ^= 1;
  const Outcome outcome = paddock({"embed", dir.put("bad.pdk", bytes), good, "-o", dir / "out"});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, HasSubstr("checksum"));
  EXPECT_THAT(files_under(dir / "out", ".h"), ElementsAre(dir / "out/paddock_pack.h"));
}

TEST(Example, BuildsAgainstTheInstalledPackageAndFollowsAChangedInput) {
  REQUIRE_RELEASE_BUILD();
  const TempDir dir;
  const fs::path game = dir.put_demo_game();
  expect_succeeds({"cmake", "--install", kBinaryDir, "--prefix", dir / "the prefix"});
  expect_succeeds({"cmake", "-G", "Ninja", "-S", dir / "the prefix/share/paddock/example", "-B", dir / "build",
                   "-DGAME=" + game.string(), "-DCMAKE_PREFIX_PATH=" + (dir / "the prefix").string()});
  expect_succeeds({"cmake", "--build", dir / "build"});
  EXPECT_THAT(run({dir / "build/drop"}).out, HasSubstr("at rest"));
  EXPECT_THAT(run({"cmake", "--build", dir / "build"}).out, Not(HasSubstr("Linking")));

  const Bytes before = read_file(dir / "build/drop");
  fs::remove(game / "Data/track_common.rho");
  expect_succeeds({"cmake", "--build", dir / "build"});
  EXPECT_FALSE(read_file(dir / "build/drop") == before);
}

TEST(Example, AProjectInOnlyCxxCanEmbedWhetherItFindsOrFetches) {
  REQUIRE_RELEASE_BUILD();
  const TempDir dir;
  expect_succeeds({"cmake", "--install", kBinaryDir, "--prefix", dir / "prefix"});
  dir.put("main.cc", R"(#include <paddock.hpp>
#include "level.h"
int main() { return pdk_scene_count(pdk::Pack::open_memory(level_data(), level_size())) == 1 ? 0 : 1; })");
  dir.put("CMakeLists.txt", fmt::format(R"(cmake_minimum_required(VERSION 3.21)
project(game CXX)
set(CMAKE_CXX_STANDARD 17)
if(WAY STREQUAL find)
  find_package(paddock REQUIRED)
else()
  add_subdirectory("{}" runtime)
endif()
add_executable(game main.cc)
target_link_libraries(game PRIVATE paddock::runtime)
paddock_embed(game "{}" NAME level)
)",
                                        kSourceDir.string(), (kTestData / "omt/made-track.omt").string()));
  for (const std::string way : {"find", "fetch"}) {
    expect_succeeds({"cmake", "-G", "Ninja", "-S", dir.path(), "-B", dir / way, "-DWAY=" + way,
                     "-DCMAKE_PREFIX_PATH=" + (dir / "prefix").string()});
    expect_succeeds({"cmake", "--build", dir / way});
    expect_succeeds({dir / way / "game"});
  }
}

TEST(Example, AnotherProjectCanFetchTheRuntimeAlone) {
  REQUIRE_RELEASE_BUILD();
  const TempDir dir;
  dir.put("CMakeLists.txt", fmt::format(R"(cmake_minimum_required(VERSION 3.21)
project(game C)
include(FetchContent)
FetchContent_Declare(paddock SOURCE_DIR "{0}")
FetchContent_MakeAvailable(paddock)
add_executable(game "{0}/tests/runtime/answers.c")
target_link_libraries(game PRIVATE paddock::runtime)
)",
                                        kSourceDir.string()));
  expect_succeeds({"cmake", "-G", "Ninja", "-S", dir.path(), "-B", dir / "build"});
  expect_succeeds({"cmake", "--build", dir / "build"});
  EXPECT_THAT(read_text(dir / "build/CMakeCache.txt"),
              Not(::testing::AnyOf(HasSubstr("ZLIB_LIBRARY"), HasSubstr("CMAKE_CXX_COMPILER:"))));
  EXPECT_EQ(run({dir / "build/game", kTestData / "golden/pack-v1.pdk"}).status, 0);
}

TEST(Embed, IncbinTakesABackslashInThePath) {
  REQUIRE_RELEASE_BUILD();
  const TempDir dir;
  const fs::path folder = dir / "a\\n b";
  ASSERT_EQ(paddock({"embed", kTestData / "golden/pack-v1.pdk", "-o", folder, "--name", "t"}).status, 0);
  expect_succeeds({"cc", "-c", folder / "t.c", "-o", dir / "t.o"});
  EXPECT_GT(fs::file_size(dir / "t.o"), fs::file_size(kTestData / "golden/pack-v1.pdk"));
}

TEST(Example, EmbedsIntoAnOddlyNamedTargetOfAnotherDirectoryUnderOldPolicies) {
  REQUIRE_RELEASE_BUILD();
  const TempDir dir;
  expect_succeeds({"cmake", "--install", kBinaryDir, "--prefix", dir / "prefix"});
  dir.put("game/main.c", "#include \"pack_3dgame_pack.h\"\nint main(void) { return pack_3dgame_pack_size() == 0; }");
  dir.put("game/CMakeLists.txt", "add_executable(3dgame main.c)");
  dir.put("CMakeLists.txt", fmt::format(R"(cmake_minimum_required(VERSION 3.16)
project(game C)
find_package(paddock REQUIRED)
add_subdirectory(game)
paddock_embed(3dgame "{}")
)",
                                        (kTestData / "omt/made-track.omt").string()));
  expect_succeeds({"cmake", "-G", "Ninja", "-S", dir.path(), "-B", dir / "build",
                   "-DCMAKE_PREFIX_PATH=" + (dir / "prefix").string()});
  expect_succeeds({"cmake", "--build", dir / "build"});
  expect_succeeds({dir / "build/game/3dgame"});
}

}  // namespace
}  // namespace paddock::test
