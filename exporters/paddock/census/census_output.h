#pragma once

#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>

#include "paddock/classify/census.h"

namespace paddock {

struct SceneCensus {
  std::string id;
  std::string rule_set;
  Census rows;
};

Census summed(std::span<const SceneCensus> scenes);

/// The sum over `scenes`. With `by_scene`, each scene's faces stand in a column of their own.
std::string census_table(std::span<const SceneCensus> scenes, bool by_scene);
std::string census_csv(std::span<const SceneCensus> scenes, bool by_scene);
/// With `by_scene`, each scene has its own rows too.
nlohmann::ordered_json census_json(std::span<const SceneCensus> scenes, bool by_scene);

nlohmann::ordered_json totals_json(const CensusTotals& totals);
/// The names of the rules that decided a row.
std::string rule_names(const CensusRow& row);
bool is_guess(const CensusRow& row);

}  // namespace paddock
