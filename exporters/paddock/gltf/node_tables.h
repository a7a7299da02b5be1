#pragma once

#include <tiny_gltf.h>

#include <string>

#include "paddock/text/json.h"

namespace paddock {

/// For a node's `extras_json_string`. Leaves out nulls and empty lists and objects.
std::string extras_text(const Json& extras);

/// Takes the nodes and meshes out of `model`, and returns them as members of a JSON object, each after a comma. There
/// are thousands, and tinygltf would build a second tree of them before it wrote any. Only the members that GltfBuilder
/// sets are written.
std::string take_node_tables(tinygltf::Model& model);

}  // namespace paddock
