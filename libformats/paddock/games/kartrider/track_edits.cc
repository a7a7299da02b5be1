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
#include "paddock/games/kartrider/edited_settings.h"
#include "paddock/games/kartrider/edited_surfaces.h"
#include "paddock/games/kartrider/edited_textures.h"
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
  if (original.scene().kind == SceneKind::vehicle || original.scene().kind == SceneKind::character)
    throw Error("only tracks, skies and props can be written as .1s, and not karts or characters");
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

/// The game has no place for these, and shows nothing of them.
void drop_editors_data(const TrackEdit& edit) {
  Scene& scene = edit.wanted();
  const auto drop = [&](Extras& extras, const std::string& name) {
    if (!std::exchange(extras, {}).empty())
      edit.result.warnings.add("the game's files have no place for the custom properties of", name);
  };
  for (Node& node : scene.nodes) drop(node.extras, node.name);
  for (Marker& marker : scene.markers) drop(marker.extras, marker.name);
  for (Material& material : scene.materials) {
    drop(material.extras, material.name);
    material.min_filter = MinFilter::usual;
  }
  for (Mesh& mesh : scene.meshes) {
    drop(mesh.extras, mesh.name);
    for (Primitive& primitive : mesh.primitives) primitive.tangents.clear();
  }
  drop(scene.extras, "the scene");
  scene.credits.clear();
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
    refuse_edits_of_item_boxes(edit, wanted);
    used = restate_volumes(edit, wanted, is_track);
  }
  move_models_with_markers(edit);
  round_new_times(scene, original);
  restate_as_unlit(edit, used);
  KeptPictures kept = write_pictures(edit, used);
  restate_classes(edit, used);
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
  std::string stem = fold_case(stem_of(file.name()));
  if (track_key(file).is_reversed) {
    stem.erase(stem.find(kReversedMark), kReversedMark.size());
  } else {
    stem += kReversedMark;
  }
  const File* twin = file.folder->find_file(stem + ".1s");
  if (twin && !edit.context.is_asked_for(*twin))
    edit.result.warnings.add(
        fmt::format("{0}, the same track the other way round, is left as it was; to change it too, give a {1}.glb",
                    twin->name(), stem_of(twin->name())));
}

}  // namespace

AppliedEdits apply_track_edits(Importer& importer, const ClassifiedScene& edited, const EditContext& context) {
  const Bytes bytes = importer.file().read();
  one_s::Document document = one_s::read(bytes, importer.file().label());
  const BuiltScene built = build_scene(importer, document);
  interpret_course(importer.scene());
  const ClassifiedScene original_scene = classified_by_default(importer.finish());
  const SceneObjects original(original_scene);
  check_is_writable(original, edited);

  RestoredScene restored = restore(original_scene, edited, {.always_keeps_colors = true});
  AppliedEdits result{.expected = std::move(restored.classified), .losses = std::move(restored.doubts)};
  const TrackEdit edit{importer, context, document, built, original, restored.lineage, result};
  const bool is_track = document.root->type == one_s::Class::TrackContainer;
  const KeptPictures kept = restate(edit, is_track);
  const one_s::Object* root = write_root(edit, is_track);
  const bool sets_laps = write_laps(edit);
  result.adopt = [kept, sets_laps](Scene& expected, const Scene& found) {
    kept.adopt(expected, found);
    if (!expected.course || !found.course) return;
    expected.course->grid = found.course->grid;
    if (!sets_laps) expected.course->laps = found.course->laps;
  };

  // A hierarchy or a transform that has only been rearranged is not worth new bytes.
  ClassifiedScene as_original = result.expected;
  result.adopt(as_original.scene, original_scene.scene);
  const auto is_in_another_file = [](const Difference& difference) {
    return difference.kind == "picture" || difference.property == "texels" || difference.property == "laps";
  };
  if (root != document.root &&
      !std::ranges::all_of(compare(original_scene, as_original, {.with_marker_models = false}), is_in_another_file)) {
    result.files.push_back({&importer.file(), importer.file().name(), one_s::write(*root, document, bytes)});
    warn_of_twin(edit);
    for (const auto& [code, listing] : find_borrowers(importer))
      result.warnings.add("these tracks borrow its scene, and so change with it", code);
  }
  return result;
}

}  // namespace paddock::kartrider
