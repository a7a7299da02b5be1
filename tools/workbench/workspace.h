#pragma once

#include "paddock/browse/open_game.h"
#include "workbench/mod_folder.h"
#include "workbench/settings.h"

namespace paddock::workbench {

/// A path as people type or paste it, made absolute. Throws Error if it is empty.
std::string whole_path_of(std::string_view typed);

using GamePtr = std::shared_ptr<OpenGame>;

/// The game that is open, with its mod and its rules. Any thread may call it, and all throws Error.
class Workspace {
 public:
  /// `data` is the folder for what is remembered.
  explicit Workspace(fs::path data) : data_(std::move(data)), settings_(data_ / "workbench.json") {}

  void open(const std::string& path);
  void open_demo();
  void choose_mod(const std::string& folder);
  void add_rule(const Json& rule);
  void remove_latest_rule();
  void set_language(const std::string& code);

  /// What a page needs to know at once. Its `revision` changes whenever game() would.
  Json state();
  std::string language() const { return settings_.language(); }
  std::string rules_text();
  ModFolder mod();
  /// For the pipeline.
  InputOptions input();
  /// With the mod as it is on the disk now, and the rules.
  GamePtr game();
  GamePtr original();
  /// Why game() lacks the mod, if it does.
  std::string mod_error();
  /// Throws Error for a place that is no good for output.
  void check_may_write(const std::string& folder);

 private:
  const Project& project() const;
  void change(const Project& project);
  InputOptions input_for(const Project& project, const ModFolder::Contents& contents) const;
  ModFolder::Contents mod_contents() const;
  std::string revision(const ModFolder::Contents& contents) const;

  fs::path data_;
  Settings settings_;
  std::recursive_mutex mutex_;
  Project project_;
  GamePtr original_, game_;
  std::string game_revision_, mod_error_;
};

}  // namespace paddock::workbench
