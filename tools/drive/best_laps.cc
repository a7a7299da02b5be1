#include "drive/best_laps.h"

#include <fmt/core.h>

#include "drive/saved_lap.h"
#include "paddock/io/hash.h"
#include "play/desktop.h"

namespace paddock::drive {
namespace {

constexpr int kLapVersion = 1;

/// A sum, as a pack and its game may have their faces in another order.
std::string hash_of(const Racer& player) {
  const Track& track = player.track();
  const pdk_scene* scene = track.scene();
  std::uint64_t sum = 0;
  for (std::uint32_t i = 0; i < pdk_count(scene, PDK_TRIANGLES); ++i) {
    const pdk_verdict& verdict = verdict_of(scene, i);
    const std::string kind = fmt::format("{} {} {}", verdict.tag, pdk_class_name(scene, verdict.material_class),
                                         pdk_string(scene, verdict.surface));
    sum += fast_hash(raw_bytes(std::span(pdk_triangle_at(scene, i)->corners)), fast_hash(text_bytes(kind)));
  }
  for (std::uint32_t i = 0; i < pdk_count(scene, PDK_GATES); ++i) {
    const std::array gate{track.middle_of_gate(i), from_pdk(pdk_gate_at(scene, i)->normal)};
    sum += fast_hash(raw_bytes(gate), i);
  }
  for (const vec3 box : track.item_boxes()) sum += fast_hash(raw_bytes(std::array{box}));
  if (player.status().skate_state) {
    for (std::uint32_t i = 0; const pdk_segment* segment = pdk_segment_at(track.rails(), i); ++i)
      sum += fast_hash(raw_bytes(std::array{segment->from, segment->to}));
  }
  return hex_of(sum);
}

}  // namespace

void BestLaps::set_rival(std::string track, Ghost ghost) {
  rival_track_ = std::move(track);
  rival_ = std::move(ghost);
}

BestLaps::Record& BestLaps::record_for(const std::string& conditions) {
  const std::string name = hex_of(fast_hash(text_bytes(conditions))) + ".json";
  Record& record =
      records_.try_emplace(name, Record{{folder_.empty() ? folder_ : folder_ / name, kLapVersion}}).first->second;
  record.ghost.watch(lap_in(record.file.read()));
  return record;
}

void BestLaps::look_up(const Racer& player) {
  const RaceSetup& setup = player.setup();
  parameters_ = player.parameters();
  std::string conditions =
      fmt::format("{} {} {} {} {}", track_hash_, name_of(setup.vehicle.handling), setup.vehicle.half_size.x,
                  setup.vehicle.half_size.y, kBoostersNames.at(number_of(setup.boosters)));
  // Such a lap includes the way from the grid to the line.
  if (setup.times_first_lap_from_signal) conditions += " from the signal";
  for (const auto& [name, value] : parameters_) conditions += fmt::format(" {}={}", name, value);
  own_ = &record_for(conditions);
  autopilots_ = &record_for(conditions + " autopilot");
}

void BestLaps::begin(const Race& race) {
  track_hash_ = folder_.empty() ? race.player().track().id() : hash_of(race.player());
  look_up(race.player());
  has_rival_ = rival_ && rival_track_ == race.player().track().id();
  lap_ = {};
  has_new_record_ = was_tuned_ = was_piloted_ = false;
}

void BestLaps::watch(const Race& race) {
  const Racer& player = race.player();
  if (!player.has_course()) return;
  if (player.parameters() != parameters_) {
    look_up(player);
    was_tuned_ = player.seconds() > 0;
  }
  was_piloted_ = was_piloted_ || (race.autopilot && player.status().has_control);
  lap_.watch(player);
  if ((player.status().events & PDK_ENDED_LAP) != 0) end_lap(race);
}

void BestLaps::end_lap(const Race& race) {
  const std::vector<TimedPose> lap = lap_.take_best_lap();
  if (has_rival_) rival_.value().watch(lap);
  Record& record = std::exchange(was_piloted_, false) ? *autopilots_ : *own_;
  has_new_record_ = false;
  // A lap in which the parameters changed belongs to no record.
  if (std::exchange(was_tuned_, false) || lap.empty()) return;

  // Another window may have done better.
  record.ghost.watch(lap_in(record.file.read()));
  const std::optional<double> before = record.ghost.lap_seconds();
  if (before && *before <= lap.back().seconds) return;
  record.ghost.watch(lap);
  has_new_record_ = before.has_value();
  if (race.is_replay() || folder_.empty()) return;
  play::save(record.file, {{"track", race.player().track().id()},
                           {"handling", name_of(race.player().setup().vehicle.handling)},
                           {"autopilot", &record == autopilots_},
                           {"seconds", lap.back().seconds},
                           {"poses", json_of_lap(lap)}});
}

const Ghost& BestLaps::ghost() const {
  if (has_rival_) return rival_.value();
  return own_->ghost.lap_seconds() ? own_->ghost : autopilots_->ghost;
}

std::string_view BestLaps::label() const { return has_rival_ ? "Ghost" : own_->ghost.lap_seconds() ? "Best" : "Auto"; }

}  // namespace paddock::drive
