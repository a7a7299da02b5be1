#pragma once

#include "paddock/gltf/gltf.h"
#include "paddock/pipeline/repack.h"
#include "support/odd_game.h"

namespace paddock::test {

constexpr const char* kOddTrack = "tracks/odd_R01";

/// The odd game, and the steps by which a modder changes it.
class Modding {
 public:
  /// As it is read from an export for editing, with the pictures as files.
  Scene exported(const std::string& id = kOddTrack) const;

  /// Saves it among the changes. An editor drops every `extras`.
  fs::path save(const Scene& scene, bool by_editor = false, const std::string& name = "track") const;

  struct Result : RepackResult {
    std::string messages;  ///< Failures and warnings, a line each.
  };
  /// Repacks the changes, and copies what is written over a copy of the game, which then is `modded`.
  Result repack(const fs::path& from, const RepackOptions& options = {}, const std::string& to = "modded") const;

  TempDir dir;
  fs::path game = put_odd_game(dir);
  fs::path modded = dir / "modded";
};

Index node_called(const Scene& scene, std::string_view name);
Primitive& primitive_called(Scene& scene, std::string_view node);
Material& material_on(Scene& scene, std::string_view node);
/// For a scene whose pictures are files.
ImagePtr png_image(const std::string& name, const Pixels& pixels);
/// Gives the node a mesh and a material of its own, which are copies.
void make_single_user(Scene& scene, Index node);

}  // namespace paddock::test
