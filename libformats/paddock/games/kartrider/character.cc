#include "paddock/games/kartrider/character.h"

#include <fmt/core.h>

#include "paddock/games/kartrider/clips.h"
#include "paddock/games/kartrider/skin.h"
#include "paddock/passes/pose.h"

namespace paddock::kartrider {
namespace {

std::optional<ImageJob> body_picture(Importer& importer) {
  // Pets are built as characters are, but have no dye. One may share its name with a character.
  const Folder& home = home_of(importer.file());
  const bool is_pet =
      home.parent() && (Glob("*pet").matches(home.parent()->name()) || Glob("*pet_").matches(home.parent()->name()));
  // As `extract` lays them out, the folder is character_dao.
  const std::string name = home.name().substr(home.name().starts_with("character_") ? home.name().find('_') + 1 : 0);
  return painted_skin(
      {layer_from(importer.find("own_file", "1.png")), layer_from(importer.find("own_file", "0.png")),
       ItemTable::read(importer).colors_of(ItemKind::character, is_pet ? "" : name, importer.options().paint)},
      "skin");
}

/// The materials of the subtree `face`, and the pictures that clips come to ask of them.
class FacePictures {
 public:
  explicit FacePictures(Importer& importer) : importer_(importer) {
    Scene& scene = importer.scene();
    std::vector<bool> is_inside;
    std::map<Index, Index> copies;
    for (Node& node : scene.nodes) {
      is_inside.push_back(same_ignoring_case(node.name, "face") || (node.parent != kNoIndex && is_inside[node.parent]));
      if (!is_inside.back() || node.mesh == kNoIndex) continue;
      // Something that is no face may share the mesh.
      if (!scene.meshes[node.mesh].deforms() && std::ranges::count(scene.nodes, node.mesh, &Node::mesh) > 1)
        node.mesh = append(scene.meshes, scene.meshes[node.mesh]);
      Index& material = scene.meshes[node.mesh].primitives[0].material;
      if (std::ranges::count(materials, material) > 0) continue;
      const auto [copy, is_new] = copies.try_emplace(material, scene.materials.size());
      if (is_new) materials.push_back(append(scene.materials, scene.materials[material]));
      material = copy->second;
      scene.materials[material].name = "face";
    }
  }

  /// The first picture that is asked for is the still's, frame 0.
  Index frame_for(std::uint32_t picture) {
    const auto [known, is_new] = frames_.try_emplace(picture, 0);
    if (!is_new || materials.empty()) return known->second;
    const File* file = nullptr;
    for (const char* ending : {"_0.tga", "_0.png", ".tga", ".png"}) {
      if (!file) file = importer_.find("own_file", fmt::format("f{:02}{}", picture, ending));
    }
    const std::optional<ImageJob> job = file ? std::optional(Importer::image_job(*file)) : std::nullopt;
    for (const Index material : materials) {
      if (frames_.size() == 1) {
        importer_.scene().materials[material].texture = fmt::format("f{:02}", picture);
        importer_.set_texture(material, job, /*alpha_from_image=*/true);
      } else if (job) {
        known->second = importer_.add_frame(material, job);
      } else {
        importer_.warnings().add("pictures of the face that are not found give way to the first",
                                 fmt::format("f{:02}", picture));
      }
    }
    return known->second;
  }

  std::vector<Index> materials;

 private:
  Importer& importer_;
  std::map<std::uint32_t, Index> frames_;
};

/// A character's rigid children go by their place in the list.
void add_parts(const one_s::Node& root, TreeBuilder& trees, Warnings& warnings) {
  constexpr std::array<std::size_t, 6> kBoneOfChild{0, 5, 5, 5, 9, 14};
  constexpr std::size_t kFirstWithoutOwnTransform = 3;
  const one_s::Placement at_the_bone;
  const std::optional<Inherited> below = trees.add_node(root, {});
  for (std::size_t i = 0; below && i < root.children.size(); ++i) {
    const one_s::Node& child = *root.children[i];
    const bool is_rigid = child.type != one_s::Class::ReToonSkinned && !trees.skeletons.empty();
    const bool rides = is_rigid && root.type == one_s::Class::ReCharacter && i < kBoneOfChild.size() &&
                       kBoneOfChild.at(i) < trees.skeletons[0].nodes.size();
    Inherited from = *below;
    if (rides) from.parent = trees.skeletons[0].nodes[kBoneOfChild.at(i)];
    if (is_rigid && !rides && (child.toon_mesh || child.vertices))
      warnings.add("which bone these ride on is not known; left as stored", child.name);
    trees.add_tree(child, from, rides && i >= kFirstWithoutOwnTransform ? &at_the_bone : nullptr);
  }
}

Cycle sample_clip(const Clip& clip, std::span<const Skeleton> skeletons, FacePictures& face, Animator& animator) {
  const one_s::Sequence& sequence = clip.sequence();
  Cycle cycle = clip.cycle();
  for (const Skeleton& skeleton : skeletons) {
    for (std::size_t i = 0; i < std::min(skeleton.nodes.size(), sequence.motions.size()); ++i) {
      for (const ChannelPath path : {ChannelPath::translation, ChannelPath::rotation, ChannelPath::scale}) {
        // What a clip leaves out is not the stored pose, but nothing.
        if (skeleton.enabled[i])
          animator.add_transform(Animator::curve_of(*sequence.motions[i], path, &clip.range), path,
                                 {skeleton.nodes[i], skeleton.nodes[i]}, clip.name, cycle);
      }
    }
  }
  const Curve choice = Curve::of(sequence.face, one_s::KeyKind::integer, vec4(0), &clip.range);
  const auto frame_of = [&](std::span<const vec4> values) {
    const bool is_listed = values[0].x >= 0 && values[0].x < static_cast<float>(sequence.pictures.size());
    return vec4(face.frame_for(is_listed ? sequence.pictures[static_cast<std::size_t>(values[0].x)] : 0), 0, 0, 0);
  };
  for (const Index material : face.materials)
    animator.add_sampled({material, ChannelPath::frame}, {&choice, 1}, clip.name, cycle, frame_of);
  return cycle;
}

/// So that a program can pick one without knowing the game. Which way f41 and f42 steer is a guess.
void name_uses_of_clips(Scene& scene) {
  for (const auto& [use, name] :
       {std::pair("idle", "f00"), {"drive", "f40"}, {"left", "f41"}, {"right", "f42"}, {"reverse", "f45"}}) {
    if (std::ranges::count(scene.animations, name, &Animation::name) > 0)
      scene.attributes.emplace_back(std::string(kClipAttributePrefix) + use, name);
  }
}

}  // namespace

void make_character(Importer& importer, const one_s::Node& root, TreeBuilder& trees, Animator& animator) {
  Scene& scene = importer.scene();
  for (const char* kind : {"passed_parameters", "parameters"}) read_table(importer, kind);
  add_parts(root, trees, scene.warnings);
  const std::size_t body_materials = scene.materials.size();
  FacePictures face(importer);
  for (Index i = 0; i < body_materials; ++i) {
    if (scene.materials[i].texture.empty()) put_on_skin(importer, i, "1.png", body_picture(importer));
  }

  const std::size_t first_clip = scene.animations.size();
  for (const Clip& clip : read_clips(importer, /*are_a_karts=*/false))
    add_clip(scene, clip, sample_clip(clip, trees.skeletons, face, animator));
  if (scene.animations.size() > first_clip) {
    take_first_frame(scene, scene.animations[first_clip]);
  } else {
    face.frame_for(0);
    if (!trees.skeletons.empty()) scene.warnings.add("no clip such as f00.1s is beside it, so it lies as it is stored");
  }
  name_uses_of_clips(scene);
  settle_meshes(scene);
}

}  // namespace paddock::kartrider
