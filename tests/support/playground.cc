#include "support/playground.h"

#include "paddock/classify/classify.h"

namespace paddock::test {

NamedFace field(const std::string& name) {
  return {name, {vec3(-1000, 0, -1000), vec3(0, 0, 2000), vec3(1000, 0, -1000)}};
}

NamedFace pad(const std::string& name, float height) {
  return {name, {vec3(-50, height, 10), vec3(0, height, 200), vec3(50, height, 10)}};
}

NamedFace barrier(float z) { return {"barrier", {vec3(-50, -1, z), vec3(0, 9, z), vec3(50, -1, z)}}; }

ClassifiedScene playground_scene(const std::vector<NamedFace>& faces) {
  Scene scene = scene_of(faces);
  for (Material& material : scene.materials) material.attributes = {{"surface", material.name}};
  ClassifiedScene result = classified(std::move(scene), builtin_rules("level"));
  for (FaceGroup& group : result.classification.groups) {
    const std::string& name = material_of(result.scene, group).name;
    group.verdict.material_class = name;
    if (name == "water") group.verdict.tag = Tag::none;
  }
  return result;
}

Playground::Playground(drive::Handling handling, const ClassifiedScene& scene)
    : packed(scene), track(packed.scene), racer(track, {drive::setup_for(handling, track, nullptr)}) {}

const drive::Status& Playground::hold(std::initializer_list<drive::Key> keys, double seconds) {
  drive::Keys held = 0;
  for (const drive::Key key : keys) held |= drive::bit_of(key);
  racer.hold(held);
  for (const double end = racer.seconds() + seconds; racer.seconds() < end - 1e-6;) racer.step();
  return racer.status();
}

}  // namespace paddock::test
