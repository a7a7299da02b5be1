#pragma once

#include <array>

/// The autopilot's tuned numbers. They hold for every track and vehicle. A speed is a share of the vehicle's top speed.
namespace paddock::drive {

/// Factors on the racing line's speeds, the fastest first.
constexpr std::array<float, 7> kPaces{1.15F, 1, 0.87F, 0.74F, 0.6F, 0.45F, 0.3F};

struct SteeringSettings {
  /// Milliseconds between changes of the keys. Higher wobbles more.
  int every_ms = 20;
  /// Metres to the aim at a standstill. Lower turns more sharply out of a corner.
  float least_reach = 3;
  /// Below this speed the nose says where the vehicle goes, and not its velocity.
  float rolling_speed = 0.1F;
  /// A slower vehicle steers as if it had this speed, or it would not steer at all.
  float least_turning_speed = 0.2F;
  /// Radians. An aim further to the side asks for no sharper turn.
  float largest_error = 1.5F;
  /// Radians by which a sliding vehicle may point inwards. Higher spins it.
  float largest_slide = 0.65F;
  /// Per second: how quickly it takes up that angle.
  float slide_gain = 5;
  /// Radians a second by which it may turn too fast or too slowly. Lower makes the keys flutter.
  float dead_band = 0.03F;
  /// On the rate at which a board should turn, as its own says nothing. Higher makes the keys flutter.
  float board_gain = 0.3F;
  /// Speed that it gives up for each radian between its course and its aim, from twice the top speed down.
  float slowing_per_radian = 2.2F;
  /// It keeps this speed however far off its course is.
  float crawling_speed = 0.15F;
  /// It coasts up to this factor on the speed that it wants, and brakes above.
  float braking_margin = 1.04F;
  /// Radians a second. It drifts in no gentler bend.
  float least_drifting_turn = 0.4F;
  /// Radians by which it points inwards in a drift. Lower earns little, and is seldom worth the speed that is lost.
  float drifting_slide = 1.1F;
};

/// A harm is in metres of progress that are worth giving up to avoid it.
struct TrialSettings {
  /// Milliseconds between trials, and their length. Longer ones see a bend earlier, and cost more time.
  int every_ms = 200, length_ms = 2200;
  /// For each frame against a wall, and for each metre a second of the impact.
  float touch_harm = 0.3F, harm_per_crash_speed = 1.5F;
  /// Metres from the line that cost nothing. Lower hugs the line, and brakes more in bends.
  float free_distance = 3.5F;
  /// For each further metre, at each change of the keys.
  float harm_per_metre_astray = 0.1F;
  /// Brings it back to the line when nothing else speaks against that.
  float harm_per_metre_of_offset = 0.5F;
  /// Metres under the line at which a vehicle on the ground has fallen off.
  float fall_depth = 4;
  /// For a fall, a respawn or a missed gate. It counts twice if that happens at once.
  float ruin_harm = 500;
  /// Metres for reaching the finish or a warp at once, where the line ends.
  float arrival_reward = 200;
  /// With more harm than this, the slower styles are tried too.
  float bearable_harm = 2;

  /// Seconds for which a rival is taken to go straight on. Higher swerves for karts that are no threat.
  float rival_horizon = 0.8F;
  /// Half lengths of the vehicle within which a rival ahead is in the way, and the harm at each change of the keys.
  float rival_distance = 2.5F, rival_harm = 0.4F;
  /// Metres beside the line at which it tries to pass one.
  float passing_offset = 2.5F;

  /// It fires a booster only where the line allows this speed.
  float boosting_speed = 1.3F;
  /// Metres that it gives up to earn a booster, by the gauge or from a box.
  float booster_worth = 40;
  /// Metres beside the line up to which it goes for an item box.
  float furthest_box = 8;
  /// Seconds ahead to aim at, when the usual style comes to harm. Shorter cuts fewer corners.
  std::array<float, 3> foresights{0.25F, 0.4F, 0.6F};
  /// Metres beside the line, and seconds ahead, with which it tries to miss an obstacle.
  float dodging_offset = 2, dodging_foresight = 0.35F;
};

struct RecoverySettings {
  /// Metres from its line at which it looks for another. Height counts more, as it may mean another road.
  float lost_distance = 14, weight_of_height = 3;
  /// It keeps a line this long, so that it does not plan in every frame.
  double least_seconds_on_a_line = 1;
  /// Metres within which a line that has been planned before will do. Lower plans more often.
  float line_reach = 12, line_reach_when_stuck = 2, line_reach_for_next_lap = 3;
  /// Metres before the end of a lap's line at which it looks for the next. A trial must not run off the end.
  float next_lap_distance = 200;
  /// Metres before a dead end at which it stops.
  float stopping_distance = 2;

  /// It is stuck if it has not moved this many metres in this many seconds.
  float least_move = 1.5F;
  double stuck_seconds = 1.2, stuck_seconds_of_a_board = 3;
  /// It then reverses for at most these seconds, or for the others once it has reached `free_speed`.
  double longest_reverse = 4, reverse_once_free = 0.3;
  float free_speed = 0.15F;
  /// Metres along the line towards which it turns its nose in reverse.
  float reverse_aim = 4;
  /// Radians from that aim at which a vehicle that cannot reverse sets off again.
  float turned_enough = 0.1F;

  /// It respawns after more lines than this, and more seconds, without a new gate.
  int most_lines = 3;
  double circling_seconds = 8;
  /// Seconds without a new gate after which it respawns in place of reversing again.
  double patience = 25;
};

}  // namespace paddock::drive
