#include "paddock/io/encoding.h"

#include <fmt/format.h>
#include <utf8cpp/utf8.h>

#include "paddock/base/error.h"
#include "paddock/base/text.h"
#include "paddock/io/byte_writer.h"
#include "paddock/io/code_page.h"
#include "paddock/io/cursor.h"

namespace paddock {
namespace {

constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";
constexpr std::string_view kLittleEndianMark = "\xFF\xFE";
constexpr std::string_view kBigEndianMark = "\xFE\xFF";

std::string from_utf16(ByteView bytes, std::endian order) {
  Cursor in({}, bytes, 0, order);
  std::u16string units(bytes.size() / 2, 0);
  for (char16_t& unit : units) unit = in.u16("a letter");
  try {
    return utf8::utf16to8(units);
  } catch (const utf8::invalid_utf16&) {
    const auto is_half = [&](std::size_t i, char16_t first) {
      return i < units.size() && (units[i] & 0xFC00) == first;
    };
    std::string text;
    for (std::size_t i = 0; i < units.size();) {
      const std::size_t size = is_half(i, 0xD800) && is_half(i + 1, 0xDC00) ? 2 : 1;
      const bool is_alone = size == 1 && (is_half(i, 0xD800) || is_half(i, 0xDC00));
      text += is_alone ? fmt::format("%{:X}", unsigned{units[i]}) : utf8::utf16to8(units.substr(i, size));
      i += size;
    }
    return text;
  }
}

Bytes to_utf16(std::string_view text, std::endian order) {
  ByteWriter out(order);
  for (const char16_t unit : utf8::utf8to16(utf8::replace_invalid(text))) out.u16(unit);
  return out.take();
}

/// As much of the start of `bytes` as fits `code_page`.
DecodedStart decode_start(std::string_view bytes, const CodePage& code_page) {
  if (code_page_number(code_page.name) != kUtf8CodePage) return from_code_page(bytes, code_page.name);
  const std::string_view valid = bytes.substr(0, utf8::find_invalid(bytes));
  return {std::string(valid), valid.size()};
}

std::optional<std::string> decode_by_mark(ByteView bytes) {
  if (starts_with(bytes, kLittleEndianMark)) return from_utf16(bytes.subspan(2), std::endian::little);
  if (starts_with(bytes, kBigEndianMark)) return from_utf16(bytes.subspan(2), std::endian::big);
  if (starts_with(bytes, kUtf8Mark)) return decode_name(as_text(bytes.subspan(kUtf8Mark.size())), kUtf8Only);
  return std::nullopt;
}

}  // namespace

std::string decode_name(std::string_view bytes, const CodePage& code_page) {
  if (!code_page.is_stated && is_utf8(bytes)) return std::string(bytes);
  // In pieces, so that a long run of bad bytes costs no more than its length.
  constexpr std::size_t kPieceBytes = 64;
  std::string name;
  while (!bytes.empty()) {
    const DecodedStart start = decode_start(bytes.substr(0, kPieceBytes), code_page);
    name += start.bytes_read > 0 ? start.text : fmt::format("%{:02X}", static_cast<unsigned char>(bytes[0]));
    bytes.remove_prefix(std::max<std::size_t>(start.bytes_read, 1));
  }
  return name;
}

std::string decode_text(ByteView bytes, const CodePage& code_page, std::string_view file) {
  const std::string_view raw = as_text(bytes);
  if (raw.starts_with(kUtf8Mark) && !is_utf8(raw)) {
    throw FormatError(file, utf8::find_invalid(raw),
                      "its byte order mark says UTF-8, but this is not; save the file again as UTF-8");
  }
  std::optional<std::string> text = decode_by_mark(bytes);
  // Without this, a parser would blame something else. Zeros at the end are only padding.
  constexpr std::size_t kLettersToCheck = 256;
  const std::string_view letters = text ? std::string_view(*text) : raw;
  if (const std::size_t zero = letters.substr(0, kLettersToCheck).find('\0');
      zero != std::string_view::npos &&
      letters.find_first_not_of(std::string_view("\0\x1A \t\r\n", 6), zero) != std::string_view::npos) {
    throw FormatError(
        file, 0,
        "it has zeros between its letters, as UTF-32 has, or UTF-16 without a byte order mark; save it as UTF-8");
  }
  if (text) return *text;
  if (!code_page.is_stated && is_utf8(raw)) return std::string(raw);
  DecodedStart start = decode_start(raw, code_page);
  if (start.bytes_read < raw.size()) {
    // The flag is for a game's own files, and would change how its names are read too.
    const char* other_remedy = code_page.name == kUtf8Only.name ? "" : ", or name its code page with --encoding";
    throw FormatError(file, start.bytes_read,
                      fmt::format("this is not text in {}; save the file as UTF-8{}", code_page.name, other_remedy));
  }
  return std::move(start.text);
}

std::string decode_ascii_of(ByteView bytes) {
  std::optional<std::string> text = decode_by_mark(bytes);
  return text ? std::move(*text) : decode_name(as_text(bytes), kUtf8Only);
}

std::string from_utf16le(ByteView bytes) { return from_utf16(bytes, std::endian::little); }

Bytes to_utf16le(std::string_view text) { return to_utf16(text, std::endian::little); }

std::optional<Bytes> encode_with_mark_of(ByteView model, std::string_view text) {
  const std::string marked = fmt::format("{}{}", kUtf8Mark, text);
  if (starts_with(model, kLittleEndianMark)) return to_utf16(marked, std::endian::little);
  if (starts_with(model, kBigEndianMark)) return to_utf16(marked, std::endian::big);
  if (starts_with(model, kUtf8Mark)) return to_bytes(marked);
  return std::nullopt;
}

}  // namespace paddock
