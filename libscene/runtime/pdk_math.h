/* Vectors, and four floats at a time: with SSE2 where there is that, and in plain C otherwise or with PDK_NO_SIMD. Both
 * give the same bits. Nothing here needs the maths library. */
#ifndef PDK_MATH_H
#define PDK_MATH_H

#include <string.h>

#include "pdk_internal.h"

/* Faces that share a corner must round it alike. So a multiplication and an addition must not be fused, as GCC does by
 * default where the processor can. */
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__) && (defined(__FP_FAST_FMAF) || defined(__FP_FAST_FMA))
#pragma GCC optimize("fp-contract=off")
#endif

#if defined(__GNUC__)
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))
#define UNROLLED _Pragma("GCC unroll 4")
#else
#define ALWAYS_INLINE inline
#define NEVER_INLINE
#define UNROLLED
#endif

#define PDK_HUGE 1e30f

static inline float pdk_min(float a, float b) { return a < b ? a : b; }
static inline float pdk_max(float a, float b) { return a > b ? a : b; }
static inline float pdk_abs(float a) {
#if defined(__GNUC__)
  return __builtin_fabsf(a);
#else
  return pdk_max(a, -a);
#endif
}
static inline float pdk_part(pdk_vec3 v, int axis) { return axis == 0 ? v.x : axis == 1 ? v.y : v.z; }

static inline pdk_vec3 pdk_v3(float x, float y, float z) {
  const pdk_vec3 v = {x, y, z};
  return v;
}
static inline pdk_vec3 pdk_sub(pdk_vec3 a, pdk_vec3 b) { return pdk_v3(a.x - b.x, a.y - b.y, a.z - b.z); }
static inline pdk_vec3 pdk_along(pdk_vec3 from, pdk_vec3 step, float t) {
  return pdk_v3(from.x + step.x * t, from.y + step.y * t, from.z + step.z * t);
}
static inline float pdk_dot(pdk_vec3 a, pdk_vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static inline pdk_bounds pdk_no_bounds(void) {
  const pdk_bounds bounds = {{PDK_HUGE, PDK_HUGE, PDK_HUGE}, {-PDK_HUGE, -PDK_HUGE, -PDK_HUGE}};
  return bounds;
}
static inline void pdk_enclose(pdk_bounds* bounds, pdk_vec3 low, pdk_vec3 high) {
  bounds->min = pdk_v3(pdk_min(low.x, bounds->min.x), pdk_min(low.y, bounds->min.y), pdk_min(low.z, bounds->min.z));
  bounds->max = pdk_v3(pdk_max(high.x, bounds->max.x), pdk_max(high.y, bounds->max.y), pdk_max(high.z, bounds->max.z));
}

/* (a - origin) x (b - origin), in doubles. */
static inline void pdk_cross_from(pdk_vec3 origin, pdk_vec3 a, pdk_vec3 b, double out[3]) {
  const double u[3] = {(double)a.x - origin.x, (double)a.y - origin.y, (double)a.z - origin.z};
  const double v[3] = {(double)b.x - origin.x, (double)b.y - origin.y, (double)b.z - origin.z};
  out[0] = u[1] * v[2] - u[2] * v[1];
  out[1] = u[2] * v[0] - u[0] * v[2];
  out[2] = u[0] * v[1] - u[1] * v[0];
}

/* Newton's method, from a guess made by halving the exponent. For positive numbers. */
static inline double pdk_sqrt(double value) {
  uint64_t bits;
  double root;
  memcpy(&bits, &value, sizeof bits);
  bits = (bits >> 1) + ((uint64_t)1023 << 51);
  memcpy(&root, &bits, sizeof root);
  for (int step = 0; step < 4; ++step) root = (root + value / root) / 2;
  return root;
}

/* Whether the line from `origin` along `step` goes through the triangle or its edge. If so, `t` says where. */
static inline int pdk_pierces(pdk_vec3 origin, pdk_vec3 step, const pdk_vec3 corners[3], double* t) {
  double sides[3];
  double across[3];
  for (int i = 0; i < 3; ++i) {
    pdk_cross_from(origin, corners[i], corners[(i + 1) % 3], across);
    sides[i] = across[0] * step.x + across[1] * step.y + across[2] * step.z;
  }
  const double total = sides[0] + sides[1] + sides[2];
  if (!(total != 0 && sides[0] * total >= 0 && sides[1] * total >= 0 && sides[2] * total >= 0)) return 0;
  *t = (across[0] * ((double)corners[1].x - origin.x) + across[1] * ((double)corners[1].y - origin.y) +
        across[2] * ((double)corners[1].z - origin.z)) /
       total;
  return 1;
}

/* Comparisons give a bit for each lane, and never hold for a NaN. */
#if !defined(PDK_NO_SIMD) && (defined(__SSE2__) || defined(_M_X64))
#define PDK_SSE2
#include <emmintrin.h>

typedef __m128 pdk_f4;
static inline pdk_f4 f4_load(const float* lanes) { return _mm_loadu_ps(lanes); }
static inline void f4_store(float* lanes, pdk_f4 a) { _mm_storeu_ps(lanes, a); }
static inline pdk_f4 f4_all(float value) { return _mm_set1_ps(value); }

static inline pdk_f4 f4_from(pdk_vec3 v) {
  double pair; /* As x and y are passed. */
  memcpy(&pair, &v, sizeof pair);
  return _mm_movelh_ps(_mm_castpd_ps(_mm_set1_pd(pair)), _mm_set1_ps(v.z));
}
static inline float f4_first(pdk_f4 a) { return _mm_cvtss_f32(a); }
/* Lanes i and j of `a`, then lanes k and l of `b`. */
#define F4_MIX(a, b, i, j, k, l) _mm_shuffle_ps(a, b, _MM_SHUFFLE(l, k, j, i))
static inline pdk_f4 f4_add(pdk_f4 a, pdk_f4 b) { return _mm_add_ps(a, b); }
static inline pdk_f4 f4_sub(pdk_f4 a, pdk_f4 b) { return _mm_sub_ps(a, b); }
static inline pdk_f4 f4_mul(pdk_f4 a, pdk_f4 b) { return _mm_mul_ps(a, b); }
static inline pdk_f4 f4_div(pdk_f4 a, pdk_f4 b) { return _mm_div_ps(a, b); }
static inline pdk_f4 f4_abs(pdk_f4 a) { return _mm_and_ps(a, _mm_castsi128_ps(_mm_set1_epi32(0x7FFFFFFF))); }
/* For an `a` that is not negative. */
static inline pdk_f4 f4_with_sign_of(pdk_f4 a, pdk_f4 b) { return _mm_or_ps(a, _mm_and_ps(b, _mm_set1_ps(-0.0f))); }
static inline pdk_f4 f4_min(pdk_f4 a, pdk_f4 b) { return _mm_min_ps(a, b); }
static inline pdk_f4 f4_max(pdk_f4 a, pdk_f4 b) { return _mm_max_ps(a, b); }
static inline int f4_at_most(pdk_f4 a, pdk_f4 b) { return _mm_movemask_ps(_mm_cmple_ps(a, b)); }
/* The lanes that share a bit with `bits`. */
static inline int pdk_lanes_with(const uint32_t* lanes, uint32_t bits) {
  const __m128i shared = _mm_and_si128(_mm_loadu_si128((const __m128i*)(const void*)lanes), _mm_set1_epi32((int)bits));
  return 15 ^ _mm_movemask_ps(_mm_castsi128_ps(_mm_cmpeq_epi32(shared, _mm_setzero_si128())));
}

#else

typedef struct pdk_f4 {
  float lanes[4];
} pdk_f4;

#define PDK_EACH_LANE(expression)                             \
  pdk_f4 result;                                              \
  for (int i = 0; i < 4; ++i) result.lanes[i] = (expression); \
  return result

static inline pdk_f4 f4_load(const float* lanes) { PDK_EACH_LANE(lanes[i]); }
static inline void f4_store(float* lanes, pdk_f4 a) { memcpy(lanes, a.lanes, sizeof a.lanes); }
static inline pdk_f4 f4_all(float value) { PDK_EACH_LANE(value); }
static inline pdk_f4 f4_of(float a, float b, float c, float d) {
  const pdk_f4 result = {{a, b, c, d}};
  return result;
}
static inline pdk_f4 f4_from(pdk_vec3 v) { return f4_of(v.x, v.y, v.z, v.z); }
static inline float f4_first(pdk_f4 a) { return a.lanes[0]; }
#define F4_MIX(a, b, i, j, k, l) f4_of((a).lanes[i], (a).lanes[j], (b).lanes[k], (b).lanes[l])
static inline pdk_f4 f4_add(pdk_f4 a, pdk_f4 b) { PDK_EACH_LANE(a.lanes[i] + b.lanes[i]); }
static inline pdk_f4 f4_sub(pdk_f4 a, pdk_f4 b) { PDK_EACH_LANE(a.lanes[i] - b.lanes[i]); }
static inline pdk_f4 f4_mul(pdk_f4 a, pdk_f4 b) { PDK_EACH_LANE(a.lanes[i] * b.lanes[i]); }
static inline pdk_f4 f4_div(pdk_f4 a, pdk_f4 b) { PDK_EACH_LANE(a.lanes[i] / b.lanes[i]); }
static inline pdk_f4 f4_abs(pdk_f4 a) { PDK_EACH_LANE(pdk_abs(a.lanes[i])); }
static inline pdk_f4 f4_with_sign_of(pdk_f4 a, pdk_f4 b) { PDK_EACH_LANE(b.lanes[i] < 0 ? -a.lanes[i] : a.lanes[i]); }
static inline pdk_f4 f4_min(pdk_f4 a, pdk_f4 b) { PDK_EACH_LANE(pdk_min(a.lanes[i], b.lanes[i])); }
static inline pdk_f4 f4_max(pdk_f4 a, pdk_f4 b) { PDK_EACH_LANE(pdk_max(a.lanes[i], b.lanes[i])); }
static inline int f4_at_most(pdk_f4 a, pdk_f4 b) {
  int bits = 0;
  for (int i = 0; i < 4; ++i) bits |= (a.lanes[i] <= b.lanes[i]) << i;
  return bits;
}
static inline int pdk_lanes_with(const uint32_t* lanes, uint32_t bits) {
  int found = 0;
  for (int i = 0; i < 4; ++i) found |= ((lanes[i] & bits) != 0) << i;
  return found;
}

#endif

static inline pdk_f4 f4_negate(pdk_f4 a) { return f4_sub(f4_all(0), a); }
#define F4_SPREAD(a, lane) F4_MIX(a, a, lane, lane, lane, lane)
/* The lowest bit that is set. */
static inline int pdk_first_lane(int bits) {
#if defined(__GNUC__)
  return __builtin_ctz((unsigned)bits);
#else
  int lane = 0;
  while (!(bits >> lane & 1)) ++lane;
  return lane;
#endif
}

#endif
