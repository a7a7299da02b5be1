#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "paddock/base/error.h"
#include "paddock/images/image_store.h"
#include "paddock/import/format.h"
#include "paddock/io/disk.h"
#include "paddock/registry/built_in.h"
#include "paddock/scene/verdict.h"
#include "paddock/text/json.h"
#include "paddock/text/warning_lines.h"

namespace paddock::test {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

const fs::path kSourceDir = PADDOCK_SOURCE_DIR;
const fs::path kBinaryDir = PADDOCK_BINARY_DIR;
const fs::path kTestData = kSourceDir / "tests/data";

const fs::path kOrdinaryFiles = kTestData / "ordinary";

constexpr bool kIsSanitized = std::string_view(PADDOCK_C_FLAGS).find("sanitize") != std::string_view::npos;

/// From PADDOCK_SAMPLES, or else ../shared/samples.
fs::path samples_dir();

/// For the slow tests of builds, packages and pages, in which no sanitizer would have any of Paddock's code to watch.
#define REQUIRE_RELEASE_BUILD() \
  if (kIsSanitized || std::getenv("PADDOCK_QUICK")) GTEST_SKIP() << "plain `tools/test` runs this test"
#define REQUIRE_SAMPLES() \
  if (!fs::is_directory(samples_dir())) GTEST_SKIP() << "no samples at " << samples_dir() << "; set PADDOCK_SAMPLES"

/// A fresh folder that removes itself.
class TempDir {
 public:
  TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;
  ~TempDir();

  const fs::path& path() const { return path_; }
  fs::path operator/(const fs::path& name) const { return path_ / name; }
  fs::path put(const fs::path& name, ByteView bytes) const;
  fs::path put(const fs::path& name, std::string_view text) const { return put(name, text_bytes(text)); }
  /// Writes the demo game into `game`, and returns that folder.
  fs::path put_demo_game() const;

 private:
  fs::path path_;
};

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
  Json json() const { return Json::parse(out); }
};

Outcome run(const std::vector<std::string>& command);
void expect_succeeds(const std::vector<std::string>& command);
Outcome paddock(std::vector<std::string> arguments);
/// Runs a script of tests/node.
Outcome node(const std::string& script, std::vector<std::string> arguments);
/// Checks JSON text against one of schemas/.
void expect_fits_schema(const std::string& schema, const std::string& json);

std::string read_text(const fs::path& path);
Json read_json(const fs::path& path);
/// Sorted, at any depth; those whose names end in `suffix`.
std::vector<fs::path> files_under(const fs::path& folder, std::string_view suffix = {});
/// Each file's SHA-256, by its relative path.
std::map<std::string, std::string> hashes_under(const fs::path& folder);

/// The message of the Error that `action` throws, or "no error".
std::string error_of(const std::function<void()>& action);
/// Requires `read` to throw Error for every proper prefix of `bytes`.
void expect_every_truncation_fails(const Bytes& bytes, const std::function<void(ByteView)>& read);

/// Reads and classifies one scene as the commands do.
ClassifiedScene load(const fs::path& input, const std::string& id = {}, ImageNeed images = ImageNeed::pixels,
                     const ReadOptions& options = {}, const std::vector<std::string>& textures = {});

Pixels read_picture_file(const fs::path& path);
/// Of all the texels, from 0 to 1.
double share_of(const Pixels& pixels, const std::function<bool(Rgba)>& matches);

vec3 vec3_of(const Json& json);
/// From the Scene's axes to those in which the samples' figures are given.
inline vec3 z_up(vec3 v) { return {v.x, -v.z, v.y}; }

MATCHER_P2(IsNear, expected, tolerance, fmt::format("is near ({}, {}, {})", expected.x, expected.y, expected.z)) {
  *result_listener << fmt::format("({}, {}, {})", arg.x, arg.y, arg.z);
  return glm::distance(vec3(arg), vec3(expected)) <= tolerance;
}

/// A scene with a node, mesh and material of that name for each triangle.
Scene scene_of(const std::vector<std::pair<std::string, Triangle>>& triangles);

constexpr Triangle kFloor{vec3(0, 0, 0), vec3(0, 0, 2), vec3(2, 0, 0)};
constexpr Triangle kWall{vec3(0, 0, 0), vec3(2, 0, 0), vec3(0, 2, 0)};

}  // namespace paddock::test
