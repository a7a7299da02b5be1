#include "paddock/browse/open_game.h"

#include "paddock/pipeline/entries.h"

namespace paddock {

void OpenGame::Remarks::on_message(MessageLevel level, std::string_view text) {
  const std::lock_guard lock(mutex);
  if (!is_closed && level != MessageLevel::detail) texts.emplace_back(text);
}

OpenGame::OpenGame(const InputOptions& input, std::string script)
    : session_(input, remarks_), scenes_(session_.find_scenes()), site_(session_, scenes_, std::move(script)) {
  remarks_.is_closed = true;
  if (session_.inputs().empty()) throw Error(failures().at(0));
  for (const SceneRef& scene : scenes_) {
    folded_names_.push_back(
        fold_case(fmt::format("{} {} {} {}", scene.id, scene.menu.title, scene.menu.theme, scene.menu.mode)));
    users_[scene.file->label()].insert(&scene - scenes_.data());
  }
}

std::size_t OpenGame::scene_called(const std::string& id) const {
  const auto found = std::ranges::find(scenes_, id, &SceneRef::id);
  if (found == scenes_.end()) throw Error(id, "the game has no such scene");
  return found - scenes_.begin();
}

std::vector<std::size_t> OpenGame::search_scenes(const Query& query) const {
  std::vector<std::size_t> found;
  for (std::size_t scene = 0; scene < scenes_.size(); ++scene) {
    if (query.matches_folded(folded_names_[scene])) found.push_back(scene);
  }
  return found;
}

const EntryTree& OpenGame::entries() {
  std::call_once(lists_entries_, [&] { entries_.emplace(find_entries(session_, {}, {})); });
  return entries_.value();
}

const EntryIndex& OpenGame::index() {
  std::call_once(makes_index_, [&] { index_.emplace(session_); });
  return index_.value();
}

std::string OpenGame::path_in_mod(const File& entry) { return join(index().safe_path_of(entry), "/"); }

const File* OpenGame::entry_changed_by(const std::string& path) {
  const EntryPath located = index().located(split(path, '/'));
  const ListedFile* entry = index().entry_for(located);
  if (!entry && has_extension_among(path, "glb gltf")) entry = index().scene_for(located);
  return entry ? entry->file : nullptr;
}

OpenGame::Users OpenGame::users_of(const File& file, std::chrono::milliseconds patience) {
  const std::lock_guard lock(users_mutex_);
  const auto deadline = std::chrono::steady_clock::now() + patience;
  for (; scenes_read_ < scenes_.size() && std::chrono::steady_clock::now() < deadline; ++scenes_read_) {
    // A damaged scene uses nothing, and says so on its own page.
    Problems().attempt([&] {
      for (const Companion& companion : companions_of(scenes_read_)) {
        if (companion.file) users_[companion.file->label()].insert(scenes_read_);
      }
    });
  }
  // A level may be the archive that holds its pictures.
  std::set<std::size_t> scenes;
  for (const std::string& label : {file.label(), file.archive->name()}) {
    if (const auto found = users_.find(label); found != users_.end())
      scenes.insert(found->second.begin(), found->second.end());
  }
  return {{scenes.begin(), scenes.end()}, scenes_read_};
}

}  // namespace paddock
