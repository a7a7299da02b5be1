#include <squish.h>

#include "paddock/images/codecs.h"
#include "paddock/images/dds_layout.h"
#include "paddock/io/byte_writer.h"

namespace paddock {

Bytes encode_dds(const Pixels& pixels, DdsFormat format) {
  constexpr std::uint32_t kRequiredFields = 0x1007;
  constexpr std::uint32_t kTextureCap = 0x1000;
  constexpr std::array<std::string_view, 3> kFourCcs{"DXT1", "DXT3", "DXT5"};
  constexpr std::array<int, 3> kSquishFormats{squish::kDxt1, squish::kDxt3, squish::kDxt5};
  const bool plain = format == DdsFormat::plain;
  ByteWriter out;
  out.text("DDS ");
  for (const std::uint32_t word : {124U, kRequiredFields, pixels.height, pixels.width}) out.u32(word);
  out.zeros(56);
  out.u32(32);
  if (plain) {
    for (const std::uint32_t word : {dds::kPlainRgb | dds::kHasAlpha, 0U, 32U, 0xFFU, 0xFF00U, 0xFF0000U, 0xFF000000U})
      out.u32(word);
  } else {
    out.u32(dds::kNamedFormat);
    out.text(kFourCcs.at(static_cast<std::size_t>(format)));
    out.zeros(20);
  }
  out.u32(kTextureCap);
  out.zeros(16);
  if (plain) {
    out.bytes(raw_bytes(pixels.texels));
    return out.take();
  }
  const int flags = kSquishFormats.at(static_cast<std::size_t>(format)) | squish::kColourRangeFit;
  for (std::uint32_t y = 0; y < pixels.height; y += 4) {
    for (std::uint32_t x = 0; x < pixels.width; x += 4) {
      std::array<Rgba, 16> texels;
      for (std::uint32_t i = 0; i < texels.size(); ++i) {
        texels[i] = pixels.at(std::min(x + i % 4, pixels.width - 1), std::min(y + i / 4, pixels.height - 1));
      }
      std::array<std::uint8_t, 16> block{};
      squish::Compress(raw_bytes(texels).data(), block.data(), flags);
      out.bytes(ByteView(block).first(format == DdsFormat::dxt1 ? 8 : 16));
    }
  }
  return out.take();
}

}  // namespace paddock
