#include <windows.h>

#include <array>
#include <charconv>
#include <map>

#include "paddock/base/text.h"
#include "paddock/io/code_page.h"

namespace paddock {
namespace {

/// 0 if there is none.
UINT number_of(std::string_view code_page) {
  static const std::map<std::string, UINT> kNames{
      {"utf8", CP_UTF8}, {"euckr", 949}, {"uhc", 949},      {"shiftjis", 932}, {"sjis", 932},   {"gbk", 936},
      {"gb2312", 936},   {"big5", 950},  {"latin1", 28591}, {"latin2", 28592}, {"koi8r", 20866}};
  std::string name = fold_case(code_page);
  std::erase_if(name, [](char c) { return c == '-' || c == '_'; });
  if (const auto known = kNames.find(name); known != kNames.end()) return known->second;
  for (const auto& [prefix, base] :
       std::map<std::string, UINT>{{"", 0}, {"cp", 0}, {"windows", 0}, {"iso8859", 28590}}) {
    UINT number = 0;
    const char* end = name.data() + name.size();
    if (name.starts_with(prefix) && std::from_chars(name.data() + prefix.size(), end, number).ptr == end && number > 0)
      return base + number;
  }
  return 0;
}

}  // namespace

bool is_known_encoding(std::string_view code_page) {
  const UINT number = number_of(code_page);
  return number != 0 && IsValidCodePage(number) != 0;
}

std::string from_code_page(std::string bytes, std::string_view code_page) {
  const UINT number = number_of(code_page);
  if (number == CP_UTF8) return bytes;
  std::string result;
  // A letter at a time, since Windows does not say where a longer conversion went wrong.
  for (std::size_t at = 0; at < bytes.size();) {
    const auto first = static_cast<BYTE>(bytes[at]);
    const int size = IsDBCSLeadByteEx(number, first) && at + 1 < bytes.size() ? 2 : 1;
    wchar_t letter = 0;
    const bool fits = MultiByteToWideChar(number, MB_ERR_INVALID_CHARS, &bytes[at], size, &letter, 1) == 1;
    append_utf8(result, fits ? letter : first);
    at += fits ? size : 1;
  }
  return result;
}

}  // namespace paddock
