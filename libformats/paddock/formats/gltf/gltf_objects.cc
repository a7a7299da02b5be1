#include "paddock/formats/gltf/gltf_objects.h"

#include <algorithm>
#include <set>

#include "paddock/scene/transform.h"

namespace paddock::gltf {
namespace {

/// The scale of a node that `is_switched` only says whether it is visible.
dmat4 local_matrix(const tinygltf::Node& node, bool is_switched) {
  dmat4 matrix(1);
  if (node.matrix.size() == 16) {
    for (int i = 0; i < 16; ++i) matrix[i / 4][i % 4] = i % 4 == 3 ? matrix[i / 4][3] : node.matrix[i];
    return matrix;
  }
  const std::vector<double>&t = node.translation, &r = node.rotation, &s = node.scale;
  if (r.size() == 4) matrix = glm::mat4_cast(glm::normalize(glm::dquat(r[3], r[0], r[1], r[2])));
  for (int axis = 0; axis < 3 && s.size() == 3 && !is_switched; ++axis) matrix[axis] *= s[axis];
  if (t.size() == 3) matrix[3] = {t[0], t[1], t[2], 1};
  return matrix;
}

NodeClues clues_of(const tinygltf::Node& node, const Json& extras, const Identity* parent) {
  return {.name = node.name,
          .has_mesh = node.mesh >= 0,
          .parent = parent,
          .role = text_of(member(extras, extra::kRole)),
          .group = text_of(member(extras, extra::kGroup)),
          .marker = text_of(member(extras, extra::kMarker)),
          .is_editable = flag_of(member(extras, extra::kEditable)),
          .has_slot = !member(extras, extra::kSlot).is_null()};
}

class ObjectLister {
 public:
  ObjectLister(const GltfFile& file, Warnings& warnings) : file_(file), warnings_(warnings) {}

  void add(int index, Index parent, std::size_t depth) {
    if (depth > limits::kNesting || objects.size() == limits::kNodes)
      file_.fail(fmt::format("it is past the limit of {} nodes or {} levels, or a node is its own ancestor",
                             limits::kNodes, limits::kNesting));
    const tinygltf::Node& node = file_.at(file_.model().nodes, index, "node");
    const Json& extras = member(file_.raw("nodes", index), "extras");
    // The material lists its frames, so the copies that show them are not needed.
    if (file_.is_paddocks() && text_of(member(extras, extra::kRole)) == node_role::kFrame) return;
    Object object;
    object.node = static_cast<Index>(index);
    object.parent = parent;
    object.local = local_matrix(node, flag_of(member(extras, extra::kSwitched)));
    object.extras = &extras;
    object.mesh = node.mesh;
    const Object* above = parent == kNoIndex ? nullptr : &objects[parent];
    object.world = above ? above->world * object.local : object.local;
    for (int column = 0; column < 4; ++column) {
      if (!(glm::length(object.world[column]) <= limits::kCoordinate &&
            glm::length(object.local[column]) <= limits::kCoordinate))
        return warnings_.add("dropped nodes whose transform is not finite, with all below them", node.name);
    }
    static_cast<Identity&>(object) = identify(clues_of(node, extras, above), warnings_);
    if (object.purpose != Purpose::setting && object.purpose != Purpose::gate && object.mesh < 0)
      take_physics_shape(object);
    if (above && above->purpose != Purpose::gate) object.inherited_tags = above->inherited_tags;
    if (object.purpose == Purpose::plain)
      object.inherited_tags.insert(object.inherited_tags.end(), object.name.tags.begin(), object.name.tags.end());
    if (object.inherited_tags.size() > limits::kNesting)
      file_.fail(fmt::format("a node has more than the limit of {} tags", limits::kNesting));
    const Index place = append(objects, std::move(object));
    for (const int child : node.children) add(child, place, depth + 1);
  }

  std::vector<Object> objects;

 private:
  void take_physics_shape(Object& object) const {
    const Json& body = member(member(file_.raw("nodes", object.node), "extensions"), "OMI_physics_body");
    const Json& use = member(body, member(body, "trigger").is_null() ? "collider" : "trigger");
    const Json& shape = item(member(member(member(file_.json(), "extensions"), "OMI_physics_shape"), "shapes"),
                             index_of(member(use, "shape")));
    const Index mesh = index_of(member(member(shape, text_of(member(shape, "type"))), "mesh"));
    if (mesh == kNoIndex) return;
    object.mesh = mesh;
    object.purpose = member(body, "trigger").is_null() ? Purpose::collision : Purpose::trigger;
  }

  const GltfFile& file_;
  Warnings& warnings_;
};

/// A file without scenes is a library of nodes.
std::vector<int> nodes_without_a_parent(const tinygltf::Model& model) {
  std::set<int> children;
  for (const tinygltf::Node& node : model.nodes) children.insert(node.children.begin(), node.children.end());
  std::vector<int> roots;
  for (int i = 0; i < std::ssize(model.nodes); ++i) {
    if (!children.contains(i)) roots.push_back(i);
  }
  return roots;
}

}  // namespace

std::vector<Object> list_objects(const GltfFile& file, Warnings& warnings) {
  const tinygltf::Model& model = file.model();
  const int chosen = std::max(model.defaultScene, 0);
  std::vector<int> roots =
      model.scenes.empty() ? nodes_without_a_parent(model) : file.at(model.scenes, chosen, "scene").nodes;
  for (int i = 0; i < std::ssize(model.scenes); ++i) {
    const tinygltf::Scene& other = model.scenes[i];
    if (i == chosen || other.nodes.empty()) continue;
    if (file.is_paddocks()) {
      roots.insert(roots.end(), other.nodes.begin(), other.nodes.end());
    } else {
      warnings.add("only the file's default scene is read; left out",
                   other.name.empty() ? std::to_string(i) : other.name);
    }
  }
  ObjectLister lister(file, warnings);
  for (const int root : roots) lister.add(root, kNoIndex, 0);
  return std::move(lister.objects);
}

Pose pose_of(const Object& object) {
  return {object.world[3], normalize_or(object.world[2], {0, 0, 1}), normalize_or(object.world[1], kUp)};
}

}  // namespace paddock::gltf
