#pragma once

#include "paddock/formats/gltf/gltf_objects.h"

namespace paddock::gltf {

/// Fills in the Provenance of a scene that has been read from these objects and settings.
void read_provenance(const GltfFile& file, std::span<const Object> objects, Value settings, Scene& scene);

}  // namespace paddock::gltf
