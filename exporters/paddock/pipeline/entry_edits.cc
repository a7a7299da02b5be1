#include "paddock/pipeline/entry_edits.h"

#include <bit>
#include "paddock/compare/pictures.h"
#include "paddock/images/codecs.h"
#include "paddock/images/image_file.h"
#include "paddock/io/cursor.h"
#include "paddock/text/warning_lines.h"

namespace paddock {
namespace {

bool is_as_converted(const Format& format, const File& entry, const Source& edited, const ReadOptions& options) {
  bool is_same = false;
  Problems().attempt([&] {
    if (format.picture) {
      // Another version or another processor makes another PNG of the same pixels.
      is_same = !has_extension_among(entry.name(), "png") && is_png(edited.read_up_to(0, kPngSignature.size())) &&
                decode_png(edited.read_all(), edited.name()) == format.picture(*entry.open());
    } else if (const std::optional<Converted> converted = format.convert(*entry.open(), options)) {
      is_same = converted->bytes.size() == edited.size() && converted->bytes == edited.read_all();
    }
  });
  return is_same;
}

/// Throws Error unless it reads as `format`.
void read_through(const FileTree& tree, const Format& format, const std::string& name, const SourcePtr& source) {
  if (tree.registry().detect(name, *source) != &format)
    throw Error(source->name(), fmt::format("it is not {}, as the entry is", format.name));
  if (format.describe) {
    format.describe(*source, tree.options());
  } else if (format.open) {
    format.open(source, name, tree.options())->verify();
  }
}

/// Paddock decodes neither, but each begins with four letters of its own.
void check_sound(const File& entry, const Source& given) {
  constexpr std::size_t kSignatureBytes = 4;
  if (!has_extension_among(entry.name(), "ogg flac")) return;
  const Bytes signature = entry.open()->read_up_to(0, kSignatureBytes);
  if ((as_text(signature) == "OggS" || as_text(signature) == "fLaC") &&
      given.read_up_to(0, kSignatureBytes) != signature)
    throw Error(given.name(), fmt::format("it is not in the format of {}", entry.name()));
}

/// A player would take what there is, but it is hardly what was meant.
void check_is_whole_wav(const Source& given) {
  // A program that writes to a pipe puts the largest size there.
  constexpr std::uint64_t kHeaderBytes = 8, kUnknownSize = INT32_MAX;
  const Bytes head = given.read_up_to(0, kHeaderBytes);
  if (head.size() < kHeaderBytes || !starts_with(head, "RIFF")) return;
  const std::uint64_t size = Cursor(given.name(), ByteView(head).subspan(4)).u32("the size");
  if (size > given.size() && size < kUnknownSize) throw Error(given.name(), "it is cut short");
}

/// Whatever cannot be read may replace an entry that cannot be read either.
void check_is_readable(const FileTree& tree, const Format* format, const File& entry, const SourcePtr& content) {
  if (!format) return check_sound(entry, *content);
  if (format->is_audio) check_is_whole_wav(*content);
  if (Problems().attempt([&] { read_through(tree, *format, entry.name(), entry.open()); }))
    read_through(tree, *format, entry.name(), content);
}

void warn_of_slips(Session& session, const Format& format, const File& entry, const Source& content) {
  Warnings warnings;
  Problems().attempt([&] {
    const XmlElement before = format.xml(*entry.open(), session.tree().options());
    const XmlElement after = format.xml(content, session.tree().options());
    for (const Game* game : session.tree().registry().games) {
      if (game->check_xml_edit) game->check_xml_edit(before, after, warnings);
    }
  });
  for (const std::string& line : warning_lines(warnings)) session.warn(fmt::format("{}: {}", content.name(), line));
}

EntryEdit checked_edit(Session& session, const File& entry, const File& given) {
  const ReadOptions& options = session.tree().options();
  const SourcePtr edited = given.open();
  const bool keeps_its_name = same_ignoring_case(extension_of(given.name()), extension_of(entry.name()));
  if (keeps_its_name && edited->size() == entry.size() && fast_hash(*edited) == fast_hash(*entry.open())) return {};
  if (edited->size() == 0) throw Error(edited->name(), "it is empty");
  const Registry& registry = session.tree().registry();
  const Format* format = registry.detect(entry.name(), *entry.open());
  if (format && format->convert && is_as_converted(*format, entry, *edited, options)) return {};
  if (!keeps_its_name && !(format && format->unconvert))
    throw Error(edited->name(),
                fmt::format("Paddock cannot turn it back into {}; give that file itself", entry.name()));

  const bool is_converted = format && format->unconvert && (!keeps_its_name || registry.detect(entry.name(), *edited));
  const auto make = [format, is_converted, &entry, &given, &options]() -> std::optional<Bytes> {
    return is_converted ? format->unconvert(*entry.open(), *given.open(), options) : given.read();
  };
  std::optional<Bytes> bytes = make();
  if (!bytes || *bytes == entry.read()) return {};
  EntryEdit edit{bytes->size(), fast_hash(*bytes), [make] { return make().value(); }};
  const SourcePtr content = memory_source(edited->name(), std::move(*bytes));
  check_is_readable(session.tree(), format, entry, content);
  if (is_converted && format->picture) {
    const Pixels picture = format->picture(*edited);
    edit.picture = [format, &given] { return format->picture(*given.open()); };
    if (const std::optional<std::string> lost = loss_in_copy(picture, format->picture(*content)))
      edit.loss = fmt::format("{} cannot hold {}", entry.name(), *lost);
    if (has_extension_among(entry.name(), "dds") &&
        !(std::has_single_bit(picture.width) && std::has_single_bit(picture.height)))
      session.warn(fmt::format("{}: it is {} x {}, and an old game may need sides that are powers of two",
                               edited->name(), picture.width, picture.height));
  }
  if (format && format->xml) warn_of_slips(session, *format, entry, *content);
  return edit;
}

}  // namespace

EntryEdit edit_to(Bytes bytes) {
  const auto shared = std::make_shared<const Bytes>(std::move(bytes));
  return {shared->size(), fast_hash(*shared), [shared] { return *shared; }};
}

EntryEdit edit_entry(Session& session, const File& entry, const File& given) {
  try {
    return checked_edit(session, entry, given);
  } catch (const Error& error) {
    if (error.file() != given.label()) throw;
    throw Error(error.file(), error.offset(), error.cause() + "; the game's own file is kept");
  }
}

EntryEdit new_entry(const File& given) {
  if (given.size() > limits::kDecodedBytes)
    throw Error(given.label(), fmt::format("it is past the limit of {} MiB", limits::kDecodedBytes >> 20));
  const Bytes bytes = given.read();
  if (bytes.empty()) throw Error(given.label(), "it is empty, and is not added");
  if (has_extension_among(given.name(), "dds") && !is_dds(bytes))
    throw Error(given.label(), "it is not DDS, as its name says");
  // It would hide a good one that the game finds later.
  if (is_named_as_image(given.name())) decode_image(bytes, given.label());
  return {bytes.size(), fast_hash(bytes), [&given] { return given.read(); }};
}

}  // namespace paddock
