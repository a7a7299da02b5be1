#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

/// The keys of Paddock's `extras`, for the reader and the writer alike. docs/gltf.md says what each holds. They have
/// been released, so none may change.
namespace paddock::gltf::extra {

// Of a node.
constexpr const char* kRole = "role";
constexpr const char* kGroup = "group";
constexpr const char* kSourceName = "source_name";
constexpr const char* kEditable = "editable";
constexpr const char* kAttributes = "attributes";
constexpr const char* kSwitched = "switched";
constexpr const char* kBillboard = "billboard";
constexpr const char* kFrame = "frame";
constexpr const char* kMarker = "marker";
constexpr const char* kSlot = "slot";
constexpr const char* kFromFaces = "from_faces";
constexpr const char* kMass = "mass";
constexpr const char* kBox = "box";
constexpr const char* kSphere = "sphere";
constexpr const char* kExported = "exported";
constexpr const char* kCollision = "collision";
constexpr const char* kMaterialClass = "material_class";
constexpr const char* kSurface = "surface";
// Of a gate or the route.
constexpr const char* kGate = "gate";
constexpr const char* kNext = "next";
constexpr const char* kNormal = "normal";
constexpr const char* kTriangles = "triangles";
constexpr const char* kTag = "tag";
constexpr const char* kLaps = "laps";
constexpr const char* kFinishGate = "finish_gate";
constexpr const char* kGuessed = "guessed";
constexpr const char* kSections = "sections";
// Of a rail: its `points`, and whether it is `closed`.
constexpr const char* kRailLine = "rail_line";

// Of a material.
constexpr const char* kId = "id";
constexpr const char* kTexture = "texture";
constexpr const char* kTextureId = "texture_id";
constexpr const char* kUndrawnTexture = "undrawn_texture";
constexpr const char* kTextureMissing = "texture_missing";
constexpr const char* kTextureOptional = "texture_optional";
constexpr const char* kMovingTexture = "moving_texture";
constexpr const char* kFrames = "frames";
constexpr const char* kAdditive = "additive";
constexpr const char* kAbsent = "absent";
constexpr const char* kTags = "tags";
constexpr const char* kRule = "rule";
constexpr const char* kGuess = "guess";
constexpr const char* kOpaque = "opaque";
// Of a primitive of undrawn faces, and of the scene: its place in that list, and the list.
constexpr const char* kMaterial = "material";
constexpr const char* kUndrawnMaterials = "undrawn_materials";
// Of an animation.
constexpr const char* kLoop = "loop";
constexpr const char* kClip = "clip";

// Of any: another program's properties whose names are among those above.
constexpr const char* kForeign = "foreign";

enum class Holder : std::uint8_t { node, mesh, material, animation, scene };

/// Whether Paddock may write that key in such a thing's `extras`.
bool is_own_key(Holder holder, std::string_view key);

}  // namespace paddock::gltf::extra
