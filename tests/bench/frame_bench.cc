#include "bench.h"
#include "drive/display.h"
#include "paddock/driving/autopilot.h"
#include "paddock/pack/pack_writer.h"

namespace paddock::bench {
namespace {

/// Frames from the autopilot's first half minute. The floor is a frame that is only cleared.
void frames(benchmark::State& state, const ClassifiedScene& source) {
  const Bytes bytes = make_pack({&source, 1});
  const pdk::Pack pack = pdk::Pack::open_memory(bytes.data(), bytes.size());
  const drive::Track track(pack.scene(0));
  drive::Autopilot pilot;
  std::vector<drive::Racer> moments;
  for (int count = 0; count < 20; ++count) {
    drive::Racer& racer =
        moments.emplace_back(track, drive::RaceSetup{setup_for(default_handling(track), track, nullptr)});
    for (pilot = drive::Autopilot(); racer.seconds() < 1.5 * count; racer.step()) racer.hold(pilot.choose(racer));
  }
  drive::Display display(pack, track.scene(), nullptr);
  display.shows_classes = false;
  raster::Canvas canvas(960, 540);
  time_in_turns(
      state, moments.size(),
      [&] {
        for (const drive::Racer& moment : moments) display.draw(moment);
      },
      [&] {
        for (std::size_t i = 0; i < moments.size(); ++i) raster::Painter(canvas).clear(0, ~0U);
      });
}

}  // namespace

void register_frame_benchmarks() {
  add_benchmark("Frame/demo", 20, frames, std::cref(demo_track()));
  for (const ClassifiedScene& track : load_tracks(samples_folder() / "kartrider/game", "ice_R01", ImageNeed::pixels))
    add_benchmark("Frame/ice_R01", 20, frames, track);
}

}  // namespace paddock::bench
