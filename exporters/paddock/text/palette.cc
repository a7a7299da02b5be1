#include "paddock/text/palette.h"

#include <algorithm>

#include "paddock/io/hash.h"

namespace paddock {
namespace {

struct Swatch {
  std::string_view name;
  std::uint32_t rgb;
};

constexpr std::array<Swatch, 26> kSwatches{{
    {"road", 0x7C8594},    {"dirt", 0x7E5226},         {"sand", 0xE6CB7F},   {"grass", 0x5FAE4E}, {"snow", 0xF2F6FA},
    {"ice", 0x7FDFF5},     {"stone", 0xB3A08E},        {"wood", 0xC47F3C},   {"metal", 0x1F6F78}, {"water", 0x2F6FE8},
    {"slow", 0x7A3F99},    {"boost", 0xFF8A00},        {"jump", 0xFFE11E},   {"reset", 0x8C1430}, {"barrier", 0xE0523F},
    {"scenery", 0x3C4654}, {"unclassified", 0xE84FD0}, {"ground", 0x3C8C5A}, {"wall", 0xE8684A},  {"ceiling", 0xA9B4FF},
    {"gate", 0x19E3B5},    {"trigger", 0xB59BFF},      {"route", 0xC8FF50},  {"start", 0xFFB8C8}, {"marker", 0xFF4F8B},
    {"rail", 0x00FFFF},
}};

}  // namespace

Rgba legend_color(std::string_view name) {
  const auto* const known = std::ranges::find(kSwatches, name, &Swatch::name);
  // A user's own class gets a colour from its name, and never a very dark one.
  const std::uint64_t rgb = known != kSwatches.end() ? known->rgb : fast_hash(text_bytes(name)) | 0x404040;
  return {static_cast<std::uint8_t>(rgb >> 16), static_cast<std::uint8_t>(rgb >> 8), static_cast<std::uint8_t>(rgb),
          255};
}

Rgba stand_in_color(std::string_view material_class, std::string_view texture) {
  const bool says_little =
      material_class == "scenery" || material_class == "unclassified" || material_class == "barrier";
  const Rgba own = says_little ? Rgba{150, 154, 162, 255} : legend_color(material_class);
  Rgba color = legend_color(texture);
  // Mostly the class, and enough of the name to tell two missing textures apart.
  for (int i = 0; i < 3; ++i) color[i] = (3 * own[i] + color[i]) / 4;
  return color;
}

}  // namespace paddock
