/* Casting rays, in lanes of either width. The triangle test is that of Woop, Benthin and Wald, "Watertight Ray/Triangle
 * Intersection" (2013): corners are sheared into a plane in which the ray is the origin. */
#ifndef PDK_RAY_CASTING_H
#define PDK_RAY_CASTING_H

#include "pdk_wide.h"

/* Eight lanes hold two blocks for one ray, or one block for two rays. */
#define HALVES (PDK_LANES / 4)

typedef struct beam {
  size_t x, y, z; /* Axes; it moves along z at least half as much as along any other. */
  pdk_fw origin_x, origin_y, origin_z, shear_x, shear_y, per_z;
} beam;

typedef struct nearest {
  float t;
  uint32_t triangle;
} nearest;

/* Wide enough for a wheel on the steepest ground. */
static ALWAYS_INLINE int is_steep(pdk_f4 direction) {
  const pdk_f4 size = f4_abs(direction);
  return f4_at_most(size, f4_min(f4_all(PDK_HUGE), f4_mul(F4_SPREAD(size, 1), f4_all(2)))) == 15;
}

static ALWAYS_INLINE float part_of(pdk_f4 v, size_t axis) {
  float parts[4];
  f4_store(parts, v);
  return parts[axis];
}

static ALWAYS_INLINE beam make_beam(pdk_f4 origin, pdk_f4 direction, size_t axis) {
  beam b;
  /* (axis + 1) % 3 and (axis + 2) % 3, from tables of two bits to an entry, since a division would show in each ray. */
  b.x = 0x09 >> 2 * axis & 3;
  b.y = 0x12 >> 2 * axis & 3;
  b.z = axis;
  b.per_z = fw_div(fw_all(1), fw_all(part_of(direction, b.z)));
  b.origin_x = fw_all(part_of(origin, b.x));
  b.origin_y = fw_all(part_of(origin, b.y));
  b.origin_z = fw_all(part_of(origin, b.z));
  b.shear_x = fw_mul(fw_all(part_of(direction, b.x)), b.per_z);
  b.shear_y = fw_mul(fw_all(part_of(direction, b.y)), b.per_z);
  return b;
}

typedef struct sheared {
  pdk_fw x, y, z;
} sheared;

static ALWAYS_INLINE pdk_fw row_of(const pdk_block* const blocks[2], size_t axis, int corner) {
  return fw_of(f4_load(blocks[0]->corners[axis][corner]), f4_load(blocks[1]->corners[axis][corner]));
}

static ALWAYS_INLINE sheared shear_corner(const beam* b, const pdk_block* const blocks[2], int corner) {
  sheared s;
  s.z = fw_sub(row_of(blocks, b->z, corner), b->origin_z);
  s.x = fw_sub(fw_sub(row_of(blocks, b->x, corner), b->origin_x), fw_mul(b->shear_x, s.z));
  s.y = fw_sub(fw_sub(row_of(blocks, b->y, corner), b->origin_y), fw_mul(b->shear_y, s.z));
  return s;
}

/* Twice the area between the ray and an edge. Rounding can make it zero, but cannot change its sign. */
static ALWAYS_INLINE pdk_fw side_of(const sheared* from, const sheared* to) {
  return fw_sub(fw_mul(to->x, from->y), fw_mul(to->y, from->x));
}

typedef struct crossings {
  int inside; /* The lanes whose triangle the ray's line goes through. */
  int grazed; /* Those in which it is within rounding of an edge. */
  pdk_fw t;
} crossings;

static ALWAYS_INLINE crossings cross_blocks(const beam* ray, const pdk_block* const blocks[2]) {
  const sheared a = shear_corner(ray, blocks, 0), b = shear_corner(ray, blocks, 1), c = shear_corner(ray, blocks, 2);
  const pdk_fw u = side_of(&b, &c), v = side_of(&c, &a), w = side_of(&a, &b), zero = fw_all(0);
  /* Positive inside a face, whichever way it turns. */
  const pdk_fw inside = fw_max(fw_min(fw_min(u, v), w), fw_sub(zero, fw_max(fw_max(u, v), w)));
  const int touched = fw_at_most(zero, inside);
  crossings result;
  result.grazed = touched & fw_at_most(inside, zero);
  result.inside = touched ^ result.grazed;
  result.t = fw_div(fw_mul(fw_add(fw_add(fw_mul(u, a.z), fw_mul(v, b.z)), fw_mul(w, c.z)), ray->per_z),
                    fw_add(fw_add(u, v), w));
  return result;
}

/* A tie goes to the first triangle, so that the answer does not depend on the index. */
static ALWAYS_INLINE void offer(const pdk_scene* scene, uint32_t link, float t, pdk_wanted wanted, nearest* best) {
  const uint32_t triangle = link & PDK_PLACE;
  if (!(t < best->t || (t == best->t && triangle < best->triangle)) || !(t >= 0) || !pdk_is_wanted(scene, link, wanted))
    return;
  best->t = t;
  best->triangle = triangle;
}

static ALWAYS_INLINE void offer_lanes(const pdk_scene* scene, const pdk_block* const blocks[2], pdk_fw t, int lanes,
                                      pdk_wanted wanted, nearest* best) {
  float ts[PDK_LANES];
  fw_store(ts, t);
  for (; lanes; lanes &= lanes - 1) {
    const unsigned lane = (unsigned)pdk_first_lane(lanes);
    offer(scene, (lane < 4 ? blocks[0] : blocks[1])->links[lane % 4], ts[lane], wanted, best);
  }
}

/* The same test in doubles, in which its products are exact. */
static NEVER_INLINE nearest test_edges(const pdk_scene* scene, const pdk_block* first, const pdk_block* second,
                                       int lanes, pdk_f4 origin, pdk_f4 direction, size_t axis, pdk_wanted wanted,
                                       nearest best) {
  const pdk_block* const blocks[2] = {first, second};
  const beam ray = make_beam(origin, direction, axis);
  float x[3][PDK_LANES], y[3][PDK_LANES], z[3][PDK_LANES];
  for (int corner = 0; corner < 3; ++corner) {
    const sheared s = shear_corner(&ray, blocks, corner);
    fw_store(x[corner], s.x), fw_store(y[corner], s.y), fw_store(z[corner], s.z);
  }
  for (; lanes; lanes &= lanes - 1) {
    const int i = pdk_first_lane(lanes);
    const double u = (double)x[2][i] * y[1][i] - (double)y[2][i] * x[1][i];
    const double v = (double)x[0][i] * y[2][i] - (double)y[0][i] * x[2][i];
    const double w = (double)x[1][i] * y[0][i] - (double)y[1][i] * x[0][i];
    const double t = (u * z[0][i] + v * z[1][i] + w * z[2][i]) * (1 / part_of(direction, axis)) / (u + v + w);
    if (u * v >= 0 && v * w >= 0 && w * u >= 0 && t >= 0 && t <= PDK_HUGE)
      offer(scene, blocks[i / 4]->links[i % 4], (float)t, wanted, &best);
  }
  return best;
}

static ALWAYS_INLINE int finish(const pdk_scene* scene, nearest best, pdk_f4 origin, pdk_f4 direction, pdk_hit* hit) {
  if (best.triangle == PDK_NONE) return 0;
  if (hit) pdk_describe_hit(scene, best.triangle, f4_add(origin, f4_mul(direction, f4_all(best.t))), best.t, hit);
  return 1;
}

/* ---- Through the tree ---- */

/* One axis of a ray, as the boxes of a branch meet it. */
typedef struct slab {
  size_t entry, exit; /* Places among a branch's bounds. */
  pdk_fw per_step, early, late;
} slab;

typedef struct slabs {
  slab x, y, z;
} slabs;

static ALWAYS_INLINE slab make_slab(pdk_f4 per_step, pdk_f4 early, pdk_f4 late, size_t axis) {
  const size_t backwards = (size_t)(f4_at_most(per_step, f4_all(0)) >> axis & 1);
  const slab result = {PDK_CHILDREN * (axis + 3 * backwards), PDK_CHILDREN * (axis + 3 - 3 * backwards),
                       fw_all(part_of(per_step, axis)), fw_all(part_of(early, axis)), fw_all(part_of(late, axis))};
  return result;
}

static ALWAYS_INLINE pdk_f4 largest_of(pdk_f4 v) {
  return f4_max(f4_max(F4_SPREAD(v, 0), F4_SPREAD(v, 1)), F4_SPREAD(v, 2));
}

static ALWAYS_INLINE slabs make_slabs(pdk_f4 origin, pdk_f4 direction) {
  /* A part that is zero becomes one that is too small to matter. */
  const pdk_f4 least = f4_mul(largest_of(f4_abs(direction)), f4_all(1e-12f));
  const pdk_f4 per_step = f4_div(f4_all(1), f4_with_sign_of(f4_max(f4_abs(direction), least), direction));
  /* A little early in and late out, which covers the rounding of a ray from far away. */
  const pdk_f4 slack = f4_mul(largest_of(f4_abs(origin)), f4_mul(f4_abs(per_step), f4_all(1e-6f))),
               start = f4_mul(origin, per_step);
  const pdk_f4 early = f4_add(start, slack), late = f4_sub(start, slack);
  const slabs result = {make_slab(per_step, early, late, 0), make_slab(per_step, early, late, 1),
                        make_slab(per_step, early, late, 2)};
  return result;
}

static ALWAYS_INLINE pdk_fw entering(const float* bounds, const slab* s) {
  return fw_mul_sub(fw_load(bounds + s->entry), s->per_step, s->early);
}
static ALWAYS_INLINE pdk_fw leaving(const float* bounds, const slab* s) {
  return fw_mul_sub(fw_load(bounds + s->exit), s->per_step, s->late);
}

static ALWAYS_INLINE pdk_keys meet_branch(const pdk_branch* branch, const slabs* ray, uint32_t link_tags) {
  pdk_fw entry[PDK_CHILDREN / PDK_LANES], exit[PDK_CHILDREN / PDK_LANES];
  UNROLLED for (size_t part = 0; part < PDK_CHILDREN / PDK_LANES; ++part) {
    const float* bounds = (const float*)(const void*)branch->bounds + PDK_LANES * part;
    entry[part] = fw_max(fw_max(entering(bounds, &ray->x), entering(bounds, &ray->y)),
                         fw_max(entering(bounds, &ray->z), fw_all(0)));
    exit[part] = fw_min(fw_min(leaving(bounds, &ray->x), leaving(bounds, &ray->y)), leaving(bounds, &ray->z));
  }
  return keys_of(entry, exit, branch->links, link_tags);
}

/* A branch with children that are still to be visited. */
typedef struct pending {
  pdk_keys keys;
  const pdk_branch* branch;
} pending;

static NEVER_INLINE int cast_through_tree(const pdk_scene* scene, pdk_f4 origin, pdk_f4 direction, float max_t,
                                          const pdk_filter* filter, pdk_hit* hit) {
  /* The grid needs no such test: there, these rays find nothing by themselves. */
  if (!(max_t >= 0) || f4_at_most(f4_abs(direction), f4_all(0)) == 15 ||
      f4_at_most(f4_add(f4_abs(origin), f4_abs(direction)), f4_all(PDK_HUGE)) != 15)
    return 0;
  const pdk_branch* branches = PDK_TABLE(pdk_branch, scene, PDK_BRANCHES);
  const pdk_wanted wanted = pdk_wanted_by(filter);
  const slabs boxes = make_slabs(origin, direction);
  const pdk_f4 size = f4_abs(direction);
  const int steep = is_steep(direction), along_z = f4_first(size) < f4_first(F4_SPREAD(size, 2));
  const beam ray = make_beam(origin, direction, (size_t)steep + 2 * (size_t)(along_z & !steep));
  nearest best = {max_t, PDK_NONE};

  pending stack[PDK_DEEPEST_TREE + 1];
  pending* top = stack;
  pending now = {meet_branch(branches, &boxes, wanted.link_tags), branches};
  for (int last_key = pdk_last_key_at(max_t);;) {
    const int key = take_least_key(&now.keys);
    if (key > last_key) {
      if (top == stack) return finish(scene, best, origin, direction, hit);
      now = *--top;
      continue;
    }
    const uint32_t link = now.branch->links[key % PDK_CHILDREN];
    if (!(link & PDK_LEAF)) {
      *top = now;
      top += least_key(now.keys) <= last_key;
      now.branch = &branches[link & PDK_PLACE];
      now.keys = meet_branch(now.branch, &boxes, wanted.link_tags);
      continue;
    }
    const pdk_block* first = PDK_TABLE(pdk_block, scene, PDK_BLOCKS) + (link & PDK_PLACE);
    const size_t more = (link & PDK_TWO_BLOCKS) != 0;
    for (size_t i = 0; i <= (HALVES == 2 ? 0 : more); ++i) {
      const pdk_block* const blocks[2] = {first + i, first + more};
      const crossings met = cross_blocks(&ray, blocks);
      const int lanes =
          met.inside & (int)(15 + 240 * more) & fw_at_most(fw_all(0), met.t) & fw_at_most(met.t, fw_all(best.t));
      if (!(lanes | met.grazed)) continue;
      offer_lanes(scene, blocks, met.t, lanes, wanted, &best);
      if (met.grazed)
        best = test_edges(scene, blocks[0], blocks[1], met.grazed, origin, direction, ray.z, wanted, best);
      last_key = pdk_last_key_at(best.t);
    }
  }
}

/* ---- Through the grid, which is for wheels and heights. They are steep, and knowing the main axis shortens the test.
 * ---- */

static ALWAYS_INLINE int cast_ray(const pdk_scene* scene, pdk_vec3 origin, pdk_vec3 direction, float max_t,
                                  const pdk_filter* filter, pdk_hit* hit) {
  const pdk_f4 start = f4_from(origin), step = f4_from(direction);
  max_t = pdk_min(PDK_HUGE, max_t); /* In this order, a NaN stays one. */
  const pdk_f4 end = f4_add(start, f4_mul(step, f4_all(max_t)));
  const pdk_wanted wanted = pdk_wanted_by(filter);
  pdk_patch patch;
  if (!pdk_find_patch(scene, f4_min(start, end), f4_max(start, end), &patch) || !is_steep(step))
    return cast_through_tree(scene, start, step, max_t, filter, hit);

  const beam ray = make_beam(start, step, 1);
  nearest best = {max_t, PDK_NONE};
  /* Testing each block as it is met, with no list, lets the processor fetch it on a guess. */
  for (;; patch.row += patch.stride) {
    const uint32_t first = patch.row[0], length = patch.row[patch.columns] - first;
    if (length > PDK_LONGEST_RUN) return cast_through_tree(scene, start, step, max_t, filter, hit);
    for (size_t at = first; at != (size_t)first + length; ++at) {
      const pdk_entry* entry = PDK_TABLE(pdk_entry, scene, PDK_ENTRIES) + at;
      if (!(entry->link & wanted.link_tags) || !pdk_entry_meets(entry, &patch)) continue;
      const pdk_block* block = PDK_TABLE(pdk_block, scene, PDK_BLOCKS) + (entry->link & PDK_PLACE);
      const pdk_block* const blocks[2] = {block, block};
      const crossings met = cross_blocks(&ray, blocks);
      /* Leaving the rare graze to the tree keeps this loop small. */
      if (met.grazed) return cast_through_tree(scene, start, step, max_t, filter, hit);
      if (met.inside) offer_lanes(scene, blocks, met.t, met.inside & 15, wanted, &best);
    }
    if (--patch.rows == 0) return finish(scene, best, start, step, hit);
  }
}

static NEVER_INLINE uint32_t cast_one_by_one(const pdk_scene* scene, const pdk_vec3 origins[4], pdk_vec3 direction,
                                             float max_t, const pdk_filter* filter, pdk_hit hits[4]) {
  uint32_t found = 0;
  for (int i = 0; i < 4; ++i)
    found |= (uint32_t)cast_ray(scene, origins[i], direction, max_t, filter, hits ? &hits[i] : NULL) << i;
  return found;
}

static ALWAYS_INLINE uint32_t cast_four_rays(const pdk_scene* scene, const pdk_vec3 origins[4], pdk_vec3 direction,
                                             float max_t, const pdk_filter* filter, pdk_hit hits[4]) {
  const pdk_f4 starts[4] = {f4_from(origins[0]), f4_from(origins[1]), f4_from(origins[2]), f4_from(origins[3])},
               step = f4_from(direction);
  max_t = pdk_min(PDK_HUGE, max_t);
  const pdk_f4 low = f4_min(f4_min(starts[0], starts[1]), f4_min(starts[2], starts[3]));
  const pdk_f4 high = f4_max(f4_max(starts[0], starts[1]), f4_max(starts[2], starts[3]));
  const pdk_f4 way = f4_mul(step, f4_all(max_t)),
               sum = f4_add(f4_add(starts[0], starts[1]), f4_add(starts[2], starts[3]));
  const pdk_wanted wanted = pdk_wanted_by(filter);
  uint32_t listed[PDK_WIDEST_PATCH * PDK_LONGEST_RUN];
  const uint32_t count =
      pdk_blocks_near(scene, f4_min(low, f4_add(low, way)), f4_max(high, f4_add(high, way)), wanted.link_tags, listed);
  /* An origin that is not a number would spoil the bounds of the others. */
  if (count == PDK_NONE || !is_steep(step) || f4_at_most(sum, sum) != 15)
    return cast_one_by_one(scene, origins, direction, max_t, filter, hits);

  beam ray = make_beam(starts[0], step, 1);
  nearest best[4] = {{max_t, PDK_NONE}, {max_t, PDK_NONE}, {max_t, PDK_NONE}, {max_t, PDK_NONE}};
  for (uint32_t i = 0; i < count; ++i) {
    uint32_t earlier = 0;
    while (listed[earlier] != listed[i]) ++earlier;
    if (earlier < i) continue;
    const pdk_block* block = PDK_TABLE(pdk_block, scene, PDK_BLOCKS) + listed[i];
    const pdk_block* const blocks[2] = {block, block};
    float ts[16];
    int inside = 0, grazed = 0;
    for (size_t first = 0; first < 4; first += HALVES) {
      const pdk_f4 one = starts[first], other = starts[first + HALVES - 1];
      ray.origin_x = fw_of(F4_SPREAD(one, 2), F4_SPREAD(other, 2));
      ray.origin_y = fw_of(F4_SPREAD(one, 0), F4_SPREAD(other, 0));
      ray.origin_z = fw_of(F4_SPREAD(one, 1), F4_SPREAD(other, 1));
      const crossings met = cross_blocks(&ray, blocks);
      fw_store(ts + 4 * first, met.t);
      inside |= met.inside << 4 * first;
      grazed |= met.grazed;
    }
    if (grazed) return cast_one_by_one(scene, origins, direction, max_t, filter, hits);
    for (; inside; inside &= inside - 1) {
      const unsigned lane = (unsigned)pdk_first_lane(inside);
      offer(scene, block->links[lane % 4], ts[lane], wanted, &best[lane / 4]);
    }
  }
  uint32_t found = 0;
  for (int i = 0; i < 4; ++i) found |= (uint32_t)finish(scene, best[i], starts[i], step, hits ? &hits[i] : NULL) << i;
  return found;
}

#endif
