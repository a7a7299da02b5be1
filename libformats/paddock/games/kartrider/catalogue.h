#pragma once

#include <optional>

#include "paddock/games/kartrider/client.h"
#include "paddock/import/importer.h"

namespace paddock::kartrider {

/// In the name of a scene that is raced the other way round.
constexpr std::string_view kReversedMark = "_rvs";

/// A track as the game's lists know it.
struct TrackKey {
  std::string code;  ///< Such as "village_R01".
  bool is_reversed = false;

  std::string theme() const { return code.substr(0, code.find('_')); }
};

/// From the file's folder, or from a name like track_village_R01.ktrk. A scene's `part` is the code of a track that
/// borrows the file.
TrackKey track_key(const File& model, std::string_view part = {});
inline TrackKey track_key(const Importer& importer) { return track_key(importer.file(), importer.part()); }

/// What the list of tracks says of one, with its region's list laid over that.
struct Listing {
  bool has_row = false;
  MenuEntry menu;                   ///< Without its theme.
  std::string laps;                 ///< As it is written; empty if it is not.
  std::string folder;               ///< Another track's, which holds the scene or textures for this one.
  std::vector<std::string> themes;  ///< Further sources of textures.
  std::string item_box;             ///< In place of its theme's.
  std::string music;                ///< In place of its theme's.
};

Listing find_listing(const Table& catalogue, const Table& locale, const TrackKey& track);
/// Of the importer's track. It reports a damaged list.
Listing read_listing(Importer& importer);
std::optional<int> laps_of(const Listing& listing, Importer& importer);

/// The other tracks whose rows name this one's folder, by their codes.
std::map<std::string, Listing> find_borrowers(Importer& importer);

/// Whether the track's own row gives its laps.
bool gives_laps(const Table& list, const TrackKey& track);
bool has_own_row(const Table& list, const TrackKey& track);
/// Returns false if the list has no row of the track's own.
bool set_in_row(XmlElement& list, const TrackKey& track, std::string_view name, std::string value);

/// Empty if the client has none.
std::string title_of_theme(const Client& client, const std::string& theme);

}  // namespace paddock::kartrider
