#include "paddock/scene/fingerprints.h"

#include <fmt/core.h>

namespace paddock {
namespace {

/// FNV-1a, which gives the same number on every system and in every version.
std::uint32_t fingerprint_of_text(std::string_view text) {
  constexpr std::uint32_t kOffsetBasis = 2166136261, kPrime = 16777619;
  std::uint32_t hash = kOffsetBasis;
  for (const char letter : text) hash = (hash ^ static_cast<std::uint8_t>(letter)) * kPrime;
  return hash;
}

/// The cell that it lies in. The cells' edges avoid round numbers, which rounding would put on either side.
std::string cell_of(vec3 value, double cells_in_a_unit) {
  constexpr double kShift = 0.381966;
  const dvec3 cell = glm::floor(dvec3(value) * cells_in_a_unit + kShift);
  return fmt::format("{} {} {};", cell.x, cell.y, cell.z);
}

}  // namespace

std::uint32_t fingerprint_of(const Pose& pose) {
  return fingerprint_of_text(cell_of(pose.position, 64) + cell_of(pose.forward, 32) + cell_of(pose.up, 32));
}

std::uint32_t fingerprint_of_grid(const Course& course) {
  // Each reading puts the grid on the ground again, so heights say nothing.
  constexpr vec3 kLevel(1, 0, 1);
  std::string text = "grid";
  for (const Pose& pose : course.grid) text += cell_of(pose.position * kLevel, 4) + cell_of(pose.forward * kLevel, 8);
  return fingerprint_of_text(text);
}

std::uint32_t fingerprint_of(const std::optional<Fog>& fog) {
  if (!fog) return fingerprint_of_text("no fog");
  return fingerprint_of_text(cell_of(fog->color, 255) + cell_of({fog->start, fog->end, fog->mode}, 16) +
                             cell_of(vec3(fog->density), 1e5));
}

std::uint32_t fingerprint_of_words(const Material& material) {
  return fingerprint_of_text(fmt::format("{}|{}|{}", material.texture,
                                         attribute_or_empty(material.attributes, "surface"),
                                         attribute_or_empty(material.attributes, "sound")));
}

std::uint32_t fingerprint_of_menu_text(std::string_view text) {
  return fingerprint_of_text(fmt::format("menu|{}", text));
}

std::set<std::uint32_t> fingerprints_in(const Scene& scene) {
  std::set<std::uint32_t> fingerprints{fingerprint_of(scene.fog)};
  const MenuEntry& menu = scene.menu;
  for (const std::string& text : {menu.title, menu.mode, menu.difficulty ? std::to_string(*menu.difficulty) : ""}) {
    if (!text.empty()) fingerprints.insert(fingerprint_of_menu_text(text));
  }
  if (scene.course) fingerprints.insert(fingerprint_of_grid(*scene.course));
  for (const Marker& marker : scene.markers) fingerprints.insert(fingerprint_of(marker.pose));
  for (const Material& material : scene.materials) {
    if (!material.attributes.empty()) fingerprints.insert(fingerprint_of_words(material));
  }
  return fingerprints;
}

}  // namespace paddock
