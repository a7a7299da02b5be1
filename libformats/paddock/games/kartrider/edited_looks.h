#pragma once

#include <map>

#include "paddock/games/kartrider/one_s_scene.h"
#include "paddock/scene/verdict.h"

namespace paddock::kartrider {

/// All that a `.1s` can say of a face besides its corners.
struct Look {
  std::string texture;  ///< Empty for none.
  std::string surface, sound, material_class;
  bool solid = false, drawn = true, double_sided = false;
  AlphaMode alpha_mode = AlphaMode::opaque;
  std::array<int, 4> colour{};

  auto operator<=>(const Look&) const = default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 misreads it.
};

/// Finds the render properties for the faces of an edited track: the original's where one has the same look, and new
/// ones otherwise.
class Looks {
 public:
  /// New properties go into `document`.
  Looks(const ClassifiedScene& original, const BuiltScene& built, const Scene& edited, one_s::Document& document,
        Warnings& warnings);

  Look of_original(const FaceGroup& group) const;
  Look of_edited(const FaceGroup& group) const;
  /// `own` is the visit that the faces take the place of, if there is one.
  one_s::Properties properties_for(const Look& look, const Visit* own);
  /// The textures whose pixels are not the game's.
  const std::vector<NamedBytes>& new_textures() const { return new_textures_; }

 private:
  void name_textures();
  one_s::Properties derive(const Look& look, const Look& from, one_s::Properties properties);
  const XmlElement* road_xml(const Look& look, const Look& from, const XmlElement* old);

  const Scene& original_;
  const Scene& edited_;
  one_s::Document& document_;
  Warnings& warnings_;
  std::vector<std::string> texture_names_;  ///< In the game, for each edited material.
  std::vector<NamedBytes> new_textures_;
  std::map<Look, one_s::Properties> known_;
  std::multimap<Index, Look> looks_of_nodes_;
};

}  // namespace paddock::kartrider
