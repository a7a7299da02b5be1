// The game places a kart's root itself, turns its handle and its wheels about their own origins, and measures its body
// without a transform. So a part keeps the axes that it had, and only moves: whatever else the user has done to it, or
// to a parent, goes into its vertices.
#include "paddock/games/kartrider/kart_tree.h"

#include <algorithm>

#include <glm/gtc/matrix_transform.hpp>
#include "paddock/base/error.h"
#include "paddock/compare/face_match.h"
#include "paddock/games/kartrider/toon_mesh.h"
#include "paddock/scene/transform.h"

namespace paddock::kartrider {
namespace {

// Places among the root's children.
constexpr Index kBodyPlace = 0, kHandlePlace = 1, kLastWheelPlace = 5, kRiderPlace = 6;

/// A node of the kart that is to be.
struct KartPart {
  const Visit* own = nullptr;  ///< Null if it is new.
  Index node = kNoIndex;       ///< In the edited scene; none if it has been deleted there.
  Index place = kNoIndex;      ///< Among its old siblings.
  Index parent = kNoIndex;
  bool is_needed = false;  ///< The game finds it by its place or its name.
  std::vector<Index> children;
};

/// The names that its parameters give, and those that they have by default.
bool is_found_by_name(const std::string& name, const Attributes& parameters) {
  static const std::array kDefaults{Glob("port[0-9]"), Glob("fire[0-9]"), Glob("lamp[0-9]"), Glob("balloon")};
  static const std::array kParameters{Glob("*Port*"), Glob("Lamp[0-9]"), Glob("ExtWheel[0-9]"), Glob("ExtSteer[0-9]")};
  const auto any_matches = [](std::span<const Glob> globs, const std::string& text) {
    return std::ranges::any_of(globs, [&](const Glob& glob) { return glob.matches(text); });
  };
  return !name.empty() && (any_matches(kDefaults, name) || std::ranges::any_of(parameters, [&](const auto& pair) {
                             return pair.second == name && any_matches(kParameters, pair.first);
                           }));
}

dmat4 at_place(dmat4 matrix, dvec3 place) {
  matrix[3] = {place, 1};
  return matrix;
}

void add_faces(Bounds& bounds, std::span<const ObjectFace> faces, const dmat4& matrix) {
  for (const ObjectFace& face : faces) {
    for (const vec3 corner : face.triangle()) bounds.add(transform_point(matrix, corner));
  }
}

Transform transform_of(const dmat4& matrix) {
  const Transform basis = split_basis(dmat3(matrix)).outer;
  return {matrix[3], basis.rotation, basis.scale};
}

class KartTreeWriter {
 public:
  explicit KartTreeWriter(const TrackEdit& edit) : edit_(edit), wanted_(edit.result.expected) {
    list_old_parts();
    find_a_body();
    list_new_parts();
    for (Index index = 1; index < parts_.size(); ++index) {
      if (parts_[index].node != kNoIndex || parts_[index].is_needed) hang(index);
    }
  }

  const one_s::Node* write() {
    const one_s::Node* root = write_part(0, {}, dmat4(1));
    // These would have made `wanted_` untrue.
    std::vector<Node>& nodes = edit_.wanted().nodes;
    // Without a root, the rider's place would be taken for that: neither has a name.
    const Index top = parts_[0].node == kNoIndex ? append(nodes, Node{.name = root->name}) : kNoIndex;
    for (auto& [index, node] : restated_) {
      if (index == kNoIndex) node.parent = top;
      (index == kNoIndex ? nodes.emplace_back() : nodes[index]) = std::move(node);
    }
    return root;
  }

 private:
  const SceneObject& original_of(const KartPart& part) const { return edit_.original[part.own->node]; }
  bool is_in_place(const KartPart& part, Index first, Index last) const {
    return part.is_needed && part.parent == 0 && part.place >= first && part.place <= last;
  }

  void list_old_parts() {
    std::map<Index, Index> by_node;
    const std::optional<Kart>& kart = edit_.original.scene().kart;
    for (const Visit& visit : edit_.built.visits) {
      if (visit.node == kNoIndex) {
        unread_.insert(visit.source);
        continue;
      }
      Index above = edit_.original.node(visit.node).parent;
      while (above != kNoIndex && !by_node.contains(above)) above = edit_.original.node(above).parent;
      KartPart part{.own = &visit, .node = edit_.lineage.nodes.successors[visit.node]};
      if (above != kNoIndex) {
        part.parent = by_node.at(above);
        const std::vector<const one_s::Node*>& siblings = parts_[part.parent].own->source->children;
        part.place = std::ranges::find(siblings, visit.source) - siblings.begin();
      }
      part.is_needed = parts_.empty() || (part.parent == 0 && part.place <= kRiderPlace) ||
                       is_found_by_name(visit.source->name, kart ? kart->parameters : Attributes());
      if (part.node != kNoIndex) by_edited_node_[part.node] = parts_.size();
      by_node[visit.node] = append(parts_, std::move(part));
    }
    if (parts_.empty()) throw Error("the game's own model cannot be read");
  }

  /// The game takes the kart's size from its body. If that has been deleted, the largest new object is meant for it.
  void find_a_body() {
    const auto body =
        std::ranges::find_if(parts_, [&](const KartPart& part) { return is_in_place(part, kBodyPlace, kBodyPlace); });
    if (body == parts_.end() || body->node != kNoIndex) return;
    float largest = 0;
    for (Index node = 0; node < wanted_.size(); ++node) {
      Bounds bounds;
      add_faces(bounds, wanted_[node].faces, wanted_[node].world);
      if (edit_.lineage.nodes.predecessors[node] != kNoIndex || !(glm::length(bounds.size()) > largest)) continue;
      largest = glm::length(bounds.size());
      body->node = node;
    }
    if (body->node == kNoIndex)
      throw Error(fmt::format("the kart has no body; keep the object \"{}\", or add one in its place",
                              body->own->source->name));
    by_edited_node_[body->node] = body - parts_.begin();
  }

  void list_new_parts() {
    for (Index node = 0; node < wanted_.size(); ++node) {
      const SceneObject& object = wanted_[node];
      const bool only_carries = object.faces.empty() && !object.children.empty();
      if (!object.is_part && !only_carries && !by_edited_node_.contains(node) &&
          edit_.lineage.nodes.predecessors[node] == kNoIndex)
        by_edited_node_[node] = append(parts_, KartPart{.node = node});
    }
  }

  /// What the game finds by its place stays there, and anything else goes with its parent in the edit.
  void hang(Index index) {
    KartPart& part = parts_[index];
    Index parent = part.parent;
    if (part.node == kNoIndex) {
      while (parts_[parent].node == kNoIndex && !parts_[parent].is_needed) parent = parts_[parent].parent;
      // An old parent may have been hung from this one's children.
      if (parent != 0 && parts_[parent].node != kNoIndex && !is_in_place(parts_[parent], kBodyPlace, kRiderPlace))
        parent = 0;
    } else if (!is_in_place(part, kBodyPlace, kRiderPlace)) {
      Index above = wanted_.node(part.node).parent;
      while (above != kNoIndex && !by_edited_node_.contains(above)) above = wanted_.node(above).parent;
      parent = above == kNoIndex ? 0 : by_edited_node_.at(above);
    }
    if (parent != part.parent) part.place = kNoIndex;
    part.parent = parent;
    parts_[parent].children.push_back(index);
  }

  void add_faces_below(const KartPart& part, const dmat4& from_world, Bounds& bounds, bool only_toon = false) const {
    if (part.node != kNoIndex && !(only_toon && part.own && part.own->source->vertices))
      add_faces(bounds, wanted_[part.node].faces, from_world * wanted_[part.node].world);
    for (const Index child : part.children) add_faces_below(parts_[child], from_world, bounds, only_toon);
  }

  void add_old_faces_below(Index node, Bounds& bounds) const {
    add_faces(bounds, edit_.original[node].faces, edit_.original[node].world);
    for (const Index child : edit_.original[node].children) add_old_faces_below(child, bounds);
  }

  /// A wheel turns about its origin, so that must lie within its faces where it used to. Applying a transform in an
  /// editor takes it elsewhere.
  dvec3 hub_of(const KartPart& part) const {
    constexpr float kLeeway = 0.05F;
    Bounds before, after;
    add_old_faces_below(part.own->node, before);
    add_faces_below(part, dmat4(1), after);
    const vec3 origin = (part.node == kNoIndex ? original_of(part) : wanted_[part.node]).world[3];
    if (before.empty() || after.empty()) return origin;
    const vec3 share = (vec3(original_of(part).world[3]) - before.centre()) / glm::max(before.size(), 1e-6F);
    const vec3 hub = after.centre() + share * after.size();
    return glm::distance(hub, origin) > kLeeway * glm::length(after.size()) ? hub : origin;
  }

  /// Applying every transform in an editor leaves each part at the origin. One with no faces then keeps its place
  /// within the body's box.
  dvec3 place_before_applying(const KartPart& part) const {
    Bounds own, before, after;
    add_faces_below(part, dmat4(1), own);
    if (!own.empty()) return hub_of(part);
    const vec3 old = original_of(part).world[3];
    const auto body =
        std::ranges::find_if(parts_, [&](const KartPart& each) { return is_in_place(each, kBodyPlace, kBodyPlace); });
    if (body == parts_.end()) return old;
    add_old_faces_below(body->own->node, before);
    add_faces_below(*body, dmat4(1), after);
    if (before.empty() || after.empty()) return old;
    return after.centre() + (old - before.centre()) / glm::max(before.size(), 1e-6F) * after.size();
  }

  bool has_old_faces(const KartPart& part, const dmat4& to_own_frame) const {
    if (!part.own) return false;
    const FaceMatch match =
        match_faces(in_own_frame(original_of(part)),
                    {wanted_[part.node].faces, to_own_frame, wanted_[part.node].lever + 1}, uvs_alike);
    const dmat3 turn = glm::transpose(glm::inverse(dmat3(to_own_frame)));
    return match.is_whole() && std::ranges::all_of(match.pairs, [&](const FacePair& pair) {
             return uvs_alike(pair) && (pair.after->primitive->normals.empty() ||
                                        pair.before->primitive->normals.empty() || normals_alike(pair, dmat3(1), turn));
           });
  }

  /// Flames, lamps and whatever moves by itself are no toon meshes, or not only that. They keep their vertices.
  bool keeps_whole_transform(const KartPart& part) const {
    const one_s::Node* source = part.own ? part.own->source : nullptr;
    return source && (source->vertices || source->motion || source->type == one_s::Class::ReBillboard) &&
           has_old_faces(part, dmat4(1));
  }

  /// In the world.
  dmat4 frame_for(Index index) const {
    const KartPart& part = parts_[index];
    const dmat4 old = part.own ? original_of(part).world : dmat4(1);
    if (index == 0) return old;
    if (is_in_place(part, kHandlePlace, kLastWheelPlace)) return at_place(old, hub_of(part));
    if (part.node == kNoIndex) return old;
    const dmat4& asked = wanted_[part.node].world;
    if (keeps_whole_transform(part) || wanted_.timeline().mover_of(part.node) != kNoIndex) return asked;
    if (part.own && places_alike(asked, dmat4(1), {}) && !places_alike(old, asked, {}))
      return at_place(old, place_before_applying(part));
    if (!wanted_[part.node].faces.empty() || !part.children.empty()) return at_place(old, asked[3]);
    // An empty may turn, but a wider kart should not have a wider rider, nor a mirrored kart one who faces backwards.
    Transform bare =
        transform_of(mirrors(asked) == mirrors(old) ? asked : asked * glm::scale(dmat4(1), dvec3(-1, 1, 1)));
    bare.scale = transform_of(old).scale;
    return to_matrix(bare);
  }

  one_s::Placement placement_for(const KartPart& part, const dmat4& local) const {
    if (!part.own) return placement_of(local);
    one_s::Placement placement = *part.own->placement;
    const dmat4 old = scene_matrix(placement);
    if (places_alike(old, local, {}, 1)) return placement;
    if (!places_alike(at_place(old, local[3]), local, {}, 1)) return placement_of(local);
    placement.position = to_z_up(local[3]);
    return placement;
  }

  void set_faces(const KartPart& part, const Inherited& inherited, const dmat4& world, one_s::Node& node) const {
    const bool has_faces = part.node != kNoIndex && !wanted_[part.node].faces.empty();
    const dmat4 to_own_frame = has_faces ? glm::inverse(world) * wanted_[part.node].world : dmat4(1);
    if (has_faces ? has_old_faces(part, to_own_frame) : !part.own || original_of(part).faces.empty()) return;
    // Any other class has no place for a mesh, as reading it back will show.
    if (node.type != one_s::Class::Relement && !node.vertices && !node.toon_mesh) return;
    const auto toon =
        std::ranges::find_if(parts_, [](const KartPart& other) { return other.own && other.own->source->toon_mesh; });
    const one_s::ToonMesh* model =
        node.toon_mesh || toon == parts_.end() ? node.toon_mesh : toon->own->source->toon_mesh;
    node.type = has_faces ? one_s::Class::ReToonRigid : one_s::Class::Relement;
    node.original = nullptr;
    node.vertices = nullptr;
    node.toon_mesh =
        !has_faces
            ? nullptr
            : &edit_.document.add(make_toon_mesh(wanted_[part.node].faces,
                                                 {to_own_frame, reverses_faces(inherited.properties, mirrors(world)),
                                                  flips_v(inherited.properties), model},
                                                 node.name));
  }

  /// Says what the game is to show in place of what was asked, where that is no loss.
  void restate(Index index, const dmat4& world, const one_s::Node& node) {
    const KartPart& part = parts_[index];
    if (part.node == kNoIndex && !part.children.empty()) return;
    Node stated = part.node == kNoIndex ? edit_.original.node(part.own->node) : wanted_.node(part.node);
    const bool is_renamed = stated.name != node.name;
    if (part.node == kNoIndex) {
      edit_.result.warnings.add("the game looks for these, so they stay, with no faces",
                                node.name.empty() ? "the rider's place" : node.name);
      stated.mesh = kNoIndex;
    } else if (is_renamed) {
      edit_.result.warnings.add("the game looks for these by name, so they keep it", node.name);
    }
    stated.name = node.name;
    const bool is_bare =
        part.node == kNoIndex || (wanted_[part.node].faces.empty() && wanted_[part.node].children.empty() &&
                                  !places_alike(wanted_[part.node].world, world, {}));
    if (is_bare) std::tie(stated.parent, stated.transform) = std::pair(kNoIndex, transform_of(world));
    if (is_bare || is_renamed) restated_.emplace_back(part.node, std::move(stated));
  }

  /// The shadow of the game's own karts is about a ninth larger than their box, and keeps that proportion.
  void set_box(const KartPart& root, const dmat4& world, one_s::Node& node) const {
    constexpr float kUsualShadow = 1.12F;
    Bounds box;
    add_faces_below(root, glm::inverse(world), box, /*only_toon=*/true);
    if (box.empty()) return;
    box = box_to_z_up(box);
    const auto sides_of = [](const Bounds& bounds) {
      return vec4(bounds.max.x, bounds.min.y, bounds.min.x, bounds.max.y);
    };
    const vec4 before = sides_of(node.kart_box), after = sides_of(box);
    for (int side = 0; side < 4; ++side) {
      const float proportion = node.shadow[side] / before[side];
      node.shadow[side] = after[side] * (is_finite(proportion) && proportion > 0 ? proportion : kUsualShadow);
    }
    node.kart_box = box;
    node.original = nullptr;
  }

  std::vector<const one_s::Node*> write_children(const KartPart& part, const Inherited& inherited, const dmat4& world) {
    std::multimap<Index, const one_s::Node*> by_place;
    for (Index place = 0; part.own && place < part.own->source->children.size(); ++place) {
      if (unread_.contains(part.own->source->children[place]))
        by_place.emplace(place, part.own->source->children[place]);
    }
    for (const Index child : part.children) by_place.emplace(parts_[child].place, write_part(child, inherited, world));
    std::vector<const one_s::Node*> children;
    children.reserve(by_place.size());
    for (const auto& [place, node] : by_place) children.push_back(node);
    return children;
  }

  const one_s::Node* write_part(Index index, Inherited inherited, const dmat4& parents_world) {
    const KartPart& part = parts_[index];
    const one_s::Node* source = part.own ? part.own->source : nullptr;
    one_s::Node node = source ? *source : one_s::Node{.culling = parts_[0].own->source->culling};
    const bool keeps_name = part.is_needed && !is_in_place(part, kBodyPlace, kRiderPlace) && index != 0;
    if (part.node != kNoIndex && !keeps_name) node.name = wanted_.node(part.node).name;
    if (part.node != kNoIndex) node.xml = with_attributes(node.xml, wanted_.node(part.node).attributes, edit_.document);
    inherit_from(node, inherited);

    const dmat4 frame = frame_for(index);
    if (!is_invertible(frame) && !(source && places_alike(frame, original_of(part).world, {})))
      throw Error(fmt::format("\"{}\" is scaled to nothing", node.name));
    // Below a part that the game itself has scaled to nothing, no edit can be seen.
    if (source && !is_invertible(frame)) return source;
    node.placement = placement_for(part, glm::inverse(parents_world) * frame);
    // Keys replace a placement, so a part that moves by itself is shifted by a node above it.
    const bool needs_carrier =
        source && source->motion && node.placement != source->placement && !is_in_place(part, kBodyPlace, kRiderPlace);
    const dmat4 world = parents_world * scene_matrix(node.placement);
    if (needs_carrier) node.placement = source->placement;
    set_faces(part, inherited, world, node);
    restate(index, world, node);
    node.children = write_children(part, inherited, world);

    const auto contents_of = [](const one_s::Node& each) {
      return std::tie(each.type, each.name, each.children, each.placement, each.xml, each.toon_mesh);
    };
    const one_s::Node* written = source;
    if (!source || contents_of(node) != contents_of(*source)) {
      Bounds bounds;
      add_faces_below(part, glm::inverse(world), bounds);
      node.bounds = box_to_z_up(bounds);
      if (node.type == one_s::Class::ReKart) set_box(part, world, node);
      written = &edit_.document.add(std::move(node));
    }
    if (!needs_carrier) return written;
    const dmat4 carrier = world * glm::inverse(scene_matrix(source->placement));
    Bounds bounds;
    add_faces_below(part, glm::inverse(carrier), bounds);
    return &edit_.document.add(one_s::Node{.children = {written},
                                           .placement = placement_of(glm::inverse(parents_world) * carrier),
                                           .bounds = box_to_z_up(bounds),
                                           .culling = source->culling});
  }

  const TrackEdit& edit_;
  SceneObjects wanted_;
  std::vector<KartPart> parts_;  ///< The first is the root.
  std::map<Index, Index> by_edited_node_;
  std::set<const one_s::Node*> unread_;
  std::vector<std::pair<Index, Node>> restated_;
};

}  // namespace

const one_s::Node* write_kart_tree(const TrackEdit& edit) { return KartTreeWriter(edit).write(); }

}  // namespace paddock::kartrider
