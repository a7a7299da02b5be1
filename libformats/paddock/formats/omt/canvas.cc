#include "paddock/formats/omt/canvas.h"

#include "paddock/formats/omt/database.h"
#include "paddock/images/codecs.h"
#include "paddock/images/image_file.h"

namespace paddock::omt {
namespace {

using Rgb16 = std::array<std::uint32_t, 3>;

struct PackedCanvas {
  std::uint32_t width = 0, height = 0, depth = 0;
  std::size_t unit = 0;
  std::size_t row_bytes = 0;
  std::optional<std::uint32_t> key;
  std::vector<Rgb16> palette;
};

Rgb16 read_rgb16(Cursor& in) { return {in.u16("red"), in.u16("green"), in.u16("blue")}; }

std::vector<Rgb16> read_palette(Cursor& in) {
  const bool has_lookup_table = starts_with(in.rest(), "OPa2");
  in.expect(has_lookup_table ? "OPa2" : "OmPa", "a palette");
  read_string(in);
  std::vector<Rgb16> palette(in.count(6, "colour count"));
  for (Rgb16& color : palette) color = read_rgb16(in);
  if (has_lookup_table) in.skip(4096, "the palette's look-up table");
  return palette;
}

/// Version 0 stores the key as a colour.
std::optional<std::uint32_t> key_value(const PackedCanvas& canvas, const Rgb16& color) {
  if (canvas.depth <= 8) {
    const auto found = std::ranges::find(canvas.palette, color);
    return found == canvas.palette.end() ? std::nullopt : std::optional<std::uint32_t>(found - canvas.palette.begin());
  }
  const int bits = canvas.depth == 16 ? 5 : 8;
  std::uint32_t value = 0;
  for (const std::uint32_t component : color) value = value << bits | component * ((1U << bits) - 1) / 65535;
  return value;
}

PackedCanvas read_header(Cursor& in) {
  in.skip(8, "a canvas's tag and attributes");
  in.expect("OmGW", "a packed canvas");
  const Cursor start = in;
  PackedCanvas canvas{in.u16("width"), in.u16("height"), in.u16("depth")};
  const std::uint8_t packing = in.u8("packing unit");
  const std::uint8_t version = in.u8("version");
  canvas.row_bytes = in.u16("row size");
  if (!std::has_single_bit(canvas.depth) || canvas.depth == 2 || canvas.depth > 32 || packing > 2 || version > 1) {
    start.fail(fmt::format("a canvas of depth {}, packing {} and version {} is not supported", canvas.depth, packing,
                           version));
  }
  canvas.unit = std::size_t{1} << packing;
  if (canvas.row_bytes * 8 < std::size_t{canvas.width} * canvas.depth)
    start.fail("the canvas's rows are shorter than its width");

  const bool keyed = read_bool(in, "the key flag");
  const Rgb16 key_color = version == 0 ? read_rgb16(in) : Rgb16{};
  if (version == 1 && keyed) canvas.key = in.u32("the key");
  if (read_bool(in, "the palette flag")) canvas.palette = read_palette(in);
  if (version == 0 && keyed) canvas.key = key_value(canvas, key_color);
  if (canvas.palette.size() <= 2) canvas.palette = {{65535, 65535, 65535}, {0, 0, 0}};
  return canvas;
}

/// PackBits, counted in units. The stored length is only a limit: the next row starts where this one stops.
void unpack_row(Cursor& in, std::size_t unit, Bytes& row) {
  const std::size_t limit = in.u16("a row's length");
  Cursor packed = Cursor(in).take(std::min(limit, in.remaining()), "a row");
  const std::size_t units = row.size() / unit;
  for (std::size_t done = 0; done < units;) {
    const ByteView header = packed.bytes(unit, "a run's header");
    const int n =
        unit == 1 ? static_cast<std::int8_t>(header[0]) : static_cast<std::int16_t>(header[0] | header[1] << 8);
    if (n == -128) continue;
    const std::size_t count = 1 + std::abs(n);

    const ByteView data = packed.bytes(n >= 0 ? count * unit : unit, "a run");
    // A run that passes the end of the row is clipped.
    const std::size_t kept = std::min(count, units - done) * unit;
    for (std::size_t copied = 0; copied < kept; copied += data.size())
      std::copy_n(data.begin(), std::min(data.size(), kept), &row[done * unit + copied]);
    done += count;
  }
  in.skip(packed.offset() - in.offset(), "a row");
}

std::uint32_t stored_value(const Bytes& row, std::size_t x, std::uint32_t depth) {
  if (depth == 1) return row[x / 8] >> (7 - x % 8) & 1;
  if (depth == 4) return row[x / 2] >> (x % 2 * 4) & 15;
  std::uint32_t value = 0;
  for (const std::uint8_t byte : ByteView(row).subspan(x * depth / 8, depth / 8)) value = value << 8 | byte;
  return value;
}

Rgba color_of(const PackedCanvas& canvas, std::uint32_t value) {
  Rgba color{0, 0, 0, static_cast<std::uint8_t>(value == canvas.key ? 0 : 255)};
  for (int c = 0; c < 3; ++c) {
    if (canvas.depth == 32) {
      color[c] = static_cast<std::uint8_t>(value >> (16 - 8 * c));
    } else if (canvas.depth == 16) {
      const std::uint32_t five_bits = value >> (10 - 5 * c) & 31;
      color[c] = five_bits << 3 | five_bits >> 2;
    } else if (value < canvas.palette.size()) {
      color[c] = canvas.palette[value][c] >> 8;
    }
  }
  return color;
}

Pixels read_packed(Cursor in) {
  const PackedCanvas canvas = read_header(in);
  in.skip(4, "the size of the rows");
  check_image_size(canvas.width, canvas.height, in.file());
  Cursor(in).skip(2 * canvas.height, "the rows");
  Pixels pixels(canvas.width, canvas.height);
  Bytes row(canvas.row_bytes);
  for (std::uint32_t y = 0; y < canvas.height; ++y) {
    unpack_row(in, canvas.unit, row);
    for (std::uint32_t x = 0; x < canvas.width; ++x)
      pixels.at(x, y) = color_of(canvas, stored_value(row, x, canvas.depth));
  }
  return pixels;
}

Pixels read_raw(Cursor in) {
  in.skip(4, "a canvas's tag");
  if (const std::uint32_t version = in.u32("version"); version > 2)
    in.fail(fmt::format("raw canvas version {} is not supported", version));
  Pixels pixels;
  pixels.width = in.u32("width");
  pixels.height = in.u32("height");
  // A canvas with no pixels is legal, but no image format can hold one.
  if (pixels.width == 0 || pixels.height == 0) return {1, 1};
  check_image_size(pixels.width, pixels.height, in.file());
  pixels.texels = in.array<Rgba>(std::uint64_t{pixels.width} * pixels.height, "pixels");
  return pixels;
}

bool is_packed(ByteView bytes) { return starts_with(bytes, "OmCv") || starts_with(bytes, "OmMC"); }
bool is_raw(ByteView bytes) { return starts_with(bytes, "omc2"); }

}  // namespace

Pixels read_canvas(ByteView bytes, std::string_view label) {
  if (is_packed(bytes)) return read_packed(chunk_cursor(label, bytes));
  return is_raw(bytes) ? read_raw(chunk_cursor(label, bytes)) : decode_image(bytes, label);
}

const Format kCanvasFormat{
    .name = "OMT canvas",
    .detect = [](const Probe& probe) { return is_packed(probe.head) || is_raw(probe.head); },
    .own_extensions = "canv",
    .describe =
        [](const Source& source, const ReadOptions&) {
          const Bytes bytes = source.read_all();
          return image_facts(is_raw(bytes) ? "raw" : "packed", read_canvas(bytes, source.name()));
        },
    .convert =
        [](const Source& source, const ReadOptions&) {
          return std::optional(Converted{"png", encode_png(read_canvas(source.read_all(), source.name()))});
        },
    .picture = [](const Source& source) { return read_canvas(source.read_all(), source.name()); },
};

}  // namespace paddock::omt
