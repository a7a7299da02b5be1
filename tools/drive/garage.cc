#include "drive/garage.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>

#include "drive/minimap.h"
#include "drive/vehicle_model.h"
#include "paddock/driving/race.h"
#include "paddock/passes/shapes.h"
#include "play/menu.h"

namespace paddock::drive {
namespace {

using play::turned;

std::vector<std::string> ids_of(const std::vector<play::ListedScene>& scenes, std::vector<std::string> ids = {}) {
  for (const play::ListedScene& scene : scenes) ids.push_back(scene.id);
  return ids;
}

class Garage {
 public:
  Garage(play::GameData& data, Lineup& lineup, play::Display& display)
      : data_(data),
        lineup_(lineup),
        display_(display),
        tracks_(ids_of(data.of_kind(SceneKind::track))),
        vehicles_(ids_of(vehicles_in(data))),
        riders_(ids_of(data.of_kind(SceneKind::character), {""})) {
    for (std::size_t i = 0; i < parts_.size(); ++i)
      parts_[i] = ids_of(vehicles_in(data, static_cast<VehiclePart>(i)), {""});
    play::add_solid(turntable_, revolved_shape(std::array<vec2, 3>{{{1.05, -0.08}, {1, 0}, {0, 0}}}, 40), glm::mat4(1),
                    {96, 108, 130, 255});
    play::add_glow(shadow_, kUp * 0.005F, {0.6, 0, 0}, {0, 0, 0.8}, 0x80000000);
    look_at_track();
  }

  /// Returns whether to race, once the player has said.
  std::optional<bool> show(const play::Input& input) {
    angle_ += 0.6F * input.seconds;
    // While a key is held to run through hundreds, none is loaded.
    if (!input.is_down(play::Button::left) && !input.is_down(play::Button::right)) catch_up();
    display_.write({24, 16}, 40, "Garage", play::kYellow);
    menu_.begin(display_, input, {24, 64}, 300);
    choose_race();
    if (handling() == Handling::mechanix) choose_car();
    const bool races = menu_.button("Race"), quits = menu_.button("Quit");
    menu_.end();
    if (races) catch_up();
    show_track();
    display_.write({24, display_.size().y - 24}, 13, "Arrows: choose    Enter: race    F11: full screen    Esc: quit",
                   play::kGrey);
    return quits ? std::optional(false) : races && track_ ? std::optional(true) : std::nullopt;
  }

  void paint(raster::Painter& painter) const {
    painter.clear(packed({22, 30, 48, 255}), packed({58, 72, 100, 255}));
    const float radius = 0.62F * glm::length(level(model_->bounds().size()));
    const Pose camera{vec3(0.3F, 1.5F, 4.4F) * radius, glm::normalize(vec3(-0.06F, -0.25F, -1))};
    View view = play::view_from(camera, 0.75F, display_.aspect(), radius / 10);
    view.to_clip = play::moved_by({0.08F, -0.1F, 0}) * view.to_clip;
    view = view.from_within(glm::rotate(glm::mat4(1), angle_, kUp));
    const glm::mat4 table = glm::scale(view.to_clip, vec3(radius));
    painter.draw(turntable_, table, {});
    painter.draw(shadow_, table, {.blend = raster::Blend::alpha, .double_sided = true});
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
      loaded_ = data_.load(lineup_.track);
      start_ = Track(loaded_->scene).start().position;
      minimap_.emplace(loaded_->pack, track_.emplace(loaded_->scene));
    } catch (const std::runtime_error& error) {
      problem_ = error.what();
      return;
    }
    if (is_first ? lineup_.vehicle.empty() : usual_handling() != before) {
      lineup_.vehicle = usual_vehicle(data_, usual_handling());
      is_model_stale_ = true;
    }
  }

  void catch_up() {
    if (shown_track_ != lineup_.track) look_at_track();
    if (std::exchange(is_model_stale_, false)) model_.emplace(data_, lineup_, lineup_.paint, 1.0F);
  }

  /// The game's own name, and which of a track's variants it is.
  std::string label_of(const std::string& id) const {
    const std::string& title = data_.find(id).menu.title;
    const std::size_t dot = id.find('.', id.rfind('/') + 1);
    if (title.empty()) return short_name(id);
    return dot == std::string::npos ? title : fmt::format("{} ({})", title, id.substr(dot + 1));
  }

  bool choose_id(const std::string& label, std::string& id, const std::vector<std::string>& ids,
                 const std::string& none) {
    const int steps = menu_.choice(label, id.empty() ? none : label_of(id));
    if (steps == 0 || ids.empty()) return false;
    id = ids[turned((std::ranges::find(ids, id) - ids.begin()) % ids.size(), steps, ids.size())];
    return true;
  }

  void choose_race() {
    choose_id("Track", lineup_.track, tracks_, "");
    is_model_stale_ |= choose_id("Vehicle", lineup_.vehicle, vehicles_, "A box");
    if (riders_.size() > 1 && handling() != Handling::mechanix)
      is_model_stale_ |= choose_id("Rider", lineup_.rider, riders_, "None");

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
    if (track_) pdk_race_begin(track_->scene(), lineup_.laps, &usual);
    if (const int steps = menu_.choice("Laps", usual.laps > 0 ? std::to_string(usual.laps) : "Free drive"))
      lineup_.laps = std::clamp(static_cast<int>(usual.laps) + steps, 1, 99);
    lineup_.opponents = static_cast<int>(turned(
        lineup_.opponents, menu_.choice("Opponents", usual.laps > 0 ? std::to_string(lineup_.opponents) : "None"),
        kMostOpponents + 1));

    constexpr std::array<const char*, 3> kTitles{"KartRider", "Mechanix", "By classes"};
    if (const int steps = menu_.choice("Handling", kTitles.at(number_of(handling())))) {
      const auto next = static_cast<Handling>(turned(number_of(handling()), steps, kTitles.size()));
      lineup_.handling = next == usual_handling() ? std::nullopt : std::optional(next);
    }
  }

  void choose_car() {
    lineup_.rating = std::clamp(lineup_.rating + 25 * menu_.choice("Rating", std::to_string(lineup_.rating)), 25, 300);
    if (menu_.choice("Wheels", std::to_string(lineup_.wheels)) != 0) lineup_.wheels = lineup_.wheels == 4 ? 6 : 4;
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      if (parts_[i].size() > 1)
        is_model_stale_ |=
            choose_id(std::string(kPartNames[i]), lineup_.parts[i], parts_[i], i == 0 ? "Plain" : "None");
    }
  }

  void show_track() {
    const vec2 corner(display_.size().x - 224, 24);
    if (!track_) return display_.write({display_.size().x - 24, 24}, 13, problem_, play::kRed, 1);
    minimap_->draw(corner, 200, std::array{std::pair(start_, play::kYellow)});
    const float length = pdk_course_length(track_->scene()) / track_->metre();
    display_.write(corner + vec2(100, 208), 16, length > 0 ? fmt::format("{:.0f} m a lap", length) : "No course",
                   play::kGrey, 0.5F);
    const MenuEntry& menu = data_.find(shown_track_).menu;
    std::vector<std::string> facts{menu.theme, menu.mode,
                                   menu.difficulty ? fmt::format("difficulty {}", *menu.difficulty) : ""};
    std::erase(facts, "");
    display_.write(corner + vec2(100, 230), 13, join(facts, ", "), play::kGrey, 0.5F);
    if (!menu.title.empty()) display_.write(corner + vec2(100, 248), 13, short_name(shown_track_), play::kGrey, 0.5F);
  }

  play::GameData& data_;
  Lineup& lineup_;
  play::Display& display_;
  play::Menu menu_;
  std::vector<std::string> tracks_, vehicles_, riders_;
  std::array<std::vector<std::string>, kPartNames.size()> parts_;

  std::string shown_track_, problem_;
  std::optional<play::LoadedScene> loaded_;
  std::optional<Track> track_;
  std::optional<Minimap> minimap_;
  vec3 start_{0};
  std::optional<VehicleModel> model_{std::in_place, data_, lineup_, lineup_.paint, 1.0F};
  bool is_model_stale_ = false;
  play::Triangles turntable_, shadow_;
  float angle_ = 0.5F;
};

}  // namespace

bool visit_garage(play::GameData& data, Lineup& lineup, play::Window& window, play::Display& display) {
  Garage garage(data, lineup, display);
  while (const play::Input* input = window.begin_frame("Paddock: garage")) {
    const std::optional<bool> races = garage.show(*input);
    window.end_frame([&](raster::Painter& painter) { garage.paint(painter); });
    if (races) return *races;
  }
  return false;
}

}  // namespace paddock::drive
