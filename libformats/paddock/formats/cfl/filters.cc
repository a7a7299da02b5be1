#include "paddock/formats/cfl/filters.h"

#include <lzma.h>

#include <map>
#include <memory>
#include <utility>

#include "paddock/io/byte_writer.h"
#include "paddock/io/compression.h"
#include "paddock/io/hash.h"

namespace paddock::cfl {
namespace {

constexpr std::uint32_t kTaatCipher = 0x74;

[[noreturn]] void refuse(const Cursor& at, std::uint32_t flags, std::uint32_t part, std::string_view stage) {
  static const std::map<std::uint32_t, std::string_view> kReserved{{0x2, "LZSS"},
                                                                   {0x3, "bzip2"},
                                                                   {0x40000, "Burrows-Wheeler"},
                                                                   {0x50000, "turn 8"},
                                                                   {0x60000, "turn 16"},
                                                                   {0x70000, "turn 24"},
                                                                   {0x80000, "turn 32"},
                                                                   {0x1000000, "byte XOR"},
                                                                   {0x2000000, "random XOR"},
                                                                   {0x3000000, "string XOR"},
                                                                   {0x10000000, "PGP"},
                                                                   {0x20000000, "GPG"},
                                                                   {0x30000000, "DES"},
                                                                   {0x40000000, "3DES"},
                                                                   {0x50000000, "Blowfish"},
                                                                   {0x60000000, "IDEA"},
                                                                   {0x70000000, "RC4"}};
  const auto known = kReserved.find(part);
  at.fail(fmt::format("unsupported flags {:#010x}: no layout is known for its {} ({})", flags, stage,
                      known == kReserved.end() ? "a game's own" : known->second));
}

void undo_taat(Bytes& bytes) {
  std::uint32_t a = 0x4F1C7B57;
  std::uint32_t b = 0x2AA7B100;
  for (std::uint8_t& byte : bytes) {
    b = std::exchange(a, a ^ std::rotl(b, 19)) ^ 0x51549515;
    byte ^= static_cast<std::uint8_t>(b);
  }
}

/// The original writer loses the Adler-32, so the stream is inflated raw, and the checksum tested only if it is there.
Bytes undo_zlib(Cursor in, std::uint32_t size) {
  const Cursor start = in;
  if (const std::uint32_t own = in.u32("the decoded size"); own != size)
    start.fail(fmt::format("the block holds {} bytes, not {}", own, size));
  in.skip(2, "the zlib header");
  Bytes bytes = inflate_exactly(in, size, Framing::raw);
  if (in.remaining() == 4 && Cursor({}, in.rest(), 0, std::endian::big).u32("checksum") != adler0(bytes, 1)) {
    in.fail("the block's Adler-32 is wrong");
  }
  return bytes;
}

Bytes undo_lzma(Cursor in, std::optional<std::uint32_t> size) {
  const Cursor start = in;
  const std::uint32_t properties = in.u8("the LZMA properties");
  const std::size_t most = size.value_or(limits::kDecodedBytes);
  lzma_options_lzma options{};
  options.dict_size =
      std::max<std::size_t>(LZMA_DICT_SIZE_MIN, std::min<std::size_t>(in.u32("the dictionary's size"), most));
  options.lc = properties % 9;
  options.lp = properties / 9 % 5;
  options.pb = properties / 45;
  const std::array<lzma_filter, 2> filters{{{LZMA_FILTER_LZMA1, &options}, {LZMA_VLI_UNKNOWN, nullptr}}};
  lzma_stream stream{};
  const std::unique_ptr<lzma_stream, decltype(&lzma_end)> closer(&stream, lzma_end);
  if (lzma_raw_decoder(&stream, filters.data()) != LZMA_OK) start.fail("the LZMA properties are not valid");

  // The output grows as it is made, so that a false size allocates nothing.
  Bytes bytes;
  stream.next_in = in.rest().data();
  stream.avail_in = in.remaining();
  lzma_ret status = LZMA_OK;
  while (status == LZMA_OK && stream.total_out < most) {
    if (stream.total_out == bytes.size()) bytes.resize(std::min(most, 2 * bytes.size() + 65536));
    stream.next_out = bytes.data() + stream.total_out;
    stream.avail_out = bytes.size() - stream.total_out;
    status = lzma_code(&stream, LZMA_RUN);
  }
  if (size ? stream.total_out != *size : status != LZMA_STREAM_END) start.fail("the LZMA data is damaged or cut short");
  bytes.resize(stream.total_out);
  return bytes;
}

void undo_delta(Bytes& bytes, std::size_t width) {
  std::uint32_t sum = 0;
  for (std::size_t at = 0; at + width <= bytes.size(); at += width) {
    std::uint32_t word = 0;
    std::memcpy(&word, &bytes[at], width);
    sum += word;
    std::memcpy(&bytes[at], &sum, width);
  }
}

}  // namespace

Bytes decode_block(Cursor payload, std::uint32_t flags, std::optional<std::uint32_t> size) {
  const std::uint32_t compressor = flags & 0xFF;
  const std::uint32_t preprocessor = flags >> 16 & 0xFF;
  const std::uint32_t cipher = flags >> 24;
  if (cipher != 0 && cipher != kTaatCipher) refuse(payload, flags, cipher << 24, "cipher");
  if (compressor != 0 && compressor != kZlib && compressor != kLzma) refuse(payload, flags, compressor, "compressor");
  if (preprocessor > 3) refuse(payload, flags, preprocessor << 16, "preprocessor");
  check_decoded_size(payload, size.value_or(0));

  Bytes bytes = to_bytes(payload.rest());
  if (cipher == kTaatCipher) undo_taat(bytes);
  const Cursor deciphered(payload.file(), bytes, payload.offset());
  if (compressor == kZlib) bytes = undo_zlib(deciphered, size.value_or(0));
  if (compressor == kLzma) bytes = undo_lzma(deciphered, size);
  if (size && bytes.size() != *size) payload.fail(fmt::format("the block holds {} bytes, not {}", bytes.size(), *size));
  if (preprocessor != 0) undo_delta(bytes, std::size_t{1} << (preprocessor - 1));
  return bytes;
}

std::uint32_t writable_flags(std::uint32_t flags) { return (flags & 0xFF) == kLzma ? kZlib : flags & 0xFFFF; }

Bytes encode_block(ByteView plain, std::uint32_t flags) {
  if ((flags & 0xFF) == 0) return to_bytes(plain);
  const Bytes stream = deflate_bytes(plain, Framing::zlib);
  // As in the original, the size in front pushes the checksum off the end.
  ByteWriter out;
  out.u32(plain.size());
  out.bytes(ByteView(stream).first(stream.size() - 4));
  return out.take();
}

}  // namespace paddock::cfl
