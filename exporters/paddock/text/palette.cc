#include "paddock/text/palette.h"

#include <algorithm>

#include "paddock/io/hash.h"

namespace paddock {
namespace {

struct Swatch {
  std::string_view name;
  std::uint32_t rgb;
};

constexpr std::array<Swatch, 25> kSwatches{{
    {"road", 0x7C8594},    {"dirt", 0xA0693C},         {"sand", 0xE6CB7F},   {"grass", 0x5FAE4E}, {"snow", 0xF2F6FA},
    {"ice", 0x9BE0F0},     {"stone", 0xB5AB9C},        {"wood", 0xC98F4E},   {"metal", 0x56789C}, {"water", 0x2F7FE0},
    {"slow", 0x7A5C99},    {"boost", 0xFF8A1E},        {"jump", 0xFFE11E},   {"reset", 0x8C1430}, {"barrier", 0xE0523F},
    {"scenery", 0x3C4654}, {"unclassified", 0xE84FD0}, {"ground", 0x4DB380}, {"wall", 0xE8684A},  {"ceiling", 0x7F8CF0},
    {"gate", 0x19D3C5},    {"trigger", 0xB57BFF},      {"route", 0xFFD23F},  {"start", 0xFFFFFF}, {"marker", 0xFF6FA5},
}};

}  // namespace

Rgba legend_color(std::string_view name) {
  const auto* const known = std::ranges::find(kSwatches, name, &Swatch::name);
  const std::uint64_t rgb = known != kSwatches.end() ? known->rgb : fast_hash(text_bytes(name)) | 0x404040;
  return {static_cast<std::uint8_t>(rgb >> 16), static_cast<std::uint8_t>(rgb >> 8), static_cast<std::uint8_t>(rgb),
          255};
}

}  // namespace paddock
