#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "format.h"
#include "gltf/gltf.h"
#include "pack/embed.h"

namespace paddock {

enum ExitStatus : int { kDone = 0, kFailed = 1, kWrongUsage = 2, kPartlyDone = 3 };

/// Options that cannot go together, found after they were parsed.
struct UsageError : Error {
  using Error::Error;
};

/// The command line. Each command reads the members that it has flags for.
struct Options {
  std::vector<std::string> inputs;
  std::string output;
  std::vector<std::string> only;
  bool json = false;
  bool quiet = false;
  bool verbose = false;
  bool force = false;
  unsigned jobs = 0;  ///< 0 for one to a core.

  ReadOptions read;
  std::vector<std::string> textures;
  std::string rules;
  std::string route;
  std::optional<float> scale;

  bool scenes = false;
  bool nested = false;
  bool convert = false;
  bool csv = false;
  bool by_scene = false;
  bool separate_files = false;
  bool split = false;
  CollisionForm collision = CollisionForm::omi;

  bool compress = false;
  bool collision_only = false;
  std::uint32_t max_texture = 0;
  std::vector<std::string> add;
  EmbedForm embed_form = EmbedForm::incbin;
  std::string symbol;
  bool strict = false;
};

}  // namespace paddock
