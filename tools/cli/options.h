#pragma once

#include "paddock/pipeline/check.h"
#include "paddock/pipeline/embed.h"
#include "paddock/pipeline/export.h"
#include "paddock/pipeline/extract.h"
#include "paddock/pipeline/make_mod.h"
#include "paddock/pipeline/pack.h"
#include "paddock/pipeline/repack.h"

namespace paddock {

enum ExitStatus : int { kDone = 0, kFailed = 1, kWrongUsage = 2, kPartlyDone = 3 };

inline ExitStatus status_of(const RunResult& result) {
  if (result.failures.empty()) return kDone;
  return result.done > 0 && !result.cancelled ? kPartlyDone : kFailed;
}

/// How results are printed.
struct PrintOptions {
  bool json = false;
  bool quiet = false;
  bool verbose = false;
};

/// The command line. Each command reads the members that it has flags for.
struct Options {
  InputOptions input;
  OutputOptions output;
  PrintOptions print;

  CheckOptions checking;
  bool without_3d = false;
  ExportOptions exporting;
  ExtractOptions extracting;
  PackRunOptions packing;
  RepackOptions repacking;
  ModOptions modding;
  EmbedOptions embedding;
  bool scenes = false;
  bool csv = false;
  bool by_scene = false;
  std::string strict;
  bool must_be_same = false;
  int port = 0;
  bool without_browser = false;
};

}  // namespace paddock
