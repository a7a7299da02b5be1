#pragma once

#include "paddock/formats/one_s/one_s.h"

namespace paddock::kartrider {

/// A list of keys on its controller's clock. Times are milliseconds as they pass for a player.
class Curve {
 public:
  /// From which side a time is approached, since a value may jump there. At the end, a cycle does not begin again.
  enum class Side : std::uint8_t { before, after, end };

  /// Without keys it is `otherwise` at all times. It cycles over `range`; if that is empty, over the controller's; and
  /// failing that over its keys'. A `clip`'s range comes before the last, and says where to start.
  Curve(const one_s::Controller* controller, const one_s::KeyList* keys, vec4 otherwise, one_s::TimeRange range = {},
        const one_s::TimeRange* clip = nullptr);
  /// The one list of a controller, which may be null or of the wrong kind.
  static Curve of(const one_s::Controller* controller, one_s::KeyKind kind, vec4 otherwise,
                  const one_s::TimeRange* clip = nullptr);

  bool has_keys() const { return !times_.empty(); }
  bool varies() const { return duration_ > 0; }
  bool loops() const { return varies() && cycle_ != one_s::kHold; }
  bool steps() const { return !varies() || keys_->type == one_s::kStep; }
  bool keys_rise() const;
  bool has_unknown_shape() const { return varies() && keys_->type == one_s::kShaped; }
  bool has_odd_speed() const { return varies() && has_odd_speed_; }
  bool has_phase() const { return varies() && has_phase_; }
  /// Of one cycle, with the way back if there is one.
  double period() const { return (cycle_ == one_s::kBackAndForth ? 2 : 1) * duration_ / speed_; }
  /// Changes its speed so that `length` holds whole cycles.
  void fit_into(double length);

  vec4 at(double ms, Side side) const;
  /// More than the times that add_times() gives.
  double most_times(double length, bool is_bent) const;
  /// Those of its keys up to `length`, and more between them where straight lines would not do, or if it `is_bent`.
  void add_times(double length, bool is_bent, std::vector<double>& times) const;

 private:
  int steps_between_keys(bool is_bent) const;

  const one_s::KeyList* keys_;
  vec4 otherwise_;
  std::vector<double> times_;  ///< The keys' own.
  std::uint32_t cycle_ = one_s::kLoop;
  double speed_ = 1, first_ = 0, duration_ = 0;
  double lead_ = 0;  ///< How far into its range it is at time 0.
  bool has_phase_ = false, has_odd_speed_ = false;
};

/// The time after which all the curves are back at their start together; 0 if that takes too many cycles.
double common_period(std::span<const Curve> curves);

/// The same, but curves that never meet are sped up or slowed a little until they do.
double force_common_period(std::span<Curve> curves);

}  // namespace paddock::kartrider
