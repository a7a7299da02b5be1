#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace paddock {

/// Windows's number for a code page, or 0 if the name is not a common one. The games ran on Windows, so a name means on
/// every system what it means there: Shift_JIS is 932, in which 0x5C is a backslash.
unsigned code_page_number(std::string_view name);

/// Whether the system has `code_page`. Where there is iconv, its other names are known too.
bool is_known_encoding(std::string_view code_page);

struct DecodedStart {
  std::string text;
  std::size_t bytes_read = 0;
};

/// To UTF-8, as far as the first byte that does not fit the code page.
DecodedStart from_code_page(std::string_view bytes, std::string_view code_page);

/// From UTF-8. Nothing if the code page lacks one of the letters.
std::optional<std::string> to_code_page(std::string text, std::string_view code_page);

constexpr unsigned kUtf8CodePage = 65001;
/// Plus the number of the part.
constexpr unsigned kIso8859CodePages = 28590;
constexpr unsigned kKoi8CodePage = 20866;

}  // namespace paddock
