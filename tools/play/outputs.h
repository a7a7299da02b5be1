#pragma once

#include "paddock/output/output_file.h"
#include "paddock/scene/image.h"

namespace paddock::play {

/// Paddock puts its name at the end of these, by which it knows them from a game's own.
extern const FileKind kScreenshotKind, kRecordingKind;

Bytes encode_screenshot(const Pixels& pixels);
/// What follows the samples of a WAV file.
Bytes recording_trailer();

/// Opens the files that a program writes, by the same rule as `paddock`: nothing that the run reads is replaced, nor
/// anything in an input, and without `force` only what Paddock wrote.
class Outputs {
 public:
  /// `more_inputs` may hold empty paths.
  Outputs(Sources sources, const std::vector<std::string>& more_inputs, bool force);

  /// Null for an empty path. Throws Error.
  std::unique_ptr<OutputFile> open(const std::string& path, FileKind kind) const;

 private:
  Sources sources_;
  bool force_;
};

/// Throws Error if one file is named twice. Empty paths do not count.
void check_are_distinct(const std::vector<std::string>& outputs);

}  // namespace paddock::play
