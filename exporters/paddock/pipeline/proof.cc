#include "paddock/pipeline/proof.h"

#include <algorithm>

#include "paddock/compare/compare.h"

namespace paddock {
namespace {

/// The files at these paths, and some others.
std::multimap<EntryPath, const File*> find_files(FileTree& tree, const Input& game, std::span<const EntryPath> paths) {
  std::set<std::string> folders;
  for (const EntryPath& path : paths) {
    for (std::size_t depth = 1; depth < path.size(); ++depth)
      folders.insert(join(std::span(path).first(depth), "/") + "/");
  }
  std::multimap<EntryPath, const File*> files;
  for (const ListedFile& listed :
       tree.list(game, /*nested=*/false, [&](const std::string& folder) { return folders.contains(folder); }))
    files.emplace(listed.path, listed.file);
  return files;
}

/// What the edit leaves unsaid of it is the game's to say.
MenuEntry expect_menu(FileTree& tree, const Input& game, const File& file, SceneChange& change) {
  const std::vector<SceneRef> scenes = find_scenes(tree, {&game, 1}, {&change.edits.menu_id, 1});
  const auto listed = std::ranges::find(scenes, &file, &SceneRef::file);
  if (listed == scenes.end()) throw Error(change.label, "the game's lists of tracks would not show it");
  MenuEntry& expected = change.edits.expected.scene.menu;
  for (std::string MenuEntry::*text : {&MenuEntry::title, &MenuEntry::theme, &MenuEntry::mode}) {
    if ((expected.*text).empty()) expected.*text = listed->menu.*text;
  }
  if (!expected.difficulty) expected.difficulty = listed->menu.difficulty;
  return listed->menu;
}

Differences read_back(FileTree& tree, const Input& game, const File* file, SceneChange& change) {
  const std::string wanted = join(change.path, "/");
  const Format* format = file ? tree.registry().detect(file->name(), *file->open()) : nullptr;
  if (!format || !format->import) throw Error(wanted, "the game would no longer find it");

  ImageStore images(ImageNeed::pixels);
  SceneRef ref{.id = wanted, .file = file, .format = format};
  if (!change.edits.menu_id.empty()) ref.menu = expect_menu(tree, game, *file, change);
  const ClassifiedScene found = classified_by_default(import_scene(ref, tree, images, 1.0F));
  ClassifiedScene expected = std::move(change.edits.expected);
  change.edits.adopt(expected.scene, found.scene);
  return compare(found, expected, change.edits.comparison);
}

}  // namespace

void verify_rewritten(const Archive& before, std::span<const EntryChange> changes, const Archive& after) {
  after.verify();
  std::multimap<EntryPath, std::size_t> places;
  for (std::size_t i = 0; i < after.entries().size(); ++i) places.emplace(after.entries()[i].path, i);
  const auto require = [&](const Entry& entry, const std::function<bool(std::size_t)>& is_right) {
    const auto place = places.lower_bound(entry.path);
    if (place == places.end() || place->first != entry.path || !is_right(place->second))
      throw Error(after.name(), fmt::format("\"{}\" does not read back as it was written", join(entry.path, "/")));
    places.erase(place);
  };
  const auto require_change = [&](const EntryChange& change) {
    require(change.entry, [&](std::size_t place) { return after.read(place) == change.read(); });
  };
  std::map<std::size_t, const EntryChange*> replaced;
  for (const EntryChange& change : changes) {
    if (change.index) replaced[*change.index] = &change;
  }
  for (std::size_t i = 0; i < before.entries().size(); ++i) {
    // Under a new key, the same entry is stored in other bytes.
    const auto is_unchanged = [&](std::size_t place) {
      return after.fingerprint(place) == before.fingerprint(i) || after.read(place) == before.read(i);
    };
    if (replaced.contains(i)) {
      require_change(*replaced[i]);
    } else {
      require(before.entries()[i], is_unchanged);
    }
  }
  for (const EntryChange& change : changes) {
    if (!change.index) require_change(change);
  }
}

Layers layers_of(const FileTree& tree, std::span<const ChangedEntry> entries) {
  Layers layers;
  for (const ChangedEntry& entry : entries) {
    const NewPlace& place = entry.place.in_tree;
    FolderAddress address = tree.address_of(*place.nearest);
    address.path.insert(address.path.end(), place.below.begin(), place.below.end());
    std::shared_ptr<Layer>& layer = layers[address.root];
    if (!layer) layer = std::make_shared<Layer>();
    const std::string label =
        fmt::format("{}/{}", entry.mod, join(entry.place.path.empty() ? address.path : entry.place.path, "/"));
    layer->add(Entry{std::move(address.path), entry.edit.size}, label, entry.edit.read);
  }
  return layers;
}

std::optional<std::vector<Error>> find_lost_edits(Session& session, Overlay overlay, std::span<SceneChange> scenes,
                                                  std::span<const ChangedEntry> entries) {
  std::vector<EntryPath> paths;
  for (const SceneChange& scene : scenes) paths.push_back(scene.path);
  for (const ChangedEntry& entry : entries) paths.push_back(entry.place.path);
  if (paths.empty()) return std::vector<Error>();
  FileTree tree(session.tree().registry(), session.options().read, session.hidden_paths());
  tree.use_stand_ins(std::move(overlay.stand_ins));
  tree.use_layers(std::move(overlay.layers));
  const Input game = tree.open(session.options().paths.front());
  const std::multimap<EntryPath, const File*> files = find_files(tree, game, paths);

  std::vector<std::vector<Error>> of_each(paths.size());
  std::atomic<std::size_t> proved = 0;
  const auto name_of = [&](std::size_t i) { return i < scenes.size() ? scenes[i].label : join(paths[i], "/"); };
  session.run("Reading back", paths.size(), name_of, [&](std::size_t i) {
    const auto [first, last] = files.equal_range(paths[i]);
    if (i < scenes.size()) {
      for (const Difference& difference : read_back(tree, game, first == last ? nullptr : first->second, scenes[i]))
        of_each[i].push_back(loss_of(scenes[i].label, text_of(difference)));
    } else if (const ChangedEntry& entry = entries[i - scenes.size()];
               !paths[i].empty() && std::none_of(first, last, [&](const auto& file) {
                 return fast_hash(file.second->read()) == entry.edit.hash;
               })) {
      of_each[i].push_back(loss_of(entry.mod, fmt::format("the game would not find {} where it is put", name_of(i))));
    }
    ++proved;
  });
  if (proved < paths.size()) return std::nullopt;
  std::vector<Error> losses;
  for (const std::vector<Error>& own : of_each) losses.insert(losses.end(), own.begin(), own.end());
  return losses;
}

}  // namespace paddock
