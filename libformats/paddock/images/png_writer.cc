// libpng can deflate only through zlib, which would be most of an export's time.
#include <cstring>

#include "paddock/base/error.h"
#include "paddock/images/codecs.h"
#include "paddock/images/image_file.h"
#include "paddock/io/compression.h"
#include "paddock/io/hash.h"

namespace paddock {
namespace {

void append_big_endian(Bytes& out, std::size_t value) {
  for (const int shift : {24, 16, 8, 0}) out.push_back(static_cast<std::uint8_t>(value >> shift));
}

void append_chunk(Bytes& png, std::string_view type, ByteView data) {
  append_big_endian(png, data.size());
  png.insert(png.end(), type.begin(), type.end());
  png.insert(png.end(), data.begin(), data.end());
  append_big_endian(png, crc32_of(ByteView(png).last(type.size() + data.size())));
}

/// Each row follows a 0, for no filter. Game textures have few colours to a block, which filters only blur.
Bytes scanlines(const Pixels& pixels, std::size_t channels) {
  const std::size_t width = pixels.width;
  const std::size_t row_bytes = 1 + width * channels;
  Bytes rows(row_bytes * pixels.height + 1);
  for (std::size_t y = 0; y < pixels.height; ++y) {
    const Rgba* from = &pixels.at(0, y);
    std::uint8_t* to = &rows[y * row_bytes + 1];
    // Whole texels copy fastest. An unwanted alpha is overwritten by what comes next.
#pragma GCC unroll 8
    for (std::size_t x = 0; x < width; ++x) std::memcpy(to + x * channels, from + x, sizeof(Rgba));
    to[width * channels] = 0;
  }
  rows.pop_back();
  return rows;
}

}  // namespace

Bytes encode_png(const Pixels& pixels, ImageAlpha alpha) {
  constexpr std::uint8_t kBitsPerChannel = 8, kRgbType = 2, kRgbaType = 6;
  constexpr std::size_t kRoomForTheRest = 64;
  if (pixels.texels.empty()) throw Error("cannot encode a PNG of no pixels");
  const bool opaque = alpha == ImageAlpha::opaque;
  Bytes header;
  append_big_endian(header, pixels.width);
  append_big_endian(header, pixels.height);
  header.insert(header.end(), {kBitsPerChannel, opaque ? kRgbType : kRgbaType, 0, 0, 0});
  const Bytes stream = deflate_quickly(scanlines(pixels, opaque ? 3 : 4));
  Bytes png = to_bytes(kPngSignature);
  png.reserve(stream.size() + kRoomForTheRest);
  append_chunk(png, "IHDR", header);
  append_chunk(png, "IDAT", stream);
  append_chunk(png, "IEND", {});
  return png;
}

Bytes with_png_software(Bytes png, std::string_view name) {
  constexpr std::size_t kEndChunkBytes = 12;
  png.resize(png.size() - kEndChunkBytes);
  append_chunk(png, "tEXt", to_bytes(std::string("Software") + '\0' + std::string(name)));
  append_chunk(png, "IEND", {});
  return png;
}

Bytes encode_png(const Pixels& pixels) { return encode_png(pixels, alpha_of(pixels)); }

}  // namespace paddock
