/* Rails as segments, and the search for those near a place.
 *
 * The segments are sorted along a curve that keeps neighbours together, and are then the leaves of a complete binary
 * tree of boxes. That tree needs no links: box 1 is the root, and box i has the boxes 2i and 2i + 1 below it. */
#include <stdlib.h>

#include "pdk_math.h"

enum { kLevels = 24, kMostSegments = 1 << kLevels, kCurveBits = 20 };

typedef struct leaf {
  uint64_t place; /* Along the curve. */
  uint32_t segment;
} leaf;

struct pdk_rail_set {
  pdk_segment* segments;
  leaf* leaves;
  pdk_bounds* boxes;
  uint32_t count;
  uint32_t first_leaf; /* The box of leaves[0]: a power of two. */
};

static int is_finite_point(pdk_vec3 p) { return pdk_abs(p.x) + pdk_abs(p.y) + pdk_abs(p.z) < 1e18f; }

static void add_segments(pdk_rail_set* set, uint32_t number, const pdk_rail* rail, const pdk_vec3* points) {
  const uint32_t first = set->count, count = rail->points.count;
  const int is_closed = (rail->flags & PDK_CLOSED) != 0;
  for (uint32_t i = 0; i + (is_closed ? 0 : 1) < count; ++i) {
    const pdk_segment segment = {points[rail->points.first + i], points[rail->points.first + (i + 1) % count], number,
                                 set->count - 1, set->count + 1};
    const pdk_vec3 step = pdk_sub(segment.to, segment.from);
    if (pdk_dot(step, step) > 1e-30f) set->segments[set->count++] = segment;
  }
  if (set->count == first) return;
  set->segments[first].previous = is_closed ? set->count - 1 : PDK_NONE;
  set->segments[set->count - 1].next = is_closed ? first : PDK_NONE;
}

static pdk_bounds bounds_of_segment(const pdk_segment* segment) {
  pdk_bounds box = pdk_no_bounds();
  pdk_enclose(&box, segment->from, segment->from);
  pdk_enclose(&box, segment->to, segment->to);
  return box;
}

/* Morton's curve: the bits of the three coordinates, in turn. */
static uint64_t place_on_curve(pdk_vec3 point, const pdk_bounds* all) {
  const pdk_vec3 size = pdk_sub(all->max, all->min), offset = pdk_sub(point, all->min);
  const double side = pdk_max(pdk_max(size.x, size.y), size.z);
  uint64_t place = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const uint64_t steps = (uint64_t)(pdk_part(offset, axis) / side * ((1 << kCurveBits) - 1));
    for (int bit = 0; bit < kCurveBits; ++bit) place |= (steps >> bit & 1) << (3 * bit + axis);
  }
  return place;
}

static int compare_leaves(const void* one, const void* other) {
  const leaf *a = one, *b = other;
  if (a->place != b->place) return a->place < b->place ? -1 : 1;
  return (a->segment > b->segment) - (a->segment < b->segment);
}

static int build_boxes(pdk_rail_set* set) {
  for (set->first_leaf = 1; set->first_leaf < set->count;) set->first_leaf *= 2;
  set->leaves = calloc(set->first_leaf, sizeof *set->leaves);
  set->boxes = calloc(2 * (size_t)set->first_leaf, sizeof *set->boxes);
  if (!set->leaves || !set->boxes) return 0;

  pdk_bounds all = pdk_no_bounds();
  for (uint32_t i = 0; i < set->count; ++i) {
    const pdk_bounds box = bounds_of_segment(&set->segments[i]);
    pdk_enclose(&all, box.min, box.max);
  }
  for (uint32_t i = 0; i < set->count; ++i) {
    set->leaves[i].place = place_on_curve(set->segments[i].from, &all);
    set->leaves[i].segment = i;
  }
  qsort(set->leaves, set->count, sizeof *set->leaves, compare_leaves);

  for (uint32_t i = 0; i < set->first_leaf; ++i) {
    set->boxes[set->first_leaf + i] =
        i < set->count ? bounds_of_segment(&set->segments[set->leaves[i].segment]) : pdk_no_bounds();
  }
  for (size_t i = set->first_leaf - 1; i > 0; --i) {
    set->boxes[i] = set->boxes[2 * i];
    pdk_enclose(&set->boxes[i], set->boxes[2 * i + 1].min, set->boxes[2 * i + 1].max);
  }
  return 1;
}

/* A pack's records of rails may be longer than ours, so they come as an array with a stride. */
static pdk_rail_set* make_set(pdk_array rails, const pdk_vec3* points, uint32_t point_count, pdk_error* error) {
  uint64_t most_segments = 0;
  for (uint32_t i = 0; i < rails.count; ++i) {
    const pdk_range range = PDK_AT(pdk_rail, rails, i)->points;
    most_segments += range.count;
    int is_sound = (uint64_t)range.first + range.count <= point_count && most_segments <= kMostSegments;
    for (uint32_t k = 0; is_sound && k < range.count; ++k) is_sound = is_finite_point(points[range.first + k]);
    if (is_sound) continue;
    pdk_fail(error, PDK_DAMAGED, "rail %.0f has points that are missing, not finite, or too many", (double)i);
    return NULL;
  }

  pdk_rail_set* set = calloc(1, sizeof *set);
  if (set) set->segments = calloc((size_t)most_segments + 1, sizeof *set->segments);
  if (set && set->segments) {
    for (uint32_t i = 0; i < rails.count; ++i) add_segments(set, i, PDK_AT(pdk_rail, rails, i), points);
    if (build_boxes(set)) return set;
  }
  pdk_free_rails(set);
  pdk_fail(error, PDK_OUT_OF_MEMORY, "there is not enough memory for the rails");
  return NULL;
}

pdk_rail_set* pdk_make_rails(const pdk_rail* rails, uint32_t rail_count, const pdk_vec3* points, uint32_t point_count,
                             pdk_error* error) {
  const pdk_array array = {(const uint8_t*)rails, rail_count, sizeof *rails, NULL};
  pdk_fail(error, PDK_OK, "");
  return make_set(array, points, point_count, error);
}

int pdk_build_rails(pdk_scene* scene, pdk_error* error) {
  const pdk_array points = scene->tables[PDK_RAIL_POINTS];
  scene->rails =
      make_set(scene->tables[PDK_RAILS], points.count > 0 ? PDK_AT(pdk_vec3, points, 0) : NULL, points.count, error);
  return scene->rails != NULL;
}

void pdk_free_rails(pdk_rail_set* rails) {
  if (!rails) return;
  free(rails->segments);
  free(rails->leaves);
  free(rails->boxes);
  free(rails);
}

const pdk_rail_set* pdk_get_rails(const pdk_scene* scene) { return scene->rails; }

const pdk_segment* pdk_segment_at(const pdk_rail_set* rails, uint32_t index) {
  return index < rails->count ? &rails->segments[index] : NULL;
}

static int boxes_meet(const pdk_bounds* a, const pdk_bounds* b) {
  return a->min.x <= a->max.x && a->min.x <= b->max.x && b->min.x <= a->max.x && a->min.y <= b->max.y &&
         b->min.y <= a->max.y && a->min.z <= b->max.z && b->min.z <= a->max.z;
}

uint32_t pdk_segments_near(const pdk_rail_set* rails, pdk_bounds bounds, uint32_t* segments, uint32_t capacity) {
  uint32_t waiting[kLevels + 2] = {1}, found = 0;
  for (int count = 1; count > 0;) {
    const uint32_t box = waiting[--count];
    if (!boxes_meet(&rails->boxes[box], &bounds)) continue;
    if (box < rails->first_leaf) {
      waiting[count++] = 2 * box + 1;
      waiting[count++] = 2 * box;
      continue;
    }
    if (found < capacity) segments[found] = rails->leaves[box - rails->first_leaf].segment;
    ++found;
  }
  return found;
}

static double squared_distance_to_box(const pdk_bounds* box, pdk_vec3 point) {
  double sum = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const float at = pdk_part(point, axis);
    const double gap = pdk_max(pdk_max(pdk_part(box->min, axis) - at, at - pdk_part(box->max, axis)), 0);
    sum += gap * gap;
  }
  return sum;
}

static pdk_vec3 nearest_on_segment(const pdk_segment* segment, pdk_vec3 point) {
  const pdk_vec3 step = pdk_sub(segment->to, segment->from);
  const float share = pdk_dot(pdk_sub(point, segment->from), step) / pdk_dot(step, step);
  return pdk_along(segment->from, step, pdk_max(pdk_min(share, 1), 0));
}

int pdk_nearest_rail(const pdk_rail_set* rails, pdk_vec3 point, float reach, pdk_rail_hit* hit) {
  uint32_t waiting[kLevels + 2] = {1}, nearest = PDK_NONE;
  double squared = (double)reach * reach;
  for (int count = is_finite_point(point) && reach >= 0 ? 1 : 0; count > 0;) {
    const size_t box = waiting[--count];
    const pdk_bounds* bounds = &rails->boxes[box];
    if (bounds->min.x > bounds->max.x || squared_distance_to_box(bounds, point) > squared) continue;
    if (box < rails->first_leaf) {
      /* The nearer half comes first, and will then rule out most of the other. */
      const uint32_t nearer = squared_distance_to_box(&rails->boxes[2 * box + 1], point) <
                              squared_distance_to_box(&rails->boxes[2 * box], point);
      waiting[count++] = (uint32_t)(2 * box + 1 - nearer);
      waiting[count++] = (uint32_t)(2 * box + nearer);
      continue;
    }
    const uint32_t segment = rails->leaves[box - rails->first_leaf].segment;
    const pdk_vec3 gap = pdk_sub(nearest_on_segment(&rails->segments[segment], point), point);
    if (pdk_dot(gap, gap) > squared) continue;
    squared = pdk_dot(gap, gap);
    nearest = segment;
  }
  if (nearest == PDK_NONE || !hit) return nearest != PDK_NONE;

  const pdk_segment* segment = &rails->segments[nearest];
  const pdk_vec3 step = pdk_sub(segment->to, segment->from);
  memset(hit, 0, sizeof *hit);
  hit->point = nearest_on_segment(segment, point);
  hit->direction = pdk_along(pdk_v3(0, 0, 0), step, (float)(1 / pdk_sqrt(pdk_dot(step, step))));
  hit->distance = squared > 0 ? (float)pdk_sqrt(squared) : 0;
  hit->rail = segment->rail;
  hit->segment = nearest;
  return 1;
}
