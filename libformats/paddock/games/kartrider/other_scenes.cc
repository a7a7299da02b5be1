#include "paddock/games/kartrider/other_scenes.h"

#include <algorithm>

#include "paddock/formats/bml/bml.h"
#include "paddock/games/kartrider/kartrider.h"

namespace paddock::kartrider {
namespace {

bool is_named_as_clip(const File& file) {
  static const Glob kClip("f[0-9]*.1s");
  return kClip.matches(file.name()) && parse_number(stem_of(file.name()).substr(1));
}

/// Empty if it names none.
std::string added_folder_name(const Folder& own, const ReadOptions& options) {
  try {
    const File* file = own.find_file("parameter.bml");
    return file ? std::string(trim(bml::read_text_or_binary(*file, options).attribute("addModelFolder"))) : "";
  } catch (const Error&) {
    // `check` reports it, and the character does without.
    return {};
  }
}

class OtherScenes {
 public:
  explicit OtherScenes(SceneSearch& search) : search_(search) {
    for (const SceneRef& scene : search.found) known_.insert(scene.file);
  }

  void add_below(const Folder& folder, const std::string& id) {
    if (id.starts_with("characters/") && !folder.find_file("model.1s")) add_borrower(folder, id);
    for (const File& file : folder.files()) {
      if (extension_of(file.name()) != "1s" || is_named_as_clip(file) || known_.contains(&file)) continue;
      const bool is_the_model = same_ignoring_case(file.name(), "model.1s") && id.find('/') != std::string::npos;
      const std::string own_id = is_the_model ? id : id + "/" + std::string(stem_of(file.name()));
      if (!search_.wanted(own_id) || (search_.options.scope == Scope::with_characters && !is_the_model)) continue;
      search_.problems.attempt([&] {
        const SourcePtr source = file.open();
        const Bytes head = source->read_up_to(0, 8);
        const Probe probe{file.name(), head, *source};
        // One that is neither a scene nor a clip is listed too, so that reading it says what is wrong.
        if (kOneSFormat.detect(probe) || !kOneSClipFormat.detect(probe)) add(file, own_id, is_the_model);
      });
    }
    for (const Folder* child : folder.folders()) add_below(*child, id + "/" + child->name());
  }

 private:
  void add(const File& file, const std::string& id, bool is_the_model) {
    const bool is_a_rider = is_the_model && id.starts_with("characters/");
    search_.found.push_back({.id = id,
                             .file = &file,
                             .format = &kOneSFormat,
                             .kind = is_a_rider ? std::optional(SceneKind::character) : std::nullopt});
  }

  /// One that has only parameters, which name the folder of its model.
  void add_borrower(const Folder& folder, const std::string& id) {
    if (search_.wanted(id) && !added_folder_name(folder, search_.options).empty())
      add(*folder.find_file("parameter.bml"), id, true);
  }

  SceneSearch& search_;
  std::set<const File*> known_;
};

}  // namespace

const Folder* sibling_of(const Folder& own, const std::string& name) {
  const Folder* group = own.parent();
  if (!group) return nullptr;
  if (const Folder* mounted = group->find_folder(name)) return mounted;
  // As `extract` lays them out: character_dao beside character_common.
  return group->find_folder(own.name().substr(0, own.name().find('_') + 1) + name);
}

std::vector<const Folder*> character_folders(const Folder& own, const ReadOptions& options) {
  const std::string name = added_folder_name(own, options);
  const Folder* added = name.empty() ? nullptr : sibling_of(own, name);
  return added ? std::vector{&own, added} : std::vector{&own};
}

std::vector<const File*> clips_in(std::span<const Folder* const> folders) {
  std::map<std::string, const File*> by_name;
  for (const Folder* folder : folders) {
    for (const File& file : folder->files()) {
      if (is_named_as_clip(file)) by_name.emplace(fold_case(file.name()), folder->find_file(file.name()));
    }
  }
  std::vector<const File*> clips;
  clips.reserve(by_name.size());
  for (const auto& [name, file] : by_name) clips.push_back(file);
  return clips;
}

void find_other_scenes(const Folder& root, bool is_game, SceneSearch& search) {
  static const std::map<std::string, std::string> kIds{{"character", "characters"},
                                                       {"pet", "pets"},
                                                       {"flyingpet", "flying_pets"},
                                                       {"item", "items"},
                                                       {"effect", "effects"},
                                                       {"track", "tracks"},
                                                       {"kart", "karts"}};
  if (search.options.scope == Scope::usual) return;
  OtherScenes scenes(search);
  for (const Folder* group : root.folders()) {
    const bool is_split = group->name().ends_with('_');
    const std::string name = group->name().substr(0, group->name().size() - (is_split ? 1 : 0));
    const auto known = kIds.find(fold_case(name));
    const bool is_ours = known == kIds.end() ? is_game && search.claimed_folders.contains(group)
                                             : is_game || is_split || !group->on_disk();
    const std::string id = known == kIds.end() ? name : known->second;
    if (!is_ours || (search.options.scope == Scope::with_characters && id != "characters")) continue;
    scenes.add_below(*group, id);
    search.claimed_folders.insert(group);
  }
}

}  // namespace paddock::kartrider
