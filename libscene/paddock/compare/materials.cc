// Materials are compared as they are displayed: colours to the nearest byte, since the games store bytes, and a
// property only where it has an effect. So the opacity of an opaque material, or the wrap of no texture, is no
// difference.
#include "paddock/compare/materials.h"

#include <fmt/format.h>

#include "paddock/compare/motion.h"
#include "paddock/compare/pictures.h"

namespace paddock {
namespace {

std::string_view wrap_name(Wrap wrap) {
  return std::array{"repeat", "mirror", "clamp"}.at(static_cast<std::size_t>(wrap));
}

std::string_view alpha_mode_name(AlphaMode mode) {
  return std::array{"opaque", "mask", "blend"}.at(static_cast<std::size_t>(mode));
}

std::string filter_text(bool nearest, MinFilter min_filter) {
  std::string text = nearest ? "nearest" : "linear";
  if (min_filter == MinFilter::usual) return text;
  return fmt::format("{}, and {} when shrunk", text, kMinFilterNames.at(static_cast<std::size_t>(min_filter)));
}

std::string id_text(std::optional<std::int32_t> id) { return id ? std::to_string(*id) : ""; }

std::string color_text(vec3 linear) {
  const glm::ivec3 bytes = glm::round(displayed(linear) * 255.0F);
  return fmt::format("#{:02x}{:02x}{:02x}", bytes.r, bytes.g, bytes.b);
}

bool displayed_alike(vec3 a, vec3 b) {
  return glm::all(glm::lessThanEqual(glm::abs(displayed(a) - displayed(b)), vec3(kByteRounding)));
}

void compare_color(const Subject& material, const std::string& property, vec3 a, vec3 b) {
  if (!displayed_alike(a, b)) material.note(property, color_text(a), color_text(b));
}

void compare_pbr(const Subject& material, const PbrParameters& a, const PbrParameters& b) {
  constexpr std::array<const char*, kMapKinds> kMapNames{"metal and roughness map", "normal map", "occlusion map",
                                                         "emission map"};
  material.compare_number("metallic", a.metallic, b.metallic);
  material.compare_number("roughness", a.roughness, b.roughness);
  material.compare_number("normal scale", a.normal_scale, b.normal_scale);
  material.compare_number("occlusion strength", a.occlusion_strength, b.occlusion_strength);
  material.compare_number("emission strength", a.emission_strength, b.emission_strength);
  for (std::size_t kind = 0; kind < kMapKinds; ++kind) {
    const MaterialMap &x = a.maps[kind], &y = b.maps[kind];
    const std::string name = kMapNames[kind];
    if (const auto how = image_difference(x.image.get(), y.image.get())) material.note(name + "'s texels", *how);
    if (!x.image || !y.image) continue;
    material.compare_text(name + "'s wrap in u", wrap_name(x.wrap_u), wrap_name(y.wrap_u));
    material.compare_text(name + "'s wrap in v", wrap_name(x.wrap_v), wrap_name(y.wrap_v));
    material.compare_text(name + "'s filter", filter_text(x.nearest, x.min_filter),
                          filter_text(y.nearest, y.min_filter));
    material.compare_flag(name + " uses the second UVs", x.uses_second_uvs, y.uses_second_uvs);
  }
}

void compare_textures(const Subject& material, const Material& a, const Material& b, Differences& differences) {
  material.compare_text("texture", a.texture, b.texture);
  material.compare_text("texture id", id_text(a.texture_id), id_text(b.texture_id));
  if ((a.texture.empty() && !a.image) || (b.texture.empty() && !b.image)) return;
  material.compare_text("wrap in u", wrap_name(a.wrap_u), wrap_name(b.wrap_u));
  material.compare_text("wrap in v", wrap_name(a.wrap_v), wrap_name(b.wrap_v));
  material.compare_text("filter", filter_text(a.nearest, a.min_filter), filter_text(b.nearest, b.min_filter));

  const Subject picture(differences, "picture", b.texture);
  if (!picture.both_have(!a.texture_missing, !b.texture_missing)) return;
  const bool with_alpha = b.alpha_mode != AlphaMode::opaque;
  if (const auto how = image_difference(a.image.get(), b.image.get(), with_alpha)) picture.note("texels", *how);
  material.compare_number("frames", static_cast<double>(a.frames.size()), static_cast<double>(b.frames.size()));
  for (std::size_t i = 0; i < std::min(a.frames.size(), b.frames.size()); ++i) {
    if (const auto how = image_difference(a.frames[i].get(), b.frames[i].get(), with_alpha))
      picture.note(fmt::format("texels of frame {}", i + 1), *how);
  }
}

}  // namespace

vec3 displayed(vec3 linear) { return {linear_to_srgb(linear.r), linear_to_srgb(linear.g), linear_to_srgb(linear.b)}; }

bool material_colors_alike(const Material& a, const Material& b) {
  return displayed_alike(a.color, b.color) &&
         (b.alpha_mode == AlphaMode::opaque || std::abs(a.color.a - b.color.a) <= kByteRounding);
}

void compare_appearances(const Timeline& before, Index first, const Timeline& after, Index second,
                         Differences& differences) {
  const Material &a = before.scene().materials[first], &b = after.scene().materials[second];
  const Subject material(differences, "material", b.name);
  const auto is_animated = [&](ChannelPath path) { return before.find(first, path) || after.find(second, path); };
  const auto compare_animation = [&](const char* property, ChannelPath path) {
    if (!signals_alike({before, first, path}, {after, second, path}))
      material.note(property, is_animated(path) ? kAnimatedDifferently : "differs");
  };

  material.compare_text("alpha mode", alpha_mode_name(a.alpha_mode), alpha_mode_name(b.alpha_mode));
  if (a.alpha_mode == AlphaMode::mask && b.alpha_mode == AlphaMode::mask)
    material.compare_number("cut-off", a.alpha_cutoff, b.alpha_cutoff, kByteRounding);
  compare_color(material, "colour", a.color, b.color);
  if (a.alpha_mode != AlphaMode::opaque && b.alpha_mode != AlphaMode::opaque)
    material.compare_number("opacity", a.color.a, b.color.a, kByteRounding);
  if (is_animated(ChannelPath::color)) compare_animation("colour", ChannelPath::color);
  compare_color(material, "emission", a.emissive, b.emissive);
  material.compare_flag("additive", a.additive, b.additive);
  material.compare_flag("double-sided", a.double_sided, b.double_sided);
  material.compare_flag("unlit", a.unlit, b.unlit);
  compare_pbr(material, a.pbr.value_or(PbrParameters()), b.pbr.value_or(PbrParameters()));

  compare_textures(material, a, b, differences);
  compare_animation("texture offset", ChannelPath::uv_offset);
  compare_animation("texture scale", ChannelPath::uv_scale);
  compare_animation("texture rotation", ChannelPath::uv_rotation);
  compare_animation("frame", ChannelPath::frame);
}

void compare_surfaces(const Material& before, const Material& after, Differences& differences) {
  const Subject material(differences, "material", after.name);
  material.compare_text("id", id_text(before.id), id_text(after.id));
  material.compare_flag("stands in for none", before.absent, after.absent);
  material.compare_attributes(before.attributes, after.attributes);
  material.compare_text("extras", before.extras, after.extras);
}

}  // namespace paddock
