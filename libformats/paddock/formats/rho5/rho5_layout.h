#pragma once

#include <numeric>
#include <string_view>

#include "paddock/base/bytes.h"
#include "paddock/base/text.h"
#include "paddock/formats/rho5/rho5_cipher.h"

/// What the RHO5 reader and writer must agree on.
namespace paddock::rho5 {

constexpr std::uint8_t kVersion = 2;
constexpr std::size_t kHeaderBytes = 9;
constexpr std::uint64_t kUnit = 1024;
constexpr std::size_t kLongestPath = 4096;
constexpr std::uint32_t kCompressed = 1;
constexpr std::uint32_t kEncrypted = 2;
constexpr std::uint32_t kStartEncryptedTwice = 4;

struct Region {
  std::string_view name;
  std::string_view secret;
  std::string_view digits;  ///< The secret's FNV-1a hash, in decimal.
};

constexpr std::array<Region, 3> kRegions{{{"KR", "y&errfV6GRS!e8JL", "2893209959"},
                                          {"CN", "d$Bjgfc8@dH4TQ?k", "1491084614"},
                                          {"TW", "t5rHKg-g9BA7%=qD", "3563623534"}}};

struct Record {
  std::uint32_t checksum, flags, start, size, stored_size;
  std::array<std::uint8_t, 16> md5;

  std::uint32_t sum() const { return std::accumulate(md5.begin(), md5.end(), flags + start + size + stored_size); }
};

/// The offsets and keys that follow from a part's name and region.
struct Keys {
  Keys(std::string_view file_name, const Region& own_region) : region(&own_region) {
    std::u32string text = code_points(fold_case(file_name));
    const std::size_t sum = std::accumulate(text.begin(), text.end(), std::size_t{0});
    header_offset = 30 + sum % 312;
    table_offset = header_offset + 42 + 3 * sum % 212;
    text += code_points(region->secret);
    for (std::size_t i = 0; i < header.size(); ++i) {
      header[i] = static_cast<std::uint8_t>(text[i] + i);
      table[i] = static_cast<std::uint8_t>(text[text.size() - 1 - i] * (2 + i % 3) + i);
    }
  }

  Snow::Key entry(ByteView utf16_path, const Record& record) const {
    const auto digit = [&](std::size_t i) -> std::size_t { return region->digits[i % 10] - '0'; };
    Snow::Key key{};
    for (std::size_t i = 0; i < key.size(); ++i) {
      const std::size_t factor = digit(i) % 2 + (digit(i + 1) + i) % 5 + record.md5[(digit(i + 2) + i) % 16];
      key[i] = static_cast<std::uint8_t>(factor * utf16_path[2 * i % utf16_path.size()] + i);
    }
    return key;
  }

  const Region* region;
  std::size_t header_offset, table_offset;
  Snow::Key header{}, table{};
};

}  // namespace paddock::rho5
