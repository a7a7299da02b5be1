#include "paddock/games/kartrider/edited_skin.h"

#include <algorithm>

#include "paddock/compare/pictures.h"
#include "paddock/games/kartrider/skin.h"
#include "paddock/images/codecs.h"
#include "paddock/images/image_file.h"

namespace paddock::kartrider {
namespace {

/// The game takes pure magenta, blue and cyan for marks.
Rgba as_plain_colour(Rgba texel) {
  if (texel[2] == 255 && ((texel[0] == 255 && texel[1] == 0) || (texel[0] == 0 && (texel[1] == 0 || texel[1] == 255))))
    --texel[2];
  texel[3] = 255;
  return texel;
}

/// `layer` with those texels of `wanted` that differ from `painted`, which the game has made of it. The others still
/// take the player's colour. `wanted` becomes what the game will show.
Pixels painted_over(const Pixels& layer, const Pixels& painted, Pixels& wanted) {
  constexpr Rgba kNumberMark{0, 255, 255, 0};
  const bool is_comparable = wanted.width == painted.width && wanted.height == painted.height && !layer.texels.empty();
  Pixels result(wanted.width, wanted.height);
  const auto same_colour = [](Rgba a, Rgba b) { return std::equal(a.begin(), a.begin() + 3, b.begin()); };
  for (std::size_t y = 0; y < result.height; ++y) {
    for (std::size_t x = 0; x < result.width; ++x) {
      Rgba& texel = result.at(x, y);
      if (is_comparable) texel = layer.at(x * layer.width / result.width, y * layer.height / result.height);
      // A mark is shown in the colour of the texel before it, and must stay.
      const bool is_mark = is_comparable && same_colour(texel, kNumberMark) && x + y > 0;
      if (is_mark) wanted.at(x, y) = *(&wanted.at(x, y) - 1);
      if (!is_mark && (!is_comparable || !same_colour(wanted.at(x, y), painted.at(x, y))))
        texel = wanted.at(x, y) = as_plain_colour(wanted.at(x, y));
      wanted.at(x, y)[3] = 255;
    }
  }
  return result;
}

/// Returns the skin as the game will show it, or null if its file's format loses something.
ImagePtr store_skin(const TrackEdit& edit, const Material& skin, const Image& picture) {
  const std::string stem(stem_of(skin.texture));
  const File* file = edit.importer.find("skin", stem);
  auto shown = std::make_shared<Image>(picture);
  const Bytes old = file && !skin.texture_missing ? file->read() : Bytes();
  const Pixels layer =
      painted_over(old.empty() ? Pixels() : decode_image(old, file->label()), skin.image->pixels, shown->pixels);
  if (old.empty() || file->folder != edit.importer.file().folder) {
    edit.result.files.push_back({nullptr, stem + ".png", encode_png(layer), file});
    return shown;
  }
  edit.result.files.push_back({file, file->name(), encode_image_like(old, layer, file->label())});
  return is_png(old) ? shown : nullptr;
}

}  // namespace

bool write_skin(const TrackEdit& edit, const std::set<Index>& used) {
  constexpr float kPalest = 0.79F;  // Blender's default is a grey of 0.8.
  const std::vector<Material>& originals = edit.original.scene().materials;
  const auto skin = std::ranges::find(originals, kSkinMaterial, &Material::name);
  if (skin == originals.end()) return false;
  ImagePtr picture;
  std::vector<Material*> wearers;
  for (const Index index : used) {
    Material& material = edit.wanted().materials[index];
    const Index source = edit.lineage.material_sources[index];
    if (source != kNoIndex && originals[source].name != kSkinMaterial) continue;
    const bool has_picture = material.image && !material.texture_missing;
    const bool is_coloured = std::min({material.color.r, material.color.g, material.color.b}) < kPalest;
    if (has_picture ? picture && image_difference(picture.get(), material.image.get(), false)
                    : source == kNoIndex && is_coloured)
      edit.loss("material", material.name)
          .note("",
                fmt::format("all parts of a kart share one picture; give them the material \"{}\", and paint on that",
                            kSkinMaterial));
    if (has_picture && !picture) picture = material.image;
    if (source == kNoIndex) material = *skin;
    material.name = skin->name;
    material.texture = skin->texture;
    wearers.push_back(&material);
  }
  if (!picture || edit.was_exported(picture->fingerprint) || !image_difference(skin->image.get(), picture.get(), false))
    return false;
  const ImagePtr shown = store_skin(edit, *skin, *picture);
  for (Material* material : wearers) std::tie(material->image, material->texture_missing) = std::pair(shown, false);
  return shown != nullptr;
}

}  // namespace paddock::kartrider
