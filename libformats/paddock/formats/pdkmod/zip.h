#pragma once

#include <map>
#include <mutex>

#include "paddock/io/source.h"

namespace paddock::pdkmod {

/// Reads files of a zip by their names. Any thread may call it, and every method throws Error.
class ZipReader {
 public:
  explicit ZipReader(SourcePtr source);
  ZipReader(const ZipReader&) = delete;
  ZipReader& operator=(const ZipReader&) = delete;
  ~ZipReader();

  /// Refuses a file that is larger than `most_bytes` before it allocates.
  Bytes read(const std::string& name, std::uint64_t most_bytes) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Without dates, so that the same files give the same bytes.
Bytes write_zip(std::span<const NamedBytes> files);

}  // namespace paddock::pdkmod
