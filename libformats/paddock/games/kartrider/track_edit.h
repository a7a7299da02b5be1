#pragma once

#include "paddock/games/kartrider/one_s_scene.h"
#include "paddock/import/scene_edits.h"
#include "paddock/restore/lineage.h"
#include "paddock/scene/fingerprints.h"

namespace paddock::kartrider {

/// The game's rules take faces with this texture for hidden.
constexpr std::string_view kInvisibleTexture = "transparency";

/// What the steps of apply_track_edits() share. Each writes its part of `wanted` into the document, and restates it in
/// the game's own terms. It leaves alone what it cannot write, so that reading the result back finds it missing.
struct TrackEdit {
  Importer& importer;
  const EditContext& context;
  one_s::Document& document;  ///< New objects go into it.
  const BuiltScene& built;
  const SceneObjects& original;
  const Lineage& lineage;
  AppliedEdits& result;
  bool is_new = false;  ///< The game lacks the file, and the document is only what it starts from.

  Scene& wanted() const { return result.expected.scene; }
  Subject loss(std::string kind, std::string name = {}) const {
    return {result.losses, std::move(kind), std::move(name)};
  }
  /// Whether the user has left alone what has this fingerprint. An export of 0.2.0 does not say.
  bool was_exported(std::uint32_t fingerprint) const { return wanted().provenance.was_exported(fingerprint); }
};

/// The game has no place for custom properties, tangents or credits, and shows nothing of them.
void drop_editors_data(const TrackEdit& edit);

/// Solid faces count only between 0 and this, along the game's x and y.
constexpr float kSquareSide = 2000;

/// In the game's axes, from the Scene's.
vec3 to_z_up(vec3 v);
one_s::Placement placement_of(const Transform& transform);
Bounds box_to_z_up(const Bounds& bounds);
/// For a matrix, which may shear. Throws Error if it is not finite.
one_s::Placement placement_of(const dmat4& matrix);
/// In the Scene's axes.
dmat4 scene_matrix(const one_s::Placement& place);

/// The opposite of flatten(): `xml`, which may be null, with these attributes on its children. It is `xml` itself if
/// that has them already. A name without a dot has no place there.
const XmlElement* with_attributes(const XmlElement* xml, const Attributes& attributes, one_s::Document& document);

/// A ToMinimap with this frame.
one_s::TrackObject with_frame(one_s::TrackObject object, const Minimap& frame);

/// The file from which a track, a sky or a kart was exported, if the game at `root` has it.
const File* exported_file(const Folder& root, const Scene& scene);

/// Made if there is none.
XmlElement& child_named(XmlElement& parent, std::string_view name);
/// Keeps its place among the others.
void put_attribute(XmlElement& element, std::string_view name, std::string value);

}  // namespace paddock::kartrider
