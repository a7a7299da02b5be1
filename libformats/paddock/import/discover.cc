#include "paddock/import/discover.h"

#include <algorithm>
#include <utility>

#include "paddock/base/error.h"
#include "paddock/scene/id_pattern.h"

namespace paddock {
namespace {

/// Which scenes a search may need. An id may yet gain folders at its front, so it is tried against every tail of a
/// glob.
class Wanted {
 public:
  /// With no globs, all.
  explicit Wanted(std::span<const std::string> globs = {}) {
    for (const std::string& glob : globs) {
      for (std::size_t at = 0; at != std::string::npos; at = glob.find('/', at + 1)) {
        const std::string tail = glob.substr(at == 0 ? 0 : at + 1);
        tails_.emplace_back(tail);
        for (std::size_t size = 1; size <= tail.size(); ++size) starts_.emplace_back(tail.substr(0, size));
      }
    }
  }

  bool has(const std::string& id) const { return any_matches(tails_, id) || has_numbered(id); }
  bool has_with_any_ending(const std::string& start) const { return any_matches(starts_, start); }

 private:
  static bool any_matches(const std::vector<IdPattern>& patterns, std::string_view id) {
    return patterns.empty() || std::ranges::any_of(patterns, [&](const IdPattern& each) { return each.matches(id); });
  }
  /// The second of two equal ids will end in "-2".
  bool has_numbered(const std::string& id) const { return any_matches(starts_, id + "-"); }

  std::vector<IdPattern> tails_;
  std::vector<IdPattern> starts_;
};

class Finder {
 public:
  Finder(FileTree& tree, const Wanted& wanted)
      : tree_(tree),
        search_{std::bind_front(&Wanted::has, &wanted), std::bind_front(&Wanted::has_with_any_ending, &wanted),
                tree.options(), tree.problems()} {}

  void search_input(const Input& input) {
    input_place_ = input.place;
    if (input.file && input.format->import) return add_scenes(*input.file, *input.format);
    if (!input.contents) return;
    if (input.file) input_place_.emplace_back(stem_of(input.file->name()));
    if (input.game_root != input.contents) {
      const std::size_t before = search_.found.size();
      ask_games(*input.game_root);
      if (search_.found.size() > before) return;
    }
    const std::size_t first = search_.found.size();
    search_folder(*input.contents);
    add_own_output_except_copies(first);
  }

  std::vector<SceneRef> take() { return std::move(search_.found); }

 private:
  /// Keeps apart what `search` finds, as it lies in Paddock's own earlier output.
  void set_aside(const std::function<void()>& search, const std::string& name) {
    if (is_setting_aside_) return search();
    const auto first = std::ssize(search_.found);
    is_setting_aside_ = true;
    tree_.problems().attempt(search);
    is_setting_aside_ = false;
    std::vector<std::string> path = path_;
    path.push_back(name);
    own_output_[join(path, "/")].assign(search_.found.begin() + first, search_.found.end());
    search_.found.resize(first);
  }

  /// A pack or an extracted tree beside its game would otherwise double every scene, and so change every id.
  void add_own_output_except_copies(std::size_t first) {
    std::set<std::string> originals;
    std::set<std::string, std::less<>> original_names;
    const auto last_part = [](std::string_view id) { return id.substr(id.rfind('/') + 1); };
    for (const SceneRef& scene : std::span(search_.found).subspan(first)) {
      if (!scene.copy_of.empty()) continue;
      originals.insert(scene.id);
      original_names.emplace(last_part(scene.id));
    }
    // An export has the id that its scene had in that run, with an object's name after it if it was split.
    const auto is_export = [&](const SceneRef& scene) {
      const std::string_view whole = std::string_view(scene.copy_of).substr(0, scene.copy_of.rfind('/'));
      return !scene.copy_of.empty() &&
             (original_names.contains(last_part(scene.copy_of)) || original_names.contains(last_part(whole)));
    };
    const auto is_copy = [&](const SceneRef& scene) { return originals.contains(scene.id) || is_export(scene); };
    const auto loose = std::stable_partition(search_.found.begin() + static_cast<std::ptrdiff_t>(first),
                                             search_.found.end(), std::not_fn(is_export));
    for (const SceneRef& scene : std::span(loose, search_.found.end())) own_output_[scene.file->label()] = {scene};
    search_.found.erase(loose, search_.found.end());
    for (auto& [path, scenes] : std::exchange(own_output_, {})) {
      if (std::erase_if(scenes, is_copy) > 0) tree_.skip(path, "Paddock's own copy of scenes that the input has too");
      search_.found.insert(search_.found.end(), scenes.begin(), scenes.end());
    }
  }

  void ask_games(const Folder& folder) {
    const std::size_t before = search_.found.size();
    for (const Game* game : tree_.registry().games) {
      if (game->find_scenes) game->find_scenes(folder, search_);
    }
    for (std::size_t i = before; i < search_.found.size(); ++i) {
      auto& place = search_.found[i].place;
      place = input_place_;
      place.insert(place.end(), path_.begin(), path_.end());
    }
  }

  void search_folder(const Folder& folder) {
    ask_games(folder);
    for (const File& file : folder.files()) {
      if (!search_.claimed_files.contains(&file)) tree_.problems().attempt([&] { search_file(file); });
    }
    for (const Folder* child : folder.folders()) {
      if (search_.claimed_folders.contains(child)) continue;
      if (child->on_disk() && child->find_file(kManifestName)) {
        set_aside([&] { enter(*child); }, child->name());
      } else {
        enter(*child);
      }
    }
  }

  void search_file(const File& file) {
    const Format* format = tree_.registry().detect(file.name(), *file.open());
    if (!format && tree_.registry().is_named_as_source(file.name())) tree_.skip(file);
    if (!format) return;
    if (format->is_own) return set_aside([&] { add_scenes(file, *format); }, file.name());
    if (format->import) return add_scenes(file, *format);
    if (!format->open) return;
    enter(tree_.open_archive(file, *format));
  }

  void enter(const Folder& folder) {
    path_.push_back(folder.name());
    search_folder(folder);
    path_.pop_back();
  }

  void add_scenes(const File& file, const Format& format) {
    std::vector<std::string> path = path_;
    path.emplace_back(stem_of(file.name()));
    for (const ScenePart& scene :
         format.scenes_in ? format.scenes_in(file, tree_.options()) : std::vector<ScenePart>(1)) {
      SceneRef& ref = search_.found.emplace_back(
          SceneRef{scene.id, scene.sky, &file, &format, scene.part, input_place_, scene.kind, scene.copy_of});
      ref.menu = scene.menu;
      if (scene.id.empty()) {
        ref.id = join(path, "/");
      } else {
        ref.place.insert(ref.place.end(), path.begin(), path.end());
      }
    }
  }

  FileTree& tree_;
  SceneSearch search_;
  std::vector<std::string> input_place_;
  std::vector<std::string> path_;
  bool is_setting_aside_ = false;
  std::map<std::string, std::vector<SceneRef>> own_output_;
};

/// The scenes that share an id with another, by that id.
std::vector<std::vector<SceneRef*>> clashes(std::vector<SceneRef>& scenes) {
  std::map<std::string, std::vector<SceneRef*>> by_id;
  for (SceneRef& scene : scenes) by_id[fold_case(scene.id)].push_back(&scene);
  std::vector<std::vector<SceneRef*>> result;
  for (auto& [id, group] : by_id) {
    if (group.size() > 1) result.push_back(std::move(group));
  }
  return result;
}

void make_ids_differ(std::vector<SceneRef>& scenes) {
  // Renaming must not part a track from its sky, so links are kept as places in the list meanwhile.
  std::map<std::pair<std::vector<std::string>, std::string>, const SceneRef*> by_place;
  for (const SceneRef& scene : scenes) by_place.emplace(std::pair(scene.place, scene.id), &scene);
  std::vector<const SceneRef*> skies;
  for (const SceneRef& scene : scenes) {
    const auto sky = by_place.find({scene.place, scene.sky});
    skies.push_back(sky == by_place.end() ? nullptr : sky->second);
  }

  for (bool renamed = true; renamed;) {
    renamed = false;
    for (const auto& group : clashes(scenes)) {
      if (std::ranges::all_of(group, [&](const SceneRef* scene) { return scene->place == group[0]->place; })) continue;
      for (SceneRef* scene : group) {
        if (scene->place.empty()) continue;
        scene->id = scene->place.back() + "/" + scene->id;
        scene->place.pop_back();
        renamed = true;
      }
    }
  }
  std::set<std::string> taken;
  for (const SceneRef& scene : scenes) taken.insert(fold_case(scene.id));
  for (const auto& group : clashes(scenes)) {
    int number = 1;
    for (SceneRef* scene : std::span(group).subspan(1)) {
      const std::string base = scene->id;
      while (!taken.insert(fold_case(scene->id)).second) scene->id = fmt::format("{}-{}", base, ++number);
    }
  }
  for (std::size_t i = 0; i < scenes.size(); ++i) {
    if (skies[i]) scenes[i].sky = skies[i]->id;
  }
}

std::vector<SceneRef> search(FileTree& tree, std::span<const Input> inputs, const Wanted& wanted) {
  Finder finder(tree, wanted);
  for (const Input& input : inputs) finder.search_input(input);
  std::vector<SceneRef> scenes = finder.take();
  make_ids_differ(scenes);
  std::ranges::sort(scenes, {}, &SceneRef::id);
  return scenes;
}

}  // namespace

std::string no_match_message(std::string_view flag, const std::string& glob, std::span<const std::string> names,
                             std::string_view what) {
  std::string word = glob;
  std::erase(word, '*');
  if (names.empty()) return fmt::format("{} {}: the input has no {}", flag, glob, what);
  return fmt::format("{} {}: no {} matches; the nearest are {}", flag, glob, what,
                     join(nearest_words(word, names, 3), ", "));
}

std::vector<SceneRef> find_scenes(FileTree& tree, std::span<const Input> inputs, std::span<const std::string> only) {
  const Wanted everything;
  if (only.empty()) {
    // A run over a whole folder reads every index, so that a damaged archive is named even if no scene needs it.
    for (const Input& input : inputs) {
      if (input.contents) all_folders_below(*input.contents);
    }
    return search(tree, inputs, everything);
  }

  std::vector<SceneRef> scenes = search(tree, inputs, Wanted(only));
  std::set<std::string> chosen;
  for (const std::string& text : only) {
    const IdPattern pattern(text);
    bool matched = false;
    for (const SceneRef& scene : scenes) {
      if (!pattern.matches(scene.id) && (scene.menu.title.empty() || !pattern.matches(scene.menu.title))) continue;
      matched = true;
      chosen.insert(scene.id);
      if (!scene.sky.empty()) chosen.insert(scene.sky);
    }
    if (matched) continue;
    std::vector<std::string> ids;
    bool may_have_more = false;
    for (const SceneRef& scene : search(tree, inputs, everything)) {
      ids.push_back(scene.id);
      if (!scene.menu.title.empty()) ids.push_back(scene.menu.title);
      may_have_more = may_have_more || (scene.is_catalogued && tree.options().scope == Scope::usual);
    }
    throw Error(no_match_message("--only", text, ids, "scene") +
                (may_have_more ? "; --all adds a game's characters, pets, items and effects" : ""));
  }
  std::erase_if(scenes, [&](const SceneRef& scene) { return !chosen.contains(scene.id); });
  return scenes;
}

}  // namespace paddock
