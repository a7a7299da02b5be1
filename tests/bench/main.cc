#include <chrono>
#include <cstdlib>

#include "bench.h"
#include "classify/classify.h"
#include "demo/demo_game.h"
#include "files/whole_file.h"
#include "import/discover.h"
#include "import/importer.h"
#include "kartrider/ktrk.h"
#include "pack/pack_writer.h"

namespace paddock::bench {
namespace {

fs::path ktrk_folder() {
  const char* samples = std::getenv("PADDOCK_SAMPLES");
  return (samples ? fs::path(samples) : fs::path(PADDOCK_SOURCE_DIR) / "../shared/samples") / "kartrider/real/ktrk";
}

void load_scenes(const fs::path& folder, const std::string& glob, ImageNeed need,
                 std::vector<ClassifiedScene>& scenes) {
  FileTree tree;
  ImageStore images(need);
  for (const SceneRef& ref : find_scenes(tree, std::array{tree.open(folder)}, std::array{glob})) {
    if (!ref.id.ends_with(".sky"))
      scenes.push_back(classified(import_scene(ref, tree.options(), images).scene, builtin_rules("kartrider")));
  }
}

void compressed_size(benchmark::State& state) {
  std::size_t ours = 0;
  std::size_t peer = 0;
  const auto real_tracks = std::span(tracks()).subspan(1);
  for ([[maybe_unused]] auto round : state) ours = make_pack(real_tracks, {.compress = true}).size();
  for (const ClassifiedScene& track : real_tracks)
    peer += kartrider::wrap(read_file(ktrk_folder() / (track.scene.id + ".ktrk")), "KTKZ").size();
  state.counters = {{"tracks", real_tracks.size()},
                    {"bytes", ours},
                    {"ktkz_bytes", peer},
                    {"share", static_cast<double>(ours) / static_cast<double>(peer)}};
}

}  // namespace

const std::vector<ClassifiedScene>& tracks() {
  static const std::vector<ClassifiedScene> kTracks = [] {
    std::string folder = fs::temp_directory_path() / "paddock-bench-XXXXXX";
    if (!mkdtemp(folder.data())) throw std::runtime_error("cannot make a temporary folder");
    for (const NamedBytes& file : demo::make_game()) {
      make_folders((fs::path(folder) / file.path).parent_path());
      write_whole_file(fs::path(folder) / file.path, file.bytes);
    }
    std::vector<ClassifiedScene> scenes;
    load_scenes(folder, std::string(demo::kTrackId), ImageNeed::pixels, scenes);
    fs::remove_all(folder);
    if (fs::exists(ktrk_folder())) load_scenes(ktrk_folder(), "track_*", ImageNeed::none, scenes);
    return scenes;
  }();
  return kTracks;
}

void race(benchmark::State& state, std::size_t items, const std::function<void()>& ours,
          const std::function<void()>& peer) {
  using Clock = std::chrono::steady_clock;
  // The best round of each is the one least disturbed by the rest of the machine.
  std::array<double, 2> best{1e30, 1e30};
  for ([[maybe_unused]] auto round : state) {
    for (std::size_t side = 0; side < 2; ++side) {
      const Clock::time_point start = Clock::now();
      (side == 0 ? ours : peer)();
      best[side] = std::min(best[side], std::chrono::duration<double, std::nano>(Clock::now() - start).count());
    }
  }
  state.counters["ns"] = best[0] / static_cast<double>(items);
  state.counters["peer_ns"] = best[1] / static_cast<double>(items);
  state.counters["times_as_fast"] = best[1] / best[0];
}

void for_each_track(const std::string& name, void (*function)(benchmark::State&, const ClassifiedScene&)) {
  for (const ClassifiedScene& track : tracks()) {
    benchmark::RegisterBenchmark((name + "/" + track.scene.id).c_str(),
                                 [function, &track](benchmark::State& state) { function(state, track); })
        ->Unit(benchmark::kMillisecond)
        ->Iterations(20);
  }
}

}  // namespace paddock::bench

int main(int argc, char** argv) {
  using namespace paddock::bench;
  benchmark::Initialize(&argc, argv);
  register_collision_benchmarks();
  register_frame_benchmarks();
  if (tracks().size() > 1) {
    benchmark::RegisterBenchmark("CompressedSize", compressed_size)->Unit(benchmark::kMillisecond)->Iterations(1);
  } else {
    std::fputs("No samples (set PADDOCK_SAMPLES), so only the demo is measured.\n", stderr);
  }
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
