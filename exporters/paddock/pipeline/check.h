#pragma once

#include <map>

#include "paddock/audit/audit.h"
#include "paddock/import/game.h"
#include "paddock/pipeline/observer.h"
#include "paddock/pipeline/options.h"
#include "paddock/pipeline/test_laps.h"

namespace paddock {

/// What a check has read: counts, versions and hashes, and nothing of the game's content.
struct Inventory {
  using Counts = std::map<std::string, std::size_t>;
  struct Input {
    std::string path, format;
    std::string sha256;  ///< Empty for a folder.
  };

  std::vector<Input> inputs;
  Counts archives, decoded;                    ///< By format and version.
  Counts not_decoded;                          ///< By extension.
  std::map<std::string, std::string> damaged;  ///< Each entry's SHA-256, by its label.
  std::vector<std::string> absent_archives;    ///< Those that the game lists, and its folder lacks.
  Unused unused;
};

struct CheckOptions {
  bool drive = false;
};

struct AuditedScene {
  std::string id;
  std::vector<Finding> findings;
  std::vector<std::string> warnings;
  std::vector<DrivenLap> laps;
  std::size_t driving_lines = 0, fitting_lines = 0;  ///< Of the game's own computer drivers.
};

struct CheckResult : RunResult {
  Inventory inventory;
  std::vector<AuditedScene> scenes;

  /// Those that are at least as grave as `least`.
  std::size_t finding_count(Severity least = Severity::info) const;
};

/// Verifies every checksum, decodes every entry at any depth, and audits each scene. If only some scenes are chosen, it
/// reads just those and their textures.
CheckResult check_inputs(InputOptions input, Observer& observer, const CheckOptions& options = {});

}  // namespace paddock
