// Files that people give by mistake, known by their signatures, so that the message can say what to do.
#include "paddock/import/foreign_files.h"

#include "paddock/io/cursor.h"

namespace paddock {

std::string_view known_foreign_kind(const Source& source) {
  const Bytes head = source.read_up_to(0, 0x200);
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
  return {};
}

std::string why_unread(const Source& source) {
  if (source.size() == 0) return "the file is empty";
  const std::string_view kind = known_foreign_kind(source);
  return std::string(kind.empty() ? "it is not in a format that Paddock reads" : kind);
}

}  // namespace paddock
