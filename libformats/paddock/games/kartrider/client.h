#pragma once

#include "paddock/games/kartrider/table.h"

namespace paddock::kartrider {

/// The folders of a group such as "track" or "theme" directly under `root`. It is spelt with or without a closing
/// underscore, and a loose client may have both.
std::vector<const Folder*> find_groups(const Folder& root, std::string_view group);

/// A mounted archive such as theme_village.rho, or a folder into which it has been extracted.
const Folder* find_member(const Folder& root, std::string_view group, const std::string& name);

/// A browser or file manager adds " (1)" or " - Copy" to a second copy.
std::string without_copy_mark(const std::string& name);

/// Where a whole client keeps what its scenes share. Each file is null if it is not there.
class Client {
 public:
  /// `root` has the groups, and may be null for a scene that lies in no game.
  Client(const Folder* root, const ReadOptions& options) : root_(root), options_(&options) {}
  /// The one in which the folder of a track, a kart or a character lies. A track's `theme` finds a root that has
  /// nothing else.
  static Client around(const Folder& folder, const ReadOptions& options, const std::string& theme = {});

  const Folder* root() const { return root_; }
  const ReadOptions& options() const { return *options_; }

  /// The user's, or else the client's own. Empty if neither says.
  std::string region() const;
  /// That one, or else all, in the order in which they are tried.
  std::vector<std::string> regions() const;

  /// The list of tracks. The demo has one in each theme.
  const File* catalogue(const std::string& theme) const;
  const File* track_locale() const { return regional_file("track/common/trackLocale@{}"); }
  const File* item_table() const { return table_file("etc/itemTable"); }
  const File* regional_item_table() const { return regional_file("etc/itemTable@{}"); }
  const File* shop() const { return regional_file("zeta/{}/shop/data/item"); }
  const File* strings() const { return table_file("etc/baseStringBag"); }
  /// Of the computer drivers' lines.
  const Folder* line_folder() const;

  /// The files of parameters in a kart's, a character's or a pet's folder, the most fitting first.
  std::vector<const File*> parameter_files(const Folder& folder) const;
  /// The first of those that can be read, or else the first.
  const File* parameters_in(const Folder& folder) const;
  /// That folder, and then those that it names, in which is sought whatever it lacks.
  std::vector<const Folder*> model_folders(const Folder& own) const;
  /// Whether it names any. Its parameters may be damaged, and then it does not.
  bool borrows(const Folder& own) const { return !lenders_of(own).empty(); }

  TablePtr table(const File* file) const { return Table::of(file, *options_); }

 private:
  /// `path` has no extension.
  const File* table_file(const std::string& path) const;
  const File* regional_file(std::string_view pattern) const;
  std::vector<std::string> lenders_of(const Folder& own) const;

  const Folder* root_;
  const ReadOptions* options_;
};

/// The folder of that name that lies beside a character's or pet's own; null if there is none.
const Folder* sibling_of(const Folder& own, const std::string& name);

/// The folder of the kart, character or pet that a model belongs to. A costume lies two folders below that.
const Folder& home_of(const File& model);

/// Such a file stands for the scene of a folder that has no model of its own.
bool is_parameter_file(const File& file);

}  // namespace paddock::kartrider
