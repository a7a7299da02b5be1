#pragma once

#include <map>
#include <vector>

#include "support/support.h"

namespace paddock::test {

/// A GLB, read without any of the exporter's code.
class Exported {
 public:
  struct PlacedFace {
    Triangle corners;  ///< In world space, wound to face its front.
    int material = -1;
  };

  explicit Exported(ByteView glb);
  explicit Exported(const fs::path& path) : Exported(read_file(path)) {}

  const Json& json() const { return json_; }
  std::vector<Json> nodes_with_role(const std::string& role) const;
  /// Of the meshes, ordinary or OMI shapes, on nodes with that role. With `seconds`, as the animations then have them.
  std::vector<PlacedFace> faces(const std::string& role, std::optional<float> seconds = {}) const;
  /// By collision tag.
  std::map<std::string, std::size_t> collision_counts() const;
  Bytes image_of(const Json& material) const;
  std::vector<float> values(int accessor) const;

  /// The validator does not look inside the physics extensions.
  void expect_sound_physics() const;

 private:
  ByteView view(int index) const;
  int mesh_of(const Json& node) const;
  dmat4 local_matrix(std::size_t node, std::optional<float> seconds) const;

  Json json_;
  Bytes buffer_;
};

Bounds bounds_of(const std::vector<Exported::PlacedFace>& faces);

/// Runs the Khronos validator and expect_sound_physics() on every glTF file under `folder`.
void expect_valid_gltf(const fs::path& folder);

}  // namespace paddock::test
