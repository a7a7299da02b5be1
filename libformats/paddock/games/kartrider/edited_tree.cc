#include "paddock/games/kartrider/edited_tree.h"

#include <algorithm>

#include "paddock/base/error.h"
#include "paddock/passes/repair.h"
#include "paddock/scene/transform.h"

namespace paddock::kartrider {
namespace {

/// In the game's axes.
dmat4 stored_matrix(const one_s::Placement& place) {
  dmat4 matrix(place.basis);
  for (int axis = 0; axis < 3; ++axis) matrix[axis] *= double{place.scale[axis]};
  matrix[3] = {place.position, 1};
  return matrix;
}

dmat4 in_scene_axes(const one_s::Placement& place) {
  return glm::transpose(to_z_up_matrix()) * stored_matrix(place) * to_z_up_matrix();
}

Bounds mesh_bounds(const Mesh& mesh) {
  Bounds bounds;
  for (const Primitive& primitive : mesh.primitives) {
    for (const vec3 point : primitive.positions) bounds.add(point);
  }
  return bounds;
}

one_s::VertexData vertex_data_of(Primitive part, const one_s::Properties& properties, bool mirrored) {
  // As in OneSMeshes, the other way.
  const bool draws_back = properties.back_face && properties.back_face->cull == one_s::kDrawBack;
  if (draws_back != mirrored) reverse_winding(part);
  one_s::VertexData data{std::move(part.positions), std::move(part.normals), std::move(part.colors),
                         std::move(part.uvs), std::move(part.second_uvs)};
  for (std::vector<vec3>* vectors : {&data.positions, &data.normals}) {
    for (vec3& vector : *vectors) vector = transform_point(to_z_up_matrix(), vector);
  }
  for (vec2& uv : data.uvs) uv.y = properties.texture && properties.texture->moves() ? 1 - uv.y : uv.y;
  for (const Face& face : part.faces) data.indices.insert(data.indices.end(), face.begin(), face.end());
  return data;
}

/// What a node needs of its own to have `wanted`. A default stands in where it must not inherit.
one_s::Properties own_properties(one_s::Properties wanted, const one_s::Properties& inherited,
                                 one_s::Document& document) {
  const auto settle = [&]<class T>(const T*& own, const T* above, one_s::Class type) {
    own = own == above ? nullptr : own ? own : &document.add_object<T>(type);
  };
  settle(wanted.alpha, inherited.alpha, one_s::Class::AlphaProperty);
  settle(wanted.back_face, inherited.back_face, one_s::Class::BackFaceProperty);
  settle(wanted.material, inherited.material, one_s::Class::MtlProperty);
  settle(wanted.texture, inherited.texture, one_s::Class::TexProperty);
  return wanted;
}

/// Such as an item box, whose model is no part of the track's file.
bool shows_a_marker(const Scene& scene, Index node) {
  while (node != kNoIndex && !find_attribute(scene.nodes[node].attributes, kModelOfAttribute))
    node = scene.nodes[node].parent;
  return node != kNoIndex;
}

one_s::Node without_geometry(one_s::Node node) {
  node.type = one_s::Class::Relement;
  node.vertices = nullptr;
  node.toon_mesh = nullptr;
  node.original = nullptr;
  return node;
}

}  // namespace

one_s::Placement placement_of(const dmat4& matrix) {
  const dmat4 stored = to_z_up_matrix() * matrix * glm::transpose(to_z_up_matrix());
  for (int column = 0; column < 4; ++column) {
    if (!is_finite(vec4(stored[column])))
      throw Error("an object has been moved below a parent that is scaled to nothing");
  }
  return {mat3(stored), stored[3]};
}

TreeEditor::TreeEditor(const ClassifiedScene& original, const BuiltScene& built, const ClassifiedScene& edited,
                       Looks& looks, one_s::Document& document, Warnings& warnings)
    : original_(original.scene),
      visits_(built.visits),
      edited_(edited.scene),
      looks_(looks),
      document_(document),
      warnings_(warnings),
      pairing_(pair_shapes(original, edited, looks)) {
  for (const FaceGroup& group : original.classification.groups) {
    if (!shows_a_marker(original_, group.node)) unvisited_.insert(group.node);
  }
  std::erase_if(pairing_.added, [&](const Shape& shape) { return shows_a_marker(edited_, shape.node); });
}

/// As the game's axes have it, and from the vertices, since a file's own boxes may be empty.
Bounds TreeEditor::true_bounds(const one_s::Node& node) {
  if (const auto known = bounds_.find(&node); known != bounds_.end()) return known->second;
  Bounds bounds;
  const auto add = [&](vec3 point) {
    if (is_finite(point)) bounds.add(point);
  };
  if (node.vertices) std::ranges::for_each(node.vertices->positions, add);
  if (node.toon_mesh) std::ranges::for_each(node.toon_mesh->positions, add);
  for (const one_s::Node* child : node.children) {
    const Bounds box = true_bounds(*child);
    for (int corner = 0; corner < 8 && !box.empty(); ++corner)
      add(transform_point(stored_matrix(child->placement),
                          glm::mix(box.min, box.max, vec3(corner & 1, corner >> 1 & 1, corner >> 2))));
    // The stored box may allow for the whole of a child's movement.
    if (child->motion && !node.bounds.empty()) std::ranges::for_each(std::array{node.bounds.min, node.bounds.max}, add);
  }
  return bounds_[&node] = bounds;
}

const one_s::Node* TreeEditor::finished(one_s::Node node) {
  one_s::Node& kept = document_.add(std::move(node));
  kept.bounds = true_bounds(kept);
  return &kept;
}

void TreeEditor::check_square(const Shape& shape) {
  constexpr float kSide = 2000;
  for (const FaceGroup* group : shape.groups) {
    const auto is_outside = [&](vec3 point) {
      const vec2 place = transform_point(to_z_up_matrix() * shape.world, point);
      return std::min(place.x, place.y) < 0 || std::max(place.x, place.y) >= kSide;
    };
    if (group->verdict.tag != Tag::none && std::ranges::any_of(primitive_of(edited_, *group).positions, is_outside))
      return warnings_.add("the game ignores solid faces outside x and y from 0 to 2000",
                           edited_.nodes[shape.node].name);
  }
}

/// A node like `model` for each look, and more where a mesh is too large for one.
TreeEditor::Nodes TreeEditor::nodes_for(const Shape& shape, const one_s::Node& model, const Above& above,
                                        const Visit* own) {
  constexpr std::size_t kMostFaces = UINT16_MAX / 3;
  std::map<std::tuple<Index, one_s::Properties, bool>, std::vector<Index>> parts;
  for (const FaceGroup* group : shape.groups) {
    const Look look = looks_.of_edited(*group);
    // The texture "transparency" hides its faces by itself.
    std::vector<Index>& faces =
        parts[{group->primitive, looks_.properties_for(look, own), look.drawn || look.texture == "transparency"}];
    faces.insert(faces.end(), group->faces.begin(), group->faces.end());
  }
  Nodes nodes;
  for (auto& [key, faces] : parts) {
    const auto& [index, properties, drawn] = key;
    std::ranges::sort(faces);
    const Primitive& whole = edited_.meshes[edited_.nodes[shape.node].mesh].primitives[index];
    for (std::size_t first = 0; first < faces.size(); first += kMostFaces) {
      one_s::Node node = without_geometry(model);
      node.type = one_s::Class::ReTriList;
      node.children.clear();
      node.enabled = drawn;
      node.properties = own_properties(properties, above.properties, document_);
      const Primitive part = subset(whole, std::span(faces).subspan(first, std::min(kMostFaces, faces.size() - first)));
      node.vertices =
          &document_.add(vertex_data_of(part, properties, mirrors(above.world * in_scene_axes(node.placement))));
      nodes.push_back(finished(std::move(node)));
    }
  }
  return nodes;
}

TreeEditor::Nodes TreeEditor::edit(const one_s::Node& node, const Above& above) {
  const Visit& visit = visits_.front();
  visits_ = visits_.subspan(1);
  if (visit.node == kNoIndex) return {&node};
  const bool had_faces = unvisited_.erase(visit.node) > 0;
  const auto found = pairing_.successors.find(visit.node);
  const Successor* successor = found == pairing_.successors.end() ? nullptr : &found->second;

  one_s::Node changed = node;
  Above below{above.world * in_scene_axes(node.placement), visit.properties,
              above.is_animated || node.motion != nullptr};
  // Where an animated object stands in a modelling program depends on the frame that it shows.
  const bool is_moved = successor && !below.is_animated &&
                        !place_alike(below.world, successor->shape.world,
                                     mesh_bounds(original_.meshes[original_.nodes[visit.node].mesh]));
  const bool keeps_its_faces = !had_faces || (successor && successor->has_same_faces &&
                                              (!is_moved || mirrors(below.world) == mirrors(successor->shape.world)));
  if (is_moved) {
    below.world = successor->shape.world;
    changed.placement = placement_of(glm::inverse(above.world) * below.world);
  }
  changed.children.clear();
  for (const one_s::Node* child : node.children) {
    for (const one_s::Node* made : edit(*child, below)) changed.children.push_back(made);
  }
  if (successor && (is_moved || !keeps_its_faces)) check_square(successor->shape);
  if (keeps_its_faces) return {is_moved || changed.children != node.children ? finished(std::move(changed)) : &node};

  if (successor && node.vertices && node.vertices->morph)
    warnings_.add("a mesh that has been reshaped no longer morphs", node.name);
  Nodes nodes = successor ? nodes_for(successor->shape, changed, above, &visit) : Nodes();
  if (!changed.children.empty()) nodes.push_back(finished(without_geometry(std::move(changed))));
  return nodes;
}

const one_s::Node* TreeEditor::edit_model(const one_s::Node& root, const one_s::Placement* placement) {
  // Where another placement stands in for the root's, the whole model is as far from where its own would put it.
  const dmat4 own = in_scene_axes(root.placement);
  const Nodes nodes =
      edit(root, {placement && glm::determinant(own) != 0 ? in_scene_axes(*placement) * glm::inverse(own) : dmat4(1)});
  return nodes.size() == 1 ? nodes.front() : finished({.name = root.name, .children = nodes, .culling = root.culling});
}

/// They go below "Scene Root", if the track has one, as its other objects do.
const one_s::Node* TreeEditor::with_added_shapes(const one_s::Node& node, const Above& above) {
  one_s::Node changed = node;
  Above below{above.world * in_scene_axes(node.placement), above.properties};
  below.properties.overrule_with(node.properties);
  if (const auto root = std::ranges::find(changed.children, "Scene Root", &one_s::Node::name);
      root != changed.children.end()) {
    *root = with_added_shapes(**root, below);
    return finished(std::move(changed));
  }
  for (const Shape& shape : pairing_.added) {
    check_square(shape);
    const one_s::Node model{.name = edited_.nodes[shape.node].name,
                            .placement = placement_of(glm::inverse(below.world) * shape.world),
                            .culling = node.culling};
    for (const one_s::Node* made : nodes_for(shape, model, below, nullptr)) changed.children.push_back(made);
  }
  return finished(std::move(changed));
}

const one_s::Node* TreeEditor::edit_scene(const one_s::Node& root) {
  std::erase_if(pairing_.added, [&](const Shape& shape) {
    const bool has_role =
        std::ranges::any_of(shape.groups, [](const FaceGroup* group) { return group->verdict.role != Role::none; });
    if (has_role)
      warnings_.add("new faces that are triggers, markers or templates are left out", edited_.nodes[shape.node].name);
    return has_role;
  });
  const one_s::Node* edited = edit_model(root);
  return pairing_.added.empty() ? edited : with_added_shapes(*edited, {});
}

void TreeEditor::check_volumes() {
  for (const Index index : unvisited_) {
    const Node& node = original_.nodes[index];
    const auto found = pairing_.successors.find(index);
    if (found == pairing_.successors.end() || !found->second.has_same_faces ||
        !place_alike(dmat4(1), found->second.shape.world, mesh_bounds(original_.meshes[node.mesh])))
      warnings_.add("changes to invisible volumes are not written", node.name);
  }
}

}  // namespace paddock::kartrider
