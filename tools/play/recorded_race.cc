#include "play/recorded_race.h"

#include "paddock/io/disk.h"
#include "paddock/registry/built_in.h"

namespace paddock::play {

std::optional<RecordedRace> read_recorded_race(const std::string& path) {
  const SourcePtr source = disk_source(to_path(path), path);
  const Format* format = built_in_registry().detect(path, *source);
  return format && format->recorded_race ? std::optional(format->recorded_race(*source)) : std::nullopt;
}

}  // namespace paddock::play
