#include "paddock/games/kartrider/curve.h"

#include <algorithm>

namespace paddock::kartrider {
namespace {

quat unit_quat(vec4 v) {
  const quat q(v.w, v.x, v.y, v.z);
  return glm::length(q) > 0 ? glm::normalize(q) : quat(1, 0, 0, 0);
}

/// With `is_early`, a key at exactly that time has not yet been reached.
vec4 key_value_at(const one_s::KeyList& list, double time, bool is_early) {
  if (!list.axes.empty()) {
    const vec3 v(key_value_at(list.axes[0], time, is_early).x, key_value_at(list.axes[1], time, is_early).x,
                 key_value_at(list.axes[2], time, is_early).x);
    if (list.kind == one_s::KeyKind::vector) return {v, 0};
    return as_vec4(glm::angleAxis(v.z, vec3(0, 0, 1)) * glm::angleAxis(v.y, vec3(0, 1, 0)) *
                   glm::angleAxis(v.x, vec3(1, 0, 0)));
  }
  if (list.keys.empty()) return vec4(0);
  const auto after = std::ranges::partition_point(
      list.keys, [&](const one_s::Key& key) { return is_early ? key.time < time : key.time <= time; });
  if (after == list.keys.begin()) return after->value;
  const one_s::Key& from = *std::prev(after);
  if (after == list.keys.end() || list.type == one_s::kStep || time == from.time) return from.value;
  if (time == after->time) return after->value;

  const auto s = static_cast<float>((time - from.time) / (after->time - from.time));
  if (list.kind == one_s::KeyKind::rotation)
    return as_vec4(glm::slerp(unit_quat(from.value), unit_quat(after->value), s));
  if (list.type != one_s::kCubic || list.kind == one_s::KeyKind::color) return glm::mix(from.value, after->value, s);
  const vec3 d = after->value - from.value;
  const vec3 a = from.slope_out;
  const vec3 b = after->slope_in;
  return {vec3(from.value) + s * (a + s * (3.0F * d - 2.0F * a - b + s * (a + b - 2.0F * d))), 0};
}

void add_key_times(const one_s::KeyList& list, std::vector<double>& times) {
  for (const one_s::Key& key : list.keys) times.push_back(key.time);
  for (const one_s::KeyList& axis : list.axes) add_key_times(axis, times);
}

bool is_in_order(const one_s::KeyList& list) {
  return std::ranges::is_sorted(list.keys, {}, &one_s::Key::time) && std::ranges::all_of(list.axes, is_in_order);
}

bool is_empty(one_s::TimeRange range) { return range.last <= range.first; }

/// The multiple of the longest period that the others miss by least, and that miss as a share of their cycles.
std::pair<double, double> nearest_period(std::span<const Curve> curves, double most_cycles) {
  constexpr double kRounding = 1e-9;
  double longest = 0, shortest = std::numeric_limits<double>::max();
  for (const Curve& curve : curves) {
    longest = std::max(longest, curve.period());
    if (curve.loops()) shortest = std::min(shortest, curve.period());
  }
  if (std::ranges::none_of(curves, &Curve::loops)) return {longest, 0};
  std::pair<double, double> best{longest, 1};
  for (int count = 1; count * longest <= most_cycles * shortest && best.second > 0; ++count) {
    double miss = 0;
    for (const Curve& curve : curves) {
      const double cycles = curve.loops() ? count * longest / curve.period() : 1;
      miss = std::max(miss, std::abs(cycles - std::round(cycles)) / cycles);
    }
    if (miss < best.second - kRounding) best = {count * longest, miss < kRounding ? 0 : miss};
  }
  return best;
}

}  // namespace

Curve::Curve(const one_s::Controller* controller, const one_s::KeyList* keys, vec4 otherwise, one_s::TimeRange range,
             const one_s::TimeRange* clip)
    : keys_(keys), otherwise_(otherwise) {
  if (keys) add_key_times(*keys, times_);
  if (times_.empty()) return;
  const auto [first, last] = std::ranges::minmax(times_);
  if (is_empty(range)) range = {controller->start, controller->stop};
  if (is_empty(range) && clip) range = *clip;
  if (is_empty(range) || first == last) range = {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(last)};
  cycle_ = controller->cycle;
  has_odd_speed_ = controller->speed <= 1e-6F || !is_finite(controller->speed);
  speed_ = has_odd_speed_ ? 1 : controller->speed;
  first_ = range.first;
  duration_ = range.last - range.first;
  lead_ = clip ? clip->first - first_ : 0;
  has_phase_ = controller->phase != 0;
}

Curve Curve::of(const one_s::Controller* controller, one_s::KeyKind kind, vec4 otherwise,
                const one_s::TimeRange* clip) {
  return {controller,
          controller && controller->keys && controller->keys->kind == kind ? controller->keys : nullptr,
          otherwise,
          {},
          clip};
}

bool Curve::keys_rise() const { return !keys_ || is_in_order(*keys_); }

void Curve::fit_into(double length) {
  if (loops()) speed_ *= std::max(std::round(length / period()), 1.0) * period() / length;
}

vec4 Curve::at(double ms, Side side) const {
  if (!has_keys()) return otherwise_;
  double place = std::max(lead_ + ms * speed_, 0.0);
  // Keys lie on whole milliseconds, and rounding must not put a time on the wrong side of one.
  if (std::abs(place - std::round(place)) < 1e-4) place = std::round(place);
  bool is_early = side == Side::before && place <= duration_;
  if (loops()) {
    double turn = std::floor(place / duration_);
    if (side != Side::after && turn > 0 && place == turn * duration_) --turn;
    place -= turn * duration_;
    is_early = side == Side::before;
    if (cycle_ == one_s::kBackAndForth && std::fmod(turn, 2) == 1) {
      place = duration_ - place;
      is_early = side == Side::after;
    }
  }
  return key_value_at(*keys_, first_ + std::min(place, duration_), is_early);
}

int Curve::steps_between_keys(bool is_bent) const {
  constexpr double kStepMilliseconds = 1000.0 / 30;
  const bool is_cubic = keys_->type == one_s::kCubic && keys_->kind != one_s::KeyKind::rotation;
  if (steps() || (!is_bent && !is_cubic && keys_->axes.empty())) return 1;
  return static_cast<int>(std::clamp(duration_ / kStepMilliseconds, 16.0, 2000.0));
}

double Curve::most_times(double length, bool is_bent) const {
  const auto keys = static_cast<double>(times_.size());
  if (!varies()) return keys;
  return (keys + steps_between_keys(is_bent)) * (loops() ? length * speed_ / duration_ + 2 : 2);
}

void Curve::add_times(double length, bool is_bent, std::vector<double>& times) const {
  if (!varies()) return;
  std::vector<double> places;
  for (const double time : times_) {
    if (time > first_ && time < first_ + duration_) places.push_back(time - first_);
  }
  for (int i = 0, count = steps_between_keys(is_bent); i <= count; ++i) places.push_back(duration_ * i / count);
  const auto turn_at = [&](double ms) {
    return loops() ? static_cast<std::int64_t>(std::max(lead_ + ms * speed_, 0.0) / duration_) : 0;
  };
  for (std::int64_t turn = turn_at(0); turn <= turn_at(length); ++turn) {
    const bool is_on_the_way_back = cycle_ == one_s::kBackAndForth && turn % 2 == 1;
    for (const double place : places) {
      const double ms =
          (static_cast<double>(turn) * duration_ + (is_on_the_way_back ? duration_ - place : place) - lead_) / speed_;
      if (ms > 0 && ms < length * (1 - 1e-7)) times.push_back(ms);
    }
  }
}

double common_period(std::span<const Curve> curves) {
  const auto [period, miss] = nearest_period(curves, 32);
  return miss == 0 ? period : 0;
}

double force_common_period(std::span<Curve> curves) {
  const auto [period, miss] = nearest_period(curves, 64);
  for (std::size_t i = 0; miss > 0 && i < curves.size(); ++i) curves[i].fit_into(period);
  return period;
}

}  // namespace paddock::kartrider
