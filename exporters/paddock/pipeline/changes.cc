#include "paddock/pipeline/changes.h"

#include <algorithm>

#include "paddock/images/image_file.h"
#include "paddock/pipeline/changed_files.h"
#include "paddock/pipeline/entry_edits.h"
#include "paddock/scene/name_tags.h"
#include "paddock/text/warning_lines.h"

namespace paddock {
namespace {

/// What a file of the user's asks of one entry. It counts even if it leaves the entry as it is.
struct Claim {
  std::string label;
  bool has_entrys_name = false;  ///< It is not converted, and so may be what another was made from.
  const File* member = nullptr;
  bool is_new = false;
  EntryPath path;  ///< Within the archive, or for a loose file within the input.
  EntryEdit edit;

  /// Which of several counts must not depend on what the game holds, or a second repack would undo the first.
  auto rank() const { return std::tie(has_entrys_name, label); }
};

/// An archive and an entry of it, or a loose file.
using Target = std::pair<std::string, std::string>;

Target target_of(const File& file) {
  return is_loose(file) ? Target(file.label(), "") : Target(file.archive->name(), std::to_string(file.index));
}

Target target_of(const EntryIndex::Place& place) {
  const std::string path = "+" + fold_case(join(place.path, "/"));
  return is_loose(*place.neighbour) ? Target(path, "") : Target(place.neighbour->archive->name(), path);
}

EntryEdit edit_to(Bytes bytes) {
  const auto shared = std::make_shared<const Bytes>(std::move(bytes));
  return {shared->size(), fast_hash(*shared), [shared] { return *shared; }};
}

/// A glTF and the scene that it stands in for.
struct GivenScene {
  const ListedFile* given = nullptr;
  const ListedFile* scene = nullptr;
  std::optional<ClassifiedScene> edited;
  std::set<std::string> repainted;  ///< The folded names of the textures that are not as they were exported.
  bool changes_laps = false;

  /// Whether it has a say in that file of the game: the pictures beside it, and the list that has its laps.
  bool changes(const File& file) const {
    if (!is_named_as_image(file.name())) return changes_laps;
    const std::string stem = fold_case(stem_of(file.name()));
    return repainted.contains(stem.substr(0, stem.find('@')));
  }
};

class ChangeFinder {
 public:
  ChangeFinder(Session& session, const EntryIndex& index) : session_(session), index_(index) {}

  /// Any thread may call it.
  void take_file(const ListedFile& given) {
    const std::string label = given.file->label();
    if (const ListedFile* entry = index_.entry_for(given.path)) {
      EntryEdit edit = edit_entry(session_, *entry->file, *given.file);
      if (edit.loss) lose(label, *edit.loss);
      if (const std::vector<std::string> others = index_.namesakes_of(*entry); edit.read && !others.empty())
        session_.observer().on_message(
            MessageLevel::note,
            fmt::format("{}: a scene may find {} first, and then does not change", label, join(others, " or ")));
      return replace(*entry->file, label, std::move(edit), same_ignoring_case(given.file->name(), entry->file->name()));
    }
    if (const ListedFile* entry = index_.near_miss_of(given.path))
      throw Error(label, fmt::format("it is not used; to replace {}, give it that path", join(entry->path, "/")));
    add(given.path, label, new_entry(*given.file));
    if (const ListedFile* entry = index_.look_alike_of(given.path))
      session_.warn(fmt::format("{} is added beside {}, and does not replace it", label, entry->file->name()));
  }

  /// Between the last take_file() and the first take_scene().
  void note_given_files() {
    for (const auto& [target, rivals] : claims_) given_targets_.insert(target);
  }

  void take_scene(const GivenScene& own, std::span<const GivenScene> all) {
    const std::string label = own.given->file->label();
    const File& file = *own.scene->file;
    const auto is_asked_for = [&](const File& other) {
      return given_targets_.contains(target_of(other)) ||
             std::ranges::any_of(all, [&](const GivenScene& scene) { return scene.scene->file == &other; });
    };
    // The scenes of one folder share their pictures and their laps.
    const auto is_changed_elsewhere = [&](const File& other) {
      return is_asked_for(other) || std::ranges::any_of(all, [&](const GivenScene& scene) {
               return &scene != &own && scene.scene->file->folder == file.folder && scene.changes(other);
             });
    };
    ImageStore images(ImageNeed::pixels);
    const SceneRef ref{.id = file.label(), .file = &file, .format = index_.format_of(file)};
    Importer importer(ref, session_.tree().options(), images);
    AppliedEdits edits = ref.format->apply_edits(
        importer, *own.edited, {is_asked_for, is_changed_elsewhere, std::bind_front(&ChangeFinder::open, this)});

    for (const Warnings* warnings : {&edits.expected.scene.warnings, &edits.warnings}) {
      for (const std::string& line : warning_lines(*warnings)) session_.warn(fmt::format("{}: {}", label, line));
    }
    for (const Difference& loss : edits.losses) lose(label, text_of(loss));
    if (std::ranges::count(edits.files, &file, &EditedFile::replaces) == 0) replace(file, label, {});
    for (EditedFile& made : std::exchange(edits.files, {})) take_made_file(std::move(made), *own.scene, label);
    changes_.scenes.push_back({label, own.scene->path, std::move(edits)});
  }

  void lose(const std::string& label, std::string_view edit) {
    const std::lock_guard lock(mutex_);
    changes_.losses.push_back(loss_of(label, edit));
  }

  Changes finish() {
    std::map<std::string, ChangedFile> changed;
    for (auto& [target, rivals] : claims_) {
      Claim& claim = *std::ranges::min_element(rivals, {}, &Claim::rank);
      for (const Claim& other : rivals) {
        if (other.edit.read && other.edit.hash != claim.edit.hash)
          session_.fail(Error(other.label, fmt::format("{} changes the same entry, and is used instead", claim.label)));
      }
      if (!claim.edit.read) continue;
      ChangedFile& file =
          changed
              .try_emplace(target.first, ChangedFile{claim.member, is_loose(*claim.member) ? claim.path : EntryPath()})
              .first->second;
      file.changes.push_back({claim.is_new ? std::nullopt : std::optional(claim.member->index),
                              {claim.path, claim.edit.size},
                              claim.edit.read});
    }
    for (auto& [key, file] : changed) {
      std::ranges::sort(file.changes, {}, [](const EntryChange& change) { return change.entry.path; });
      changes_.files.push_back(std::move(file));
    }
    std::ranges::stable_sort(changes_.losses, {}, &Error::file);
    return std::move(changes_);
  }

 private:
  SourcePtr open(const File& file) const {
    const auto rivals = claims_.find(target_of(file));
    if (rivals == claims_.end()) return file.open();
    const EntryEdit& edit = std::ranges::min_element(rivals->second, {}, &Claim::rank)->edit;
    return edit.read ? memory_source(file.label(), edit.read()) : file.open();
  }

  void take_made_file(EditedFile made, const ListedFile& scene, const std::string& label) {
    if (!made.replaces) {
      EntryPath path = scene.path;
      path.back() = made.name;
      if (is_loose(*scene.file)) return claim_place({scene.file, path}, label, edit_to(std::move(made.bytes)));
      // Beside the scene, even where the folder is spread over several archives.
      EntryPath inner = scene.file->archive->entries()[scene.file->index].path;
      inner.back() = made.name;
      return claim_place({scene.file, inner}, label, edit_to(std::move(made.bytes)));
    }
    // A list has been made from what the other changes asked of it, and so takes their place.
    if (made.replaces != scene.file && !is_named_as_image(made.name)) claims_.erase(target_of(*made.replaces));
    replace(*made.replaces, label, made.bytes == made.replaces->read() ? EntryEdit() : edit_to(std::move(made.bytes)));
  }

  void replace(const File& file, const std::string& label, EntryEdit edit, bool has_entrys_name = false) {
    Claim claim{label, has_entrys_name, &file, false, file.archive->entries()[file.index].path, std::move(edit)};
    if (is_loose(file) && claim.edit.read) {
      const ListedFile* listed = index_.listing_of(file);
      // Reading the scene back will tell what is lost with it.
      if (!listed) return;
      claim.path = listed->path;
    }
    const std::lock_guard lock(mutex_);
    claims_[target_of(file)].push_back(std::move(claim));
  }

  void add(const EntryPath& path, const std::string& label, EntryEdit edit) {
    const std::optional<EntryIndex::Place> place = index_.place_for(path);
    if (!place)
      throw Error(label,
                  "no archive of the input has that folder; lay the changes out as `paddock ls` shows the input");
    session_.observer().on_message(MessageLevel::note, label + " matches no entry, and is added as a new one");
    claim_place(*place, label, std::move(edit));
  }

  void claim_place(const EntryIndex::Place& place, const std::string& label, EntryEdit edit) {
    const std::lock_guard lock(mutex_);
    claims_[target_of(place)].push_back({label, false, place.neighbour, true, place.path, std::move(edit)});
  }

  Session& session_;
  const EntryIndex& index_;
  std::mutex mutex_;
  std::map<Target, std::vector<Claim>> claims_;
  std::set<Target> given_targets_;
  Changes changes_;
};

/// Returns the files that it refers to, such as the buffer of a `.gltf`.
std::vector<Companion> read_given_scene(Session& session, const EntryIndex& index, GivenScene& scene) {
  const File& file = *scene.given->file;
  const Format* format = index.format_of(file);
  if (!format || !format->import) throw Error(file.label(), file.size() == 0 ? "it is empty" : "it is not glTF");
  ImageStore images(ImageNeed::pixels);
  ImportedScene imported =
      import_scene({.id = file.label(), .file = &file, .format = format}, session.tree(), images, 1.0F);
  if (!imported.failures.empty()) throw Error(imported.failures.front());
  std::vector<Companion> companions = std::move(imported.companions);
  scene.edited = classified_by_default(std::move(imported));
  const Scene& edited = scene.edited->scene;
  const Provenance& provenance = edited.provenance;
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
  return companions;
}

}  // namespace

Error loss_of(const std::string& label, std::string_view edit) {
  return {label, fmt::format("cannot be written: {}", edit)};
}

Changes find_changes(Session& session, const EntryIndex& index, const Folder& folder) {
  GivenFiles given = list_given_files(session, folder);
  if (given.untouched > 0) {
    session.observer().on_message(
        MessageLevel::note,
        fmt::format("passed over {} that `extract` wrote, and nobody has changed", count_of(given.untouched, "file")));
  }
  ChangeFinder finder(session, index);
  std::vector<std::optional<GivenScene>> found(given.files.size());
  std::set<const File*> used_up;
  std::mutex mutex;
  const auto label_of = [&](std::size_t i) { return given.files[i].file->label(); };
  session.run("Reading scenes", given.files.size(), label_of, [&](std::size_t i) {
    const auto use_up = [&](const File* file) {
      const std::lock_guard lock(mutex);
      used_up.insert(file);
    };
    if (!has_extension_among(given.files[i].file->name(), "glb gltf") || index.entry_for(given.files[i].path)) return;
    use_up(given.files[i].file);
    GivenScene scene{&given.files[i], index.scene_for(given.files[i].path)};
    for (const Companion& companion : read_given_scene(session, index, scene)) use_up(companion.file);
    found[i] = std::move(scene);
  });
  session.run("Comparing", given.files.size(), label_of, [&](std::size_t i) {
    if (!used_up.contains(given.files[i].file)) finder.take_file(given.files[i]);
  });

  finder.note_given_files();
  std::vector<GivenScene> scenes;
  for (std::optional<GivenScene>& scene : found) {
    if (scene) scenes.push_back(std::move(*scene));
  }
  // One at a time, as two may change one list.
  for (GivenScene& scene : scenes) {
    const std::string label = scene.given->file->label();
    session.run(
        "Applying edits", 1, [&](std::size_t) { return scene.given->file->label(); },
        [&](std::size_t) {
          try {
            finder.take_scene(scene, scenes);
          } catch (const Error& error) {
            if (!error.file().empty()) throw;
            finder.lose(label, error.cause());
          }
        });
    scene.edited.reset();
  }
  Changes changes = finder.finish();
  changes.untouched = given.untouched;
  return changes;
}

}  // namespace paddock
