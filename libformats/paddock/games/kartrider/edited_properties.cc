#include "paddock/games/kartrider/edited_properties.h"

#include <algorithm>

#include "paddock/compare/materials.h"
#include "paddock/compare/motion.h"

namespace paddock::kartrider {
namespace {

std::uint8_t byte_of(float share) { return static_cast<std::uint8_t>(std::lround(saturate(share) * 255)); }

one_s::AlphaProperty alpha_property_of(const Material& material) {
  constexpr std::uint32_t kOneFactor = 2, kSourceAlpha = 5, kInverseSourceAlpha = 6, kGreater = 5;
  one_s::AlphaProperty alpha{{one_s::Class::AlphaProperty}};
  if (material.alpha_mode == AlphaMode::blend) {
    alpha.blend = true;
    alpha.source_factor = kSourceAlpha;
    alpha.destination_factor = material.additive ? kOneFactor : kInverseSourceAlpha;
  } else if (material.alpha_mode == AlphaMode::mask) {
    alpha.test = true;
    alpha.comparison = kGreater;
    alpha.reference = byte_of(material.alpha_cutoff);
  }
  return alpha;
}

bool have_same_alpha(const Material& a, const Material& b) {
  return a.alpha_mode == b.alpha_mode && a.additive == b.additive &&
         (a.alpha_mode != AlphaMode::mask || std::abs(a.alpha_cutoff - b.alpha_cutoff) <= kByteRounding);
}

std::uint32_t address_of(Wrap wrap) { return wrap == Wrap::mirror ? 2 : wrap == Wrap::clamp ? 3 : 1; }

auto members_of(const one_s::TexProperty& texture) {
  return std::tie(texture.operation, texture.name, texture.address_u, texture.address_v, texture.min_filter,
                  texture.mag_filter, texture.uv_motions, texture.opacity, texture.opacity_motion, texture.xml);
}

}  // namespace

PropertyWriter::PropertyWriter(const TrackEdit& edit, const Timeline& timeline)
    : edit_(edit),
      timeline_(timeline),
      controllers_(timeline, edit.document),
      defaults_{&edit.document.add_object<one_s::AlphaProperty>(one_s::Class::AlphaProperty),
                &edit.document.add_object<one_s::BackFaceProperty>(one_s::Class::BackFaceProperty),
                &edit.document.add_object<one_s::MtlProperty>(one_s::Class::MtlProperty),
                &edit.document.add_object<one_s::TexProperty>(one_s::Class::TexProperty)} {
  for (const Visit& visit : edit.built.visits) {
    if (visit.node != kNoIndex && edit.original.node(visit.node).mesh != kNoIndex)
      of_original_materials_.emplace(
          edit.original.scene().meshes[edit.original.node(visit.node).mesh].primitives[0].material, visit.properties);
  }
}

one_s::Properties PropertyWriter::properties_for(Index material, FaceNeeds needs, const Visit* own) {
  const Index source = edit_.lineage.material_sources[material];
  const Index own_mesh = own ? edit_.original.node(own->node).mesh : kNoIndex;
  one_s::Properties base;
  if (own_mesh != kNoIndex && edit_.original.scene().meshes[own_mesh].primitives[0].material == source) {
    base = own->properties;
  } else if (const auto found = of_original_materials_.find(source); found != of_original_materials_.end()) {
    base = found->second;
  }
  const auto [known, is_new] = derived_.try_emplace({material, needs, base});
  if (is_new) known->second = derive(material, needs, base);
  return known->second;
}

one_s::Properties PropertyWriter::own_properties(const one_s::Properties& wanted, const one_s::Properties& own,
                                                 const one_s::Properties& inherited) {
  // A default stands in where the node must not inherit.
  const auto slot = [&]<class T>(const T* one_s::Properties::*member) -> const T* {
    if ((own.*member ? own.*member : inherited.*member) == wanted.*member) return own.*member;
    return wanted.*member ? wanted.*member : defaults_.*member;
  };
  return {slot(&one_s::Properties::alpha), slot(&one_s::Properties::back_face), slot(&one_s::Properties::material),
          slot(&one_s::Properties::texture)};
}

bool PropertyWriter::moves_as_before(Index material, ChannelPath first, ChannelPath last) const {
  const Index source = edit_.lineage.material_sources[material];
  const Timeline& original = edit_.original.timeline();
  if (!of_original_materials_.contains(source)) return false;
  for (auto path = first; path <= last; path = static_cast<ChannelPath>(static_cast<int>(path) + 1)) {
    const bool is_still_color =
        path == ChannelPath::color && !original.find(source, path) && !timeline_.find(material, path);
    if (!is_still_color && !signals_alike({original, source, path}, {timeline_, material, path})) return false;
  }
  return true;
}

void PropertyWriter::set_color(Index material, one_s::Properties& properties, one_s::TexProperty& texture) {
  const vec4 color = timeline_.scene().materials[material].color;
  const vec3 tint = displayed(color);
  one_s::MtlProperty tinted{{one_s::Class::MtlProperty}, one_s::kTintedMode};
  tinted.diffuse = tinted.emissive = {byte_of(tint.r), byte_of(tint.g), byte_of(tint.b), 255};
  tinted.color_motions.back() = controllers_.tint_motion_of(material);
  texture.opacity_motion = controllers_.opacity_motion_of(material);
  // Keys replace the texture's opacity, and the diffuse alpha multiplies whichever it is.
  texture.opacity = texture.opacity_motion ? color.a : 1;
  if (!texture.opacity_motion) tinted.diffuse[3] = byte_of(color.a);
  const bool is_white = tinted.diffuse == one_s::MtlProperty().diffuse && !tinted.color_motions.back();
  properties.material = is_white ? nullptr : &edit_.document.add(tinted);
}

const XmlElement* PropertyWriter::with_road_tag(const XmlElement* xml, const Material& material, bool has_tag) {
  XmlElement changed = xml ? *xml : XmlElement{"property"};
  if (has_tag) {
    child_named(changed, "road").attributes = material.attributes;
  } else {
    std::erase_if(changed.children, [](const XmlElement& child) { return child.is("road"); });
  }
  return changed.children.empty() ? nullptr : &edit_.document.add(std::move(changed));
}

one_s::Properties PropertyWriter::derive(Index index, FaceNeeds needs, one_s::Properties properties) {
  const Material& material = timeline_.scene().materials[index];
  const Material had = make_material(properties);
  one_s::Document& document = edit_.document;
  if (!have_same_alpha(had, material)) properties.alpha = &document.add(alpha_property_of(material));
  if (had.double_sided != material.double_sided) {
    properties.back_face = &document.add(one_s::BackFaceProperty{
        {one_s::Class::BackFaceProperty}, material.double_sided ? one_s::kDrawBoth : one_s::kDrawFront});
  }

  const one_s::TexProperty& old = *(properties.texture ? properties.texture : defaults_.texture);
  one_s::TexProperty texture = old;
  if (had.texture != material.texture)
    texture.name = material.texture.empty() ? nullptr : &document.add(material.texture);
  if (texture.name) {
    if (had.wrap_u != material.wrap_u) texture.address_u = address_of(material.wrap_u);
    if (had.wrap_v != material.wrap_v) texture.address_v = address_of(material.wrap_v);
    if (had.nearest != material.nearest)
      texture.min_filter = texture.mag_filter = material.nearest ? one_s::kPointFilter : one_s::kLinearFilter;
    if (needs.has_colors) texture.operation = one_s::kModulateOperation;
  }
  if (!moves_as_before(index, ChannelPath::uv_offset, ChannelPath::uv_rotation))
    texture.uv_motions = controllers_.texture_motion_of(index);
  if (!material_colors_alike(had, material) || !moves_as_before(index, ChannelPath::color, ChannelPath::color))
    set_color(index, properties, texture);

  Differences words;
  Subject(words, "").compare_attributes(had.attributes, material.attributes);
  const bool had_tag = road_tag(properties) != nullptr;
  const bool has_tag = needs.road_tag.value_or(had_tag || !words.empty());
  if (has_tag != had_tag || (has_tag && !words.empty())) texture.xml = with_road_tag(old.xml, material, has_tag);
  if (members_of(texture) != members_of(old)) properties.texture = &document.add(texture);
  return properties;
}

}  // namespace paddock::kartrider
