#include "paddock/pipeline/proof.h"

#include <algorithm>

#include "paddock/compare/compare.h"

namespace paddock {
namespace {

Differences read_back(FileTree& tree, const Input& game, SceneChange& change) {
  const std::string wanted = join(change.path, "/");
  const std::vector<ListedFile> files =
      tree.list(game, /*nested=*/false, [&](const std::string& folder) { return wanted.starts_with(folder); });
  const auto listed = std::ranges::find(files, change.path, &ListedFile::path);
  const Format* format =
      listed == files.end() ? nullptr : tree.registry().detect(listed->file->name(), *listed->file->open());
  if (!format || !format->import) throw Error(wanted, "the game would no longer find it");

  ImageStore images(ImageNeed::pixels);
  const ClassifiedScene found =
      classified_by_default(import_scene({.id = wanted, .file = listed->file, .format = format}, tree, images, 1.0F));
  ClassifiedScene expected = std::move(change.edits.expected);
  change.edits.adopt(expected.scene, found.scene);
  return compare(found, expected, {.with_marker_models = false});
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

std::optional<std::vector<Error>> find_lost_edits(Session& session, StandIns stand_ins, std::span<SceneChange> scenes) {
  if (scenes.empty()) return std::vector<Error>();
  FileTree tree(session.tree().registry(), session.options().read, to_path(session.output()));
  tree.use_stand_ins(std::move(stand_ins));
  const Input game = tree.open(session.options().paths.front());
  std::vector<std::vector<Error>> of_scenes(scenes.size());
  std::atomic<std::size_t> proved = 0;
  session.run(
      "Reading back", scenes.size(), [&](std::size_t i) { return scenes[i].label; },
      [&](std::size_t i) {
        for (const Difference& difference : read_back(tree, game, scenes[i]))
          of_scenes[i].push_back(loss_of(scenes[i].label, text_of(difference)));
        ++proved;
      });
  if (proved < scenes.size()) return std::nullopt;
  std::vector<Error> losses;
  for (const std::vector<Error>& own : of_scenes) losses.insert(losses.end(), own.begin(), own.end());
  return losses;
}

}  // namespace paddock
