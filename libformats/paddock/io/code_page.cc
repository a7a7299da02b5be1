#include "paddock/io/code_page.h"

#include <charconv>
#include <map>

#include "paddock/base/text.h"

namespace paddock {

unsigned code_page_number(std::string_view name) {
  static const std::map<std::string, unsigned, std::less<>> kNames{{"utf8", kUtf8CodePage},
                                                                   {"euckr", 949},
                                                                   {"uhc", 949},
                                                                   {"ksc56011987", 949},
                                                                   {"ksc5601", 949},
                                                                   {"shiftjis", 932},
                                                                   {"sjis", 932},
                                                                   {"windows31j", 932},
                                                                   {"mskanji", 932},
                                                                   {"gbk", 936},
                                                                   {"gb2312", 936},
                                                                   {"euccn", 936},
                                                                   {"big5", 950},
                                                                   {"latin1", kIso8859CodePages + 1},
                                                                   {"latin2", kIso8859CodePages + 2},
                                                                   {"koi8r", kKoi8CodePage}};
  static const std::map<std::string, unsigned> kPrefixes{
      {"", 0}, {"cp", 0}, {"ms", 0}, {"windows", 0}, {"iso8859", kIso8859CodePages}};
  std::string plain = fold_case(name);
  std::erase_if(plain, [](char c) { return c == '-' || c == '_'; });
  if (const auto known = kNames.find(plain); known != kNames.end()) return known->second;
  // The rest are a number, as in "949", "CP949" and "ISO-8859-2".
  for (const auto& [prefix, base] : kPrefixes) {
    unsigned number = 0;
    const char* end = plain.data() + plain.size();
    if (plain.starts_with(prefix) && std::from_chars(plain.data() + prefix.size(), end, number).ptr == end &&
        number > 0)
      return base + number;
  }
  return 0;
}

}  // namespace paddock
