#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "cli/session.h"
#include "files/output_folder.h"

namespace paddock {

/// What became of the items of a command that writes into a folder. An item that failed is empty.
struct Written {
  explicit Written(std::size_t count) : items(count), unchanged(count) {}

  std::vector<std::optional<ManifestItem>> items;
  std::vector<std::uint8_t> unchanged;  ///< Not vector<bool>: threads write to it.
};

/// Writes the manifest, prints the closing summary, and gives the exit status. `singular` and `plural` name the items.
ExitStatus finish_writing(Session& session, OutputFolder& folder, Written written, std::string_view singular,
                          std::string_view plural = {});

}  // namespace paddock
