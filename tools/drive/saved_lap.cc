#include "drive/saved_lap.h"

namespace paddock::drive {
namespace {

/// A pose is its time, and three numbers each for its position, forward and up.
constexpr std::size_t kNumbersToAPose = 10;

}  // namespace

Json json_of_lap(std::span<const TimedPose> lap) {
  constexpr double kSecondsApart = 0.05, kGrain = 1e4;
  Json poses = Json::array();
  double due = 0;
  for (const TimedPose& timed : lap) {
    if (timed.seconds < due && &timed != &lap.back()) continue;
    due = timed.seconds + kSecondsApart;
    poses.push_back(timed.seconds);
    for (const vec3 part : {timed.pose.position, timed.pose.forward, timed.pose.up}) {
      for (int axis = 0; axis < 3; ++axis) poses.push_back(std::round(part[axis] * kGrain) / kGrain);
    }
  }
  return poses;
}

std::vector<TimedPose> lap_in(const Json& saved) {
  std::vector<double> numbers;
  for (const Json& number : saved_list(saved, "poses")) {
    if (!number.is_number() || std::abs(number.get<double>()) > limits::kCoordinate) return {};
    numbers.push_back(number.get<double>());
  }
  std::vector<TimedPose> lap;
  for (std::size_t i = 0; i + kNumbersToAPose <= numbers.size(); i += kNumbersToAPose) {
    const auto three = [&](std::size_t first) { return vec3(numbers[first], numbers[first + 1], numbers[first + 2]); };
    if (numbers[i] < (lap.empty() ? 0 : lap.back().seconds)) return {};
    lap.push_back({numbers[i], {three(i + 1), normalize_or(three(i + 4), {0, 0, 1}), normalize_or(three(i + 7), kUp)}});
  }
  const bool is_whole =
      lap.size() > 1 && lap.back().seconds > 0 && lap.back().seconds == saved_number(saved, "seconds", 0, 1e6);
  return is_whole ? lap : std::vector<TimedPose>();
}

}  // namespace paddock::drive
