#include "paddock/pack/sections.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "paddock/base/error.h"
#include "paddock/io/byte_writer.h"
#include "paddock/io/compression.h"
#include "paddock/io/hash.h"

namespace paddock {
namespace {

using Words = std::vector<std::uint32_t>;

void write_varint(ByteWriter& out, std::size_t value) {
  for (; value >= 0x80; value >>= 7) out.u8(value | 0x80);
  out.u8(value);
}

std::uint32_t zigzag(std::uint32_t step) { return step << 1 ^ (0 - (step >> 31)); }

Bytes encode_deltas(const Words& words) {
  ByteWriter out;
  for (std::size_t i = 0; i < words.size(); ++i) write_varint(out, zigzag(words[i] - (i > 0 ? words[i - 1] : 0)));
  return out.take();
}

/// Where each value was last seen. It keeps one value to a slot, so it may forget one, which costs only a repeat.
class LastSeen {
 public:
  explicit LastSeen(std::size_t reach) : slots_(std::bit_ceil(reach * kSlotsPerValue)) {}

  /// How long ago `hash` was seen, or 0.
  std::size_t note(std::uint64_t hash, std::uint32_t now) {
    const auto check = static_cast<std::uint32_t>(hash);
    const Slot old = std::exchange(slots_[(hash * 0x9E3779B97F4A7C15 >> 40) & (slots_.size() - 1)], {check, now + 1});
    return old.check == check && old.after > 0 ? now + 1 - old.after : 0;
  }

 private:
  static constexpr std::size_t kSlotsPerValue = 4;
  struct Slot {
    std::uint32_t check = 0, after = 0;
  };
  std::vector<Slot> slots_;
};

/// Old games repeat whole vertices at seams, and single coordinates along anything straight or level. Deflate finds
/// neither cheaply, so they are named by how far back they were, and only the rest is spelt out.
Bytes encode_repeats(ByteView bytes, const Words& words, std::size_t columns) {
  constexpr std::size_t kFurthestRecord = 16383;
  ByteWriter records;
  ByteWriter cells;
  Words literals;
  const std::size_t rows = words.size() / columns;
  const auto record = [&](std::size_t row) { return as_text(bytes.subspan(row * columns * 4, columns * 4)); };
  LastSeen last_row(std::min(rows, kFurthestRecord));
  std::vector<LastSeen> last_value(columns, LastSeen(std::min<std::size_t>(rows, PDK_REPEAT_WINDOW)));
  std::uint32_t new_records = 0;
  for (std::uint32_t row = 0; row < rows; ++row) {
    const std::size_t back = last_row.note(fast_hash(text_bytes(record(row))), row);
    const bool is_repeat = back > 0 && back <= kFurthestRecord && record(row - back) == record(row);
    write_varint(records, is_repeat ? back : 0);
    if (is_repeat) continue;
    for (std::size_t column = 0; column < columns; ++column) {
      const std::size_t at = row * columns + column;
      const std::size_t distance = last_value[column].note(words[at], new_records);
      const bool is_near = distance > 0 && distance < PDK_REPEAT_WINDOW;
      write_varint(cells, is_near ? distance : 0);
      if (!is_near) literals.push_back(zigzag(words[at] - (row > 0 ? words[at - columns] : 0)));
    }
    ++new_records;
  }
  ByteWriter out;
  write_varint(out, records.size());
  write_varint(out, cells.size());
  out.bytes(records.view());
  out.bytes(cells.view());
  for (const int shift : {0, 8, 16, 24}) {
    for (const std::uint32_t literal : literals) out.u8(literal >> shift);
  }
  return out.take();
}

Bytes encode(ByteView plain, std::uint32_t stride, std::uint32_t encoding) {
  Bytes filtered;
  if (encoding != PDK_DEFLATED) {
    const Words words = Cursor({}, plain).array<std::uint32_t>(plain.size() / 4, "words");
    filtered = encoding == PDK_DELTAS ? encode_deltas(words) : encode_repeats(plain, words, stride / 4);
    plain = filtered;
  }
  ByteWriter out;
  out.u32(plain.size());
  // The last levels take several times as long on pictures and sounds, for next to nothing.
  out.bytes(deflate_tightly(plain, encoding == PDK_DEFLATED ? 6 : 8));
  return out.take();
}

}  // namespace

StoredSection store_section(std::string_view type, std::uint32_t stride, Bytes plain, bool compress) {
  if (plain.size() > PDK_LARGEST_SECTION) throw Error(fmt::format("section {} is past a pack's limit of 1 GiB", type));
  StoredSection section{{.encoding = PDK_PLAIN, .stride = stride, .size = plain.size()}, std::move(plain)};
  std::ranges::copy(type, section.entry.type);
  if (compress) {
    const std::uint32_t encoding = stride == 1                        ? PDK_DEFLATED
                                   : type == "FACE" || type == "GFAC" ? PDK_DELTAS
                                                                      : PDK_REPEATS;
    Bytes encoded = encode(section.bytes, stride, encoding);
    if (encoded.size() < section.bytes.size()) {
      section.entry.encoding = encoding;
      section.bytes = std::move(encoded);
    }
  }
  section.entry.stored_size = section.bytes.size();
  section.entry.checksum = pdk_checksum_of(section.bytes.data(), section.bytes.size());
  return section;
}

}  // namespace paddock
