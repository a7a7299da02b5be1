// The exception that every part of Paddock's C++ library throws. See docs/library.md.
#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#ifdef _WIN32
#define PADDOCK_API
#else
#define PADDOCK_API __attribute__((visibility("default")))
#endif

namespace paddock {

/// Something that the user can act on. what() is the whole message, such as
/// "village.rho/track.1s+0x1a4: vertex list needs 4800 bytes, 96 remain".
class PADDOCK_API Error : public std::runtime_error {
 public:
  explicit Error(std::string_view cause) : Error({}, std::nullopt, cause) {}
  Error(std::string_view file, std::string_view cause) : Error(file, std::nullopt, cause) {}
  Error(std::string_view file, std::optional<std::uint64_t> offset, std::string_view cause)
      : std::runtime_error(place(file, offset).append(cause)), file_(file), offset_(offset), cause_(cause) {}

  /// The file at fault, after the archives that hold it: "village.rho/track.1s". Empty if no one file is at fault.
  const std::string& file() const { return file_; }
  /// Where in the file reading failed, if the fault lies at one place.
  std::optional<std::uint64_t> offset() const { return offset_; }
  /// The message without the file and the offset.
  const std::string& cause() const { return cause_; }

 private:
  static std::string place(std::string_view file, std::optional<std::uint64_t> offset) {
    std::string text(file);
    if (offset) {
      char digits[16];
      text.append("+0x").append(digits, std::to_chars(digits, digits + sizeof digits, *offset, 16).ptr);
    }
    return text.empty() ? text : text + ": ";
  }

  std::string file_;
  std::optional<std::uint64_t> offset_;
  std::string cause_;
};

}  // namespace paddock
