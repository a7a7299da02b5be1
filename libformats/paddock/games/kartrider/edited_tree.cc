#include "paddock/games/kartrider/edited_tree.h"

#include <algorithm>

#include "paddock/compare/motion.h"
#include "paddock/scene/name_tags.h"
#include "paddock/scene/transform.h"

namespace paddock::kartrider {
namespace {

void drop_class(one_s::Node& node) {
  node.type = one_s::Class::Relement;
  node.vertices = nullptr;
  node.toon_mesh = nullptr;
  node.original = nullptr;
}

/// All that writing a node may change, but for its placement and bounds.
auto contents_of(const one_s::Node& node) {
  return std::tie(node.type, node.name, node.children, node.enabled, node.visibility, node.motion, node.properties,
                  node.other_properties, node.xml, node.vertices, node.toon_mesh, node.original);
}

Bounds transformed(const dmat4& matrix, const Bounds& bounds) {
  Bounds result;
  for (const vec3 corner : corners_of(bounds)) {
    if (!bounds.empty()) result.add(transform_point(matrix, corner));
  }
  return result;
}

bool is_hidden_by_texture(const one_s::Properties& properties) {
  return properties.texture && properties.texture->name &&
         same_ignoring_case(*properties.texture->name, kInvisibleTexture);
}

bool must_be_disabled(const MeshPart& part, const Inherited& above) {
  return !part.is_drawn && !above.hidden && !above.parent_has_inv && !is_hidden_by_texture(part.properties);
}

}  // namespace

TreeWriter::TreeWriter(const TrackEdit& edit, const SceneObjects& wanted, const Outline& outline)
    : edit_(edit),
      wanted_(wanted),
      outline_(outline),
      properties_(edit, wanted.timeline()),
      meshes_(edit, wanted, properties_),
      controllers_(wanted.timeline(), edit.document) {
  for (const Visit& visit : edit.built.visits) {
    if (visit.node == kNoIndex) {
      unread_.insert(visit.source);
    } else {
      visits_[visit.node] = visits_[visit.outer] = &visit;
    }
  }
  for (const Camera& camera : wanted.scene().cameras) cameras_[camera.node] = &camera;
  for (const Camera& camera : edit.original.scene().cameras) original_cameras_[camera.node] = &camera;
}

Index TreeWriter::only_child_of(Index node) const {
  return wanted_[node].faces.empty() && outline_.children_of(node).size() == 1 ? outline_.children_of(node).front()
                                                                               : kNoIndex;
}

bool TreeWriter::keeps_its_transform(Index node, Index source) const {
  return places_alike(to_matrix(edit_.original.node(source).transform), to_matrix(wanted_.node(node).transform), {},
                      wanted_[node].lever);
}

bool TreeWriter::keeps_its_motion(Index node, Index source) const {
  return std::ranges::all_of(
      std::array{ChannelPath::translation, ChannelPath::rotation, ChannelPath::scale}, [&](ChannelPath path) {
        const Signal before{edit_.original.timeline(), source, path}, after{wanted_.timeline(), node, path};
        return before.channel() && after.channel() ? signals_alike(before, after) : before.channel() == after.channel();
      });
}

/// The reader makes two nodes of a basis that shears, and three of a billboard. They become one again if they are as
/// it left them.
TreeWriter::Chain TreeWriter::chain_at(Index node) const {
  Chain chain{node, node, node};
  const Index source = edit_.lineage.node_sources[node];
  const auto found = visits_.find(source);
  if (const Visit* visit = found == visits_.end() ? nullptr : found->second; visit && source == visit->node) {
    chain.own = visit;
    chain.has_own_frame = visit->outer == visit->node;
  } else if (const Index inner = only_child_of(node);
             visit && inner != kNoIndex && edit_.lineage.node_sources[inner] == visit->node &&
             wanted_.timeline().switch_of(inner) != inner && keeps_its_transform(node, source) &&
             keeps_its_motion(node, source) && keeps_its_transform(inner, visit->node) &&
             keeps_its_motion(inner, visit->node)) {
    chain = {node, inner, inner, visit, true};
  }

  const auto only_turns = [&](Index link, quat turn) {
    return link != kNoIndex && wanted_.timeline().mover_of(link) != link &&
           wanted_.timeline().switch_of(link) != link &&
           places_alike(to_matrix({.rotation = turn}), to_matrix(wanted_.node(link).transform), {},
                        wanted_[link].lever);
  };
  const Index pivot = only_child_of(chain.holder);
  if (only_turns(pivot, billboard_turn()) && wanted_.node(pivot).billboard != Billboard::none) {
    const Index back = only_child_of(pivot);
    if (only_turns(back, glm::conjugate(billboard_turn())) && wanted_[back].faces.empty()) {
      chain.last = back;
      chain.billboard = wanted_.node(pivot).billboard;
    }
  }
  return chain;
}

/// Its nodes become one, and so get one name.
std::string TreeWriter::name_chain(const Chain& chain) const {
  std::string name = wanted_.node(chain.holder).name;
  for (Index link = chain.last;; link = wanted_.node(link).parent) {
    const bool is_renamed = chain.own && wanted_[link].name != edit_.original[chain.own->node].name;
    if (is_renamed && wanted_[link].name != wanted_[chain.holder].name)
      edit_.result.warnings.add(fmt::format("to the game these are a part of \"{}\", and have no name", name),
                                wanted_.node(link).name);
    edit_.wanted().nodes[link].name = name;
    if (link == chain.first) return name;
  }
}

void TreeWriter::set_transform(const Chain& chain, const Above& above, one_s::Node& node) {
  const bool keeps_motion = chain.has_own_frame && keeps_its_motion(chain.first, chain.own->outer);
  if (keeps_motion) {
    // Its error is doubled for the test, which leaves the other half of the tolerance to the nodes below.
    const dmat4 kept = above.world * scene_matrix(*chain.own->placement), &asked = wanted_[chain.holder].world;
    const bool is_in_place = is_invertible(above.world)
                                 ? places_alike(asked, kept + (kept - asked), outline_.bounds_of(chain.holder))
                                 : keeps_its_transform(chain.first, chain.own->outer);
    node.placement = is_in_place || chain.holder != chain.first ? *chain.own->placement
                                                                : placement_of(wanted_.node(chain.first).transform);
  } else {
    node.placement = placement_of(wanted_.node(chain.first).transform);
    node.motion = controllers_.motion_of(chain.first);
  }
  if (!chain.has_own_frame || !signals_alike({edit_.original.timeline(), chain.own->outer, ChannelPath::visibility},
                                             {wanted_.timeline(), chain.first, ChannelPath::visibility}))
    node.visibility = controllers_.visibility_of(chain.first);
}

void TreeWriter::set_class(const Chain& chain, one_s::Node& node) const {
  const bool was_billboard = node.type == one_s::Class::ReBillboard && node.sort_bias < kBillboardModes.size();
  if (chain.billboard != (was_billboard ? kBillboardModes[node.sort_bias] : Billboard::none)) {
    drop_class(node);
    if (chain.billboard != Billboard::none) node.type = one_s::Class::ReBillboard;
    node.sort_bias = std::ranges::find(kBillboardModes, chain.billboard) - kBillboardModes.begin();
  }

  const auto lens_of = [](const std::map<Index, const Camera*>& cameras, Index index) {
    const auto found = cameras.find(index);
    return found == cameras.end()
               ? vec3(0)
               : vec3(found->second->vertical_fov, found->second->near_plane, found->second->far_plane);
  };
  const vec3 lens = lens_of(cameras_, chain.holder),
             old_lens = lens_of(original_cameras_, chain.own ? chain.own->node : kNoIndex);
  if (numbers_alike(lens.x, old_lens.x) && numbers_alike(lens.y, old_lens.y) && numbers_alike(lens.z, old_lens.z))
    return;
  drop_class(node);
  if (lens != vec3(0)) node.type = one_s::Class::ReCamera;
  std::tie(node.field_of_view, node.near_plane, node.far_plane) = std::tuple(glm::degrees(lens.x), lens.y, lens.z);
}

void TreeWriter::hold(const MeshPart& part, const Inherited& above, one_s::Node& node) {
  node.properties = properties_.own_properties(part.properties, node.properties, above.properties);
  if (must_be_disabled(part, above)) node.enabled = false;
  if (!part.vertices) return;
  if (!node.vertices && !node.toon_mesh) node.sort_bias = 0;
  drop_class(node);
  node.type = one_s::Class::ReTriList;
  node.vertices = part.vertices;
}

std::span<const MeshPart> TreeWriter::set_faces(const Chain& chain, const Above& above, one_s::Node& node) {
  const std::span<const MeshPart> parts = meshes_.parts_of(chain.holder, chain.own, above.movable);
  const bool has_geometry = node.vertices || node.toon_mesh;
  if (parts.empty()) {
    // Geometry without area means nothing to a Scene, so it cannot have been deleted from one.
    const auto has_area = [](const ObjectFace& face) { return area(face.triangle()) > 0; };
    if (has_geometry && std::ranges::any_of(edit_.original[chain.own->node].faces, has_area)) drop_class(node);
    return {};
  }
  // A node hides all that is below it, and only its parent can make it solid in an obstacle.
  const MeshPart& part = parts.front();
  const bool fits_parent =
      !(part.is_drawn && above.parent_has_inv) && !(above.obstacle && part.is_solid != above.parent_has_ob);
  if (parts.size() == 1 && (has_geometry || node.type == one_s::Class::Relement) && fits_parent &&
      !(must_be_disabled(part, above) && outline_.draws_anything(chain.holder))) {
    hold(part, above, node);
    return {};
  }
  if (has_geometry) drop_class(node);
  if (above.obstacle && part.is_solid && !(node.xml && node.xml->child("ob"))) {
    XmlElement& marked = edit_.document.add(node.xml ? *node.xml : XmlElement{"property"});
    marked.children.push_back({"ob"});
    node.xml = &marked;
  }
  return parts;
}

const one_s::Node* TreeWriter::write_node(Index first, const Above& above, bool is_model_root) {
  const Chain chain = chain_at(first);
  const one_s::Node* source = chain.own ? chain.own->source : nullptr;
  one_s::Node node = source ? *source : one_s::Node{.culling = edit_.built.visits.front().source->culling};
  node.name = name_chain(chain);
  node.xml = with_attributes(node.xml, wanted_.node(chain.holder).attributes, edit_.document);
  node.enabled = node.enabled || outline_.draws_anything(chain.first);
  // Under another parent, it must still have what it used to inherit.
  for (std::size_t slot = 0; chain.own && slot < node.other_properties.size(); ++slot) {
    if (!node.other_properties[slot] && chain.own->other_properties[slot] != above.other_properties[slot])
      node.other_properties[slot] = chain.own->other_properties[slot];
  }
  set_transform(chain, above, node);
  set_class(chain, node);
  const std::span<const MeshPart> parts = set_faces(chain, above, node);

  Above below = above;
  inherit_from(node, below);
  below.world = above.world * scene_matrix(node.placement);
  below.parent_has_ob = node.xml && node.xml->child("ob");
  below.parent_has_inv = node.xml && node.xml->child("inv");
  node.children = write_children(outline_.children_of(chain.last), below, source);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    one_s::Node part{.name = part_name(node.name, i + 1),
                     .bounds = box_to_z_up(wanted_[chain.holder].bounds),
                     .culling = node.culling};
    if (source && (source->vertices || source->toon_mesh)) {
      std::tie(part.type, part.vertices, part.toon_mesh, part.sort_bias) =
          std::tie(source->type, source->vertices, source->toon_mesh, source->sort_bias);
    }
    hold(parts[i], below, part);
    node.children.push_back(&edit_.document.add(std::move(part)));
  }

  const bool keeps_placement = source && node.placement == (is_model_root ? *chain.own->placement : source->placement);
  const bool is_copy = edit_.lineage.nodes.predecessors[chain.holder] == kNoIndex;
  if (keeps_placement && !is_copy && contents_of(node) == contents_of(*source)) return source;
  if (!keeps_placement || !parts.empty() || node.vertices != source->vertices) check_square(chain.holder);
  node.bounds = box_to_z_up(outline_.bounds_of(chain.holder));
  return &edit_.document.add(std::move(node));
}

/// An editor sorts children by name. They go back into the order that they had, with new ones last.
std::vector<const one_s::Node*> TreeWriter::write_children(std::span<const Index> children, const Above& above,
                                                           const one_s::Node* source) {
  std::multimap<Index, const one_s::Node*> by_place;
  std::map<const one_s::Node*, Index> old_places;
  for (Index place = 0; source && place < source->children.size(); ++place) {
    old_places.emplace(source->children[place], place);
    if (unread_.contains(source->children[place])) by_place.emplace(place, source->children[place]);
  }
  for (const Index child : children) {
    const auto visit = visits_.find(edit_.lineage.nodes.predecessors[child]);
    const auto place = old_places.find(visit == visits_.end() ? nullptr : visit->second->source);
    by_place.emplace(place == old_places.end() ? kNoIndex : place->second, write_node(child, above));
  }
  std::vector<const one_s::Node*> nodes;
  nodes.reserve(by_place.size());
  for (const auto& [place, node] : by_place) nodes.push_back(node);
  return nodes;
}

const one_s::Node* TreeWriter::write_group(std::string name, const dmat4& matrix,
                                           std::vector<const one_s::Node*> children, const Bounds& bounds) {
  return &edit_.document.add(one_s::Node{.name = std::move(name),
                                         .children = std::move(children),
                                         .placement = placement_of(matrix),
                                         .bounds = box_to_z_up(bounds),
                                         .culling = edit_.built.visits.front().source->culling});
}

const one_s::Node* TreeWriter::write_scene() {
  if (outline_.root != kNoIndex) return write_node(outline_.root, {});
  Bounds bounds;
  for (const Index node : outline_.top_nodes) bounds.add(outline_.reach_of(node));
  // As in the game's own tracks.
  const one_s::Node* inner =
      write_group("Scene Root", dmat4(1), write_children(outline_.top_nodes, {}, nullptr), bounds);
  return write_group("rootRelement", dmat4(1), {inner}, bounds);
}

TreeWriter::Model TreeWriter::write_model(Index group, bool is_obstacle) {
  const std::vector<Index>& children = outline_.children_of(group);
  Above above{{.movable = true, .obstacle = is_obstacle}, wanted_[group].world};
  if (children.size() == 1 && places_alike(above.world, dmat4(1), outline_.bounds_of(group))) {
    const Visit* own = chain_at(children.front()).own;
    const one_s::Node* root = write_node(children.front(), above, /*is_model_root=*/true);
    return {root, own && root == own->source ? *own->placement : root->placement};
  }
  // The root must stand where the object does, and keys replace a placement. So one more node leads back from there.
  dmat4 offset = children.empty() ? dmat4(1) : to_matrix(wanted_.node(children.front()).transform);
  if (!is_invertible(offset)) offset = dmat4(1);
  const std::string& name = wanted_.node(group).name;
  const Bounds& bounds = outline_.bounds_of(group);
  const one_s::Node* back = write_group("", glm::inverse(offset), write_children(children, above, nullptr), bounds);
  const one_s::Node* root =
      write_group("#" + name, above.world * offset, {back}, transformed(glm::inverse(offset), bounds));
  return {root, root->placement};
}

void TreeWriter::check_square(Index node) const {
  const auto is_outside = [&](vec3 corner) {
    const vec2 place = to_z_up(transform_point(wanted_[node].world, corner));
    return std::min(place.x, place.y) < 0 || std::max(place.x, place.y) >= kSquareSide;
  };
  const auto is_ignored = [&](const ObjectFace& face) {
    return face.verdict->tag != Tag::none && std::ranges::any_of(face.triangle(), is_outside);
  };
  if (std::ranges::any_of(wanted_[node].faces, is_ignored))
    edit_.result.warnings.add("the game ignores solid faces outside x and y from 0 to 2000", wanted_.node(node).name);
}

}  // namespace paddock::kartrider
