#pragma once

#include <memory>
#include "paddock/driving/presentation.h"
#include "paddock/driving/track.h"
#include "paddock_sim.h"

namespace paddock::drive {

enum class Handling : std::uint8_t { kartrider, mechanix, classes, skate };
constexpr std::array<std::string_view, 4> kHandlingNames{"kartrider", "mechanix", "classes", "skate"};

inline std::string_view name_of(Handling handling) { return kHandlingNames.at(number_of(handling)); }

std::string_view name_of(pdk_sk_state state);
/// The game's own where the track's game is known, and else `skate` for a park.
Handling default_handling(const Track& track);

/// The first six are the simulation's pdk_control. `lock` takes the pedals away, as before a start. The last
/// three are a skateboard's.
enum class Key : std::uint8_t { throttle, brake, left, right, drift, item, respawn, lock, jump, flip, trick };
constexpr std::array<std::string_view, 11> kKeyNames{"throttle", "brake", "left", "right", "drift", "item",
                                                     "respawn",  "lock",  "jump", "flip",  "trick"};
static_assert(number_of(Key::throttle) == PDK_THROTTLE && number_of(Key::brake) == PDK_BRAKE &&
              number_of(Key::left) == PDK_LEFT && number_of(Key::right) == PDK_RIGHT &&
              number_of(Key::drift) == PDK_DRIFT && number_of(Key::item) == PDK_ITEM);

/// The keys that are held down, a bit for each.
using Keys = std::uint32_t;
constexpr Keys bit_of(Key key, bool is_down = true) { return is_down ? 1U << number_of(key) : 0; }

/// Calls `press(key, is_down)` for each key that differs, the releases first.
template <class Press>
void for_each_change(Keys before, Keys after, const Press& press) {
  for (const bool down : {false, true}) {
    for (std::uint32_t i = 0, changed = down ? after & ~before : before & ~after; changed >> i != 0; ++i) {
      if ((changed >> i & 1) != 0) press(static_cast<Key>(i), down);
    }
  }
}

using Parameters = std::vector<std::pair<std::string, float>>;

/// The parameters that a handling knows, with the values that it takes for those that are not given.
Parameters default_parameters(Handling handling);

struct ParameterRange {
  double low = 0, high = 0;
};
/// Wide, but without the zeros that a model would divide by.
ParameterRange range_of_parameter(std::string_view name);

/// All lengths here are in the pack's units.
struct VehicleSetup {
  Handling handling = Handling::classes;
  vec2 half_size{0};  ///< Width and length.
  Parameters parameters;
  float metre = 1;  ///< For the handling `classes`, in the pack's units. The games' own ask the track.
};

/// In the order of pdk_kr_speed_class.
constexpr std::array<std::string_view, PDK_KR_SPEED_CLASS_COUNT> kSpeedClassNames{"standard", "s0", "s1", "s2", "s3"};

/// From a vehicle's scene, or without one the handling's usual vehicle.
VehicleSetup setup_for(Handling handling, const Track& track, const pdk_scene* vehicle);
/// The same for KartRider's handling. Nothing if the vehicle has no speed classes.
std::optional<VehicleSetup> setup_in_class(pdk_kr_speed_class speed_class, const Track& track,
                                           const pdk_scene* vehicle);

/// A start outside any race: there is no countdown and no respawn, and boosters never run out.
struct FreeStart {
  vec3 position{0};
  quat orientation{1, 0, 0, 0};
  vec3 velocity{0};
  vec3 angular_velocity{0};  ///< In the vehicle's own frame.
};

/// Where a kart's boosters come from: the three of the game's time trial, or the drift gauge and item boxes.
enum class Boosters : std::uint8_t { three, gauge };
constexpr std::array<std::string_view, 2> kBoostersNames{"three", "gauge"};

struct RaceSetup {
  VehicleSetup vehicle;
  std::uint32_t laps = 0;  ///< 0 for the course's own.
  std::uint32_t slot = 0;
  std::optional<FreeStart> start;

  // Only for the handling `kartrider`:
  Boosters boosters = Boosters::three;
  /// The game times the first lap from the line, and the race from the signal, as the other handlings time both.
  bool times_first_lap_from_signal = false;
};

/// What is true of any vehicle after a frame.
struct Status {
  Pose pose;
  vec3 velocity{0};
  float yaw_rate = 0;                     ///< Radians a second, to the left.
  float steering = 0;                     ///< From -1, full right, to 1.
  float crash = 0;                        ///< The speed of an impact on a wall.
  std::uint32_t ground_class = PDK_NONE;  ///< PDK_NONE in the air.
  std::uint32_t events = 0;               ///< The bits of pdk_race_move and paddock_sim.h.
  std::uint32_t respawns = 0, boosters = 0;
  std::optional<float> gauge;  ///< From 0 to 1, if it has one.
  std::optional<pdk_sk_state> skate_state;
  bool has_control = true, is_wrong_way = false, is_boosting = false, is_skidding = false;
  pdk_race race{};
  pdk_clock clock{};

  /// Negative in reverse.
  float speed() const { return glm::dot(velocity, pose.forward); }
};

/// What a driver knows of a vehicle, roughly.
struct Abilities {
  float metre = 1;
  vec2 half_size{0};
  float kerb = 0;  ///< The highest that it drives over.
  float top_speed = 0, braking = 0, gravity = 0;
  /// It turns at its full rate as soon as it is steered, even on the spot; is slow to get going; and cannot reverse.
  bool is_board = false;
  float slide = 0;  ///< In a bend it points so many radians inwards for each unit/s² of sideways acceleration.
};

/// A vehicle under the rules of its game. The same keys always give the same race.
class Vehicle {
 public:
  virtual ~Vehicle() = default;
  virtual std::unique_ptr<Vehicle> copy() const = 0;

  /// The length of frame that it is meant for next.
  virtual int frame_ms() const = 0;
  /// False if that changes, as a sixtieth of a second is no whole number of milliseconds.
  virtual bool has_even_frames() const { return true; }
  virtual void press(Key key, bool down) = 0;
  virtual void step(int ms) = 0;
  const Status& status() const { return status_; }
  /// Adds to its velocity, as another vehicle does.
  virtual void push(vec3 velocity) = 0;
  /// Ignores a name that it does not know.
  virtual void set_parameter(const std::string& name, float value) = 0;

  /// Brings `shown` up to date after a step of that length.
  virtual void watch(Presentation& shown, int ms) = 0;
  virtual Readings readings() const = 0;

  virtual Abilities abilities() const = 0;
  /// Of the tightest circle that it holds at that speed on a road.
  virtual float turning_radius(float speed) const = 0;
  /// As a share of that on a road.
  virtual float grip_on(std::uint32_t triangle) const = 0;

 protected:
  Status status_;
};

/// The track must outlive it.
std::unique_ptr<Vehicle> make_vehicle(const Track& track, const RaceSetup& setup);

}  // namespace paddock::drive
