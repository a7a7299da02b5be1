/* Rays, and the queries that are made of them. */
#include "pdk_ray_casting.h"

static NEVER_INLINE int cast_ray_in_four_lanes(const pdk_scene* scene, pdk_vec3 origin, pdk_vec3 direction, float max_t,
                                               const pdk_filter* filter, pdk_hit* hit) {
  return cast_ray(scene, origin, direction, max_t, filter, hit);
}

int pdk_cast_ray(const pdk_scene* scene, pdk_vec3 origin, pdk_vec3 direction, float max_t, const pdk_filter* filter,
                 pdk_hit* hit) {
#ifdef PDK_MAY_HAVE_AVX2
  if (scene->has_avx2) return pdk_cast_ray_avx2(scene, origin, direction, max_t, filter, hit);
#endif
  return cast_ray_in_four_lanes(scene, origin, direction, max_t, filter, hit);
}

uint32_t pdk_cast_four_rays(const pdk_scene* scene, const pdk_vec3 origins[4], pdk_vec3 direction, float max_t,
                            const pdk_filter* filter, pdk_hit hits[4]) {
#ifdef PDK_MAY_HAVE_AVX2
  if (scene->has_avx2) return pdk_cast_four_rays_avx2(scene, origins, direction, max_t, filter, hits);
#endif
  return cast_four_rays(scene, origins, direction, max_t, filter, hits);
}

int pdk_cast_segment(const pdk_scene* scene, pdk_vec3 from, pdk_vec3 to, const pdk_filter* filter, pdk_hit* hit) {
  return pdk_cast_ray(scene, from, pdk_sub(to, from), 1, filter, hit);
}

int pdk_ground_height(const pdk_scene* scene, pdk_vec3 point, float* height) {
  const pdk_filter ground = {PDK_GROUND, 0, 0};
  pdk_hit hit;
  point.y += PDK_RECORD(pdk_index, scene, PDK_INDEX, 0)->margin;
  if (!pdk_cast_ray(scene, point, pdk_v3(0, -1, 0), PDK_HUGE, &ground, &hit)) return 0;
  /* From the face's own plane: a point high above would cost the hit its precision. */
  const pdk_vec3 corner = pdk_triangle_at(scene, hit.triangle)->corners[0];
  const int is_level = pdk_abs(hit.normal.y) > 0.1f;
  *height = is_level
                ? corner.y - (hit.normal.x * (point.x - corner.x) + hit.normal.z * (point.z - corner.z)) / hit.normal.y
                : hit.point.y;
  return 1;
}

float pdk_water_depth(const pdk_scene* scene, pdk_vec3 point) {
  const pdk_filter water = {PDK_WATER, 0, 0};
  const pdk_filter ground = {PDK_GROUND, 0, 0};
  pdk_hit surface;
  if (!pdk_cast_ray(scene, point, pdk_v3(0, 1, 0), PDK_HUGE, &water, &surface)) return 0;
  /* Ground in between makes it a tunnel under a lake. The bed on which the point rests does not count. */
  return pdk_cast_ray(scene, surface.point, pdk_v3(0, -1, 0), surface.t * 0.9f, &ground, NULL) ? 0 : surface.t;
}

static int encloses(const pdk_scene* scene, const pdk_trigger* trigger, pdk_vec3 point) {
  const pdk_bounds* box = &trigger->bounds;
  if (!(point.x >= box->min.x && point.y >= box->min.y && point.z >= box->min.z && point.x <= box->max.x &&
        point.y <= box->max.y && point.z <= box->max.z))
    return 0;
  /* Inside means an odd number of faces on the way out. Three skewed ways vote, so that an edge or a hole cannot
   * mislead. */
  static const pdk_vec3 ways[3] = {
      {0.8317f, 0.0713f, 0.3119f}, {-0.2903f, 0.0419f, -0.7741f}, {-0.6131f, -0.1277f, 0.5471f}};
  int votes = 0;
  for (int way = 0; way < 3; ++way) {
    int odd = 0;
    for (uint32_t i = 0; i < trigger->facets.count; ++i) {
      double t;
      odd ^= pdk_pierces(point, ways[way], pdk_facet_at(scene, trigger->facets.first + i)->corners, &t) && t > 0;
    }
    votes += odd;
  }
  return votes >= 2;
}

uint32_t pdk_triggers_at(const pdk_scene* scene, pdk_vec3 point, uint32_t* triggers, uint32_t capacity) {
  uint32_t found = 0;
  for (uint32_t i = 0; i < pdk_count(scene, PDK_TRIGGERS); ++i) {
    if (!encloses(scene, pdk_trigger_at(scene, i), point)) continue;
    if (found < capacity) triggers[found] = i;
    ++found;
  }
  return found;
}
