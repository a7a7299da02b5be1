#include "paddock/pipeline/given_scenes.h"

#include "paddock/images/image_file.h"
#include "paddock/scene/name_tags.h"

namespace paddock {
namespace {

GivenScene find_place(const Registry& registry, const EntryIndex& index, const ListedFile& given) {
  if (const ListedFile* scene = index.scene_for(given.path)) return {&given, index.place_of(*scene->file)};
  const std::optional<EntryPlace> place = index.place_for(given.path);
  for (const Game* game : registry.games) {
    if (const auto name = place && game->name_of_new_scene ? game->name_of_new_scene(place->in_tree) : std::nullopt)
      return {&given, EntryIndex::place_beside(*place, *name), game};
  }
  throw Error(given.file->label(),
              "the input has no .1s at that path for it to take the place of; save it under the path that `paddock ls` "
              "gives the scene's .1s, with .glb for .1s, or for a new track as track_/ID/track.glb");
}

}  // namespace

bool GivenScene::changes(const File& file) const {
  if (!is_named_as_image(file.name())) return changes_laps;
  const std::string stem = fold_case(stem_of(file.name()));
  return repainted.contains(stem.substr(0, stem.find('@')));
}

GivenScene read_given_scene(Session& session, const EntryIndex& index, const ListedFile& given) {
  GivenScene scene = find_place(session.tree().registry(), index, given);
  const File& file = *scene.given->file;
  const Format* format = index.format_of(file);
  if (!format || !format->import) throw Error(file.label(), file.size() == 0 ? "it is empty" : "it is not glTF");
  ImageStore images(ImageNeed::pixels);
  ImportedScene imported =
      import_scene({.id = file.label(), .file = &file, .format = format}, session.tree(), images, 1.0F);
  if (!imported.failures.empty()) throw Error(imported.failures.front());
  scene.companions = std::move(imported.companions);
  scene.edited = classified_by_default(std::move(imported));
  const Scene& edited = scene.edited->scene;
  const Provenance& provenance = edited.provenance;
  scene.course = edited.course;
  scene.changes_laps = edited.course && edited.course->laps != provenance.exported_laps;
  const auto note_picture = [&](const ImagePtr& image, std::string_view name) {
    if (image && !provenance.was_exported(image->fingerprint))
      scene.repainted.insert(fold_case(name.substr(0, name.find('@'))));
  };
  for (const Material& material : edited.materials) {
    for (const std::string_view name : {std::string_view(material.texture), without_copy_number(material.name)})
      note_picture(material.image, name);
  }
  if (edited.minimap && edited.minimap->image) note_picture(edited.minimap->image, edited.minimap->image->name);
  return scene;
}

}  // namespace paddock
