#pragma once

#include "paddock/games/kartrider/edited_motion.h"
#include "paddock/games/kartrider/track_edit.h"

namespace paddock::kartrider {

/// What some faces need of their properties beyond their material.
struct FaceNeeds {
  std::optional<bool> road_tag;  ///< Nothing where the tag does not decide whether they are solid.
  bool has_colors = false;

  auto operator<=>(const FaceNeeds&) const = default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 misreads it.
};

/// Finds the render properties for the materials of an edited scene. It starts from those of the original's material,
/// and replaces only the ones that would be read as something else.
class PropertyWriter {
 public:
  PropertyWriter(const TrackEdit& edit, const Timeline& timeline);

  /// `own` is what the faces had before, or null.
  one_s::Properties properties_for(Index material, FaceNeeds needs, const Visit* own);
  /// What a node must have itself, to end up with `wanted`. It keeps `own` if that will do.
  one_s::Properties own_properties(const one_s::Properties& wanted, const one_s::Properties& own,
                                   const one_s::Properties& inherited);

 private:
  one_s::Properties derive(Index index, FaceNeeds needs, one_s::Properties properties);
  bool moves_as_before(Index material, ChannelPath first, ChannelPath last) const;
  void set_color(Index material, one_s::Properties& properties, one_s::TexProperty& texture);
  const XmlElement* with_road_tag(const XmlElement* xml, const Material& material, bool has_tag);

  const TrackEdit& edit_;
  const Timeline& timeline_;
  ControllerWriter controllers_;
  std::map<Index, one_s::Properties> of_original_materials_;
  std::map<std::tuple<Index, FaceNeeds, one_s::Properties>, one_s::Properties> derived_;
  one_s::Properties defaults_;
};

}  // namespace paddock::kartrider
