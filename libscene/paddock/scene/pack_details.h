#pragma once

#include "paddock/base/bytes.h"
#include "paddock/scene/scene.h"

/// What a scene from a modelling program has beyond the runtime's tables, in sections that the runtime passes over. See
/// docs/formats/pack.md.
namespace paddock {

constexpr const char* kDetailSection = "DETL";
constexpr const char* kDetailBytesSection = "DETB";

enum class DetailKind : std::uint32_t {
  scene_extras,
  credits,
  node_extras,
  mesh_extras,
  material_extras,
  marker_extras,
  animation_extras,
  tangents,  ///< Of the primitive `part` of a mesh.
  spline,    ///< Of the channel `part` of an animation. Those of transforms are counted first.
  filters,   ///< Of a material's texture if `part` is 0, and then of its maps.
  light_range,
  camera_aspect,
};

struct DetailRecord {
  DetailKind kind;
  std::uint32_t owner, part;
  std::uint32_t offset, size;  ///< Among the bytes.
};

struct PackDetails {
  std::vector<DetailRecord> records;
  Bytes bytes;
};

PackDetails details_of(const Scene& scene);
/// Passes over kinds that it does not know. Throws Error for a record that is out of range.
void apply_details(const PackDetails& details, Scene& scene);

}  // namespace paddock
