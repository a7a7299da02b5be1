// The autopilot has three parts. A racing line says where to go and how fast. keys_for() follows that line by pure
// pursuit, in one of a few styles. And several times a second each likely style is tried on a copy of the vehicle, so
// that no model of the handling is needed: the style that gains the most metres for the least harm is kept.
#include "paddock/driving/autopilot.h"

#include <algorithm>

#include "paddock/driving/autopilot_settings.h"

namespace paddock::drive {
namespace {

constexpr SteeringSettings kSteering;
constexpr TrialSettings kTrial;
constexpr RecoverySettings kRecovery;

int frames_in(int ms, int frame_ms) { return std::max(1, (ms + frame_ms / 2) / frame_ms); }

/// Pure pursuit of a point ahead, allowing for how far the vehicle must point inwards to turn.
Keys keys_for(const Status& status, const Abilities& can, PlaceOnLine place, const Autopilot::Style& style, Keys held) {
  const RacingLine::Point& point = place.line->points[place.point];
  const vec3 position = status.pose.position;
  const float speed = glm::length(level(status.velocity));
  const float reach = kSteering.least_reach * can.metre + style.foresight * speed;
  vec3 way = level(place.line->at(point.distance + reach, place.point) - position);
  way += glm::cross(kUp, way) * (style.offset * can.metre / reach);

  // The arc through the aim has the curvature 2 sin(error) / reach.
  const bool rolls = speed > kSteering.rolling_speed * can.top_speed && status.speed() > 0;
  const vec3 course = rolls ? status.velocity : status.pose.forward;
  const float error = angle_between(course, way);
  const float turn = 2 * std::max(speed, kSteering.least_turning_speed * can.top_speed) *
                     std::sin(std::clamp(error, -kSteering.largest_error, kSteering.largest_error)) / reach;
  const float slide =
      std::clamp(turn * speed * can.slide / point.grip, -kSteering.largest_slide, kSteering.largest_slide);
  const bool is_in_a_drift = style.drifts && std::abs(turn) > kSteering.least_drifting_turn;
  const float slide_error = (is_in_a_drift ? std::copysign(kSteering.drifting_slide, turn) : slide) -
                            angle_between(course, status.pose.forward);
  const float wanted_rate = turn + (can.slide > 0 ? kSteering.slide_gain * slide_error : 0);
  const float excess_rate = can.is_board ? -kSteering.board_gain * wanted_rate : status.yaw_rate - wanted_rate;

  const float safe_share = std::max(kSteering.crawling_speed, 2 - kSteering.slowing_per_radian * std::abs(error));
  const float wanted_speed =
      point.needs_speed ? 2 * can.top_speed : std::min(point.speed * kPaces.at(style.pace), can.top_speed * safe_share);
  const bool throttles = speed < wanted_speed || !rolls;
  const bool brakes = !throttles && speed > kSteering.braking_margin * wanted_speed;
  // The key must come up before it can fire another booster.
  const bool boosts = style.boosts && throttles && (status.is_boosting || (held & bit_of(Key::item)) == 0);
  // A drift begins with any steering, so the key is down only while that leads into the bend.
  const bool drifts = is_in_a_drift && excess_rate * turn < 0;
  return bit_of(Key::throttle, throttles) | bit_of(Key::brake, brakes) | bit_of(Key::item, boosts) |
         bit_of(Key::drift, drifts) | bit_of(Key::left, excess_rate < -kSteering.dead_band) |
         bit_of(Key::right, excess_rate > kSteering.dead_band);
}

/// The boosters that it has, and the part of one in its gauge, as far as it has room for them.
float charge_of(const Status& status) {
  return status.gauge ? std::min(static_cast<float>(status.boosters) + *status.gauge, float{PDK_KR_BOOSTER_SLOTS}) : 0;
}

/// Metres to the left of the line at which the handiest item box within `reach` stands.
std::optional<float> offset_of_a_box(const Track& track, PlaceOnLine place, float reach) {
  const std::vector<RacingLine::Point>& points = place.line->points;
  std::optional<float> best;
  for (const vec3 box : track.item_boxes()) {
    if (glm::distance(box, points[place.point].position) > reach) continue;
    for (std::size_t i = place.point;
         i + 1 < points.size() && points[i].distance < points[place.point].distance + reach; ++i) {
      const vec3 leg = level(points[i + 1].position - points[i].position), gap = box - points[i].position;
      const float along = glm::dot(gap, leg);
      if (along < 0 || along >= glm::dot(leg, leg) || glm::length(gap) > 2 * kTrial.furthest_box * track.metre())
        continue;
      const float offset = glm::dot(gap, glm::normalize(glm::cross(kUp, leg))) / track.metre();
      if (std::abs(offset) < std::abs(best.value_or(kTrial.furthest_box))) best = offset;
    }
  }
  return best;
}

struct Outcome {
  float score = 0;  ///< Metres gained, less the harm.
  bool is_unharmed = true;
  bool meets_a_rival = false;
};

Outcome try_style(const Racer& racer, const Abilities& can, PlaceOnLine place, const Autopilot::Style& style,
                  std::span<const Status* const> rivals) {
  const std::unique_ptr<Vehicle> vehicle = racer.vehicle().copy();
  const Status& status = vehicle->status();
  const RacingLine& line = *place.line;
  const float start = line.points[place.point].distance;
  const int frames = frames_in(kSteering.every_ms, racer.frame_ms());
  const int turns = kTrial.length_ms / (frames * racer.frame_ms()) + 1;
  Keys held = racer.keys();
  float harm = 0, gained = 0, crowding = 0, earned = 0;
  for (int turn = 0; turn < turns; ++turn) {
    const Keys keys = keys_for(status, can, place, style, held);
    for_each_change(std::exchange(held, keys), keys, [&](Key key, bool down) { vehicle->press(key, down); });
    std::uint32_t events = 0;
    const float charge = charge_of(status);
    for (int frame = 0; frame < frames; ++frame) {
      vehicle->step(racer.frame_ms());
      events |= status.events;
      if (status.crash > 0) harm += kTrial.touch_harm + kTrial.harm_per_crash_speed * status.crash / can.metre;
    }
    earned += kTrial.booster_worth * std::max(charge_of(status) - charge, 0.0F);
    place.point = line.nearest(status.pose.position, place.point);
    const RacingLine::Point& point = line.points[place.point];
    const float share_left = static_cast<float>(turns - turn) / static_cast<float>(turns);
    gained = (point.distance - start) / can.metre;
    const bool has_fallen =
        status.ground_class != PDK_NONE && status.pose.position.y < point.position.y - kTrial.fall_depth * can.metre;
    if ((events & PDK_RESPAWNED) != 0 || has_fallen || !line.agrees_with(place.point, status.race.gate))
      return {.score = gained - harm - kTrial.ruin_harm - kTrial.ruin_harm * share_left, .is_unharmed = false};
    if (!status.has_control || (events & PDK_WARPED) != 0)
      return {.score = gained - harm + kTrial.arrival_reward * share_left, .is_unharmed = harm == 0};
    const float astray = glm::length(level(point.position - status.pose.position)) / can.metre;
    harm += kTrial.harm_per_metre_astray * std::max(astray - kTrial.free_distance, 0.0F);

    const float seconds = static_cast<float>((turn + 1) * frames * racer.frame_ms()) / 1000;
    if (seconds >= kTrial.rival_horizon) continue;
    for (const Status* rival : rivals) {
      const vec3 gap = rival->pose.position + rival->velocity * seconds - status.pose.position;
      if (glm::length(gap) < kTrial.rival_distance * can.half_size.y && glm::dot(gap, status.velocity) > 0)
        crowding += kTrial.rival_harm;
    }
  }
  return {.score = gained + earned - harm - crowding,
          .is_unharmed = harm < kTrial.bearable_harm,
          .meets_a_rival = crowding != 0};
}

}  // namespace

bool Autopilot::has_lost_the_line(const Racer& racer) const {
  const Status& status = racer.status();
  if (!place_.line || must_plan_ || status.respawns != respawns_) return true;
  if (status.ground_class == PDK_NONE || racer.seconds() < found_at_ + kRecovery.least_seconds_on_a_line) return false;
  const vec3 gap = place_.line->points[place_.point].position - status.pose.position;
  return !place_.line->agrees_with(place_.point, status.race.gate) ||
         glm::length(gap * vec3(1, kRecovery.weight_of_height, 1)) > kRecovery.lost_distance * can_.metre ||
         (place_.line->end != Plan::End::no_way_on && place_.point + 1 == place_.line->points.size());
}

void Autopilot::find_line(const Racer& racer) {
  const float reach = must_plan_ ? kRecovery.line_reach_when_stuck : kRecovery.line_reach;
  const std::optional<PlaceOnLine> known = lines_->find(racer.track(), racer.vehicle(), reach * can_.metre);
  place_ = known ? *known : lines_->plan(racer.track(), racer.vehicle());
  lines_tried_ = racer.seconds_without_progress() < racer.seconds() - found_at_ ? 0 : lines_tried_ + 1;
  respawns_ = racer.status().respawns;
  found_at_ = racer.seconds();
  must_plan_ = false;
}

void Autopilot::choose_style(const Racer& racer, std::span<const Status* const> rivals) {
  std::optional<Outcome> best;
  const auto consider = [&](Style style) {
    Outcome outcome = try_style(racer, can_, place_, style, rivals);
    outcome.score -= kTrial.harm_per_metre_of_offset * std::abs(style.offset);
    if (best && outcome.score <= best->score) return;
    best = outcome;
    style_ = style;
  };
  const Style before = style_;
  const auto leaps = [](const RacingLine::Point& point) { return point.needs_speed; };
  const std::span ahead = std::span(place_.line->points).subspan(place_.point);
  // A leap may need them all.
  const bool may_boost = racer.status().boosters > 0 && (leaps(ahead.front()) || std::ranges::none_of(ahead, leaps));
  const bool is_on_a_straight = ahead.front().speed > kTrial.boosting_speed * can_.top_speed;

  // Going on as before, and one pace faster, are always tried. The others are tried only where those fall short.
  consider({before.pace, before.foresight, before.offset, before.boosts && racer.status().is_boosting, before.drifts});
  consider({std::max(before.pace - 1, fastest_pace_)});
  if (may_boost && (leaps(ahead.front()) || ((fastest_pace_ == 0 || racer.status().gauge) && is_on_a_straight)))
    consider({.pace = style_.pace, .boosts = true});
  if (racer.status().gauge && racer.status().boosters < PDK_KR_BOOSTER_SLOTS) {
    const float reach = glm::length(racer.status().velocity) * kTrial.length_ms / 1000;
    if (const std::optional<float> offset = offset_of_a_box(racer.track(), place_, reach))
      consider({style_.pace, style_.foresight, *offset});
    if (!style_.drifts && !style_.boosts) consider({.pace = style_.pace, .drifts = true});
  }
  for (const float offset : {-kTrial.passing_offset, kTrial.passing_offset}) {
    if (best->meets_a_rival) consider({style_.pace, style_.foresight, offset});
  }
  for (int pace = fastest_pace_; pace < std::ssize(kPaces) && !best->is_unharmed; ++pace) {
    for (const float foresight : kTrial.foresights) consider({pace, foresight});
    for (const float offset : {-kTrial.dodging_offset, kTrial.dodging_offset})
      consider({pace, kTrial.dodging_foresight, offset});
  }
}

std::optional<Keys> Autopilot::get_unstuck(const Racer& racer) {
  const Status& status = racer.status();
  const double now = racer.seconds(), stalled = racer.seconds_without_progress();
  // One that has missed a gate may be unable to make the turn that leads back through it.
  const bool goes_in_circles = lines_tried_ > kRecovery.most_lines && stalled > kRecovery.circling_seconds;
  const bool backs_out_in_vain =
      stalled > kRecovery.patience && now > respawned_at_ + kRecovery.patience && now < reverse_until_;
  if (goes_in_circles || backs_out_in_vain) {
    lines_tried_ = 0;
    respawned_at_ = now;
    reverse_until_ = now;
    return bit_of(Key::respawn);
  }
  // Against a wall, a vehicle's own speed may be high while it goes nowhere.
  if (glm::distance(status.pose.position, moved_to_) > kRecovery.least_move * can_.metre || now < reverse_until_) {
    moved_at_ = now;
    moved_to_ = status.pose.position;
  }
  if (now > moved_at_ + (can_.is_board ? kRecovery.stuck_seconds_of_a_board : kRecovery.stuck_seconds))
    reverse_until_ = now + kRecovery.longest_reverse;
  if (now >= reverse_until_) return std::nullopt;
  if (status.speed() < -kRecovery.free_speed * can_.top_speed)
    reverse_until_ = std::min(reverse_until_, now + kRecovery.reverse_once_free);
  must_plan_ = true;
  // In reverse, steering away from the line turns the nose towards it.
  const RacingLine& line = *place_.line;
  const vec3 aim = line.at(line.points[place_.point].distance + kRecovery.reverse_aim * can_.metre, place_.point);
  const float error = angle_between(status.pose.forward, aim - status.pose.position);
  if (!can_.is_board) return bit_of(Key::brake) | bit_of(error < 0 ? Key::left : Key::right);
  // A board turns on the spot.
  if (std::abs(error) < kRecovery.turned_enough) reverse_until_ = now;
  return bit_of(Key::brake) | bit_of(error > 0 ? Key::left : Key::right);
}

Keys Autopilot::choose(const Racer& racer, std::span<const Status* const> rivals) {
  const Status& status = racer.status();
  if (!racer.has_course()) return 0;
  if (!status.has_control) {
    // The countdown is the time to plan.
    if (!place_.line && !racer.has_finished()) {
      can_ = racer.vehicle().abilities();
      find_line(racer);
    }
    moved_at_ = racer.seconds();
    frames_ = 0;
    return 0;
  }
  const int frames_to_a_turn = frames_in(kSteering.every_ms, racer.frame_ms());
  const int frame = frames_++;
  if (frame % frames_to_a_turn != 0) return racer.keys();
  if (place_.line) {
    place_.point = place_.line->nearest(status.pose.position, place_.point);
    if (const std::optional<Keys> keys = get_unstuck(racer)) return *keys;
  }
  can_ = racer.vehicle().abilities();
  const bool is_lost = has_lost_the_line(racer);
  if (is_lost) find_line(racer);
  // Racers take turns to think, so that no one frame is long.
  if (is_lost || (frame / frames_to_a_turn + racer.setup().slot) % (kTrial.every_ms / kSteering.every_ms) == 0) {
    if (place_.line->end == Plan::End::next_lap &&
        place_.line->distance_left(place_.point) < kRecovery.next_lap_distance * can_.metre)
      place_ =
          lines_->find(racer.track(), racer.vehicle(), kRecovery.line_reach_for_next_lap * can_.metre).value_or(place_);
    choose_style(racer, rivals);
  }
  // There is no way to another gate.
  if (place_.line->end == Plan::End::no_way_on &&
      place_.line->distance_left(place_.point) < kRecovery.stopping_distance * can_.metre) {
    moved_at_ = racer.seconds();
    return bit_of(Key::brake, status.speed() > can_.metre);
  }
  return keys_for(status, can_, place_, style_, racer.keys());
}

TestDrive test_drive(const Track& track) {
  TestDrive result{default_handling(track)};
  Racer racer(track, {setup_for(result.handling, track, nullptr)});
  Autopilot pilot;
  // The lap of a longer race, since the last one may end before the start line.
  while (racer.lap_times().empty() && !racer.is_stuck()) {
    const Status& status = racer.status();
    if (status.respawns == 0)
      std::tie(result.position, result.gate) = std::pair(status.pose.position, status.race.gate);
    racer.hold(pilot.choose(racer));
    racer.step();
    // A racer may pass the first gate of one way and take another, so only a gate that has been left forwards counts.
    if ((status.events & PDK_PASSED_GATE) != 0) result.gates_passed.insert(status.race.previous);
  }
  result.respawns = racer.status().respawns;
  if (!racer.lap_times().empty()) result.seconds = racer.lap_times().front();
  return result;
}

}  // namespace paddock::drive
