#pragma once

#include <string>
#include <vector>

#include "paddock/io/disk.h"

namespace paddock {

/// Takes the folders around a run's inputs and output out of its messages, for what is meant to be published. They
/// would tell of the user's name and disk.
class LocalPaths {
 public:
  explicit LocalPaths(const std::vector<fs::path>& paths);

  /// "/home/ann/kart/Data/a.rho: ..." becomes "Data/a.rho: ..." if the input is that folder.
  std::string removed_from(std::string text) const;
  std::vector<std::string> removed_from(std::vector<std::string> texts) const;

 private:
  std::vector<std::string> folders_;  ///< Longest first, and each with a closing slash.
};

}  // namespace paddock
