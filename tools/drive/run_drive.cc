#include <fmt/core.h>

#include <variant>
#include "drive/garage.h"
#include "drive/options.h"
#include "drive/race_screen.h"
#include "drive/result.h"
#include "paddock/base/error.h"
#include "paddock/driving/run_file.h"
#include "paddock/io/encoding.h"
#include "paddock/scene/id_pattern.h"
#include "play/outputs.h"
#include "play/program.h"
#include "play/recorded_race.h"
#include "system/process.h"

namespace paddock::drive {
namespace {

constexpr FileKind kRunKind{"a run", [](const Source& file) { return is_run(file.head()); }};
constexpr FileKind kTraceKind{"a trace", [](const Source& file) { return is_trace(file.head()); }};

std::optional<Run> run_in(const std::string& path) {
  if (path.empty()) return std::nullopt;
  RunFile file = read_run(decode_text(text_bytes(decode_ascii_of(read_file(to_path(path)))), kUtf8Only, path), path);
  for (const std::string& warning : file.warnings) play::print_warning(warning);
  return std::move(file.run);
}

/// What a ghost is made from.
using Rival = std::variant<Run, RecordedRace>;

std::optional<Rival> rival_in(const std::string& path) {
  if (path.empty()) return std::nullopt;
  std::optional<RecordedRace> recorded = play::read_recorded_race(path);
  return recorded ? Rival(std::move(*recorded)) : Rival(run_in(path).value());
}

/// Empty if it does not say.
const std::string& track_of(const Rival& rival) {
  return std::holds_alternative<Run>(rival) ? std::get<Run>(rival).scene : std::get<RecordedRace>(rival).track;
}

/// Readers disagree on how a replay stores heights, so a wrong one should not pass without a word.
bool lies_near_the_ground(const RecordedRace& race, const Track& track) {
  constexpr float kMetresAbove = 2, kMetresBelow = 3;
  std::size_t near = 0, all = 0;
  for (const std::vector<TimedPose>& poses : race.drivers) {
    for (const TimedPose& timed : poses) {
      const vec3 top = (timed.pose.position + kUp * kMetresAbove) * track.metre();
      near += track.scene().cast_ray(to_pdk(top), to_pdk(-kUp), (kMetresAbove + kMetresBelow) * track.metre()) ? 1 : 0;
    }
    all += poses.size();
  }
  return 2 * near >= all;
}

/// One run of the program: its races, and the files that it writes of the last.
class Drive {
 public:
  explicit Drive(const Options& options)
      : options_(options),
        lineup_(options.lineup),
        toggles_(options.toggles),
        data_(play::GameData::open(options.input, options.region, options.mods, options.rules)),
        run_(run_in(options.replay)),
        outputs_(data_->sources(), {options.replay, options.ghost}, options.force),
        screenshot_(outputs_.open(options.screenshot, play::kScreenshotKind)),
        record_(outputs_.open(options.record, kRunKind)),
        trace_(outputs_.open(options.trace, kTraceKind)),
        audio_(outputs_.open(options.audio, play::kRecordingKind)) {
    const std::optional<Rival> rival = rival_in(options.ghost);
    if (run_ && lineup_.track.empty()) lineup_.track = run_->scene;
    if (rival && lineup_.track.empty()) lineup_.track = track_of(*rival);
    choose_scenes(rival);
  }

  int run_headless() {
    if (screenshot_) display_.emplace();
    if (audio_) mixer_.emplace(*audio_);
    begin_race();
    if (audio_ && live_->is_silent())
      play::print_warning("there are no sounds to hear; `paddock pack --sounds` adds them");
    Race& race = live_->race();
    while (!race.is_over() && !(options_.seconds > 0 && race.player().seconds() >= options_.seconds)) live_->step(0);
    const bool is_stuck = !race.is_replay() && !race.player().has_finished() && race.player().is_stuck();
    if (is_stuck) write_text(stderr, why_stuck(race));
    // Letters and panels settle in the first frames.
    for (int frame = 0; frame < 3 && display_; ++frame) {
      display_->begin();
      display_->finish(live_->show(toggles_));
    }
    finish();
    return is_stuck ? 1 : 0;
  }

  int run_in_window() {
    play::Window window(display_.emplace(), options_.full_screen);
    mixer_.emplace();

    for (Next next = starts_in_garage() ? Next::garage : Next::again; next != Next::quit;) {
      if (next == Next::garage) {
        if (live_) live_->end_sound();
        if (!visit_garage(*data_, lineup_, window, *display_)) break;
      }
      // What has been tuned stays, so that it can be timed from the start.
      const Parameters tuned = next == Next::again && live_ ? live_->race().player().parameters() : Parameters();
      begin_race();
      for (std::size_t i = 0; i < tuned.size(); ++i) {
        if (tuned[i] != live_->race().player().parameters()[i])
          live_->race().set_parameter(tuned[i].first, tuned[i].second);
      }
      next = play_race(*live_, window, *display_, toggles_);
    }
    finish();
    return 0;
  }

 private:
  bool starts_in_garage() const {
    return options_.lineup.track.empty() && !options_.autopilot && !options_.headless && !run_ &&
           options_.ghost.empty();
  }

  void choose_scenes(const std::optional<Rival>& rival) {
    const std::vector<play::ListedScene> tracks = data_->of_kind(SceneKind::track);
    if (tracks.empty() && lineup_.track.empty()) {
      throw Error(
          "it holds no track: none of the scenes that `paddock ls --scenes` lists has a solid face. A model becomes a "
          "track with `paddock pack --rules level`");
    }
    lineup_.track = lineup_.track.empty() ? tracks[0].id : data_->find(lineup_.track).id;
    if (!lineup_.vehicle.empty()) lineup_.vehicle = data_->find(lineup_.vehicle).id;
    const std::vector<play::ListedScene> riders = data_->of_kind(SceneKind::character);
    if (riders.empty() && !lineup_.rider.empty() && lineup_.rider != "none")
      throw Error("it holds no character to be the --rider; `paddock pack --all` adds a game's");
    if (lineup_.rider.empty() && !riders.empty()) lineup_.rider = riders[0].id;
    if (!lineup_.rider.empty()) lineup_.rider = lineup_.rider == "none" ? "" : data_->find(lineup_.rider).id;
    // The garage says itself what is wrong with a track.
    if (starts_in_garage()) return;
    const play::LoadedScene loaded = data_->load(lineup_.track);
    const Track track(loaded.scene);
    if (lineup_.vehicle.empty()) lineup_.vehicle = usual_vehicle(*data_, default_handling(track));
    if (lineup_.opponents > 0 && !pdk_get_course(loaded.scene))
      play::print_warning("there are no opponents on a track without a course");
    if (run_) adapt_run(track);
    if (rival) make_ghost(*rival, track);
  }

  void make_ghost(const Rival& rival, const Track& track) {
    const std::string& its_track = track_of(rival);
    if (!its_track.empty() && !IdPattern(its_track).matches(lineup_.track) &&
        data_->find(its_track).id != lineup_.track)
      throw Error(options_.ghost, fmt::format("it was driven on {}, and not on {}", its_track, lineup_.track));
    Ghost& ghost = ghosts_[{lineup_.track, lineup_.handling}];
    if (const Run* run = std::get_if<Run>(&rival)) {
      const std::optional<play::LoadedScene> vehicle = load_if_possible(*data_, lineup_.vehicle);
      ghost.watch(Replay(track, *run, scene_of(vehicle)));
      if (!ghost.lap_seconds()) play::print_warning(options_.ghost + " has no whole lap, so there is no ghost");
      return;
    }
    const auto& race = std::get<RecordedRace>(rival);
    for (const std::vector<TimedPose>& poses : race.drivers) ghost.watch(track, poses);
    if (!lies_near_the_ground(race, track))
      play::print_warning(options_.ghost + ": most of it does not lie near this track's ground");
    if (!ghost.lap_seconds())
      play::print_warning(options_.ghost +
                          " has no whole lap through this track's gates, so the ghost is a part of one");
  }

  void adapt_run(const Track& track) {
    RaceSetup& setup = run_->setup;
    if (lineup_.handling && lineup_.handling != setup.vehicle.handling)
      play::print_warning("--handling has no effect on a replay, which has its own");
    if (lineup_.speed_class)
      play::print_warning("--speed-class has no effect on a replay, which has its own parameters");
    if (lineup_.laps > 0) setup.laps = lineup_.laps;
    if (setup.start &&
        !track.scene().cast_ray(to_pdk(setup.start->position + kUp * track.metre()), to_pdk(-kUp), INFINITY))
      play::print_warning(fmt::format("{}: {} has no ground under the start", options_.replay, lineup_.track));
  }

  void begin_race() {
    if (live_) {
      live_.reset();
      trace_.reset();
      trace_ = outputs_.open(options_.trace, kTraceKind);
    }
    live_.emplace(*data_, lineup_, run_,
                  LiveRace::Audience{display_ ? &*display_ : nullptr, mixer_ ? &*mixer_ : nullptr, trace_.get(),
                                     &ghosts_[{lineup_.track, lineup_.handling}]});
    live_->race().autopilot = options_.autopilot;
    if (display_ && live_->is_bare()) toggles_.classes = true;
  }

  void finish() {
    if (screenshot_) {
      screenshot_->write(play::encode_screenshot(pixels_of(display_->frame())));
      screenshot_->commit();
    }
    if (!live_) return;
    if (record_) record_->write(text_bytes(write_run(run_of(live_->race().player()))));
    if (mixer_) mixer_->finish();
    for (OutputFile* file : {record_.get(), trace_.get(), audio_.get()}) {
      if (file) file->commit();
    }
    play::print_result(result_text(live_->race(), options_.json));
  }

  const Options& options_;
  Lineup lineup_;
  Toggles toggles_;
  std::unique_ptr<play::GameData> data_;
  std::optional<Run> run_;
  play::Outputs outputs_;
  std::unique_ptr<OutputFile> screenshot_, record_, trace_, audio_;
  std::map<std::pair<std::string, std::optional<Handling>>, Ghost> ghosts_;
  std::optional<play::Display> display_;
  std::optional<play::Mixer> mixer_;
  std::optional<LiveRace> live_;
};

}  // namespace

int run_drive(const Options& options) {
  play::check_are_distinct({options.screenshot, options.record, options.trace, options.audio});
  Drive drive(options);
  return options.headless || (!options.replay.empty() && !play::has_screen()) ? drive.run_headless()
                                                                              : drive.run_in_window();
}

}  // namespace paddock::drive
