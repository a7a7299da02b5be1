#pragma once

#include "paddock/ragdoll/fall.h"
#include "system/saved_file.h"

namespace paddock::dismount {

Json json_of(const Figure& figure, const Push& push);

struct BestFall {
  double score = 0;
  Push push;
};

/// Those in a saved list that are sound, and that push one of these parts.
std::vector<BestFall> falls_in(const Json& list, std::span<const Part> parts);

/// The highest scores of one figure, with their pushes.
class BestFalls {
 public:
  /// The file and the figure must outlive it.
  BestFalls(const SavedFile& file, const Figure& figure);

  /// The highest first.
  const std::vector<BestFall>& all() const { return falls_; }
  /// Saves it, if it is among the best.
  void add(const BestFall& fall);

 private:
  void read();

  const SavedFile& file_;
  const Figure& figure_;
  std::string key_;
  std::vector<BestFall> falls_;
};

}  // namespace paddock::dismount
