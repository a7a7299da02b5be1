#include "paddock/formats/gltf/gltf_scene.h"

#include <algorithm>
#include <utility>
#include "paddock/formats/gltf/gltf_attachments.h"
#include "paddock/formats/gltf/gltf_colliders.h"
#include "paddock/formats/gltf/gltf_collision.h"
#include "paddock/formats/gltf/gltf_course.h"
#include "paddock/formats/gltf/gltf_provenance.h"
#include "paddock/formats/gltf/gltf_rails.h"
#include "paddock/formats/gltf/gltf_settings.h"
#include "paddock/formats/gltf/gltf_unread.h"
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
        materials_(file_, importer, settings_),
        surfaces_(file_, importer, materials_),
        colliders_(file_, materials_, surfaces_, scene_) {}

  void build() {
    scene_.rule_set = "gltf";
    add_nodes();
    add_skinned_meshes();
    settle_meshes(scene_);
    add_undrawn_faces();
    for (std::size_t i = 0; i < objects_.size(); ++i) {
      const Object& object = objects_[i];
      if (placed_[i] != kNoIndex) colliders_.add(object, placed_[i]);
      warn_of_names_that_count(object, placed_[i] != kNoIndex);
      if (object.purpose == Purpose::marker) add_marker(object);
      // An export that lists its undrawn faces has the triggers among them.
      if (object.purpose == Purpose::trigger && object.mesh >= 0 && !lists_undrawn_faces())
        add_stated_faces(scene_, named_node(object), surfaces_.triangles_of(object.mesh, object.world),
                         {.role = Role::trigger});
    }
    try {
      // The faces of all instances are about to be walked, so their number is checked first.
      validate(scene_);
      add_collision_meshes(objects_, materials_.with_exported_tags(), surfaces_, scene_);
      scene_.rails = read_rails(objects_, file_, surfaces_, scene_.warnings);
      scene_.course = read_course(objects_, surfaces_, colliders_, scene_.warnings);
    } catch (const Error& error) {
      file_.fail(error.cause());
    }
    name_gates();
    counterparts_.materials = materials_.counterparts();
    add_animations(file_, counterparts_, scene_);
    apply_settings(settings_, file_, importer_);
    scene_.extras =
        file_.extras_of(file_.raw("scenes", std::max(file_.model().defaultScene, 0)), extra::Holder::scene).foreign;
    scene_.credits = credits_of(file_);
    read_provenance(file_, objects_, settings_, scene_);
    warn_of_what_is_unread(file_, scene_.warnings);
  }

 private:
  bool lists_undrawn_faces() const { return file_.is_paddocks() && flag_of(member(settings_, "has_every_face")); }

  bool has_faces(const Object& object) {
    const bool is_a_gates = object.purpose == Purpose::gate || object.purpose == Purpose::gate_part;
    return object.mesh >= 0 && (object.keeps_faces || (is_a_gates && surfaces_.has_gate_material(object.mesh)));
  }

  /// Its author may know nothing of Paddock's names.
  void warn_of_names_that_count(const Object& object, bool is_placed) {
    const Object& named = object.purpose == Purpose::gate_part ? objects_[object.parent] : object;
    const std::string& name = named.name.base;
    if (!object.foreign_extras.empty() && !is_placed && object.purpose != Purpose::marker &&
        object.purpose != Purpose::collision)
      scene_.warnings.add("the extras of these are not kept", name);
    if (object.mesh < 0 || !named.extras.is_null() || !named.name.tags.empty()) return;
    // The add-on for Blender makes gates with no material.
    const bool may_be_the_addons = file_.origin() != Origin::foreign && name.starts_with("gate");
    if (named.purpose == Purpose::gate && !has_faces(object) &&
        !surfaces_.looks_like_a_gate(object.mesh, may_be_the_addons))
      scene_.warnings.add(
          "by their names, these meshes are gates and are not drawn; add [hidden] if that is meant, or [drawn]", name);
    const bool is_from_an_export = std::ranges::count(kTagNames, name.substr(0, name.find(' '))) > 0;
    if (named.purpose == Purpose::collision && !is_from_an_export)
      scene_.warnings.add("the meshes under \"collision\" are solid and are not drawn; add [hidden] if that is meant",
                          name);
    if (named.purpose == Purpose::route_point || named.purpose == Purpose::grid)
      scene_.warnings.add("by their names, these meshes also mark places of the course; rename them, or use empties",
                          name);
  }

  static Node named_node(const Object& object) {
    const Value name = member(object.extras, extra::kSourceName);
    // In an export for editing, the name may have been changed since.
    const auto is_as_exported = [&] {
      const std::string was = plain_name(text_of(name)), is = plain_name(object.name.base);
      return was == is || (object.purpose == Purpose::marker && !is.empty() && was.starts_with(is));
    };
    const bool has_source_name =
        name.is_string() && (!flag_of(member(object.extras, extra::kEditable)) || is_as_exported());
    return {.name = has_source_name ? text_of(name) : object.name.base,
            .attributes = attributes_of(member(object.extras, extra::kAttributes)),
            .extras = object.foreign_extras};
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
      if (object.purpose == Purpose::marker) node = {node.name};
      if (const std::string* marker = find_attribute(object.name.tags, kModelOfAttribute))
        set_attribute(node.attributes, kModelOfAttribute, *marker);
      node.parent = object.parent == kNoIndex ? kNoIndex : placed_[object.parent];
      node.transform = object.transform;
      if (const Value visible = member(extension_in(file_.raw("nodes", object.node), "KHR_node_visibility"), "visible");
          !visible.is_null())
        node.dormant = !flag_of(visible) && !object.is_instance;
      if (flag_of(member(object.extras, extra::kSwitched)))
        node.dormant = std::exchange(node.transform.scale, vec3(1)).x < 0.5F;
      const auto* const mode = std::ranges::find(kBillboardNames, text_of(member(object.extras, extra::kBillboard)));
      node.billboard = static_cast<Billboard>((mode - kBillboardNames.begin()) % kBillboardNames.size());
      Index index = append(scene_.nodes, node);
      if (!object.is_instance) counterparts_.nodes.emplace(object.node, index);
      if (object.inner) index = append(scene_.nodes, Node{node.name, index, {.rotation = *object.inner}});
      if (has_faces(object) && skin_of(object).is_null()) scene_.nodes[index].mesh = mesh_of(object, {});
      if (!object.is_instance) attach_to_node(file_, object, index, scene_);
      placed_[i] = index;
    }
  }

  Value skin_of(const Object& object) const {
    return file_.raw("skins", index_of(member(file_.raw("nodes", object.node), "skin")));
  }

  Index mesh_of(const Object& object, std::vector<Bone> bones) {
    const Index index = surfaces_.mesh_for(object.mesh, Colliders::tags_of_faces(object), bones.size());
    if (index == kNoIndex) return index;
    Mesh& mesh = scene_.meshes[index];
    mesh.bones = std::move(bones);
    const Value own = member(file_.raw("nodes", object.node), "weights");
    const Value of_mesh = member(file_.raw("meshes", object.mesh), "weights"), weights = own.is_null() ? of_mesh : own;
    for (std::size_t i = 0; i < mesh.weights.size(); ++i) mesh.weights[i] = number_of(item(weights, i));
    counterparts_.meshes.emplace(object.node, index);
    return index;
  }

  /// None if a joint is not in the scene.
  std::vector<Bone> bones_of(Value skin, const std::map<Index, Index>& nodes) {
    const std::vector<Value> joints = items(member(skin, "joints"));
    file_.count_elements(16 * joints.size());
    const Value accessor = member(skin, "inverseBindMatrices");
    const std::vector<dmat4> matrices =
        accessor.is_null() ? std::vector(joints.size(), dmat4(1)) : file_.matrices(accessor);
    // The writer finds that again.
    member(skin, "skeleton");
    if (matrices.size() < joints.size()) file_.fail("a skin has fewer matrices than joints");
    std::vector<Bone> bones;
    for (const Value joint : joints) {
      const auto node = nodes.find(index_of(joint));
      if (node == nodes.end()) return {};
      bones.push_back({node->second, matrices[bones.size()]});
    }
    return bones;
  }

  /// Their bones may come later in the tree. Only those place them, so each needs a node that stands nowhere.
  void add_skinned_meshes() {
    if (peek(file_.root(), "skins").is_null()) return;
    std::map<Index, Index> nodes;
    for (std::size_t i = 0; i < objects_.size(); ++i) {
      if (placed_[i] != kNoIndex && !objects_[i].is_instance) nodes.emplace(objects_[i].node, placed_[i]);
    }
    for (std::size_t i = 0; i < objects_.size(); ++i) {
      const Object& object = objects_[i];
      if (placed_[i] == kNoIndex || !has_faces(object) || skin_of(object).is_null()) continue;
      const std::vector<Bone> bones = bones_of(skin_of(object), nodes);
      if (bones.empty())
        scene_.warnings.add("skins whose joints are not in the scene are left in the bind pose", object.name.base);
      const Node& own = scene_.nodes[placed_[i]];
      const bool keeps_node = bones.empty() || (own.parent == kNoIndex && own.transform == Transform());
      const Index node =
          keeps_node ? placed_[i] : append(scene_.nodes, Node{.name = own.name, .attributes = own.attributes});
      const Index mesh = scene_.nodes[node].mesh = mesh_of(object, bones);
      // The node that is left behind does not place the mesh, but it does say which side of a face is its front.
      if (keeps_node || mesh == kNoIndex || !mirrors(object.world)) continue;
      for (Primitive& primitive : scene_.meshes[mesh].primitives) {
        for (Face& face : primitive.faces) std::swap(face[1], face[2]);
      }
    }
  }

  /// Meshes in world space that no node shows.
  void add_undrawn_faces() {
    if (!lists_undrawn_faces()) return;
    for (const Value listed : items(member(settings_, "undrawn"))) {
      scene_.nodes.push_back(
          {.name = text_of(member(listed, "name")),
           .mesh = surfaces_.mesh_for(index_of(member(listed, "mesh")), {}),
           .attributes = attributes_of(member(listed, "attributes")),
           .extras = member(listed, extra::kForeign).is_object() ? member(listed, extra::kForeign).json().dump() : ""});
    }
  }

  void add_marker(const Object& object) {
    Node named = named_node(object);
    const std::string kind = attribute_or_empty(object.name.tags, "marker");
    scene_.markers.push_back(
        {std::move(named.name), kind.empty() ? "dummy" : kind, pose_of(object), std::move(named.attributes),
         lists_undrawn_faces() && flag_of(member(object.extras, extra::kFromFaces)), std::move(named.extras)});
  }

  /// A gate that is made of a level's own faces has their material's name.
  void name_gates() {
    if (!scene_.course) return;
    std::multimap<std::vector<double>, Index> gates;
    for (std::size_t i = 0; i < objects_.size(); ++i) {
      if (objects_[i].purpose != Purpose::gate) continue;
      const Index node = placed_[objects_[i].parts.empty() ? i : objects_[i].parts.front()];
      gates.emplace(objects_[i].numbers,
                    node == kNoIndex || objects_[i].keeps_faces ? kNoIndex : scene_.nodes[node].mesh);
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
  Materials materials_;
  Surfaces surfaces_;
  Colliders colliders_;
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
  const Value settings = member(item(member(json, "scenes"), 0), "extras");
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
