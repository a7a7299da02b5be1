#include <ctime>

#include "bench.h"
#include "paddock/formats/3ds/3ds.h"
#include "paddock/formats/one_s/one_s.h"
#include "paddock/formats/rho/rho.h"
#include "paddock/images/codecs.h"
#include "paddock/output/whole_file.h"
#include "paddock/pipeline/check.h"
#include "paddock/pipeline/entries.h"
#include "paddock/pipeline/export.h"
#include "paddock/pipeline/inspect.h"
#include "paddock/pipeline/pack.h"
#include "paddock/pipeline/repack.h"
#include "paddock/pipeline/report.h"

// How the time of a job grows with its input, for the shapes of input that invite more than linear growth.
namespace paddock::bench {
namespace {

/// Writes an input of `size` into a folder, and returns the job to time.
using Setting = std::function<void()> (*)(const fs::path& folder, int size);

Observer& nobody() {
  static Observer observer;
  return observer;
}

/// Each three corners make a face.
void add_faces(tds::Document& document, const std::string& material, const std::vector<vec3>& corners,
               const std::string& texture = {}) {
  constexpr std::size_t kCornersToAMesh = 60'000;
  document.materials.push_back({.name = material, .diffuse_map = {.file = texture}});
  for (std::size_t i = 0; i < corners.size(); i += 3) {
    if (i % kCornersToAMesh == 0)
      document.meshes.push_back(
          {.name = fmt::format("m{}", document.meshes.size()), .faces_by_material = {{material, {}}}});
    tds::StoredMesh& mesh = document.meshes.back();
    const auto first = static_cast<std::uint16_t>(mesh.points.size());
    mesh.faces_by_material[0].second.push_back(static_cast<std::uint16_t>(mesh.faces.size()));
    mesh.faces.push_back({{first, static_cast<std::uint16_t>(first + 1), static_cast<std::uint16_t>(first + 2)}, 0});
    mesh.points.insert(mesh.points.end(), {corners[i], corners[i + 1], corners[i + 2]});
    mesh.uvs.resize(mesh.points.size());
  }
}

std::vector<vec3> face_at(vec3 place, float side = 1) {
  return {place, place + vec3(side, 0, 0), place + vec3(0, side, 0)};
}

/// `count` faces at `height`: side by side, or one over another.
std::vector<vec3> many_faces(int count, float height, bool stacked) {
  const int across = static_cast<int>(std::sqrt(count));
  std::vector<vec3> corners;
  for (int i = 0; i < count; ++i) {
    const glm::ivec3 place = stacked ? glm::ivec3(0, 0, i) : glm::ivec3(i % across, i / across, 0);
    for (const vec3 corner : face_at(vec3(place) + vec3(0, 0, height))) corners.push_back(corner);
  }
  return corners;
}

std::function<void()> models_in_one_folder(const fs::path& folder, int size) {
  for (int i = 0; i < size; ++i) {
    tds::Document document;
    add_faces(document, "m", face_at(vec3(0)), fmt::format("T{}.TGA", i));
    write_whole_file(folder / fmt::format("m{}.3ds", i), tds::write(document));
    write_whole_file(folder / fmt::format("t{}.png", i), encode_png(Pixels(1, 1)));
  }
  return [folder] { count_faces({.paths = {folder}}, nobody()); };
}

std::function<void()> scenes_in_one_pack(const fs::path& folder, int size) {
  models_in_one_folder(folder, size);
  write_pack({.paths = {folder}}, {folder / "all.pdk"}, {}, nobody());
  return [folder] { count_faces({.paths = {folder / "all.pdk"}}, nobody()); };
}

/// Ground under water and under ceilings, so that both the rules and the audit ask what lies over each face.
std::function<void()> level_with(const fs::path& folder, int size, bool stacked, const std::vector<vec3>& odd_face) {
  tds::Document document;
  for (const auto& [name, height] : {std::pair("rock", 0.0F), std::pair("water", 0.25F), std::pair("roof", 0.5F)}) {
    std::vector<vec3> corners = many_faces(size, height, stacked);
    corners.insert(corners.end(), odd_face.begin(), odd_face.end());
    if (height == 0.5F) std::ranges::reverse(corners);
    add_faces(document, name, corners);
  }
  write_whole_file(folder / "level.3ds", tds::write(document));
  write_whole_file(folder / "rules.json", text_bytes(R"({"version": 1, "extends": "level", "rules": [
    {"name": "pond", "match": {"material": "water"}, "set": {"class": "water", "solid": false}},
    {"name": "bed", "match": {"under_water": true}, "set": {"class": "dirt"}}]})"));
  return [folder] { check_inputs({.paths = {folder / "level.3ds"}, .rules = folder / "rules.json"}, nobody()); };
}

std::function<void()> rails_of(const fs::path& folder, const std::vector<vec3>& corners) {
  tds::Document document;
  add_faces(document, "rock", corners);
  write_whole_file(folder / "level.3ds", tds::write(document));
  return [folder] { count_faces({.paths = {folder / "level.3ds"}, .rules = "level", .rails = true}, nobody()); };
}

/// Each face is an island, so each of its edges is a rail.
std::function<void()> rails_of_islands(const fs::path& folder, int size) {
  std::vector<vec3> corners;
  for (int i = 0; i < size; ++i)
    std::ranges::copy(face_at(3.0F * vec3(i % 300, i / 300, 0)), std::back_inserter(corners));
  return rails_of(folder, corners);
}

/// The faces are long and thin, and every other one is missing.
std::function<void()> rails_of_a_fan(const fs::path& folder, int size) {
  const auto rim = [&](int i) {
    const double angle = glm::pi<double>() * i / size;
    return vec3(100 * std::cos(angle), 100 * std::sin(angle), 0);
  };
  std::vector<vec3> corners;
  for (int i = 0; i < size; ++i) corners.insert(corners.end(), {vec3(0), rim(2 * i), rim(2 * i + 1)});
  return rails_of(folder, corners);
}

std::function<void()> report_of_a_pile(const fs::path& folder, int size) {
  tds::Document document;
  std::vector<vec3> corners = many_faces(size, 0, true);
  for (vec3& corner : corners) corner *= vec3(10, 10, 1);
  add_faces(document, "rock", corners);
  write_whole_file(folder / "pile.3ds", tds::write(document));
  return [folder] { write_report({.paths = {folder / "pile.3ds"}, .rules = "level"}, {folder / "out"}, {}, nobody()); };
}

/// `size` is the number of links.
std::function<void()> folders_that_link_to_one_another(const fs::path& folder, int size) {
  const int count = static_cast<int>(std::lround(std::sqrt(size)));
  for (int from = 0; from < count; ++from) {
    make_folders(folder / std::to_string(from));
    for (int to = 0; to < count; ++to)
      fs::create_directory_symlink(fmt::format("../{}", to), folder / fmt::format("{}/{}", from, to));
  }
  return [folder] {
    Session session({.paths = {folder}}, nobody());
    find_entries(session, {}, {});
  };
}

/// A track of one tree, and an edit in which that has been copied to `size` other places.
std::function<void()> repack_of_moved_copies(const fs::path& folder, int size) {
  const one_s::VertexData tree{.positions = face_at(vec3(0)), .indices = {0, 1, 2}};
  one_s::Node original{.name = "tree", .vertices = &tree};
  original.type = one_s::Class::ReTriList;
  one_s::Node root{.name = "root", .children = {&original}};
  write_whole_file(folder / "a.rho", rho::write("a.rho", 1, std::array{NamedBytes{"track.1s", one_s::write(root)}}));

  std::vector<one_s::Node> copies(size, original);
  root.children.clear();
  for (one_s::Node& copy : copies) {
    copy.placement.position = {1 + root.children.size() % 200, root.children.size() / 200, 0};
    root.children.push_back(&copy);
  }
  write_whole_file(folder / "track.1s", one_s::write(root));
  export_scenes({.paths = {folder / "track.1s"}}, {folder / "changes"}, {.collision = CollisionForm::editable},
                nobody());
  return [folder] {
    const RepackResult result = repack({.paths = {folder / "a.rho"}}, {folder / "out"}, {folder / "changes"}, nobody());
    if (!result.failures.empty()) throw Error(result.failures.front());
  };
}

void measure_growth(benchmark::State& state, Setting setting, int size) {
  const fs::path root = fs::path(PADDOCK_BINARY_DIR) / "bench-data/growth";
  fs::remove_all(root);
  std::array<std::function<void()>, 2> jobs;
  std::array<double, 2> best{1e30, 1e30};
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    make_folders(root / std::to_string(i));
    jobs[i] = setting(root / std::to_string(i), i == 0 ? size : 10 * size);
  }
  for ([[maybe_unused]] auto round : state) {
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      const std::clock_t start = std::clock();
      jobs[i]();
      best[i] = std::min(best[i], static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    }
  }
  state.counters["large_cpu_s"] = best[1];
  state.counters["growth"] = best[1] / best[0];
}

}  // namespace

void register_growth_benchmarks() {
  const auto add = [](const std::string& name, int size, Setting setting) {
    add_benchmark("growth/" + name, 3, measure_growth, setting, size);
  };
  add("models in one folder", 500, models_in_one_folder);
  add("scenes in one pack", 500, scenes_in_one_pack);
  add("one far face", 10'000,
      [](const fs::path& folder, int size) { return level_with(folder, size, false, face_at(vec3(1e7F, 1e7F, 0))); });
  add("one huge face", 10'000, [](const fs::path& folder, int size) {
    return level_with(folder, size, false, face_at(vec3(-1e6F, -1e6F, -1), 4e6F));
  });
  add("stacked floors", 10'000, [](const fs::path& folder, int size) { return level_with(folder, size, true, {}); });
  add("rails", 30'000, rails_of_islands);
  add("rails of a fan", 10'000, rails_of_a_fan);
  add("report of a pile", 200, report_of_a_pile);
  add("moved copies", 2000, repack_of_moved_copies);
  add("linked folders", 400, folders_that_link_to_one_another);
}

}  // namespace paddock::bench
