#include "paddock/formats/gltf/gltf_scene.h"

#include <algorithm>
#include <utility>
#include "paddock/formats/gltf/gltf_attachments.h"
#include "paddock/formats/gltf/gltf_collision.h"
#include "paddock/formats/gltf/gltf_course.h"
#include "paddock/formats/gltf/gltf_provenance.h"
#include "paddock/formats/gltf/gltf_settings.h"
#include "paddock/io/cursor.h"
#include "paddock/passes/pose.h"
#include "paddock/scene/transform.h"
#include "paddock/scene/validate.h"

namespace paddock::gltf {
namespace {

class SceneBuilder {
 public:
  explicit SceneBuilder(Importer& importer)
      : importer_(importer),
        scene_(importer.scene()),
        file_(importer),
        objects_(list_objects(file_, scene_.warnings)),
        settings_(find_settings(file_, objects_)),
        surfaces_(file_, importer, !settings_.is_null()) {}

  void build() {
    scene_.rule_set = "gltf";
    add_nodes();
    add_skinned_meshes();
    settle_meshes(scene_);
    add_undrawn_faces();
    for (const Object& object : objects_) {
      if (object.purpose == Purpose::marker) add_marker(object);
      // An export that lists its undrawn faces has the triggers among them.
      if (object.purpose == Purpose::trigger && object.mesh >= 0 && !lists_undrawn_faces())
        add_stated_faces(scene_, named_node(object), surfaces_.triangles_of(object.mesh, object.world),
                         {.role = Role::trigger});
    }
    try {
      // The faces of all instances are about to be walked, so their number is checked first.
      validate(scene_);
      add_collision_meshes(objects_, surfaces_, scene_);
      scene_.course = read_course(objects_, surfaces_, scene_.warnings);
    } catch (const Error& error) {
      file_.fail(error.cause());
    }
    name_gates();
    counterparts_.materials = surfaces_.made_materials();
    add_animations(file_, counterparts_, scene_);
    apply_settings(settings_, file_, importer_);
    read_provenance(file_, objects_, settings_, scene_);
  }

 private:
  bool lists_undrawn_faces() const { return file_.is_paddocks() && flag_of(member(settings_, "has_every_face")); }

  bool has_faces(const Object& object) {
    return object.mesh >= 0 && (object.purpose == Purpose::plain ||
                                (object.purpose == Purpose::gate && surfaces_.has_gate_material(object.mesh)));
  }

  static Node named_node(const Object& object) {
    const Json& name = member(*object.extras, extra::kSourceName);
    // In an export for editing, the name may have been changed since.
    const auto is_as_exported = [&] {
      const std::string was = plain_name(text_of(name)), is = plain_name(object.name.base);
      return was == is || (object.purpose == Purpose::marker && !is.empty() && was.starts_with(is));
    };
    const bool has_source_name =
        name.is_string() && (!flag_of(member(*object.extras, extra::kEditable)) || is_as_exported());
    return {.name = has_source_name ? text_of(name) : object.name.base,
            .attributes = attributes_of(member(*object.extras, extra::kAttributes))};
  }

  /// Objects that stand for the course or for settings become nodes only if something else hangs from them.
  void add_nodes() {
    std::vector<bool> needed(objects_.size());
    for (std::size_t i = objects_.size(); i-- > 0;) {
      needed[i] = needed[i] || objects_[i].purpose == Purpose::plain || has_faces(objects_[i]);
      if (needed[i] && objects_[i].parent != kNoIndex) needed[objects_[i].parent] = true;
    }
    placed_.assign(objects_.size(), kNoIndex);
    for (std::size_t i = 0; i < objects_.size(); ++i) {
      if (!needed[i]) continue;
      const Object& object = objects_[i];
      Node node = named_node(object);
      if (object.purpose == Purpose::marker) node.attributes.clear();
      if (const std::string* marker = find_attribute(object.name.tags, kModelOfAttribute))
        set_attribute(node.attributes, kModelOfAttribute, *marker);
      node.parent = object.parent == kNoIndex ? kNoIndex : placed_[object.parent];
      const std::optional<quat> inner = set_transform(object, node.transform);
      if (flag_of(member(*object.extras, extra::kSwitched)))
        node.dormant = std::exchange(node.transform.scale, vec3(1)).x < 0.5F;
      const auto* const mode = std::ranges::find(kBillboardNames, text_of(member(*object.extras, extra::kBillboard)));
      node.billboard = static_cast<Billboard>((mode - kBillboardNames.begin()) % kBillboardNames.size());
      Index index = append(scene_.nodes, node);
      counterparts_.nodes.emplace(object.node, index);
      if (inner) index = append(scene_.nodes, Node{node.name, index, {.rotation = *inner}});
      if (has_faces(object) && skin_of(object).is_null()) scene_.nodes[index].mesh = mesh_of(object, {});
      attach_to_node(file_, object.node, index, scene_);
      placed_[i] = index;
    }
  }

  const Json& skin_of(const Object& object) const {
    return file_.raw("skins", index_of(member(file_.raw("nodes", object.node), "skin")));
  }

  Index mesh_of(const Object& object, std::vector<Bone> bones) {
    const Index index = surfaces_.mesh_for(object.mesh, object.inherited_tags, bones.size());
    if (index == kNoIndex) return index;
    Mesh& mesh = scene_.meshes[index];
    mesh.bones = std::move(bones);
    const Json& own = member(file_.raw("nodes", object.node), "weights");
    const Json& weights = own.is_null() ? member(file_.raw("meshes", object.mesh), "weights") : own;
    for (std::size_t i = 0; i < mesh.weights.size(); ++i) mesh.weights[i] = number_of(item(weights, i));
    counterparts_.meshes.emplace(object.node, index);
    return index;
  }

  /// None if a joint is not in the scene.
  std::vector<Bone> bones_of(const Json& skin, const std::map<Index, Index>& nodes) {
    const Json::array_t& joints = items(member(skin, "joints"));
    file_.count_elements(16 * joints.size());
    const Json& accessor = member(skin, "inverseBindMatrices");
    const std::vector<dmat4> matrices = accessor.is_null() ? std::vector(joints.size(), dmat4(1))
                                                           : file_.matrices(static_cast<int>(index_of(accessor)));
    if (matrices.size() < joints.size()) file_.fail("a skin has fewer matrices than joints");
    std::vector<Bone> bones;
    for (const Json& joint : joints) {
      const auto node = nodes.find(index_of(joint));
      if (node == nodes.end()) return {};
      bones.push_back({node->second, matrices[bones.size()]});
    }
    return bones;
  }

  /// Their bones may come later in the tree. Only those place them, so each needs a node that stands nowhere.
  void add_skinned_meshes() {
    if (member(file_.json(), "skins").is_null()) return;
    std::map<Index, Index> nodes;
    for (std::size_t i = 0; i < objects_.size(); ++i) {
      if (placed_[i] != kNoIndex) nodes.emplace(objects_[i].node, placed_[i]);
    }
    for (std::size_t i = 0; i < objects_.size(); ++i) {
      const Object& object = objects_[i];
      if (placed_[i] == kNoIndex || !has_faces(object) || skin_of(object).is_null()) continue;
      const std::vector<Bone> bones = bones_of(skin_of(object), nodes);
      if (bones.empty())
        scene_.warnings.add("skins whose joints are not in the scene are left in the bind pose", object.name.base);
      const Node& own = scene_.nodes[placed_[i]];
      const bool keeps_node = bones.empty() || (own.parent == kNoIndex && own.transform == Transform());
      const Index node = keeps_node ? placed_[i] : append(scene_.nodes, named_node(object));
      const Index mesh = scene_.nodes[node].mesh = mesh_of(object, bones);
      // The node that is left behind does not place the mesh, but it does say which side of a face is its front.
      if (keeps_node || mesh == kNoIndex || !mirrors(object.world)) continue;
      for (Primitive& primitive : scene_.meshes[mesh].primitives) {
        for (Face& face : primitive.faces) std::swap(face[1], face[2]);
      }
    }
  }

  /// A matrix with a shear needs a second node, whose rotation is returned.
  std::optional<quat> set_transform(const Object& object, Transform& transform) const {
    const Json& json = file_.raw("nodes", object.node);
    std::optional<quat> inner;
    if (items(member(json, "matrix")).size() == 16) {
      const SplitBasis basis = split_basis(dmat3(object.local));
      transform = basis.outer;
      inner = basis.inner;
    } else {
      const Json& turn = member(json, "rotation");
      const quat rotation(number_of(item(turn, 3), 1), vector_of(turn));
      transform.rotation =
          std::abs(glm::length(rotation) - 1) < 1e-6F ? rotation : quat(glm::normalize(glm::dquat(rotation)));
      transform.scale = vector_of(member(json, "scale"), vec3(1));
    }
    transform.translation = object.local[3];
    return inner;
  }

  /// Meshes in world space that no node shows.
  void add_undrawn_faces() {
    if (!lists_undrawn_faces()) return;
    for (const Json& listed : items(member(settings_, "undrawn"))) {
      scene_.nodes.push_back({.name = text_of(member(listed, "name")),
                              .mesh = surfaces_.mesh_for(index_of(member(listed, "mesh")), {}),
                              .attributes = attributes_of(member(listed, "attributes"))});
    }
  }

  void add_marker(const Object& object) {
    Node named = named_node(object);
    const std::string kind = attribute_or_empty(object.name.tags, "marker");
    scene_.markers.push_back({std::move(named.name), kind.empty() ? "dummy" : kind, pose_of(object),
                              std::move(named.attributes),
                              lists_undrawn_faces() && flag_of(member(*object.extras, extra::kFromFaces))});
  }

  /// A gate that is made of a level's own faces has their material's name.
  void name_gates() {
    if (!scene_.course) return;
    std::multimap<std::vector<double>, Index> gates;
    for (std::size_t i = 0; i < objects_.size(); ++i) {
      if (objects_[i].purpose == Purpose::gate)
        gates.emplace(objects_[i].numbers, placed_[i] == kNoIndex ? kNoIndex : scene_.nodes[placed_[i]].mesh);
    }
    auto section = scene_.course->sections.begin();
    for (const auto& [numbers, mesh] : gates) {
      if (mesh != kNoIndex) section->name = scene_.materials[scene_.meshes[mesh].primitives[0].material].name;
      ++section;
    }
  }

  Importer& importer_;
  Scene& scene_;
  GltfFile file_;
  std::vector<Object> objects_;
  Json settings_;
  Surfaces surfaces_;
  std::vector<Index> placed_;  ///< Each object's node in the scene.
  Counterparts counterparts_;
};

bool detect(const Probe& probe) {
  return starts_with(probe.head, "glTF") ||
         (extension_of(probe.name) == "gltf" && trim(decode_ascii_of(probe.head)).starts_with('{'));
}

std::vector<ScenePart> scenes_in(const File& file, const ReadOptions& /*options*/) {
  const Json json = read_json(*file.open());
  if (!has_own_mark(json)) return {ScenePart()};
  const Json& settings = member(item(member(json, "scenes"), 0), "extras");
  const bool is_sky = text_of(member(settings, "kind")) == "sky";
  return {{.sky = text_of(member(settings, "sky")),
           .kind = is_sky ? std::optional(SceneKind::sky) : std::nullopt,
           .copy_of = text_of(member(settings, "id")),
           .menu = menu_in(settings)}};
}

}  // namespace

const Format kFormat{
    .name = "glTF",
    .detect = detect,
    .shared_extensions = "glb gltf",
    .import = [](Importer& importer) { SceneBuilder(importer).build(); },
    .locate = [](const File& file, std::string_view /*part*/, const ReadOptions&) -> Locator {
      return [&file](std::string_view /*kind*/, std::string_view uri) { return locate_uri(file, uri); };
    },
    .scenes_in = scenes_in,
};

}  // namespace paddock::gltf
