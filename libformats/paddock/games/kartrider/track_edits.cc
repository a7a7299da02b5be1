// An edit goes through three steps. What the editor has dropped by itself is restored from the original. The scene is
// restated in the game's terms, where those differ without loss: a class becomes a word, and a material's name that of
// its texture. And what differs from the original is written. Nothing here looks for edits that cannot be written: the
// caller reads the result back, and finds them missing.
#include "paddock/games/kartrider/track_edits.h"

#include <algorithm>

#include <utility>
#include "paddock/base/error.h"
#include "paddock/compare/compare.h"
#include "paddock/games/kartrider/catalogue.h"
#include "paddock/games/kartrider/edited_boxes.h"
#include "paddock/games/kartrider/edited_kart.h"
#include "paddock/games/kartrider/edited_minimap.h"
#include "paddock/games/kartrider/edited_rows.h"
#include "paddock/games/kartrider/edited_settings.h"
#include "paddock/games/kartrider/edited_surfaces.h"
#include "paddock/games/kartrider/edited_textures.h"
#include "paddock/games/kartrider/edited_twin.h"
#include "paddock/games/kartrider/one_s_course.h"
#include "paddock/restore/restore.h"
#include "paddock/scene/statement.h"

namespace paddock::kartrider {
namespace {

bool has_solid_faces(const ClassifiedScene& classified) {
  return std::ranges::any_of(classified.classification.groups,
                             [](const FaceGroup& group) { return is_solid(group.verdict); });
}

void check_is_writable(const SceneObjects& original, const ClassifiedScene& edited) {
  constexpr std::string_view kRemedy = "export the track with --collision editable, and edit that";
  if (original.scene().kind == SceneKind::character)
    throw Error("tracks, skies, props and karts can be written as .1s, but not characters or pets");
  const Provenance& provenance = edited.scene.provenance;
  if (has_solid_faces(original.classified()) && (provenance.lacks_collision || !has_solid_faces(edited)))
    throw Error(fmt::format("it lacks the track's collision, so karts would fall through; {}", kRemedy));
  for (Index node = 0; provenance.has_still_undrawn_faces && node < original.size(); ++node) {
    const std::vector<ObjectFace>& faces = original[node].faces;
    const bool is_part_of_more =
        original.timeline().mover_of(node) != kNoIndex || original.timeline().switch_of(node) != kNoIndex;
    if (is_part_of_more && !faces.empty() && !faces.front().verdict->drawn)
      throw Error(
          fmt::format("it lacks the motion of the hidden object \"{}\"; {}", original.node(node).name, kRemedy));
  }
}

/// The materials of the faces that the file itself draws. Those of a volume, which has no look, are emptied.
std::set<Index> restate_volumes(const TrackEdit& edit, const SceneObjects& wanted, bool is_track) {
  std::set<Index> used, of_volumes;
  for (Index node = 0; node < wanted.size(); ++node) {
    if (wanted[node].shows_marker) continue;
    std::set<Index>& materials = is_track && is_volume(edit, wanted, node) ? of_volumes : used;
    for (const ObjectFace& face : wanted[node].faces) materials.insert(face.primitive->material);
  }
  for (const Index index : of_volumes) {
    Material& material = edit.wanted().materials[index];
    if (!used.contains(index)) material = {.absent = true, .statement = material.statement};
  }
  for (const Index index : used) edit.wanted().materials[index].absent = false;
  return used;
}

KeptPictures restate(const TrackEdit& edit, bool is_track) {
  Scene& scene = edit.wanted();
  const Scene& original = edit.original.scene();
  scene.kind = original.kind;
  scene.to_source = original.to_source;
  interpret_course(scene);
  drop_editors_data(edit);
  std::set<Index> used;
  {
    const SceneObjects wanted(edit.result.expected);
    if (!edit.is_new) refuse_edits_of_item_boxes(edit, wanted);
    used = restate_volumes(edit, wanted, is_track);
  }
  move_models_with_markers(edit);
  round_new_times(scene, original);
  restate_as_unlit(edit, used);
  KeptPictures kept = write_pictures(edit, used);
  restate_classes(edit, used);
  // The minimap is drawn from the road, so it has to wait for the classes.
  if (is_track) draw_menu_pictures(edit, /*is_repainted=*/!kept.minimap);
  return kept;
}

const one_s::Object* write_root(const TrackEdit& edit, bool is_track) {
  const SceneObjects wanted(edit.result.expected);
  const Outline outline(edit, wanted, is_track);
  TreeWriter trees(edit, wanted, outline);
  if (!is_track) return trees.write_scene();
  const auto& original = static_cast<const one_s::TrackContainer&>(*edit.document.root);
  one_s::TrackContainer track = original;
  track.scene = trees.write_scene();
  write_track_objects(edit, wanted, outline, trees, track.objects);
  write_settings(edit, track.objects);
  return track.scene == original.scene && track.objects == original.objects ? &original
                                                                            : &edit.document.add(std::move(track));
}

/// The game has a scene of its own for the race the other way round.
void warn_of_twin(const TrackEdit& edit) {
  const File& file = edit.importer.file();
  const std::string stem = stem_of_twin(file);
  const File* twin = file.folder->find_file(stem + ".1s");
  if (!twin || edit.context.is_given_beside(stem)) return;
  edit.result.warnings.add(fmt::format(
      "{}, the same track the other way round, is left as it was; {}", twin->name(),
      track_key(file).is_reversed ? fmt::format("to change it too, give a {}.glb", stem)
                                  : fmt::format("to give it the same edit, save a copy of this file as {}.glb", stem)));
}

/// Returns the new root, or the old one if the file is to stay as it is.
const one_s::Object* write_track(const TrackEdit& edit) {
  AppliedEdits& result = edit.result;
  const bool is_track = edit.document.root->type == one_s::Class::TrackContainer;
  const KeptPictures kept = restate(edit, is_track);
  const one_s::Object* root = write_root(edit, is_track);
  const bool gets_rows = edit.is_new && is_track && edit.wanted().course;
  if (gets_rows) add_rows(edit);
  const bool sets_laps = gets_rows ? !track_key(edit.importer).is_reversed : write_laps(edit);
  if (!edit.is_new) write_menu_entry(edit);
  result.adopt = [kept, sets_laps](Scene& expected, const Scene& found) {
    kept.adopt(expected, found);
    if (!expected.course || !found.course) return;
    expected.course->grid = found.course->grid;
    if (!sets_laps) expected.course->laps = found.course->laps;
  };
  if (edit.is_new || root == edit.document.root) return root;

  // A hierarchy or a transform that has only been rearranged is not worth new bytes.
  ClassifiedScene as_original = result.expected;
  result.adopt(as_original.scene, edit.original.scene());
  const auto is_in_another_file = [](const Difference& difference) {
    return difference.kind == "picture" || difference.property == "texels" || difference.property == "laps";
  };
  if (std::ranges::all_of(compare(edit.original.classified(), as_original, result.comparison), is_in_another_file))
    return edit.document.root;
  warn_of_twin(edit);
  for (const auto& [code, listing] : find_borrowers(edit.importer))
    result.warnings.add("these tracks borrow its scene, and so change with it", code);
  return root;
}

AppliedEdits apply(Importer& importer, const ClassifiedScene& given, const EditContext& context, bool is_new) {
  const Bytes bytes = importer.file().read();
  one_s::Document document = one_s::read(bytes, importer.file().label());
  const BuiltScene built = build_scene(importer, document);
  interpret_course(importer.scene());
  const ClassifiedScene original_scene = classified_by_default(importer.finish());
  const SceneObjects original(original_scene);
  check_is_writable(original, given);

  AppliedEdits result;
  const std::optional<ClassifiedScene> twin =
      with_forward_edit(importer, original_scene, given, context, result.losses);
  RestoredScene restored = restore(original_scene, twin ? *twin : given, {.always_keeps_colors = true});
  result.expected = std::move(restored.classified);
  std::ranges::move(restored.doubts, std::back_inserter(result.losses));
  const TrackEdit edit{importer, context, document, built, original, restored.lineage, result, is_new};
  const bool is_kart = original_scene.scene.kind == SceneKind::vehicle;
  const one_s::Object* root = is_kart ? write_kart(edit) : write_track(edit);
  // A kart that borrows its model goes on doing so while that is not changed.
  if (root == document.root && (!is_new || is_kart)) return result;
  const Folder* game = Client::around(*importer.file().folder, importer.options()).root();
  result.files.push_back({&importer.file(), importer.file().name(), one_s::write(*root, document, bytes),
                          game ? exported_file(*game, given.scene) : nullptr});
  return result;
}

}  // namespace

AppliedEdits apply_track_edits(Importer& importer, const ClassifiedScene& edited, const EditContext& context) {
  return apply(importer, edited, context, /*is_new=*/false);
}

AppliedEdits apply_edits_to_new_file(Importer& importer, const ClassifiedScene& edited, const EditContext& context) {
  return apply(importer, edited, context, /*is_new=*/true);
}

}  // namespace paddock::kartrider
