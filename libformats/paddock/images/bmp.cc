#include "paddock/images/codecs.h"
#include "paddock/images/image_file.h"
#include "paddock/images/texels.h"
#include "paddock/io/byte_writer.h"
#include "paddock/io/cursor.h"

namespace paddock {
namespace {

enum class BmpStorage : std::uint8_t { rows, rle8, rle4, masks, jpeg, png, masks_with_alpha };

struct BmpHeader {
  std::uint32_t width = 0, height = 0;
  bool top_first = false;
  unsigned bits = 0;
  BmpStorage storage = BmpStorage::rows;
  std::uint32_t colours = 0;
  std::size_t colour_bytes = 4;
  ChannelMasks masks{0xFF0000, 0xFF00, 0xFF, 0};
};

BmpHeader read_bmp_header(Cursor& in) {
  constexpr std::uint32_t kOldest = 12;
  constexpr std::uint32_t kSecondOs2 = 64;
  const std::uint32_t size = in.u32("the header's size");
  Cursor fields = in.take(size - std::min(size, 4U), "the header");
  BmpHeader header;
  const std::int64_t width = size == kOldest ? fields.u16("width") : fields.i32("width");
  const std::int64_t height = size == kOldest ? fields.u16("height") : fields.i32("height");
  check_image_size(std::max<std::int64_t>(width, 0), std::abs(height), in.file());
  header.width = static_cast<std::uint32_t>(width);
  header.height = static_cast<std::uint32_t>(std::abs(height));
  header.top_first = height < 0;
  fields.skip(2, "planes");
  header.bits = fields.u16("bits per pixel");
  if (size == kOldest) header.colour_bytes = 3;
  if (header.bits == 16) header.masks = {0x7C00, 0x3E0, 0x1F, 0};
  if (header.bits == 32) header.masks[3] = 0xFF000000;
  if (fields.at_end()) return header;

  const std::uint32_t storage = fields.u32("compression");
  // OS/2 gave the later numbers meanings of its own.
  if (storage > static_cast<std::uint32_t>(size == kSecondOs2 ? BmpStorage::rle4 : BmpStorage::masks_with_alpha))
    throw UnknownImage(in.file(), fmt::format("a BMP with compression {}", storage));
  header.storage = static_cast<BmpStorage>(storage);
  fields.skip(12, "size and resolution");
  header.colours = fields.u32("the number of colours");
  fields.skip(4, "the number of important colours");
  if (header.storage == BmpStorage::masks || header.storage == BmpStorage::masks_with_alpha) {
    const bool has_alpha = header.storage == BmpStorage::masks_with_alpha || fields.remaining() >= 16;
    header.masks = {};
    // Those that the header has no room for follow it.
    for (std::size_t c = 0; c < (has_alpha ? 4U : 3U); ++c)
      header.masks[c] = (fields.at_end() ? in : fields).u32("a mask");
  }
  return header;
}

/// It may be shorter than the header says, if the pixels start sooner.
Palette read_bmp_palette(Cursor& in, const BmpHeader& header, std::uint64_t pixels_at) {
  Palette palette;
  std::uint64_t count = header.bits > 8 ? 0 : header.colours != 0 ? header.colours : 1U << header.bits;
  if (pixels_at >= in.offset()) count = std::min(count, (pixels_at - in.offset()) / header.colour_bytes);
  for (std::size_t i = 0; i < std::min<std::uint64_t>(count, palette.size()); ++i) {
    const ByteView colour = in.bytes(header.colour_bytes, "the palette");
    palette[i] = {colour[2], colour[1], colour[0], 255};
  }
  return palette;
}

std::size_t bmp_row(const BmpHeader& header, std::size_t stored) {
  return header.top_first ? stored : header.height - 1 - stored;
}

Pixels read_bmp_rows(Cursor& in, const BmpHeader& header, const Palette& palette) {
  const std::size_t row_bytes = (std::size_t{header.width} * header.bits + 7) / 8;
  const std::size_t stride = (row_bytes + 3) / 4 * 4;
  // Some programs do not pad the last row.
  const ByteView rows = in.bytes(stride * (header.height - 1) + row_bytes, "the image");
  const std::size_t texel_bytes = header.bits / 8;
  Pixels pixels(header.width, header.height);
  for (std::size_t y = 0; y < header.height; ++y) {
    const ByteView row = rows.subspan(y * stride, row_bytes);
    for (std::size_t x = 0; x < header.width; ++x) {
      pixels.at(x, bmp_row(header, y)) = header.bits <= 8
                                             ? palette[packed_value(row, x, header.bits)]
                                             : masked_texel(row.subspan(x * texel_bytes, texel_bytes), header.masks);
    }
  }
  make_opaque_if_all_clear(pixels);
  return pixels;
}

Pixels read_bmp_runs(Cursor& in, const BmpHeader& header, const Palette& palette) {
  enum : std::uint8_t { kEndOfRow, kEndOfImage, kJump };
  const unsigned bits = header.storage == BmpStorage::rle8 ? 8 : 4;
  Pixels pixels(header.width, header.height, palette[0]);
  std::size_t x = 0;
  std::size_t y = 0;
  const auto put = [&](std::uint8_t index) {
    if (x < header.width) pixels.at(x, bmp_row(header, y)) = palette[index];
    ++x;
  };
  while (y < header.height && (y + 1 < header.height || x < header.width)) {
    const std::uint8_t count = in.u8("a run");
    const ByteView value = in.bytes(1, "a run");
    if (count > 0) {
      for (std::size_t i = 0; i < count; ++i) put(packed_value(value, i % (8 / bits), bits));
    } else if (value[0] == kEndOfRow) {
      x = 0;
      ++y;
    } else if (value[0] == kEndOfImage) {
      break;
    } else if (value[0] == kJump) {
      x += in.u8("a jump");
      y += in.u8("a jump");
    } else {
      const ByteView literal = in.bytes(std::size_t{value[0] * bits + 15} / 16 * 2, "a run");
      for (std::size_t i = 0; i < value[0]; ++i) put(packed_value(literal, i, bits));
    }
  }
  return pixels;
}

}  // namespace

bool is_bmp(ByteView head) {
  return head.size() >= 18 && starts_with(head, "BM") && is_one_of(head[14], {12, 16, 40, 52, 56, 64, 108, 124}) &&
         head[15] == 0;
}

Bytes encode_bmp(const Pixels& pixels) {
  constexpr std::uint32_t kHeadersBytes = 54;
  const std::size_t texel_bytes = alpha_of(pixels) == ImageAlpha::opaque ? 3 : 4;
  ByteWriter rows;
  for (std::size_t y = pixels.height; y-- > 0; rows.pad_to(4)) {
    for (const Rgba& texel : std::span(&pixels.at(0, y), pixels.width))
      rows.bytes(ByteView(Rgba{texel[2], texel[1], texel[0], texel[3]}).first(texel_bytes));
  }
  ByteWriter out;
  out.text("BM");
  for (const std::size_t word :
       std::initializer_list<std::size_t>{kHeadersBytes + rows.size(), 0, kHeadersBytes, 40, pixels.width,
                                          pixels.height, 1 | texel_bytes << 19, 0, rows.size(), 0, 0, 0, 0})
    out.u32(word);
  out.bytes(rows.view());
  return out.take();
}

Pixels decode_bmp(ByteView bytes, std::string_view file) {
  Cursor in(file, bytes);
  in.skip(10, "the file's header");
  const std::uint32_t pixels_at = in.u32("the offset of the pixels");
  const Cursor header_start = in;
  const BmpHeader header = read_bmp_header(in);
  const Palette palette = read_bmp_palette(in, header, pixels_at);
  if (pixels_at > in.offset()) in.skip(pixels_at - in.offset(), "the space before the pixels");
  if (header.storage == BmpStorage::jpeg) return decode_jpeg(in.rest(), file);
  if (header.storage == BmpStorage::png) return decode_png(in.rest(), file);
  if (header.storage == BmpStorage::rle8 || header.storage == BmpStorage::rle4)
    return read_bmp_runs(in, header, palette);
  if (header.bits == 64) throw UnknownImage(file, "a BMP of 64 bits a pixel");
  if (!is_one_of(header.bits, {1, 2, 4, 8, 16, 24, 32}))
    header_start.fail(fmt::format("no BMP has {} bits a pixel", header.bits));
  return read_bmp_rows(in, header, palette);
}

}  // namespace paddock
