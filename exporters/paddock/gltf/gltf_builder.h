#pragma once

#include <tiny_gltf.h>

#include <map>
#include <span>
#include <unordered_map>

#include "paddock/formats/gltf_names/names.h"
#include "paddock/gltf/gltf.h"
#include "paddock/gltf/gltf_json.h"
#include "paddock/text/json.h"

namespace paddock {

namespace extra = gltf::extra;
namespace node_role = gltf::node_role;

/// Stand in for a parent's index.
constexpr int kRootOfMainScene = -1;
constexpr int kRootOfHiddenScene = -2;

/// glTF aligns data to four bytes.
constexpr std::size_t padded(std::size_t size) { return (size + 3) / 4 * 4; }

/// Leaves out nulls and empty lists and objects.
tinygltf::Value to_value(const Json& json);

/// Adds another program's properties to Paddock's own. Those that have one of its keys go under extra::kForeign.
Json with_foreign(Json own, const Extras& foreign, extra::Holder holder);
/// Null unless it is an object within the limits. A pack may hold anything.
nlohmann::json parsed_extras(const Extras& extras);

/// A name that Godot's importer will not take for an instruction, as it does `Ferris_Wheel01` and `door-col`.
std::string defused_name(std::string name);

/// The glTF being made, and the bookkeeping that every part of the exporter shares.
class GltfBuilder : public GltfDocument {
 public:
  /// Floats, `components` to an element. Bounds are written only where `bounded`.
  int add_floats(std::span<const float> values, int components, int target, bool bounded = false);
  /// Geometry alone. Texture coordinates are written if `textured`, as zeros where there are none.
  tinygltf::Primitive add_primitive(const Primitive& primitive, bool textured);
  int add_mesh(const std::string& name, std::vector<tinygltf::Primitive> primitives);
  /// Their nodes must be in `main_nodes`.
  int add_skin(const std::vector<Bone>& bones, Index root);
  /// `name` is used as it is.
  int add_node(const std::string& name, int parent, const Json& extras, const Transform& transform = {});
  /// The top-level node of that name, which is made on first use.
  int group(const std::string& name);
  /// A flat colour from the legend.
  int legend_material(const std::string& name, double opacity, const Json& extras = {});
  int add_bare_mesh(const std::string& name, std::span<const Triangle> triangles, int material = -1);
  /// From each even one of `ends` to the next, in a colour from the legend.
  int add_line_mesh(const std::string& name, std::span<const vec3> ends, const std::string& legend);
  /// `purpose` is "collider" or "trigger".
  void attach_shape(int node, const char* purpose, const char* type, const Json& shape, const Json& motion = {});
  int image(const ImagePtr& source);
  /// Lists the extension as used, and returns its name.
  const char* use(const char* extension);

  Bytes buffer;
  std::vector<ImagePtr> images;
  std::vector<int> main_nodes;    ///< Each Scene node's index in the main scene, or -1.
  std::map<Index, int> switches;  ///< For a Scene node, the node that is scaled to nothing to hide it.
  std::map<Index, std::vector<std::pair<Index, int>>>
      frame_nodes;  ///< For a material, the nodes that show one of its frames each.
  Json shapes = Json::array();
  Json undrawn = Json::array();  ///< The meshes of the faces that no node shows.
  /// Theirs. Blender 4.2 and 4.3 fail on a file with KHR_animation_pointer if `materials` has one that no node uses.
  Json undrawn_materials = Json::array();

 private:
  struct StoredArray {
    std::array<int, 5> kind{};
    std::size_t offset = 0, size = 0;
    int accessor = 0;
  };

  std::unordered_map<std::uint64_t, StoredArray> arrays_;  ///< By hash.
  std::map<std::string, int> groups_;
  std::map<std::pair<std::string, double>, int> legend_materials_;

  std::vector<std::vector<Bone>> skins_;

  void add_deformation(const Primitive& primitive, tinygltf::Primitive& result);
  int add_accessor(ByteView bytes, int target, GltfAccessor accessor);
};

class MaterialWriter;

/// The hierarchy with its drawn faces and cameras, and the second scene. In the editable form, it has every
/// face but those that a gate carries.
void add_visuals(GltfBuilder& gltf, MaterialWriter& materials, const ClassifiedScene& classified, CollisionForm form);
/// It comes after add_visuals().
void add_animations(GltfBuilder& gltf, const MaterialWriter& materials, const Scene& scene);

/// Collision, rigid bodies, triggers and markers. It comes after add_visuals().
void add_gameplay(GltfBuilder& gltf, const ClassifiedScene& classified, CollisionForm form);
void add_course(GltfBuilder& gltf, MaterialWriter& materials, const ClassifiedScene& classified, CollisionForm form);
void add_rails(GltfBuilder& gltf, const Scene& scene, CollisionForm form);
/// What holds for the whole scene, on the scene and on a node, which more programs keep.
void add_settings(GltfBuilder& gltf, const ClassifiedScene& classified, CollisionForm form);

/// The faces that each gate of the course was made from; null for a gate that the game gave as such.
std::vector<const FaceGroup*> faces_of_gates(const ClassifiedScene& classified);

}  // namespace paddock
