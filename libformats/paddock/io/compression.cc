#include "paddock/io/compression.h"

#define ZLIB_CONST
#include <zlib.h>

#include "paddock/base/limits.h"
#include "paddock/base/text.h"

namespace paddock {
namespace {

int window_bits(Framing framing) { return framing == Framing::zlib ? MAX_WBITS : -MAX_WBITS; }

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
  Bytes out(size);
  std::uint8_t nowhere = 0;
  z_stream stream{};
  if (inflateInit2(&stream, window_bits(framing)) != Z_OK) throw std::bad_alloc();
  stream.next_in = in.rest().data();
  stream.avail_in = static_cast<uInt>(std::min<std::size_t>(in.remaining(), UINT32_MAX));
  stream.next_out = out.empty() ? &nowhere : out.data();
  stream.avail_out = static_cast<uInt>(size);
  const int status = inflate(&stream, Z_FINISH);
  const char* cause = stream.msg            ? stream.msg
                      : stream.avail_in > 0 ? "it holds more than the stated size"
                                            : "it is cut short";
  inflateEnd(&stream);
  if (status != Z_STREAM_END) in.fail(fmt::format("compressed data is damaged: {}", cause));
  if (stream.total_out != size) in.fail(fmt::format("compressed data holds {} bytes, not {}", stream.total_out, size));
  in.skip(stream.total_in, "compressed data");
  return out;
}

Bytes deflate_bytes(ByteView bytes, Framing framing, int level) {
  constexpr int kDefaultMemoryLevel = 8;
  z_stream stream{};
  if (deflateInit2(&stream, level, Z_DEFLATED, window_bits(framing), kDefaultMemoryLevel, Z_DEFAULT_STRATEGY) != Z_OK) {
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

}  // namespace paddock
