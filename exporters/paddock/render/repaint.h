#pragma once

#include "paddock/base/math.h"
#include "paddock/scene/image.h"

namespace paddock {

/// Gives a vehicle another paint. A pack holds skins that are already painted, so the paint is taken to be the hue of
/// which there is most. Shading and highlights are greys that were mixed with it, and they stay.
class Repaint {
 public:
  explicit Repaint(Rgba paint) : paint_(paint[0], paint[1], paint[2]) {}

  /// First count every colour, by how much of the vehicle has it.
  void count(Rgba color, float amount);
  Rgba applied_to(Rgba color) const;

 private:
  vec3 paint_;
  std::array<vec4, 24> hues_{};  ///< The weighted sum of the colours, and the weight.
  std::size_t commonest_ = 0;
};

}  // namespace paddock
