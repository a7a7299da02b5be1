#pragma once

#include <string>
#include <vector>

#include "paddock/import/format.h"
#include "paddock/io/cursor.h"
#include "paddock/io/xml.h"

/// `aaa.pk`, which says where each archive belongs in the game's tree.
namespace paddock::rho {

extern const Format kMountTableFormat;

struct Mount {
  std::string file_name;
  std::vector<std::string> path;
  Attributes attributes;  ///< As stored: also `key`, `dataHash` and `mediaSize`.
};

/// The content of the KRData block that fills the file after its length.
Bytes read_kr_data(ByteView bytes, std::string_view file);
/// With its length, compressed and encrypted.
Bytes write_kr_data(const Bytes& plain);
/// Whether the file is a length and then a KRData block of that length.
bool is_kr_data(const Probe& probe);
std::vector<Mount> read_mount_table(ByteView bytes, std::string_view file);
Bytes write_mount_table(const XmlElement& root);
/// The table, in the form that it had, with `mount`'s attributes in the row of its file. If there is no such row, one
/// is added under its path; and if it has no path either, the result is nothing.
std::optional<Bytes> with_updated_mount(ByteView table, std::string_view file, const Mount& mount);

}  // namespace paddock::rho
