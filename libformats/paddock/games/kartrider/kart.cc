#include "paddock/games/kartrider/kart.h"

#include <algorithm>

#include "paddock/formats/bml/bml.h"
#include "paddock/games/kartrider/clips.h"
#include "paddock/scene/transform.h"
#include "paddock_sim.h"

namespace paddock::kartrider {
namespace {

/// The demo's name for the section, then that of late clients.
constexpr std::array<std::string_view, 2> kParameterSections{"Dynamics", "BodyParam"};

void read_parameters(const XmlElement& root, Scene& scene) {
  for (const std::string_view section : kParameterSections) {
    const auto found = root.find_all(section);
    if (found.empty()) continue;
    scene.kart->parameters = found.front()->attributes;
    // The names are much the same, but they belong to another model.
    if (section == "BodyParam") scene.attributes.emplace_back(section, "true");
    return;
  }
}

}  // namespace

Rgba laid_over(Rgba top, Rgba base) {
  for (int c = 0; c < 3; ++c) base[c] = (top[c] * top[3] + base[c] * (255 - top[3]) + 127) / 255;
  base[3] = 255;
  return base;
}

void paint_skin(Pixels& skin, Rgba paint) {
  constexpr Rgba kPlate{236, 236, 228, 255};
  for (Rgba& texel : skin.texels) {
    const auto is = [&](int r, int g, int b) { return texel[0] == r && texel[1] == g && texel[2] == b; };
    if (is(0, 255, 255) && &texel != skin.texels.data()) {
      // A lone texel that marks a place takes the colour of the one before it.
      texel = *(&texel - 1);
    } else if (is(255, 0, 255)) {
      texel = paint;
    } else if (is(0, 0, 255)) {
      texel = kPlate;
    } else {
      texel = laid_over(texel, paint);
    }
    texel[3] = 255;
  }
}

ImageJob painted(ImageJob job, Rgba paint) {
  job.key += " painted";
  job.make = [make = std::move(job.make), paint] {
    Pixels pixels = make().pixels;
    paint_skin(pixels, paint);
    return Picture{std::move(pixels)};
  };
  return job;
}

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
  if (const File* file = importer.find("parameters")) {
    importer.read_companion([&] { read_parameters(bml::read_text_or_binary(*file, importer.options()), scene); });
    if (scene.kart->parameters.empty())
      scene.warnings.add("found no Dynamics or BodyParam attributes in", file->name());
  }

  const std::string named(trim(attribute_or_empty(scene.kart->parameters, "t1ImageName")));
  const File* skin = named.empty() ? nullptr : importer.find("skin", named);
  if (!skin && !named.empty()) scene.warnings.add("the skin that t1ImageName names is not there", named);
  if (!skin) skin = importer.find("skin");
  for (Index i = 0; i < scene.materials.size(); ++i) {
    if (!scene.materials[i].texture.empty()) continue;
    put_on_skin(importer, i, skin ? skin->name() : "1.png",
                skin ? std::optional(painted(Importer::image_job(*skin), importer.options().paint)) : std::nullopt);
  }
}

void check_parameter_names(const XmlElement& before, const XmlElement& after, Warnings& warnings) {
  constexpr std::size_t kMostSlips = 2;
  for (const std::string_view section : kParameterSections) {
    const std::vector<const XmlElement*> was = before.find_all(section), is = after.find_all(section);
    if (was.empty() || is.empty()) continue;
    std::vector<std::string> known;
    for (Index i = 0; pdk_kr_parameter_name(i); ++i) known.emplace_back(pdk_kr_parameter_name(i));
    for (const auto& [name, value] : was.front()->attributes) known.push_back(name);
    for (const auto& [name, value] : is.front()->attributes) {
      if (std::ranges::count(known, name) > 0) continue;
      const auto slips_from = [&typed = name](const std::string& word) {
        return spelling_distance(fold_case(typed), fold_case(word));
      };
      const std::string& nearest = *std::ranges::min_element(known, {}, slips_from);
      if (slips_from(nearest) <= kMostSlips)
        warnings.add(fmt::format("the parameter {} looks misspelt; did you mean {}?", name, nearest));
    }
  }
}

void put_on_skin(Importer& importer, Index material, const std::string& name, std::optional<ImageJob> skin) {
  Material& own = importer.scene().materials[material];
  own.name = "skin";
  own.texture = name;
  if (own.alpha_mode == AlphaMode::mask) own.alpha_mode = AlphaMode::opaque;
  importer.set_texture(material, std::move(skin));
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
