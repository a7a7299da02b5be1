#include <algorithm>

#include "paddock/compare/materials.h"
#include "paddock/restore/restoring.h"
#include "paddock/scene/statement.h"
#include "paddock/scene/transform.h"

namespace paddock {
namespace {

constexpr std::array kTexturePaths{ChannelPath::uv_offset, ChannelPath::uv_scale, ChannelPath::uv_rotation};

/// A material's name carries these, as far as it has room.
bool is_named_word(std::string_view name) { return name == "surface" || name == "sound"; }

bool words_fit_in_name(const Material& original, const Material& edited) {
  Attributes tags = tags_of(edited.statement);
  std::ranges::copy_if(original.attributes, std::back_inserter(tags),
                       [](const auto& pair) { return is_named_word(pair.first) && !pair.second.empty(); });
  return all_tags_fit(tags);
}

void restore_attributes(const Material& original, Material& material, bool lacks_attributes) {
  const bool lacks_words = !words_fit_in_name(original, material);
  for (const auto& [name, value] : original.attributes) {
    const bool is_dropped = is_named_word(name) ? lacks_words : lacks_attributes;
    if (is_dropped && !find_attribute(material.attributes, name)) material.attributes.emplace_back(name, value);
  }
  if (!lacks_attributes) return;
  material.absent = original.absent;
  if (material.extras.empty()) material.extras = original.extras;
  material.additive = original.additive && material.alpha_mode == AlphaMode::blend;
  material.texture_id = original.texture_id;
  material.texture_optional = original.texture_optional;
}

bool uv_matrices_alike(const UvMatrix& a, const UvMatrix& b) {
  constexpr float kRounding = 1e-4F;
  return std::ranges::all_of(std::array{0, 1, 2}, [&](int column) {
    return glm::distance(a[column], b[column]) <= kRounding * (1 + glm::length(a[column]));
  });
}

/// An editor keeps a moving texture's transform as it stood, and the reader may have applied it to the vertices. It
/// must come off them again, or the texture would get it twice. A change that the user has made to it stays on them.
/// Returns what is to be done to the UVs.
mat3 restore_texture_motion(Restoring& work, Index source, Index index) {
  const Timeline& timeline = work.original.timeline();
  const UvTransform& still = work.original.scene().materials[source].uv;
  const std::vector<const TimedChannel*> channels =
      timeline.find_all(source, kTexturePaths.front(), kTexturePaths.back());
  Material& material = work.scene.materials[index];
  if ((channels.empty() && still == UvTransform()) || material.texture.empty()) return mat3(1);

  const std::map<Index, UvMatrix>& applied = work.edited.scene().provenance.applied_uv_transforms;
  const UvMatrix kept = uv_matrix(material.uv);
  const UvMatrix saved = applied.contains(index) ? applied.at(index) : kept;
  const bool is_untouched = std::ranges::any_of(editor_frames(channels), [&](double time) {
    return uv_matrices_alike(uv_matrix(timeline.uv_transform_at(source, time)), saved);
  });
  material.uv = still;
  for (const TimedChannel* timed : channels) work.channels.replace(index, timed->channel->path, 0, timed);
  const mat3 to_undo(is_untouched ? saved : uv_matrix(still));
  return glm::determinant(to_undo) == 0 ? mat3(1) : glm::inverse(to_undo) * mat3(kept);
}

/// The user may change a part of the colour that the animation leaves alone, such as the tint of something that fades.
void restore_color_motion(Restoring& work, Index source, Index index) {
  constexpr float kRounding = 0.01F;
  const TimedChannel* timed = work.original.timeline().find(source, ChannelPath::color);
  if (!timed) return;
  work.channels.replace(index, ChannelPath::color, 0, timed);
  std::vector<vec4>& keys = work.channels.find(index, ChannelPath::color)->values;
  const vec4 still = work.original.scene().materials[source].color;
  Material& material = work.scene.materials[index];
  const vec4 as_saved = material.color;
  vec4 is_changed(0);  // 1 for each part that is animated, and is not the still's.
  for (int part = 0; part < 4; ++part) {
    const auto [low, high] = std::ranges::minmax(keys, {}, [&](vec4 key) { return key[part]; });
    float& saved = material.color[part];
    if (std::abs(saved - still[part]) <= kByteRounding / 16) continue;
    if (high[part] - low[part] <= kRounding && std::abs(saved - low[part]) > kByteRounding / 16) {
      for (vec4& key : keys) key[part] = saved;
      continue;
    }
    is_changed[part] = 1;
    saved = still[part];
  }
  // An editor saves whichever frame it was showing.
  const auto is_shown = [&](double time) {
    return glm::length((timed->at(time) - as_saved) * is_changed) <= kRounding;
  };
  if (is_changed != vec4(0) && std::ranges::none_of(editor_frames(std::array{timed}), is_shown))
    Subject(work.doubts, "material", material.name)
        .note("colour", "is changed, but the game's animation of it overrules that");
}

void transform_uvs(Primitive& primitive, const mat3& matrix) {
  for (vec2& uv : primitive.uvs) uv = matrix * vec3(uv, 1);
  for (Morph& morph : primitive.morphs) {
    for (vec2& offset : morph.uvs) offset = matrix * vec3(offset, 0);
  }
}

bool animates_a_material(const Scene& scene) {
  return std::ranges::any_of(scene.animations, [](const Animation& animation) {
    return std::ranges::any_of(animation.channels, [](const Channel& channel) {
      return channel.is_of_material() && channel.path != ChannelPath::frame;
    });
  });
}

}  // namespace

void restore_materials(Restoring& work) {
  const bool lacks_motion = work.gaps.from_editor && !animates_a_material(work.edited.scene());
  std::vector<mat3> uv_changes(work.scene.materials.size(), mat3(1));
  for (Index index = 0; index < work.scene.materials.size(); ++index) {
    const Index source = work.lineage.material_sources[index];
    if (source == kNoIndex) continue;
    const Material& original = work.original.scene().materials[source];
    Material& material = work.scene.materials[index];
    material.name = original.name;
    // An editor has one filter for both.
    if (work.gaps.from_editor)
      material.min_filter = material.nearest == original.nearest ? original.min_filter : MinFilter::usual;
    if (!material.texture.empty() && !original.texture.empty() && work.gaps.lacks_attributes)
      material.texture = original.texture;
    restore_attributes(original, material, work.gaps.lacks_attributes);
    if ((work.gaps.lacks_switches || work.gaps.from_editor) && material.frames.empty() && material.image) {
      material.frames = original.frames;
      work.channels.replace(index, ChannelPath::frame, 0, work.original.timeline().find(source, ChannelPath::frame));
    }
    if (lacks_motion) {
      uv_changes[index] = restore_texture_motion(work, source, index);
      restore_color_motion(work, source, index);
      continue;
    }
    for (const ChannelPath path : {kTexturePaths[0], kTexturePaths[1], kTexturePaths[2], ChannelPath::color}) {
      if (path == ChannelPath::color && work.gaps.lacks_switches && breaks_blender_if_tinted(original) &&
          !work.edited.timeline().find(index, path)) {
        restore_color_motion(work, source, index);
      } else if (work.is_resaved && is_resampled(work, source, index, path)) {
        work.channels.replace(index, path, 0, work.original.timeline().find(source, path));
      }
    }
  }
  for (Mesh& mesh : work.scene.meshes) {
    for (Primitive& primitive : mesh.primitives) {
      if (uv_changes[primitive.material] != mat3(1)) transform_uvs(primitive, uv_changes[primitive.material]);
    }
  }
}

}  // namespace paddock
