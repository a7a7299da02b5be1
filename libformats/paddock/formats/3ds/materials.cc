#include "paddock/formats/3ds/materials.h"

#include <algorithm>

#include "paddock/images/image_file.h"
#include "paddock/import/texture_search.h"
#include "paddock/io/code_page.h"
#include "paddock/io/encoding.h"

namespace paddock::tds {
namespace {

constexpr std::uint16_t kMirrorFlag = 0x02;
constexpr std::uint16_t kInvertFlag = 0x08;
constexpr std::uint16_t kNoTilingFlag = 0x10;
constexpr std::uint16_t kGreyFromAlphaFlag = 0x40;
constexpr std::uint16_t kIgnoreAlphaFlag = 0x100;

/// Applies what the diffuse map's settings do to its colours.
void shade(Pixels& pixels, const Map& map, vec3 diffuse) {
  for (Rgba& texel : pixels.texels) {
    for (int c = 0; c < 3; ++c) {
      const float value = map.flags & kInvertFlag ? 255.0F - texel[c] : texel[c];
      texel[c] = static_cast<std::uint8_t>(std::lround(glm::mix(saturate(diffuse[c]) * 255, value, map.strength)));
    }
  }
}

/// The result is as large as the larger of the two.
Pixels with_opacity(const Pixels& colors, const Pixels& mask, const StoredMaterial& stored) {
  const Map& map = stored.opacity_map;
  const Pixels& larger = mask.texels.size() > colors.texels.size() ? mask : colors;
  Pixels result(larger.width, larger.height);
  for (std::size_t y = 0; y < result.height; ++y) {
    for (std::size_t x = 0; x < result.width; ++x) {
      const auto sample = [&](const Pixels& from) {
        return from.at(x * from.width / result.width, y * from.height / result.height);
      };
      const Rgba m = sample(mask);
      const int grey = map.flags & kGreyFromAlphaFlag ? m[3] : (m[0] + m[1] + m[2]) / 3;
      const auto opacity = static_cast<float>(map.flags & kInvertFlag ? 255 - grey : grey);
      result.at(x, y) = sample(colors);
      result.at(x, y)[3] =
          static_cast<std::uint8_t>(std::lround(glm::mix(255 * (1 - stored.transparency), opacity, map.strength)));
    }
  }
  return result;
}

ImageJob combined_job(const StoredMaterial& stored, const File* colors, const File* mask) {
  const Map& map = stored.diffuse_map;
  const bool shaded = colors && (map.strength < 1 || (map.flags & kInvertFlag));
  ImageJob job = Importer::image_job(colors ? *colors : *mask);
  if (!shaded && !mask) return job;
  job.key += fmt::format("|{} {} {} {} {} {}|{} {} {} {}", colors != nullptr, map.strength, map.flags, stored.diffuse.r,
                         stored.diffuse.g, stored.diffuse.b, mask ? Importer::image_job(*mask).key : "",
                         stored.opacity_map.strength, stored.opacity_map.flags, stored.transparency);
  job.make = [stored, colors, mask, shaded] {
    const auto pixels_of = [](const File& file) { return decode_image(file.read(), file.label()); };
    Pixels pixels = colors ? pixels_of(*colors) : Pixels(1, 1, {255, 255, 255, 255});
    if (shaded) shade(pixels, stored.diffuse_map, stored.diffuse);
    return Picture{mask ? with_opacity(pixels, pixels_of(*mask), stored) : std::move(pixels)};
  };
  return job;
}

}  // namespace

Locator locate_textures(const File& model, const ReadOptions& options) {
  return [&model, &options](std::string_view /*kind*/, std::string_view name) {
    Found found = find_texture_by_path(model, name, options);
    if (found.file || !options.encoding.empty()) return found;
    // A file's name may have the same bytes, which the disk's usual code page has read otherwise.
    const std::optional<std::string> bytes = to_code_page(std::string(name), kWesternCodePage.name);
    if (!bytes || is_utf8(*bytes)) return found;
    Found as_on_disk = find_texture_by_path(model, decode_name(*bytes, kDiskCodePage), options);
    return as_on_disk.file ? as_on_disk : found;
  };
}

std::string name_text(std::string_view stored, Importer& importer) {
  if (importer.options().encoding.empty() && !is_utf8(stored)) {
    importer.warnings().add(
        "names are read as Windows-1252; if they look wrong, give their code page, as in --encoding CP949");
  }
  return decode_name(stored, importer.options().code_page(kWesternCodePage));
}

const Map* main_map(const StoredMaterial* stored) {
  if (!stored) return nullptr;
  return stored->diffuse_map.in_use()   ? &stored->diffuse_map
         : stored->opacity_map.in_use() ? &stored->opacity_map
                                        : nullptr;
}

vec2 place_uv(vec2 uv, const Map* map) {
  if (map && (map->repeats != vec2(1) || map->offset != vec2(0) || map->angle != 0)) {
    const vec2 centred = uv - 0.5F + vec2(-map->offset.x, map->offset.y);
    const float sine = std::sin(glm::radians(map->angle));
    const float cosine = std::cos(glm::radians(map->angle));
    uv = vec2(centred.x * cosine - centred.y * sine, centred.x * sine + centred.y * cosine) * map->repeats + 0.5F;
  }
  return {uv.x, 1 - uv.y};
}

Materials::Materials(const Document& document, Importer& importer) : importer_(importer) {
  for (const StoredMaterial& material : document.materials) by_name_.emplace(material.name, &material);
}

const StoredMaterial* Materials::find(const std::string& name) const {
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? nullptr : found->second;
}

Index Materials::scene_material(const StoredMaterial* stored, bool has_uvs) {
  auto& materials = importer_.scene().materials;
  const bool textured = has_uvs && main_map(stored);
  const auto [known, is_new] = added_.try_emplace({stored, textured}, materials.size());
  if (!is_new) return known->second;
  const StoredMaterial source = stored ? *stored : StoredMaterial{};
  const vec3 diffuse = textured && source.diffuse_map.in_use() ? vec3(1) : saturate(srgb_to_linear(source.diffuse));
  materials.push_back({.name = name_text(source.name, importer_),
                       .absent = !stored,
                       .color = {diffuse, 1 - source.transparency},
                       .emissive = diffuse * source.self_illumination,
                       .alpha_mode = source.transparency > 0 || source.additive ? AlphaMode::blend : AlphaMode::opaque,
                       .additive = source.additive,
                       .double_sided = source.two_sided});
  if (textured) add_textures(known->second, source);
  if (source.has_other_maps) importer_.warnings().add(Omission::other_texture_maps, materials.back().name);
  return known->second;
}

void Materials::add_textures(Index index, const StoredMaterial& stored) {
  const auto find_map = [&](const Map& map) {
    return map.in_use() ? importer_.find("texture", name_text(map.file, importer_)) : nullptr;
  };
  const File* colors = find_map(stored.diffuse_map);
  const File* mask = find_map(stored.opacity_map);
  const Map& map = *main_map(&stored);
  const Map& opacity = stored.opacity_map;
  if (opacity.in_use() && !mask)
    importer_.warnings().add("opacity maps not found, left opaque", name_text(opacity.file, importer_));
  if (!stored.diffuse_map.in_use() && !mask) return;

  Material& material = importer_.scene().materials[index];
  material.texture = name_text(map.file, importer_);
  if (mask) {
    // A map at full strength replaces the material's own opacity, and a weaker one is mixed with it.
    material.color.a = 1;
    if (stored.transparency > 0 && opacity.strength == 1 && !stored.additive) material.alpha_mode = AlphaMode::opaque;
  }
  if (colors && fold_case(material.texture).find(fold_case(stem_of(colors->name()))) == std::string::npos) {
    importer_.warnings().add("texture names were cut short, so these files are a guess",
                             fmt::format("{} for {}", colors->name(), material.texture));
  }
  material.wrap_u = material.wrap_v = map.flags & kMirrorFlag     ? Wrap::mirror
                                      : map.flags & kNoTilingFlag ? Wrap::clamp
                                                                  : Wrap::repeat;
  if (stored.diffuse_map.in_use() && !colors) return importer_.set_texture(index, std::nullopt);
  if (mask && (opacity.repeats != map.repeats || opacity.offset != map.offset || opacity.angle != map.angle)) {
    importer_.warnings().add("opacity maps take the diffuse map's placement, not their own", material.name);
  }
  importer_.set_texture(index, combined_job(stored, colors, mask),
                        /*alpha_from_image=*/mask || !(map.flags & kIgnoreAlphaFlag));
}

}  // namespace paddock::tds
