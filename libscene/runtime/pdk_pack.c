/* Opening a pack, and finding and verifying its sections. */
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "pdk_internal.h"

int pdk_fail(pdk_error* error, pdk_status status, const char* format, ...) {
  if (!error) return 0;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(error->message, sizeof error->message, format, arguments);
  va_end(arguments);
  error->status = status;
  return 0;
}

pdk_checksum pdk_checksum_of(const void* bytes, size_t size) {
  const uint8_t* next = bytes;
  pdk_checksum total = {0, 0};
  /* Four words at a time, which gives the same sums with a quarter of the waiting on the previous ones. */
  for (; size >= 16; size -= 16, next += 16) {
    uint32_t w[4];
    memcpy(w, next, sizeof w);
    const uint64_t first = w[0], two = first + w[1], three = two + w[2], four = three + w[3];
    total.sum_of_sums += 4 * total.sum + (first + two + three + four);
    total.sum += four;
  }
  for (size_t at = 0; at < size; at += 4) {
    uint32_t word = 0;
    memcpy(&word, next + at, size - at < 4 ? size - at : 4);
    total.sum += word;
    total.sum_of_sums += total.sum;
  }
  return total;
}

static int has_checksum(const void* bytes, size_t size, pdk_checksum expected) {
  const pdk_checksum found = pdk_checksum_of(bytes, size);
  return found.sum == expected.sum && found.sum_of_sums == expected.sum_of_sums;
}

static int lies_inside(const pdk_pack* pack, uint64_t offset, uint64_t size) {
  return offset <= pack->size && size <= pack->size - offset;
}

static int read_bytes(const pdk_pack* pack, uint64_t offset, void* out, size_t size, pdk_error* error) {
  if (pack->bytes) {
    memcpy(out, pack->bytes + offset, size);
    return 1;
  }
  return size == 0 || pack->read(pack->user, offset, out, size) ||
         pdk_fail(error, PDK_CANNOT_READ, "cannot read at offset %.0f", (double)offset);
}

static int compare_sections(const void* first, const void* second) {
  const pdk_section* a = first;
  const pdk_section* b = second;
  const int order = memcmp(a->type, b->type, sizeof a->type);
  return order != 0 ? order : (a->owner > b->owner) - (a->owner < b->owner);
}

const pdk_section* pdk_find_section(const pdk_pack* pack, const char* type, uint32_t owner) {
  pdk_section key;
  memcpy(key.type, type, sizeof key.type);
  key.owner = owner;
  return bsearch(&key, pack->sections, pack->section_count, sizeof key, compare_sections);
}

/* Returns what is wrong, or NULL. Whatever is allocated is left in `out->owned`. */
static const char* fetch_section(const pdk_pack* pack, const pdk_section* section, pdk_array* out, pdk_status* status) {
  const size_t stored_size = (size_t)section->stored_size;
  out->bytes = pack->bytes ? pack->bytes + section->offset : NULL;
  if (!out->bytes || (uintptr_t)out->bytes % 4 != 0) {
    out->bytes = out->owned = malloc(stored_size + 1);
    *status = out->owned ? PDK_CANNOT_READ : PDK_OUT_OF_MEMORY;
    if (!out->owned) return "there is not enough memory";
    if (!read_bytes(pack, section->offset, out->owned, stored_size, NULL)) return "it cannot be read";
  }
  *status = PDK_DAMAGED;
  if (!has_checksum(out->bytes, stored_size, section->checksum)) return "its checksum is wrong";
  if (section->encoding == PDK_PLAIN) return section->size == section->stored_size ? NULL : "its two sizes differ";
  void* decoded = NULL;
  const char* problem = pdk_decode(section, out->bytes, &decoded, status);
  free(out->owned);
  out->bytes = out->owned = decoded;
  return problem;
}

int pdk_load_section(const pdk_pack* pack, const char* type, uint32_t owner, uint32_t least_stride, pdk_array* out,
                     pdk_error* error) {
  const pdk_section* section = pdk_find_section(pack, type, owner);
  memset(out, 0, sizeof *out);
  out->stride = least_stride;
  if (!section) return 1;
  pdk_status status = PDK_DAMAGED;
  const char* problem = "its records have the wrong size";
  const uint32_t stride = section->stride;
  if (section->size > PDK_LARGEST_SECTION || section->stored_size > PDK_LARGEST_SECTION) {
    problem = "it is past the limit of 1 GiB";
  } else if ((least_stride == 1 ? stride == 1
                                : stride >= least_stride && stride <= PDK_LARGEST_RECORD && stride % 4 == 0) &&
             section->size % stride == 0) {
    problem = fetch_section(pack, section, out, &status);
  }
  if (problem) {
    free(out->owned);
    memset(out, 0, sizeof *out);
    return pdk_fail(error, status, "section %.4s at offset %.0f: %s", type, (double)section->offset, problem);
  }
  out->stride = stride;
  out->count = (uint32_t)(section->size / stride);
  return 1;
}

int pdk_strings_are_valid(const pdk_array* strings) {
  return strings->count > 0 && strings->bytes[strings->count - 1] == 0;
}

static int read_directory(pdk_pack* pack, pdk_error* error) {
  const uint32_t one = 1;
  pdk_header header;
  memset(&header, 0, sizeof header);
  if (*(const uint8_t*)&one != 1)
    return pdk_fail(error, PDK_CANNOT_READ, "packs are used in place, which needs a little-endian processor");
  if (!read_bytes(pack, 0, &header, pack->size < sizeof header ? (size_t)pack->size : sizeof header, error)) return 0;
  if (memcmp(header.magic, PDK_MAGIC, sizeof header.magic) != 0)
    return pdk_fail(error, PDK_NOT_A_PACK, "not a Paddock pack");
  if (header.version > PDK_FORMAT_VERSION) {
    return pdk_fail(error, PDK_NEWER_VERSION,
                    "the pack has format version %lu, and this runtime reads up to version %u",
                    (unsigned long)header.version, PDK_FORMAT_VERSION);
  }
  if (header.file_size > pack->size || pack->size < sizeof header) {
    return pdk_fail(error, PDK_DAMAGED, "the pack is cut short at %.0f bytes", (double)pack->size);
  }
  const uint64_t size = (uint64_t)header.section_count * sizeof(pdk_section);
  if (header.version == 0 || size > PDK_LARGEST_SECTION || !lies_inside(pack, header.directory_offset, size)) {
    return pdk_fail(error, PDK_DAMAGED, "the header is damaged");
  }
  pack->sections = malloc((size_t)size + 1);
  if (!pack->sections) return pdk_fail(error, PDK_OUT_OF_MEMORY, "there is not enough memory");
  if (!read_bytes(pack, header.directory_offset, pack->sections, (size_t)size, error)) return 0;
  pack->section_count = header.section_count;

  int valid = has_checksum(pack->sections, (size_t)size, header.directory_checksum);
  for (uint32_t i = 0; valid && i < pack->section_count; ++i) {
    const pdk_section* section = &pack->sections[i];
    valid = lies_inside(pack, section->offset, section->stored_size) &&
            (i == 0 || compare_sections(section - 1, section) < 0);
  }
  return valid ||
         pdk_fail(error, PDK_DAMAGED, "the directory at offset %.0f is damaged", (double)header.directory_offset);
}

static int read_lists(pdk_pack* pack, pdk_error* error) {
  return pdk_load_section(pack, "STRS", PDK_NONE, 1, &pack->strings, error) &&
         pdk_load_section(pack, "SCNS", PDK_NONE, sizeof(pdk_scene_entry), &pack->scenes, error) &&
         pdk_load_section(pack, "IMGS", PDK_NONE, sizeof(pdk_image_entry), &pack->images, error) &&
         pdk_load_section(pack, "BLBS", PDK_NONE, sizeof(pdk_blob_entry), &pack->blobs, error) &&
         (pdk_strings_are_valid(&pack->strings) || pdk_fail(error, PDK_DAMAGED, "the pack's names are damaged"));
}

static pdk_pack* open_pack(pdk_pack settings, pdk_error* error) {
  pdk_pack* pack = malloc(sizeof *pack);
  if (!pack) {
    free(settings.owned);
    pdk_fail(error, PDK_OUT_OF_MEMORY, "there is not enough memory");
    return NULL;
  }
  *pack = settings;
  pdk_fail(error, PDK_OK, "");
  if (read_directory(pack, error) && read_lists(pack, error)) return pack;
  pdk_close(pack);
  return NULL;
}

pdk_pack* pdk_open_memory(const void* bytes, size_t size, pdk_error* error) {
  const pdk_pack settings = {.bytes = bytes ? bytes : (const void*)"", .size = bytes ? size : 0};
  return open_pack(settings, error);
}

pdk_pack* pdk_open_reader(pdk_read_function read, void* user, uint64_t size, pdk_error* error) {
  const pdk_pack settings = {.read = read, .user = user, .size = size};
  return open_pack(settings, error);
}

pdk_pack* pdk_open_file(const char* path, pdk_error* error) {
  errno = 0;
  FILE* file = fopen(path, "rb");
  /* A folder opens on some systems, and gives a nonsensical size, but no first byte. */
  const int readable = file && (fgetc(file) != EOF || feof(file));
  const long size = readable && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
  void* bytes = size >= 0 ? malloc((size_t)size + 1) : NULL;
  const int whole = bytes && fseek(file, 0, SEEK_SET) == 0 && fread(bytes, 1, (size_t)size, file) == (size_t)size;
  const int cause = errno;
  if (file) fclose(file);
  if (!whole) {
    pdk_fail(error, size >= 0 && !bytes ? PDK_OUT_OF_MEMORY : PDK_CANNOT_READ, "cannot read %.160s: %s", path,
             cause ? strerror(cause) : "it ended early");
    free(bytes);
    return NULL;
  }
  const pdk_pack settings = {.bytes = bytes, .owned = bytes, .size = (uint64_t)size};
  return open_pack(settings, error);
}

void pdk_close(pdk_pack* pack) {
  if (!pack) return;
  void* const owned[] = {pack->strings.owned,
                         pack->scenes.owned,
                         pack->images.owned,
                         pack->blobs.owned,
                         pack->sections,
                         pack->owned,
                         pack};
  for (size_t i = 0; i < sizeof owned / sizeof *owned; ++i) free(owned[i]);
}

/* Every list's records start with their name. */
static const char* name_in(const pdk_pack* pack, const pdk_array* list, uint32_t index) {
  if (index >= list->count) return NULL;
  const pdk_text name = *PDK_AT(pdk_text, *list, index);
  return name < pack->strings.count ? (const char*)pack->strings.bytes + name : "";
}

static uint32_t find_in(const pdk_pack* pack, const pdk_array* list, const char* name) {
  for (uint32_t i = 0; name && i < list->count; ++i) {
    if (strcmp(name_in(pack, list, i), name) == 0) return i;
  }
  return PDK_NONE;
}

uint32_t pdk_scene_count(const pdk_pack* pack) { return pack->scenes.count; }
uint32_t pdk_image_count(const pdk_pack* pack) { return pack->images.count; }
uint32_t pdk_blob_count(const pdk_pack* pack) { return pack->blobs.count; }
const char* pdk_scene_id(const pdk_pack* pack, uint32_t scene) { return name_in(pack, &pack->scenes, scene); }
const char* pdk_image_name(const pdk_pack* pack, uint32_t image) { return name_in(pack, &pack->images, image); }
const char* pdk_blob_name(const pdk_pack* pack, uint32_t blob) { return name_in(pack, &pack->blobs, blob); }
uint32_t pdk_find_scene(const pdk_pack* pack, const char* id) { return find_in(pack, &pack->scenes, id); }
uint32_t pdk_find_image(const pdk_pack* pack, const char* name) { return find_in(pack, &pack->images, name); }
uint32_t pdk_find_blob(const pdk_pack* pack, const char* name) { return find_in(pack, &pack->blobs, name); }

static pdk_status refuse(pdk_buffer* out, pdk_error* error, pdk_status status, const char* problem) {
  pdk_free_buffer(out);
  pdk_fail(error, status, "%s", problem);
  return status;
}

static pdk_status load_buffer(const pdk_pack* pack, const char* type, uint32_t owner, pdk_buffer* out,
                              pdk_error* error) {
  pdk_error problem;
  pdk_array array;
  if (!pdk_find_section(pack, type, owner))
    return refuse(out, error, PDK_DAMAGED, "the section of an image or blob is missing");
  if (!pdk_load_section(pack, type, owner, 1, &array, &problem))
    return refuse(out, error, problem.status, problem.message);
  out->bytes = array.bytes;
  out->size = array.count;
  out->reserved[0] = array.owned;
  return PDK_OK;
}

pdk_status pdk_load_image(const pdk_pack* pack, uint32_t image, pdk_buffer* out, pdk_error* error) {
  memset(out, 0, sizeof *out);
  if (image >= pack->images.count) return refuse(out, error, PDK_NOT_FOUND, "the pack has no such image");
  const pdk_status status = load_buffer(pack, "PIXL", image, out, error);
  if (status != PDK_OK) return status;
  out->width = PDK_AT(pdk_image_entry, pack->images, image)->width;
  out->height = PDK_AT(pdk_image_entry, pack->images, image)->height;
  const int fits = out->size > 0 && out->size % 4 == 0 && (uint64_t)out->width * out->height == out->size / 4;
  return fits ? PDK_OK : refuse(out, error, PDK_DAMAGED, "an image's size does not fit its pixels");
}

pdk_status pdk_load_blob(const pdk_pack* pack, uint32_t blob, pdk_buffer* out, pdk_error* error) {
  memset(out, 0, sizeof *out);
  if (blob >= pack->blobs.count) return refuse(out, error, PDK_NOT_FOUND, "the pack has no such blob");
  const uint32_t image = PDK_AT(pdk_blob_entry, pack->blobs, blob)->image;
  return image == PDK_NONE ? load_buffer(pack, "BLOB", blob, out, error) : pdk_load_image(pack, image, out, error);
}

void pdk_free_buffer(pdk_buffer* buffer) {
  free(buffer->reserved[0]);
  memset(buffer, 0, sizeof *buffer);
}
