#pragma once

#include "paddock/compare/pairing.h"

namespace paddock {

/// What each thing in an edited scene was in the original. kNoIndex stands for something new.
struct Lineage {
  Pairing nodes;
  std::vector<Index> node_sources;  ///< For each edited node: its predecessor, or else the node that it is a copy of.
  std::vector<Index> material_sources;
};

Lineage trace_lineage(const SceneObjects& original, const SceneObjects& edited);

}  // namespace paddock
