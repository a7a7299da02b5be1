#include <algorithm>

#include "3ds/3ds.h"
#include "cfl/cfl.h"
#include "cfl/ragdoll.h"
#include "format.h"
#include "game.h"
#include "images/image_formats.h"
#include "io/cursor.h"
#include "kartrider/formats.h"
#include "omt/formats.h"
#include "pack/pack_file.h"

namespace paddock {
namespace {

constexpr std::size_t kHeadBytes = 1024;

// Formats with a signature come before those that are told by plausibility.
// clang-format off
constexpr std::array kFormats{
    &pack::kFormat,
    &kartrider::kRhoFormat,
    &kartrider::kRho5Format,
    &kartrider::kOneSFormat,
    &kartrider::kOneSClipFormat,
    &kartrider::kKtrkFormat,
    &kartrider::kKtexFormat,
    &omt::kOmtFormat,
    &omt::kCanvasFormat,
    &omt::kWaveFormat,
    &tds::kFormat,
    &kartrider::kMountTableFormat,
    &kartrider::kBmlFormat,
    &cfl::kRagdollFormat,
    &kartrider::kTextXmlFormat,
    &kImageFormat,
    &cfl::kFormat,  // Searches the whole file.
};
// clang-format on

constexpr std::array kGames{&kartrider::kGame, &omt::kMechanixGame};

bool has_extension_among(std::string_view name, std::string_view list) {
  const std::string extension = extension_of(name);
  const auto extensions = split(list, ' ');
  return !extension.empty() && std::ranges::find(extensions, extension) != extensions.end();
}

}  // namespace

std::span<const Format* const> all_formats() { return kFormats; }
std::span<const Game* const> all_games() { return kGames; }

const Format* detect_format(std::string_view name, const Source& source) {
  const Bytes head = source.read_up_to(0, kHeadBytes);
  for (const Format* format : kFormats) {
    if (format->detect({name, head, source})) return format;
  }
  if (head.empty()) return nullptr;
  for (const Format* format : kFormats) {
    if (has_extension_among(name, format->own_extensions)) return format;
  }
  return nullptr;
}

bool is_named_as_source(std::string_view name) {
  return has_extension_among(name, "3ds cfl") || std::ranges::any_of(kFormats, [&](const Format* format) {
           return (format->import || format->open) && has_extension_among(name, format->own_extensions);
         });
}

bool is_named_as_image(std::string_view name) { return has_extension_among(name, "bmp dds gif jpeg jpg png tga"); }

std::string_view known_foreign_kind(const Source& source) {
  const Bytes head = source.read_up_to(0, kHeadBytes);
  const auto has = [&](std::size_t offset, std::string_view magic) {
    return offset < head.size() && starts_with(ByteView(head).subspan(offset), magic);
  };
  if (has(0, "PK\3\4") || has(0, "PK\5\6")) return "it is a ZIP archive, which Paddock does not read; unpack it first";
  if (has(0, "Rar!") || has(0, "7z\xBC\xAF") || has(0, "\x1F\x8B") || has(0, "MSCF")) {
    return "it is a general-purpose archive, which Paddock does not read; unpack it first";
  }
  if (has(0x100, "NCSD") || has(0x100, "NCCH"))
    return "it is a Nintendo 3DS cartridge image, not an Autodesk 3DS model";
  if (has(0, "MZ") || has(1, "ELF")) return "it is a program with no archive inside that Paddock can find";
  if (has(0, "glTF")) return "it is glTF, which Paddock writes but does not read";
  return {};
}

std::string why_unread(const Source& source) {
  if (source.size() == 0) return "the file is empty";
  const std::string_view kind = known_foreign_kind(source);
  return std::string(kind.empty() ? "it is not in a format that Paddock reads" : kind);
}

}  // namespace paddock
