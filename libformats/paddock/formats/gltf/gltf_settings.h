#pragma once

#include "paddock/formats/gltf/gltf_objects.h"

namespace paddock::gltf {

/// What an export says of its scene as a whole: the `extras` of the scene or of the node "paddock", overruled by the
/// names of that node's children, such as "fog.start [400]". Null for a file that never was an export.
Json find_settings(GltfFile& file, std::span<const Object> objects);

/// Units, fog, kart, joints and the like. The scene's nodes must be there.
void apply_settings(Value settings, GltfFile& file, Importer& importer);

/// The `copyright` and the `extras` of its `asset`.
Extras credits_of(GltfFile& file);

MenuEntry menu_in(Value settings);

}  // namespace paddock::gltf
