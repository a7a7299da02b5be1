#include <windows.h>

#include "paddock/base/text.h"
#include "paddock/io/code_page.h"

namespace paddock {

bool is_known_encoding(std::string_view code_page) {
  const UINT number = code_page_number(code_page);
  return number != 0 && IsValidCodePage(number) != 0;
}

DecodedStart from_code_page(std::string_view bytes, std::string_view code_page) {
  const UINT number = code_page_number(code_page);
  DecodedStart start;
  // A letter at a time, since Windows does not say where a longer conversion went wrong.
  for (std::size_t& at = start.bytes_read; at < bytes.size();) {
    const int size = IsDBCSLeadByteEx(number, static_cast<BYTE>(bytes[at])) && at + 1 < bytes.size() ? 2 : 1;
    wchar_t letter = 0;
    if (MultiByteToWideChar(number, MB_ERR_INVALID_CHARS, &bytes[at], size, &letter, 1) != 1) break;
    append_utf8(start.text, letter);
    at += size;
  }
  return start;
}

std::optional<std::string> to_code_page(std::string text, std::string_view code_page) {
  std::wstring wide(text.size(), L'\0');
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), static_cast<int>(text.size()), wide.data(),
                                  static_cast<int>(wide.size())));
  BOOL lacks_a_letter = FALSE;
  text.resize(4 * wide.size());
  text.resize(WideCharToMultiByte(code_page_number(code_page), WC_NO_BEST_FIT_CHARS, wide.data(),
                                  static_cast<int>(wide.size()), text.data(), static_cast<int>(text.size()), nullptr,
                                  &lacks_a_letter));
  return lacks_a_letter || text.empty() != wide.empty() ? std::nullopt : std::optional(text);
}

}  // namespace paddock
