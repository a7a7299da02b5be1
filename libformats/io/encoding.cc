#include "io/encoding.h"

#include <iconv.h>

#include <array>
#include <cerrno>

#include "base/text.h"

namespace paddock {
namespace {

class Converter {
 public:
  explicit Converter(std::string_view from) : handle_(iconv_open("UTF-8", std::string(from).c_str())) {}
  Converter(const Converter&) = delete;
  Converter& operator=(const Converter&) = delete;
  ~Converter() {
    if (is_open()) iconv_close(handle_);
  }

  bool is_open() const { return reinterpret_cast<std::intptr_t>(handle_) != -1; }

  std::string convert(std::string source) {
    std::string result;
    char* next = source.data();
    std::size_t left = source.size();
    while (left > 0) {
      bool stuck = !is_open();
      if (!stuck) {
        std::array<char, 1024> buffer{};
        char* out = buffer.data();
        std::size_t room = buffer.size();
        stuck = iconv(handle_, &next, &left, &out, &room) == static_cast<std::size_t>(-1) && errno != E2BIG;
        result.append(buffer.data(), out);
      }
      if (stuck && left > 0) {
        append_utf8(result, static_cast<unsigned char>(*next++));
        --left;
      }
    }
    return result;
  }

 private:
  iconv_t handle_;
};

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

bool is_known_encoding(std::string_view code_page) { return Converter(code_page).is_open(); }

bool looks_korean(std::string_view bytes) {
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const auto first = static_cast<unsigned char>(bytes[i]);
    if (first < 0x80) continue;
    if (first < 0xA1 || first > 0xC8 || ++i == bytes.size() || static_cast<unsigned char>(bytes[i]) < 0xA1)
      return false;
  }
  return true;
}

std::string decode_name(std::string_view bytes, std::string_view code_page) {
  return is_utf8(bytes) ? std::string(bytes) : repair_utf8(Converter(code_page).convert(std::string(bytes)));
}

std::string decode_text(ByteView bytes, std::string_view code_page) {
  using namespace std::string_view_literals;
  const std::string_view raw = as_text(bytes);
  if (raw.starts_with("\xFF\xFE\0\0"sv)) return Converter("UTF-32LE").convert(std::string(raw.substr(4)));
  if (raw.starts_with("\xFF\xFE")) return from_utf16(bytes.subspan(2), false);
  if (raw.starts_with("\xFE\xFF")) return from_utf16(bytes.subspan(2), true);
  if (raw.starts_with("\xEF\xBB\xBF")) return decode_name(raw.substr(3), code_page);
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
