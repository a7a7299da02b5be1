#include "paddock/driving/run.h"

namespace paddock::drive {
namespace {

RaceSetup completed_setup(const Track& track, const Run& run, const pdk_scene* vehicle) {
  RaceSetup setup = run.setup;
  const VehicleSetup usual = setup_for(setup.vehicle.handling, track, vehicle);
  if (!run.has_vehicle) setup.vehicle = usual;
  // The first packs have a later kart's offsets, and their runs were driven with the standard kart's parameters.
  if (!run.has_vehicle && vehicle && pdk_find_attribute(vehicle, pdk_get_info(vehicle)->attributes, "BodyParam"))
    setup.vehicle.parameters = setup_for(setup.vehicle.handling, track, nullptr).parameters;
  for (const int axis : {0, 1}) {
    if (setup.vehicle.half_size[axis] == 0) setup.vehicle.half_size[axis] = usual.half_size[axis];
  }
  return setup;
}

}  // namespace

Run run_of(const Racer& racer) {
  return {racer.track().id(), racer.setup(), true, racer.even_frame_ms(), racer.elapsed_ms(), racer.events()};
}

Replay::Replay(const Track& track, Run run, const pdk_scene* vehicle)
    : run_(std::move(run)), racer_(track, completed_setup(track, run_, vehicle), run_.frame_ms) {}

void Replay::step() {
  if (is_over()) return;
  for (; next_event_ < run_.events.size() && run_.events[next_event_].ms <= racer_.elapsed_ms(); ++next_event_)
    racer_.apply(run_.events[next_event_].action);
  racer_.step(run_.duration_ms);
}

}  // namespace paddock::drive
