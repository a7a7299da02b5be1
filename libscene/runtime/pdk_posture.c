/* A posture at rest, its nodes' matrices, and its meshes' vertices. */
#include "pdk_math.h"

static pdk_vec3 times(pdk_vec3 v, float factor) { return pdk_v3(v.x * factor, v.y * factor, v.z * factor); }
static pdk_vec3 crossed(pdk_vec3 a, pdk_vec3 b) {
  return pdk_v3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}
static float length_of(pdk_vec3 v) { return pdk_dot(v, v) > 0 ? (float)pdk_sqrt(pdk_dot(v, v)) : 0; }
static pdk_vec3 unit_or(pdk_vec3 v, pdk_vec3 otherwise) {
  const float length = length_of(v);
  return length > 1e-20f ? times(v, 1 / length) : otherwise;
}

static pdk_vec3 turned(const pdk_matrix* m, pdk_vec3 v) {
  return pdk_along(pdk_along(times(m->x, v.x), m->y, v.y), m->z, v.z);
}
static pdk_vec3 placed(const pdk_matrix* m, pdk_vec3 point) { return pdk_along(turned(m, point), m->origin, 1); }

static pdk_matrix local_matrix(const pdk_node_state* node) {
  const float x = node->rotation[0], y = node->rotation[1], z = node->rotation[2], w = node->rotation[3];
  const pdk_matrix matrix = {
      times(pdk_v3(1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)), node->scale.x),
      times(pdk_v3(2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)), node->scale.y),
      times(pdk_v3(2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)), node->scale.z),
      node->translation};
  return matrix;
}

/* Keeps the lengths of its axes, and a mirror. Seen along its own pole, it stays as it is. */
static void turn_to_camera(pdk_matrix* m, uint32_t mode, const pdk_pose* camera) {
  const pdk_vec3 none = {0, 0, 0};
  const float mirror = pdk_dot(crossed(m->x, m->y), m->z) < 0 ? -1.0f : 1.0f;
  const pdk_vec3 up = unit_or(mode == PDK_UPRIGHT || mode == PDK_ROLLED ? m->y : camera->up, none);
  const pdk_vec3 to_viewer =
      mode == PDK_UPRIGHT || mode == PDK_FACING ? pdk_sub(camera->position, m->origin) : times(camera->forward, -1);
  const pdk_vec3 x = unit_or(crossed(up, to_viewer), none);
  if (pdk_dot(x, x) == 0) return;
  const pdk_vec3 z = mode == PDK_UPRIGHT ? crossed(x, up) : unit_or(to_viewer, none);
  m->x = times(x, mirror * length_of(m->x));
  m->y = times(crossed(z, x), length_of(m->y));
  m->z = times(z, length_of(m->z));
}

void pdk_rest(const pdk_scene* scene, const pdk_posture* posture) {
  for (uint32_t i = 0; i < scene->tables[PDK_NODES].count; ++i) {
    const pdk_node* node = pdk_node_at(scene, i);
    const pdk_node_motion* motion = pdk_record_at(scene, PDK_NODE_MOTIONS, i);
    pdk_node_state state = {.translation = node->translation,
                            .scale = node->scale,
                            .visible = !motion || !motion->dormant,
                            .billboard = motion ? motion->billboard : 0,
                            .world = node->world};
    memcpy(state.rotation, node->rotation, sizeof state.rotation);
    state.shown = state.visible && (node->parent == PDK_NONE || posture->nodes[node->parent].shown);
    posture->nodes[i] = state;
  }
  for (uint32_t i = 0; i < scene->tables[PDK_MATERIALS].count; ++i) {
    const pdk_material* material = pdk_material_at(scene, i);
    const pdk_material_motion* motion = pdk_record_at(scene, PDK_MATERIAL_MOTIONS, i);
    pdk_material_state state = {.uv_scale = {1, 1}, .image = material->image};
    memcpy(state.color, material->color, sizeof state.color);
    if (motion) {
      memcpy(state.uv_offset, motion->uv_offset, sizeof state.uv_offset);
      memcpy(state.uv_scale, motion->uv_scale, sizeof state.uv_scale);
      state.uv_rotation = motion->uv_rotation;
    }
    posture->materials[i] = state;
  }
  for (uint32_t i = 0; i < pdk_weight_count(scene); ++i)
    posture->weights[i] = *PDK_RECORD(float, scene, PDK_WEIGHTS, i);
}

void pdk_place_nodes(const pdk_scene* scene, const pdk_pose* camera, const pdk_posture* posture) {
  for (uint32_t i = 0; i < scene->tables[PDK_NODES].count; ++i) {
    const uint32_t parent = pdk_node_at(scene, i)->parent;
    pdk_node_state* node = &posture->nodes[i];
    node->world = local_matrix(node);
    node->shown = node->visible && (parent == PDK_NONE || posture->nodes[parent].shown);
    if (parent != PDK_NONE) {
      const pdk_matrix *above = &posture->nodes[parent].world, own = node->world;
      const pdk_matrix world = {turned(above, own.x), turned(above, own.y), turned(above, own.z),
                                placed(above, own.origin)};
      node->world = world;
    }
    if (camera && node->billboard != PDK_NO_BILLBOARD) turn_to_camera(&node->world, node->billboard, camera);
  }
}

int pdk_mesh_deforms(const pdk_scene* scene, uint32_t mesh) {
  const pdk_mesh_motion* motion = pdk_record_at(scene, PDK_MESH_MOTIONS, mesh);
  return motion && (motion->bones.count > 0 || motion->weights.count > 0);
}

static pdk_offset skinned(const pdk_scene* scene, const pdk_posture* posture, pdk_range bones,
                          const pdk_influence* influence, pdk_offset vertex) {
  pdk_offset sum = {{0, 0, 0}, {0, 0, 0}, {vertex.uv[0], vertex.uv[1]}};
  for (int k = 0; k < 4; ++k) {
    if (influence->weights[k] == 0 || influence->bones[k] >= bones.count) continue;
    const pdk_bone* bone = PDK_RECORD(pdk_bone, scene, PDK_BONES, bones.first + influence->bones[k]);
    const pdk_matrix* world = &posture->nodes[bone->node].world;
    sum.position =
        pdk_along(sum.position, placed(world, placed(&bone->inverse_bind, vertex.position)), influence->weights[k]);
    sum.normal =
        pdk_along(sum.normal, turned(world, turned(&bone->inverse_bind, vertex.normal)), influence->weights[k]);
  }
  return sum;
}

/* `offsets` is the vertex's first, and the next lies `stride` further. */
static pdk_offset morphed(const pdk_offset* offsets, size_t stride, const float* weights, uint32_t count,
                          pdk_offset vertex) {
  for (uint32_t m = 0; m < count; ++m) {
    if (weights[m] == 0) continue;
    const pdk_offset* offset = &offsets[m * stride];
    vertex.position = pdk_along(vertex.position, offset->position, weights[m]);
    vertex.normal = pdk_along(vertex.normal, offset->normal, weights[m]);
    for (int c = 0; c < 2; ++c) vertex.uv[c] += offset->uv[c] * weights[m];
  }
  return vertex;
}

int pdk_deform(const pdk_scene* scene, const pdk_posture* posture, uint32_t node, uint32_t primitive,
               pdk_vec3* positions, pdk_vec3* normals, float* uvs) {
  const uint32_t mesh_index = pdk_node_at(scene, node) ? pdk_node_at(scene, node)->mesh : PDK_NONE;
  const pdk_mesh* mesh = pdk_mesh_at(scene, mesh_index);
  if (!mesh || primitive - mesh->primitives.first >= mesh->primitives.count) return 0;
  const pdk_mesh_motion* motion =
      pdk_mesh_deforms(scene, mesh_index) ? pdk_record_at(scene, PDK_MESH_MOTIONS, mesh_index) : NULL;
  const pdk_primitive_motion* own = pdk_record_at(scene, PDK_PRIMITIVE_MOTIONS, primitive);
  const pdk_vec3 up = {0, 1, 0};
  pdk_geometry still;
  pdk_get_geometry(scene, primitive, &still);

  for (uint32_t i = 0; i < still.vertex_count; ++i) {
    pdk_offset vertex = {still.positions[i], still.normals ? still.normals[i] : up, {0, 0}};
    if (still.uvs) memcpy(vertex.uv, still.uvs + 2 * (size_t)i, sizeof vertex.uv);
    if (motion) {
      const pdk_bound_vertex* bound =
          PDK_RECORD(pdk_bound_vertex, scene, PDK_BOUND_VERTICES, own->first_bound_vertex + i);
      vertex.position = bound->position;
      vertex.normal = bound->normal;
    }
    if (motion && motion->weights.count > 0)
      vertex = morphed(PDK_RECORD(pdk_offset, scene, PDK_OFFSETS, own->first_offset + i), still.vertex_count,
                       posture->weights + motion->weights.first, motion->weights.count, vertex);
    if (motion && motion->bones.count > 0) {
      vertex = skinned(scene, posture, motion->bones,
                       PDK_RECORD(pdk_influence, scene, PDK_INFLUENCES, own->first_influence + i), vertex);
    } else {
      vertex.position = placed(&posture->nodes[node].world, vertex.position);
      vertex.normal = turned(&posture->nodes[node].world, vertex.normal);
    }
    positions[i] = vertex.position;
    if (normals) normals[i] = unit_or(vertex.normal, up);
    if (uvs) memcpy(uvs + 2 * (size_t)i, vertex.uv, sizeof vertex.uv);
  }
  return 1;
}
