#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "paddock/base/bytes.h"

namespace paddock {

/// Bytes that can be read in parts, from any thread.
class Source {
 public:
  virtual ~Source() = default;

  /// For messages.
  const std::string& name() const { return name_; }
  std::uint64_t size() const { return size_; }

  /// Throws FormatError, naming `what`, if the part is not inside the source or is past the limit on size.
  Bytes read(std::uint64_t offset, std::uint64_t size, std::string_view what) const;
  Bytes read_all() const { return read(0, size_, "the file"); }
  /// For a file of Paddock's own, which may be as large as the job that made it.
  Bytes read_without_limit() const;
  /// As much of the part as there is.
  Bytes read_up_to(std::uint64_t offset, std::uint64_t size) const;
  /// Enough of its start to hold any signature.
  Bytes head() const { return read_up_to(0, 1024); }
  /// Hands over a part of any size, a piece at a time.
  void stream(std::uint64_t offset, std::uint64_t size, const std::function<void(ByteView)>& consume) const;
  void check_inside(std::uint64_t offset, std::uint64_t size, std::string_view what) const;

 protected:
  Source(std::string name, std::uint64_t size) : name_(std::move(name)), size_(size) {}
  virtual void fill(std::uint64_t offset, std::span<std::uint8_t> out) const = 0;

 private:
  std::string name_;
  std::uint64_t size_;
};

using SourcePtr = std::shared_ptr<const Source>;

SourcePtr memory_source(std::string name, Bytes bytes);

}  // namespace paddock
