#include "paddock/io/cursor.h"

namespace paddock {

std::size_t Cursor::count(std::size_t item_bytes, std::string_view what) {
  const Cursor start = *this;
  const std::uint64_t items = u32(what);
  if (items * item_bytes > remaining()) {
    start.fail(
        fmt::format("{} of {} needs at least {} bytes, {} remain", what, items, items * item_bytes, remaining()));
  }
  return items;
}

void Cursor::expect(std::string_view magic, std::string_view what) {
  if (!starts_with(rest_, magic)) fail(fmt::format("not {}: its signature is missing", what));
  skip(magic.size(), what);
}

void Cursor::expect_end(std::string_view what) const {
  if (!at_end()) fail(fmt::format("{} bytes are left over after {}", remaining(), what));
}

void Cursor::fail_short(std::uint64_t size, std::string_view what) const {
  fail(fmt::format("{} needs {} bytes, {} remain", what, size, rest_.size()));
}

}  // namespace paddock
