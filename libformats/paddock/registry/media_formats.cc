#include "paddock/registry/media_formats.h"

#include "paddock/audio/wav.h"
#include "paddock/images/codecs.h"
#include "paddock/images/image_file.h"
#include "paddock/images/image_store.h"

namespace paddock {
namespace {

bool detect_image(const Probe& probe) {
  const std::string_view kind = image_kind(probe.head);
  // Other data can pass for the header of a TGA or a PCX, so those need the name too.
  return kind == "TGA" || kind == "PCX" ? same_ignoring_case(extension_of(probe.name), kind) : !kind.empty();
}

Facts describe_image(const Source& source, const ReadOptions& /*options*/) {
  const Bytes bytes = source.read_all();
  try {
    return image_facts(image_kind(bytes), decode_image(bytes, source.name()));
  } catch (const UnknownImage& unknown) {
    return {{"encoding", std::string(image_kind(bytes))}, {"not_read", unknown.cause()}};
  }
}

std::optional<Converted> convert_image(const Source& source, const ReadOptions& /*options*/) {
  const Bytes bytes = source.read_all();
  if (is_png(bytes) || is_jpeg(bytes)) return std::nullopt;
  return Converted{"png", encode_png(decode_image(bytes, source.name()))};
}

std::optional<Bytes> unconvert_image(const Source& original, const Source& edited, const ReadOptions& /*options*/) {
  const Bytes before = original.read_all();
  const Bytes after = edited.read_all();
  const Pixels pixels = decode_image(after, edited.name());
  if (image_kind(after) == image_kind(before)) return after;
  if (pixels == decode_image(before, original.name())) return std::nullopt;
  return encode_image_like(before, pixels, edited.name());
}

}  // namespace

const Format kImageFormat{
    .name = "image",
    .detect = detect_image,
    .own_extensions = "dds",
    .describe = describe_image,
    .convert = convert_image,
    .unconvert = unconvert_image,
    .picture = [](const Source& source) { return read_picture(source.read_all(), source.name()).pixels; }};

const Format kWavFormat{
    .name = "WAV",
    .detect = [](const Probe& probe) { return is_wav(probe.head); },
    .describe =
        [](const Source& source, const ReadOptions&) {
          const WavHeader header = read_wav_header(source.read_all(), source.name());
          return Facts{{"channels", as_fact(header.channels)}, {"sample_rate", as_fact(header.sample_rate)}};
        },
    .convert =
        [](const Source& source, const ReadOptions&) {
          return std::optional(Converted{"wav", to_bytes(without_wav_padding(source.read_all(), source.name()))});
        },
    .is_audio = true,
};

}  // namespace paddock
