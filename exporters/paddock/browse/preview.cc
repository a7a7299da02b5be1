#include "paddock/browse/preview.h"

#include "paddock/images/codecs.h"

namespace paddock {
namespace {

constexpr std::size_t kMostBytesShown = 2048, kMostTextShown = 200'000;

/// Empty if it is no sound that a browser plays.
std::string_view sound_type(const File& file, const Format* format) {
  if (format && format->is_audio) return "audio/wav";
  const std::string extension = extension_of(file.name());
  return extension == "ogg" ? "audio/ogg" : extension == "flac" ? "audio/flac" : extension == "mp3" ? "audio/mpeg" : "";
}

std::optional<std::string> text_in(const File& file, const Source& source, const Format* format,
                                   const ReadOptions& options) {
  if (format && format->xml) return print_xml(format->xml(source, options));
  if (has_extension_among(file.name(), "txt ini cfg csv json log lua htm html js svg"))
    return decode_text(source.read_all(), options.fallback_code_page(kDiskCodePage), file.label());
  if (!format || !format->convert || format->picture || format->is_audio) return std::nullopt;
  const std::optional<Converted> converted = format->convert(source, options);
  return converted && converted->extension == "json" ? std::optional(std::string(as_text(converted->bytes)))
                                                     : std::nullopt;
}

}  // namespace

Json describe_entry(const FileTree& tree, const File& file) {
  const SourcePtr source = file.open();
  Json json{{"size", source->size()}, {"source", file.label()}, {"bytes", source->read_up_to(0, kMostBytesShown)}};
  try {
    const Format* format = tree.registry().detect(file.name(), *source);
    if (format) json["format"] = format->name;
    if (format && format->describe) json["facts"] = json_of(format->describe(*source, tree.options()));
    json["is_picture"] = (format && format->picture) || file.archive->pixels(file.index);
    json["is_sound"] = !sound_type(file, format).empty();
    if (const std::optional<std::string> text = text_in(file, *source, format, tree.options()))
      json.update({{"text", text->substr(0, kMostTextShown)}, {"is_text_cut", text->size() > kMostTextShown}});
  } catch (const Error& error) {
    json["error"] = error.what();
  }
  return json;
}

Bytes entry_as_png(const FileTree& tree, const File& file) {
  if (const std::optional<Pixels> pixels = file.archive->pixels(file.index)) return encode_png(*pixels);
  const SourcePtr source = file.open();
  const Format* format = tree.registry().detect(file.name(), *source);
  if (!format || !format->picture) throw Error(file.label(), "it is no picture");
  return encode_png(format->picture(*source));
}

Sound entry_as_sound(const FileTree& tree, const File& file) {
  const SourcePtr source = file.open();
  const Format* format = tree.registry().detect(file.name(), *source);
  const std::string_view type = sound_type(file, format);
  if (type.empty()) throw Error(file.label(), "it is no sound");
  std::optional<Converted> wav = format && format->is_audio ? format->convert(*source, tree.options()) : std::nullopt;
  return {type, wav ? std::move(wav->bytes) : source->read_all()};
}

}  // namespace paddock
