#pragma once

#include <string_view>

#include "paddock/base/bytes.h"
#include "paddock/scene/image.h"

/// One function for each direction of each image format. Decoders throw Error, naming `file`.
namespace paddock {

/// Throws unless the size is at least 1 × 1 and within the limits. Call it before allocating.
void check_image_size(std::uint64_t width, std::uint64_t height, std::string_view file);

bool is_png(ByteView head);
Pixels decode_png(ByteView bytes, std::string_view file);
/// Favours speed. Leaves out the alpha channel when it is all opaque.
Bytes encode_png(const Pixels& pixels);

bool is_jpeg(ByteView head);
Pixels decode_jpeg(ByteView bytes, std::string_view file);
Bytes encode_jpeg(const Pixels& pixels, int quality);

enum class DdsFormat : std::uint8_t { dxt1, dxt3, dxt5, plain };
bool is_dds(ByteView head);
/// The largest level.
Pixels decode_dds(ByteView bytes, std::string_view file);
Bytes encode_dds(const Pixels& pixels, DdsFormat format);

bool is_bmp(ByteView head);
bool is_gif(ByteView head);
/// TGA has no signature, so this tests whether the header is plausible. Try it last.
bool is_tga(ByteView head);
/// BMP, GIF or TGA.
Pixels decode_simple_image(ByteView bytes, std::string_view file);
Bytes encode_tga(const Pixels& pixels);

}  // namespace paddock
