/* What all queries share: filters, hits, and the way into the grid. */
#ifndef PDK_QUERY_H
#define PDK_QUERY_H

#include "pdk_math.h"

#define PDK_TABLE(type, scene, table) ((const type*)(const void*)(scene)->tables[table].bytes)

/* More than any query's rounding near this triangle. Its boxes and cells are widened by it. */
static inline float pdk_margin_of(const pdk_bounds* box) {
  float reach = 0;
  for (int axis = 0; axis < 3; ++axis)
    reach += pdk_max(pdk_abs(pdk_part(box->min, axis)), pdk_abs(pdk_part(box->max, axis)));
  return 2e-6f * reach + 1e-12f;
}

static inline pdk_bounds pdk_bounds_of(const pdk_triangle* triangle) {
  pdk_bounds box = pdk_no_bounds();
  for (int corner = 0; corner < 3; ++corner) pdk_enclose(&box, triangle->corners[corner], triangle->corners[corner]);
  return box;
}

/* A point's place in the grid's steps, not yet rounded. Both the grid's builder and its queries come through here, so
 * they round alike. */
static ALWAYS_INLINE pdk_f4 pdk_steps_of(const pdk_index* grid, pdk_f4 point) {
  return f4_mul(f4_sub(point, f4_load(grid->origin)), f4_load(grid->steps_per_unit));
}

/* Towards zero, and into sixteen bits. A NaN gives the most. */
static inline int pdk_whole_steps(float steps) {
  return (int)pdk_max(pdk_min(steps, PDK_LAST_STEP), -PDK_LAST_STEP - 1);
}

/* The cells under a box. The entries of neighbours in a row lie one after another, so a row is one run of them. */
typedef struct pdk_patch {
#ifdef PDK_SSE2
  __m128i limits;
#else
  int16_t limits[6]; /* What an entry's steps must not pass. */
#endif
  const uint32_t* row; /* At its first cell. */
  uint32_t columns, rows, stride;
} pdk_patch;

/* Past these, the tree is quicker. */
#define PDK_WIDEST_PATCH 4u
#define PDK_LONGEST_RUN 40u

/* `low` and `high` hold x, y and z. Returns 0 if the box leaves the grid, or is too large. */
static ALWAYS_INLINE int pdk_find_patch(const pdk_scene* scene, pdk_f4 low, pdk_f4 high, pdk_patch* patch) {
  const pdk_index* grid = PDK_TABLE(pdk_index, scene, PDK_INDEX);
#ifdef PDK_SSE2
  /* What is too large for an integer becomes the least one, which does no harm to a low bound. */
  const __m128i from = _mm_cvttps_epi32(pdk_steps_of(grid, low));
  const __m128i to = _mm_cvttps_epi32(f4_min(pdk_steps_of(grid, high), f4_all(PDK_LAST_STEP)));
  const __m128i steps = _mm_packs_epi32(_mm_unpacklo_epi32(to, from), _mm_unpackhi_epi32(to, from));
  patch->limits = _mm_xor_si128(steps, _mm_set1_epi32(-0x10000));
  const uint32_t x = (uint32_t)_mm_cvtsi128_si32(steps),
                 z = (uint32_t)_mm_cvtsi128_si32(_mm_unpackhi_epi64(steps, steps));
#else
  uint32_t pairs[3];
  for (size_t axis = 0; axis < 3; ++axis) {
    const int from = pdk_whole_steps(pdk_steps_of(grid, low).lanes[axis]),
              to = pdk_whole_steps(pdk_steps_of(grid, high).lanes[axis]);
    patch->limits[2 * axis] = (int16_t)to;
    patch->limits[2 * axis + 1] = (int16_t)~from;
    pairs[axis] = (uint32_t)from << 16 | (uint16_t)to;
  }
  const uint32_t x = pairs[0], z = pairs[2];
#endif
  /* A place below 0 is past the last cell here. */
  const uint32_t column = x >> 16 >> grid->cell_shift, last_column = (x & 0xFFFF) >> grid->cell_shift;
  const uint32_t row = z >> 16 >> grid->cell_shift, last_row = (z & 0xFFFF) >> grid->cell_shift;
  const uint32_t across = last_column - column, along = last_row - row;
  if (last_column >= grid->columns || last_row >= grid->rows || (across | along) >= PDK_WIDEST_PATCH) return 0;
  patch->row = PDK_TABLE(uint32_t, scene, PDK_CELLS) + (size_t)row * grid->columns + column;
  patch->columns = across + 1;
  patch->rows = along + 1;
  patch->stride = grid->columns;
  return 1;
}

static ALWAYS_INLINE int pdk_entry_meets(const pdk_entry* entry, const pdk_patch* patch) {
#ifdef PDK_SSE2
  return (_mm_movemask_epi8(_mm_cmpgt_epi16(_mm_loadu_si128((const __m128i*)(const void*)entry), patch->limits)) &
          0xFFF) == 0;
#else
  int meets = 1;
  for (int i = 0; i < 6; ++i) meets &= entry->steps[i] <= patch->limits[i];
  return meets;
#endif
}

/* Lists the blocks that may have a face with those `link_tags` in the box, some of them more than once. Returns how
 * many, or PDK_NONE if the tree must be asked. */
static ALWAYS_INLINE uint32_t pdk_blocks_near(const pdk_scene* scene, pdk_f4 low, pdk_f4 high, uint32_t link_tags,
                                              uint32_t blocks[PDK_WIDEST_PATCH * PDK_LONGEST_RUN]) {
  const pdk_entry* entries = PDK_TABLE(pdk_entry, scene, PDK_ENTRIES);
  pdk_patch patch;
  if (!pdk_find_patch(scene, low, high, &patch)) return PDK_NONE;
  for (uint32_t count = 0;; patch.row += patch.stride) {
    const uint32_t start = patch.row[0], length = patch.row[patch.columns] - start;
    if (length > PDK_LONGEST_RUN) return PDK_NONE;
    for (size_t at = start; at != (size_t)start + length; ++at) {
      const pdk_entry* entry = entries + at;
      blocks[count] = entry->link & PDK_PLACE;
      count += (uint32_t)(pdk_entry_meets(entry, &patch) & ((entry->link & link_tags) != 0));
    }
    if (--patch.rows == 0) return count;
  }
}

/* What a query looks for. */
typedef struct pdk_wanted {
  uint32_t link_tags; /* Shifted as in a link. */
  uint64_t skip_classes;
} pdk_wanted;

static inline pdk_wanted pdk_wanted_by(const pdk_filter* filter) {
  const pdk_wanted wanted = {(filter && filter->tags ? filter->tags : (uint32_t)PDK_SOLID) << PDK_TAG_SHIFT,
                             filter ? filter->skip_classes : 0};
  return wanted;
}

static inline const pdk_verdict* pdk_verdict_of(const pdk_scene* scene, uint32_t triangle) {
  return PDK_RECORD(pdk_verdict, scene, PDK_VERDICTS,
                    PDK_RECORD(pdk_triangle, scene, PDK_TRIANGLES, triangle)->verdict);
}

/* Takes any link from a block, so it also turns away unused lanes. */
static inline int pdk_is_wanted(const pdk_scene* scene, uint32_t link, pdk_wanted wanted) {
  if (!(link & wanted.link_tags) || (link & PDK_PLACE) >= scene->tables[PDK_TRIANGLES].count) return 0;
  return !wanted.skip_classes || !(wanted.skip_classes >> pdk_verdict_of(scene, link & PDK_PLACE)->material_class & 1);
}

static inline void pdk_describe_hit(const pdk_scene* scene, uint32_t triangle, pdk_f4 point, float t, pdk_hit* hit) {
  const pdk_triangle* face = PDK_RECORD(pdk_triangle, scene, PDK_TRIANGLES, triangle);
  const pdk_verdict* verdict = PDK_RECORD(pdk_verdict, scene, PDK_VERDICTS, face->verdict);
  f4_store((float*)(void*)hit, point); /* Its fourth lane falls on the normal, which comes next. */
  hit->normal = face->normal;
  hit->t = t;
  hit->triangle = triangle;
  hit->tag = verdict->tag;
  hit->material_class = verdict->material_class;
  hit->surface = verdict->surface;
  memset(hit->reserved, 0, sizeof hit->reserved);
}

#endif
