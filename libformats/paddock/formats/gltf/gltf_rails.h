#pragma once

#include "paddock/formats/gltf/gltf_objects.h"
#include "paddock/formats/gltf/gltf_surfaces.h"

namespace paddock::gltf {

/// Those of an export, and of the objects that are tagged [rail]. Warns of any that gives none. Throws Error.
std::vector<Rail> read_rails(std::span<const Object> objects, GltfFile& file, Surfaces& surfaces, Warnings& warnings);

}  // namespace paddock::gltf
