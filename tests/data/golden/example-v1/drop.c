/* Drops a box on the pole position of the demo's track, which is linked into the program. */
#include <paddock.h>
#include <stdio.h>

#include "track.h" /* Made by `paddock embed`. */

static int drop(const pdk_scene* scene) {
  const float step = 0.005f;
  const float gravity = 58.8f;
  const pdk_pose* start = pdk_grid_slot(scene, 0);
  if (!start) return 1;
  pdk_box box = {start->position, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0.5f, 0.5f, 0.5f}};
  box.centre.y += 8;

  float speed = 0;
  for (int steps = 1; steps <= 2000; ++steps) {
    pdk_hit contact;
    speed -= gravity * step;
    box.centre.y += speed * step;
    if (speed > 0 || pdk_box_contacts(scene, &box, NULL, &contact, 1) == 0) continue;

    float ground = box.centre.y;
    pdk_ground_height(scene, box.centre, &ground);
    box.centre.y = ground + box.half_size.y;
    printf("%.2f s: hit %s at %.1f units a second\n", (float)steps * step,
           pdk_class_name(scene, contact.material_class), -speed);
    speed *= -0.4f;
    if (speed > 1) continue;
    printf("at rest on the ground at height %.2f\n", ground);
    return 0;
  }
  puts("the box never came to rest");
  return 1;
}

int main(void) {
  pdk_error error;
  pdk_pack* pack = pdk_open_memory(track_data(), track_size(), &error);
  pdk_scene* scene = pack ? pdk_load_scene(pack, pdk_find_scene(pack, "tracks/meadow_R01"), &error) : NULL;
  if (!scene) fprintf(stderr, "%s\n", error.message);
  const int status = scene ? drop(scene) : 1;
  pdk_free_scene(scene);
  pdk_close(pack);
  return status;
}
