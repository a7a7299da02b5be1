#pragma once

#include <optional>
#include <string_view>

#include "paddock/base/bytes.h"
#include "paddock/base/error.h"
#include "paddock/scene/image.h"

/// One function for each direction of each image format. Decoders throw Error, naming `file`.
namespace paddock {

/// Throws unless the size is at least 1 × 1 and within the limits. Call it before allocating.
void check_image_size(std::uint64_t width, std::uint64_t height, std::string_view file);

constexpr std::string_view kPngSignature = "\x89PNG\r\n\x1A\n";
bool is_png(ByteView head);
Pixels decode_png(ByteView bytes, std::string_view file);
/// Favours speed. Leaves out the alpha channel when it is all opaque.
Bytes encode_png(const Pixels& pixels);
/// For a caller that already has the `alpha_of` the pixels.
Bytes encode_png(const Pixels& pixels, ImageAlpha alpha);
/// Names the program that made it, just before its end.
Bytes with_png_software(Bytes png, std::string_view name);

bool is_jpeg(ByteView head);
Pixels decode_jpeg(ByteView bytes, std::string_view file);
struct SalvagedPixels {
  Pixels pixels;
  std::optional<FormatError> flaw;  ///< What decode_jpeg() would have thrown.
};
/// What other programs show of a file that is whole, but has a damaged scan.
SalvagedPixels salvage_jpeg(ByteView bytes, std::string_view file);
/// Whether every viewer of glTF can be expected to read this JPEG, which must have decoded.
bool is_plain_jpeg(ByteView bytes);
Bytes encode_jpeg(const Pixels& pixels, int quality);

enum class DdsFormat : std::uint8_t { dxt1, dxt3, dxt5, plain };
bool is_dds(ByteView head);
/// The largest level.
Pixels decode_dds(ByteView bytes, std::string_view file);
Bytes encode_dds(const Pixels& pixels, DdsFormat format);
/// In the format of `model`, with mipmaps if that has them. Soft alpha turns DXT1 into DXT5. Any other format that
/// cannot be written, or has no room for the alpha, gives way to 32 bits a texel.
Bytes encode_dds_like(ByteView model, const Pixels& pixels);

bool is_bmp(ByteView head);
Pixels decode_bmp(ByteView bytes, std::string_view file);

Bytes encode_bmp(const Pixels& pixels);

bool is_gif(ByteView head);
/// The first frame.
Pixels decode_gif(ByteView bytes, std::string_view file);

bool is_webp(ByteView head);
Pixels decode_webp(ByteView bytes, std::string_view file);

// These two have next to no signature, so the tests are of whether the header is plausible. Try them last.
bool is_pcx(ByteView head);
Pixels decode_pcx(ByteView bytes, std::string_view file);
bool is_tga(ByteView head);
Pixels decode_tga(ByteView bytes, std::string_view file);
Bytes encode_tga(const Pixels& pixels);
/// With the depth, order of rows and compression of `model`. A palette or grey gives way to true colour.
Bytes encode_tga_like(ByteView model, const Pixels& pixels);

}  // namespace paddock
