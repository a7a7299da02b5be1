#include "paddock/scene/rail.h"

#include "paddock/base/error.h"
#include "paddock/scene/runtime_types.h"

namespace paddock {

double length_of(const Rail& rail) {
  double length = rail.closed ? glm::distance(rail.points.back(), rail.points.front()) : 0;
  for (std::size_t i = 1; i < rail.points.size(); ++i) length += glm::distance(rail.points[i - 1], rail.points[i]);
  return length;
}

double length_of(std::span<const Rail> rails) {
  double length = 0;
  for (const Rail& rail : rails) length += length_of(rail);
  return length;
}

std::shared_ptr<const pdk_rail_set> make_rail_set(std::span<const Rail> rails) {
  std::vector<pdk_rail> records;
  std::vector<pdk_vec3> points;
  for (const Rail& rail : rails) {
    records.push_back({.flags = rail.closed ? std::uint32_t{PDK_CLOSED} : 0,
                       .points = {static_cast<Index>(points.size()), static_cast<Index>(rail.points.size())}});
    for (const vec3 point : rail.points) points.push_back(to_pdk(point));
  }
  pdk_error error;
  pdk_rail_set* set = pdk_make_rails(records.data(), records.size(), points.data(), points.size(), &error);
  if (!set) throw Error(error.message);
  return {set, pdk_free_rails};
}

}  // namespace paddock
