#include "paddock/passes/merge.h"

#include <algorithm>
#include <iterator>

namespace paddock {
namespace {

template <class T>
void move_to_end(std::vector<T>& from, std::vector<T>& to) {
  to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
}

/// Makes the indexes of `part` count from the ends of the arrays of `whole`.
void renumber(ClassifiedScene& part, const Scene& whole) {
  Scene& scene = part.scene;
  const auto shift = [](Index& index, std::size_t by) {
    if (index != kNoIndex) index += static_cast<Index>(by);
  };
  const std::size_t nodes = whole.nodes.size();
  for (Node& node : scene.nodes) {
    shift(node.parent, nodes);
    shift(node.mesh, whole.meshes.size());
    if (node.file.empty()) node.file = scene.file;
  }
  for (Mesh& mesh : scene.meshes) {
    for (Primitive& primitive : mesh.primitives) shift(primitive.material, whole.materials.size());
    for (Bone& bone : mesh.bones) shift(bone.node, nodes);
  }
  for (Animation& animation : scene.animations) {
    if (animation.is_clip && std::ranges::count(whole.animations, animation.name, &Animation::name) > 0)
      animation.name = scene.id + " " + animation.name;
    for (Channel& channel : animation.channels)
      shift(channel.target, channel.is_of_node()       ? nodes
                            : channel.is_of_material() ? whole.materials.size()
                                                       : whole.meshes.size());
  }
  for (Camera& camera : scene.cameras) shift(camera.node, nodes);
  for (Light& light : scene.lights) shift(light.node, nodes);
  for (Body& body : scene.bodies) shift(body.node, nodes);
  for (Joint& joint : scene.joints) {
    shift(joint.node1, nodes);
    shift(joint.node2, nodes);
  }
  for (FaceGroup& group : part.classification.groups) shift(group.node, nodes);
}

void add_settings(Scene& part, Scene& whole) {
  const auto take_first = [&](auto& own, auto& other, const char* what) {
    if (own && other) whole.warnings.add(std::string("only the first ") + what + " is kept; left out", part.id);
    if (!own) own = std::move(other);
  };
  take_first(whole.course, part.course, "course");
  take_first(whole.fog, part.fog, "fog");
  take_first(whole.minimap, part.minimap, "minimap");
  take_first(whole.kart, part.kart, "kart");
  if (part.kind == SceneKind::track) whole.kind = part.kind;
  for (std::string Scene::*text : {&Scene::sky, &Scene::game, &Scene::classified_by, &Scene::extras, &Scene::credits}) {
    if ((whole.*text).empty()) whole.*text = part.*text;
  }
  if (!whole.slope_limit) whole.slope_limit = part.slope_limit;
  if (whole.facts == GameFacts()) whole.facts = part.facts;
  if (whole.menu == MenuEntry() && part.kind == SceneKind::track) whole.menu = part.menu;
  whole.facts.part.reset();
  for (const RoleFiles& files : part.facts.files) {
    if (std::ranges::count(whole.facts.files, files) == 0) whole.facts.files.push_back(files);
  }
  for (const auto& [name, value] : part.attributes) {
    if (!find_attribute(whole.attributes, name)) whole.attributes.emplace_back(name, value);
  }
  for (const Warnings::Group& group : part.warnings.groups()) {
    if (group.subjects.empty()) whole.warnings.add(group.problem, part.id);
    for (const std::string& subject : group.subjects) whole.warnings.add(group.problem, subject);
  }
}

}  // namespace

ClassifiedScene merged(std::vector<ClassifiedScene> parts, const std::string& id) {
  const Scene& first = parts.at(0).scene;
  ClassifiedScene whole{
      {.id = id,
       .kind = first.kind,
       .format = first.format,
       .rule_set = first.rule_set,
       .to_source = first.to_source,
       .unit = first.unit},
      {.rule_set = parts[0].classification.rule_set, .slope_limit = parts[0].classification.slope_limit}};
  Scene& scene = whole.scene;
  for (ClassifiedScene& part : parts) {
    renumber(part, scene);
    add_settings(part.scene, scene);
    move_to_end(part.scene.nodes, scene.nodes);
    move_to_end(part.scene.meshes, scene.meshes);
    move_to_end(part.scene.materials, scene.materials);
    move_to_end(part.scene.animations, scene.animations);
    move_to_end(part.scene.cameras, scene.cameras);
    move_to_end(part.scene.lights, scene.lights);
    move_to_end(part.scene.bodies, scene.bodies);
    move_to_end(part.scene.joints, scene.joints);
    move_to_end(part.scene.markers, scene.markers);
    move_to_end(part.scene.rails, scene.rails);
    move_to_end(part.classification.groups, whole.classification.groups);
  }
  return whole;
}

}  // namespace paddock
