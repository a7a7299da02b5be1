#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "paddock/base/bytes.h"
#include "paddock/base/math.h"

namespace draco {
class Mesh;
}

namespace paddock::gltf {

/// A mesh that Draco has compressed. Its members throw Error.
class DracoMesh {
 public:
  /// `check_size` is told the number of faces before any is made, and may throw.
  DracoMesh(ByteView packed, const std::function<void(std::size_t faces)>& check_size);
  DracoMesh(const DracoMesh&) = delete;
  DracoMesh& operator=(const DracoMesh&) = delete;
  ~DracoMesh();

  std::size_t vertex_count() const;
  /// Three vertices to a face.
  std::vector<double> corners() const;
  /// The attribute's components for each vertex in turn. `width` becomes their number.
  std::vector<double> values_of(Index id, int& width) const;

 private:
  std::unique_ptr<draco::Mesh> mesh_;
};

}  // namespace paddock::gltf
