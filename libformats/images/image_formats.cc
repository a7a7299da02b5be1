#include "images/image_formats.h"

#include "images/codecs.h"
#include "images/image_file.h"

namespace paddock {
namespace {

bool detect(const Probe& probe) {
  const std::string_view kind = image_kind(probe.head);
  // Other data can pass for a TGA header, so that one needs the name too.
  return kind == "TGA" ? extension_of(probe.name) == "tga" : !kind.empty();
}

Facts describe(const Source& source, const ReadOptions& /*options*/) {
  const Bytes bytes = source.read_all();
  return image_facts(image_kind(bytes), decode_image(bytes, source.name()));
}

std::optional<Converted> convert(const Source& source, const ReadOptions& /*options*/) {
  const Bytes bytes = source.read_all();
  if (is_png(bytes) || is_jpeg(bytes)) return std::nullopt;
  return Converted{"png", encode_png(decode_image(bytes, source.name()))};
}

}  // namespace

const Format kImageFormat{
    .name = "image",
    .detect = detect,
    .own_extensions = "dds",
    .describe = describe,
    .convert = convert,
    .picture = [](const Source& source) { return decode_image(source.read_all(), source.name()); }};

Facts image_facts(std::string_view kind, const Pixels& pixels) {
  constexpr std::array<const char*, 3> kAlphaNames{"opaque", "cut-out", "translucent"};
  return {{"encoding", std::string(kind)},
          {"width", as_fact(pixels.width)},
          {"height", as_fact(pixels.height)},
          {"alpha", kAlphaNames.at(static_cast<std::size_t>(alpha_of(pixels)))}};
}

}  // namespace paddock
