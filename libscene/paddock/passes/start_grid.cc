#include "paddock/passes/start_grid.h"

#include <utility>

#include "paddock/passes/height_map.h"
#include "paddock/scene/world_faces.h"

namespace paddock {

void settle_start_grid(ClassifiedScene& classified) {
  if (!classified.scene.course) return;
  const HeightMap ground(triangles_with_tag(classified, Tag::ground));
  Course& course = *classified.scene.course;
  // Lines that were drawn through the gates' middles are let down to the ground.
  for (Section& section : course.sections) {
    if (!std::exchange(section.line_floats, false)) continue;
    const float reach = reach_of(section);
    for (Pose& pose : section.line) {
      // The middle of a gate that stands in a slope may be under the ground.
      const std::optional<float> below = ground.highest(pose.position, 0, 2 * reach);
      pose.position.y = (below ? below : ground.highest(pose.position, reach / 2, 0)).value_or(pose.position.y);
    }
  }
  if (course.grid.empty()) course.grid = grid_behind(course.sections[0]);
  const float unit = classified.scene.unit, reach = reach_of(course.sections[0]);
  // The search reaches only a little way up, or a slot would land on the arch over the start.
  const GroundSearch search = course.grid_search
                                  ? GroundSearch{course.grid_search->above * unit, course.grid_search->below * unit}
                                  : GroundSearch{reach / 8, reach};
  for (Pose& slot : course.grid)
    slot.position.y = ground.highest(slot.position, search.above, search.below).value_or(slot.position.y);
}

}  // namespace paddock
