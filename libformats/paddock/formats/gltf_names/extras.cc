#include "paddock/formats/gltf_names/extras.h"

#include <algorithm>
#include <initializer_list>

namespace paddock::gltf::extra {

bool is_own_key(Holder holder, std::string_view key) {
  const auto is_among = [&](std::initializer_list<std::string_view> keys) {
    return key == kForeign || std::ranges::count(keys, key) > 0;
  };
  switch (holder) {
    case Holder::node:
      // `group` is Paddock's only where there is no `role`, and such a node has nothing of anyone else's.
      return is_among({kRole,      kSourceName,    kEditable,   kAttributes, kSwitched, kBillboard, kFrame,
                       kMarker,    kSlot,          kFromFaces,  kMass,       kBox,      kSphere,    kExported,
                       kCollision, kMaterialClass, kSurface,    kGate,       kNext,     kNormal,    kTriangles,
                       kTag,       kLaps,          kFinishGate, kGuessed,    kSections, kRailLine,  "bounds"});
    case Holder::material:
      return is_among({kMaterialClass, kSourceName, kAttributes, kId, kTexture, kTextureId, kUndrawnTexture,
                       kTextureMissing, kTextureOptional, kMovingTexture, kFrames, kAdditive, kAbsent, kTags, kRule,
                       kGuess, kOpaque});
    case Holder::animation:
      return is_among({kLoop, kClip, kFrames});
    case Holder::scene:
      return is_among({"id",
                       "title",
                       "theme",
                       "mode",
                       "difficulty",
                       "rules",
                       "game",
                       "kind",
                       "slope_limit",
                       "unit",
                       "source_axes",
                       "to_source",
                       "sky",
                       "course",
                       "fog",
                       "minimap",
                       "kart",
                       "total_mass",
                       "joints",
                       kAttributes,
                       "looping_animations",
                       "ambient_animations",
                       "has_every_face",
                       "undrawn",
                       kUndrawnMaterials});
    case Holder::mesh:
      break;
  }
  return false;
}

}  // namespace paddock::gltf::extra
