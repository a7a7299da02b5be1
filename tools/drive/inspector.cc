#include "drive/inspector.h"

#include <fmt/core.h>
#include <imgui.h>

#include <algorithm>

namespace paddock::drive {
namespace {

constexpr ImGuiWindowFlags kPanel =
    ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoCollapse | ImGuiWindowFlags_NoScrollbar;

std::string ground_under(const pdk_scene* scene, const ShownWheel& wheel) {
  if (wheel.triangle == PDK_NONE) return "air";
  const pdk_verdict& verdict = verdict_of(scene, wheel.triangle);
  return fmt::format("{} {}", pdk_class_name(scene, verdict.material_class), pdk_string(scene, verdict.surface));
}

void draw_world_axes(play::Display& display, vec2 centre, const Pose& eye) {
  constexpr float kLength = 30;
  const vec3 right = glm::normalize(glm::cross(eye.forward, eye.up)), up = glm::cross(right, eye.forward);
  play::Display::dot(centre, kLength + 16, play::kShade);
  for (const auto& [axis, name, color] : {std::tuple(0, "X", play::kRed), {1, "Y", 0xFF50E050}, {2, "Z", 0xFFFF9840}}) {
    const vec2 way(right[axis], -up[axis]);
    play::Display::line(centre, centre + way * kLength, 2.5F, color);
    display.write(centre + way * kLength + 9.0F * way / std::max(glm::length(way), 0.1F) - vec2(0, 7), 14, name, color,
                  0.5F);
  }
}

}  // namespace

void show_telemetry(play::Display& display, const Racer& racer, const Pose& eye) {
  constexpr std::array<std::string_view, 6> kWheels{"Front left", "Front right", "Rear left",
                                                    "Rear right", "Middle left", "Middle right"};
  const Status& status = racer.status();
  const vec3 at = status.pose.position;
  const float ahead = status.speed(),
              aside = glm::dot(status.velocity, glm::cross(status.pose.up, status.pose.forward));
  Readings rows{
      {"Position", fmt::format("{:.1f}, {:.1f}, {:.1f}", at.x, at.y, at.z)},
      {"Along X, Y, Z", fmt::format("{:.1f}, {:.1f}, {:.1f}", status.velocity.x, status.velocity.y, status.velocity.z)},
      {"Ahead, left, up",
       fmt::format("{:.1f}, {:.1f}, {:.1f}", ahead, aside, glm::dot(status.velocity, status.pose.up))},
      {"Slip", fmt::format("{:.1f}°", glm::degrees(std::atan2(aside, std::abs(ahead) + 0.01F)))},
      {"Yaw rate", fmt::format("{:.0f}°/s", glm::degrees(status.yaw_rate))}};
  for (auto& reading : racer.vehicle().readings()) rows.push_back(std::move(reading));
  for (std::size_t i = 0; i < racer.presentation().wheels.size(); ++i) {
    const ShownWheel& wheel = racer.presentation().wheels[i];
    rows.emplace_back(kWheels.at(i),
                      fmt::format("{:.2f} {}", wheel.compression, ground_under(racer.track().scene(), wheel)));
  }
  rows.emplace_back("Picture", fmt::format("{} x {}, {:.0f} a second", display.world_pixels().x,
                                           display.world_pixels().y, ImGui::GetIO().Framerate));

  draw_world_axes(display, {64, display.size().y - 80}, eye);
  ImGui::SetNextWindowPos({14, 126}, ImGuiCond_FirstUseEver);
  ImGui::SetNextWindowSizeConstraints({270, 0}, {FLT_MAX, FLT_MAX});
  ImGui::Begin("Telemetry", nullptr, kPanel);
  for (const auto& [name, value] : rows) {
    ImGui::TextUnformatted(name.data(), name.data() + name.size());
    ImGui::SameLine(120);
    ImGui::TextUnformatted(display.known(value).c_str());
  }
  ImGui::End();
}

void edit_parameters(const play::Display& display, Race& race) {
  ImGui::SetNextWindowPos({display.size().x - 174, 14}, ImGuiCond_FirstUseEver, {1, 0});
  ImGui::Begin("Parameters", nullptr, kPanel);
  const Parameters now = race.player().parameters(), at_start = race.player().setup().vehicle.parameters;
  if (now.empty() || race.is_replay())
    ImGui::TextUnformatted(now.empty() ? "This handling has none." : "A replay keeps its own.");
  const bool resets = !now.empty() && ImGui::Button("Reset");
  for (std::size_t i = 0; i < now.size(); ++i) {
    const std::string& name = now[i].first;
    const ParameterRange range = range_of_parameter(name);
    const float usual = at_start[i].second;
    // Near the vehicle's own values, since the models blow up far from them.
    const float low = std::max(std::min(usual / 5, usual), static_cast<float>(range.low));
    const float high = std::min(usual > 0 ? 3 * usual : 1, static_cast<float>(range.high));
    float value = resets ? usual : now[i].second;
    ImGui::SetNextItemWidth(110);
    ImGui::SliderFloat(name.c_str(), &value, low, high, usual >= 100 || name == "WheelCount" ? "%.0f" : "%.3f",
                       ImGuiSliderFlags_NoInput | ImGuiSliderFlags_AlwaysClamp);
    if (value != now[i].second) race.set_parameter(name, value);
  }
  ImGui::End();
}

void draw_box_and_rays(raster::Painter& painter, const View& view, const Presentation& shown) {
  const auto corner = [&](int bits) {
    return glm::mix(shown.body.min, shown.body.max, vec3(bits & 1, bits >> 1 & 1, bits >> 2));
  };
  for (int from = 0; from < 8; ++from) {
    for (const int axis : {1, 2, 4}) {
      if ((from & axis) == 0) painter.segment(corner(from), corner(from | axis), view.to_clip, 2, 0xFFFFFF00);
    }
  }
  for (const ShownWheel& wheel : shown.wheels)
    painter.segment(wheel.mount, wheel.mount - kUp * wheel.ray, view.to_clip, 3,
                    wheel.triangle == PDK_NONE ? play::kRed : 0xFF00FF00);
}

void draw_motion_vectors(raster::Painter& painter, const View& view, const Pose& pose, const Racer& racer) {
  const vec3 from = pose.position + pose.up * racer.track().metre(), motion = 0.15F * racer.status().velocity;
  const vec3 left = glm::cross(pose.up, pose.forward);
  painter.segment(from, from + pose.forward * glm::dot(motion, pose.forward), view.to_clip, 3, 0xFFFF8030);
  painter.segment(from, from + left * glm::dot(motion, left), view.to_clip, 3, play::kRed);
  painter.segment(from, from + motion, view.to_clip, 3, play::kYellow);
}

}  // namespace paddock::drive
