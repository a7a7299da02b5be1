#include "bench.h"

#include <chrono>
#include <cstdlib>

#include "demo/demo_game.h"
#include "paddock/output/whole_file.h"
#include "paddock/pipeline/session.h"

namespace paddock::bench {

fs::path samples_folder() {
  const char* samples = std::getenv("PADDOCK_SAMPLES");
  return samples ? fs::path(samples) : fs::path(PADDOCK_SOURCE_DIR) / "../shared/samples";
}

std::vector<ClassifiedScene> load_tracks(const fs::path& folder, const std::string& glob, ImageNeed need) {
  if (!fs::exists(folder)) return {};
  Observer observer;
  Session session({.paths = {folder}, .only = {glob}}, observer);
  ImageStore images(need);
  std::vector<ClassifiedScene> scenes;
  for (const SceneRef& ref : session.find_scenes()) {
    if (ref.kind != SceneKind::sky) scenes.push_back(session.load(ref, images));
  }
  return scenes;
}

const fs::path& demo_folder() {
  static const fs::path kFolder = [] {
    fs::path folder = fs::path(PADDOCK_BINARY_DIR) / "bench-data/demo";
    for (const NamedBytes& file : demo::make_game()) {
      make_folders((folder / file.path).parent_path());
      write_whole_file(folder / file.path, file.bytes);
    }
    return folder;
  }();
  return kFolder;
}

const ClassifiedScene& demo_track() {
  static const ClassifiedScene kTrack =
      load_tracks(demo_folder(), std::string(demo::kTrackId), ImageNeed::pixels).at(0);
  return kTrack;
}

double seconds_of(const std::function<void()>& action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void time_in_turns(benchmark::State& state, std::size_t items, const std::function<void()>& ours,
                   const std::function<void()>& peer) {
  // The best round of each is the one least disturbed by the rest of the machine.
  double our_best = 1e30;
  double peer_best = 1e30;
  for ([[maybe_unused]] auto round : state) {
    our_best = std::min(our_best, seconds_of(ours));
    peer_best = std::min(peer_best, seconds_of(peer));
  }
  state.counters["ns"] = 1e9 * our_best / static_cast<double>(items);
  state.counters["peer_ns"] = 1e9 * peer_best / static_cast<double>(items);
  state.counters["times_as_fast"] = peer_best / our_best;
}

}  // namespace paddock::bench
