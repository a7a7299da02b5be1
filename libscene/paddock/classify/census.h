#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "paddock/scene/verdict.h"

namespace paddock {

/// The faces that share a material, class, tag, role and whether they are drawn.
struct CensusRow {
  std::string material;
  std::optional<std::int32_t> material_id;
  std::string material_class;
  Tag tag = Tag::none;
  bool drawn = true;
  Role role = Role::none;

  std::string texture;
  std::optional<std::int32_t> texture_id;
  float opacity = 1;
  std::vector<std::string> surfaces;
  std::vector<Reason> reasons;  ///< Nearly always one.
  std::size_t faces = 0;
  std::size_t zero_area = 0;  ///< Of `faces`: solid, but left out of collision.
  double area = 0;
};

struct CensusTotals {
  std::size_t faces = 0;
  std::size_t drawn = 0;
  std::size_t zero_area = 0;
  std::array<std::size_t, kTagNames.size()> by_tag{};
  std::array<std::size_t, kRoleNames.size()> by_role{};
  std::map<std::string, std::size_t> by_class;
  std::size_t unclassified = 0;  ///< Of the collision faces.
  std::size_t guessed = 0;       ///< Likewise.

  std::size_t collision() const { return faces - by_tag[0]; }
};

/// Rows are sorted by class, with scenery and then the unclassified last.
using Census = std::vector<CensusRow>;

Census take_census(const ClassifiedScene& classified);
/// Sorts rows from any number of scenes, and adds up those with the same key.
Census merge_rows(Census rows);
CensusTotals totals_of(const Census& census);
/// Whether two rows count the same kind of face.
bool same_key(const CensusRow& a, const CensusRow& b);

/// The place of the row that counts a group, in the census of its scene.
std::size_t row_of(const Census& census, const Scene& scene, const FaceGroup& group);

}  // namespace paddock
