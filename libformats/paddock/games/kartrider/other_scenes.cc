#include "paddock/games/kartrider/other_scenes.h"

#include <algorithm>

#include "paddock/games/kartrider/kartrider.h"
#include "paddock/games/kartrider/titles.h"

namespace paddock::kartrider {
namespace {

bool is_named_as_clip(const File& file) {
  static const Glob kClip("f[0-9]*.1s");
  return kClip.matches(file.name()) && parse_number(stem_of(file.name()).substr(1));
}

class OtherScenes {
 public:
  OtherScenes(const Client& client, SceneSearch& search) : client_(client), search_(search) {
    for (const SceneRef& scene : search.found) known_.insert(scene.file);
  }

  void add_below(const Folder& folder, const std::string& id) {
    const bool is_rider = id.starts_with("characters/") && std::ranges::count(id, '/') == 1;
    const bool may_borrow = id.starts_with("characters/") || id.starts_with("pets/") || id.starts_with("flying_pets/");
    const MenuEntry menu =
        is_rider ? menu_of_item(client_, ItemKind::character, folder.name(), id, search_) : MenuEntry();
    if (may_borrow && !folder.find_file("model.1s") && is_wanted(search_, id, menu) && client_.borrows(folder))
      add(*client_.parameters_in(folder), id, true, menu);
    for (const File& file : folder.files()) {
      if (extension_of(file.name()) != "1s" || is_named_as_clip(file) || known_.contains(&file)) continue;
      const bool is_the_model = same_ignoring_case(file.name(), "model.1s") && id.find('/') != std::string::npos;
      const std::string own_id = is_the_model ? id : id + "/" + std::string(stem_of(file.name()));
      const MenuEntry own_menu = is_the_model ? menu : MenuEntry();
      if (!is_wanted(search_, own_id, own_menu) || (search_.options.scope == Scope::with_characters && !is_the_model))
        continue;
      search_.problems.attempt([&] {
        const SourcePtr source = file.open();
        const Bytes head = source->read_up_to(0, 8);
        const Probe probe{file.name(), head, *source};
        // One that is neither a scene nor a clip is listed too, so that reading it says what is wrong.
        if (kOneSFormat.detect(probe) || !kOneSClipFormat.detect(probe)) add(file, own_id, is_the_model, own_menu);
      });
    }
    for (const Folder* child : folder.folders()) add_below(*child, id + "/" + child->name());
  }

 private:
  void add(const File& file, const std::string& id, bool is_the_model, const MenuEntry& menu) {
    const bool is_a_rider = is_the_model && id.starts_with("characters/");
    search_.found.push_back({.id = id,
                             .file = &file,
                             .format = &kOneSFormat,
                             .kind = is_a_rider ? std::optional(SceneKind::character) : std::nullopt,
                             .menu = menu});
  }

  const Client& client_;
  SceneSearch& search_;
  std::set<const File*> known_;
};

}  // namespace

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
  const Client client = client_at(root, search.options);
  OtherScenes scenes(client, search);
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
