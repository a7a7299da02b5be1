#pragma once

#include <optional>

#include "paddock/import/importer.h"

namespace paddock::kartrider {

/// What the game's list of tracks says of one.
struct Listing {
  std::string laps;                 ///< As it is written; empty if it is not.
  std::string folder;               ///< Another track's, which holds textures for this one.
  std::vector<std::string> themes;  ///< Further sources of textures.
  std::string item_box;             ///< In place of its theme's.
};

/// The track's code, such as "village_R01", from its folder or from a name like track_village_R01.ktrk.
std::string track_code(const File& model);
/// A browser or file manager adds " (1)" or " - Copy" to a second copy.
std::string without_copy_mark(const std::string& name);
/// In the name of a scene that is raced the other way round.
constexpr std::string_view kReversedMark = "_rvs";

/// Whether the scene is raced the other way round.
bool is_reversed(const File& model);

/// Throws Error if the catalogue is damaged.
Listing find_listing(const File& catalogue, const File& model, const ReadOptions& options);
std::optional<int> read_laps(Importer& importer);
/// Returns false if the catalogue has no row of the scene's own.
bool set_laps(XmlElement& catalogue, const File& model, int laps);

}  // namespace paddock::kartrider
