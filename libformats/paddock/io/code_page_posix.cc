#include <iconv.h>

#include <array>
#include <cerrno>
#include <memory>
#include <type_traits>

#include "paddock/base/text.h"
#include "paddock/io/code_page.h"

namespace paddock {
namespace {

using Converter = std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)>;

std::string iconv_name(std::string_view code_page) {
  const unsigned number = code_page_number(code_page);
  if (number == 0) return std::string(code_page);
  if (number == kUtf8CodePage) return "UTF-8";
  if (number == kKoi8CodePage) return "KOI8-R";
  const unsigned part = number - kIso8859CodePages;
  return part <= 16 ? "ISO-8859-" + std::to_string(part) : "CP" + std::to_string(number);
}

Converter open_converter(std::string_view from, std::string_view to = "UTF-8") {
  iconv_t handle = iconv_open(iconv_name(to).c_str(), iconv_name(from).c_str());
  return {reinterpret_cast<std::intptr_t>(handle) == -1 ? nullptr : handle, iconv_close};
}

}  // namespace

bool is_known_encoding(std::string_view code_page) { return open_converter(code_page) != nullptr; }

std::string from_code_page(std::string bytes, std::string_view code_page) {
  constexpr std::size_t kRoomToFlush = 16;
  const Converter converter = open_converter(code_page);
  std::string result;
  char* next = bytes.data();
  std::size_t left = bytes.size();
  while (left > 0) {
    bool stuck = !converter;
    if (!stuck) {
      std::array<char, 1024> buffer{};
      char* out = buffer.data();
      std::size_t room = buffer.size() - kRoomToFlush;
      stuck = iconv(converter.get(), &next, &left, &out, &room) == static_cast<std::size_t>(-1) && errno != E2BIG;
      // A converter may hold a letter back, in case an accent follows.
      if (stuck || left == 0) {
        room += kRoomToFlush;
        iconv(converter.get(), nullptr, nullptr, &out, &room);
      }
      result.append(buffer.data(), out);
    }
    if (stuck && left > 0) {
      append_utf8(result, static_cast<unsigned char>(*next++));
      --left;
    }
  }
  return result;
}

std::optional<std::string> to_code_page(std::string text, std::string_view code_page) {
  const Converter converter = open_converter("UTF-8", code_page);
  std::string bytes(4 * text.size() + 16, '\0');
  char* next = text.data();
  char* out = bytes.data();
  std::size_t left = text.size();
  std::size_t room = bytes.size();
  if (!converter || iconv(converter.get(), &next, &left, &out, &room) != 0) return std::nullopt;
  iconv(converter.get(), nullptr, nullptr, &out, &room);
  bytes.resize(bytes.size() - room);
  return bytes;
}

}  // namespace paddock
