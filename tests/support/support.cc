#include "support/support.h"

#include <sys/wait.h>

#include <cstdlib>

#include "demo/demo_game.h"
#include "paddock/images/image_file.h"
#include "paddock/output/whole_file.h"
#include "paddock/pipeline/session.h"

namespace paddock::test {
namespace {

std::string shell_quoted(const std::string& word) { return "'" + join(split(word, '\''), R"('\'')") + "'"; }

}  // namespace

fs::path samples_dir() {
  const char* set = std::getenv("PADDOCK_SAMPLES");
  return set ? fs::path(set) : kSourceDir.parent_path() / "shared/samples";
}

TempDir::TempDir() {
  std::string pattern = fs::temp_directory_path() / "paddock-test-XXXXXX";
  if (!mkdtemp(pattern.data())) throw Error("cannot make a temporary folder");
  path_ = pattern;
}

TempDir::~TempDir() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path TempDir::put(const fs::path& name, ByteView bytes) const {
  make_folders((path_ / name).parent_path());
  write_whole_file(path_ / name, bytes);
  return path_ / name;
}

fs::path TempDir::put_demo_game() const {
  // Made once for each build of the tests, since every test is a process of its own.
  const auto built = fs::last_write_time(kBinaryDir / "paddock-tests").time_since_epoch().count();
  const fs::path cache = kBinaryDir / "tests" / fmt::format("demo-game{}", built);
  if (!fs::exists(cache)) {
    const fs::path draft = cache.string() + path_.filename().string();
    for (const NamedBytes& file : demo::make_game()) put(draft / file.path, file.bytes);
    std::error_code another_test_was_first;
    fs::rename(draft, cache, another_test_was_first);
    fs::remove_all(draft);
  }
  fs::copy(cache, path_ / "game", fs::copy_options::recursive);
  return path_ / "game";
}

Outcome run(const std::vector<std::string>& command) {
  const TempDir capture;
  std::string line;
  for (const std::string& word : command) line += shell_quoted(word) + " ";
  line += fmt::format("</dev/null >{} 2>{}", shell_quoted(capture / "out"), shell_quoted(capture / "err"));
  const int status = std::system(line.c_str());
  Outcome outcome{WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_text(capture / "out"),
                  read_text(capture / "err")};
  // A sanitizer's exit status is that of an ordinary failure.
  EXPECT_THAT(outcome.err, Not(::testing::AnyOf(HasSubstr("Sanitizer"), HasSubstr("runtime error:"))));
  return outcome;
}

Outcome paddock(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), kBinaryDir / "paddock");
  return run(arguments);
}

Outcome node(const std::string& script, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"node", kSourceDir / "tests/node" / script});
  return run(arguments);
}

void expect_fits_schema(const std::string& schema, const std::string& json) {
  const TempDir dir;
  const Outcome checked =
      node("validate-json.mjs", {kSourceDir / "schemas" / (schema + ".schema.json"), dir.put("output.json", json)});
  EXPECT_EQ(checked.status, 0) << schema << ": " << checked.out << checked.err;
}

std::string read_text(const fs::path& path) { return std::string(as_text(read_file(path))); }

Json read_json(const fs::path& path) { return Json::parse(read_text(path)); }

std::vector<fs::path> files_under(const fs::path& folder, std::string_view suffix) {
  std::vector<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file() && fold_case(entry.path().string()).ends_with(suffix)) files.push_back(entry.path());
  }
  std::sort(files.begin(), files.end());
  return files;
}

std::map<std::string, std::string> hashes_under(const fs::path& folder) {
  std::map<std::string, std::string> hashes;
  for (const fs::path& file : files_under(folder))
    hashes[file.lexically_relative(folder)] = sha256_hex(read_file(file));
  return hashes;
}

std::string error_of(const std::function<void()>& action) {
  try {
    action();
    return "no error";
  } catch (const Error& error) {
    return error.what();
  }
}

void expect_every_truncation_fails(const Bytes& bytes, const std::function<void(ByteView)>& read) {
  ASSERT_EQ(error_of([&] { read(bytes); }), "no error");
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    // A copy of the exact size lets AddressSanitizer see a read past the end.
    const Bytes prefix = to_bytes(ByteView(bytes).first(size));
    ASSERT_NE(error_of([&] { read(prefix); }), "no error") << "cut at " << size;
  }
}

ClassifiedScene load(const fs::path& input, const std::string& id, ImageNeed images, const ReadOptions& options,
                     const std::vector<std::string>& textures) {
  Observer observer;
  Session session({.paths = {input}, .read = options, .textures = textures}, observer);
  if (session.inputs().empty()) throw Error(session.failures().at(0));
  const std::vector<SceneRef> scenes = session.find_scenes();
  const auto ref = std::ranges::find_if(scenes, [&](const SceneRef& scene) { return id.empty() || scene.id == id; });
  if (ref == scenes.end()) throw Error(fmt::format("no scene {} in {}", id, input.string()));
  ImageStore store(images);
  return session.load(*ref, store);
}

double share_of(const Pixels& pixels, const std::function<bool(Rgba)>& matches) {
  return static_cast<double>(std::ranges::count_if(pixels.texels, matches)) / static_cast<double>(pixels.texels.size());
}

Pixels read_picture_file(const fs::path& path) { return decode_image(read_file(path), path.string()); }

void expect_succeeds(const std::vector<std::string>& command) {
  const Outcome outcome = run(command);
  ASSERT_EQ(outcome.status, 0) << join(command, " ") << "\n" << outcome.out << outcome.err;
}

vec3 vec3_of(const Json& json) { return {json.at(0).get<float>(), json.at(1).get<float>(), json.at(2).get<float>()}; }

Scene scene_of(const std::vector<std::pair<std::string, Triangle>>& triangles) {
  Scene scene{.id = "test"};
  for (const auto& [name, corners] : triangles) {
    const Primitive primitive{.material = append(scene.materials, Material{.name = name}),
                              .positions = {corners.begin(), corners.end()},
                              .faces = {{0, 1, 2}}};
    scene.nodes.push_back({.name = name, .mesh = append(scene.meshes, Mesh{name, {primitive}})});
  }
  return scene;
}

}  // namespace paddock::test
