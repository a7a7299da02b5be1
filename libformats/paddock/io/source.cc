#include "paddock/io/source.h"

#include <algorithm>
#include <cstring>

#include "paddock/io/compression.h"

namespace paddock {
namespace {

class MemorySource final : public Source {
 public:
  MemorySource(std::string name, Bytes bytes) : Source(std::move(name), bytes.size()), bytes_(std::move(bytes)) {}

 private:
  void fill(std::uint64_t offset, std::span<std::uint8_t> out) const override {
    std::memcpy(out.data(), &bytes_[offset], out.size());
  }

  Bytes bytes_;
};

}  // namespace

void Source::check_inside(std::uint64_t offset, std::uint64_t size, std::string_view what) const {
  if (offset <= size_ && size <= size_ - offset) return;
  throw FormatError(name_, offset, fmt::format("{} needs {} bytes, but the file ends at {:#x}", what, size, size_));
}

Bytes Source::read(std::uint64_t offset, std::uint64_t size, std::string_view what) const {
  check_inside(offset, size, what);
  check_decoded_size(Cursor(name_, {}, offset), size);
  Bytes bytes(size);
  if (size > 0) fill(offset, bytes);
  return bytes;
}

Bytes Source::read_without_limit() const {
  Bytes bytes(size_);
  if (size_ > 0) fill(0, bytes);
  return bytes;
}

Bytes Source::read_up_to(std::uint64_t offset, std::uint64_t size) const {
  return offset < size_ ? read(offset, std::min(size, size_ - offset), "a part") : Bytes();
}

void Source::stream(std::uint64_t offset, std::uint64_t size, const std::function<void(ByteView)>& consume) const {
  constexpr std::uint64_t kPiece = 1 << 20;
  for (std::uint64_t done = 0; done < size; done += kPiece) {
    consume(read(offset + done, std::min(kPiece, size - done), "a part"));
  }
}

SourcePtr memory_source(std::string name, Bytes bytes) {
  return std::make_shared<MemorySource>(std::move(name), std::move(bytes));
}

}  // namespace paddock
