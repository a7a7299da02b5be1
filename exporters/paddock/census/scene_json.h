#pragma once

#include "paddock/scene/verdict.h"
#include "paddock/text/json.h"

namespace paddock {

/// What a game needs of a scene besides its geometry: course, fog, minimap, kart, sky and the source's attributes.
/// Parts that the scene lacks are left out.
Json gameplay_json(const Scene& scene);

/// Counts and bounds, with the above. Rails that were looked for are counted even where there are none.
Json scene_json(const ClassifiedScene& classified, bool rails_were_looked_for = false);

}  // namespace paddock
