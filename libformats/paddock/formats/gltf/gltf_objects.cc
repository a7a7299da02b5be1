#include "paddock/formats/gltf/gltf_objects.h"

#include <algorithm>
#include <set>

#include "paddock/formats/gltf/gltf_surfaces.h"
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

/// The numbers of a name such as "route 3-1"; none unless it is `word`, a space and numbers.
std::vector<double> numbers_after(std::string_view word, const std::string& name) {
  std::vector<double> numbers;
  if (!fold_case(name).starts_with(std::string(word) + " ")) return numbers;
  for (const std::string& part : split(std::string_view(name).substr(word.size() + 1), '-')) {
    const std::optional<double> number = parse_number(part);
    if (!number) return {};
    numbers.push_back(*number);
  }
  return numbers;
}

/// For an export that is not for editing, whose names are the game's own.
std::optional<Purpose> purpose_by_extras(Object& object) {
  const Json& extras = *object.extras;
  const std::string role = text_of(member(extras, "role"));
  const std::string group = text_of(member(extras, "group"));
  if (!group.empty()) return group == "scene" ? Purpose::settings : Purpose::group;
  if (role == "visual") return Purpose::plain;
  if (role == "hidden" || role == "template") {
    object.name.tags = {{role, ""}};
    return Purpose::plain;
  }
  if (role == "collision") return Purpose::collision;
  if (role == "trigger") return Purpose::trigger;
  if (role == "marker" && member(extras, "slot").is_null()) {
    object.name.tags = {{"marker", text_of(member(extras, "marker"))}};
    return Purpose::marker;
  }
  return std::nullopt;
}

Purpose purpose_by_name(Object& object, const Object* parent, const std::string& whole_name) {
  const std::string base = fold_case(without_copy_number(object.name.base));
  if (base == "paddock" && object.mesh < 0) return Purpose::settings;
  if (base == "route") return Purpose::route;
  if (object.mesh < 0 && !parent &&
      (base == "course" || base == "markers" || base == "collision" || base == "triggers"))
    return Purpose::group;
  for (const auto& [word, purpose] :
       {std::pair("gate", Purpose::gate), std::pair("grid", Purpose::grid), std::pair("route", Purpose::route_point)}) {
    object.numbers = numbers_after(word, object.name.base);
    if (object.numbers.empty()) continue;
    // Blender puts a copy's number after the tags.
    if (!object.name.tags.empty())
      object.numbers.back() +=
          parse_number("0" + whole_name.substr(without_copy_number(whole_name).size())).value_or(0);
    return purpose;
  }
  if (parent && parent->purpose == Purpose::group && without_copy_number(parent->name.base) == "collision")
    return Purpose::collision;
  return object.mesh < 0 && find_attribute(object.name.tags, "marker") ? Purpose::marker : Purpose::plain;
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
    if (file_.is_paddocks() && text_of(member(extras, "role")) == "frame") return;
    Object object{.node = static_cast<Index>(index),
                  .parent = parent,
                  .local = local_matrix(node, flag_of(member(extras, "switched"))),
                  .name = {node.name},
                  .extras = &extras,
                  .mesh = node.mesh};
    const Object* above = parent == kNoIndex ? nullptr : &objects[parent];
    object.world = above ? above->world * object.local : object.local;
    for (int column = 0; column < 4; ++column) {
      if (!(glm::length(object.world[column]) <= limits::kCoordinate &&
            glm::length(object.local[column]) <= limits::kCoordinate))
        return warnings_.add("dropped nodes whose transform is not finite, with all below them", node.name);
    }
    identify(object, above, node.name);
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
  void identify(Object& object, const Object* parent, const std::string& name) {
    if (parent && parent->purpose == Purpose::settings) {
      object.purpose = Purpose::setting;
      return;
    }
    std::optional<Purpose> purpose =
        flag_of(member(*object.extras, "editable")) ? std::nullopt : purpose_by_extras(object);
    if (!purpose) {
      object.name = read_name(name, warnings_);
      purpose = purpose_by_name(object, parent, name);
    }
    object.purpose = *purpose;
    if (object.purpose == Purpose::gate || object.mesh >= 0) return;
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
