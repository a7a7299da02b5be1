#include <iconv.h>

#include <cstdint>
#include <memory>
#include <type_traits>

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

/// No letter grows more than fourfold, and a converter may end with a few bytes of its own.
std::size_t room_for(std::string_view text) { return 4 * text.size() + 16; }

}  // namespace

bool is_known_encoding(std::string_view code_page) { return open_converter(code_page) != nullptr; }

DecodedStart from_code_page(std::string_view bytes, std::string_view code_page) {
  const Converter converter = open_converter(code_page);
  if (!converter) return {};
  std::string text(room_for(bytes), '\0');
  // POSIX leaves out the const, but iconv() only reads there.
  char* next = const_cast<char*>(bytes.data());
  char* out = text.data();
  std::size_t left = bytes.size();
  std::size_t room = text.size();
  iconv(converter.get(), &next, &left, &out, &room);
  // A converter may hold a letter back, in case an accent follows.
  iconv(converter.get(), nullptr, nullptr, &out, &room);
  text.resize(text.size() - room);
  return {std::move(text), bytes.size() - left};
}

std::optional<std::string> to_code_page(std::string text, std::string_view code_page) {
  const Converter converter = open_converter("UTF-8", code_page);
  std::string bytes(room_for(text), '\0');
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
