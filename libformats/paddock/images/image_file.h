#pragma once

#include <string_view>

#include "paddock/base/bytes.h"
#include "paddock/base/error.h"
#include "paddock/base/facts.h"
#include "paddock/scene/image.h"

namespace paddock {

/// "PNG", "JPEG", "DDS", "BMP", "GIF", "WebP", "PCX" or "TGA", told from the content; empty for anything else.
std::string_view image_kind(ByteView head);
/// A file that is no image that Paddock reads. Real models name such files, so it is not taken for damage.
struct UnknownImage : FormatError {
  explicit UnknownImage(std::string_view file)
      : FormatError(file, 0, "not a PNG, JPEG, DDS, BMP, GIF, WebP, PCX or TGA image") {}
  /// For a rare form of a known format.
  UnknownImage(std::string_view file, std::string_view form)
      : FormatError(file, 0, fmt::format("{} is not supported", form)) {}
};

/// Throws UnknownImage, or Error for a damaged image.
Pixels decode_image(ByteView bytes, std::string_view file);

bool is_named_as_image(std::string_view name);

ImageAlpha alpha_of(const Pixels& pixels);
std::uint32_t fingerprint_of(const Pixels& pixels);
/// What `info` says of a picture.
Facts image_facts(std::string_view kind, const Pixels& pixels);
/// Averages down to fit `longest_side`, keeping the shape. Colours are weighted by alpha.
Pixels shrink(const Pixels& pixels, std::uint32_t longest_side);
/// Averages down to a size that is no larger.
Pixels resized(const Pixels& pixels, std::uint32_t width, std::uint32_t height);
/// In the format and form of the image file `model`. Throws Error, naming `file`, for a format that Paddock does not
/// write.
Bytes encode_image_like(ByteView model, const Pixels& pixels, std::string_view file);
/// Gives clear texels the colour of their neighbours, so that filtering draws no fringe of the key colour.
void bleed_colours(Pixels& pixels);

}  // namespace paddock
