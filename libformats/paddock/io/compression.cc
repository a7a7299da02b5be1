#include "paddock/io/compression.h"

#define ZLIB_CONST
#include <isa-l/igzip_lib.h>
#include <libdeflate.h>
#include <zlib.h>

#include <cstdlib>
#include <memory>

#include "paddock/base/limits.h"
#include "paddock/base/text.h"

namespace paddock {
namespace {

/// Memory that is not cleared, so that the part which goes unused costs nothing.
class Scratch {
 public:
  explicit Scratch(std::size_t size) : memory_(std::malloc(size), std::free) {
    if (!memory_) throw std::bad_alloc();
  }
  std::uint8_t* data() const { return static_cast<std::uint8_t*>(memory_.get()); }

 private:
  std::unique_ptr<void, decltype(&std::free)> memory_;
};

}  // namespace

void check_decoded_size(const Cursor& in, std::uint64_t size) {
  if (size <= limits::kDecodedBytes) return;
  in.fail(
      fmt::format("a decoded size of {} is past the limit of {} MiB", byte_size(size), limits::kDecodedBytes >> 20));
}

Bytes inflate_exactly(Cursor& in, std::uint64_t size, Framing framing) {
  constexpr std::uint64_t kBestDeflateRatio = 1032;
  check_decoded_size(in, size);
  if (size > in.remaining() * kBestDeflateRatio) {
    in.fail(fmt::format("{} compressed bytes cannot hold {}", in.remaining(), size));
  }
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decompressor(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!decompressor) throw std::bad_alloc();
  const auto decompress = framing == Framing::zlib ? libdeflate_zlib_decompress_ex : libdeflate_deflate_decompress_ex;
  Bytes out(size);
  std::size_t used = 0;
  std::size_t made = 0;
  const libdeflate_result result =
      decompress(decompressor.get(), in.rest().data(), in.remaining(), out.data(), out.size(), &used, &made);
  if (result == LIBDEFLATE_INSUFFICIENT_SPACE)
    in.fail("compressed data is damaged: it holds more than the stated size");
  if (result != LIBDEFLATE_SUCCESS) in.fail("compressed data is damaged: it is altered or it is cut short");
  if (made != size) in.fail(fmt::format("compressed data holds {} bytes, not {}", made, size));
  in.skip(used, "compressed data");
  return out;
}

Bytes deflate_bytes(ByteView bytes, Framing framing, int level) {
  constexpr int kDefaultMemoryLevel = 8;
  const int window_bits = framing == Framing::zlib ? MAX_WBITS : -MAX_WBITS;
  z_stream stream{};
  if (deflateInit2(&stream, level, Z_DEFLATED, window_bits, kDefaultMemoryLevel, Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  Bytes out(deflateBound(&stream, bytes.size()));
  stream.next_in = bytes.data();
  stream.avail_in = static_cast<uInt>(bytes.size());
  stream.next_out = out.data();
  stream.avail_out = static_cast<uInt>(out.size());
  const int status = deflate(&stream, Z_FINISH);
  deflateEnd(&stream);
  if (status != Z_STREAM_END) throw Error("data is too large to compress");
  out.resize(stream.total_out);
  return out;
}

Bytes deflate_tightly(ByteView bytes, int level) {
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(level), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  const std::size_t most = libdeflate_zlib_compress_bound(compressor.get(), bytes.size());
  const Scratch room(most);
  return {room.data(),
          room.data() + libdeflate_zlib_compress(compressor.get(), bytes.data(), bytes.size(), room.data(), most)};
}

Bytes deflate_quickly(ByteView bytes) {
  if (bytes.size() > INT32_MAX / 4 * 3) throw Error("data is too large to compress");
  const std::size_t most = 2 * bytes.size() + 4096;
  const Scratch room(ISAL_DEF_LVL2_DEFAULT + most);
  isal_zstream stream;
  isal_deflate_init(&stream);
  stream.level = 2;
  stream.level_buf = room.data();
  stream.level_buf_size = ISAL_DEF_LVL2_DEFAULT;
  stream.gzip_flag = IGZIP_ZLIB;
  stream.next_out = room.data() + ISAL_DEF_LVL2_DEFAULT;
  stream.avail_out = static_cast<std::uint32_t>(most);
  const auto feed = [&](ByteView part, bool is_last) {
    stream.next_in = const_cast<std::uint8_t*>(part.data());
    stream.avail_in = static_cast<std::uint32_t>(part.size());
    stream.flush = is_last ? NO_FLUSH : SYNC_FLUSH;
    stream.end_of_stream = is_last ? 1 : 0;
    if (isal_deflate(&stream) != COMP_OK || stream.avail_out == 0) throw Error("cannot compress the data");
  };
  // When its main loop meets the first byte, ISA-L 2.30 hashes an address, and its output differs from run to run.
  const std::size_t start = std::min<std::size_t>(bytes.size(), 1);
  feed(bytes.first(start), false);
  feed(bytes.subspan(start), true);
  return {stream.next_out - stream.total_out, stream.next_out};
}

}  // namespace paddock
