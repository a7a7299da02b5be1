#pragma once

#include <array>
#include <cstdint>
#include <string_view>

/// What the RHO reader and writer must agree on.
namespace paddock::rho {

constexpr std::array<std::string_view, 2> kSignatures{"Rh layer spec 1.0", "Rh layer spec 1.1"};
constexpr std::uint32_t kVersionCode = 0x00010000;  ///< Plus the minor version.
constexpr std::uint32_t kMarker = 0xFC1F9778;
constexpr std::uint32_t kKeyCheck = 0xC681BF3D;
constexpr std::uint32_t kRootId = 0xFFFFFFFF;
constexpr std::size_t kHeaderOffset = 0x80;
constexpr std::size_t kTableOffset = 0x100;
constexpr std::uint64_t kUnit = 256;

using Header = std::array<std::uint32_t, 32>;
enum HeaderWord : std::size_t {
  kChecksumWord = 0,
  kVersionWord = 1,
  kBlockCountWord = 2,
  kTableSeedWord = 3,
  kTableMaskWord10 = 4,
  kKeyCheckWord11 = 5,
  kDataHashWord11 = 6,
  kMarkerWord11 = 7,
  kMarkerWord10 = 12,
};

constexpr std::uint32_t kChecksummed = 1;
constexpr std::uint32_t kCompressed = 2;
constexpr std::uint32_t kEncrypted = 4;
constexpr std::uint32_t kEncryptedAgain = 8;
/// The storage modes below this one use the key 0.
constexpr std::uint32_t kFirstKeyedMode = 3;

struct Block {
  std::uint32_t id, start, stored_size, size, flags, checksum;
  std::array<std::uint32_t, 2> unused;
};
using BlockWords = std::array<std::uint32_t, 8>;

}  // namespace paddock::rho
