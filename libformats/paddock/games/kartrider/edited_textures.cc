#include "paddock/games/kartrider/edited_textures.h"

#include <algorithm>

#include "paddock/compare/pictures.h"
#include "paddock/images/codecs.h"
#include "paddock/images/image_file.h"
#include "paddock/scene/name_tags.h"
#include "paddock/scene/statement.h"

namespace paddock::kartrider {
namespace {

constexpr std::string_view kAnyRegion = "@zz";

/// One that every file system takes, and in which the game sees no region.
std::string safe_texture_name(std::string name) {
  const auto is_unsafe = [](char c) {
    return static_cast<unsigned char>(c) < ' ' || std::string_view("/\\:*?\"<>|@").find(c) != std::string_view::npos;
  };
  std::ranges::replace_if(name, is_unsafe, '_');
  return name.empty() || name.starts_with('.') ? "texture" + name : name;
}

/// It is to be drawn, and so can no longer have the texture that hides it.
bool is_uncovered(const Material& material, const Material& source) {
  return source.texture == kInvisibleTexture && material.image && material.statement.drawn.value_or(true);
}

class PictureWriter {
 public:
  explicit PictureWriter(const TrackEdit& edit) : edit_(edit) {}

  void write_textures(const std::set<Index>& used) {
    // Those that keep their picture come first, so that a copy with another picture cannot repaint it for them.
    std::vector<Index> others;
    for (const Index index : used) {
      Material& material = edit_.wanted().materials[index];
      if (material.texture.empty()) {
        material.name.clear();
      } else if (!keep(material, source_of(index))) {
        others.push_back(index);
      }
    }
    for (const Index index : others) {
      Material& material = edit_.wanted().materials[index];
      if (!repaint(material, source_of(index))) add(material);
    }
  }

  void write_minimap() {
    std::optional<Minimap>& minimap = edit_.wanted().minimap;
    const std::optional<Minimap>& original = edit_.original.scene().minimap;
    if (!minimap || !original) return;
    const File* file = edit_.importer.find("minimap");
    // One that is as it was exported may have been drawn again since.
    kept.minimap = !minimap->image || edit_.was_exported(minimap->image->fingerprint) ||
                   is_as_in_game(*minimap->image, original->image.get(), file, /*with_alpha=*/true);
    if (!kept.minimap) minimap->image = store(*minimap->image, "xt_minimap", file);
  }

  KeptPictures kept;

 private:
  /// The original's material of that name, if it has a texture.
  const Material* source_of(Index index) const {
    const Index source = edit_.lineage.material_sources[index];
    const Material* material = source == kNoIndex ? nullptr : &edit_.original.scene().materials[source];
    return material && !material->texture.empty() ? material : nullptr;
  }

  const File* file_of(const std::string& texture) const { return edit_.importer.find("texture", texture); }

  /// A picture that has not been touched since it was exported gives way to another change of its file.
  bool is_as_in_game(const Image& image, const Image* original, const File* file, bool with_alpha) const {
    const bool is_untouched = edit_.was_exported(image.fingerprint);
    return !image_difference(original, &image, with_alpha) ||
           (is_untouched && file && edit_.context.is_changed_elsewhere(*file) &&
            (!original || same_ignoring_case(without_copy_number(image.name), original->name)));
  }

  void name_after(Material& material, const std::string& texture) {
    material.name = material.texture = texture;
    pictures_.emplace(fold_case(texture), material.image);
  }

  bool keep(Material& material, const Material* source) {
    if (!source && material.image && !material.texture_missing) return false;
    if (!source) {
      // Without a source, the picture's own file is lost, or it was missing from the game all along.
      const std::string& name = material.name.empty() ? material.texture : material.name;
      edit_.result.warnings.add("these textures have no picture, and the game will look for its own", name);
      kept.textures.insert(material.name = material.texture = name);
      return true;
    }
    if (is_uncovered(material, *source)) return false;
    const bool has_picture = material.image && !material.texture_missing;
    const Image* original = source->texture_missing ? nullptr : source->image.get();
    if (has_picture &&
        !is_as_in_game(*material.image, original, file_of(source->texture), material.alpha_mode != AlphaMode::opaque))
      return false;
    name_after(material, source->texture);
    kept.textures.insert(source->texture);
    return true;
  }

  bool repaint(Material& material, const Material* source) {
    if (!source || is_uncovered(material, *source)) return false;
    if (pictures_.contains(fold_case(source->texture))) return share(material, source->texture);
    // The game tries the region's own spelling in every folder before it tries "@zz" in any.
    const File* file = file_of(source->texture);
    const std::string stem(file && source->texture.ends_with(kAnyRegion) ? stem_of(file->name()) : source->texture);
    name_after(material, source->texture);
    material.image = stored_[fold_case(source->texture)] = store(*material.image, stem, file);
    return true;
  }

  /// With a material that has been given the same picture under that name, if there is one.
  bool share(Material& material, const std::string& texture) {
    const auto found = stored_.find(fold_case(texture));
    if (found == stored_.end() || image_difference(pictures_.at(found->first).get(), material.image.get()))
      return false;
    material.name = material.texture = texture;
    material.image = found->second;
    return true;
  }

  /// Under a name that hides nothing else from the track or its sky. A picture that the game has already is used.
  void add(Material& material) {
    const std::string wanted = safe_texture_name(material.name.empty() ? material.texture : material.name);
    for (int number = 1;; ++number) {
      const std::string name = number == 1 ? wanted : fmt::format("{}_{}", wanted, number);
      if (share(material, name)) return;
      if (pictures_.contains(fold_case(name)) || name == kInvisibleTexture) continue;
      const File* file = file_of(name);
      if (file ? !shows(*file, *material.image) : is_taken_in_folder(name)) continue;
      name_after(material, name);
      stored_[fold_case(name)] = file ? material.image : store(*material.image, name, nullptr);
      return;
    }
  }

  bool is_taken_in_folder(const std::string& stem) const {
    return std::ranges::any_of(edit_.importer.file().folder->files(),
                               [&](const File& file) { return same_ignoring_case(stem_of(file.name()), stem); });
  }

  bool shows(const File& file, const Image& image) const {
    bool is_same = false;
    Problems().attempt(
        [&] { is_same = decode_image(edit_.context.open(file)->read_all(), file.label()) == image.pixels; });
    return is_same;
  }

  /// Puts it where the game looks before it would find `old`, which may be null. Returns it as it will be read.
  ImagePtr store(const Image& image, const std::string& stem, const File* old) {
    auto stored = std::make_shared<Image>(image);
    // Within a folder, only DDS comes before PNG.
    const bool replaces =
        old && old->folder == edit_.importer.file().folder && has_extension_among(old->name(), "dds png");
    if (!replaces) {
      edit_.result.files.push_back({nullptr, stem + ".png", encode_png(image.pixels), old});
      return stored;
    }
    const Bytes model = old->read();
    Bytes bytes = is_dds(model) ? encode_dds_like(model, image.pixels) : encode_png(image.pixels);
    stored->pixels = decode_image(bytes, old->label());
    if (const std::optional<std::string> lost = loss_in_copy(image.pixels, stored->pixels))
      edit_.loss("picture", stem).note("texels", fmt::format("would lose {} in {}", *lost, old->name()));
    edit_.result.files.push_back(
        {.replaces = old, .name = old->name(), .bytes = std::move(bytes), .picture = std::make_shared<Image>(image)});
    return stored;
  }

  const TrackEdit& edit_;
  // By the folded name of a texture: the picture that was asked for, and what has been written for it.
  std::map<std::string, ImagePtr> pictures_, stored_;
};

}  // namespace

void KeptPictures::adopt(Scene& expected, const Scene& found) const {
  if (minimap && expected.minimap && found.minimap) expected.minimap->image = found.minimap->image;
  // An item box may have another picture under the same name, but its materials come last.
  std::map<std::string_view, const Material*> by_texture;
  for (const Material& material : found.materials) by_texture.emplace(material.texture, &material);
  for (Material& material : expected.materials) {
    const auto own = by_texture.find(material.texture);
    if (own == by_texture.end() || !textures.contains(material.texture)) continue;
    material.image = own->second->image;
    material.texture_missing = own->second->texture_missing;
  }
}

KeptPictures write_pictures(const TrackEdit& edit, const std::set<Index>& used) {
  PictureWriter writer(edit);
  writer.write_textures(used);
  writer.write_minimap();
  return std::move(writer.kept);
}

}  // namespace paddock::kartrider
