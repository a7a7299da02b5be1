#pragma once

#include "paddock/formats/gltf/gltf_file.h"

namespace paddock::gltf {

/// Warns of each property of what has been read that the reader has not looked at. So a property that nobody has
/// thought of is named too. Call it last.
void warn_of_what_is_unread(const GltfFile& file, Warnings& warnings);

}  // namespace paddock::gltf
