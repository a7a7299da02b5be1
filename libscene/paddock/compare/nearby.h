#pragma once

#include <map>

#include "paddock/base/math.h"

namespace paddock {

/// Items that wait for a partner at about the same place. They are sorted along one skew line, so a search looks only
/// at the few that lie across from it, and pairing n items takes n log n.
class NearbyItems {
 public:
  /// Only items of one `group` are partners.
  void add(std::uint64_t group, dvec3 place, Index item) { items_.emplace(std::pair(group, along(place)), item); }

  /// Removes and returns the first item near `place` that `accept` takes; kNoIndex if there is none.
  template <class Accept>
  Index take(std::uint64_t group, dvec3 place, double reach, const Accept& accept) {
    // A heap of things at one spot, of which none fits, must not take quadratic time.
    constexpr int kMostTries = 256;
    auto next = items_.lower_bound({group, along(place) - reach});
    const auto end = items_.upper_bound({group, along(place) + reach});
    for (int tries = 0; next != end && tries < kMostTries; ++next, ++tries) {
      const Index item = next->second;
      if (!accept(item)) continue;
      items_.erase(next);
      return item;
    }
    return kNoIndex;
  }

 private:
  /// The direction has unit length, and no grid lines up with it.
  static double along(dvec3 place) { return glm::dot(place, dvec3(0.6180339887, 0.3779644730, 0.6893307229)); }

  std::multimap<std::pair<std::uint64_t, double>, Index> items_;
};

}  // namespace paddock
