#include "paddock/restore/restore.h"

#include <algorithm>

#include "paddock/classify/classify.h"
#include "paddock/passes/pose.h"
#include "paddock/restore/restoring.h"
#include "paddock/scene/name_tags.h"

namespace paddock {
namespace {

/// What both files lack was not dropped between them.
Provenance gaps_between(const Provenance& original, const Provenance& edited) {
  return original.from_editor ? Provenance() : edited;
}

void add_missing(const Attributes& original, Attributes& attributes) {
  for (const auto& [name, value] : original) {
    if (!find_attribute(attributes, name)) attributes.emplace_back(name, value);
  }
}

void restore_nodes(Restoring& work) {
  for (Index node = 0; node < work.edited.size(); ++node) {
    const Index source = work.lineage.node_sources[node];
    if (source == kNoIndex) continue;
    const Node& original = work.original.node(source);
    Node& own = work.scene.nodes[node];
    if (work.lineage.nodes.predecessors[node] == source && work.original[source].name == work.edited[node].name)
      own.name = original.name;
    if (!work.gaps.lacks_attributes) continue;
    add_missing(original.attributes, own.attributes);
    own.billboard = original.billboard;
    if (own.extras.empty()) own.extras = original.extras;
  }
}

/// Blender turns the node of a camera or a light that it leaves out, or leaves the node out as well.
Index node_for_attachment(Restoring& work, Lineage& lineage, Index source) {
  const Node& original = work.original.node(source);
  Index node = lineage.nodes.successors[source];
  if (node == kNoIndex) {
    const Index parent = original.parent == kNoIndex ? kNoIndex : lineage.nodes.successors[original.parent];
    if (original.parent != kNoIndex && parent == kNoIndex) return kNoIndex;
    node = append(work.scene.nodes, Node{.name = original.name, .parent = parent, .attributes = original.attributes});
    lineage.nodes.predecessors.emplace_back();
    lineage.nodes.join(source, node);
    lineage.node_sources.push_back(source);
  } else if (!work.original[source].children.empty() || !work.edited[node].children.empty() ||
             glm::distance(work.original[source].world[3], work.edited[node].world[3]) >
                 rounding_at(work.original[source].world[3], work.original[source].lever)) {
    return node;
  }
  work.scene.nodes[node].transform = original.transform;
  for (const ChannelPath path : {ChannelPath::translation, ChannelPath::rotation, ChannelPath::scale})
    work.channels.replace(node, path, 0, work.original.timeline().find(source, path));
  return node;
}

template <class Attachment>
void restore_attachments(Restoring& work, Lineage& lineage, std::vector<Attachment> Scene::*list) {
  if (!work.gaps.from_editor || !(work.scene.*list).empty()) return;
  for (Attachment attachment : work.original.scene().*list) {
    attachment.node = node_for_attachment(work, lineage, attachment.node);
    if (attachment.node != kNoIndex) (work.scene.*list).push_back(attachment);
  }
}

void restore_bodies(const Restoring& work) {
  const std::vector<Index>& successors = work.lineage.nodes.successors;
  for (Body body : work.original.scene().bodies) {
    body.node = successors[body.node];
    if (body.node != kNoIndex) work.scene.bodies.push_back(body);
  }
  for (Joint joint : work.original.scene().joints) {
    std::tie(joint.node1, joint.node2) = std::pair(successors[joint.node1], successors[joint.node2]);
    if (joint.node1 != kNoIndex && joint.node2 != kNoIndex) work.scene.joints.push_back(std::move(joint));
  }
}

void restore_markers(const Restoring& work) {
  const std::vector<Marker>& originals = work.original.scene().markers;
  std::map<std::pair<std::string, std::string>, const Marker*> by_name;
  for (const Marker& marker : originals) by_name.emplace(std::pair(marker.kind, plain_name(marker.name)), &marker);
  const Pairing pairing = pair_markers(originals, work.scene.markers);
  for (Index i = 0; i < work.scene.markers.size(); ++i) {
    Marker& marker = work.scene.markers[i];
    const auto namesake = by_name.find({marker.kind, plain_name(marker.name)});
    const Index predecessor = pairing.predecessors[i];
    const Marker* source = predecessor != kNoIndex     ? &originals[predecessor]
                           : namesake != by_name.end() ? namesake->second
                                                       : nullptr;
    if (!source) continue;
    if (plain_name(source->name) == plain_name(marker.name)) marker.name = source->name;
    if (work.gaps.lacks_attributes) add_missing(source->attributes, marker.attributes);
  }
}

/// An editor gives every camera the shape of its own window, and every morph a name.
void drop_editors_additions(const Restoring& work) {
  const Scene& original = work.original.scene();
  if (std::ranges::none_of(original.cameras, [](const Camera& camera) { return camera.aspect > 0; })) {
    for (Camera& camera : work.scene.cameras) camera.aspect = 0;
  }
  if (std::ranges::any_of(original.meshes, [](const Mesh& mesh) { return !mesh.extras.empty(); })) return;
  for (Mesh& mesh : work.scene.meshes) {
    if (!mesh.weights.empty()) mesh.extras.clear();
  }
}

void restore_settings(const Restoring& work) {
  const Scene& original = work.original.scene();
  Scene& scene = work.scene;
  if (work.gaps.lacks_attributes || work.gaps.lacks_settings) add_missing(original.attributes, scene.attributes);
  if (work.gaps.lacks_attributes && scene.extras.empty()) scene.extras = original.extras;
  if (work.gaps.from_editor && scene.credits.empty()) scene.credits = original.credits;
  if (work.gaps.lacks_settings) {
    scene.kind = original.kind;
    scene.to_source = original.to_source;
    if (!scene.fog) scene.fog = original.fog;
    if (!scene.minimap) scene.minimap = original.minimap;
    scene.kart = original.kart;
  }
  // What a misread setting belongs to stays as it was.
  for (const UnreadEdit& edit : scene.provenance.unread_edits) {
    if (edit.kind == "setting" && edit.name.starts_with("fog")) scene.fog = original.fog;
    if (edit.kind == "setting" && edit.name.starts_with("minimap")) scene.minimap = original.minimap;
  }
  if (work.gaps.from_editor && scene.minimap && original.minimap && !scene.minimap->image)
    scene.minimap->image = original.minimap->image;
}

}  // namespace

RestoredScene restore(const ClassifiedScene& original, const ClassifiedScene& edited, const RestoreOptions& options) {
  const SceneObjects before(original), after(edited);
  RestoredScene restored{{edited.scene}, trace_lineage(before, after)};
  Restoring work{before,
                 after,
                 restored.lineage,
                 restored.classified.scene,
                 gaps_between(original.scene.provenance, edited.scene.provenance),
                 edited.scene.provenance.from_editor};
  work.keeps_colors = options.always_keeps_colors || work.gaps.from_editor;

  restore_nodes(work);
  restore_node_motion(work);
  restore_materials(work);
  restore_meshes(work);
  restore_markers(work);
  restore_settings(work);
  if (work.gaps.from_editor) drop_editors_additions(work);
  if (work.gaps.lacks_attributes && work.scene.bodies.empty()) restore_bodies(work);
  restore_attachments(work, restored.lineage, &Scene::cameras);
  restore_attachments(work, restored.lineage, &Scene::lights);
  work.channels.apply(work.scene);
  settle_meshes(work.scene);

  restored.doubts = std::move(work.doubts);
  for (const UnreadEdit& edit : edited.scene.provenance.unread_edits)
    Subject(restored.doubts, edit.kind, edit.name).note("", edit.problem);
  restored.classified.classification = classify(work.scene, builtin_rules(work.scene.rule_set));
  return restored;
}

}  // namespace paddock
