#include "paddock/formats/gltf/gltf_attachments.h"

#include <algorithm>

namespace paddock::gltf {
namespace {

void attach_light(Value json, Index node, Scene& scene) {
  const std::string type = text_of(member(json, "type"));
  if (type != "point" && type != "spot") {
    json.take_whole();
    return scene.warnings.add("only point and spot lights are kept; left out", scene.nodes[node].name);
  }
  for (Index above = node; above != kNoIndex; above = scene.nodes[above].parent) {
    // Being scaled to nothing would not put it out.
    if (!scene.nodes[above].dormant) continue;
    json.take_whole();
    return scene.warnings.add("lights that start hidden are left out", scene.nodes[node].name);
  }
  Light light{node, saturate(vector_of(member(json, "color"), vec3(1))),
              std::max(number_of(member(json, "intensity"), 1), 0.0F)};
  light.range = std::max(number_of(member(json, "range")), 0.0F);
  if (type == "spot") {
    light.outer_cone = std::clamp(number_of(member(member(json, "spot"), "outerConeAngle"), glm::quarter_pi<float>()),
                                  0.01F, glm::half_pi<float>());
    light.inner_cone =
        std::clamp(number_of(member(member(json, "spot"), "innerConeAngle")), 0.0F, light.outer_cone * 0.999F);
  }
  scene.lights.push_back(light);
}

void attach_camera(Value json, Index node, Scene& scene) {
  const Value lens = member(json, "perspective");
  const Camera camera{node, number_of(member(lens, "yfov")), number_of(member(lens, "znear")),
                      number_of(member(lens, "zfar")), std::max(number_of(member(lens, "aspectRatio")), 0.0F)};
  member(json, "type");
  if (camera.vertical_fov > 0 && camera.vertical_fov < 3.14F && camera.near_plane > 0 &&
      (camera.far_plane == 0 || camera.far_plane > camera.near_plane)) {
    scene.cameras.push_back(camera);
  } else {
    json.take_whole();
    scene.warnings.add("only perspective cameras are kept; left out", scene.nodes[node].name);
  }
}

}  // namespace

void attach_to_node(const GltfFile& file, const Object& object, Index scene_node, Scene& scene) {
  const Value json = file.raw("nodes", object.node);
  if (const Value camera = member(json, "camera"); !camera.is_null())
    attach_camera(file.raw("cameras", index_of(camera)), scene_node, scene);
  constexpr const char* kLights = "KHR_lights_punctual";
  if (const Value light = member(extension_in(json, kLights), "light"); !light.is_null())
    attach_light(item(member(extension_in(file.root(), kLights), "lights"), index_of(light)), scene_node, scene);

  const Value extras = object.extras;
  const Value box = member(member(extras, extra::kBox), "size");
  const Body body{scene_node, box.is_null() ? BodyShape::sphere : BodyShape::box,
                  vector_of(box, vec3(2 * number_of(member(member(extras, extra::kSphere), "radius")))),
                  number_of(member(extras, extra::kMass))};
  if (glm::all(glm::greaterThan(vec4(body.size, body.mass), vec4(0))) && is_finite(body.size))
    scene.bodies.push_back(body);
}

}  // namespace paddock::gltf
