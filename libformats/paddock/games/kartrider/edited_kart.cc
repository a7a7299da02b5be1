#include "paddock/games/kartrider/edited_kart.h"

#include <algorithm>

#include "paddock/classify/classify.h"
#include "paddock/compare/gameplay.h"
#include "paddock/games/kartrider/client.h"
#include "paddock/games/kartrider/edited_skin.h"
#include "paddock/games/kartrider/edited_surfaces.h"
#include "paddock/games/kartrider/kart_tree.h"
#include "paddock/games/kartrider/kartrider.h"
#include "paddock/games/kartrider/skin.h"

namespace paddock::kartrider {
namespace {

/// Its parameters and its clips lie in files of their own.
void leave_other_files_alone(const TrackEdit& edit) {
  Scene& scene = edit.wanted();
  const Scene& original = edit.original.scene();
  Differences differences;
  if (scene.kart && original.kart) {
    Kart asked = *original.kart;
    for (const auto& [name, value] : scene.kart->parameters) set_attribute(asked.parameters, name, value);
    compare_gameplay({.kart = original.kart}, {.kart = asked}, differences);
  }
  for (const Difference& difference : differences)
    edit.result.warnings.add("these parameters differ from those in the kart's own file, which are the ones that count",
                             difference.property);
  // Blender resamples every clip, and so leaves no way to tell an edit.
  edit.result.comparison.with_clips = false;
  if (std::ranges::any_of(original.animations, &Animation::is_clip))
    edit.result.warnings.add(
        "the kart's clips stay as they are in the game, and move its parts by their places in the file");
}

void warn_of_borrowers(const TrackEdit& edit) {
  const Folder& own = *edit.importer.file().folder;
  const Client client = Client::around(own, edit.importer.options());
  for (const Folder* other : own.parent() ? own.parent()->folders() : std::vector<const Folder*>()) {
    if (other->on_disk() == own.on_disk() && !other->find_file("model.1s") &&
        std::ranges::count(client.model_folders(*other), &own) > 0)
      edit.result.warnings.add("these karts borrow its model, and so change with it", other->name());
  }
}

}  // namespace

const one_s::Object* write_kart(const TrackEdit& edit) {
  Scene& scene = edit.wanted();
  scene.kind = edit.original.scene().kind;
  scene.to_source = edit.original.scene().to_source;
  drop_editors_data(edit);
  leave_other_files_alone(edit);
  std::set<Index> used;
  for (const FaceGroup& group : edit.result.expected.classification.groups)
    used.insert(primitive_of(scene, group).material);
  restate_as_unlit(edit, used);
  const bool repaints = write_skin(edit, used);
  const one_s::Node* root = write_kart_tree(edit);
  scene.rule_set = kRules;
  edit.result.expected.classification = classify(scene, builtin_rules(kRules));
  if (root != edit.document.root) warn_of_borrowers(edit);

  edit.result.adopt = [repaints](Scene& expected, const Scene& found) {
    // Its size follows from its body.
    expected.kart = found.kart;
    for (Material& material : expected.materials) {
      const auto own = std::ranges::find(found.materials, material.name, &Material::name);
      const bool is_untouched = material.image && expected.provenance.was_exported(material.image->fingerprint);
      if (own == found.materials.end() || (material.name == kSkinMaterial ? repaints : !is_untouched)) continue;
      std::tie(material.texture, material.image, material.texture_missing) =
          std::tie(own->texture, own->image, own->texture_missing);
    }
  };
  return root;
}

}  // namespace paddock::kartrider
