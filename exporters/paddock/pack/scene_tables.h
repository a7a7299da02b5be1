#pragma once

#include <array>
#include <vector>

#include "paddock/scene/finish_record.h"
#include "paddock/scene/verdict.h"
#include "pdk_internal.h"

namespace paddock {

/// A scene as the runtime's tables. Their records name images by their place in `images`.
struct SceneTables {
  std::array<Bytes, PDK_TABLE_COUNT> tables;
  std::vector<ImagePtr> images;
  std::vector<FinishRecord> finishes;
  std::vector<vec2> second_uvs;
};

/// The scene must have been read with ImageNeed::pixels or none. `with_derived` adds what the runtime could work out
/// when it loads: node bounds, world-space triangles and the collision index.
SceneTables make_tables(const ClassifiedScene& classified, bool with_derived);

}  // namespace paddock
