#pragma once

#include "paddock/io/disk.h"
#include "paddock/text/json.h"
#include "system/saved_file.h"

namespace paddock::workbench {

/// What is remembered of one game.
struct Project {
  std::string game;
  std::string mod;             ///< Empty until the user has chosen one.
  Json rules = Json::array();  ///< As in a rules file, the latest first.
};

/// A file in the user's data folder. Each change is on the disk before it returns, or else throws Error.
class Settings {
 public:
  /// A file that cannot be read counts as empty, and is never written over.
  explicit Settings(fs::path file);

  /// The latest first.
  std::vector<Project> recent() const;
  Project project_of(const std::string& game) const;
  void remember(const Project& project) const;

  std::string language() const;
  void set_language(const std::string& code) const;

 private:
  SavedFile file_;
};

}  // namespace paddock::workbench
