#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>

#include "paddock/base/bytes.h"

namespace paddock {

/// sRGB red, green and blue, and straight alpha.
using Rgba = std::array<std::uint8_t, 4>;

/// RGBA8, top row first.
struct Pixels {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::vector<Rgba> texels;

  Pixels() = default;
  Pixels(std::uint32_t columns, std::uint32_t rows, Rgba fill = {})
      : width(columns), height(rows), texels(std::size_t{columns} * rows, fill) {}

  Rgba& at(std::size_t x, std::size_t y) { return texels[y * width + x]; }
  const Rgba& at(std::size_t x, std::size_t y) const { return texels[y * width + x]; }
  std::uint8_t* data() { return reinterpret_cast<std::uint8_t*>(texels.data()); }
  bool operator==(const Pixels&) const = default;
};

enum class ImageAlpha : std::uint8_t { opaque, cut_out, translucent };

/// A picture that scenes share. A run keeps either the file or the pixels, whichever its exporter needs.
struct Image {
  std::string name;
  ImageAlpha alpha = ImageAlpha::opaque;
  Pixels pixels;
  Bytes file;  ///< A whole PNG or JPEG.
  bool is_jpeg = false;
  std::uint32_t fingerprint = 0;  ///< A hash of the pixels as they were read, whichever form is kept.
};

using ImagePtr = std::shared_ptr<const Image>;

}  // namespace paddock
