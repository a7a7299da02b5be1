// Both scenes are merged into one, in which each object is then kept in just one of its two forms.
#include "paddock/restore/carry_over.h"

#include <algorithm>

#include "paddock/classify/classify.h"
#include "paddock/compare/compare.h"
#include "paddock/compare/gameplay.h"
#include "paddock/compare/pictures.h"
#include "paddock/passes/merge.h"
#include "paddock/restore/lineage.h"

namespace paddock {
namespace {

/// As opposed to a node that only carries others. What moves a marker's model counts, as that model does not.
bool is_a_thing(const SceneObjects& objects, Index node) {
  const SceneObject& object = objects[node];
  const bool moves_a_model =
      objects.timeline().mover_of(node) != kNoIndex &&
      std::ranges::all_of(object.children, [&](Index child) { return objects[child].shows_marker; });
  return !object.is_part && !object.shows_marker && (!object.faces.empty() || object.children.empty() || moves_a_model);
}

/// Keeps the wanted nodes, and as bare frames those from which they hang.
void keep_only(Scene& scene, const std::vector<bool>& is_wanted) {
  std::vector<bool> is_needed = is_wanted;
  for (Index node = scene.nodes.size(); node-- > 0;) {
    if (is_needed[node] && scene.nodes[node].parent != kNoIndex) is_needed[scene.nodes[node].parent] = true;
  }
  std::vector<Node> nodes;
  std::vector<Index> places(scene.nodes.size(), kNoIndex);
  for (Index index = 0; index < scene.nodes.size(); ++index) {
    if (!is_needed[index]) continue;
    Node& node = scene.nodes[index];
    if (node.parent != kNoIndex) node.parent = places[node.parent];
    if (!is_wanted[index]) node.mesh = kNoIndex;
    places[index] = append(nodes, std::move(node));
  }
  scene.nodes = std::move(nodes);
  for (Animation& animation : scene.animations) {
    for (Channel& channel : animation.channels)
      channel.target = channel.is_of_node() ? places[channel.target] : channel.target;
    std::erase_if(animation.channels, [](const Channel& channel) { return channel.target == kNoIndex; });
  }
  std::erase_if(scene.animations, [](const Animation& animation) { return animation.channels.empty(); });
  const auto renumber = [&](auto& attachments) {
    std::erase_if(attachments, [&](const auto& each) { return !is_wanted[each.node]; });
    for (auto& each : attachments) each.node = places[each.node];
  };
  renumber(scene.cameras);
  renumber(scene.lights);
  // No game writes these back, so their nodes need not be found again.
  scene.bodies.clear();
  scene.joints.clear();
  for (Mesh& mesh : scene.meshes) mesh.bones.clear();
}

class Carrier {
 public:
  Carrier(const ClassifiedScene& original, const ClassifiedScene& edited, const ClassifiedScene& other)
      : original_(original),
        edited_(edited),
        other_(other),
        by_edit_(find_changed_objects(original, edited)),
        by_other_(find_changed_objects(original, other)),
        whole_(merged({other, edited}, other.scene.id)) {}

  ClassifiedScene run() {
    Scene& scene = whole_.scene;
    scene.warnings = edited_.scene().warnings;
    state_what_is_hidden();
    repaint();
    choose_objects();
    choose_markers();
    scene.rails = edited_.scene().rails;
    choose_settings();
    scene.course = other_.scene().course;
    scene.menu = {};
    scene.provenance = {.exported_fingerprints = edited_.scene().provenance.exported_fingerprints};
    whole_.classification = classify(scene, builtin_rules(scene.rule_set));
    return std::move(whole_);
  }

 private:
  /// Of a node of the edited scene.
  Index counterpart_of(Index node) const {
    const Index was = by_edit_.pairing.predecessors[node];
    return was == kNoIndex ? kNoIndex : by_other_.pairing.successors[was];
  }

  bool is_still_and_alike(Index node, Index counterpart) const {
    const auto is_still = [](const SceneObjects& objects, Index index) {
      return objects.timeline().mover_of(index) == kNoIndex && objects.timeline().switch_of(index) == kNoIndex;
    };
    return counterpart != kNoIndex && is_still(edited_, node) && is_still(other_, counterpart) &&
           places_alike(edited_[node].world, other_[counterpart].world, {}, edited_[node].lever);
  }

  void choose_objects() {
    std::vector<bool> is_wanted(whole_.scene.nodes.size());
    for (Index node = 0; node < other_.size(); ++node) {
      const Index was = by_other_.pairing.predecessors[node], parent = other_.node(node).parent;
      const Index now = was == kNoIndex ? kNoIndex : by_edit_.pairing.successors[was];
      const bool is_touched = was != kNoIndex && (now == kNoIndex || by_edit_.differs[now]);
      is_wanted[node] = is_a_thing(other_, node) && !is_touched;
      if (other_[node].is_part || other_[node].shows_marker) is_wanted[node] = parent == kNoIndex || is_wanted[parent];
      if (is_touched && by_other_.differs[node])
        whole_.scene.warnings.add("these were different here, and are now as in the edit", other_.node(node).name);
    }
    for (Index node = 0; node < edited_.size(); ++node) {
      const Index index = other_.size() + node, parent = edited_.node(node).parent;
      if (edited_[node].is_part) {
        is_wanted[index] = is_wanted[other_.size() + parent];
        continue;
      }
      const bool is_new = by_edit_.pairing.predecessors[node] == kNoIndex;
      is_wanted[index] =
          is_a_thing(edited_, node) && (is_new || (by_edit_.differs[node] && counterpart_of(node) != kNoIndex));
      if (parent != kNoIndex && !is_wanted[other_.size() + parent] &&
          is_still_and_alike(parent, counterpart_of(parent)))
        whole_.scene.nodes[index].parent = counterpart_of(parent);
    }
    keep_only(whole_.scene, is_wanted);
  }

  /// As an edited scene does.
  void state_what_is_hidden() {
    std::map<Index, bool> is_drawn;
    for (const FaceGroup& group : other_.classified().classification.groups)
      is_drawn[primitive_of(other_.scene(), group).material] |= group.verdict.drawn;
    for (const auto& [material, drawn] : is_drawn) {
      if (!drawn) whole_.scene.materials[material].statement.drawn = false;
    }
  }

  /// A texture is one picture, whichever objects show it.
  void repaint() {
    const std::vector<Index> sources = trace_lineage(original_, edited_).material_sources;
    std::map<std::string, ImagePtr> pictures;
    for (Index index = 0; index < sources.size(); ++index) {
      if (sources[index] == kNoIndex) continue;
      const Material &was = original_.scene().materials[sources[index]], &is = edited_.scene().materials[index];
      if (is.name == was.name && is.image && !is.texture_missing &&
          image_difference(was.image.get(), is.image.get(), is.alpha_mode != AlphaMode::opaque))
        pictures.emplace(was.texture, is.image);
    }
    for (Material& material : std::span(whole_.scene.materials).first(other_.scene().materials.size())) {
      if (!pictures.contains(material.texture)) continue;
      material.image = pictures.at(material.texture);
      material.texture_missing = false;
    }
  }

  void choose_markers() {
    const std::vector<Marker>&before = original_.scene().markers, &after = edited_.scene().markers,
          &others = other_.scene().markers;
    const Pairing by_edit = pair_markers(before, after), by_other = pair_markers(before, others);
    std::vector<Marker>& markers = whole_.scene.markers = {};
    for (Index i = 0; i < others.size(); ++i) {
      const Index was = by_other.predecessors[i], now = was == kNoIndex ? kNoIndex : by_edit.successors[was];
      if (was != kNoIndex && now == kNoIndex) continue;
      Marker& marker = markers.emplace_back(others[i]);
      if (was == kNoIndex) continue;
      if (!poses_alike(before[was].pose, after[now].pose)) marker.pose = after[now].pose;
      if (before[was].name != after[now].name) marker.name = after[now].name;
      carry_attributes(before[was].attributes, after[now].attributes, marker.attributes);
    }
    for (Index i = 0; i < after.size(); ++i) {
      if (by_edit.predecessors[i] == kNoIndex) markers.push_back(after[i]);
    }
  }

  static void carry_attributes(const Attributes& before, const Attributes& after, Attributes& other) {
    Differences differences;
    Subject(differences, "").compare_attributes(before, after);
    for (const Difference& difference : differences) {
      std::erase_if(other, [&](const auto& pair) { return pair.first == difference.property; });
      if (const std::string* value = find_attribute(after, difference.property))
        other.emplace_back(difference.property, *value);
    }
  }

  void choose_settings() {
    const Scene &before = original_.scene(), &after = edited_.scene();
    Scene& scene = whole_.scene;
    Differences differences;
    compare_gameplay({.fog = before.fog, .minimap = before.minimap}, {.fog = after.fog, .minimap = after.minimap},
                     differences);
    const auto is_edited = [&](const char* kind) {
      return std::ranges::count(differences, kind, &Difference::kind) > 0;
    };
    scene.fog = is_edited("fog") ? after.fog : other_.scene().fog;
    scene.minimap = is_edited("minimap") ? after.minimap : other_.scene().minimap;
    scene.attributes = other_.scene().attributes;
    carry_attributes(before.attributes, after.attributes, scene.attributes);
  }

  SceneObjects original_, edited_, other_;
  ObjectChanges by_edit_, by_other_;
  ClassifiedScene whole_;
};

}  // namespace

ClassifiedScene carry_over(const ClassifiedScene& original, const ClassifiedScene& edited,
                           const ClassifiedScene& other) {
  return Carrier(original, edited, other).run();
}

}  // namespace paddock
