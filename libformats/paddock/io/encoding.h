#pragma once

#include <string>
#include <string_view>

#include "paddock/base/bytes.h"

namespace paddock {

struct CodePage {
  std::string name;
  /// The user or the file has named it, so it holds even for bytes that would pass for UTF-8.
  bool is_stated = false;
};

inline const CodePage kKoreanCodePage{"CP949"};
inline const CodePage kWesternCodePage{"CP1252"};
inline const CodePage kLatin1CodePage{"ISO-8859-1"};

/// Whether `bytes` read as common Korean syllables in code page 949. Western text hardly ever does.
bool looks_korean(std::string_view bytes);

/// Text in `code_page`; but unless that is stated, UTF-8 if the bytes are that. What does not fit is read as Latin-1,
/// so nothing is lost.
std::string decode_name(std::string_view bytes, const CodePage& code_page);

/// A text file as UTF-8, going by its byte-order mark, then by the zeros of unmarked UTF-16, then as decode_name().
std::string decode_text(ByteView bytes, const CodePage& code_page);

std::string from_utf16le(ByteView bytes);
Bytes to_utf16le(std::string_view text);

}  // namespace paddock
