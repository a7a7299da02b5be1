/* A scene's tables: their kinds, their memory, and reading them. */
#include <stdlib.h>
#include <string.h>

#include "pdk_internal.h"

const pdk_table_kind pdk_table_kinds[PDK_TABLE_COUNT] = {
    [PDK_NODES] = {"NODE", 1, 1, sizeof(pdk_node)},
    [PDK_MESHES] = {"MESH", 1, 1, sizeof(pdk_mesh)},
    [PDK_PRIMITIVES] = {"PRIM", 1, 0, sizeof(pdk_primitive)},
    [PDK_MATERIALS] = {"MATL", 1, 1, sizeof(pdk_material)},
    [PDK_CLASSES] = {"CLAS", 1, 1, sizeof(pdk_text)},
    [PDK_VERDICTS] = {"VERD", 1, 0, sizeof(pdk_verdict)},
    [PDK_GROUPS] = {"GRUP", 1, 0, sizeof(pdk_group)},
    [PDK_TRIANGLES] = {"CTRI", 1, 0, sizeof(pdk_triangle)},
    [PDK_TRIGGERS] = {"TRIG", 1, 1, sizeof(pdk_trigger)},
    [PDK_FACETS] = {"FACT", 1, 0, sizeof(pdk_facet)},
    [PDK_MARKERS] = {"MARK", 1, 1, sizeof(pdk_marker)},
    [PDK_GATES] = {"GATE", 1, 1, sizeof(pdk_gate)},
    [PDK_LINKS] = {"LINK", 1, 0, sizeof(uint32_t)},
    [PDK_POSES] = {"POSE", 1, 0, sizeof(pdk_pose)},
    [PDK_ATTRIBUTES] = {"ATTR", 1, 1, sizeof(pdk_attribute)},
    [PDK_ANIMATIONS] = {"ANIM", 1, 1, sizeof(pdk_animation)},
    [PDK_CHANNELS] = {"CHAN", 1, 0, sizeof(pdk_channel)},
    [PDK_KEYS] = {"KEYS", 1, 0, sizeof(pdk_key)},
    [PDK_CAMERAS] = {"CAMS", 1, 0, sizeof(pdk_camera)},
    [PDK_LIGHTS] = {"LITE", 1, 0, sizeof(pdk_light)},
    [PDK_BODIES] = {"BODY", 1, 0, sizeof(pdk_body)},
    [PDK_JOINTS] = {"JOIN", 1, 1, sizeof(pdk_joint)},
    [PDK_RAILS] = {"RAIL", 1, 1, sizeof(pdk_rail)},
    [PDK_RAIL_POINTS] = {"RPNT", 0, 0, sizeof(pdk_vec3)},
    [PDK_STRINGS] = {"STRS", 0, 0, 1},
    [PDK_INFO] = {"INFO", 1, 0, sizeof(pdk_info)},
    [PDK_COURSE] = {"CRSE", 1, 0, sizeof(pdk_course)},
    [PDK_FOG] = {"FOGS", 1, 0, sizeof(pdk_fog)},
    [PDK_MINIMAP] = {"MMAP", 1, 0, sizeof(pdk_minimap)},
    [PDK_KART] = {"KART", 1, 0, sizeof(pdk_kart)},
    [PDK_POSITIONS] = {"POSN", 0, 0, 12},
    [PDK_NORMALS] = {"NORM", 0, 0, 12},
    [PDK_UVS] = {"TEXC", 0, 0, 8},
    [PDK_COLORS] = {"COLR", 0, 0, 4},
    [PDK_FACES] = {"FACE", 0, 0, 12},
    [PDK_GROUP_FACES] = {"GFAC", 0, 0, 4},
    [PDK_ANIMATION_MOTIONS] = {"AMOV", 0, 0, sizeof(pdk_animation_motion)},
    [PDK_NODE_MOTIONS] = {"NMOV", 0, 0, sizeof(pdk_node_motion)},
    [PDK_MATERIAL_MOTIONS] = {"TMOV", 0, 0, sizeof(pdk_material_motion)},
    [PDK_MESH_MOTIONS] = {"MMOV", 0, 0, sizeof(pdk_mesh_motion)},
    [PDK_PRIMITIVE_MOTIONS] = {"PMOV", 0, 0, sizeof(pdk_primitive_motion)},
    [PDK_CURVES] = {"CURV", 0, 0, sizeof(pdk_channel)},
    [PDK_FRAMES] = {"FRAM", 0, 0, sizeof(pdk_frame)},
    [PDK_BONES] = {"BONE", 0, 0, sizeof(pdk_bone)},
    [PDK_WEIGHTS] = {"WGHT", 0, 0, sizeof(float)},
    [PDK_SECOND_UVS] = {"TEX2", 0, 0, sizeof(float[2])},
    [PDK_BOUND_VERTICES] = {"BIND", 0, 0, sizeof(pdk_bound_vertex)},
    [PDK_INFLUENCES] = {"INFL", 0, 0, sizeof(pdk_influence)},
    [PDK_OFFSETS] = {"MORP", 0, 0, sizeof(pdk_offset)},
    [PDK_NODE_BOUNDS] = {"NBOX", 1, 0, sizeof(pdk_bounds)},
    [PDK_INDEX] = {"XHDR", 0, 0, sizeof(pdk_index)},
    [PDK_BRANCHES] = {"XBRA", 0, 0, sizeof(pdk_branch)},
    [PDK_BLOCKS] = {"XBLK", 0, 0, sizeof(pdk_block)},
    [PDK_PLANES] = {"XPLN", 0, 0, sizeof(pdk_planes)},
    [PDK_ENTRIES] = {"XENT", 0, 0, sizeof(pdk_entry)},
    [PDK_CELLS] = {"XCEL", 0, 0, 4},
};

void* pdk_allocate_table(pdk_scene* scene, int table, size_t count) {
  pdk_array* array = &scene->tables[table];
  free(array->owned);
  array->stride = pdk_table_kinds[table].size;
  array->bytes = array->owned = count <= PDK_LARGEST_SECTION / array->stride ? calloc(count + 1, array->stride) : NULL;
  array->count = array->owned ? (uint32_t)count : 0;
  return array->owned;
}

void pdk_free_tables(pdk_scene* scene) {
  for (int table = 0; table < PDK_TABLE_COUNT; ++table) free(scene->tables[table].owned);
  pdk_free_rails(scene->rails);
}

void pdk_free_scene(pdk_scene* scene) {
  if (scene) pdk_free_tables(scene);
  free(scene);
}

uint32_t pdk_count(const pdk_scene* scene, pdk_table table) {
  return (unsigned)table < PDK_STRINGS ? scene->tables[table].count : 0;
}

const char* pdk_string(const pdk_scene* scene, pdk_text text) {
  const char* string = pdk_record_at(scene, PDK_STRINGS, text);
  return string ? string : "";
}

uint32_t pdk_find(const pdk_scene* scene, pdk_table table, const char* name) {
  for (uint32_t i = 0; name && i < pdk_count(scene, table) && pdk_table_kinds[table].named; ++i) {
    if (strcmp(pdk_string(scene, *PDK_RECORD(pdk_text, scene, table, i)), name) == 0) return i;
  }
  return PDK_NONE;
}

uint64_t pdk_class_bit(const pdk_scene* scene, const char* name) {
  const uint32_t index = pdk_find(scene, PDK_CLASSES, name);
  return index < PDK_MOST_CLASSES ? (uint64_t)1 << index : 0;
}

/* Not tolower, which goes by the locale. */
static int lower(char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; }

static int same_ignoring_case(const char* a, const char* b) {
  while (*a && lower(*a) == lower(*b)) ++a, ++b;
  return *a == *b;
}

const pdk_attribute* pdk_find_attribute(const pdk_scene* scene, pdk_range attributes, const char* name) {
  for (uint32_t i = 0; name && i < attributes.count; ++i) {
    const pdk_attribute* attribute = pdk_attribute_at(scene, attributes.first + i);
    if (!attribute || same_ignoring_case(pdk_string(scene, attribute->name), name)) return attribute;
  }
  return NULL;
}

#define PDK_DEFINE_AT(type, function, table) \
  const type* function(const pdk_scene* scene, uint32_t index) { return pdk_record_at(scene, table, index); }

PDK_DEFINE_AT(pdk_node, pdk_node_at, PDK_NODES)
PDK_DEFINE_AT(pdk_bounds, pdk_node_bounds, PDK_NODE_BOUNDS)
PDK_DEFINE_AT(pdk_mesh, pdk_mesh_at, PDK_MESHES)
PDK_DEFINE_AT(pdk_primitive, pdk_primitive_at, PDK_PRIMITIVES)
PDK_DEFINE_AT(pdk_material, pdk_material_at, PDK_MATERIALS)
PDK_DEFINE_AT(pdk_verdict, pdk_verdict_at, PDK_VERDICTS)
PDK_DEFINE_AT(pdk_group, pdk_group_at, PDK_GROUPS)
PDK_DEFINE_AT(pdk_triangle, pdk_triangle_at, PDK_TRIANGLES)
PDK_DEFINE_AT(pdk_trigger, pdk_trigger_at, PDK_TRIGGERS)
PDK_DEFINE_AT(pdk_facet, pdk_facet_at, PDK_FACETS)
PDK_DEFINE_AT(pdk_marker, pdk_marker_at, PDK_MARKERS)
PDK_DEFINE_AT(pdk_gate, pdk_gate_at, PDK_GATES)
PDK_DEFINE_AT(pdk_pose, pdk_pose_at, PDK_POSES)
PDK_DEFINE_AT(pdk_attribute, pdk_attribute_at, PDK_ATTRIBUTES)
PDK_DEFINE_AT(pdk_animation, pdk_animation_at, PDK_ANIMATIONS)
PDK_DEFINE_AT(pdk_channel, pdk_channel_at, PDK_CHANNELS)
PDK_DEFINE_AT(pdk_key, pdk_key_at, PDK_KEYS)
PDK_DEFINE_AT(pdk_camera, pdk_camera_at, PDK_CAMERAS)
PDK_DEFINE_AT(pdk_light, pdk_light_at, PDK_LIGHTS)
PDK_DEFINE_AT(pdk_body, pdk_body_at, PDK_BODIES)
PDK_DEFINE_AT(pdk_joint, pdk_joint_at, PDK_JOINTS)
PDK_DEFINE_AT(pdk_rail, pdk_rail_at, PDK_RAILS)
PDK_DEFINE_AT(pdk_vec3, pdk_rail_point_at, PDK_RAIL_POINTS)

const pdk_info* pdk_get_info(const pdk_scene* scene) { return pdk_record_at(scene, PDK_INFO, 0); }
const pdk_course* pdk_get_course(const pdk_scene* scene) { return pdk_record_at(scene, PDK_COURSE, 0); }
const pdk_fog* pdk_get_fog(const pdk_scene* scene) { return pdk_record_at(scene, PDK_FOG, 0); }
const pdk_minimap* pdk_get_minimap(const pdk_scene* scene) { return pdk_record_at(scene, PDK_MINIMAP, 0); }
const pdk_kart* pdk_get_kart(const pdk_scene* scene) { return pdk_record_at(scene, PDK_KART, 0); }

const char* pdk_class_name(const pdk_scene* scene, uint32_t index) {
  const pdk_text* name = pdk_record_at(scene, PDK_CLASSES, index);
  return name ? pdk_string(scene, *name) : NULL;
}

uint32_t pdk_link_at(const pdk_scene* scene, uint32_t index) {
  const uint32_t* gate = pdk_record_at(scene, PDK_LINKS, index);
  return gate ? *gate : PDK_NONE;
}

const uint32_t* pdk_group_faces(const pdk_scene* scene, uint32_t index) {
  const pdk_group* group = pdk_group_at(scene, index);
  return group ? pdk_record_at(scene, PDK_GROUP_FACES, group->faces.first) : NULL;
}

int pdk_get_geometry(const pdk_scene* scene, uint32_t primitive, pdk_geometry* out) {
  const pdk_primitive* record = pdk_primitive_at(scene, primitive);
  memset(out, 0, sizeof *out);
  if (!record) return 0;
  out->vertex_count = record->vertices.count;
  out->face_count = record->faces.count;
  out->positions = pdk_record_at(scene, PDK_POSITIONS, record->vertices.first);
  out->normals = pdk_record_at(scene, PDK_NORMALS, record->first_normal);
  out->uvs = pdk_record_at(scene, PDK_UVS, record->first_uv);
  out->colors = pdk_record_at(scene, PDK_COLORS, record->first_color);
  out->indices = pdk_record_at(scene, PDK_FACES, record->faces.first);
  return 1;
}

const float* pdk_second_uvs(const pdk_scene* scene, uint32_t primitive) {
  const pdk_primitive_motion* motion = pdk_record_at(scene, PDK_PRIMITIVE_MOTIONS, primitive);
  return motion ? pdk_record_at(scene, PDK_SECOND_UVS, motion->first_second_uv) : NULL;
}
