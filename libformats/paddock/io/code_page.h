#pragma once

#include <string>
#include <string_view>

namespace paddock {

/// Whether the system knows `code_page`: by its iconv name, or on Windows by its number or a common name.
bool is_known_encoding(std::string_view code_page);

/// To UTF-8. A byte that does not fit the code page is read as Latin-1.
std::string from_code_page(std::string bytes, std::string_view code_page);

}  // namespace paddock
