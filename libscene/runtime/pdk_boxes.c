/* An oriented box against triangles, four at a time, by the separating-axis test. */
#include "pdk_query.h"

typedef struct wide_box {
  pdk_f4 centre[3], axes[3][3], half[3];
} wide_box;

/* The lanes in which the range from `low` to `high` meets that from -`reach` to `reach`. */
static inline int meets(pdk_f4 low, pdk_f4 high, pdk_f4 reach) {
  return f4_at_most(f4_max(low, f4_negate(high)), reach);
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
static ALWAYS_INLINE int meets_across_edge(const wide_box* box, const pdk_f4 edge[3], const pdk_f4 end[3],
                                           const pdk_f4 apex[3], int j, int k) {
  const pdk_f4 a = cross_part(edge, end, j, k), b = cross_part(edge, apex, j, k);
  return meets(f4_min(a, b), f4_max(a, b),
               f4_add(f4_mul(box->half[j], f4_abs(edge[k])), f4_mul(box->half[k], f4_abs(edge[j]))));
}

static ALWAYS_INLINE int overlapping_lanes(const wide_box* box, const pdk_block* block, int lanes) {
#define OFFSET(corner)                                              \
  {                                                                 \
    f4_sub(f4_load(block->corners[0][corner]), box->centre[0]),     \
        f4_sub(f4_load(block->corners[1][corner]), box->centre[1]), \
        f4_sub(f4_load(block->corners[2][corner]), box->centre[2])  \
  }
  const pdk_f4 offsets[3][3] = {OFFSET(0), OFFSET(1), OFFSET(2)};
#undef OFFSET
#define TURNED(corner) \
  { dot(offsets[corner], box->axes[0]), dot(offsets[corner], box->axes[1]), dot(offsets[corner], box->axes[2]) }
  /* Corner, then axis of the box. */
  const pdk_f4 p[3][3] = {TURNED(0), TURNED(1), TURNED(2)};
#undef TURNED
#define ALONG(axis)                                                                                             \
  meets(f4_min(f4_min(p[0][axis], p[1][axis]), p[2][axis]), f4_max(f4_max(p[0][axis], p[1][axis]), p[2][axis]), \
        box->half[axis])
  lanes &= ALONG(0) & ALONG(1) & ALONG(2);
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
#define ACROSS(edge, apex)                                       \
  (meets_across_edge(box, edges[edge], p[edge], p[apex], 1, 2) & \
   meets_across_edge(box, edges[edge], p[edge], p[apex], 2, 0) & \
   meets_across_edge(box, edges[edge], p[edge], p[apex], 0, 1))
  return lanes & ACROSS(0, 2) & ACROSS(1, 0) & ACROSS(2, 1);
#undef ACROSS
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

/* The box's centre and its three half edges, each as x, y, z and a lane that means nothing. */
typedef struct narrow_box {
  pdk_f4 centre, edges[3];
  pdk_f4 low, high; /* Its bounds in the world. */
} narrow_box;

/* A little larger than it is, so that what is ruled out by it is ruled out by the whole test too. */
static ALWAYS_INLINE narrow_box narrow(const pdk_box* box) {
  const float* floats = (const float*)(const void*)box;
  const pdk_f4 half = f4_mul(f4_load(floats + 11), f4_all(1.00001f));
  narrow_box n;
  n.centre = f4_load(floats);
  n.edges[0] = f4_mul(f4_load(floats + 3), F4_SPREAD(half, 1));
  n.edges[1] = f4_mul(f4_load(floats + 6), F4_SPREAD(half, 2));
  n.edges[2] = f4_mul(f4_load(floats + 9), F4_SPREAD(half, 3));
  const pdk_f4 reach = f4_add(f4_add(f4_abs(n.edges[0]), f4_abs(n.edges[1])), f4_abs(n.edges[2]));
  n.low = f4_sub(n.centre, reach);
  n.high = f4_add(n.centre, reach);
  return n;
}

#define SPREAD(v) \
  { F4_SPREAD(v, 0), F4_SPREAD(v, 1), F4_SPREAD(v, 2) }

/* Most faces near a kart are the road beneath it and the walls beside it, which their own planes rule out. */
static ALWAYS_INLINE int lanes_cutting(const pdk_planes* planes, const narrow_box* box, float margin) {
  const pdk_f4 normal[3] = {f4_load(planes->normal[0]), f4_load(planes->normal[1]), f4_load(planes->normal[2])};
  const pdk_f4 centre[3] = SPREAD(box->centre), x[3] = SPREAD(box->edges[0]), y[3] = SPREAD(box->edges[1]),
               z[3] = SPREAD(box->edges[2]);
  return f4_at_most(
      f4_abs(f4_sub(dot(normal, centre), f4_load(planes->distance))),
      f4_add(f4_add(f4_abs(dot(normal, x)), f4_abs(dot(normal, y))), f4_add(f4_abs(dot(normal, z)), f4_all(margin))));
}

typedef struct tally {
  pdk_hit* contacts;
  uint32_t capacity, found;
} tally;

static void add_contact(const pdk_scene* scene, uint32_t triangle, tally* out) {
  if (out->found < out->capacity) {
    pdk_describe_hit(scene, triangle, f4_from(centroid_of(PDK_RECORD(pdk_triangle, scene, PDK_TRIANGLES, triangle))), 0,
                     &out->contacts[out->found]);
  }
  ++out->found;
}

static void search_leaf(const pdk_scene* scene, const wide_box* box, uint32_t link, pdk_wanted wanted, tally* out) {
  const pdk_block* first = PDK_TABLE(pdk_block, scene, PDK_BLOCKS) + (link & PDK_PLACE);
  for (const pdk_block* block = first; block <= first + (link & PDK_TWO_BLOCKS ? 1 : 0); ++block) {
    for (int lanes = overlapping_lanes(box, block, 15); lanes; lanes &= lanes - 1) {
      const uint32_t face = block->links[pdk_first_lane(lanes)];
      if (pdk_is_wanted(scene, face, wanted)) add_contact(scene, face & PDK_PLACE, out);
    }
  }
}

static NEVER_INLINE uint32_t search_tree(const pdk_scene* scene, const pdk_box* box, pdk_wanted wanted, tally out) {
  const wide_box wide = widen(box);
  const narrow_box outline = narrow(box);
  const pdk_f4 low[3] = SPREAD(outline.low), high[3] = SPREAD(outline.high);
  uint32_t stack[PDK_CHILDREN * PDK_DEEPEST_TREE];
  uint32_t* top = stack;
  for (uint32_t link = 0;; link = *--top) {
    if (link & PDK_LEAF) search_leaf(scene, &wide, link, wanted, &out);
    for (int first = 0; first < PDK_CHILDREN && !(link & PDK_LEAF); first += 4) {
      const pdk_branch* branch = PDK_TABLE(pdk_branch, scene, PDK_BRANCHES) + (link & PDK_PLACE);
      int lanes = pdk_lanes_with(branch->links + first, wanted.link_tags);
      for (int axis = 0; axis < 3; ++axis)
        lanes &= f4_at_most(f4_load(branch->bounds[0][axis] + first), high[axis]) &
                 f4_at_most(low[axis], f4_load(branch->bounds[1][axis] + first));
      for (; lanes; lanes &= lanes - 1) *top++ = branch->links[first + pdk_first_lane(lanes)];
    }
    if (top == stack) return out.found;
  }
}

/* A triangle may be in several cells, so those found are remembered. A box that meets more than this takes the tree. */
#define MOST_REMEMBERED 64

static NEVER_INLINE uint32_t search_blocks(const pdk_scene* scene, const pdk_box* box, const uint32_t* blocks,
                                           uint32_t count, pdk_wanted wanted, tally out) {
  const wide_box wide = widen(box);
  const tally none = out;
  uint32_t seen[MOST_REMEMBERED];
  for (uint32_t i = 0; i < count; ++i) {
    const pdk_block* block = PDK_TABLE(pdk_block, scene, PDK_BLOCKS) + blocks[i] / 16;
    for (int lanes = overlapping_lanes(&wide, block, (int)(blocks[i] % 16)); lanes; lanes &= lanes - 1) {
      const uint32_t link = block->links[pdk_first_lane(lanes)], triangle = link & PDK_PLACE;
      uint32_t place = 0;
      while (place < out.found && seen[place] != triangle) ++place;
      if (place < out.found || !pdk_is_wanted(scene, link, wanted)) continue;
      if (place == MOST_REMEMBERED) return search_tree(scene, box, wanted, none);
      seen[place] = triangle;
      add_contact(scene, triangle, &out);
    }
  }
  return out.found;
}

uint32_t pdk_box_contacts(const pdk_scene* scene, const pdk_box* box, const pdk_filter* filter, pdk_hit* contacts,
                          uint32_t capacity) {
  const narrow_box outline = narrow(box);
  const tally none = {contacts, capacity, 0};
  uint32_t blocks[PDK_WIDEST_PATCH * PDK_LONGEST_RUN];
  const uint32_t listed = pdk_blocks_near(scene, outline.low, outline.high, pdk_wanted_by(filter).link_tags, blocks);
  if (listed == PDK_NONE) return search_tree(scene, box, pdk_wanted_by(filter), none);

  const float margin = PDK_TABLE(pdk_index, scene, PDK_INDEX)->margin;
  uint32_t count = 0;
  for (uint32_t i = 0; i < listed; ++i) {
    const int lanes = lanes_cutting(PDK_TABLE(pdk_planes, scene, PDK_PLANES) + blocks[i], &outline, margin);
    /* From here on, a block's index lies over four bits for the lanes that may touch. */
    blocks[count] = 16 * blocks[i] + (uint32_t)lanes;
    count += lanes != 0;
  }
  return count == 0 ? 0 : search_blocks(scene, box, blocks, count, pdk_wanted_by(filter), none);
}
