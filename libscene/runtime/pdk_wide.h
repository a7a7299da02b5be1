/* The lanes that rays work in: eight with PDK_AVX2, and otherwise the four of pdk_math.h. */
#ifndef PDK_WIDE_H
#define PDK_WIDE_H

#include "pdk_query.h"

/* The children of a branch in the order in which a ray enters them. A key is the top 12 bits of that t, and the child's
 * lane in the lowest four. Those that it misses, or is done with, have keys above that of any t. */
#define PDK_NO_KEY 0x7FFF
#define PDK_LANE_BITS (PDK_CHILDREN - 1)
static inline int pdk_last_key_at(float t) {
  uint32_t bits;
  memcpy(&bits, &t, sizeof bits);
  return (int)(bits >> 16 & PDK_NO_KEY) | PDK_LANE_BITS;
}

#ifdef PDK_AVX2
#define PDK_LANES 8
typedef __m256 pdk_fw;
static inline pdk_fw fw_all(float value) { return _mm256_set1_ps(value); }
static inline pdk_fw fw_of(pdk_f4 low, pdk_f4 high) {
  return _mm256_insertf128_ps(_mm256_castps128_ps256(low), high, 1);
}
#define fw_load _mm256_loadu_ps
#define fw_store _mm256_storeu_ps
#define fw_add _mm256_add_ps
#define fw_sub _mm256_sub_ps
#define fw_mul _mm256_mul_ps
#define fw_div _mm256_div_ps
#define fw_min _mm256_min_ps
#define fw_max _mm256_max_ps
/* a * b - c, rounded either once or twice. */
#define fw_mul_sub _mm256_fmsub_ps
static inline int fw_at_most(pdk_fw a, pdk_fw b) { return _mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_LE_OQ)); }

typedef __m256i pdk_keys;
static inline __m256i part_of_keys(pdk_fw entry, pdk_fw exit) {
  return _mm256_srli_epi32(_mm256_castps_si256(_mm256_or_ps(entry, _mm256_cmp_ps(entry, exit, _CMP_NLE_UQ))), 16);
}
static inline __m256i unwanted_among(const uint32_t* links, uint32_t link_tags) {
  const __m256i shared =
      _mm256_and_si256(_mm256_loadu_si256((const __m256i*)(const void*)links), _mm256_set1_epi32((int)link_tags));
  return _mm256_cmpeq_epi32(shared, _mm256_setzero_si256());
}
static inline pdk_keys keys_of(const pdk_fw* entry, const pdk_fw* exit, const uint32_t* links, uint32_t link_tags) {
  /* Packing takes four from each side in turn. */
  const __m256i lanes = _mm256_setr_epi16(0, 1, 2, 3, 8, 9, 10, 11, 4, 5, 6, 7, 12, 13, 14, 15);
  const __m256i unwanted = _mm256_packs_epi32(unwanted_among(links, link_tags), unwanted_among(links + 8, link_tags));
  const __m256i times = _mm256_packs_epi32(part_of_keys(entry[0], exit[0]), part_of_keys(entry[1], exit[1]));
  return _mm256_or_si256(_mm256_and_si256(times, _mm256_set1_epi16(PDK_NO_KEY - PDK_LANE_BITS)),
                         _mm256_or_si256(unwanted, lanes));
}
static inline __m128i least_in_first_lane(pdk_keys keys) {
  return _mm_minpos_epu16(_mm_min_epu16(_mm256_castsi256_si128(keys), _mm256_extracti128_si256(keys, 1)));
}
static inline int least_key(pdk_keys keys) { return _mm_cvtsi128_si32(least_in_first_lane(keys)) & 0xFFFF; }
static inline int take_least_key(pdk_keys* keys) {
  const __m128i least = least_in_first_lane(*keys);
  *keys = _mm256_or_si256(*keys, _mm256_cmpeq_epi16(*keys, _mm256_broadcastw_epi16(least)));
  return _mm_cvtsi128_si32(least) & 0xFFFF;
}

#else
#define PDK_LANES 4
typedef pdk_f4 pdk_fw;
/* There is room only for the first. */
static inline pdk_fw fw_of(pdk_f4 low, pdk_f4 high) { return (void)high, low; }
#define fw_all f4_all
#define fw_load f4_load
#define fw_store f4_store
#define fw_add f4_add
#define fw_sub f4_sub
#define fw_mul f4_mul
#define fw_div f4_div
#define fw_min f4_min
#define fw_max f4_max
#define fw_at_most f4_at_most
static inline pdk_fw fw_mul_sub(pdk_fw a, pdk_fw b, pdk_fw c) { return f4_sub(f4_mul(a, b), c); }

#ifdef PDK_SSE2
typedef struct pdk_keys {
  __m128i low, high;
} pdk_keys;
static inline __m128i part_of_keys(pdk_f4 entry, pdk_f4 exit, const uint32_t* links, uint32_t link_tags) {
  const __m128i shared =
      _mm_and_si128(_mm_loadu_si128((const __m128i*)(const void*)links), _mm_set1_epi32((int)link_tags));
  const __m128i missed = _mm_castps_si128(_mm_or_ps(entry, _mm_cmpnle_ps(entry, exit)));
  return _mm_srli_epi32(_mm_or_si128(missed, _mm_cmpeq_epi32(shared, _mm_setzero_si128())), 16);
}
static inline __m128i half_of_keys(const pdk_fw* entry, const pdk_fw* exit, const uint32_t* links, uint32_t link_tags) {
  const __m128i times = _mm_packs_epi32(part_of_keys(entry[0], exit[0], links, link_tags),
                                        part_of_keys(entry[1], exit[1], links + 4, link_tags));
  return _mm_or_si128(_mm_and_si128(times, _mm_set1_epi16(PDK_NO_KEY - PDK_LANE_BITS)),
                      _mm_setr_epi16(0, 1, 2, 3, 4, 5, 6, 7));
}
static inline pdk_keys keys_of(const pdk_fw* entry, const pdk_fw* exit, const uint32_t* links, uint32_t link_tags) {
  const pdk_keys keys = {half_of_keys(entry, exit, links, link_tags),
                         _mm_or_si128(half_of_keys(entry + 2, exit + 2, links + 8, link_tags), _mm_set1_epi16(8))};
  return keys;
}
static inline __m128i least_in_all_lanes(pdk_keys keys) {
  __m128i least = _mm_min_epi16(keys.low, keys.high);
  least = _mm_min_epi16(least, _mm_shuffle_epi32(least, _MM_SHUFFLE(1, 0, 3, 2)));
  least = _mm_min_epi16(least, _mm_shuffle_epi32(least, _MM_SHUFFLE(2, 3, 0, 1)));
  return _mm_min_epi16(least, _mm_or_si128(_mm_slli_epi32(least, 16), _mm_srli_epi32(least, 16)));
}
static inline int least_key(pdk_keys keys) { return _mm_cvtsi128_si32(least_in_all_lanes(keys)) & PDK_NO_KEY; }
static inline int take_least_key(pdk_keys* keys) {
  const __m128i least = least_in_all_lanes(*keys);
  keys->low = _mm_or_si128(keys->low, _mm_srli_epi16(_mm_cmpeq_epi16(keys->low, least), 1));
  keys->high = _mm_or_si128(keys->high, _mm_srli_epi16(_mm_cmpeq_epi16(keys->high, least), 1));
  return _mm_cvtsi128_si32(least) & PDK_NO_KEY;
}

#else
typedef struct pdk_keys {
  int lanes[PDK_CHILDREN];
} pdk_keys;
static inline pdk_keys keys_of(const pdk_fw* entry, const pdk_fw* exit, const uint32_t* links, uint32_t link_tags) {
  pdk_keys keys;
  for (int i = 0; i < PDK_CHILDREN; ++i) {
    const float t = entry[i / 4].lanes[i % 4];
    keys.lanes[i] =
        t <= exit[i / 4].lanes[i % 4] && (links[i] & link_tags) ? pdk_last_key_at(t) - PDK_LANE_BITS + i : PDK_NO_KEY;
  }
  return keys;
}
static inline int least_key(pdk_keys keys) {
  int least = PDK_NO_KEY;
  for (int i = 0; i < PDK_CHILDREN; ++i) least = keys.lanes[i] < least ? keys.lanes[i] : least;
  return least;
}
static inline int take_least_key(pdk_keys* keys) {
  const int least = least_key(*keys);
  keys->lanes[least % PDK_CHILDREN] = PDK_NO_KEY;
  return least;
}
#endif
#endif

#endif
