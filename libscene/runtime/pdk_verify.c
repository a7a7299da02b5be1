/* Proves that every index in a scene is in range. Text needs no proof, as pdk_string checks each offset. */
#include "pdk_internal.h"

enum rule_kind {
  INDEX, /* Into the target table. */
  INDEX_OR_NONE,
  RANGE, /* A pdk_range of the target. Ranges of one member may not add up to more than it, which bounds all later work.
          */
  FILLED_RANGE,
  AT_MOST, /* An enumerator: the target is its largest value. */
  IMAGE_OR_NONE
};

typedef struct rule {
  uint8_t table, offset, kind, target;
} rule;

static const rule rules[] = {
    {PDK_INFO, offsetof(pdk_info, attributes), RANGE, PDK_ATTRIBUTES},
    {PDK_NODES, offsetof(pdk_node, mesh), INDEX_OR_NONE, PDK_MESHES},
    {PDK_NODES, offsetof(pdk_node, role), AT_MOST, PDK_ROLE_TEMPLATE},
    {PDK_NODES, offsetof(pdk_node, attributes), RANGE, PDK_ATTRIBUTES},
    {PDK_MESHES, offsetof(pdk_mesh, primitives), RANGE, PDK_PRIMITIVES},
    {PDK_PRIMITIVES, offsetof(pdk_primitive, material), INDEX, PDK_MATERIALS},
    {PDK_PRIMITIVES, offsetof(pdk_primitive, vertices), FILLED_RANGE, PDK_POSITIONS},
    {PDK_PRIMITIVES, offsetof(pdk_primitive, faces), FILLED_RANGE, PDK_FACES},
    {PDK_MATERIALS, offsetof(pdk_material, image), IMAGE_OR_NONE, 0},
    {PDK_MATERIALS, offsetof(pdk_material, alpha_mode), AT_MOST, PDK_BLEND},
    {PDK_MATERIALS, offsetof(pdk_material, wrap_u), AT_MOST, PDK_CLAMP},
    {PDK_MATERIALS, offsetof(pdk_material, wrap_v), AT_MOST, PDK_CLAMP},
    {PDK_MATERIALS, offsetof(pdk_material, attributes), RANGE, PDK_ATTRIBUTES},
    {PDK_VERDICTS, offsetof(pdk_verdict, tag), AT_MOST, PDK_WATER},
    {PDK_VERDICTS, offsetof(pdk_verdict, material_class), INDEX, PDK_CLASSES},
    {PDK_VERDICTS, offsetof(pdk_verdict, role), AT_MOST, PDK_ROLE_TEMPLATE},
    {PDK_GROUPS, offsetof(pdk_group, node), INDEX, PDK_NODES},
    {PDK_GROUPS, offsetof(pdk_group, primitive), INDEX, PDK_PRIMITIVES},
    {PDK_GROUPS, offsetof(pdk_group, verdict), INDEX, PDK_VERDICTS},
    {PDK_GROUPS, offsetof(pdk_group, faces), FILLED_RANGE, PDK_GROUP_FACES},
    {PDK_TRIANGLES, offsetof(pdk_triangle, verdict), INDEX, PDK_VERDICTS},
    {PDK_TRIGGERS, offsetof(pdk_trigger, node), INDEX, PDK_NODES},
    {PDK_TRIGGERS, offsetof(pdk_trigger, facets), RANGE, PDK_FACETS},
    {PDK_MARKERS, offsetof(pdk_marker, attributes), RANGE, PDK_ATTRIBUTES},
    {PDK_GATES, offsetof(pdk_gate, facets), RANGE, PDK_FACETS},
    {PDK_GATES, offsetof(pdk_gate, line), FILLED_RANGE, PDK_POSES},
    {PDK_GATES, offsetof(pdk_gate, next), RANGE, PDK_LINKS},
    {PDK_LINKS, 0, INDEX, PDK_GATES},
    {PDK_COURSE, offsetof(pdk_course, finish), INDEX, PDK_GATES},
    {PDK_COURSE, offsetof(pdk_course, grid), RANGE, PDK_POSES},
    {PDK_MINIMAP, offsetof(pdk_minimap, image), IMAGE_OR_NONE, 0},
    {PDK_KART, offsetof(pdk_kart, parameters), RANGE, PDK_ATTRIBUTES},
    {PDK_ANIMATIONS, offsetof(pdk_animation, channels), RANGE, PDK_CHANNELS},
    {PDK_CHANNELS, offsetof(pdk_channel, node), INDEX, PDK_NODES},
    {PDK_CHANNELS, offsetof(pdk_channel, path), AT_MOST, PDK_SCALE},
    {PDK_CHANNELS, offsetof(pdk_channel, keys), FILLED_RANGE, PDK_KEYS},
    {PDK_CAMERAS, offsetof(pdk_camera, node), INDEX, PDK_NODES},
    {PDK_LIGHTS, offsetof(pdk_light, node), INDEX, PDK_NODES},
    {PDK_BODIES, offsetof(pdk_body, node), INDEX, PDK_NODES},
    {PDK_BODIES, offsetof(pdk_body, shape), AT_MOST, PDK_SPHERE_BODY},
    {PDK_JOINTS, offsetof(pdk_joint, node1), INDEX, PDK_NODES},
    {PDK_JOINTS, offsetof(pdk_joint, node2), INDEX, PDK_NODES},
    {PDK_RAILS, offsetof(pdk_rail, points), FILLED_RANGE, PDK_RAIL_POINTS},
    {PDK_ANIMATION_MOTIONS, offsetof(pdk_animation_motion, curves), RANGE, PDK_CURVES},
    {PDK_NODE_MOTIONS, offsetof(pdk_node_motion, billboard), AT_MOST, PDK_ROLLED},
    {PDK_MATERIAL_MOTIONS, offsetof(pdk_material_motion, frames), RANGE, PDK_FRAMES},
    {PDK_MESH_MOTIONS, offsetof(pdk_mesh_motion, bones), RANGE, PDK_BONES},
    {PDK_MESH_MOTIONS, offsetof(pdk_mesh_motion, weights), RANGE, PDK_WEIGHTS},
    {PDK_CURVES, offsetof(pdk_channel, path), AT_MOST, PDK_FRAME},
    {PDK_CURVES, offsetof(pdk_channel, keys), FILLED_RANGE, PDK_KEYS},
    {PDK_FRAMES, offsetof(pdk_frame, image), IMAGE_OR_NONE, 0},
    {PDK_BONES, offsetof(pdk_bone, node), INDEX, PDK_NODES},
};

static int rule_holds(const pdk_scene* scene, rule check, uint32_t image_count) {
  const uint64_t limit = check.kind == AT_MOST         ? check.target + 1u
                         : check.kind == IMAGE_OR_NONE ? image_count
                                                       : scene->tables[check.target].count;
  const int may_be_none = check.kind == INDEX_OR_NONE || check.kind == IMAGE_OR_NONE;
  uint64_t total = 0;
  for (uint32_t i = 0; i < scene->tables[check.table].count; ++i) {
    const uint32_t* value = PDK_RECORD(uint32_t, scene, check.table, i) + check.offset / 4;
    if (check.kind == RANGE || check.kind == FILLED_RANGE) {
      total += value[1];
      if ((uint64_t)value[0] + value[1] > limit || total > limit || (check.kind == FILLED_RANGE && value[1] == 0))
        return 0;
    } else if (*value >= limit && !(may_be_none && *value == PDK_NONE)) {
      return 0;
    }
  }
  return 1;
}

static int all_below(const uint32_t* values, size_t count, uint32_t limit) {
  uint32_t beyond = 0;
  for (size_t i = 0; i < count; ++i) beyond |= values[i] >= limit;
  return !beyond;
}

static int primitive_is_valid(const pdk_scene* scene, const pdk_primitive* primitive) {
  const uint32_t firsts[] = {primitive->first_normal, primitive->first_uv, primitive->first_color};
  for (int i = 0; i < 3; ++i) {
    if (firsts[i] != PDK_NONE && (uint64_t)firsts[i] + primitive->vertices.count > scene->tables[PDK_NORMALS + i].count)
      return 0;
  }
  return all_below(PDK_RECORD(uint32_t, scene, PDK_FACES, primitive->faces.first), 3 * (size_t)primitive->faces.count,
                   primitive->vertices.count);
}

static int group_is_valid(const pdk_scene* scene, const pdk_group* group) {
  const pdk_mesh* mesh = pdk_mesh_at(scene, pdk_node_at(scene, group->node)->mesh);
  return mesh && group->primitive - mesh->primitives.first < mesh->primitives.count &&
         all_below(PDK_RECORD(uint32_t, scene, PDK_GROUP_FACES, group->faces.first), group->faces.count,
                   pdk_primitive_at(scene, group->primitive)->faces.count);
}

static int holds_run(const pdk_scene* scene, int table, uint32_t first, uint64_t count) {
  return count == 0 || first + count <= scene->tables[table].count;
}

/* An influence's bones are checked as they are used. */
static int mesh_motion_is_valid(const pdk_scene* scene, uint32_t mesh) {
  const pdk_mesh_motion* motion = pdk_record_at(scene, PDK_MESH_MOTIONS, mesh);
  const pdk_range primitives = pdk_mesh_at(scene, mesh)->primitives;
  const int deforms = pdk_mesh_deforms(scene, mesh);
  for (uint32_t i = primitives.first; deforms && i < primitives.first + primitives.count; ++i) {
    const pdk_primitive_motion* own = pdk_record_at(scene, PDK_PRIMITIVE_MOTIONS, i);
    const uint64_t vertices = pdk_primitive_at(scene, i)->vertices.count;
    if (!own || !holds_run(scene, PDK_BOUND_VERTICES, own->first_bound_vertex, vertices) ||
        !holds_run(scene, PDK_INFLUENCES, own->first_influence, motion->bones.count > 0 ? vertices : 0) ||
        !holds_run(scene, PDK_OFFSETS, own->first_offset, vertices * motion->weights.count))
      return 0;
  }
  return 1;
}

static int verify_motion(const pdk_scene* scene) {
  static const int added_to[] = {PDK_ANIMATIONS, PDK_NODES, PDK_MATERIALS, PDK_MESHES, PDK_PRIMITIVES};
  for (int i = 0; i < 5; ++i) {
    const uint32_t count = scene->tables[PDK_ANIMATION_MOTIONS + i].count;
    if (count != 0 && count != scene->tables[added_to[i]].count) return PDK_ANIMATION_MOTIONS + i;
  }
  for (uint32_t i = 0; i < scene->tables[PDK_CURVES].count; ++i) {
    const pdk_channel* curve = pdk_record_at(scene, PDK_CURVES, i);
    const int table = curve->path < PDK_WEIGHT ? PDK_NODES : curve->path == PDK_WEIGHT ? PDK_WEIGHTS : PDK_MATERIALS;
    if (curve->node >= scene->tables[table].count) return PDK_CURVES;
  }
  for (uint32_t i = 0; i < scene->tables[PDK_PRIMITIVE_MOTIONS].count; ++i) {
    const uint32_t first = PDK_RECORD(pdk_primitive_motion, scene, PDK_PRIMITIVE_MOTIONS, i)->first_second_uv;
    if (first != PDK_NONE && !holds_run(scene, PDK_SECOND_UVS, first, pdk_primitive_at(scene, i)->vertices.count))
      return PDK_PRIMITIVE_MOTIONS;
  }
  for (uint32_t i = 0; i < scene->tables[PDK_MESH_MOTIONS].count; ++i) {
    if (!mesh_motion_is_valid(scene, i)) return PDK_MESH_MOTIONS;
  }
  return -1;
}

int pdk_verify_tables(const pdk_scene* scene, uint32_t image_count) {
  if (!pdk_strings_are_valid(&scene->tables[PDK_STRINGS])) return PDK_STRINGS;
  if (scene->tables[PDK_INFO].count == 0) return PDK_INFO;
  if (scene->tables[PDK_CLASSES].count > PDK_MOST_CLASSES) return PDK_CLASSES;
  for (size_t i = 0; i < sizeof rules / sizeof *rules; ++i) {
    if (!rule_holds(scene, rules[i], image_count)) return rules[i].table;
  }
  for (uint32_t i = 0; i < scene->tables[PDK_NODES].count; ++i) {
    const uint32_t parent = pdk_node_at(scene, i)->parent;
    if (parent != PDK_NONE && parent >= i) return PDK_NODES;
  }
  for (uint32_t i = 0; i < scene->tables[PDK_PRIMITIVES].count; ++i) {
    if (!primitive_is_valid(scene, pdk_primitive_at(scene, i))) return PDK_PRIMITIVES;
  }
  for (uint32_t i = 0; i < scene->tables[PDK_GROUPS].count; ++i) {
    if (!group_is_valid(scene, pdk_group_at(scene, i))) return PDK_GROUPS;
  }
  return verify_motion(scene);
}

/* Breadth-first numbering proves that it is a tree, and shows where each level ends. */
static int tree_is_valid(const pdk_scene* scene) {
  const uint32_t count = scene->tables[PDK_BRANCHES].count;
  uint32_t next = 1;
  uint32_t level_end = 1;
  uint32_t depth = 1;
  for (uint32_t i = 0; i < count; ++i) {
    if (i == level_end) {
      level_end = next;
      if (i == next || ++depth > PDK_DEEPEST_TREE) return 0;
    }
    const pdk_branch* branch = PDK_RECORD(pdk_branch, scene, PDK_BRANCHES, i);
    for (int lane = 0; lane < PDK_CHILDREN; ++lane) {
      const uint32_t link = branch->links[lane];
      if (link >> PDK_TAG_SHIFT == 0) continue;
      if (link & PDK_LEAF ? (link & PDK_PLACE) + (link & PDK_TWO_BLOCKS ? 1 : 0) >= scene->tables[PDK_BLOCKS].count
                          : (link & PDK_PLACE) != next++)
        return 0;
    }
  }
  return next == count;
}

int pdk_verify_derived(const pdk_scene* scene) {
  if (scene->tables[PDK_NODE_BOUNDS].count != scene->tables[PDK_NODES].count) return PDK_NODE_BOUNDS;
  if (scene->tables[PDK_INDEX].count == 0) return -1;
  const pdk_index* index = PDK_RECORD(pdk_index, scene, PDK_INDEX, 0);
  const pdk_array* cells = &scene->tables[PDK_CELLS];
  if (index->cell_shift > 15 || (uint64_t)index->columns * index->rows + 1 != cells->count) return PDK_INDEX;
  if (!all_below(PDK_AT(uint32_t, *cells, 0), cells->count, scene->tables[PDK_ENTRIES].count + 1)) return PDK_CELLS;
  if (scene->tables[PDK_PLANES].count != scene->tables[PDK_BLOCKS].count) return PDK_PLANES;
  for (uint32_t i = 0; i < scene->tables[PDK_ENTRIES].count; ++i) {
    if ((PDK_RECORD(pdk_entry, scene, PDK_ENTRIES, i)->link & PDK_PLACE) >= scene->tables[PDK_BLOCKS].count)
      return PDK_ENTRIES;
  }
  return tree_is_valid(scene) ? -1 : PDK_BRANCHES;
}
