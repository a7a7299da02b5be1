#include <webp/decode.h>

#include "paddock/images/codecs.h"
#include "paddock/images/image_file.h"

namespace paddock {

bool is_webp(ByteView head) {
  return starts_with(head, "RIFF") && head.size() >= 12 && starts_with(head.subspan(8), "WEBP");
}

Pixels decode_webp(ByteView bytes, std::string_view file) {
  WebPBitstreamFeatures features{};
  if (WebPGetFeatures(bytes.data(), bytes.size(), &features) != VP8_STATUS_OK)
    throw FormatError(file, 0, "the WebP's header is damaged or cut short");
  if (features.has_animation != 0) throw UnknownImage(file, "an animated WebP");
  check_image_size(features.width, features.height, file);
  Pixels pixels(features.width, features.height);
  if (!WebPDecodeRGBAInto(bytes.data(), bytes.size(), pixels.texels.front().data(), pixels.texels.size() * sizeof(Rgba),
                          features.width * static_cast<int>(sizeof(Rgba))))
    throw FormatError(file, 0, "the WebP is damaged or cut short");
  return pixels;
}

}  // namespace paddock
