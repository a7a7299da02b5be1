#pragma once

#include "paddock/driving/racer.h"
#include "support/packed.h"

namespace paddock::test {

/// A face of a playground. Its name is its class, and its surface's word too. All but water is solid.
using NamedFace = std::pair<std::string, Triangle>;

/// Level, and 2,000 across. Its middle is the origin.
NamedFace field(const std::string& name = "road");
/// A wedge from z = 10 to z = 200.
NamedFace pad(const std::string& name, float height = 0.01F);
/// Square across the way at that z, facing the origin.
NamedFace barrier(float z);

ClassifiedScene playground_scene(const std::vector<NamedFace>& faces);

/// A vehicle that starts in the middle of the largest face, facing +Z.
struct Playground {
  Playground(drive::Handling handling, const std::vector<NamedFace>& faces)
      : Playground(handling, playground_scene(faces)) {}
  Playground(drive::Handling handling, const ClassifiedScene& scene);

  const drive::Status& hold(std::initializer_list<drive::Key> keys, double seconds);

  Packed packed;
  drive::Track track;
  drive::Racer racer;
};

}  // namespace paddock::test
