#include "drive/garage.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>

#include "drive/garage_lists.h"
#include "drive/minimap.h"
#include "drive/skater_model.h"
#include "drive/test_ground.h"
#include "drive/vehicle_model.h"
#include "paddock/driving/race.h"
#include "paddock/passes/shapes.h"

namespace paddock::drive {
namespace {

using play::turned;

using play::Button;

/// The menu takes the left of the screen, a list the top of the rest, and the map the corner under that.
constexpr float kMenuWidth = 300, kListLeft = 336, kListHeight = 228, kMapSide = 170;
constexpr int kMostLapsInTheMenu = 99;

class Garage {
 public:
  Garage(play::GameData& data, Lineup& lineup, bool vehicle_was_chosen, play::Desktop& desktop)
      : data_(data),
        lineup_(lineup),
        desktop_(desktop),
        display_(desktop.display),
        tracks_(track_list(data)),
        vehicles_(scene_list(vehicles_in(data), vehicles_in(data).empty() ? "A box" : "")),
        riders_(scene_list(data.of_kind(SceneKind::character), "None")),
        keeps_vehicle_(vehicle_was_chosen) {
    for (std::size_t i = 0; i < kPartNames.size(); ++i)
      parts_.push_back(scene_list(vehicles_in(data, static_cast<VehiclePart>(i)), i == 0 ? "Plain" : "None"));
    play::add_solid(turntable_, revolved_shape(std::array<vec2, 3>{{{1.05, -0.08}, {1, 0}, {0, 0}}}, 40), glm::mat4(1),
                    {96, 108, 130, 255});
    play::add_glow(shadow_, kUp * 0.005F, {0.6, 0, 0}, {0, 0, 0.8}, 0x80000000);
    catch_up();
  }

  bool takes_text() const { return open_list_ != nullptr; }

  /// Returns whether to race, once the player has said.
  std::optional<bool> show(play::Input input) {
    angle_ += 0.6F * input.seconds;
    const bool is_searching = open_list_ && open_list_->is_searching();
    const bool escapes = input.was_pressed(Button::escape);
    if (is_searching && escapes) open_list_->clear_search();
    // A space in a search confirms nothing.
    if (is_searching && input.was_pressed(Button::item)) input.pressed &= ~play::Input::bit_of(Button::confirm);

    display_.write({24, 12}, 40, "Garage", play::kYellow);
    const std::string chosen_before = lineup_.track + lineup_.vehicle + lineup_.rider;
    open_list_ = nullptr;
    menu_.begin(display_, input, {24, 58}, kMenuWidth, handling() == Handling::mechanix ? 23 : 27);
    choose_scenes(input);
    choose_race();
    if (handling() == Handling::kartrider) choose_kart();
    if (handling() == Handling::mechanix) choose_car(input);
    desktop_.choose_sound(menu_);
    const bool races = menu_.button("Race"), quits = menu_.button("Quit") || (escapes && !is_searching);
    menu_.end();

    // While the player types, or holds a key to run through hundreds, none is loaded.
    constexpr float kSecondsToSettle = 0.2F;
    const bool has_changed = chosen_before != lineup_.track + lineup_.vehicle + lineup_.rider;
    settled_seconds_ = has_changed ? 0 : settled_seconds_ + input.seconds;
    const bool is_running = input.is_down(Button::left) || input.is_down(Button::right);
    if (races || quits || (settled_seconds_ > kSecondsToSettle && !is_running)) catch_up();

    show_track();
    if (handling() == Handling::mechanix) show_rating();
    display_.write(
        {24, display_.size().y - 22}, 13,
        "Arrows: choose    Page Up, Page Down: through a list    Enter: race    F11: full screen    Esc: quit",
        play::kGrey);
    return quits ? std::optional(false) : races && track_ ? std::optional(true) : std::nullopt;
  }

  void paint(raster::Painter& painter) const {
    play::paint_backdrop(painter);
    const bool skates = handling() == Handling::skate;
    const float radius = skates ? 1.5F : 0.62F * glm::length(level(model_->bounds().size()));
    const Pose camera{vec3(0.36F, 1.8F, 5.6F) * radius, glm::normalize(vec3(-0.06F, -0.25F, -1))};
    View view = play::view_from(camera, 0.75F, display_.aspect(), radius / 10);
    view.to_clip = play::moved_by({0.12F, -0.44F, 0}) * view.to_clip;
    view = view.from_within(glm::rotate(glm::mat4(1), angle_, kUp));
    const glm::mat4 table = glm::scale(view.to_clip, vec3(radius));
    painter.draw(turntable_, table, {});
    painter.draw(shadow_, table, {.blend = raster::Blend::alpha, .double_sided = true});
    if (skates) return draw_skater(painter, view, {{kUp * 0.09F}}, lineup_.paint.value_or(kPaints.back().color), 1);
    Presentation shown;
    shown.wheels.resize(handling() == Handling::mechanix ? lineup_.wheels : 4);
    shown.steering = 0.6F;
    for (const bool blended : {false, true}) model_->draw(painter, view, shown, {angle_}, blended);
  }

 private:
  Handling usual_handling() const { return track_ ? default_handling(*track_) : Handling::classes; }
  Handling handling() const { return lineup_.handling.value_or(usual_handling()); }

  void look_at_track() {
    const Handling before = usual_handling();
    const bool is_first = shown_track_.empty();
    minimap_.reset();
    track_.reset();
    shown_track_ = lineup_.track;
    try {
      loaded_ = load_track(data_, lineup_);
      start_ = Track(loaded_->scene).start().position;
      minimap_.emplace(loaded_->pack, track_.emplace(loaded_->scene));
    } catch (const std::runtime_error& error) {
      problem_ = error.what();
      return;
    }

    // A car gives way to a kart on a kart's track, and the other way round.
    const bool wants_a_kart = usual_handling() != Handling::mechanix;
    const bool fits = !lineup_.vehicle.empty() && data_.find(lineup_.vehicle).is_kart == wants_a_kart;
    if (is_first ? !keeps_vehicle_ : usual_handling() != before && !fits) {
      lineup_.vehicle = usual_vehicle(data_, usual_handling());
      is_model_stale_ = true;
    }
  }

  void catch_up() {
    // The test ground takes its handling from the vehicle.
    if (shown_track_ != lineup_.track || (is_model_stale_ && lineup_.track == kTestGround)) look_at_track();
    if (std::exchange(is_model_stale_, false)) {
      model_.emplace(data_, lineup_, lineup_.paint, 1.0F);
      const pdk_scene* vehicle = model_->scene();
      pdk_kr_parameters parameters;
      has_speed_classes_ = vehicle && pdk_kr_read_parameters_in(vehicle, PDK_KR_STANDARD, &parameters) != 0;
    }
    if (!has_speed_classes_ || handling() != Handling::kartrider) lineup_.speed_class.reset();
  }

  /// A row whose list is shown while it is the chosen one. Returns whether the id has changed.
  bool choose_id(const play::Input& input, const std::string& label, play::SearchList& list, std::string& id) {
    const int steps = menu_.choice(label, list.title_of(id));
    if (!menu_.is_on_last_row()) return false;
    open_list_ = &list;
    const std::string chosen =
        list.show(display_, input, {kListLeft, 16}, {display_.size().x - kListLeft - 24, kListHeight}, id, steps);
    return std::exchange(id, chosen) != chosen;
  }

  void choose_scenes(const play::Input& input) {
    choose_id(input, "Track", tracks_, lineup_.track);
    if (handling() == Handling::skate) {
      menu_.choice("Vehicle", "A skateboard");
    } else {
      is_model_stale_ |= choose_id(input, "Vehicle", vehicles_, lineup_.vehicle);
    }
    if (riders_.size() == 1) return;
    // The row stays, so that the ones below it do not move as the handling is turned.
    if (handling() == Handling::skate || handling() == Handling::mechanix) {
      menu_.choice("Rider", handling() == Handling::skate ? "A skater" : "None");
    } else {
      is_model_stale_ |= choose_id(input, "Rider", riders_, lineup_.rider);
    }
  }

  void choose_race() {
    const std::size_t paint =
        std::ranges::find(kPaints, lineup_.paint, [](const NamedPaint& named) { return std::optional(named.color); }) -
        kPaints.begin();
    if (const int steps =
            menu_.choice("Paint", std::string(paint < kPaints.size() ? kPaints[paint].name : "Its own"))) {
      const std::size_t next = turned(paint, steps, kPaints.size() + 1);
      lineup_.paint = next < kPaints.size() ? std::optional(kPaints[next].color) : std::nullopt;
      is_model_stale_ = true;
    }

    pdk_race usual{};
    const bool is_one_way = track_ && has_one_lap_only(*track_);
    if (track_) pdk_race_begin(track_->scene(), lineup_.laps, &usual);
    const std::string laps = is_one_way ? "One way" : usual.laps > 0 ? std::to_string(usual.laps) : "Free drive";
    if (const int steps = menu_.choice("Laps", laps); steps != 0 && usual.laps > 0 && !is_one_way)
      lineup_.laps = std::clamp(static_cast<int>(usual.laps) + steps, 1, kMostLapsInTheMenu);
    lineup_.opponents = static_cast<int>(turned(
        lineup_.opponents, menu_.choice("Opponents", usual.laps > 0 ? std::to_string(lineup_.opponents) : "None"),
        kMostOpponents + 1));

    constexpr std::array<const char*, kHandlingNames.size()> kTitles{"KartRider", "Mechanix", "By classes",
                                                                     "Skateboard"};
    if (const int steps = menu_.choice("Handling", kTitles.at(number_of(handling())))) {
      const auto next = static_cast<Handling>(turned(number_of(handling()), steps, kTitles.size()));
      lineup_.handling = next == usual_handling() ? std::nullopt : std::optional(next);
    }
  }

  void choose_kart() {
    const bool has_gauge = lineup_.boosters == Boosters::gauge;
    if (menu_.choice("Boosters", has_gauge ? "Drift gauge, boxes" : "Time trial's three") != 0)
      lineup_.boosters = has_gauge ? Boosters::three : Boosters::gauge;
    if (has_gauge && menu_.is_on_last_row()) note({"The game's own gauge is not known.", "This one is a fan's guess."});

    if (!has_speed_classes_) return;
    const std::size_t speed_class = lineup_.speed_class.value_or(PDK_KR_STANDARD);
    if (const int steps = menu_.choice("Speed class", std::string(kSpeedClassNames.at(speed_class))))
      lineup_.speed_class = static_cast<pdk_kr_speed_class>(turned(speed_class, steps, kSpeedClassNames.size()));
  }

  void choose_car(const play::Input& input) {
    lineup_.rating = std::clamp(lineup_.rating + 25 * menu_.choice("Rating", std::to_string(lineup_.rating)), 25, 300);
    if (menu_.choice("Wheels", std::to_string(lineup_.wheels)) != 0) lineup_.wheels = lineup_.wheels == 4 ? 6 : 4;
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      if (parts_[i].size() > 1)
        is_model_stale_ |= choose_id(input, std::string(kPartNames[i]), parts_[i], lineup_.parts[i]);
    }
  }

  /// Where the list would be.
  void note(const std::vector<std::string>& lines) {
    play::Display::fill({kListLeft, 58}, {kListLeft + 300, 74 + 20 * lines.size()});
    for (std::size_t i = 0; i < lines.size(); ++i) display_.write({kListLeft + 12, 67 + 20 * i}, 16, lines[i]);
  }

  void show_rating() {
    if (open_list_) return;
    pdk_mx_parameters car;
    pdk_mx_standard_parameters(&car);
    car.rating = static_cast<float>(lineup_.rating);
    const auto speed_line = [](const char* name, float speed) {
      constexpr float kKmhToACentimetreASecond = 0.036F;
      return fmt::format("{}: {:.0f} ({:.0f} km/h)", name, speed, speed * kKmhToACentimetreASecond);
    };
    note({fmt::format("A rating of {}, in cm and seconds:", lineup_.rating),
          fmt::format("Acceleration: {:.0f}", pdk_mx_acceleration(&car)),
          speed_line("Speed cap", pdk_mx_speed_cap(&car)), speed_line("With the turbo", pdk_mx_turbo_cap(&car)),
          speed_line("In reverse", pdk_mx_reverse_cap(&car))});
  }

  void show_track() {
    const vec2 corner = display_.size() - vec2(kMapSide + 24, kMapSide + 84);
    if (!track_) return display_.write({display_.size().x - 24, corner.y}, 13, problem_, play::kRed, 1);
    minimap_->draw(corner, kMapSide, std::array{std::pair(start_, play::kYellow)});
    display_.write(corner + vec2(kMapSide / 2, kMapSide + 8), 16, length_text(*track_), play::kGrey, 0.5F);
  }

  play::GameData& data_;
  Lineup& lineup_;
  play::Desktop& desktop_;
  play::Display& display_;
  play::Menu menu_;
  play::SearchList tracks_, vehicles_, riders_;
  std::vector<play::SearchList> parts_;
  play::SearchList* open_list_ = nullptr;
  bool keeps_vehicle_, has_speed_classes_ = false;
  float settled_seconds_ = 0;

  std::string shown_track_, problem_;
  std::optional<play::LoadedScene> loaded_;
  std::optional<Track> track_;
  std::optional<Minimap> minimap_;
  vec3 start_{0};
  std::optional<VehicleModel> model_;
  bool is_model_stale_ = true;
  play::Triangles turntable_, shadow_;
  float angle_ = 0.5F;
};

}  // namespace

bool visit_garage(play::GameData& data, Lineup& lineup, bool vehicle_was_chosen, play::Desktop& desktop) {
  Garage garage(data, lineup, vehicle_was_chosen, desktop);
  while (const play::Input* input = desktop.begin_frame("Paddock: garage", garage.takes_text())) {
    const std::optional<bool> races = garage.show(*input);
    desktop.window.end_frame([&](raster::Painter& painter) { garage.paint(painter); });
    if (races || !desktop.dropped.empty()) return races.value_or(false);
  }
  return false;
}

}  // namespace paddock::drive
