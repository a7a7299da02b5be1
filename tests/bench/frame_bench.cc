#include "bench.h"
#include "drive/live_race.h"

namespace paddock::bench {
namespace {

/// The first 20 seconds of a race of eight, at 60 frames a second, with its simulation. The floor is a frame that is
/// only cleared.
void frames(benchmark::State& state, const fs::path& game, const std::string& name) {
  constexpr std::size_t kFramesInARound = 60;
  const std::unique_ptr<play::GameData> data = play::GameData::open(path_text(game));
  play::Display display;
  drive::LiveRace live(
      *data,
      {.track = data->find(name).id, .vehicle = drive::vehicles_in(*data).at(0).id, .opponents = drive::kMostOpponents},
      std::nullopt, {&display});
  live.race().autopilot = true;
  while (live.race().player().seconds() < 0) live.step(0);
  raster::Canvas canvas(960, 540);
  double now = 0, ours = 0, floor = 0;
  for ([[maybe_unused]] const auto round : state) {
    for (std::size_t i = 0; i < kFramesInARound; ++i) {
      ours += seconds_of([&] {
        for (now += 1.0 / 60; live.race().player().seconds() < now;) live.step(0);
        display.begin();
        display.finish(live.show({}));
      });
      floor += seconds_of([&] { raster::Painter(canvas).clear(0, ~0U); });
    }
  }
  state.counters["frame_ms"] = 1000 * ours / (60 * now);
  state.counters["times_the_floor"] = ours / floor;
}

}  // namespace

void register_frame_benchmarks() {
  add_benchmark("Frame/demo", 20, frames, demo_folder(), "meadow_R01");
  const fs::path game = samples_folder() / "kartrider/game";
  for (const char* name : {"ice_R01", "village_R01"}) {
    if (exists(game)) add_benchmark(std::string("Frame/") + name, 20, frames, game, name);
  }
}

}  // namespace paddock::bench
