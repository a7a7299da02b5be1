/* The same rays in eight lanes. Only this file is compiled for AVX2, and it needs no flag for that. */
#include "pdk_query.h"

#ifdef PDK_MAY_HAVE_AVX2
#include <immintrin.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,fma"))), apply_to = function)
#else
#pragma GCC target("avx2,fma")
/* With FMA at hand, GCC would otherwise fuse the triangle test outside -std=c99, and rays could slip through edges. */
#pragma GCC optimize("fp-contract=off")
#endif

#define PDK_AVX2
#include "pdk_ray_casting.h"

int pdk_cast_ray_avx2(const pdk_scene* scene, pdk_vec3 origin, pdk_vec3 direction, float max_t,
                      const pdk_filter* filter, pdk_hit* hit) {
  return cast_ray(scene, origin, direction, max_t, filter, hit);
}

uint32_t pdk_cast_four_rays_avx2(const pdk_scene* scene, const pdk_vec3 origins[4], pdk_vec3 direction, float max_t,
                                 const pdk_filter* filter, pdk_hit hits[4]) {
  return cast_four_rays(scene, origins, direction, max_t, filter, hits);
}

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
