#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "drive/options.h"
#include "drive/window.h"
#include "paddock/base/error.h"
#include "paddock/driving/autopilot.h"
#include "paddock/formats/run/run_file.h"
#include "paddock/images/codecs.h"
#include "paddock/output/output_file.h"
#include "play/game_pack.h"
#include "play/program.h"
#include "system/process.h"

namespace paddock::drive {
namespace {

pdk::Scene default_track(const play::GamePack& game) {
  if (const auto tracks = game.scenes_with(PDK_HAS_COURSE); !tracks.empty()) return game.pack().scene(tracks[0]);
  std::optional<pdk::Scene> most_solid;
  for (std::uint32_t i = 0; i < pdk_scene_count(game.pack()); ++i) {
    pdk::Scene scene = game.pack().scene(i);
    if (!most_solid || pdk_count(scene, PDK_TRIANGLES) > pdk_count(*most_solid, PDK_TRIANGLES)) most_solid = scene;
  }
  if (!most_solid || pdk_count(*most_solid, PDK_TRIANGLES) == 0) {
    throw Error(
        "it holds no track: none of the scenes that `paddock ls --scenes` lists has a solid face. A model becomes a "
        "track with `paddock pack --rules level`");
  }
  return *most_solid;
}

std::optional<pdk::Scene> chosen_kart(const play::GamePack& game, const Options& options) {
  if (!options.kart.empty()) return game.pack().scene(game.find(options.kart));
  const std::vector<std::uint32_t> karts = game.scenes_with(PDK_HAS_KART);
  return karts.empty() ? std::nullopt : std::optional(game.pack().scene(karts[0]));
}

std::optional<Run> run_to_replay(const Options& options) {
  if (options.replay.empty()) return std::nullopt;
  RunFile file = read_run(read_file(to_path(options.replay)), options.replay);
  for (const std::string& warning : file.warnings) play::print_warning(warning);
  if (options.handling && options.handling != file.run.setup.vehicle.handling)
    play::print_warning("--handling has no effect on a replay, which has its own");
  if (options.laps > 0) file.run.setup.laps = options.laps;
  return std::move(file.run);
}

std::string result_text(const Racer& racer, bool json) {
  const std::vector<double>& times = racer.lap_times();
  const std::uint32_t respawns = racer.status().respawns;
  if (json)
    return nlohmann::ordered_json{{"finished", racer.has_finished()}, {"lap_times", times}, {"respawns", respawns}}
               .dump() +
           "\n";
  return fmt::format(
      "{}: {}{}, {}\n", racer.has_finished() ? "Finished" : "Not finished", count_of(times.size(), "lap"),
      times.empty() ? "" : fmt::format(" ({:.3f} s)", fmt::join(times, ", ")), count_of(respawns, "respawn"));
}

std::string why_stuck(const Racer& racer, bool autopilot) {
  const vec3 at = racer.status().pose.position;
  return fmt::format("stuck at ({:.0f}, {:.0f}, {:.0f}): {}\n", at.x, at.y, at.z,
                     !autopilot           ? "nobody is driving; add --autopilot"
                     : racer.has_course() ? fmt::format("no way on from gate {}", racer.status().race.gate)
                                          : "the scene has no course to follow");
}

std::unique_ptr<OutputFile> output_for(const std::string& path, FileKind kind, const Options& options) {
  if (path.empty()) return nullptr;
  Sources sources{{to_path(options.pack)}};
  if (!options.replay.empty()) sources.given.push_back(to_path(options.replay));
  return std::make_unique<OutputFile>(to_path(path), kind, Force::not_offered, sources);
}

}  // namespace

int run_drive(const Options& options) {
  const play::GamePack game(to_path(options.pack));
  const std::optional<Run> run = run_to_replay(options);
  const std::string name = options.scene.empty() && run ? run->scene : options.scene;
  const Track track(name.empty() ? default_track(game) : game.pack().scene(game.find(name)));
  const std::optional<pdk::Scene> kart_scene = chosen_kart(game, options);
  const pdk_scene* kart = kart_scene ? static_cast<const pdk_scene*>(*kart_scene) : nullptr;
  const auto screenshot = output_for(options.screenshot, {"a PNG", is_png}, options);
  const auto record = output_for(options.record, {"a recorded run", is_run}, options);
  const auto trace = output_for(options.trace, {"a trace", is_trace}, options);
  if (trace) trace->write(text_bytes(trace_header()));

  std::optional<Replay> replay;
  std::optional<Racer> driven;
  if (run) replay.emplace(track, *run, kart);
  if (!run)
    driven.emplace(track,
                   RaceSetup{setup_for(options.handling.value_or(default_handling(track)), track, kart), options.laps});
  const Racer& racer = replay ? replay->racer() : *driven;
  Autopilot pilot;
  bool autopilot = options.autopilot;
  const auto step = [&](Keys keys) {
    if (replay && replay->is_over()) return false;
    if (driven) driven->hold(autopilot ? pilot.choose(racer) : keys);
    driven ? driven->step() : replay->step();
    if (trace) trace->write(text_bytes(trace_row(racer)));
    return true;
  };

  const bool headless = options.headless || (replay && !has_display());
  const auto is_stuck = [&] { return headless && driven && !racer.has_finished() && racer.is_stuck(); };
  while (headless && !(driven && racer.has_finished()) && !is_stuck()) {
    if ((options.seconds > 0 && racer.seconds() >= options.seconds) || !step(0)) break;
  }
  if (is_stuck()) write_text(stderr, why_stuck(racer, autopilot));
  if (!headless || screenshot) {
    Display display(game.pack(), track.scene(), kart);
    display.from_above = options.from_above;
    display.shows_classes = display.shows_classes || options.classes;
    if (!headless) play_in_window(racer, display, autopilot, step);
    if (screenshot) screenshot->write(encode_png(pixels_of(display.draw(racer))));
  }
  if (record) record->write(text_bytes(write_run(run_of(racer))));
  for (OutputFile* file : {screenshot.get(), record.get(), trace.get()}) {
    if (file) file->commit();
  }
  play::print_result(result_text(racer, options.json));
  return is_stuck() ? 1 : 0;
}

}  // namespace paddock::drive
