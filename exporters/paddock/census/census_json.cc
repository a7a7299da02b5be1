#include "paddock/census/census_output.h"
#include "paddock/text/json.h"

namespace paddock {
namespace {

Json rows_json(const Census& census) {
  const auto text_or_null = [](std::string_view text) { return text.empty() ? Json() : Json(text); };
  Json rows = Json::array();
  for (const CensusRow& row : census) {
    rows.push_back({{"material", row.material},
                    {"material_id", json_or_null(row.material_id)},
                    {"class", row.material_class},
                    {"collision", name_of(row.tag)},
                    {"drawn", row.drawn},
                    {"role", name_of(row.role)},
                    {"faces", row.faces},
                    {"zero_area", row.zero_area},
                    {"area", tidy(static_cast<float>(row.area))},
                    {"texture", text_or_null(row.texture)},
                    {"texture_id", json_or_null(row.texture_id)},
                    {"opacity", tidy(row.opacity)},
                    {"surfaces", row.surfaces},
                    {"rule", text_or_null(rule_names(row))},
                    {"guess", is_guess(row)}});
  }
  return rows;
}

}  // namespace

Json totals_json(const CensusTotals& totals) {
  Json json{{"faces", totals.faces}, {"drawn", totals.drawn}, {"collision", totals.collision()}};
  for (std::size_t tag = 1; tag < kTagNames.size(); ++tag) json[kTagNames[tag]] = totals.by_tag[tag];
  json["zero_area"] = totals.zero_area;
  json["guessed"] = totals.guessed;
  json["unclassified"] = totals.unclassified;
  json["classes"] = totals.by_class;
  for (std::size_t role = 1; role < kRoleNames.size(); ++role) json["roles"][kRoleNames[role]] = totals.by_role[role];
  return json;
}

Json census_json(std::span<const SceneCensus> scenes, bool by_scene) {
  const Census sum = summed(scenes);
  Json json{{"scenes", Json::array()}, {"totals", totals_json(totals_of(sum))}, {"rows", rows_json(sum)}};
  for (const SceneCensus& scene : scenes) {
    Json& item = json["scenes"].emplace_back(
        Json{{"id", scene.id}, {"rules", scene.rule_set}, {"totals", totals_json(totals_of(scene.rows))}});
    if (by_scene) item["rows"] = rows_json(scene.rows);
  }
  return json;
}

}  // namespace paddock
