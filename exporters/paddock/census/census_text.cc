#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "paddock/census/census_output.h"
#include "paddock/text/table.h"

namespace paddock {
namespace {

std::string id_text(std::optional<std::int32_t> id) { return id ? std::to_string(*id) : ""; }

/// Quotes show the spaces that some names end in.
std::string shown_name(const std::string& name) {
  if (name.empty()) return "(none)";
  return trim(name) == name ? name : fmt::format("\"{}\"", name);
}

/// For each row of `sum`, the faces that each scene has of it. All are in the same order.
std::vector<std::vector<std::size_t>> faces_by_scene(const Census& sum, std::span<const SceneCensus> scenes) {
  std::vector<std::vector<std::size_t>> faces(sum.size(), std::vector<std::size_t>(scenes.size()));
  for (std::size_t s = 0; s < scenes.size(); ++s) {
    std::size_t at = 0;
    for (const CensusRow& row : scenes[s].rows) {
      while (!same_key(sum[at], row)) ++at;
      faces[at][s] = row.faces;
    }
  }
  return faces;
}

std::string percent(std::size_t part, std::size_t whole) {
  return fmt::format("{:.1f}%",
                     100.0 * static_cast<double>(part) / static_cast<double>(std::max<std::size_t>(whole, 1)));
}

std::string unclassified_text(const Census& census, const CensusTotals& totals) {
  constexpr std::size_t kMostListed = 12;
  if (totals.unclassified == 0) return "Unclassified: nothing.\n";
  std::map<std::string, std::size_t> by_material;
  for (const CensusRow& row : census) {
    if (row.material_class == kUnclassified && row.tag != Tag::none) by_material[row.material] += row.faces;
  }
  std::vector<std::pair<std::string, std::size_t>> largest(by_material.begin(), by_material.end());
  std::ranges::stable_sort(largest, std::greater(), [](const auto& item) { return item.second; });
  std::string out = fmt::format(
      "Unclassified: {} ({} of collision) in {}. A rules file can class them; see `paddock rules --help`.\n",
      count_of(totals.unclassified, "face"), percent(totals.unclassified, totals.collision()),
      count_of(largest.size(), "material"));
  for (const auto& [name, faces] : std::span(largest).first(std::min(largest.size(), kMostListed))) {
    out += fmt::format("{:>10}  {}\n", with_commas(faces), printable(shown_name(name)));
  }
  if (largest.size() > kMostListed)
    out += fmt::format("{:>10}  and {} more, at the end of the table\n", "", largest.size() - kMostListed);
  return out;
}

std::string totals_text(const Census& census, std::span<const SceneCensus> scenes) {
  const CensusTotals totals = totals_of(census);
  std::string out = fmt::format("\n{}: {}, {} drawn.\n",
                                scenes.size() == 1 ? printable(scenes[0].id) : count_of(scenes.size(), "scene"),
                                count_of(totals.faces, "face"), with_commas(totals.drawn));
  out += fmt::format("Collision: {} ({} ground, {} wall, {} ceiling)", count_of(totals.collision(), "face"),
                     with_commas(totals.by_tag[1]), with_commas(totals.by_tag[2]), with_commas(totals.by_tag[3]));
  out += totals.zero_area > 0 ? fmt::format("; {} more have no area.\n", with_commas(totals.zero_area)) : ".\n";
  std::vector<std::string> roles;
  for (std::size_t role = 1; role < kRoleNames.size(); ++role) {
    if (totals.by_role[role] > 0)
      roles.push_back(fmt::format("{} {}", with_commas(totals.by_role[role]), kRoleNames[role]));
  }
  if (!roles.empty()) out += fmt::format("Faces with a role: {}.\n", join(roles, ", "));
  if (totals.guessed > 0) {
    out += fmt::format("Guessed from names: {} ({} of collision).\n", count_of(totals.guessed, "face"),
                       percent(totals.guessed, totals.collision()));
  }
  return out + unclassified_text(census, totals);
}

}  // namespace

Census summed(std::span<const SceneCensus> scenes) {
  Census rows;
  for (const SceneCensus& scene : scenes) rows.insert(rows.end(), scene.rows.begin(), scene.rows.end());
  return merge_rows(std::move(rows));
}

std::string rule_names(const CensusRow& row) {
  std::vector<std::string> names;
  names.reserve(row.reasons.size());
  for (const Reason& reason : row.reasons) names.push_back(reason.rule);
  return join(names, ", ");
}

bool is_guess(const CensusRow& row) { return std::ranges::any_of(row.reasons, &Reason::guess); }

std::string census_table(std::span<const SceneCensus> scenes, bool by_scene) {
  const Census census = summed(scenes);
  const auto faces = faces_by_scene(census, by_scene ? scenes : scenes.first(0));
  std::vector<Table::Column> columns{{"Class"}, {"Material"}, {"Id", true}, {"Collision"}, {"Drawn"}, {"Role"}};
  const auto last_part = [](const SceneCensus& scene) { return scene.id.substr(scene.id.rfind('/') + 1); };
  std::map<std::string, int> uses;
  for (const SceneCensus& scene : scenes) ++uses[last_part(scene)];
  for (std::size_t s = 0; by_scene && s < scenes.size(); ++s)
    columns.push_back({uses[last_part(scenes[s])] > 1 ? scenes[s].id : last_part(scenes[s]), true});
  columns.insert(columns.end(),
                 {{"Faces", true}, {"Area", true}, {"Texture"}, {"Opacity", true}, {"Surface"}, {"Rule"}});

  Table table(columns);
  for (std::size_t r = 0; r < census.size(); ++r) {
    const CensusRow& row = census[r];
    std::vector<std::string> cells{
        row.material_class,       shown_name(row.material),
        id_text(row.material_id), row.zero_area == row.faces ? "no area" : std::string(name_of(row.tag)),
        row.drawn ? "yes" : "no", row.role == Role::none ? "" : std::string(name_of(row.role))};
    for (const std::size_t count : faces[r]) cells.push_back(count > 0 ? with_commas(count) : "");
    const std::string texture = row.texture_id ? fmt::format("{} ({})", row.texture, *row.texture_id) : row.texture;
    cells.insert(cells.end(), {with_commas(row.faces), measure_text(row.area), texture == row.material ? "" : texture,
                               row.opacity < 1 ? fmt::format("{:.3f}", row.opacity) : "", join(row.surfaces, ", "),
                               row.reasons.empty() ? "-" : rule_names(row) + (is_guess(row) ? " (guess)" : "")});
    table.add(std::move(cells));
  }
  return table.text() + totals_text(census, scenes);
}

std::string census_csv(std::span<const SceneCensus> scenes, bool by_scene) {
  const Census census = summed(scenes);
  const auto faces = faces_by_scene(census, by_scene ? scenes : scenes.first(0));
  std::vector<Table::Column> columns{{"material"},
                                     {"material_id", true},
                                     {"class"},
                                     {"collision"},
                                     {"drawn"},
                                     {"role"},
                                     {"faces", true},
                                     {"zero_area", true},
                                     {"area", true},
                                     {"texture"},
                                     {"texture_id", true},
                                     {"opacity", true},
                                     {"surfaces"},
                                     {"rule"},
                                     {"guess"}};
  for (std::size_t s = 0; by_scene && s < scenes.size(); ++s) columns.push_back({scenes[s].id, true});
  Table table(columns);
  for (std::size_t r = 0; r < census.size(); ++r) {
    const CensusRow& row = census[r];
    std::vector<std::string> cells{row.material,
                                   id_text(row.material_id),
                                   row.material_class,
                                   std::string(name_of(row.tag)),
                                   fmt::format("{}", row.drawn),
                                   std::string(name_of(row.role)),
                                   std::to_string(row.faces),
                                   std::to_string(row.zero_area),
                                   fmt::format("{}", static_cast<float>(row.area)),
                                   row.texture,
                                   id_text(row.texture_id),
                                   fmt::format("{}", row.opacity),
                                   join(row.surfaces, ", "),
                                   rule_names(row),
                                   fmt::format("{}", is_guess(row))};
    for (const std::size_t count : faces[r]) cells.push_back(std::to_string(count));
    table.add(std::move(cells));
  }
  return table.csv();
}

}  // namespace paddock
