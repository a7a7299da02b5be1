#pragma once

#include "support/support.h"

namespace paddock::test {

/// What a player would see and hit at a few moments, as rows of numbers. It shares nothing with the comparison that
/// `repack` proves its result by, and so can catch that out.
using Snapshot = std::vector<std::pair<std::string, std::vector<double>>>;

Snapshot snapshot_of(const ClassifiedScene& classified);

/// The label of a row that one has and the other lacks; empty if there is none.
std::string first_mismatch(const Snapshot& wanted, Snapshot found);

}  // namespace paddock::test
