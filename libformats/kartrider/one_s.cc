#include "kartrider/one_s.h"

#include <algorithm>

#include "io/cursor.h"
#include "kartrider/companions.h"
#include "kartrider/formats.h"
#include "kartrider/one_s_scene.h"
#include "kartrider/rho_cipher.h"

namespace paddock::kartrider {
namespace one_s {
namespace {

// clang-format off
constexpr std::array<std::string_view, static_cast<std::size_t>(Class::CharSequence) + 1> kNames{
  "Relement", "ReTriList", "ReTriStrip", "ReToonRigid", "ReToonSkinned", "ReBillboard", "ReCamera", "ReKart",
  "ReCharacter", "AlphaProperty", "BackFaceProperty", "FogProperty", "MtlProperty", "TexProperty", "ToonProperty",
  "WireProperty", "ZBufProperty", "PRSTontroller", "VisTontroller", "FloatTontroller", "IntTontroller",
  "ColorTontroller", "MorphTontroller", "PathTontroller", "TrackObject", "ToDummy", "ToItemCube", "ToLucci",
  "ToMovableObject", "ToBlackPlane", "ToMinimap", "ToMesh", "ToEventMesh", "ToRoad", "TrackContainer",
  "TontrollerGroup", "KartSequence", "CharSequence",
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

}  // namespace one_s

namespace {

std::optional<one_s::Class> root_class(ByteView head) {
  Cursor in({}, head);
  if (head.size() < 8 || in.u16("marker") != one_s::kNewObject) return std::nullopt;
  return one_s::class_with_stamp(in.u32("stamp"));
}

bool holds_scene(one_s::Class root) { return root == one_s::Class::TrackContainer || one_s::is_node(root); }

Facts describe(const Source& source, const ReadOptions& /*options*/) {
  const one_s::Document document = one_s::read(source.read_all(), source.name());
  return {{"root_class", std::string(name_of(document.root->type))},
          {"objects", as_fact(document.objects)},
          {"fields", as_fact(document.fields)}};
}

}  // namespace

const Format kOneSFormat{
    .name = "1S",
    .detect =
        [](const Probe& probe) {
          const auto root = root_class(probe.head);
          return root && holds_scene(*root);
        },
    .own_extensions = "1s",
    .import = import_one_s,
    .locate = locate_companions,
    .describe = describe,
};

const Format kOneSClipFormat{
    .name = "1S animation clip",
    .detect = [](const Probe& probe) { return root_class(probe.head).has_value(); },
    .describe = describe,
};

}  // namespace paddock::kartrider
