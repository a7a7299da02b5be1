#include "paddock/games/kartrider/kart.h"

#include <algorithm>

#include "paddock/games/kartrider/clips.h"
#include "paddock/games/kartrider/kart_parameters.h"
#include "paddock/games/kartrider/skin.h"
#include "paddock/games/kartrider/sounds.h"
#include "paddock/scene/transform.h"

namespace paddock::kartrider {

Kart measure_kart(const Scene& scene) {
  const auto body = std::ranges::find_if(scene.nodes, [](const Node& node) { return node.mesh != kNoIndex; });
  if (body == scene.nodes.end()) return {};
  const dmat4 world = world_matrices(scene)[body - scene.nodes.begin()];
  Bounds bounds;
  for (const Primitive& primitive : scene.meshes[body->mesh].primitives) {
    for (const vec3 position : primitive.positions) bounds.add(transform_point(world, position));
  }
  return {bounds.size().x / 2, bounds.size().z / 2};
}

void make_kart(Importer& importer) {
  Scene& scene = importer.scene();
  scene.kart = measure_kart(scene);
  read_table(importer, "passed_parameters");
  const bool is_of_a_later_client = importer.find("item_table") != nullptr;
  const Attributes& parameters = scene.kart->parameters =
      whole_parameters(*read_table(importer, "parameters"), is_of_a_later_client, scene.warnings);
  scene.facts.files = files_of_kart(std::string(trim(attribute_or_empty(parameters, "EngineSound"))));

  const ItemTable items = ItemTable::read(importer);
  const std::string& folder = home_of(importer.file()).name();
  std::string named = items.item(ItemKind::kart, folder).attribute("t1ImageName");
  if (named.empty()) named = trim(attribute_or_empty(parameters, "t1ImageName"));
  const File* skin = named.empty() ? nullptr : importer.find("skin", named);
  if (!skin && !named.empty()) scene.warnings.add("the skin that t1ImageName names is not there", named);
  if (!skin) skin = importer.find("skin");
  const SkinLayers layers{layer_from(skin), layer_from(importer.find("skin", "0")),
                          items.colors_of(ItemKind::kart, folder, importer.options().paint), /*has_plate=*/true};
  for (Index i = 0; i < scene.materials.size(); ++i) {
    if (!scene.materials[i].texture.empty()) continue;
    put_on_skin(importer, i, skin ? skin->name() : "1.png",
                skin ? painted_skin(layers, layers.skin->name) : std::nullopt);
  }
}

void add_rider_mount_and_clips(Importer& importer, const one_s::Node& root, const TreeBuilder& trees,
                               Animator& animator) {
  constexpr std::size_t kRiderChild = 6, kClipParts = 55;
  Scene& scene = importer.scene();
  if (root.children.size() > kRiderChild && trees.targets.contains(root.children[kRiderChild]))
    scene.nodes[trees.targets.at(root.children[kRiderChild]).inner].attributes.emplace_back(kMountAttribute, "rider");

  // A guess: a clip's parts are the kart's children in order, and then theirs.
  std::vector<const one_s::Node*> parts = root.children;
  for (std::size_t i = 0; i < parts.size() && parts.size() < kClipParts; ++i)
    parts.insert(parts.end(), parts[i]->children.begin(), parts[i]->children.end());
  for (const Clip& clip : read_clips(importer, /*are_a_karts=*/true)) {
    Cycle cycle = clip.cycle();
    std::set<const one_s::Node*> moved;
    for (std::size_t i = 0; i < std::min(parts.size(), kClipParts); ++i) {
      if (!trees.targets.contains(parts[i]) || !moved.insert(parts[i]).second) continue;
      const MotionTarget target = trees.targets.at(parts[i]);
      for (const ChannelPath path : {ChannelPath::translation, ChannelPath::rotation, ChannelPath::scale}) {
        if (const Curve curve = Animator::curve_of(*clip.sequence().motions[i], path, &clip.range); curve.has_keys())
          animator.add_transform(curve, path, target, clip.name, cycle);
      }
      const Curve shown = Curve::of(clip.sequence().visibilities[i], one_s::KeyKind::visibility, vec4(1), &clip.range);
      if (shown.has_keys())
        animator.add_sampled({target.outer, ChannelPath::visibility}, {&shown, 1}, clip.name, cycle);
    }
    add_clip(scene, clip, std::move(cycle));
  }
}

}  // namespace paddock::kartrider
