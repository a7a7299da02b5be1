/* Prints a hash of the answers to many queries on every scene of a pack. The tests build it with and without SIMD.
 * It exits with 2 if four rays at once do not find what they find one by one. */
#include <paddock.h>
#include <stdio.h>
#include <stdlib.h>

static uint64_t hash = 14695981039346656037u;
static uint32_t seed = 1;

static void mix(const void* data, size_t size) {
  for (size_t i = 0; i < size; ++i) hash = (hash ^ ((const uint8_t*)data)[i]) * 1099511628211u;
}

/* From -1 to 1. */
static float noise(void) {
  seed = seed * 1664525u + 1013904223u;
  return (float)(seed >> 8) / (1 << 23) - 1;
}

static pdk_vec3 near_to(pdk_vec3 point, float reach) {
  point.x += reach * noise();
  point.y += reach * noise();
  point.z += reach * noise();
  return point;
}

static unsigned long query(const pdk_scene* scene) {
  unsigned long found = 0;
  for (uint32_t i = 0; i < 6000 && pdk_count(scene, PDK_TRIANGLES) > 0; ++i) {
    const pdk_vec3 corner = pdk_triangle_at(scene, (seed >> 4) % pdk_count(scene, PDK_TRIANGLES))->corners[i % 3];
    const pdk_filter filter = {i % 8, 0, 0};
    const pdk_box box = {near_to(corner, 2), {{0.6f, 0, 0.8f}, {0, 1, 0}, {-0.8f, 0, 0.6f}}, {0.8f, 0.7f, 1.1f}};
    pdk_hit hits[8];
    uint32_t count =
        (uint32_t)pdk_cast_segment(scene, near_to(corner, i % 2 ? 1 : 100), near_to(corner, 1), &filter, hits);
    count += pdk_box_contacts(scene, &box, &filter, hits + count, 7);
    mix(&count, sizeof count);
    mix(hits, (count < 7 ? count : 7) * sizeof *hits);
    found += count;
    const pdk_vec3 tops[4] = {
        box.centre, corner, {corner.x + 1, corner.y + 0.5f, corner.z}, {corner.x, corner.y + 0.5f, corner.z + 1}};
    const pdk_vec3 down = {0.1f, -1, 0.05f};
    const uint32_t four = pdk_cast_four_rays(scene, tops, down, 1, &filter, hits);
    if (pdk_cast_four_rays(scene, tops, down, 1, &filter, NULL) != four) exit(2);
    for (uint32_t ray = 0; ray < 4; ++ray) {
      const int hit = pdk_cast_ray(scene, tops[ray], down, 1, &filter, &hits[4]);
      if (hit != (int)(four >> ray & 1) ||
          (hit && (hits[4].t != hits[ray].t || hits[4].triangle != hits[ray].triangle)))
        exit(2);
    }
  }
  return found;
}

int main(int argc, char** argv) {
  pdk_error error;
  pdk_pack* pack = pdk_open_file(argc > 1 ? argv[1] : "", &error);
  unsigned long found = 0;
  for (uint32_t i = 0; error.status == PDK_OK && i < pdk_scene_count(pack); ++i) {
    pdk_scene* scene = pdk_load_scene(pack, i, &error);
    if (scene) found += query(scene);
    pdk_free_scene(scene);
  }
  pdk_close(pack);
  printf("%lu %08lx %s\n", found, (unsigned long)(hash >> 32), error.message);
  return error.status == PDK_OK && found > 0 ? 0 : 1;
}
