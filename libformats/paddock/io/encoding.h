#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "paddock/base/bytes.h"

namespace paddock {

/// What a format's text is in where it is not UTF-8.
struct CodePage {
  std::string name;
  /// The user or the file has named it, so it holds even for bytes that would pass for UTF-8.
  bool is_stated = false;
};

inline const CodePage kUtf8Only{"UTF-8"};
inline const CodePage kKoreanCodePage{"CP949"};
inline const CodePage kWesternCodePage{"CP1252"};
inline const CodePage kLatin1CodePage{"ISO-8859-1"};
/// Names on the disk that are not UTF-8 have most often come out of a Korean zip.
inline const CodePage kDiskCodePage{"CP949"};

/// A name as UTF-8. A byte that `code_page` lacks is spelt %XX, so that a file keeps a name of its own.
std::string decode_name(std::string_view bytes, const CodePage& code_page);

/// A text file as UTF-8, going by its byte order mark and otherwise by `code_page`. Throws FormatError, with the
/// remedy, at the first byte that does not fit.
std::string decode_text(ByteView bytes, const CodePage& code_page, std::string_view file);

/// For a reader that needs only a file's ASCII, such as its numbers or its first tag. Bytes that are not UTF-8 are
/// spelt %XX.
std::string decode_ascii_of(ByteView bytes);

/// Half of a surrogate pair is spelt %XXXX.
std::string from_utf16le(ByteView bytes);
Bytes to_utf16le(std::string_view text);

/// `text` with the byte order mark and the encoding of `model`. Nothing if that has no mark.
std::optional<Bytes> encode_with_mark_of(ByteView model, std::string_view text);

}  // namespace paddock
