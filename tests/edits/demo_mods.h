#pragma once

#include "edits/modding.h"

namespace paddock::test {

/// The demo game, and a folder of changes for it.
class DemoMods : public ::testing::Test {
 protected:
  static constexpr const char* kTrack = "tracks/meadow_R01";
  static constexpr const char* kTrackFile = "mod/track_/meadow_R01/track.glb";

  /// Exported for editing.
  Bytes glb_of(const std::string& id) const;
  Scene exported(const std::string& id) const;
  /// As an editor would save it.
  void save(const std::string& path, const Scene& scene) const;

  /// Must succeed. Returns a copy of the game with the result in it.
  fs::path repacked(const fs::path& changes, const fs::path& from = {});
  /// What `repack` says of changes that it must refuse.
  std::string refusal() const;

  TempDir dir;
  fs::path data = dir.put_demo_game() / "Data";
  fs::path mod = dir / "mod";
  std::string messages;  ///< Of the last repack.

 private:
  int copies_ = 0;
};

/// A road between walls, round an island, with a line of four points.
Scene square_circuit(vec3 middle);
Bytes glb_with_route(const Scene& circuit, vec3 middle, const std::function<void(Json&)>& edit = {});

}  // namespace paddock::test
