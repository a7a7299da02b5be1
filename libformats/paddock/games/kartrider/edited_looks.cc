#include "paddock/games/kartrider/edited_looks.h"

#include <algorithm>

#include "paddock/games/kartrider/one_s_meshes.h"
#include "paddock/images/codecs.h"

namespace paddock::kartrider {
namespace {

Look look_of(const Material& material, const Verdict& verdict, std::string texture) {
  const bool solid = verdict.tag != Tag::none || verdict.zero_area;
  Look look{std::move(texture),
            attribute_or_empty(material.attributes, "surface"),
            attribute_or_empty(material.attributes, "sound"),
            solid ? verdict.material_class : "",
            solid,
            verdict.drawn,
            material.double_sided,
            material.alpha_mode};
  for (int c = 0; c < 3; ++c) look.colour[c] = static_cast<int>(std::lround(linear_to_srgb(material.color[c]) * 255));
  // Blender drops an opacity that has no effect.
  look.colour[3] =
      material.alpha_mode == AlphaMode::opaque ? 255 : static_cast<int>(std::lround(material.color.a * 255));
  return look;
}

bool shows_the_same(const Pixels& a, const Pixels& b, bool alpha_counts) {
  return a.width == b.width && std::ranges::equal(a.texels, b.texels, [&](const Rgba& x, const Rgba& y) {
           return std::equal(x.begin(), x.end() - (alpha_counts ? 0 : 1), y.begin());
         });
}

/// The attribute of a `road` tag that gives a class. The numbers are those of docs/formats/kartrider-tracks.md's
/// examples.
std::optional<std::pair<std::string, std::string>> attribute_for(const std::string& material_class) {
  static const std::map<std::string, std::pair<std::string, std::string>> kAttributes{
      {"dirt", {"surface", "dirt"}},   {"ice", {"surface", "slip"}},    {"reset", {"surface", "리셋"}},
      {"boost", {"surface", "BS1.5"}}, {"jump", {"surface", "JM1.5"}},  {"slow", {"surface", "DF1.5"}},
      {"sand", {"sound", "모래바닥"}}, {"snow", {"sound", "눈바닥"}},   {"grass", {"sound", "수풀바닥"}},
      {"stone", {"sound", "돌바닥"}},  {"wood", {"sound", "나무다리"}}, {"metal", {"sound", "철바닥"}},
      {"water", {"sound", "물밟기"}}};
  const auto found = kAttributes.find(material_class);
  return found == kAttributes.end() ? std::nullopt : std::optional(found->second);
}

one_s::AlphaProperty alpha_for(AlphaMode mode) {
  constexpr std::uint32_t kSourceAlpha = 5, kInverseSourceAlpha = 6, kGreater = 5;
  one_s::AlphaProperty alpha{{one_s::Class::AlphaProperty}};
  if (mode == AlphaMode::blend)
    std::tie(alpha.blend, alpha.source_factor, alpha.destination_factor) =
        std::tuple(true, kSourceAlpha, kInverseSourceAlpha);
  if (mode == AlphaMode::mask)
    std::tie(alpha.test, alpha.comparison, alpha.reference) = std::tuple(true, kGreater, 127);
  return alpha;
}

}  // namespace

Looks::Looks(const ClassifiedScene& original, const BuiltScene& built, const Scene& edited, one_s::Document& document,
             Warnings& warnings)
    : original_(original.scene), edited_(edited), document_(document), warnings_(warnings) {
  name_textures();
  std::map<Index, const Visit*> visits;
  for (const Visit& visit : built.visits) visits.emplace(visit.node, &visit);
  for (const FaceGroup& group : original.classification.groups) {
    const auto visit = visits.find(group.node);
    if (visit == visits.end()) continue;
    const Look& look = looks_of_nodes_.emplace(group.node, of_original(group))->second;
    // An obstacle is solid by its place in the tree, so its properties would not make other faces so.
    if (look.solid == (road_tag(visit->second->properties) != nullptr)) known_.emplace(look, visit->second->properties);
  }
}

/// A material has its texture's name in an export, so that is the name under which its picture goes back.
void Looks::name_textures() {
  // An item box may have another picture under the same name.
  std::multimap<std::string, const Material*> by_name;
  for (const Material& material : original_.materials) {
    if (!material.texture.empty()) by_name.emplace(material.texture, &material);
  }
  std::map<std::string, const Pixels*> taken;
  std::vector<Index> repainted;
  for (const Material& material : edited_.materials) {
    constexpr std::size_t kShortestCutName = 12;
    std::string& name = texture_names_.emplace_back(material.texture.empty() ? ""
                                                    : material.name.empty()  ? material.texture
                                                                             : material.name);
    auto own = by_name.lower_bound(name);
    if (own != by_name.end() && own->first != name &&
        !(name.size() >= kShortestCutName && own->first.starts_with(name)))
      own = by_name.end();
    if (own != by_name.end()) name = own->first;
    if (name.empty() || material.texture_missing || !material.image) continue;
    const Pixels& pixels = material.image->pixels;
    const auto is_the_same = [&](const auto& known) {
      return !known.second->texture_missing &&
             shows_the_same(pixels, known.second->image->pixels, material.alpha_mode != AlphaMode::opaque);
    };
    if (own != by_name.end() && std::any_of(own, by_name.upper_bound(name), is_the_same)) {
      taken.emplace(fold_case(name), &pixels);
    } else {
      repainted.push_back(static_cast<Index>(texture_names_.size() - 1));
    }
  }
  // A copy of a material that has been given another picture must not repaint the original.
  for (const Index index : repainted) {
    const Pixels& pixels = edited_.materials[index].image->pixels;
    std::string& name = texture_names_[index];
    std::ranges::replace_if(
        name, [](char c) { return c == '/' || c == '\\'; }, '_');
    const std::string wanted = name;
    for (int number = 2; taken.contains(fold_case(name)) && *taken[fold_case(name)] != pixels; ++number)
      name = fmt::format("{}_{}", wanted, number);
    if (taken.emplace(fold_case(name), &pixels).second) new_textures_.push_back({name + ".png", encode_png(pixels)});
  }
}

Look Looks::of_original(const FaceGroup& group) const {
  const Material& material = material_of(original_, group);
  return look_of(material, group.verdict, material.texture);
}

Look Looks::of_edited(const FaceGroup& group) const {
  return look_of(material_of(edited_, group), group.verdict, texture_names_[primitive_of(edited_, group).material]);
}

one_s::Properties Looks::properties_for(const Look& look, const Visit* own) {
  const auto [first, last] = looks_of_nodes_.equal_range(own ? own->node : kNoIndex);
  if (own && std::any_of(first, last, [&](const auto& known) { return known.second == look; })) return own->properties;
  if (const auto known = known_.find(look); known != known_.end()) return known->second;
  if (own && first != last && first->second.texture == look.texture)
    return derive(look, first->second, own->properties);
  const auto alike = known_.lower_bound({look.texture});
  const bool has_model = alike != known_.end() && alike->first.texture == look.texture;
  return known_[look] =
             has_model ? derive(look, alike->first, alike->second) : derive(look, {.colour = {255, 255, 255, 255}}, {});
}

const XmlElement* Looks::road_xml(const Look& look, const Look& from, const XmlElement* old) {
  XmlElement xml = old ? *old : XmlElement{"property"};
  XmlElement road = xml.child("road") ? *xml.child("road") : XmlElement{"road"};
  std::erase_if(xml.children, [](const XmlElement& child) { return child.is("road"); });
  if (!look.solid) return xml.children.empty() ? nullptr : &document_.add(xml);

  Attributes stated{{"surface", look.surface}, {"sound", look.sound}};
  const bool has_new_words =
      (look.surface != from.surface && !look.surface.empty()) || (look.sound != from.sound && !look.sound.empty());
  if (look.material_class != from.material_class && !has_new_words) {
    const auto attribute = attribute_for(look.material_class);
    stated = attribute ? Attributes{*attribute} : Attributes();
    if (!attribute && look.material_class != kUnclassified)
      warnings_.add("the game has no word for these classes, so they will be guessed from the texture's name",
                    look.material_class);
  }
  std::erase_if(road.attributes, [](const auto& pair) {
    return pair.first == "surface" || pair.first == "sound" || pair.first == "soung";
  });
  std::ranges::copy_if(stated, std::back_inserter(road.attributes),
                       [](const auto& pair) { return !pair.second.empty(); });
  xml.children.push_back(std::move(road));
  return &document_.add(xml);
}

one_s::Properties Looks::derive(const Look& look, const Look& from, one_s::Properties properties) {
  one_s::TexProperty& texture =
      document_.add(properties.texture ? *properties.texture : one_s::TexProperty{{one_s::Class::TexProperty}});
  texture.name = look.texture.empty() ? nullptr : &document_.add(look.texture);
  texture.xml = road_xml(look, from, texture.xml);
  properties.texture = &texture;
  if (look.alpha_mode != from.alpha_mode) properties.alpha = &document_.add(alpha_for(look.alpha_mode));
  if (look.double_sided != from.double_sided)
    properties.back_face = &document_.add(one_s::BackFaceProperty{
        {one_s::Class::BackFaceProperty}, look.double_sided ? one_s::kDrawBoth : one_s::kDrawFront});
  if (look.colour != from.colour) {
    constexpr std::uint32_t kTinted = 2;
    Rgba colour{};
    std::ranges::copy(look.colour, colour.begin());
    texture.opacity = 1;
    properties.material = &document_.add(one_s::MtlProperty{{one_s::Class::MtlProperty}, kTinted, colour, colour});
  }
  return properties;
}

}  // namespace paddock::kartrider
