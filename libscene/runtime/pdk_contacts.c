/* Depths and points of contact, for spheres and boxes. They are worked out in doubles, from the shape's centre. */
#include "pdk_query.h"

typedef struct vector {
  double x, y, z;
} vector;

static vector vector_of(double x, double y, double z) {
  const vector v = {x, y, z};
  return v;
}
static vector between(pdk_vec3 from, pdk_vec3 to) {
  return vector_of((double)to.x - from.x, (double)to.y - from.y, (double)to.z - from.z);
}
static vector plus(vector a, vector b, double times) {
  return vector_of(a.x + b.x * times, a.y + b.y * times, a.z + b.z * times);
}
static double inner(vector a, vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static vector across(vector a, vector b) {
  return vector_of(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}
static double length_of(vector v) { return inner(v, v) > 0 ? pdk_sqrt(inner(v, v)) : 0; }
static double magnitude(double value) { return value < 0 ? -value : value; }
static pdk_vec3 moved(pdk_vec3 from, vector by, double times) {
  return pdk_v3((float)(from.x + by.x * times), (float)(from.y + by.y * times), (float)(from.z + by.z * times));
}

static const pdk_vec3 kOrigin = {0, 0, 0};

static void describe(const pdk_scene* scene, uint32_t triangle, pdk_contact* contact) {
  const pdk_verdict* verdict = pdk_verdict_of(scene, triangle);
  memset(contact, 0, sizeof *contact);
  contact->direction = contact->normal = pdk_triangle_at(scene, triangle)->normal;
  contact->triangle = triangle;
  contact->tag = verdict->tag;
  contact->material_class = verdict->material_class;
  contact->surface = verdict->surface;
}

/* ---- Finding faces ---- */

/* Bounds that move by `step` as t goes from 0 to `last_t`, which a visitor may lower. */
typedef struct moving_bounds {
  pdk_bounds bounds;
  pdk_vec3 step;
  double last_t;
} moving_bounds;

static int meets_on_the_way(const moving_bounds* mover, pdk_vec3 low, pdk_vec3 high) {
  double enter = 0, leave = mover->last_t;
  for (int axis = 0; axis < 3; ++axis) {
    const double least = (double)pdk_part(low, axis) - pdk_part(mover->bounds.max, axis);
    const double most = (double)pdk_part(high, axis) - pdk_part(mover->bounds.min, axis);
    const double step = pdk_part(mover->step, axis);
    if (step == 0) {
      if (!(least <= 0 && most >= 0)) return 0;
      continue;
    }
    const double first = (step > 0 ? least : most) / step, last = (step > 0 ? most : least) / step;
    enter = enter > first ? enter : first;
    leave = leave < last ? leave : last;
  }
  return enter <= leave;
}

static void visit_block(const pdk_scene* scene, const pdk_block* block, const moving_bounds* mover, pdk_wanted wanted,
                        pdk_face_visitor visit, void* user) {
  for (int lane = 0; lane < 4; ++lane) {
    const uint32_t triangle = block->links[lane] & PDK_PLACE;
    if (!pdk_is_wanted(scene, block->links[lane], wanted)) continue;
    const pdk_bounds own = pdk_bounds_of(PDK_RECORD(pdk_triangle, scene, PDK_TRIANGLES, triangle));
    if (meets_on_the_way(mover, own.min, own.max)) visit(user, triangle);
  }
}

static void visit_on_the_way(const pdk_scene* scene, const moving_bounds* mover, const pdk_filter* filter,
                             pdk_face_visitor visit, void* user) {
  const pdk_wanted wanted = pdk_wanted_by(filter);
  uint32_t stack[PDK_CHILDREN * PDK_DEEPEST_TREE];
  uint32_t* top = stack;
  for (uint32_t link = 0;; link = *--top) {
    if (link & PDK_LEAF) {
      const pdk_block* block = PDK_TABLE(pdk_block, scene, PDK_BLOCKS) + (link & PDK_PLACE);
      visit_block(scene, block, mover, wanted, visit, user);
      if (link & PDK_TWO_BLOCKS) visit_block(scene, block + 1, mover, wanted, visit, user);
    } else {
      const pdk_branch* branch = PDK_TABLE(pdk_branch, scene, PDK_BRANCHES) + (link & PDK_PLACE);
      const float(*low)[PDK_CHILDREN] = branch->bounds[0], (*high)[PDK_CHILDREN] = branch->bounds[1];
      for (int i = 0; i < PDK_CHILDREN; ++i) {
        if ((branch->links[i] & wanted.link_tags) && meets_on_the_way(mover, pdk_v3(low[0][i], low[1][i], low[2][i]),
                                                                      pdk_v3(high[0][i], high[1][i], high[2][i])))
          *top++ = branch->links[i];
      }
    }
    if (top == stack) return;
  }
}

void pdk_visit_faces(const pdk_scene* scene, pdk_bounds bounds, const pdk_filter* filter, pdk_face_visitor visit,
                     void* user) {
  const moving_bounds still = {bounds, {0, 0, 0}, 0};
  visit_on_the_way(scene, &still, filter, visit, user);
}

/* ---- Spheres ---- */

/* The point of a face that is nearest to `centre` + `shift`, from there. */
static vector nearest_point(const pdk_triangle* face, pdk_vec3 centre, vector shift) {
  vector corners[3];
  for (int i = 0; i < 3; ++i) corners[i] = plus(between(centre, face->corners[i]), shift, -1);
  const vector normal = across(plus(corners[1], corners[0], -1), plus(corners[2], corners[0], -1));
  vector nearest = corners[0];
  int is_over_it = inner(normal, normal) > 0;
  for (int i = 0; i < 3; ++i) {
    const vector edge = plus(corners[(i + 1) % 3], corners[i], -1);
    const double share = -inner(corners[i], edge) / inner(edge, edge);
    const vector point = plus(corners[i], edge, share > 1 ? 1 : share > 0 ? share : 0);
    if (inner(point, point) < inner(nearest, nearest)) nearest = point;
    is_over_it = is_over_it && inner(across(corners[i], edge), normal) >= 0;
  }
  return is_over_it ? plus(vector_of(0, 0, 0), normal, inner(corners[0], normal) / inner(normal, normal)) : nearest;
}

typedef struct sphere_query {
  moving_bounds mover;
  const pdk_scene* scene;
  pdk_vec3 centre;
  double radius;
  pdk_contact* contacts;
  uint32_t capacity, found;
} sphere_query;

static sphere_query query_for(const pdk_scene* scene, pdk_vec3 from, pdk_vec3 to, float radius) {
  /* Wide enough that rounding its bounds loses no face. */
  const float reach = radius + 2e-7f * (radius + pdk_abs(from.x) + pdk_abs(from.y) + pdk_abs(from.z));
  const pdk_vec3 corner = pdk_v3(reach, reach, reach);
  const sphere_query query = {
      {{pdk_sub(from, corner), pdk_along(from, corner, 1)}, pdk_sub(to, from), 1}, scene, from, radius, NULL, 0, 0};
  return query;
}

static void describe_touch(const sphere_query* query, uint32_t triangle, vector shift, vector nearest,
                           pdk_contact* contact) {
  const double distance = length_of(nearest);
  describe(query->scene, triangle, contact);
  contact->point = moved(query->centre, plus(shift, nearest, 1), 1);
  contact->depth = distance < query->radius ? (float)(query->radius - distance) : 0;
  if (distance > 0) contact->direction = moved(kOrigin, nearest, -1 / distance);
}

static void try_overlap(void* user, uint32_t triangle) {
  sphere_query* query = user;
  const vector none = {0, 0, 0};
  const vector nearest = nearest_point(pdk_triangle_at(query->scene, triangle), query->centre, none);
  if (!(inner(nearest, nearest) <= query->radius * query->radius)) return;
  if (query->found < query->capacity) describe_touch(query, triangle, none, nearest, &query->contacts[query->found]);
  ++query->found;
}

uint32_t pdk_sphere_contacts(const pdk_scene* scene, pdk_vec3 centre, float radius, const pdk_filter* filter,
                             pdk_contact* contacts, uint32_t capacity) {
  sphere_query query = query_for(scene, centre, centre, radius);
  query.contacts = contacts;
  query.capacity = capacity;
  if (radius >= 0) visit_on_the_way(scene, &query.mover, filter, try_overlap, &query);
  return query.found;
}

/* The distance to a triangle is convex along a line, so Newton's method comes to the first touch without passing it. */
static void try_sweep(void* user, uint32_t triangle) {
  enum { kMostRounds = 64 };
  sphere_query* query = user;
  const vector step = between(kOrigin, query->mover.step);
  const double travel = length_of(step);
  double t = 0;
  for (int round = 0; round < kMostRounds && t <= query->mover.last_t; ++round) {
    const vector shift = plus(vector_of(0, 0, 0), step, t);
    const vector nearest = nearest_point(pdk_triangle_at(query->scene, triangle), query->centre, shift);
    const double distance = length_of(nearest), gap = distance - query->radius;
    const double closing = distance > 0 ? inner(nearest, step) / distance : travel;
    if (!(closing > 1e-6 * travel)) return;
    if (gap <= 1e-9 * (query->radius + travel)) {
      if (query->found && t == query->mover.last_t && query->contacts->triangle < triangle) return;
      describe_touch(query, triangle, shift, nearest, query->contacts);
      query->contacts->t = (float)t;
      query->mover.last_t = t;
      query->found = 1;
      return;
    }
    t += gap / closing;
  }
}

int pdk_sweep_sphere(const pdk_scene* scene, pdk_vec3 from, pdk_vec3 to, float radius, const pdk_filter* filter,
                     pdk_contact* contact) {
  pdk_contact first;
  sphere_query query = query_for(scene, from, to, radius);
  query.contacts = &first;
  if (radius >= 0) visit_on_the_way(scene, &query.mover, filter, try_sweep, &query);
  if (query.found && contact) *contact = first;
  return query.found != 0;
}

/* ---- Boxes, in their own frame ---- */

typedef struct way_out {
  vector direction;
  double depth;
} way_out;

static void try_axis(vector axis, const vector corners[3], vector half, way_out* best) {
  const double length = length_of(axis);
  if (!(length > 0)) return;
  const double reach = magnitude(axis.x) * half.x + magnitude(axis.y) * half.y + magnitude(axis.z) * half.z;
  double low = inner(axis, corners[0]), high = low;
  for (int i = 1; i < 3; ++i) {
    const double place = inner(axis, corners[i]);
    low = place < low ? place : low;
    high = place > high ? place : high;
  }
  const double forwards = (high + reach) / length, backwards = (reach - low) / length;
  const double depth = forwards < backwards ? forwards : backwards;
  if (depth >= best->depth) return;
  best->depth = depth;
  best->direction = plus(vector_of(0, 0, 0), axis, (forwards < backwards ? 1 : -1) / length);
}

enum { kMostCorners = 12 };

/* Keeps the part of a convex polygon where the product with `side` is at most `limit`. */
static int clip(vector polygon[kMostCorners], int count, vector side, double limit) {
  vector kept[kMostCorners];
  int left = 0;
  for (int i = 0; i < count && left + 2 <= kMostCorners; ++i) {
    const vector next = polygon[(i + 1) % count];
    const double over = inner(polygon[i], side) - limit, next_over = inner(next, side) - limit;
    if (over <= 0) kept[left++] = polygon[i];
    if (over * next_over < 0) kept[left++] = plus(polygon[i], plus(next, polygon[i], -1), over / (over - next_over));
  }
  memcpy(polygon, kept, (size_t)left * sizeof *kept);
  return left;
}

static vector in_world(const pdk_box* box, vector v) {
  const vector x = between(kOrigin, box->axes[0]), y = between(kOrigin, box->axes[1]),
               z = between(kOrigin, box->axes[2]);
  return plus(plus(plus(vector_of(0, 0, 0), x, v.x), y, v.y), z, v.z);
}

int pdk_box_penetration(const pdk_scene* scene, const pdk_box* box, uint32_t triangle, pdk_contact* contact) {
  static const vector kAxes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  const pdk_triangle* face = pdk_triangle_at(scene, triangle);
  if (!face) return 0;
  const vector half = between(kOrigin, box->half_size);
  vector corners[kMostCorners];
  double size = length_of(half);
  for (int i = 0; i < 3; ++i) {
    const vector offset = between(box->centre, face->corners[i]);
    corners[i] = vector_of(inner(offset, between(kOrigin, box->axes[0])), inner(offset, between(kOrigin, box->axes[1])),
                           inner(offset, between(kOrigin, box->axes[2])));
    size += length_of(offset);
  }
  way_out best = {{0, 1, 0}, PDK_HUGE};
  try_axis(across(plus(corners[1], corners[0], -1), plus(corners[2], corners[0], -1)), corners, half, &best);
  for (int axis = 0; axis < 3; ++axis) {
    try_axis(kAxes[axis], corners, half, &best);
    for (int i = 0; i < 3; ++i)
      try_axis(across(kAxes[axis], plus(corners[(i + 1) % 3], corners[i], -1)), corners, half, &best);
  }
  /* pdk_box_contacts works in floats, and what it calls a touch must be one here. */
  const double slack = 2e-7 * size;
  if (!(best.depth >= -slack)) return 0;
  if (!contact) return 1;

  int count = 3;
  for (int axis = 0; axis < 3; ++axis) {
    const double limit = inner(half, kAxes[axis]) + (best.depth < slack ? 2 * slack : 0);
    count = clip(corners, clip(corners, count, kAxes[axis], limit), plus(kAxes[axis], kAxes[axis], -2), limit);
  }
  vector middle = {0, 0, 0};
  for (int i = 0; i < count; ++i) middle = plus(middle, corners[i], 1.0 / count);
  describe(scene, triangle, contact);
  contact->point = moved(box->centre, count > 0 ? in_world(box, middle) : nearest_point(face, box->centre, middle), 1);
  contact->direction = moved(kOrigin, in_world(box, best.direction), 1);
  contact->depth = best.depth > 0 ? (float)best.depth : 0;
  return 1;
}
