#include <fmt/core.h>

#include <variant>
#include "drive/garage.h"
#include "drive/options.h"
#include "drive/race_screen.h"
#include "drive/result.h"
#include "drive/saved_lineup.h"
#include "drive/test_ground.h"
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
    if (options.boosters) lineup_.boosters = *options.boosters;
    const std::optional<Rival> rival = rival_in(options.ghost);
    if (run_ && lineup_.track.empty()) lineup_.track = run_->scene;
    if (rival && lineup_.track.empty()) lineup_.track = track_of(*rival);
    choose_scenes(rival);
  }

  int run_headless() {
    if (screenshot_) display_.emplace();
    if (audio_) mixer_.emplace(*audio_).switches = options_.sound;
    begin_race(display_ ? &*display_ : nullptr, mixer_ ? &*mixer_ : nullptr);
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
    finish(display_ ? &*display_ : nullptr);
    return is_stuck ? 1 : 0;
  }

  void run_in_window(play::Desktop& desktop) {
    // Its sounds must not outlive the desktop's mixer, even after an error.
    const auto silence = [](Drive* drive) { drive->live_.reset(); };
    const std::unique_ptr<Drive, decltype(silence)> guard(this, silence);
    const std::string game = play::lasting_path(options_.input);
    best_laps_.keep_in(user_data_folder() / "laps");
    bool has_vehicle = !starts_in_garage() || take_saved_choices(desktop.saved, game);

    for (Next next = starts_in_garage() ? Next::garage : Next::again; next != Next::quit;) {
      if (next == Next::garage) {
        if (live_) live_->end_sound();
        const bool races = visit_garage(*data_, lineup_, std::exchange(has_vehicle, true), desktop);
        save_lineup(desktop.saved, game, lineup_);
        if (!races) break;
      }

      // What has been tuned stays, so that it can be timed from the start.
      const Parameters tuned = next == Next::again && live_ ? live_->race().player().parameters() : Parameters();
      begin_race(&desktop.display, &desktop.mixer);
      for (std::size_t i = 0; i < tuned.size(); ++i) {
        if (tuned[i] != live_->race().player().parameters()[i])
          live_->race().set_parameter(tuned[i].first, tuned[i].second);
      }
      next = play_race(*live_, desktop, toggles_);
    }
    finish(&desktop.display);
  }

 private:
  /// For the garage: the last visit's choices, or else a race on a track that the game's own menus offer. Flags come
  /// before both. Returns whether the vehicle is settled.
  bool take_saved_choices(const SavedFile& file, const std::string& game) {
    constexpr int kFirstOpponents = 3;
    Lineup usual{.track = lineup_.track, .rider = lineup_.rider};
    const std::vector<play::ListedScene> tracks = data_->of_kind(SceneKind::track);
    const auto listed = std::ranges::find_if(
        tracks, [](const play::ListedScene& track) { return track.has_course && !track.menu.mode.empty(); });
    if (listed != tracks.end()) std::tie(usual.track, usual.opponents) = std::pair(listed->id, kFirstOpponents);

    const Lineup given = std::exchange(lineup_, read_lineup(file.read(), game, *data_, usual));
    if (!given.vehicle.empty()) lineup_.vehicle = given.vehicle;
    if (!options_.lineup.rider.empty()) lineup_.rider = given.rider;
    if (given.laps > 0) lineup_.laps = given.laps;
    if (options_.has_opponents) lineup_.opponents = given.opponents;
    if (options_.boosters) lineup_.boosters = *options_.boosters;
    if (given.handling) lineup_.handling = given.handling;
    if (given.speed_class) lineup_.speed_class = given.speed_class;
    return !lineup_.vehicle.empty();
  }

  bool starts_in_garage() const {
    return options_.lineup.track.empty() && !options_.autopilot && !options_.headless && !run_ &&
           options_.ghost.empty();
  }

  std::string track_named(const std::string& name) const {
    return same_ignoring_case(name, kTestGround) ? std::string(kTestGround) : data_->find(name).id;
  }

  void choose_scenes(const std::optional<Rival>& rival) {
    const std::vector<play::ListedScene> tracks = data_->of_kind(SceneKind::track);
    if (tracks.empty() && starts_in_garage() && !vehicles_in(*data_).empty()) lineup_.track = kTestGround;
    if (tracks.empty() && lineup_.track.empty()) {
      throw Error(
          "it holds no track: none of the scenes that `paddock ls --scenes` lists has a solid face. A model becomes a "
          "track with --rules level, here or in `paddock pack`");
    }
    lineup_.track = lineup_.track.empty() ? tracks[0].id : track_named(lineup_.track);
    if (!lineup_.vehicle.empty()) lineup_.vehicle = data_->find(lineup_.vehicle).id;
    const std::vector<play::ListedScene> riders = data_->of_kind(SceneKind::character);
    if (riders.empty() && !lineup_.rider.empty() && lineup_.rider != "none")
      throw Error("it holds no character to be the --rider; `paddock pack --all` adds a game's");
    if (lineup_.rider.empty() && !riders.empty()) lineup_.rider = riders[0].id;
    if (!lineup_.rider.empty()) lineup_.rider = lineup_.rider == "none" ? "" : data_->find(lineup_.rider).id;
    // The garage says itself what is wrong with a track.
    if (starts_in_garage()) return;
    const play::LoadedScene loaded = load_track(*data_, lineup_);
    const Track track(loaded.scene);
    if (lineup_.vehicle.empty()) lineup_.vehicle = usual_vehicle(*data_, default_handling(track));
    if (lineup_.opponents > 0 && !pdk_get_course(loaded.scene))
      play::print_warning("there are no opponents on a track without a course");
    if (lineup_.laps > 1 && !run_ && has_one_lap_only(track))
      play::print_warning("--laps has no effect on a point-to-point track, which has one");
    if (options_.boosters && (run_ || lineup_.handling.value_or(default_handling(track)) != Handling::kartrider))
      play::print_warning("--boosters has no effect on a replay, or on any handling but kartrider");
    if (run_) adapt_run(track);
    if (rival) best_laps_.set_rival(lineup_.track, ghost_of(*rival, track));
  }

  Ghost ghost_of(const Rival& rival, const Track& track) {
    const std::string& its_track = track_of(rival);
    if (!its_track.empty() && !IdPattern(its_track).matches(lineup_.track) && track_named(its_track) != lineup_.track)
      throw Error(options_.ghost, fmt::format("it was driven on {}, and not on {}", its_track, lineup_.track));
    Ghost ghost;
    if (const Run* run = std::get_if<Run>(&rival)) {
      const std::optional<play::LoadedScene> vehicle = load_if_possible(*data_, lineup_.vehicle);
      ghost.watch(Replay(track, *run, scene_of(vehicle)));
      if (!ghost.lap_seconds()) play::print_warning(options_.ghost + " has no whole lap, so there is no ghost");
      return ghost;
    }
    const auto& race = std::get<RecordedRace>(rival);
    for (const std::vector<TimedPose>& poses : race.drivers) ghost.watch(track, poses);
    if (!lies_near_the_ground(race, track))
      play::print_warning(options_.ghost + ": most of it does not lie near this track's ground");
    if (!ghost.lap_seconds())
      play::print_warning(options_.ghost +
                          " has no whole lap through this track's gates, so the ghost is a part of one");
    return ghost;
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

  void begin_race(play::Display* display, play::Mixer* mixer) {
    if (live_) {
      live_.reset();
      trace_.reset();
      trace_ = outputs_.open(options_.trace, kTraceKind);
    }
    live_.emplace(*data_, lineup_, run_, LiveRace::Audience{display, mixer, trace_.get(), &best_laps_});
    live_->race().autopilot = options_.autopilot;
    if (display && live_->is_bare()) toggles_.classes = true;
  }

  void finish(const play::Display* display) {
    if (screenshot_) {
      screenshot_->write(play::encode_screenshot(pixels_of(display->frame())));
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

  Options options_;
  Lineup lineup_;
  Toggles toggles_;
  std::unique_ptr<play::GameData> data_;
  std::optional<Run> run_;
  play::Outputs outputs_;
  std::unique_ptr<OutputFile> screenshot_, record_, trace_, audio_;
  BestLaps best_laps_;
  // Only a headless run has its own.
  std::optional<play::Display> display_;
  std::optional<play::Mixer> mixer_;
  std::optional<LiveRace> live_;
};

}  // namespace

int run_drive(const Options& options) {
  play::check_are_distinct({options.screenshot, options.record, options.trace, options.audio});
  if (options.input.empty() && (options.headless || !play::has_screen())) play::require_input(options.input);
  std::optional<Drive> drive;
  if (!options.input.empty()) drive.emplace(options);
  if (options.headless || (!options.replay.empty() && !play::has_screen())) return drive.value().run_headless();

  bool has_played = false;
  const auto open = [&](const std::string& path) {
    // What is said of the first game means nothing in another.
    Options other = has_played ? Options{.record = options.record,
                                         .trace = options.trace,
                                         .screenshot = options.screenshot,
                                         .json = options.json,
                                         .force = options.force}
                               : options;
    other.input = path;
    drive.emplace(other);
  };
  play::Desktop desktop("drive", options.full_screen, options.sound);
  desktop.play_games("Paddock", options.input, open, [&] {
    has_played = true;
    drive.value().run_in_window(desktop);
  });
  return 0;
}

}  // namespace paddock::drive
