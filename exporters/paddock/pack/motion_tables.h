#pragma once

#include "paddock/pack/scene_tables.h"

namespace paddock {

/// Adds the channels and keys of the animations, and the tables for all else that moves. A scene gets only those of the
/// latter that it needs. `names` are the animations'.
void add_motion_tables(const Scene& scene, std::span<const pdk_text> names, SceneTables& tables);

}  // namespace paddock
