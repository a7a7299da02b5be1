#pragma once

#include "paddock/base/bytes.h"
#include "paddock/driving/run.h"

/// The files of `paddock-drive --record`, `--replay` and `--trace`. docs/simulation.md describes them.
namespace paddock::drive {

struct RunFile {
  Run run;
  std::vector<std::string> warnings;
};

/// `text` is in UTF-8. Throws Error, naming the key at fault.
RunFile read_run(std::string_view text, std::string_view file);
std::string write_run(const Run& run);
bool is_run(ByteView head);

std::string trace_header(const Racer& racer);
/// For the frame that has just ended. Each number reads back as the same float.
std::string trace_row(const Racer& racer);
bool is_trace(ByteView head);

}  // namespace paddock::drive
