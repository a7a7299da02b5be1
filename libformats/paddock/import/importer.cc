#include "paddock/import/importer.h"

#include <algorithm>

#include "paddock/base/error.h"
#include "paddock/classify/classify.h"
#include "paddock/passes/scale.h"
#include "paddock/scene/validate.h"

namespace paddock {

Importer::Importer(const SceneRef& ref, const ReadOptions& options, ImageStore& images)
    : ref_(ref), options_(options), images_(images) {
  result_.scene.id = ref.id;
  result_.scene.sky = ref.sky;
  result_.scene.file = ref.file->name();
  result_.scene.format = ref.format->name;
  if (!ref.format->locate) return;
  locator_ = ref.format->locate(*ref.file, ref.part, options);
  if (!ref.counterpart) return;
  locator_ = [own = locator_, other = ref.format->locate(*ref.counterpart, ref.part, options)](std::string_view kind,
                                                                                               std::string_view name) {
    const Found found = own(kind, name);
    return found.file ? found : other(kind, name);
  };
}

const File* Importer::find(const std::string& kind, const std::string& name) {
  const auto [place, is_new] = found_.try_emplace({kind, name});
  if (is_new) {
    const Found& found = result_.companions.emplace_back(Companion{locator_(kind, name), kind, name});
    for (const std::string& warning : found.warnings) warnings().add(warning);
    for (const Error& failure : found.failures) report_loss(failure);
    if (found.file) found.file->archive->note_use(found.file->index);
    place->second = found.file;
  }
  return place->second;
}

void Importer::read_companion(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    result_.failures.push_back(error);
  }
}

ImageJob Importer::image_job(const File& file) {
  // Entries of one archive may share a name, so the label alone is no key.
  return {fmt::format("{}#{}", file.label(), file.index), std::string(stem_of(file.name())),
          [&file] { return read_picture(file.read(), file.label()); }};
}

void Importer::set_texture(Index material, std::optional<ImageJob> job, bool alpha_from_image) {
  textures_.push_back({material, job ? append(jobs_, std::move(*job)) : kNoIndex, alpha_from_image});
}

void Importer::set_likely_placeholder(Index material, ImageJob job) {
  set_texture(material, std::move(job));
  textures_.back().may_be_placeholder = true;
}

Index Importer::add_frame(Index material, std::optional<ImageJob> job) {
  const Index frame = append(scene().materials[material].frames, ImagePtr()) + 1;
  set_texture(material, std::move(job));
  return textures_.back().frame = frame;
}

ImportedScene Importer::finish() {
  const bool wants_images = images_.need() != ImageNeed::none;
  if (minimap_job_) jobs_.push_back(*minimap_job_);
  const std::vector<ImageResult> loaded = wants_images ? images_.load(jobs_) : std::vector<ImageResult>(jobs_.size());
  for (const ImageResult& image : loaded) {
    if (image.flaw) {
      warnings().add(fmt::format("{}; shown as far as it can be read", image.flaw->what()));
      result_.flaws.push_back(*image.flaw);
    }
    if (!image.failure) continue;
    if (image.is_damage) {
      result_.failures.push_back(*image.failure);
    } else {
      warnings().add(image.failure->what());
    }
  }
  if (minimap_job_ && scene().minimap) scene().minimap->image = loaded.back().image;

  for (const Texture& texture : textures_) {
    Material& material = scene().materials[texture.material];
    if (texture.map) {
      material.pbr.value().maps.at(static_cast<std::size_t>(*texture.map)).image = loaded[texture.job].image;
      continue;
    }
    const bool is_missing = texture.job == kNoIndex || loaded[texture.job].failure;
    if (texture.frame > 0) {
      if (wants_images)
        material.frames[texture.frame - 1] = is_missing ? images_.placeholder() : loaded[texture.job].image;
      continue;
    }
    const bool is_placeholder =
        texture.may_be_placeholder &&
        (!wants_images || is_missing || loaded[texture.job].image->fingerprint == images_.placeholder()->fingerprint);
    material.texture_missing = is_missing || is_placeholder;
    material.texture_unreadable = is_missing && !is_placeholder && texture.job != kNoIndex;
    if (!wants_images) continue;
    material.image = material.texture_missing ? images_.placeholder() : loaded[texture.job].image;
    if (texture.alpha_from_image && material.alpha_mode == AlphaMode::opaque &&
        material.image->alpha != ImageAlpha::opaque) {
      material.alpha_mode = material.image->alpha == ImageAlpha::cut_out ? AlphaMode::mask : AlphaMode::blend;
    }
  }
  if (ref_.kind) scene().kind = *ref_.kind;
  if (ref_.menu != MenuEntry()) scene().menu = ref_.menu;
  return std::move(result_);
}

ImportedScene import_scene(const SceneRef& ref, const FileTree& tree, ImageStore& images, std::optional<float> scale) {
  Importer importer(ref, tree.options(), images);
  ref.format->import(importer);
  ImportedScene imported = importer.finish();
  for (const Game* game : tree.registry().games) {
    if (game->rule_set != game_of(imported.scene)) continue;
    GameFacts& facts = imported.scene.facts;
    facts.metre = game->facts.metre;
    facts.handling = game->facts.handling;
    // A sky is heard with its track, which may have other music than its name suggests.
    if (facts.files.empty() && game->files_for && imported.scene.kind != SceneKind::sky)
      facts.files = game->files_for(ref.id);
    if (game->interpret) game->interpret(imported.scene);
  }
  // A pack's lengths have been scaled once already, and `scale` replaces that too.
  scale_scene(imported.scene, scale ? *scale / imported.scene.unit : ref.format->default_scale);
  try {
    validate(imported.scene);
  } catch (const Error& error) {
    throw Error(ref.file->label(), error.what());
  }
  return imported;
}

ClassifiedScene classified_by_default(ImportedScene imported) {
  if (imported.classification) return {std::move(imported.scene), std::move(*imported.classification)};
  const RuleSet& rules = builtin_rules(imported.scene.rule_set);
  return classified(std::move(imported.scene), rules);
}

}  // namespace paddock
