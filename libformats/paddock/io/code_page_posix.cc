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

Converter open_converter(std::string_view code_page) {
  iconv_t handle = iconv_open("UTF-8", std::string(code_page).c_str());
  return {reinterpret_cast<std::intptr_t>(handle) == -1 ? nullptr : handle, iconv_close};
}

}  // namespace

bool is_known_encoding(std::string_view code_page) { return open_converter(code_page) != nullptr; }

std::string from_code_page(std::string bytes, std::string_view code_page) {
  const Converter converter = open_converter(code_page);
  std::string result;
  char* next = bytes.data();
  std::size_t left = bytes.size();
  while (left > 0) {
    bool stuck = !converter;
    if (!stuck) {
      std::array<char, 1024> buffer{};
      char* out = buffer.data();
      std::size_t room = buffer.size();
      stuck = iconv(converter.get(), &next, &left, &out, &room) == static_cast<std::size_t>(-1) && errno != E2BIG;
      result.append(buffer.data(), out);
    }
    if (stuck && left > 0) {
      append_utf8(result, static_cast<unsigned char>(*next++));
      --left;
    }
  }
  return result;
}

}  // namespace paddock
