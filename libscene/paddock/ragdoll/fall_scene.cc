#include "paddock/ragdoll/fall_scene.h"

#include <fmt/core.h>
#include "paddock/classify/classify.h"
#include "paddock/passes/scale.h"
#include "paddock/passes/shapes.h"
#include "paddock/scene/transform.h"

namespace paddock::dismount {
namespace {

void add_block(Scene& scene, const std::string& name, const Block& block, Index material) {
  Primitive box = box_shape(scale_from_z_up(vec3(block.size)));
  box.material = material;
  scene.nodes.push_back({.name = name,
                         .transform = {from_z_up(vec3(block.centre))},
                         .mesh = append(scene.meshes, Mesh{name, {std::move(box)}}),
                         .solid = true});
}

void add_stairs(Scene& scene) {
  const Index even = append(scene.materials, Material{.name = "stairs", .color = {0.42F, 0.45F, 0.52F, 1}});
  const Index odd = append(scene.materials, Material{.name = "darker stairs", .color = {0.33F, 0.36F, 0.44F, 1}});
  const std::vector<Block> blocks = stairs();
  for (std::size_t i = 0; i < blocks.size(); ++i)
    add_block(scene, i + 1 < blocks.size() ? fmt::format("step {}", i + 1) : "platform", blocks[i],
              i % 2 == 0 ? even : odd);
  add_block(scene, "ground", {{160, 160, 1}, {0, 10, -0.5}},
            append(scene.materials, Material{.name = "ground", .color = {0.16F, 0.22F, 0.17F, 1}}));
}

Transform transform_of(const Placement& placement) {
  const auto [position, rotation] = with_y_up(placement);
  return {vec3(position), quat(rotation)};
}

}  // namespace

ClassifiedScene fall_scene(Scene ragdoll, const Figure& figure, const Fall& fall) {
  scale_scene(ragdoll, 1 / ragdoll.unit);
  // The bodies are animated here, not simulated, so they lose their shapes and joints.
  Scene scene{.id = ragdoll.id + ".fall",
              .format = ragdoll.format,
              .rule_set = std::string(kModelRules),
              .to_source = to_z_up_matrix()};
  scene.meshes = std::move(ragdoll.meshes);
  scene.materials = std::move(ragdoll.materials);
  Animation& animation = scene.animations.emplace_back(Animation{.name = "fall", .loops = false});
  for (std::size_t i = 0; i < figure.parts.size(); ++i) {
    const Part& part = figure.parts[i];
    const Index node = append(
        scene.nodes,
        Node{.name = part.name, .transform = transform_of(part.start), .mesh = ragdoll.nodes.at(part.node).mesh});
    Channel moves{node, ChannelPath::translation}, turns{node, ChannelPath::rotation};
    for (const Moment& moment : fall) {
      const Transform transform = transform_of(moment.parts[i].placement);
      moves.times.push_back(static_cast<float>(moves.times.size() * kTickMs) / 1000);
      moves.values.emplace_back(transform.translation, 0);
      turns.values.push_back(as_vec4(transform.rotation));
    }
    turns.times = moves.times;
    animation.channels.push_back(std::move(moves));
    animation.channels.push_back(std::move(turns));
  }
  add_stairs(scene);
  return classified(std::move(scene), RuleSet{.name = std::string(kModelRules)});
}

}  // namespace paddock::dismount
