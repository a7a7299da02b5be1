#pragma once

#include <set>

#include "paddock/driving/racer.h"
#include "paddock/driving/racing_line.h"

namespace paddock::drive {

/// Presses the keys that follow a racing line. It knows a vehicle only by trying a copy of it: several times a second
/// it drives two seconds ahead in a few styles, and keeps the one that gets furthest unharmed.
class Autopilot {
 public:
  struct Style {
    int pace = 1;            ///< A place in a list of factors on the line's speeds, the fastest first.
    float foresight = 0.4F;  ///< The seconds ahead at which it aims.
    float offset = 0;        ///< Metres to the left of the line.
    bool boosts = false;
    bool drifts = false;  ///< In bends, to fill the gauge.
  };

  /// Racers on one track may share their lines. A `fastest_pace` above 0 makes a slower driver.
  explicit Autopilot(std::shared_ptr<RacingLines> lines = std::make_shared<RacingLines>(), int fastest_pace = 0)
      : lines_(std::move(lines)), fastest_pace_(fastest_pace) {}

  /// Call it once before each step. It tries to go round the `rivals` that it would run into.
  Keys choose(const Racer& racer, std::span<const Status* const> rivals = {});

 private:
  void find_line(const Racer& racer);
  bool has_lost_the_line(const Racer& racer) const;
  void choose_style(const Racer& racer, std::span<const Status* const> rivals);
  std::optional<Keys> get_unstuck(const Racer& racer);

  std::shared_ptr<RacingLines> lines_;
  int fastest_pace_;
  Abilities can_;
  PlaceOnLine place_;
  Style style_;
  std::uint32_t respawns_ = 0;
  int frames_ = 0;
  int lines_tried_ = 0;  ///< Since the last new gate.
  double found_at_ = 0, moved_at_ = 0, reverse_until_ = -1, respawned_at_ = 0;
  vec3 moved_to_{0};
  bool must_plan_ = false;
};

/// What came of letting the autopilot drive one lap.
struct TestDrive {
  Handling handling = Handling::classes;
  std::optional<double> seconds;  ///< If it got round.
  std::uint32_t respawns = 0;
  vec3 position{0};  ///< Where it stuck, or first had to respawn.
  std::uint32_t gate = 0;
  std::set<std::uint32_t> gates_passed;
};

/// With the track's default handling. The track must have a course.
TestDrive test_drive(const Track& track);

}  // namespace paddock::drive
