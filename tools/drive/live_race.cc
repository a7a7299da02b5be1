#include "drive/live_race.h"

#include "drive/inspector.h"
#include "paddock/driving/run_file.h"
#include "paddock/scene/pack_notes.h"

namespace paddock::drive {
namespace {

Race race_of(const std::optional<play::LoadedScene>& vehicle, const Lineup& lineup, const Track& track,
             const std::optional<Run>& run) {
  if (run) return {track, *run, scene_of(vehicle)};
  return {track, setup_of(lineup, track, vehicle), pdk_get_course(track.scene()) ? lineup.opponents : 0};
}

}  // namespace

// Sounds and pictures are loaded only for an audience, so a headless race starts at once.
LiveRace::LiveRace(play::GameData& data, Lineup lineup, const std::optional<Run>& run, Audience audience)
    : lineup_(std::move(lineup)),
      audience_(audience),
      vehicle_(load_if_possible(data, lineup_.vehicle)),
      vehicle_facts_(vehicle_ ? game_facts_of(vehicle_->scene) : GameFacts()),
      loaded_(audience.display || audience.mixer ? data.load_with_sounds(lineup_.track, vehicle_facts_.files)
                                                 : data.load(lineup_.track)),
      track_(loaded_.scene),
      race_(race_of(vehicle_, lineup_, track_, run)) {
  if (!audience_.ghost) audience_.ghost = &own_ghost_;
  if (audience.display) {
    view_.emplace(data, loaded_, lineup_, race_);
    hud_.emplace(loaded_.pack, lineup_, race_);
  }
  if (audience.mixer) sound_.emplace(*audience.mixer, loaded_.pack, race_, vehicle_facts_);
  if (audience.trace) audience.trace->write(text_bytes(trace_header()));
}

void LiveRace::step(Keys keys) {
  race_.step(keys);
  if (audience_.trace) audience_.trace->write(text_bytes(trace_row(race_.player())));
  audience_.ghost->watch(race_.player());
  if (view_) view_->watch();
  if (sound_) {
    sound_->watch();
    audience_.mixer->record_until(race_.player().elapsed_ms());
  }
}

void LiveRace::pause_sound() {
  if (sound_) sound_->pause();
}

play::Display::Paint LiveRace::show(const Toggles& toggles, float ahead) {
  play::Display& display = *audience_.display;
  if (const float fade = race_.player().presentation().fade; fade > 0)
    play::Display::fill({0, 0}, display.size(), static_cast<raster::Color>(255 * fade) << 24, 0);
  if (toggles.hud) hud().draw(display, *audience_.ghost);
  if (toggles.hud && toggles.classes) hud().draw_legend(display, toggles.telemetry ? 294 : 14);
  if (toggles.telemetry) show_telemetry(display, race_.player());
  if (toggles.editor) edit_parameters(display, race_);
  return view_.value().painting(toggles, *audience_.ghost, display.aspect(), ahead);
}

}  // namespace paddock::drive
