#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace paddock::dds {

// The flags of the pixel format.
constexpr std::uint32_t kHasAlpha = 0x1;
constexpr std::uint32_t kOnlyAlpha = 0x2;
constexpr std::uint32_t kNamedFormat = 0x4;
constexpr std::uint32_t kPalette = 0x20;
constexpr std::uint32_t kPlainRgb = 0x40;
constexpr std::uint32_t kLuminance = 0x20000;
constexpr std::uint32_t kSigned = 0x80000;

}  // namespace paddock::dds
