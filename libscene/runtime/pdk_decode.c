/* The encodings of a compressed pack. */
#include <stdlib.h>
#include <string.h>

#include "pdk_internal.h"

#ifdef PDK_WITH_ZLIB
#include <zlib.h>

typedef struct stream {
  const uint8_t* next;
  const uint8_t* end;
} stream;

static int read_varint(stream* in, uint32_t* value) {
  *value = 0;
  for (int shift = 0; shift < 32 && in->next < in->end; shift += 7) {
    *value |= (uint32_t)(*in->next & 0x7F) << shift;
    if (*in->next++ < 0x80) return 1;
  }
  return 0;
}

static uint32_t unzigzag(uint32_t value) { return value >> 1 ^ (0u - (value & 1)); }

static int undo_deltas(stream in, uint32_t* words, size_t count) {
  uint32_t previous = 0;
  for (size_t i = 0; i < count; ++i) {
    uint32_t step;
    if (!read_varint(&in, &step)) return 0;
    words[i] = previous += unzigzag(step);
  }
  return 1;
}

static int undo_repeats(stream in, uint32_t* words, size_t count, size_t columns) {
  uint32_t sizes[2];
  if (!read_varint(&in, &sizes[0]) || !read_varint(&in, &sizes[1]) ||
      (uint64_t)sizes[0] + sizes[1] > (uint64_t)(in.end - in.next))
    return 0;
  stream records = {in.next, in.next + sizes[0]};
  stream cells = {records.end, records.end + sizes[1]};
  const size_t plane_size = (size_t)(in.end - cells.end) / 4;
  const uint32_t* recent[PDK_REPEAT_WINDOW];
  size_t new_records = 0;
  size_t literals = 0;

  for (size_t row = 0; row < count / columns; ++row) {
    uint32_t* record = words + row * columns;
    uint32_t back;
    if (!read_varint(&records, &back) || back > row) return 0;
    if (back > 0) {
      memcpy(record, record - back * columns, columns * sizeof *record);
      continue;
    }
    for (size_t column = 0; column < columns; ++column) {
      if (!read_varint(&cells, &back) || back >= PDK_REPEAT_WINDOW || back > new_records ||
          (back == 0 && literals == plane_size))
        return 0;
      if (back > 0) {
        record[column] = recent[(new_records - back) % PDK_REPEAT_WINDOW][column];
        continue;
      }
      uint32_t step = 0;
      for (size_t plane = 0; plane < 4; ++plane)
        step |= (uint32_t)cells.end[plane * plane_size + literals] << (8 * plane);
      ++literals;
      record[column] = (row > 0 ? (record - columns)[column] : 0) + unzigzag(step);
    }
    recent[new_records++ % PDK_REPEAT_WINDOW] = record;
  }
  return 1;
}

const char* pdk_decode(const pdk_section* section, const uint8_t* stored, void** out, pdk_status* status) {
  const uint64_t best_deflate_ratio = 1032;
  uint32_t size = 0;
  if (section->encoding > PDK_DELTAS) return "its encoding is not known";
  if (section->stored_size >= sizeof size) memcpy(&size, stored, sizeof size);
  /* Every record takes at least a byte before deflating. */
  const int sizes_fit = section->encoding == PDK_DEFLATED
                            ? size == section->size
                            : section->stride % 4 == 0 && section->size / section->stride <= size;
  if (section->stored_size < sizeof size || !sizes_fit || size > PDK_LARGEST_SECTION ||
      size > section->stored_size * best_deflate_ratio)
    return "its sizes do not fit";

  uint8_t* inflated = malloc((size_t)size + 1);
  *out = section->encoding == PDK_DEFLATED ? inflated : malloc((size_t)section->size + 1);
  uLongf made = size;
  int valid = inflated && *out;
  if (!valid) *status = PDK_OUT_OF_MEMORY;
  valid = valid &&
          uncompress(inflated, &made, stored + sizeof size, (uLong)(section->stored_size - sizeof size)) == Z_OK &&
          made == size;
  if (valid && section->encoding != PDK_DEFLATED) {
    const stream in = {inflated, inflated + size};
    const size_t words = (size_t)section->size / 4;
    valid = section->encoding == PDK_DELTAS ? undo_deltas(in, *out, words)
                                            : undo_repeats(in, *out, words, section->stride / 4);
  }
  if (inflated != *out) free(inflated);
  return valid ? NULL : *status == PDK_OUT_OF_MEMORY ? "there is not enough memory" : "its compressed data is damaged";
}

#else

const char* pdk_decode(const pdk_section* section, const uint8_t* stored, void** out, pdk_status* status) {
  (void)section;
  (void)stored;
  (void)out;
  *status = PDK_NEEDS_ZLIB;
  return "it is compressed; build the runtime with PDK_WITH_ZLIB, or pack without --compress";
}

#endif
