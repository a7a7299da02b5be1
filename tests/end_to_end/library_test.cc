#include <sstream>

#include "paddock/scene/measure.h"
#include "support/support.h"

namespace paddock::test {
namespace {

TEST(Library, TheInstalledExamplesCountSolidFacesAndWriteATexturedObj) {
  REQUIRE_RELEASE_BUILD();
  const TempDir dir;
  expect_succeeds({"cmake", "--install", kBinaryDir, "--prefix", dir / "the prefix"});
  expect_succeeds({"cmake", "-G", "Ninja", "-S", dir / "the prefix/share/paddock/example-library", "-B", dir / "build",
                   "-DCMAKE_PREFIX_PATH=" + (dir / "the prefix").string(), "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror"});
  expect_succeeds({"cmake", "--build", dir / "build"});
  const Outcome outcome = run({dir / "build/solid-faces", kTestData / "omt/made-track.omt"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out, "made-track 235\n");
  EXPECT_EQ(run({dir / "build/solid-faces", dir / "absent"}).status, 1);

  const fs::path game = dir.put_demo_game();
  const std::vector<std::string> write_obj{dir / "build/write-obj", game, "karts/comet", dir / "obj"};
  expect_succeeds(write_obj);
  const Scene kart = load(game, "karts/comet").scene;
  const std::vector<std::string> lines = split(read_text(dir / "obj/scene.obj"), '\n');
  EXPECT_EQ(std::ranges::count_if(lines, [](const std::string& line) { return line.starts_with("f "); }),
            measure(kart).triangles);
  EXPECT_THAT(read_text(dir / "obj/scene.mtl"), HasSubstr("map_Kd image0.tga"));
  EXPECT_EQ(read_picture_file(dir / "obj/image0.tga"), kart.materials.at(0).image->pixels);
  EXPECT_THAT(run(write_obj).err, HasSubstr("exists already"));
}

// Building the whole library again would take minutes, so this compiles only the project's own source.
TEST(Library, AProjectThatFetchesItSeesTheApiAndNothingElse) {
  REQUIRE_RELEASE_BUILD();
  const TempDir dir;
  dir.put("nosy.cc", "#include <paddock/io/cursor.h>\n");
  dir.put("CMakeLists.txt", fmt::format(R"(cmake_minimum_required(VERSION 3.21)
project(mine CXX)
set(PADDOCK_LIBRARY ON)
include(FetchContent)
FetchContent_Declare(paddock SOURCE_DIR "{}")
FetchContent_MakeAvailable(paddock)
add_executable(mine solid_faces.cc nosy.cc)
target_link_libraries(mine PRIVATE paddock::library)
)",
                                        kSourceDir.string()));
  for (const char* name : {"solid_faces.cc", "printable.h"})
    fs::copy(kSourceDir / "tools/example-library" / name, dir.path());
  expect_succeeds({"cmake", "-G", "Unix Makefiles", "-S", dir.path(), "-B", dir / "build"});
  expect_succeeds({"make", "-C", dir / "build", "solid_faces.o"});
  EXPECT_THAT(run({"make", "-C", dir / "build", "nosy.o"}).err, HasSubstr("paddock/io/cursor.h"));
  EXPECT_THAT(read_text(dir / "build/CMakeCache.txt"), Not(HasSubstr("CLI11")));
}

TEST(Layers, TheMainProgramNeedsNoLibraryForWindowsOrSound) {
  REQUIRE_RELEASE_BUILD();
  const TempDir dir;
  expect_succeeds(
      {"cmake", "-G", "Ninja", "-S", kSourceDir, "-B", dir.path(), "-DCMAKE_DISABLE_FIND_PACKAGE_Fontconfig=ON"});
  EXPECT_THAT(
      run({"ninja", "-C", dir.path(), "-t", "commands", "programs"}).out,
      ::testing::AllOf(HasSubstr("paddock_cli"), Not(::testing::ContainsRegex("imgui|openal|sndfile|fontconfig"))));
}

TEST(Layers, EachSeesOnlyTheHeadersOfWhatItUses) {
  const auto sees = [](const std::string& layer, const std::string& header) {
    const std::vector<std::string> folders = split(read_text(kBinaryDir / "tests/include-paths" / layer), ';');
    return std::ranges::any_of(folders,
                               [&](const std::string& folder) { return fs::exists(fs::path(folder) / header); });
  };
  EXPECT_TRUE(sees("rho", "paddock/io/cursor.h"));
  EXPECT_FALSE(sees("rho", "paddock/games/kartrider/kartrider.h"));
  EXPECT_FALSE(sees("io", "paddock/formats/rho/rho.h"));
  EXPECT_FALSE(sees("classify", "paddock/io/cursor.h"));
  EXPECT_FALSE(sees("gltf", "paddock/import/importer.h"));
  EXPECT_FALSE(sees("pipeline", "paddock/games/kartrider/kartrider.h"));
  EXPECT_TRUE(sees("driving", "paddock/scene/scene.h"));
  EXPECT_FALSE(sees("driving", "paddock/render/draw_list.h"));
  EXPECT_FALSE(sees("driving", "paddock/gltf/gltf.h"));
}

TEST(Layers, TheSimulationIsPlainC99ThatNeverAllocates) {
  REQUIRE_RELEASE_BUILD();
  const TempDir dir;
  std::vector<std::string> command{"cc",
                                   "-std=c99",
                                   "-pedantic",
                                   "-Wall",
                                   "-Wextra",
                                   "-Werror",
                                   "-r",
                                   "-o",
                                   dir / "sim.o",
                                   "-I",
                                   kSourceDir / "libscene/runtime"};
  for (const fs::path& source : files_under(kSourceDir / "libscene/sim", ".c")) command.push_back(source);
  expect_succeeds(command);
  EXPECT_THAT(run({"nm", "-u", dir / "sim.o"}).out,
              ::testing::AllOf(HasSubstr("pdk_cast_ray"), Not(HasSubstr("alloc"))));
}

TEST(Layers, TheRuntimesSourcesCallEachOtherInNoCircle) {
  std::map<std::string, std::string> homes;
  std::vector<std::pair<std::string, std::string>> uses;
  std::istringstream symbols(run({"nm", "-AP", kBinaryDir / "libscene/runtime/libpaddock_runtime.a"}).out);
  for (std::string line; std::getline(symbols, line);) {
    const std::vector<std::string> words = split(line.substr(line.rfind('[')), ' ');
    if (!words.at(1).starts_with("pdk_")) continue;
    if (words.at(2) == "U") uses.emplace_back(words[0], words[1]);
    if (words.at(2) == "T" || words.at(2) == "R") homes[words[1]] = words[0];
  }
  ASSERT_GT(uses.size(), 10U);
  std::string edges;
  for (const auto& [user, symbol] : uses) edges += fmt::format("{} {}\n", user, homes.at(symbol));
  const TempDir dir;
  expect_succeeds({"tsort", dir.put("edges", edges)});
}

}  // namespace
}  // namespace paddock::test
