#pragma once

#include "paddock/import/format.h"
#include "paddock/io/byte_writer.h"
#include "paddock/io/cursor.h"
#include "paddock/io/xml.h"

namespace paddock::bml {

extern const Format kFormat;
extern const Format kTextXmlFormat;

/// A count of UTF-16 units, and those units. Shared with `.1s`.
std::string read_string(Cursor& in, std::string_view what);
void write_string(ByteWriter& out, std::string_view text);

XmlElement read_element(Cursor& in);
void write_element(ByteWriter& out, const XmlElement& element);

/// A whole `.bml` file.
XmlElement read(ByteView bytes, std::string_view file);
Bytes write(const XmlElement& root);

/// One of the game's XML files, binary or text.
XmlElement read_text_or_binary(const File& file, const ReadOptions& options);
XmlElement read_text_or_binary(const Source& source, const ReadOptions& options);
/// `root` in the form and encoding of such a file. Text loses its comments.
Bytes write_like(const Source& model, const XmlElement& root, const ReadOptions& options);

}  // namespace paddock::bml
