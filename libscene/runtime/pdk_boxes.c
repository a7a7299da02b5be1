/* An oriented box against triangles, four at a time, by the separating-axis test. */
#include "pdk_math.h"

typedef struct wide_box {
  pdk_f4 centre[3], axes[3][3], half[3];
} wide_box;

/* The lanes in which the range from `low` to `high` meets that from -`reach` to `reach`. */
static inline int meets(pdk_f4 low, pdk_f4 high, pdk_f4 reach) {
  return f4_at_most(low, reach) & f4_at_most(f4_negate(reach), high);
}

static inline pdk_f4 dot(const pdk_f4* a, const pdk_f4* b) {
  return f4_add(f4_add(f4_mul(a[0], b[0]), f4_mul(a[1], b[1])), f4_mul(a[2], b[2]));
}

/* One part of the cross product of `a` and `b`. */
static inline pdk_f4 cross_part(const pdk_f4 a[3], const pdk_f4 b[3], int j, int k) {
  return f4_sub(f4_mul(a[j], b[k]), f4_mul(a[k], b[j]));
}

/* For the axis that is the cross product of `edge` and the box's axis other than j and k. Both ends of the edge fall on
 * one point. */
static inline int meets_across_edge(const wide_box* box, const pdk_f4 edge[3], const pdk_f4 end[3],
                                    const pdk_f4 apex[3], int j, int k) {
  const pdk_f4 a = cross_part(edge, end, j, k), b = cross_part(edge, apex, j, k);
  return meets(f4_min(a, b), f4_max(a, b),
               f4_add(f4_mul(box->half[j], f4_abs(edge[k])), f4_mul(box->half[k], f4_abs(edge[j]))));
}

/* Most faces near a kart are the road beneath it, which its own up axis rules out, so that is tried first. */
static int overlapping_lanes(const wide_box* box, const pdk_block* block) {
#define OFFSET(corner)                                              \
  {                                                                 \
    f4_sub(f4_load(block->corners[0][corner]), box->centre[0]),     \
        f4_sub(f4_load(block->corners[1][corner]), box->centre[1]), \
        f4_sub(f4_load(block->corners[2][corner]), box->centre[2])  \
  }
  const pdk_f4 offsets[3][3] = {OFFSET(0), OFFSET(1), OFFSET(2)};
#undef OFFSET
  const pdk_f4 a = dot(offsets[0], box->axes[1]), b = dot(offsets[1], box->axes[1]), c = dot(offsets[2], box->axes[1]);
  int lanes = meets(f4_min(f4_min(a, b), c), f4_max(f4_max(a, b), c), box->half[1]);
  if (!lanes) return 0;

  /* Corner, then axis of the box. */
  const pdk_f4 p[3][3] = {{dot(offsets[0], box->axes[0]), a, dot(offsets[0], box->axes[2])},
                          {dot(offsets[1], box->axes[0]), b, dot(offsets[1], box->axes[2])},
                          {dot(offsets[2], box->axes[0]), c, dot(offsets[2], box->axes[2])}};
#define ALONG(axis)                                                                                             \
  meets(f4_min(f4_min(p[0][axis], p[1][axis]), p[2][axis]), f4_max(f4_max(p[0][axis], p[1][axis]), p[2][axis]), \
        box->half[axis])
  lanes &= ALONG(0) & ALONG(2);
#undef ALONG
  if (!lanes) return 0;

#define EDGE(from, to) \
  { f4_sub(p[to][0], p[from][0]), f4_sub(p[to][1], p[from][1]), f4_sub(p[to][2], p[from][2]) }
  const pdk_f4 edges[3][3] = {EDGE(0, 1), EDGE(1, 2), EDGE(2, 0)};
#undef EDGE
  const pdk_f4 normal[3] = {cross_part(edges[0], edges[1], 1, 2), cross_part(edges[0], edges[1], 2, 0),
                            cross_part(edges[0], edges[1], 0, 1)};
  const pdk_f4 spread[3] = {f4_abs(normal[0]), f4_abs(normal[1]), f4_abs(normal[2])};
  lanes &= f4_at_most(f4_abs(dot(normal, p[0])), dot(spread, box->half));
  for (int edge = 0; lanes && edge < 3; ++edge) {
    const pdk_f4* apex = p[(edge + 2) % 3];
    lanes &= meets_across_edge(box, edges[edge], p[edge], apex, 1, 2) &
             meets_across_edge(box, edges[edge], p[edge], apex, 2, 0) &
             meets_across_edge(box, edges[edge], p[edge], apex, 0, 1);
  }
  return lanes;
}

static pdk_vec3 centroid_of(const pdk_triangle* triangle) {
  const pdk_vec3 sum = pdk_along(pdk_along(triangle->corners[0], triangle->corners[1], 1), triangle->corners[2], 1);
  return pdk_v3(sum.x / 3, sum.y / 3, sum.z / 3);
}

#define WIDE(v) \
  { f4_all((v).x), f4_all((v).y), f4_all((v).z) }

static ALWAYS_INLINE wide_box widen(const pdk_box* box) {
  const wide_box wide = {
      WIDE(box->centre), {WIDE(box->axes[0]), WIDE(box->axes[1]), WIDE(box->axes[2])}, WIDE(box->half_size)};
  return wide;
}

/* The box's bounds in the world, and a little more. */
static ALWAYS_INLINE pdk_bounds bounds_of(const pdk_box* box) {
  const pdk_vec3* axes = box->axes;
  const pdk_vec3 reach =
      pdk_v3(pdk_dot(pdk_v3(pdk_abs(axes[0].x), pdk_abs(axes[1].x), pdk_abs(axes[2].x)), box->half_size),
             pdk_dot(pdk_v3(pdk_abs(axes[0].y), pdk_abs(axes[1].y), pdk_abs(axes[2].y)), box->half_size),
             pdk_dot(pdk_v3(pdk_abs(axes[0].z), pdk_abs(axes[1].z), pdk_abs(axes[2].z)), box->half_size));
  const pdk_bounds bounds = {pdk_along(box->centre, reach, -1.00001f), pdk_along(box->centre, reach, 1.00001f)};
  return bounds;
}

typedef struct tally {
  pdk_hit* contacts;
  uint32_t capacity, found;
} tally;

static void add_contact(const pdk_scene* scene, uint32_t triangle, tally* out) {
  if (out->found < out->capacity) {
    pdk_describe_hit(scene, triangle, centroid_of(PDK_RECORD(pdk_triangle, scene, PDK_TRIANGLES, triangle)), 0,
                     &out->contacts[out->found]);
  }
  ++out->found;
}

static NEVER_INLINE uint32_t search_tree(const pdk_scene* scene, const pdk_box* box, pdk_wanted wanted, tally out) {
  const wide_box wide = widen(box);
  const pdk_bounds bounds = bounds_of(box);
  const pdk_f4 low[3] = WIDE(bounds.min), high[3] = WIDE(bounds.max);
  uint32_t stack[3 * PDK_DEEPEST_TREE + 4];
  uint32_t* top = stack;
  for (uint32_t child = 0;; child = *--top) {
    if (child & PDK_LEAF) {
      const pdk_block* block = PDK_RECORD(pdk_block, scene, PDK_BLOCKS, child ^ PDK_LEAF);
      for (int lanes = overlapping_lanes(&wide, block); lanes; lanes &= lanes - 1) {
        const uint32_t triangle = block->triangles[pdk_first_lane(lanes)];
        if (pdk_is_wanted(scene, triangle, wanted)) add_contact(scene, triangle, &out);
      }
    } else {
      const pdk_branch* branch = PDK_RECORD(pdk_branch, scene, PDK_BRANCHES, child);
      int lanes = pdk_lanes_with(branch->tags, wanted.tags);
      for (int axis = 0; axis < 3; ++axis)
        lanes &= f4_at_most(f4_load(branch->bounds[0][axis]), high[axis]) &
                 f4_at_most(low[axis], f4_load(branch->bounds[1][axis]));
      for (; lanes; lanes &= lanes - 1) *top++ = branch->children[pdk_first_lane(lanes)];
    }
    if (top == stack) return out.found;
  }
}

/* A triangle may be in several cells, so those found are remembered. A box that meets more than this takes the tree. */
#define MOST_REMEMBERED 64

uint32_t pdk_box_contacts(const pdk_scene* scene, const pdk_box* box, const pdk_filter* filter, pdk_hit* contacts,
                          uint32_t capacity) {
  const pdk_wanted wanted = pdk_wanted_by(filter);
  const pdk_bounds bounds = bounds_of(box);
  const tally none = {contacts, capacity, 0};
  pdk_patch patch;
  if (!pdk_find_patch(scene, bounds.min.x, bounds.min.z, bounds.max.x, bounds.max.z, &patch))
    return search_tree(scene, box, wanted, none);

  const pdk_block* blocks = (const pdk_block*)(const void*)scene->tables[PDK_BLOCKS].bytes;
  const wide_box wide = widen(box);
  uint32_t seen[MOST_REMEMBERED];
  tally out = none;
  for (;; patch.row += patch.stride) {
    for (uint32_t i = patch.row[0], stop = patch.row[patch.columns]; i < stop; ++i) {
      if (!pdk_block_may_matter(&blocks[i], bounds.min.y, bounds.max.y, wanted.tags)) continue;
      for (int lanes = overlapping_lanes(&wide, &blocks[i]); lanes; lanes &= lanes - 1) {
        const uint32_t triangle = blocks[i].triangles[pdk_first_lane(lanes)];
        uint32_t place = 0;
        while (place < out.found && seen[place] != triangle) ++place;
        if (place < out.found || !pdk_is_wanted(scene, triangle, wanted)) continue;
        if (place == MOST_REMEMBERED) return search_tree(scene, box, wanted, none);
        seen[place] = triangle;
        add_contact(scene, triangle, &out);
      }
    }
    if (--patch.rows == 0) return out.found;
  }
}
