#pragma once

#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "paddock/import/format.h"
#include "paddock/tree/problems.h"

namespace paddock {

/// A scene that has been found but not read.
struct SceneRef {
  std::string id;
  std::string sky;  ///< The id of its sky, if any.
  const File* file = nullptr;
  const Format* format = nullptr;
  std::string part;                   ///< Which scene of a file that holds several; the format gives it its meaning.
  std::vector<std::string> place;     ///< The folders around what `id` names, outermost first, to tell equal ids apart.
  std::optional<SceneKind> kind;      ///< Where the file's place says more than its content can.
  std::string copy_of;                ///< As in a ScenePart.
  std::vector<SceneRef> parts;        ///< The scenes that are merged into this one. `file` is then the first one's.
  const File* counterpart = nullptr;  ///< A file in the same format, around which is sought what is not around `file`.
  /// It is one of a whole game's thousands, in a place that says what it is: a track has a course, and a vehicle is a
  /// kart. Such a game has more scenes in a wider Scope.
  bool is_catalogued = false;
  MenuEntry menu;
};

/// A way round a track that the game's own computer drivers take.
struct DrivingLine {
  std::string name;
  std::vector<vec3> points;  ///< In the Scene's axes and the game's units.
};

/// What has been met and could not be used: for each kind of thing, how often each name occurs.
using Unused = std::map<std::string, std::map<std::string, std::size_t>>;

/// A game's search of one folder.
struct SceneSearch {
  /// Whether a scene of this id or title may be wanted. Asking first saves opening archives.
  std::function<bool(const std::string& id)> wanted;
  /// The same for all the ids that begin like this one.
  std::function<bool(const std::string& start)> wanted_with_any_ending;
  const ReadOptions& options;
  Problems& problems;
  std::vector<SceneRef> found;
  /// What the game has dealt with. All else is searched file by file.
  std::set<const Folder*> claimed_folders;
  std::set<const File*> claimed_files;
};

/// What a game notes as it mounts a folder.
struct MountNotes {
  Problems& now;     ///< What fails at once.
  Problems& later;   ///< What fails when it is first looked into.
  Problems& absent;  ///< The archives that the game's own list has, and the folder has not.
  Problems& hidden;  ///< Entries that lose to another of the same path.
};

/// A place in a game's tree at which there is no file yet.
struct NewPlace {
  const Folder* nearest = nullptr;  ///< The last folder on the way that the game has.
  std::vector<std::string> below;   ///< From there: any new folders, and the name.
};

/// Where a game keeps things, and what they mean. Any member may be null.
struct Game {
  std::string_view rule_set;  ///< The built-in rules of its scenes.
  GameFacts facts;
  /// Mounts the game's archives among `files`, which lie in one folder of the disk, into `folder` as the game sees
  /// them. Returns the indexes of the files that it has used up.
  std::set<std::size_t> (*mount)(Folder& folder, const ArchivePtr& files, const MountNotes& notes) = nullptr;
  /// Where an archive that is given alone belongs in the game's tree; nothing if it is not this game's.
  std::optional<std::vector<std::string>> (*place_archive)(const std::string& file_name, const Format&) = nullptr;
  void (*find_scenes)(const Folder&, SceneSearch&) = nullptr;
  /// Acts on the game's own words in a scene of this game, whatever file the scene was read from.
  void (*interpret)(Scene&) = nullptr;
  /// The files that a race on the scene of this id usually plays and shows. An importer may state better ones.
  std::vector<RoleFiles> (*files_for)(std::string_view scene_id) = nullptr;
  /// For the vehicles of packs that do not say. Nothing for a whole one.
  std::optional<VehiclePart> (*vehicle_part_of)(std::string_view scene_id) = nullptr;
  /// None for a scene of another game. A damaged one is left out.
  std::vector<DrivingLine> (*driving_lines)(const SceneRef&, const ReadOptions&) = nullptr;
  /// Adds the words of one of its scenes that have no effect.
  void (*note_unused_words)(const Scene&, Unused&) = nullptr;
  /// Adds what the game's own tables and `scenes`, which are all that were found, do not have in common.
  void (*note_unused_rows)(std::span<const SceneRef> scenes, const ReadOptions&, Unused&) = nullptr;
  /// Warns of what looks like a slip in an XML file that has been changed from `before` to `after`.
  void (*check_xml_edit)(const XmlElement& before, const XmlElement& after, Warnings&) = nullptr;
  /// The file beside the archives in which the game lists them.
  std::string_view archive_list;
  /// That list, brought up to date with an archive that has been written. Nothing if it does not have the archive,
  /// unless that `is_new`.
  std::optional<Bytes> (*update_archive_list)(const Source& list, const std::string& name, const Archive& written,
                                              std::uint64_t size, bool is_new) = nullptr;
  /// For a folder at the top of the game's tree, the name that all its spellings share; otherwise nothing. The game's
  /// tree of loose files calls it that.
  std::optional<std::string> (*top_folder)(std::string_view name) = nullptr;
  /// Whether that tree keeps the top folder of this archive's entries as it is spelt, all the same.
  bool (*keeps_spelling_when_loose)(const Archive&) = nullptr;
  /// The name of the file that a glTF at this place would become; nothing if the game can have no new scene there.
  std::optional<std::string> (*name_of_new_scene)(const NewPlace&) = nullptr;
  /// The files that make such a scene, whose place has that name. Throws Error if there can be none.
  AppliedEdits (*add_scene)(const NewPlace&, const ClassifiedScene&, const ReadOptions&, const EditContext&) = nullptr;
  /// For a scene's file in a new folder: an empty archive for that folder, named by the path that it is to have. Null
  /// if the folder needs none of its own. `neighbour` lies below the nearest folder.
  ArchivePtr (*new_archive)(const NewPlace&, const File& neighbour) = nullptr;
};

}  // namespace paddock
