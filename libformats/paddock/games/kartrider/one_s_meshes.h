#pragma once

#include <map>
#include <tuple>

#include "paddock/formats/one_s/one_s.h"
#include "paddock/games/kartrider/one_s_animation.h"
#include "paddock/import/importer.h"

namespace paddock::kartrider {

/// The `road` tag that makes geometry under these properties solid, or null.
const XmlElement* road_tag(const one_s::Properties& properties);

/// Without its picture and its motion.
Material make_material(const one_s::Properties& properties);

// How properties change what stored vertices mean.
bool shows_vertex_colors(const one_s::Properties& properties);
bool flips_v(const one_s::Properties& properties);
/// The game takes a face's front from its corners in world space, whereas a Scene reverses faces under a mirror.
bool reverses_faces(const one_s::Properties& properties, bool mirrored);

/// Turns a node's geometry and effective properties into a mesh and material, each made once however often it is used.
class OneSMeshes {
 public:
  /// `texture_kind` is what the importer is asked for.
  OneSMeshes(Importer& importer, Animator& animator, std::string texture_kind)
      : importer_(importer), animator_(animator), texture_kind_(std::move(texture_kind)) {}

  /// kNoIndex for a node with no triangles. `mirrored` says that the node's world transform is. With `bones`, the mesh
  /// is the node's alone, and follows them.
  Index mesh_for(const one_s::Node& node, const one_s::Properties& properties, bool mirrored,
                 std::vector<Bone> bones = {});

 private:
  Index make_mesh(const one_s::Node& node, const one_s::Properties& properties, bool mirrored, std::vector<Bone> bones);
  Index material_for(const one_s::Properties& properties);

  Importer& importer_;
  Animator& animator_;
  std::string texture_kind_;
  std::vector<Index> still_materials_;
  std::map<one_s::Properties, Index> materials_;
  std::map<std::tuple<const void*, one_s::Class, one_s::Properties, bool>, Index> meshes_;
  std::size_t vertices_ = 0;
};

}  // namespace paddock::kartrider
