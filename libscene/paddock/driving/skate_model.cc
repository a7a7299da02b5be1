// Skate 3's state 202, on a board of Paddock's own. The rules of the race and the camera are Paddock's too.
#include <algorithm>

#include "paddock/driving/models.h"
#include "paddock/driving/simple_race.h"
#include "paddock/driving/skating_start.h"

namespace paddock::drive {
namespace {

constexpr ParameterTable<pdk_sk_parameters> kBoardTable{pdk_sk_parameter_name, pdk_sk_parameter_at};
/// In metres. Only racers that meet each other go by it.
constexpr vec2 kBoardHalfSize{0.2F, 0.4F};

pdk_sk_parameters standard_board() {
  pdk_sk_parameters parameters;
  pdk_sk_standard_parameters(&parameters);
  return parameters;
}

constexpr std::array<std::pair<Key, pdk_sk_control>, 7> kBoardControls{{{Key::throttle, PDK_SK_PUSH},
                                                                        {Key::brake, PDK_SK_BRAKE},
                                                                        {Key::left, PDK_SK_LEFT},
                                                                        {Key::right, PDK_SK_RIGHT},
                                                                        {Key::jump, PDK_SK_JUMP},
                                                                        {Key::flip, PDK_SK_FLIP},
                                                                        {Key::trick, PDK_SK_THROW_TRICK}}};

class SkateVehicle final : public Vehicle {
 public:
  SkateVehicle(const Track& track, const RaceSetup& setup)
      : track_(track), rails_(track.rails()), is_free_(setup.start.has_value()) {
    pdk_world_begin(track.scene(), track.metre(), &world_);
    board_.parameters = standard_board();
    kBoardTable.apply(setup.vehicle.parameters, board_.parameters);
    if (const std::optional<FreeStart>& start = setup.start) {
      put_at(pose_from(start->position, start->orientation));
      board_.velocity = to_pdk(start->velocity / world_.scale);
    } else {
      start_ = pdk_get_course(track.scene()) ? track.start(setup.slot) : skating_start(track);
      begin_simple_race(track, setup.laps, status_);
      return_to_gate();
    }
    update_status();
  }

  std::unique_ptr<Vehicle> copy() const override { return std::make_unique<SkateVehicle>(*this); }
  /// To the first whole millisecond by which the board's next frame is over.
  int frame_ms() const override { return (kThirdsToAFrame - owed_thirds_ + 2) / 3; }
  bool has_even_frames() const override { return false; }

  void press(Key key, bool down) override {
    keys_ = (keys_ & ~bit_of(key)) | bit_of(key, down);
    if (key == Key::respawn && down && !is_free_ && status_.clock.now >= 0) respawn();
    pass_keys_on();
  }

  void step(int ms) override {
    status_.events = 0;
    status_.crash = landing_ = 0;
    status_.clock.now += ms;
    for (owed_thirds_ += 3 * ms; owed_thirds_ >= kThirdsToAFrame; owed_thirds_ -= kThirdsToAFrame) {
      if (status_.clock.now > 0) status_.events |= pdk_clock_note(&status_.clock, &status_.race, move());
    }
    update_status();
    pass_keys_on();
  }

  void push(vec3 velocity) override {
    board_.velocity = to_pdk(from_pdk(board_.velocity) + velocity / world_.scale);
    update_status();
  }

  void set_parameter(const std::string& name, float value) override {
    kBoardTable.apply({{name, value}}, board_.parameters);
  }

  void watch(Presentation& shown, int ms) override {
    const float metre = world_.scale;
    const auto share_for = [&](float lag_ms) { return ms == 0 ? 1 : 1 - std::exp(static_cast<float>(-ms) / lag_ms); };
    const Pose stance = pose_from(status_.pose.position, from_pdk_quat(board_.heading));
    ShownSkater& skater = shown.skater ? *shown.skater : shown.skater.emplace();
    skater.stance = stance;
    skater.deck = glm::slerp(skater.deck, from_pdk_quat(pdk_sk_deck_orientation(&board_)), share_for(45));
    const bool crouches = (keys_ & bit_of(Key::jump)) != 0 || board_.state == PDK_SK_TRICK;
    skater.crouch = glm::mix(skater.crouch,
                             crouches                        ? 1.0F
                             : board_.state == PDK_SK_GROUND ? 0.0F
                                                             : 0.5F,
                             share_for(80));
    skater.fallen = glm::mix(skater.fallen, board_.state == PDK_SK_WIPEOUT ? 1.0F : 0.0F, share_for(120));

    // By its angle, so that it swings round when the board rolls back.
    camera_yaw_ += share_for(250) * angle_between({std::sin(camera_yaw_), 0, std::cos(camera_yaw_)}, stance.forward);
    const vec3 ahead(std::sin(camera_yaw_), 0, std::cos(camera_yaw_));
    const vec3 eye = stance.position + (2.0F * kUp - 3.4F * ahead) * metre;
    shown.camera = {eye, glm::normalize(ahead - 0.3F * kUp)};
    shown.vertical_fov = 1.05F;

    const float radius = board_.parameters.wall_radius * metre;
    shown.body = {vec3(-radius, 0, -radius), vec3(radius, 2 * radius, radius)};
    shown.revs = saturate(glm::length(status_.velocity) / abilities().top_speed);
    shown.crash_volume = saturate(board_.state == PDK_SK_WIPEOUT && landing_ > 1 ? 1 : status_.crash / (6 * metre));
    shown.landing_volume = landing_ > 1 ? saturate(landing_ / 8) : 0;
  }

  Readings readings() const override {
    const pdk_sk_trick& trick = board_.trick;
    const pdk_vec3 authored = trick.authored_velocity;
    return {{"State", fmt::format("{}, {}", number_of(board_.state), name_of(board_.state))},
            {"Deck", board_.turned_over > 0.5F ? "upturned" : "upright"},
            {"Free frames", fmt::format("{}{}", trick.free_frames, trick.released != 0 ? ", released" : "")},
            {"Authored", fmt::format("{:.2f}, {:.2f}, {:.2f}", authored.x, authored.y, authored.z)},
            {"Wipeout scale", fmt::format("{}", pdk_sk_wipeout_scale(&trick))}};
  }

  Abilities abilities() const override {
    const pdk_sk_parameters& p = board_.parameters;
    const float metre = world_.scale;
    return {.metre = metre,
            .half_size = vec2(p.wall_radius * metre),
            .kerb = (p.ride_height + p.rail_height) * metre,
            .top_speed = std::max(p.push_limit, 1.0F) * metre,
            .braking = p.braking * metre,
            .gravity = p.gravity * metre,
            .is_board = true};
  }

  float turning_radius(float speed) const override {
    return 1.2F * std::max(speed, world_.scale) / glm::radians(std::max(board_.parameters.steering_rate, 1.0F));
  }
  float grip_on(std::uint32_t /*triangle*/) const override { return 1; }

 private:
  /// Thirds of a millisecond count sixtieths of a second exactly.
  static constexpr int kThirdsToAFrame = 3000 / PDK_SK_FRAMES_A_SECOND;

  void pass_keys_on() {
    const Keys keys = status_.has_control ? keys_ : bit_of(Key::brake);
    for (const auto& [key, control] : kBoardControls) pdk_sk_press(&board_, control, (keys & bit_of(key)) != 0 ? 1 : 0);
  }

  void put_at(Pose pose) {
    pose.position /= world_.scale;
    const pdk_pose place = to_pdk(pose);
    const pdk_sk_parameters parameters = board_.parameters;
    pdk_sk_begin(&parameters, &place, &board_);
  }

  /// A centre line may lie a little under the road, or over it.
  void return_to_gate() {
    Pose pose = respawn_pose(track_, status_.race, start_);
    const auto ground = track_.scene().cast_ray(to_pdk(pose.position + kUp * world_.scale), to_pdk(-kUp),
                                                4 * world_.scale, kWheelFilter);
    pose.position.y = (ground ? ground->point.y : pose.position.y) + board_.parameters.ride_height * world_.scale;
    put_at(pose);
  }

  void respawn() {
    return_to_gate();
    ++status_.respawns;
  }

  bool is_lost() const {
    const bool resets =
        board_.triangle != PDK_NONE &&
        track_.surface({.material_class = verdict_of(world_.scene, board_.triangle).material_class}).resets;
    return resets || !(board_.position.y * world_.scale >= world_.fall_height);
  }

  std::uint32_t move() {
    const vec3 from = from_pdk(board_.position) * world_.scale, heading = from_pdk_quat(board_.heading) * vec3(0, 0, 1);
    pdk_sk_frame(&world_, rails_, &board_, nullptr);
    status_.yaw_rate = angle_between(heading, from_pdk_quat(board_.heading) * vec3(0, 0, 1)) * PDK_SK_FRAMES_A_SECOND;
    status_.crash = std::max(status_.crash, board_.crash * world_.scale);
    landing_ = std::max(landing_, board_.landing);
    if (is_free_) return 0;

    std::uint32_t events =
        follow_simple_race(track_, status_.race, from, from_pdk(board_.position) * world_.scale, world_.scale);
    if ((events & PDK_WARPED) != 0) {
      return_to_gate();
    } else if (is_lost()) {
      events |= PDK_RESPAWNED;
      respawn();
    }
    return events;
  }

  void update_status() {
    status_.pose = pose_from(from_pdk(board_.position) * world_.scale, from_pdk_quat(pdk_sk_deck_orientation(&board_)));
    status_.velocity = from_pdk(board_.velocity) * world_.scale;
    status_.steering = board_.trick.steering;
    status_.skate_state = board_.state;
    status_.ground_class =
        board_.triangle == PDK_NONE ? PDK_NONE : verdict_of(world_.scene, board_.triangle).material_class;
    status_.has_control = status_.clock.now >= 0 && status_.race.finished == 0;
    status_.is_wrong_way = status_.race.wrong_way != 0 && glm::length(status_.velocity) > 2 * world_.scale;
    status_.is_skidding = board_.segment != PDK_NONE;
  }

  const Track& track_;
  const pdk_rail_set* rails_;
  pdk_world world_{};
  pdk_sk_board board_{};
  Pose start_;
  Keys keys_ = 0;
  int owed_thirds_ = 0;
  float landing_ = 0, camera_yaw_ = 0;
  bool is_free_;
};

}  // namespace

std::string_view name_of(pdk_sk_state state) {
  switch (state) {
    case PDK_SK_GROUND:
      return "ground";
    case PDK_SK_AIR:
      return "air";
    case PDK_SK_TRICK:
      return "trick";
    case PDK_SK_WIPEOUT:
      return "wipeout";
    case PDK_SK_FIFTY_FIFTY:
      return "50-50";
    case PDK_SK_DARKSLIDE:
      return "darkslide";
  }
  return {};
}

const Model kSkateModel{
    .defaults = [] { return kBoardTable.list(standard_board()); },
    .setup =
        [](const Track& track, const pdk_scene* /*vehicle*/) {
          return VehicleSetup{Handling::skate, kBoardHalfSize * track.metre(), kBoardTable.list(standard_board())};
        },
    .make = [](const Track& track, const RaceSetup& setup) -> std::unique_ptr<Vehicle> {
      return std::make_unique<SkateVehicle>(track, setup);
    }};

}  // namespace paddock::drive
