#pragma once

#include <array>
#include <cstdint>
#include <string_view>

/// What the RHO reader and writer must agree on.
namespace paddock::rho {

/// All in which one version of the format differs from another.
struct Version {
  std::string_view signature, motto;  ///< The texts at 0x00 and 0x40.
  int minor = 0;                      ///< From 1, the header and the table are under the chain cipher.
  std::uint32_t code = 0, marker = 0;
  // What is added to make each key.
  std::uint32_t archive_salt = 0, directory_salt = 0, file_salt = 0;
  /// If it is not 0, the header has the hash of the file's whole name plus this.
  std::uint32_t name_salt = 0;
  bool compresses = true;  ///< Whether its game stores models and textures compressed.

  std::uint32_t archive_key(std::uint32_t stem_hash) const { return stem_hash + archive_salt; }
  std::uint32_t directory_key(std::uint32_t archive) const { return archive + directory_salt; }
  std::uint32_t file_key(std::uint32_t archive, std::uint32_t stem_hash, std::uint32_t extension) const {
    return archive + file_salt + stem_hash + extension;
  }
};

// clang-format off
inline constexpr std::array<Version, 3> kVersions{{
  {"Rh layer spec 1.0",   "KartRider (veblush & dew)", 0, 0x00010000, 0xFC1F9778, 0x59118A9B, 0x2593A9F1, 0x8A9219AC},
  {"Rh layer spec 1.1",   "KartRider (veblush & dew)", 1, 0x00010001, 0xFC1F9778, 0x59118A9B, 0x2593A9F1, 0x8A9219AC},
  {"J2m Data Format 1.0", "j2m & raycity fighting!!",  0, 0x00000100, 0xD24E8143, 0x3DE90DC3, 0xBEFEB141, 0x81D50CC3,
   0x6C0B8043, false}}};
// clang-format on
/// The first two are at their minor versions' places.
constexpr int kJmdVersion = 2;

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
  kNameCheckWord10 = 3,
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
