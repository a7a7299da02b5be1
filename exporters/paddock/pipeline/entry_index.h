#pragma once

#include "paddock/pipeline/session.h"

namespace paddock {

using EntryPath = std::vector<std::string>;

inline bool is_loose(const File& file) { return file.archive->name().empty(); }

/// The same for two places that are one.
struct PlaceKey {
  std::string file;   ///< The archive, or the loose file.
  std::string entry;  ///< Its index in that archive, or for a new one its folded path there.
  bool is_new = false;

  auto operator<=>(const PlaceKey&) const = default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 misreads it.
};

/// Where an entry lies, or is to.
struct EntryPlace {
  EntryPath path;                   ///< Within the input; empty if it lies outside.
  const File* original = nullptr;   ///< Null for a new one.
  const File* neighbour = nullptr;  ///< That, or else a file near it.
  NewPlace in_tree;
  ArchivePtr archive;  ///< Null for a file that lies in none.
  EntryPath inner;     ///< Within that archive.
  bool is_in_new_archive = false;

  PlaceKey key() const;
};

/// The entries of a session's input, by the paths that `extract` gives them. Any thread may ask.
class EntryIndex {
 public:
  explicit EntryIndex(Session& session);

  const std::vector<ListedFile>& entries() const { return entries_; }
  const Registry& registry() const { return registry_; }
  const Format* format_of(const File& file) const;

  /// By its own name, or by one that `--convert` gives: road.png or road.dds.png for road.dds. Null for none.
  const ListedFile* entry_for(const EntryPath& path) const;
  /// Only by its own name.
  const ListedFile* entry_named(const EntryPath& path) const;
  /// The scene that a glTF stands in for; null if there is none.
  const ListedFile* scene_for(const EntryPath& path) const;
  /// As `extract` spells it.
  const EntryPath& safe_path_of(const File& file) const { return listings_.at(&file).safe_path; }

  /// A path as this input has it. Changes may be laid out for a folder above it or below it, or for another spelling of
  /// the game's top folders.
  EntryPath located(const EntryPath& path) const;
  /// The opposite: without the user's own folders above the game's.
  EntryPath portable(const EntryPath& path) const;
  /// The place in `path` of the first of a game's top folders, and that game.
  std::optional<std::pair<std::size_t, const Game*>> top_folder_in(const EntryPath& path) const;

  /// The entry that a file of this path was surely meant for, though it misses it; null if there is none.
  const ListedFile* near_miss_of(const EntryPath& path) const;
  /// An entry of the same folder whose name is much like it; null if there is none.
  const ListedFile* look_alike_of(const EntryPath& path) const;

  EntryPlace place_of(const File& file) const;
  /// For a new file beside that place.
  static EntryPlace place_beside(EntryPlace place, const std::string& name);
  /// For a new file: in the archive that holds its nearest neighbour. If that archive has no such folder, the place
  /// has neither an archive nor an inner path. Nothing if the input has none of its folders.
  std::optional<EntryPlace> place_for(const EntryPath& path) const;

  /// The few pictures in other folders that have its name.
  std::vector<std::string> namesakes_of(const ListedFile& picture) const;

 private:
  const ListedFile* entry_for(std::string folded) const;

  struct Listing {
    const ListedFile* listed = nullptr;
    EntryPath safe_path;
  };

  const Session& session_;
  const Registry& registry_;
  std::vector<ListedFile> entries_;
  std::unordered_map<const File*, Listing> listings_;
  // The paths are folded.
  std::map<std::string, const ListedFile*> by_path_, by_folder_;
  std::map<std::string, std::set<EntryPath>> top_folders_;  ///< By the name that their spellings share.
  std::multimap<std::string, const ListedFile*> by_stem_, pictures_by_stem_;
};

}  // namespace paddock
