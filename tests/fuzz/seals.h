#pragma once

#include <string_view>

#include "paddock/base/bytes.h"

/// A fuzzer cannot guess a checksum or a key. So it changes a file's plain form, and these make that a real file by
/// putting its checksums right and encrypting it. They take any bytes, and leave alone what they cannot follow.
namespace paddock::fuzz {

constexpr std::string_view kRhoName = "track_a.rho";
constexpr std::string_view kRho5Name = "DataPack1_00000.rho5";

enum class Way : std::uint8_t { seal, unseal };

/// For archives of those names, and a RHO5 of region KR. Unsealing makes seeds of what the writers give.
Bytes convert_rho(Bytes bytes, Way way);
Bytes convert_rho5(Bytes bytes, Way way);

/// An `aaa.pk` that holds `content`.
Bytes seal_mount_table(ByteView content);
Bytes seal_pack(Bytes bytes);

}  // namespace paddock::fuzz
