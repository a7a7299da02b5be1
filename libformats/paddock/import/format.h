#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "paddock/import/user_textures.h"
#include "paddock/io/encoding.h"
#include "paddock/io/xml.h"
#include "paddock/scene/verdict.h"
#include "paddock/tree/folder.h"

namespace paddock {

class Importer;
struct AppliedEdits;
struct EditContext;

/// Where a file holds meshes both as stored and as a scene graph places them.
enum class Placement : std::uint8_t { keyframer, stored };

/// Which of a whole game's scenes are looked for. The usual ones are its tracks, skies and vehicles.
enum class Scope : std::uint8_t { usual, with_characters, all };

/// The user's say in how files are read.
struct ReadOptions {
  std::string encoding;       ///< Of names and text that are not Unicode; empty for each format's usual one.
  std::string region;         ///< KartRider's "kr", "cn" or "tw"; empty for the client's own.
  std::string game;           ///< The built-in rules that the user has chosen, for a format that several games share.
  std::optional<Rgba> paint;  ///< In place of the colour that the game gives a vehicle or a rider.
  Placement placement = Placement::keyframer;
  Scope scope = Scope::usual;
  std::shared_ptr<UserTextures> user_textures = std::make_shared<UserTextures>();

  /// For what a game's files hold.
  CodePage code_page(const CodePage& usual) const { return encoding.empty() ? usual : CodePage{encoding, true}; }
  /// For names on the disk and the user's own files, which are UTF-8 unless they cannot be.
  CodePage fallback_code_page(const CodePage& usual) const { return {code_page(usual).name}; }
};

/// What a format is recognised from.
struct Probe {
  std::string_view name;
  ByteView head;  ///< The first kilobyte.
  const Source& source;
};

/// Finds the files that a scene needs besides its own. `kind` is the format's own word, such as
/// "texture". Asking again later tells whether an export is still up to date, without reading the scene.
using Locator = std::function<Found(std::string_view kind, std::string_view name)>;

/// One of the scenes in a file.
struct ScenePart {
  std::string part;  ///< What the format's `import` is given to tell them apart.
  std::string id;    ///< Empty to name it after the file.
  std::string sky;
  std::optional<SceneKind> kind;
  std::string copy_of;  ///< The id of the scene that Paddock exported as this one, if it did.
  MenuEntry menu;
};

struct Converted {
  std::string extension;
  Bytes bytes;
};

/// Where the drivers of a race were, moment by moment.
struct RecordedRace {
  std::string track;                            ///< The last part of its id.
  std::vector<std::vector<TimedPose>> drivers;  ///< In metres.
};

/// One row of the format table. Only `name` and `detect` are required.
struct Format {
  std::string_view name;
  bool (*detect)(const Probe&) = nullptr;
  /// Extensions that this format alone uses. Such a file that fails `detect` is damaged, not foreign.
  std::string_view own_extensions;
  /// Extensions that other kinds of file use too. Such a file that fails `detect` deserves a warning.
  std::string_view shared_extensions;
  /// For an archive.
  ArchivePtr (*open)(const SourcePtr&, const std::string& file_name, const ReadOptions&) = nullptr;
  /// For a scene.
  void (*import)(Importer&) = nullptr;
  Locator (*locate)(const File&, std::string_view part, const ReadOptions&) = nullptr;
  float default_scale = 1;
  /// Where a file does not always hold exactly one scene.
  std::vector<ScenePart> (*scenes_in)(const File&, const ReadOptions&) = nullptr;
  /// Decodes the whole file for `info` and `check`. Throws Error if it is damaged.
  Facts (*describe)(const Source&, const ReadOptions&) = nullptr;
  /// For `extract --convert`. Gives nothing if the file is best left as it is.
  std::optional<Converted> (*convert)(const Source&, const ReadOptions&) = nullptr;
  /// For `repack`: `edited`, which is in the form that `convert` gives, in the form of `original`. Gives nothing if it
  /// holds no change.
  std::optional<Bytes> (*unconvert)(const Source& original, const Source& edited, const ReadOptions&) = nullptr;
  /// For `repack`: the files that make the importer's scene into `edited`. Throws Error if it can write none of it.
  AppliedEdits (*apply_edits)(Importer& original, const ClassifiedScene& edited, const EditContext&) = nullptr;
  /// For a replay.
  RecordedRace (*recorded_race)(const Source&) = nullptr;
  /// For XML in any form.
  XmlElement (*xml)(const Source&, const ReadOptions&) = nullptr;
  /// For an image.
  Pixels (*picture)(const Source&) = nullptr;
  bool lies_in_folders = false;  ///< Its game has archives of one name in several, so `repack` writes those too.
  bool is_audio = false;         ///< And then `convert` gives a WAV.
  bool is_own = false;           ///< Only Paddock writes it, so its scenes may be copies of others in the same folder.
};

}  // namespace paddock
