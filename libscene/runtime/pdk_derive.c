/* Makes the tables that follow from a scene's meshes: each node's bounds, and the triangles that queries can meet. */
#include "pdk_math.h"

static float moved_part(const pdk_matrix* m, pdk_vec3 p, int axis) {
  const double moved = ((double)pdk_part(m->x, axis) * p.x + (double)pdk_part(m->y, axis) * p.y) +
                       ((double)pdk_part(m->z, axis) * p.z + pdk_part(m->origin, axis));
  /* Keeps the numbers of a damaged pack finite, even when they are multiplied. */
  return moved > -1e18 && moved < 1e18 ? (float)moved : 0;
}

static int mirrors(const pdk_matrix* m) {
  double across[3];
  pdk_cross_from(pdk_v3(0, 0, 0), m->x, m->y, across);
  return across[0] * m->z.x + across[1] * m->z.y + across[2] * m->z.z < 0;
}

static pdk_vec3 unit_normal(const pdk_vec3 corners[3]) {
  double n[3];
  pdk_cross_from(corners[0], corners[1], corners[2], n);
  const double squared = n[0] * n[0] + n[1] * n[1] + n[2] * n[2];
  if (!(squared > 0)) return pdk_v3(0, 1, 0);
  const double length = pdk_sqrt(squared);
  return pdk_v3((float)(n[0] / length), (float)(n[1] / length), (float)(n[2] / length));
}

/* Returns where the next triangle goes. */
static pdk_triangle* add_group(const pdk_scene* scene, uint32_t index, pdk_bounds* bounds, pdk_triangle* next) {
  const pdk_group* group = pdk_group_at(scene, index);
  const uint32_t* faces = pdk_group_faces(scene, index);
  const pdk_matrix* world = &pdk_node_at(scene, group->node)->world;
  const int reversed = mirrors(world);
  const int can_be_met = pdk_verdict_at(scene, group->verdict)->tag != 0;
  pdk_geometry geometry;
  pdk_get_geometry(scene, group->primitive, &geometry);
  for (uint32_t i = 0; i < group->faces.count; ++i) {
    pdk_triangle triangle;
    for (int corner = 0; corner < 3; ++corner) {
      const pdk_vec3 local =
          geometry.positions[geometry.indices[3 * (size_t)faces[i] + (reversed ? (3 - corner) % 3 : corner)]];
      triangle.corners[corner] =
          pdk_v3(moved_part(world, local, 0), moved_part(world, local, 1), moved_part(world, local, 2));
      pdk_enclose(bounds, triangle.corners[corner], triangle.corners[corner]);
    }
    if (!can_be_met) continue;
    triangle.normal = unit_normal(triangle.corners);
    triangle.verdict = group->verdict;
    *next++ = triangle;
  }
  return next;
}

int pdk_derive_geometry(pdk_scene* scene, pdk_error* error) {
  const uint32_t node_count = pdk_count(scene, PDK_NODES);
  size_t triangle_count = 0;
  for (uint32_t i = 0; i < pdk_count(scene, PDK_GROUPS); ++i) {
    const pdk_group* group = pdk_group_at(scene, i);
    if (pdk_verdict_at(scene, group->verdict)->tag != 0) triangle_count += group->faces.count;
  }
  pdk_bounds* bounds = pdk_allocate_table(scene, PDK_NODE_BOUNDS, node_count);
  pdk_triangle* next = pdk_allocate_table(scene, PDK_TRIANGLES, triangle_count);
  if (!bounds || !next) return pdk_fail(error, PDK_OUT_OF_MEMORY, "there is not enough memory for the triangles");

  for (uint32_t i = 0; i < node_count; ++i) bounds[i] = pdk_no_bounds();
  for (uint32_t i = 0; i < pdk_count(scene, PDK_GROUPS); ++i)
    next = add_group(scene, i, &bounds[pdk_group_at(scene, i)->node], next);
  for (uint32_t i = node_count; i-- > 0;) {
    const uint32_t parent = pdk_node_at(scene, i)->parent;
    if (parent != PDK_NONE) pdk_enclose(&bounds[parent], bounds[i].min, bounds[i].max);
  }
  return 1;
}

int pdk_build_index(pdk_scene* scene, pdk_error* error) {
  for (uint32_t i = 0; i < 3 * pdk_count(scene, PDK_TRIANGLES); ++i) {
    const pdk_vec3 point = pdk_triangle_at(scene, i / 3)->corners[i % 3];
    if (!(pdk_abs(point.x) + pdk_abs(point.y) + pdk_abs(point.z) < 1e19f))
      return pdk_fail(error, PDK_DAMAGED, "a collision triangle is not finite");
  }
  return (pdk_build_tree(scene) && pdk_build_grid(scene)) ||
         pdk_fail(error, PDK_OUT_OF_MEMORY, "there is not enough memory for the collision index");
}
