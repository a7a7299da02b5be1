/* Rays, and the queries that are made of them. The triangle test is that of Woop, Benthin and Wald, "Watertight
 * Ray/Triangle Intersection" (2013): corners are sheared into a plane in which the ray is the origin. */
#include "pdk_math.h"

typedef struct ray {
  int x, y, z; /* Axes; it moves along z at least half as much as along any other. */
  pdk_f4 origin_x, origin_y, origin_z, shear_x, shear_y, per_z;
  pdk_wanted wanted;
  float nearest;
  uint32_t triangle;
} ray;

/* Wide enough for a wheel on the steepest ground. */
static ALWAYS_INLINE int is_steep(pdk_f4 direction) {
  const pdk_f4 size = f4_abs(direction);
  return f4_at_most(size, f4_mul(F4_SPREAD(size, 1), f4_all(2))) == 15;
}

static ALWAYS_INLINE pdk_f4 spread_axis(pdk_f4 v, int axis) {
  float parts[4];
  f4_store(parts, v);
  return f4_all(parts[axis]);
}

static ALWAYS_INLINE ray make_ray(pdk_f4 origin, pdk_f4 direction, float max_t, const pdk_filter* filter, int axis) {
  ray r;
  r.x = (axis + 1) % 3;
  r.y = (axis + 2) % 3;
  r.z = axis;
  r.wanted = pdk_wanted_by(filter);
  r.nearest = max_t;
  r.triangle = PDK_NONE;
  r.per_z = f4_div(f4_all(1), spread_axis(direction, r.z));
  r.origin_x = spread_axis(origin, r.x);
  r.origin_y = spread_axis(origin, r.y);
  r.origin_z = spread_axis(origin, r.z);
  r.shear_x = f4_mul(spread_axis(direction, r.x), r.per_z);
  r.shear_y = f4_mul(spread_axis(direction, r.y), r.per_z);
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

/* Twice the area between the ray and an edge. Rounding can make it zero, but cannot change its sign. */
static ALWAYS_INLINE pdk_f4 side_of(const sheared* from, const sheared* to) {
  return f4_sub(f4_mul(to->x, from->y), f4_mul(to->y, from->x));
}

/* A tie goes to the first triangle, so that the answer does not depend on the index. */
static ALWAYS_INLINE void offer(const pdk_scene* scene, uint32_t triangle, float t, ray* r) {
  if (!(t < r->nearest || (t == r->nearest && triangle < r->triangle)) || !pdk_is_wanted(scene, triangle, r->wanted))
    return;
  r->nearest = t;
  r->triangle = triangle;
}

/* Returns the lanes that it leaves undecided, because the ray is within rounding of an edge. */
static ALWAYS_INLINE int test_block(const pdk_scene* scene, const pdk_block* block, ray* r) {
  const sheared a = shear_corner(r, block, 0), b = shear_corner(r, block, 1), c = shear_corner(r, block, 2);
  const pdk_f4 u = side_of(&b, &c), v = side_of(&c, &a), w = side_of(&a, &b);
  /* Positive inside a face, whichever way it turns. */
  const pdk_f4 inside = f4_max(f4_min(f4_min(u, v), w), f4_negate(f4_max(f4_max(u, v), w)));
  const int touched = f4_at_most(f4_all(0), inside);
  if (!touched) return 0;
  const int grazed = touched & f4_at_most(inside, f4_all(0));
  const pdk_f4 t =
      f4_div(f4_mul(f4_add(f4_add(f4_mul(u, a.z), f4_mul(v, b.z)), f4_mul(w, c.z)), r->per_z), f4_add(f4_add(u, v), w));
  float ts[4];
  f4_store(ts, t);
  /* The lanes are not masked by `t`, so that a triangle's record is fetched while the division runs. */
  for (int lanes = touched ^ grazed; lanes; lanes &= lanes - 1) {
    const int lane = pdk_first_lane(lanes);
    if (ts[lane] >= 0) offer(scene, block->triangles[lane], ts[lane], r);
  }
  return grazed;
}

/* The same test in doubles, in which its products are exact. */
static ALWAYS_INLINE void test_edges(const pdk_scene* scene, const pdk_block* block, int lanes, ray* r) {
  float x[3][4], y[3][4], z[3][4];
  for (int corner = 0; corner < 3; ++corner) {
    const sheared s = shear_corner(r, block, corner);
    f4_store(x[corner], s.x), f4_store(y[corner], s.y), f4_store(z[corner], s.z);
  }
  for (; lanes; lanes &= lanes - 1) {
    const int i = pdk_first_lane(lanes);
    const double u = (double)x[2][i] * y[1][i] - (double)y[2][i] * x[1][i];
    const double v = (double)x[0][i] * y[2][i] - (double)y[0][i] * x[2][i];
    const double w = (double)x[1][i] * y[0][i] - (double)y[1][i] * x[0][i];
    const double t = (u * z[0][i] + v * z[1][i] + w * z[2][i]) * f4_first(r->per_z) / (u + v + w);
    if (u * v >= 0 && v * w >= 0 && w * u >= 0 && t >= 0 && t <= PDK_HUGE)
      offer(scene, block->triangles[i], (float)t, r);
  }
}

static ALWAYS_INLINE int finish(const pdk_scene* scene, const ray* r, pdk_f4 origin, pdk_f4 direction, pdk_hit* hit) {
  if (r->triangle == PDK_NONE) return 0;
  const pdk_f4 point = f4_add(origin, f4_mul(direction, f4_all(r->nearest)));
  /* An infinite origin or direction passes the tests by way of NaNs. */
  const float sum = f4_first(point) + f4_first(spread_axis(point, 1)) + f4_first(spread_axis(point, 2));
  if (!(pdk_abs(sum) <= PDK_HUGE)) return 0;
  if (hit) pdk_describe_hit(scene, r->triangle, point, r->nearest, hit);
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

static ALWAYS_INLINE slab make_slab(pdk_f4 origin, pdk_f4 direction, int axis) {
  const float step = f4_first(spread_axis(direction, axis));
  const float inverse = 1 / (pdk_abs(step) > 1e-30f ? step : 1e-30f);
  const size_t low = 4 * (size_t)axis, backwards = inverse < 0;
  /* A little early in and late out, which covers the rounding of a ray from far away. */
  const slab result = {low + 12 * backwards, low + 12 - 12 * backwards, spread_axis(origin, axis),
                       f4_all(inverse * (1 - 1e-6f)), f4_all(inverse * (1 + 1e-6f))};
  return result;
}

static ALWAYS_INLINE pdk_f4 entering(const float* bounds, const slab* s) {
  return f4_mul(f4_sub(f4_load(bounds + s->entry), s->from), s->to_entry);
}
static ALWAYS_INLINE pdk_f4 leaving(const float* bounds, const slab* s) {
  return f4_mul(f4_sub(f4_load(bounds + s->exit), s->from), s->to_exit);
}

/* Stacks all but the nearest of the children in `lanes`, and returns that one. */
static ALWAYS_INLINE uint32_t nearest_child(const pdk_branch* branch, pdk_f4 entry, int lanes, pending** top) {
  int nearest = pdk_first_lane(lanes);
  if (!(lanes &= lanes - 1)) return branch->children[nearest];
  float entries[4];
  f4_store(entries, entry);
  /* Without a jump, which could only be guessed. For that reason too, sorting the rest costs more than it saves. */
  do {
    const int lane = pdk_first_lane(lanes);
    const int further = lane ^ ((lane ^ nearest) & -(entries[lane] < entries[nearest]));
    nearest ^= lane ^ further;
    (*top)->child = branch->children[further];
    (*top)++->t = entries[further];
  } while (lanes &= lanes - 1);
  return branch->children[nearest];
}

static NEVER_INLINE int cast_through_tree(const pdk_scene* scene, pdk_f4 origin, pdk_f4 direction, float max_t,
                                          const pdk_filter* filter, pdk_hit* hit) {
  /* The grid needs no such test: there, these rays find nothing by themselves. */
  if (!(max_t >= 0) || f4_at_most(f4_abs(direction), f4_all(0)) == 15) return 0;
  const pdk_branch* branches = (const pdk_branch*)(const void*)scene->tables[PDK_BRANCHES].bytes;
  const pdk_block* blocks = (const pdk_block*)(const void*)scene->tables[PDK_BLOCKS].bytes;
  const slab x = make_slab(origin, direction, 0), y = make_slab(origin, direction, 1),
             z = make_slab(origin, direction, 2);
  const pdk_f4 size = f4_abs(direction);
  const int steep = is_steep(direction), along_z = f4_first(size) < f4_first(F4_SPREAD(size, 2));
  ray r = make_ray(origin, direction, max_t, filter, steep + 2 * (along_z & !steep));
  pending stack[3 * PDK_DEEPEST_TREE + 4];
  pending* top = stack;
  for (uint32_t child = 0;;) {
    if (child & PDK_LEAF) {
      const int grazed = test_block(scene, &blocks[child ^ PDK_LEAF], &r);
      if (grazed) test_edges(scene, &blocks[child ^ PDK_LEAF], grazed, &r);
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
  const pdk_f4 start = f4_from(origin), step = f4_from(direction);
  max_t = pdk_min(PDK_HUGE, max_t); /* In this order, a NaN stays one. */
  const pdk_f4 end = f4_add(start, f4_mul(step, f4_all(max_t)));
  const pdk_f4 low = f4_min(start, end), high = f4_max(start, end);
  pdk_patch patch;
  /* The grid is for wheels and heights, which are steep. Knowing the main axis makes their test shorter. */
  if (!pdk_find_patch(scene, low, high, &patch) || !is_steep(step))
    return cast_through_tree(scene, start, step, max_t, filter, hit);
  const pdk_block* blocks = (const pdk_block*)(const void*)scene->tables[PDK_BLOCKS].bytes;
  const pdk_summary* summaries = (const pdk_summary*)(const void*)scene->tables[PDK_SUMMARIES].bytes;
  ray r = make_ray(start, step, max_t, filter, 1);
  for (;; patch.row += patch.stride) {
    for (size_t i = patch.row[0], stop = patch.row[patch.columns]; i < stop; ++i) {
      /* Leaving the rare graze to the tree keeps this loop small. */
      if (pdk_block_may_matter(&summaries[i], low, high, r.wanted.tags) && test_block(scene, &blocks[i], &r))
        return cast_through_tree(scene, start, step, max_t, filter, hit);
    }
    if (--patch.rows == 0) return finish(scene, &r, start, step, hit);
  }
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
