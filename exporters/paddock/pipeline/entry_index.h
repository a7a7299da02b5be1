#pragma once

#include "paddock/pipeline/session.h"

namespace paddock {

using EntryPath = std::vector<std::string>;

inline bool is_loose(const File& file) { return file.archive->name().empty(); }

/// The entries of a session's input, by the paths that `extract` gives them. Any thread may ask.
class EntryIndex {
 public:
  explicit EntryIndex(Session& session);

  const std::vector<ListedFile>& entries() const { return entries_; }
  const Format* format_of(const File& file) const;

  /// By its own name, or by one that `--convert` gives: road.png or road.dds.png for road.dds. Null for none.
  const ListedFile* entry_for(const EntryPath& path) const;
  /// The scene that a glTF stands in for. Null if it is no glTF, or an entry itself. Throws Error if there is none.
  const ListedFile* scene_for(const EntryPath& path) const;
  /// Null if it lies outside the input.
  const ListedFile* listing_of(const File& file) const;

  /// The entry that a file of this path was surely meant for, though it misses it; null if there is none.
  const ListedFile* near_miss_of(const EntryPath& path) const;
  /// An entry of the same folder whose name is much like it; null if there is none.
  const ListedFile* look_alike_of(const EntryPath& path) const;

  /// Where a new file goes.
  struct Place {
    const File* neighbour = nullptr;  ///< An entry of that archive, or a file that lies in none.
    EntryPath path;                   ///< Within that archive, or else within the input.
  };
  /// In the archive that holds its nearest neighbour. Nothing if none has its folder.
  std::optional<Place> place_for(const EntryPath& path) const;

  /// The few pictures in other folders that have its name.
  std::vector<std::string> namesakes_of(const ListedFile& picture) const;

 private:
  const ListedFile* entry_for(std::string folded) const;

  const Session& session_;
  const Registry& registry_;
  std::vector<ListedFile> entries_;
  // The paths are folded.
  std::map<std::string, const ListedFile*> by_path_, by_folder_;
  std::multimap<std::string, const ListedFile*> by_stem_, pictures_by_stem_;
};

}  // namespace paddock
