#include "drive/live_race.h"

#include "drive/garage_lists.h"
#include "drive/inspector.h"
#include "drive/test_ground.h"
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
      loaded_((audience.display || audience.mixer) && lineup_.track != kTestGround
                  ? data.load_with_sounds(lineup_.track, vehicle_facts_.files)
                  : load_track(data, lineup_)),
      track_(loaded_.scene),
      race_(race_of(vehicle_, lineup_, track_, run)) {
  if (!audience_.best_laps) audience_.best_laps = &own_best_laps_;
  audience_.best_laps->begin(race_);
  if (audience.display) {
    view_.emplace(data, loaded_, lineup_, race_);
    hud_.emplace(loaded_.pack, lineup_, race_, lineup_.track == kTestGround ? "" : label_of(data.find(lineup_.track)));
  }
  if (audience.mixer && vehicle_ && lineup_.track == kTestGround)
    test_sounds_ = load_test_sounds(data, lineup_, vehicle_facts_);
  if (audience.mixer)
    sound_.emplace(*audience.mixer, (test_sounds_ ? *test_sounds_ : loaded_).pack, race_, vehicle_facts_);
  if (audience.trace) audience.trace->write(text_bytes(trace_header(race_.player())));
}

void LiveRace::step(Keys keys) {
  race_.step(keys);
  if (audience_.trace) audience_.trace->write(text_bytes(trace_row(race_.player())));
  audience_.best_laps->watch(race_);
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
  if (toggles.hud) hud().draw(display, *audience_.best_laps);
  if (toggles.hud && toggles.classes) hud().draw_legend(display, toggles.telemetry ? 294 : 14);
  if (toggles.telemetry) show_telemetry(display, race_.player(), view_.value().eye(toggles));
  if (toggles.editor) edit_parameters(display, race_);
  return view_.value().painting(toggles, audience_.best_laps->ghost(), display.aspect(), ahead);
}

}  // namespace paddock::drive
