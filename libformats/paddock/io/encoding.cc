#include "paddock/io/encoding.h"

#include <cstring>

#include "paddock/base/text.h"
#include "paddock/io/code_page.h"

namespace paddock {
namespace {

std::string from_utf32le(ByteView bytes) {
  std::string text;
  for (char32_t code = 0; bytes.size() >= sizeof code; bytes = bytes.subspan(sizeof code)) {
    std::memcpy(&code, bytes.data(), sizeof code);
    append_utf8(text, code);
  }
  return text;
}

std::string from_utf16(ByteView bytes, bool big_endian) {
  const auto unit = [&](std::size_t i) -> char32_t {
    return big_endian ? bytes[i] << 8 | bytes[i + 1] : bytes[i] | bytes[i + 1] << 8;
  };
  std::string text;
  for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
    char32_t code = unit(i);
    if ((code & 0xFC00) == 0xD800 && i + 3 < bytes.size() && (unit(i + 2) & 0xFC00) == 0xDC00) {
      i += 2;
      code = 0x10000 + ((code & 0x3FF) << 10 | (unit(i) & 0x3FF));
    }
    append_utf8(text, code);
  }
  return text;
}

}  // namespace

bool looks_korean(std::string_view bytes) {
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const auto first = static_cast<unsigned char>(bytes[i]);
    if (first < 0x80) continue;
    if (first < 0xA1 || first > 0xC8 || ++i == bytes.size() || static_cast<unsigned char>(bytes[i]) < 0xA1)
      return false;
  }
  return true;
}

std::string decode_name(std::string_view bytes, const CodePage& code_page) {
  if (!code_page.is_stated && is_utf8(bytes)) return std::string(bytes);
  return repair_utf8(from_code_page(std::string(bytes), code_page.name));
}

std::string decode_text(ByteView bytes, const CodePage& code_page) {
  using namespace std::string_view_literals;
  const std::string_view raw = as_text(bytes);
  if (raw.starts_with("\xFF\xFE\0\0"sv)) return from_utf32le(bytes.subspan(4));
  if (raw.starts_with("\xFF\xFE")) return from_utf16(bytes.subspan(2), false);
  if (raw.starts_with("\xFE\xFF")) return from_utf16(bytes.subspan(2), true);
  if (raw.starts_with("\xEF\xBB\xBF")) return decode_name(raw.substr(3), {code_page.name});
  if (bytes.size() >= 2 && (bytes[0] == 0) != (bytes[1] == 0)) return from_utf16(bytes, bytes[0] == 0);
  return decode_name(raw, code_page);
}

std::string from_utf16le(ByteView bytes) { return from_utf16(bytes, false); }

Bytes to_utf16le(std::string_view text) {
  Bytes bytes;
  const auto put = [&](char32_t unit) {
    bytes.push_back(static_cast<std::uint8_t>(unit));
    bytes.push_back(static_cast<std::uint8_t>(unit >> 8));
  };
  for (const char32_t code : code_points(text)) {
    if (code >= 0x10000) put(0xD800 + ((code - 0x10000) >> 10));
    put(code >= 0x10000 ? 0xDC00 + (code & 0x3FF) : code);
  }
  return bytes;
}

}  // namespace paddock
