#include "paddock/pipeline/changes.h"

#include <algorithm>

#include "paddock/images/image_file.h"
#include "paddock/pack/pack_writer.h"
#include "paddock/pipeline/changed_files.h"
#include "paddock/pipeline/given_scenes.h"
#include "paddock/report/pictures.h"
#include "paddock/text/warning_lines.h"

namespace paddock {
namespace {

/// What a file of the user's asks of one entry. It counts even if it leaves the entry as it is.
struct Claim {
  std::string label;
  EntryPlace place;
  EntryEdit edit;
  bool has_entrys_name = false;  ///< It is not converted, and so may be what another was made from.

  /// Which of several counts must not depend on what the game holds, or a second repack would undo the first.
  auto rank() const { return std::tie(has_entrys_name, label); }
};

Pixels draw_card(const ClassifiedScene& scene, std::uint32_t width, std::uint32_t height) {
  const Bytes bytes = make_pack({&scene, 1});
  const pdk::Pack pack = pdk::Pack::open_memory(bytes.data(), bytes.size());
  return report::draw_view(pack, pack.scene(0),
                           {width, height, {96, 156, 230, 255}, {206, 228, 246, 255}, /*frames_course=*/true});
}

/// Folded, and without an extension.
std::string stem_path(const EntryPath& path, std::string_view stem) {
  return fold_case(fmt::format("{}/{}", join(std::span(path).first(path.size() - 1), "/"), stem));
}

class ChangeFinder {
 public:
  ChangeFinder(Session& session, const EntryIndex& index, std::span<const ListedFile> given)
      : session_(session), index_(index) {
    for (const ListedFile& file : given) given_stems_.insert(stem_path(file.path, stem_of(file.path.back())));
  }

  /// Before any file is taken: a scene's file in a new folder may need an archive for that folder.
  void note_new_scene(const EntryPlace& place) {
    for (const Game* game : session_.tree().registry().games) {
      if (ArchivePtr archive = game->new_archive ? game->new_archive(place.in_tree, *place.neighbour) : nullptr)
        new_archives_.try_emplace(new_folder_of(place), std::move(archive), place.in_tree.below.back());
    }
    if (new_archives_.size() > limits::kNewArchives)
      throw Error(fmt::format("one mod may not add more than the limit of {} archives", limits::kNewArchives));
  }

  /// Any thread may call it.
  void take_file(const ListedFile& given, GivenAs form) {
    const bool is_users = form == GivenAs::users_files;
    const std::string label = given.file->label();
    if (const ListedFile* entry = is_users ? index_.entry_for(given.path) : index_.entry_named(given.path)) {
      EntryEdit edit = edit_entry(session_, *entry->file, *given.file);
      if (edit.loss) lose(label, *edit.loss);
      if (const std::vector<std::string> others = index_.namesakes_of(*entry); is_users && edit.read && !others.empty())
        session_.observer().on_message(
            MessageLevel::note,
            fmt::format("{}: a scene may find {} first, and then does not change", label, join(others, " or ")));
      return claim({label, index_.place_of(*entry->file), std::move(edit),
                    same_ignoring_case(given.file->name(), entry->file->name())});
    }
    if (const ListedFile* entry = is_users ? index_.near_miss_of(given.path) : nullptr)
      throw Error(label, fmt::format("it is not used; to replace {}, give it that path", join(entry->path, "/")));
    const EntryPlace place = settled(index_.place_for(given.path), label);
    claim({label, place, new_entry(*given.file)});
    if (place.is_in_new_archive || !is_users) return;
    session_.observer().on_message(MessageLevel::note, label + " matches no entry, and is added as a new one");
    if (const ListedFile* entry = index_.look_alike_of(given.path))
      session_.warn(fmt::format("{} is added beside {}, and does not replace it", label, entry->file->name()));
  }

  /// Between the last take_file() and the first take_scene().
  void note_given_files() {
    for (const auto& [key, rivals] : claims_) given_keys_.insert(key);
  }

  void take_scene(const GivenScene& own, std::span<const GivenScene> all) {
    const std::string label = own.given->file->label();
    const EditContext context = context_for(own, all);
    const ReadOptions& options = session_.tree().options();
    const File* file = own.place.original;
    AppliedEdits edits;
    if (file) {
      ImageStore images(ImageNeed::pixels);
      const SceneRef ref{.id = file->label(), .file = file, .format = index_.format_of(*file)};
      Importer importer(ref, options, images);
      edits = ref.format->apply_edits(importer, *own.edited, context);
    } else {
      edits = own.adding_game->add_scene(own.place.in_tree, *own.edited, options, context);
    }
    const EntryPlace place = file ? own.place : settled(own.place, label);

    for (const Warnings* warnings : {&edits.expected.scene.warnings, &edits.warnings}) {
      for (const std::string& line : warning_lines(*warnings)) session_.warn(fmt::format("{}: {}", label, line));
    }
    for (const Difference& loss : edits.losses) lose(label, text_of(loss));
    const bool is_written = std::ranges::count(edits.files, place.path.back(), &EditedFile::name) > 0;
    if (!is_written && file) claim({label, place});
    if (is_written && !file)
      session_.observer().on_message(MessageLevel::note,
                                     fmt::format("{} is added as {}", label, join(place.path, "/")));
    for (EditedFile& made : std::exchange(edits.files, {})) take_made_file(std::move(made), place, label);
    if (is_written || file) changes_.scenes.push_back({label, place.path, std::move(edits)});
  }

  void lose(const std::string& label, std::string_view edit) {
    const std::lock_guard lock(mutex_);
    changes_.losses.push_back(loss_of(label, edit));
  }

  Changes finish(const std::string& mod) {
    for (auto& [key, rivals] : claims_) {
      Claim& claim = *std::ranges::min_element(rivals, {}, &Claim::rank);
      for (const Claim& other : rivals) {
        if (other.edit.read && other.edit.hash != claim.edit.hash)
          session_.fail(Error(other.label, fmt::format("{} changes the same entry, and is used instead", claim.label)));
      }
      if (!claim.edit.read || lacks_its_scene(claim.place)) continue;
      Problems refusal;
      if (!claim.place.archive || refusal.attempt([&] { claim.place.archive->check_is_writable(); })) {
        changes_.entries.push_back({mod, claim.place, claim.edit});
      } else {
        session_.fail(refusal.all().front());
      }
    }
    std::ranges::stable_sort(changes_.losses, {}, &Error::file);
    return std::move(changes_);
  }

 private:
  static std::pair<const Folder*, std::string> new_folder_of(const EntryPlace& place) {
    return {place.in_tree.nearest, place.in_tree.below.size() > 1 ? fold_case(place.in_tree.below.front()) : ""};
  }

  /// With its archive, if that is a new one. Throws Error if it has none and needs one.
  EntryPlace settled(std::optional<EntryPlace> place, const std::string& label) const {
    if (const auto own = place ? new_archives_.find(new_folder_of(*place)) : new_archives_.end();
        own != new_archives_.end()) {
      place->archive = own->second.first;
      place->inner.assign(place->in_tree.below.begin() + 1, place->in_tree.below.end());
      place->is_in_new_archive = true;
    }
    if (!place || place->inner.empty())
      throw Error(label,
                  "no archive of the input has that folder; lay the changes out as `paddock ls` shows the input");
    return *place;
  }

  /// The scene for which its archive was to be made has been refused.
  bool lacks_its_scene(const EntryPlace& place) const {
    if (!place.is_in_new_archive) return false;
    const auto& [archive, scene] = new_archives_.at(new_folder_of(place));
    return !claims_.contains(EntryPlace{.archive = archive, .inner = {scene}}.key());
  }

  EditContext context_for(const GivenScene& own, std::span<const GivenScene> all) const {
    const auto is_asked_for = [this, all](const File& other) {
      return given_keys_.contains(index_.place_of(other).key()) ||
             std::ranges::any_of(all, [&](const GivenScene& scene) { return scene.place.original == &other; });
    };
    // The scenes of one folder share their pictures and their laps.
    const auto is_changed_elsewhere = [is_asked_for, &own, all](const File& other) {
      return is_asked_for(other) || std::ranges::any_of(all, [&](const GivenScene& scene) {
               return &scene != &own && new_folder_of(scene.place) == new_folder_of(own.place) && scene.changes(other);
             });
    };
    const auto course_beside = [&own, all](std::string_view stem) {
      const auto other = std::ranges::find_if(all, [&](const GivenScene& scene) {
        return scene.course &&
               stem_path(scene.given->path, stem_of(scene.given->path.back())) == stem_path(own.given->path, stem);
      });
      return other == all.end() ? nullptr : &*other->course;
    };
    return {is_asked_for,
            is_changed_elsewhere,
            std::bind_front(&ChangeFinder::open, this),
            [this, &own](std::string_view stem) { return given_stems_.contains(stem_path(own.given->path, stem)); },
            course_beside,
            draw_card};
  }

  SourcePtr open(const File& file) const {
    const auto rivals = claims_.find(index_.place_of(file).key());
    if (rivals == claims_.end()) return file.open();
    const EntryEdit& edit = std::ranges::min_element(rivals->second, {}, &Claim::rank)->edit;
    return edit.read ? memory_source(file.label(), edit.read()) : file.open();
  }

  void take_made_file(EditedFile made, const EntryPlace& scene, const std::string& label) {
    // A new one goes beside the scene, even where the folder is spread over several archives.
    const EntryPlace place =
        made.replaces ? index_.place_of(*made.replaces) : EntryIndex::place_beside(scene, made.name);
    // A list has been made from what the other changes asked of it, and so takes their place.
    if (made.replaces && made.replaces != scene.original && !is_named_as_image(made.name)) claims_.erase(place.key());
    EntryEdit edit =
        made.replaces && made.bytes == made.replaces->read() ? EntryEdit() : edit_to(std::move(made.bytes));
    edit.made_from = made.made_from;
    if (made.picture) edit.picture = [image = made.picture] { return image->pixels; };
    claim({label, place, std::move(edit)});
  }

  void claim(Claim claim) {
    // A loose file outside the input has no path in the output. Reading the scene back will tell what is lost with it.
    if (!claim.place.archive && claim.place.path.empty() && claim.edit.read) return;
    const std::lock_guard lock(mutex_);
    const PlaceKey key = claim.place.key();
    claims_[key].push_back(std::move(claim));
  }

  Session& session_;
  const EntryIndex& index_;
  std::set<std::string> given_stems_;
  /// For each new folder that needs one: the archive, and the name of the scene's file that it is for.
  std::map<std::pair<const Folder*, std::string>, std::pair<ArchivePtr, std::string>> new_archives_;
  std::mutex mutex_;
  std::map<PlaceKey, std::vector<Claim>> claims_;
  std::set<PlaceKey> given_keys_;
  Changes changes_;
};

}  // namespace

Error loss_of(const std::string& label, std::string_view edit) {
  return {label, fmt::format("cannot be written: {}", edit)};
}

Changes find_changes(Session& session, const EntryIndex& index, const Folder& folder, const std::string& mod,
                     GivenAs form) {
  GivenFiles given = list_given_files(session, folder);
  if (given.untouched > 0) {
    session.observer().on_message(
        MessageLevel::note,
        fmt::format("passed over {} that `extract` wrote, and nobody has changed", count_of(given.untouched, "file")));
  }
  for (ListedFile& file : given.files) file.path = index.located(file.path);
  const auto is_scene = [&](const ListedFile& file) {
    return has_extension_among(file.file->name(), "glb gltf") && !index.entry_for(file.path);
  };
  std::vector<std::optional<GivenScene>> found(given.files.size());
  const auto label_of = [&](std::size_t i) { return given.files[i].file->label(); };
  session.run("Reading scenes", given.files.size(), label_of, [&](std::size_t i) {
    if (is_scene(given.files[i])) found[i] = read_given_scene(session, index, given.files[i]);
  });

  ChangeFinder finder(session, index, given.files);
  std::vector<GivenScene> scenes;
  std::set<const File*> companions;
  for (std::size_t i = 0; i < found.size(); ++i) {
    const std::optional<EntryPlace> place = found[i] ? found[i]->place : index.place_for(given.files[i].path);
    if (place && !place->original) finder.note_new_scene(*place);
    if (!found[i]) continue;
    for (const Companion& companion : found[i]->companions) companions.insert(companion.file);
    scenes.push_back(std::move(*found[i]));
  }
  session.run("Comparing", given.files.size(), label_of, [&](std::size_t i) {
    if (!is_scene(given.files[i]) && !companions.contains(given.files[i].file)) finder.take_file(given.files[i], form);
  });

  finder.note_given_files();
  // What is new may start from what is changed.
  std::stable_partition(scenes.begin(), scenes.end(),
                        [](const GivenScene& scene) { return scene.place.original != nullptr; });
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
  Changes changes = finder.finish(mod);
  changes.untouched = given.untouched;
  return changes;
}

}  // namespace paddock
