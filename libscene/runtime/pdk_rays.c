/* Rays, and the queries that are made of them. The triangle test is that of Woop, Benthin and Wald, "Watertight
 * Ray/Triangle Intersection" (2013): corners are sheared into a plane in which the ray is the origin. */
#include "pdk_math.h"

typedef struct ray {
  int x, y, z; /* Axes; z is the one along which it moves most. */
  pdk_f4 origin_x, origin_y, origin_z, shear_x, shear_y;
  float per_z;
  pdk_wanted wanted;
  float nearest;
  uint32_t triangle;
} ray;

static ALWAYS_INLINE int main_axis(pdk_vec3 direction) {
  const float x = pdk_abs(direction.x), y = pdk_abs(direction.y), z = pdk_abs(direction.z);
  return y >= pdk_max(x, z) ? 1 : x < z ? 2 : 0;
}

static ALWAYS_INLINE ray make_ray(pdk_vec3 origin, pdk_vec3 direction, float max_t, pdk_wanted wanted, int axis) {
  ray r;
  r.x = (axis + 1) % 3;
  r.y = (axis + 2) % 3;
  r.z = axis;
  r.wanted = wanted;
  r.nearest = max_t;
  r.triangle = PDK_NONE;
  r.per_z = 1 / pdk_part(direction, r.z);
  r.origin_x = f4_all(pdk_part(origin, r.x));
  r.origin_y = f4_all(pdk_part(origin, r.y));
  r.origin_z = f4_all(pdk_part(origin, r.z));
  r.shear_x = f4_all(pdk_part(direction, r.x) * r.per_z);
  r.shear_y = f4_all(pdk_part(direction, r.y) * r.per_z);
  return r;
}

typedef struct sheared {
  pdk_f4 x, y, z;
} sheared;

static ALWAYS_INLINE sheared shear_corner(const ray* r, const pdk_block* block, int corner) {
  sheared s;
  s.z = f4_sub(f4_load(block->corners[r->z][corner]), r->origin_z);
  s.x = f4_sub(f4_sub(f4_load(block->corners[r->x][corner]), r->origin_x), f4_mul(r->shear_x, s.z));
  s.y = f4_sub(f4_sub(f4_load(block->corners[r->y][corner]), r->origin_y), f4_mul(r->shear_y, s.z));
  return s;
}

static ALWAYS_INLINE void test_block(const pdk_scene* scene, const pdk_block* block, ray* r) {
  const sheared a = shear_corner(r, block, 0), b = shear_corner(r, block, 1), c = shear_corner(r, block, 2);
  /* Rounding can make two products equal but cannot swap them, so this passes every true hit. */
  const pdk_f4 u1 = f4_mul(c.x, b.y), u2 = f4_mul(c.y, b.x);
  const pdk_f4 v1 = f4_mul(a.x, c.y), v2 = f4_mul(a.y, c.x);
  const pdk_f4 w1 = f4_mul(b.x, a.y), w2 = f4_mul(b.y, a.x);
  int lanes = (f4_at_most(u1, u2) & f4_at_most(v1, v2) & f4_at_most(w1, w2)) |
              (f4_at_most(u2, u1) & f4_at_most(v2, v1) & f4_at_most(w2, w1));
  if (!lanes) return;

  float x[3][4], y[3][4], z[3][4];
  f4_store(x[0], a.x), f4_store(y[0], a.y), f4_store(z[0], a.z);
  f4_store(x[1], b.x), f4_store(y[1], b.y), f4_store(z[1], b.z);
  f4_store(x[2], c.x), f4_store(y[2], c.y), f4_store(z[2], c.z);
  for (; lanes; lanes &= lanes - 1) {
    const int i = pdk_first_lane(lanes);
    /* In doubles these products are exact. */
    const double u = (double)x[2][i] * y[1][i] - (double)y[2][i] * x[1][i];
    const double v = (double)x[0][i] * y[2][i] - (double)y[0][i] * x[2][i];
    const double w = (double)x[1][i] * y[0][i] - (double)y[1][i] * x[0][i];
    const double t = (u * z[0][i] + v * z[1][i] + w * z[2][i]) * r->per_z / (u + v + w);
    if (!((u * v >= 0) & (v * w >= 0) & (w * u >= 0) & (t >= 0) & (t <= PDK_HUGE)) || (float)t > r->nearest) continue;
    /* A tie goes to the first triangle, so that the answer does not depend on the index. */
    if (((float)t == r->nearest && block->triangles[i] >= r->triangle) ||
        !pdk_is_wanted(scene, block->triangles[i], r->wanted))
      continue;
    r->nearest = (float)t;
    r->triangle = block->triangles[i];
  }
}

static ALWAYS_INLINE int finish(const pdk_scene* scene, const ray* r, pdk_vec3 origin, pdk_vec3 direction,
                                pdk_hit* hit) {
  if (r->triangle == PDK_NONE) return 0;
  if (hit) pdk_describe_hit(scene, r->triangle, pdk_along(origin, direction, r->nearest), r->nearest, hit);
  return 1;
}

typedef struct pending {
  uint32_t child;
  float t;
} pending;

/* One axis of a ray, as the boxes of a branch meet it. */
typedef struct slab {
  size_t entry, exit; /* Places among a branch's bounds. */
  pdk_f4 from, to_entry, to_exit;
} slab;

static ALWAYS_INLINE slab make_slab(float from, float step, size_t axis) {
  const float inverse = 1 / (pdk_abs(step) > 1e-30f ? step : 1e-30f);
  const size_t backwards = inverse < 0;
  /* A little early in and late out, which covers the rounding of a ray from far away. */
  const slab result = {4 * axis + 12 * backwards, 4 * axis + 12 - 12 * backwards, f4_all(from),
                       f4_all(inverse * (1 - 1e-6f)), f4_all(inverse * (1 + 1e-6f))};
  return result;
}

static ALWAYS_INLINE pdk_f4 entering(const float* bounds, const slab* s) {
  return f4_mul(f4_sub(f4_load(bounds + s->entry), s->from), s->to_entry);
}
static ALWAYS_INLINE pdk_f4 leaving(const float* bounds, const slab* s) {
  return f4_mul(f4_sub(f4_load(bounds + s->exit), s->from), s->to_exit);
}

/* Stacks all but the nearest of the children in `lanes`, the furthest first, and returns that one. */
static ALWAYS_INLINE uint32_t nearest_child(const pdk_branch* branch, pdk_f4 entry, int lanes, pending** top) {
  int nearest = pdk_first_lane(lanes);
  if (!(lanes &= lanes - 1)) return branch->children[nearest];
  float entries[4];
  f4_store(entries, entry);
  pending* const base = *top;
  do {
    const int lane = pdk_first_lane(lanes);
    /* Without a jump, which could only be guessed. */
    const int further = lane ^ ((lane ^ nearest) & -(entries[lane] < entries[nearest]));
    nearest ^= lane ^ further;
    pending* place = (*top)++;
    for (; place > base && place[-1].t < entries[further]; --place) *place = place[-1];
    place->child = branch->children[further];
    place->t = entries[further];
  } while (lanes &= lanes - 1);
  return branch->children[nearest];
}

static NEVER_INLINE int cast_through_tree(const pdk_scene* scene, pdk_vec3 origin, pdk_vec3 direction, float max_t,
                                          const pdk_filter* filter, pdk_hit* hit) {
  const pdk_branch* branches = (const pdk_branch*)(const void*)scene->tables[PDK_BRANCHES].bytes;
  const pdk_block* blocks = (const pdk_block*)(const void*)scene->tables[PDK_BLOCKS].bytes;
  const slab x = make_slab(origin.x, direction.x, 0), y = make_slab(origin.y, direction.y, 1),
             z = make_slab(origin.z, direction.z, 2);
  ray r = make_ray(origin, direction, max_t, pdk_wanted_by(filter), main_axis(direction));
  pending stack[3 * PDK_DEEPEST_TREE + 4];
  pending* top = stack;
  for (uint32_t child = 0;;) {
    if (child & PDK_LEAF) {
      test_block(scene, &blocks[child ^ PDK_LEAF], &r);
    } else {
      const pdk_branch* branch = &branches[child];
      const float* bounds = (const float*)(const void*)branch->bounds;
      const pdk_f4 entry =
          f4_max(f4_max(entering(bounds, &x), entering(bounds, &y)), f4_max(entering(bounds, &z), f4_all(0)));
      const pdk_f4 exit =
          f4_min(f4_min(leaving(bounds, &x), leaving(bounds, &y)), f4_min(leaving(bounds, &z), f4_all(r.nearest)));
      const int lanes = f4_at_most(entry, exit) & pdk_lanes_with(branch->tags, r.wanted.tags);
      if (lanes) {
        child = nearest_child(branch, entry, lanes, &top);
        continue;
      }
    }
    do {
      if (top == stack) return finish(scene, &r, origin, direction, hit);
    } while ((--top)->t > r.nearest);
    child = top->child;
  }
}

int pdk_cast_ray(const pdk_scene* scene, pdk_vec3 origin, pdk_vec3 direction, float max_t, const pdk_filter* filter,
                 pdk_hit* hit) {
  if (!(max_t >= 0 && pdk_abs(direction.x) + pdk_abs(direction.y) + pdk_abs(direction.z) > 0)) return 0;
  max_t = pdk_min(max_t, PDK_HUGE);
  const pdk_vec3 end = pdk_along(origin, direction, max_t);
  pdk_patch patch;
  /* The grid is for wheels and heights, which are steep. Knowing the main axis makes their test shorter. */
  if (main_axis(direction) != 1 || !pdk_find_patch(scene, pdk_min(origin.x, end.x), pdk_min(origin.z, end.z),
                                                   pdk_max(origin.x, end.x), pdk_max(origin.z, end.z), &patch)) {
    return cast_through_tree(scene, origin, direction, max_t, filter, hit);
  }
  const float low = pdk_min(origin.y, end.y), high = pdk_max(origin.y, end.y);
  const pdk_block* blocks = (const pdk_block*)(const void*)scene->tables[PDK_BLOCKS].bytes;
  ray r = make_ray(origin, direction, max_t, pdk_wanted_by(filter), 1);
  for (;; patch.row += patch.stride) {
    for (uint32_t i = patch.row[0], stop = patch.row[patch.columns]; i < stop; ++i) {
      if (pdk_block_may_matter(&blocks[i], low, high, r.wanted.tags)) test_block(scene, &blocks[i], &r);
    }
    if (--patch.rows == 0) return finish(scene, &r, origin, direction, hit);
  }
}

int pdk_cast_segment(const pdk_scene* scene, pdk_vec3 from, pdk_vec3 to, const pdk_filter* filter, pdk_hit* hit) {
  return pdk_cast_ray(scene, from, pdk_sub(to, from), 1, filter, hit);
}

int pdk_ground_height(const pdk_scene* scene, pdk_vec3 point, float* height) {
  const pdk_filter ground = {PDK_GROUND, 0, 0};
  pdk_hit hit;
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
