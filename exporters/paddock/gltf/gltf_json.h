#pragma once

#include <tiny_gltf.h>

#include <string>

#include "paddock/text/json.h"

/// Writes all of a glTF's JSON. tinygltf lends its structs, but cannot write them: it has no channel without a node,
/// can only embed a buffer, and would take a quarter of an export to build a second tree of the thousands of nodes.
namespace paddock {

struct GltfView {
  std::size_t offset = 0, size = 0;
  int target = 0;  ///< 0 for none.
};

struct GltfAccessor {
  int view = 0;
  int component_type = 0;
  int components = 1;
  std::size_t count = 0;
  bool normalized = false;
  std::optional<std::array<vec4, 2>> bounds;  ///< The least and the greatest of each component.
};

struct GltfDocument {
  /// Without what is below. Only the members that the exporter sets are written.
  tinygltf::Model model;
  std::vector<GltfView> views;
  std::vector<GltfAccessor> accessors;
  Json animations = Json::array();
};

/// `buffer` is null if there is none.
std::string gltf_text(const GltfDocument& document, const Json& buffer);

/// JSON that is written as it is, with its nulls and its empty lists.
Json verbatim(std::string_view text);
Json material_json(const tinygltf::Material& material);

/// For a node's `extras_json_string`. Leaves out nulls and empty lists and objects.
std::string extras_text(const Json& extras);

}  // namespace paddock
