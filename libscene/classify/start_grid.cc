#include "classify/start_grid.h"

#include "classify/world_faces.h"
#include "model/height_map.h"

namespace paddock {

void settle_start_grid(ClassifiedScene& classified) {
  if (!classified.scene.course) return;
  const HeightMap ground(triangles_with_tag(classified, Tag::ground));
  // KartRider's own ray: from 10 above, 100 long.
  const float unit = classified.scene.unit;
  for (Pose& slot : classified.scene.course->grid) {
    slot.position.y = ground.highest(slot.position, 10 * unit, 90 * unit).value_or(slot.position.y);
  }
}

}  // namespace paddock
