#include "paddock/formats/one_s/one_s.h"

#include <algorithm>

#include "paddock/io/cursor.h"
#include "paddock/io/hash.h"

namespace paddock::one_s {

namespace {

// clang-format off
constexpr std::array<std::string_view, static_cast<std::size_t>(Class::PetSequence) + 1> kNames{
  "Relement", "ReTriList", "ReTriStrip", "ReToonRigid", "ReToonSkinned", "ReBillboard", "ReCamera", "ReKart",
  "ReCharacter", "RePet2", "AlphaProperty", "BackFaceProperty", "FogProperty", "MtlProperty", "TexProperty", "ToonProperty",
  "WireProperty", "ZBufProperty", "PRSTontroller", "VisTontroller", "FloatTontroller", "IntTontroller",
  "ColorTontroller", "MorphTontroller", "PathTontroller", "TrackObject", "ToDummy", "ToItemCube", "ToLucci",
  "ToMovableObject", "ToBlackPlane", "ToMinimap", "ToMesh", "ToEventMesh", "ToRoad", "TrackContainer",
  "TontrollerGroup", "KartSequence", "CharSequence", "PetSequence",
};
// clang-format on

}  // namespace

std::string_view name_of(Class type) { return kNames.at(static_cast<std::size_t>(type)); }

std::uint32_t stamp_of(Class type) { return adler0(text_bytes(name_of(type))); }

std::optional<Class> class_with_stamp(std::uint32_t stamp) {
  static const std::map<std::uint32_t, Class> kByStamp = [] {
    // The only source for this class lists the checksum started from 1.
    std::map<std::uint32_t, Class> table{{adler0(text_bytes("PathTontroller"), 1), Class::PathTontroller}};
    for (std::size_t i = 0; i < kNames.size(); ++i) table[stamp_of(static_cast<Class>(i))] = static_cast<Class>(i);
    return table;
  }();
  const auto found = kByStamp.find(stamp);
  return found == kByStamp.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Class> root_class(ByteView head) {
  Cursor in({}, head);
  if (head.size() < 8 || in.u16("marker") != kNewObject) return std::nullopt;
  return class_with_stamp(in.u32("stamp"));
}

}  // namespace paddock::one_s
