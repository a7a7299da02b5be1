#pragma once

#include "format.h"
#include "io/byte_writer.h"
#include "io/cursor.h"
#include "io/xml.h"

namespace paddock::kartrider {

/// A count of UTF-16 units, and those units. Shared with `.1s`.
std::string read_string(Cursor& in, std::string_view what);
void write_string(ByteWriter& out, std::string_view text);

XmlElement read_bml_element(Cursor& in);
void write_bml_element(ByteWriter& out, const XmlElement& element);

/// A whole `.bml` file.
XmlElement read_bml(ByteView bytes, std::string_view file);
Bytes write_bml(const XmlElement& root);

/// One of the game's XML files, binary or text.
XmlElement read_game_xml(const File& file, const ReadOptions& options);

}  // namespace paddock::kartrider
