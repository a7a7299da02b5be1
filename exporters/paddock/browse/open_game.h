#pragma once

#include <chrono>

#include "paddock/browse/entry_tree.h"
#include "paddock/browse/scene_site.h"
#include "paddock/pipeline/entry_index.h"

namespace paddock {

/// A game that stays open, and reads only what it is asked for. Any thread may ask, and all throws Error.
class OpenGame {
 public:
  /// `script` is as for a SceneSite.
  OpenGame(const InputOptions& input, std::string script);

  const FileTree& tree() { return session_.tree(); }
  const std::vector<SceneRef>& scenes() const { return scenes_; }
  std::size_t scene_called(const std::string& id) const;
  std::vector<std::size_t> search_scenes(const Query& query) const;
  const EntryTree& entries();
  /// Where a mod has the file that replaces one of entries().
  std::string path_in_mod(const File& entry);
  /// The entry that a mod's file of this path stands for; null if there is none.
  const File* entry_changed_by(const std::string& path);
  SceneSite& site() { return site_; }

  /// Of all that has been read so far.
  std::vector<Error> failures() { return session_.failures(); }
  /// What was said while the game and its mods were opened.
  const std::vector<std::string>& remarks() const { return remarks_.texts; }

  /// The files that a scene reads besides its own.
  std::vector<Companion> companions_of(std::size_t scene) { return session_.load(scenes_.at(scene)).companions; }

  struct Users {
    std::vector<std::size_t> scenes;
    std::size_t scenes_read = 0;
  };
  /// Only a scene's own file says what it uses. So this reads more scenes for about that long, and answers for all
  /// that it has read until now.
  Users users_of(const File& file, std::chrono::milliseconds patience);

 private:
  struct Remarks : Observer {
    void on_message(MessageLevel level, std::string_view text) override;

    std::mutex mutex;
    std::vector<std::string> texts;
    bool is_closed = false;
  };

  const EntryIndex& index();

  Remarks remarks_;
  Session session_;
  std::vector<SceneRef> scenes_;
  std::vector<std::string> folded_names_;
  SceneSite site_;
  std::once_flag lists_entries_, makes_index_;
  std::optional<EntryIndex> index_;
  std::optional<EntryTree> entries_;
  std::mutex users_mutex_;
  std::unordered_map<std::string, std::set<std::size_t>> users_;  ///< By a file's label.
  std::size_t scenes_read_ = 0;
};

}  // namespace paddock
