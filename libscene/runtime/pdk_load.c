/* Loading a scene: its sections are read and verified, and what the pack does not hold is derived. */
#include <stdlib.h>

#include "pdk_internal.h"

static int blame(const pdk_pack* pack, uint32_t index, int table, pdk_error* error) {
  if (table < 0) return 1;
  const pdk_section* section = pdk_find_section(pack, pdk_table_kinds[table].type, index);
  return pdk_fail(error, PDK_DAMAGED, "section %s at offset %.0f: it is missing, or a record is out of range",
                  pdk_table_kinds[table].type, section ? (double)section->offset : 0.0);
}

static int load_tables(const pdk_pack* pack, uint32_t index, pdk_scene* scene, int first, int end, pdk_error* error) {
  for (int table = first; table < end; ++table) {
    const pdk_table_kind* kind = &pdk_table_kinds[table];
    if (!pdk_load_section(pack, kind->type, index, kind->size, &scene->tables[table], error)) return 0;
    if (!kind->may_grow && scene->tables[table].stride != kind->size) return blame(pack, index, table, error);
  }
  return 1;
}

static int load(const pdk_pack* pack, uint32_t index, pdk_scene* scene, pdk_error* error) {
#ifdef PDK_MAY_HAVE_AVX2
  __builtin_cpu_init();
  scene->has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#endif
  if (!load_tables(pack, index, scene, 0, PDK_INDEX, error) ||
      !blame(pack, index, pdk_verify_tables(scene, pack->images.count), error) || !pdk_build_rails(scene, error))
    return 0;
  const int has_geometry = pdk_find_section(pack, pdk_table_kinds[PDK_NODE_BOUNDS].type, index) != NULL;
  if (!has_geometry && !pdk_derive_geometry(scene, error)) return 0;

  /* Only the first word of an index of another version can be understood. */
  pdk_array* header = &scene->tables[PDK_INDEX];
  if (has_geometry && !pdk_load_section(pack, pdk_table_kinds[PDK_INDEX].type, index, sizeof(uint32_t), header, error))
    return 0;
  const int has_index = header->count == 1 && header->stride == sizeof(pdk_index) &&
                        PDK_AT(pdk_index, *header, 0)->version == PDK_INDEX_VERSION;
  if (has_index && !load_tables(pack, index, scene, PDK_BRANCHES, PDK_TABLE_COUNT, error)) return 0;
  if (!has_index) header->count = 0;
  return blame(pack, index, pdk_verify_derived(scene), error) && (has_index || pdk_build_index(scene, error));
}

pdk_scene* pdk_load_scene(const pdk_pack* pack, uint32_t scene, pdk_error* error) {
  pdk_fail(error, PDK_OK, "");
  if (scene >= pack->scenes.count) {
    pdk_fail(error, PDK_NOT_FOUND, "the pack has no such scene");
    return NULL;
  }
  pdk_scene* loaded = calloc(1, sizeof *loaded);
  if (loaded ? load(pack, scene, loaded, error) : pdk_fail(error, PDK_OUT_OF_MEMORY, "there is not enough memory"))
    return loaded;
  pdk_free_scene(loaded);
  return NULL;
}

uint32_t pdk_scene_contents(const pdk_pack* pack, uint32_t scene) {
  if (scene >= pack->scenes.count) return 0;
  return (pdk_find_section(pack, pdk_table_kinds[PDK_COURSE].type, scene) ? PDK_HAS_COURSE : 0) |
         (pdk_find_section(pack, pdk_table_kinds[PDK_KART].type, scene) ? PDK_HAS_KART : 0) |
         (pdk_find_section(pack, pdk_table_kinds[PDK_BODIES].type, scene) ? PDK_HAS_BODIES : 0);
}
