#include "demo/flac.h"

#include <cassert>

#include "paddock/io/byte_writer.h"

namespace paddock::demo {
namespace {

/// FLAC's two checksums differ only in their width and their polynomial.
unsigned flac_crc(ByteView bytes, int bits, unsigned polynomial) {
  unsigned crc = 0;
  for (const unsigned byte : bytes) {
    crc ^= byte << (bits - 8);
    for (int bit = 0; bit < 8; ++bit) crc = (crc << 1 ^ (crc >> (bits - 1) != 0 ? polynomial : 0)) & ((1U << bits) - 1);
  }
  return crc;
}

Bytes flac_frame(std::span<const std::int16_t> samples, std::size_t number) {
  constexpr unsigned kSync = 0xFFF8, kSizeFollows = 0x70, kMono16Bits = 0x08, kVerbatim = 0x02;
  // A larger number would take more bytes.
  assert(number < 0x80);
  ByteWriter out(std::endian::big);
  out.u16(kSync);
  out.u8(kSizeFollows);
  out.u8(kMono16Bits);
  out.u8(number);
  out.u16(samples.size() - 1);
  out.u8(flac_crc(out.view(), 8, 0x07));
  out.u8(kVerbatim);
  for (const std::int16_t sample : samples) out.u16(static_cast<std::uint16_t>(sample));
  out.u16(flac_crc(out.view(), 16, 0x8005));
  return out.take();
}

}  // namespace

Bytes write_flac(std::span<const std::int16_t> samples, int sample_rate) {
  constexpr std::size_t kBlockSize = 4096;
  constexpr std::uint32_t kLastBlockIsStreamInfo = 0x80000022, kBitsLessOne = 15;
  ByteWriter out(std::endian::big);
  out.text("fLaC");
  out.u32(kLastBlockIsStreamInfo);
  out.u16(kBlockSize);
  out.u16(kBlockSize);
  // Zeros stand for unknown sizes of frames here, and for an unknown MD5 below.
  out.zeros(6);
  out.u32(static_cast<std::uint32_t>(sample_rate) << 12 | kBitsLessOne << 4);
  out.u32(samples.size());
  out.zeros(16);
  for (std::size_t first = 0; first < samples.size(); first += kBlockSize)
    out.bytes(flac_frame(samples.subspan(first, std::min(kBlockSize, samples.size() - first)), first / kBlockSize));
  return out.take();
}

}  // namespace paddock::demo
