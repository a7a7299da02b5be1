#pragma once

#include "paddock/formats/pdkmod/pdkmod.h"
#include "paddock/images/codecs.h"
#include "paddock/images/image_file.h"

/// What the reader and the writer must agree on.
namespace paddock::pdkmod {

constexpr const char* kListName = "mod.json";
constexpr const char* kMark = "paddock-mod";
constexpr int kVersion = 1;

inline bool is_stored_whole(const Record& record) { return !record.base && !record.is_picture(); }

inline std::string name_in_zip(const Record& record) {
  return is_stored_whole(record) ? "new/" + record.path : fmt::format("differences/{}.zst", record.path);
}

/// In the format of the entry that it replaces. A new one is a PNG.
inline Bytes encode_entry(const Pixels& pixels, ByteView replaced, std::string_view file) {
  return replaced.empty() ? encode_png(pixels) : encode_image_like(replaced, pixels, file);
}

}  // namespace paddock::pdkmod
