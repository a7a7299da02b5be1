#include <fmt/core.h>

#include "paddock/base/error.h"
#include "paddock/gltf/gltf_builder.h"

namespace paddock {
namespace {

void add_rail(GltfBuilder& gltf, const Rail& rail, CollisionForm form) {
  Json points = Json::array();
  std::vector<vec3> ends;
  for (std::size_t i = 0; i < rail.points.size(); ++i) {
    points.push_back(json_of(rail.points[i]));
    if (rail.closed || i + 1 < rail.points.size())
      ends.insert(ends.end(), {rail.points[i], rail.points[(i + 1) % rail.points.size()]});
  }
  const std::string name = defused_name(rail.name.empty() ? gltf::kRailTag : rail.name);
  // By its tag, it is still known after an editor has dropped the `extras`.
  const int node = gltf.add_node(tagged_name(name, {{gltf::kRailTag, ""}}), gltf.group(gltf::kRailsGroup),
                                 {{extra::kRole, node_role::kRail},
                                  {extra::kSourceName, rail.name},
                                  {extra::kRailLine, {{"closed", rail.closed}, {"points", points}}}});
  if (form == CollisionForm::visible) gltf.model.nodes[node].mesh = gltf.add_line_mesh(name, ends, "rail");
}

/// An empty for each point, since Blender drops a mesh of lines.
void add_editable_rail(GltfBuilder& gltf, const Rail& rail, std::size_t number) {
  const Attributes tags{{gltf::kRailTag, rail.closed ? gltf::kClosedRail : ""}};
  const vec3 origin = rail.points.front();
  const int node = gltf.add_node(
      tagged_name(neutral_name(rail.name), tags), gltf.group(gltf::kRailsGroup),
      {{extra::kRole, node_role::kRail}, {extra::kSourceName, rail.name}, {extra::kEditable, true}}, {origin});
  for (std::size_t i = 0; i < rail.points.size(); ++i) {
    gltf.add_node(fmt::format("point {}-{}", number, i), node, {{extra::kRole, node_role::kRailPoint}},
                  {rail.points[i] - origin});
  }
}

}  // namespace

void add_rails(GltfBuilder& gltf, const Scene& scene, CollisionForm form) {
  for (std::size_t i = 0; i < scene.rails.size(); ++i) {
    if (form == CollisionForm::editable) {
      add_editable_rail(gltf, scene.rails[i], i + 1);
    } else {
      add_rail(gltf, scene.rails[i], form);
    }
    if (gltf.model.nodes.size() > limits::kNodes)
      throw Error(scene.id, fmt::format("with its rails it is past the limit of {} nodes", limits::kNodes));
  }
}

}  // namespace paddock
