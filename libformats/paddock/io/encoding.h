#pragma once

#include <string>
#include <string_view>

#include "paddock/base/bytes.h"

namespace paddock {

constexpr std::string_view kKoreanCodePage = "CP949";
constexpr std::string_view kWesternCodePage = "CP1252";

/// Whether `bytes` read as common Korean syllables in code page 949. Western text hardly ever does.
bool looks_korean(std::string_view bytes);

/// UTF-8 if the bytes are that, else text in `code_page`. What fits neither is read as Latin-1, so nothing is lost.
std::string decode_name(std::string_view bytes, std::string_view code_page);

/// A text file as UTF-8, going by its byte-order mark, then by the zeros of unmarked UTF-16, then as decode_name().
std::string decode_text(ByteView bytes, std::string_view code_page);

std::string from_utf16le(ByteView bytes);
Bytes to_utf16le(std::string_view text);

}  // namespace paddock
