#pragma once

#include <string_view>

#include "paddock/base/bytes.h"

namespace paddock {

struct WavHeader {
  std::uint16_t channels = 0;
  std::uint32_t sample_rate = 0;
};

bool is_wav(ByteView head);
/// The WAV file at the start of `bytes`. An archive's entry may hold stale bytes after it.
ByteView without_wav_padding(ByteView bytes, std::string_view file);
WavHeader read_wav_header(ByteView bytes, std::string_view file);

/// What comes before `size` bytes of 16-bit samples, after which come `trailing` bytes of other blocks.
Bytes write_wav_header(const WavHeader& header, std::size_t size, std::size_t trailing = 0);
/// A block that names the program that made the file.
Bytes write_wav_software(std::string_view name);

}  // namespace paddock
