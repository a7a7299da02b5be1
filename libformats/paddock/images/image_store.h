#pragma once

#include <functional>
#include <future>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "paddock/error.h"
#include "paddock/scene/image.h"

namespace paddock {

/// Which form of its images a run needs.
enum class ImageNeed : std::uint8_t { none, files, pixels };

constexpr const char* kPlaceholderName = "placeholder";

struct Picture {
  Pixels pixels;
  Bytes original;             ///< The PNG or JPEG that holds exactly these pixels, if there is one.
  std::optional<Error> flaw;  ///< Damage that the decoder has got over.
};

/// Decodes an image file, keeping it for passing through if it is a PNG or JPEG.
Picture read_picture(Bytes bytes, std::string_view file);

struct ImageJob {
  std::string key;  ///< Equal keys promise equal pictures.
  std::string name;
  std::function<Picture()> make;
};

struct ImageResult {
  ImagePtr image;  ///< Null on failure.
  std::optional<Error> failure;
  bool is_damage = true;
  std::optional<Error> flaw;  ///< Of an image that is there all the same.
};

/// Makes each image once for all the scenes and threads of a run. Past `budget` bytes it forgets the images that
/// have gone unused for longest; scenes come theme by theme, so those are not asked for again.
class ImageStore {
 public:
  /// With a `longest_side`, pixels are shrunk to it as soon as they are made.
  explicit ImageStore(ImageNeed need, std::uint32_t longest_side = 0, std::size_t budget = std::size_t{128} << 20)
      : need_(need), longest_side_(longest_side), budget_(budget) {}

  ImageNeed need() const { return need_; }
  /// One result for each job. Works through those that no other thread has begun before it waits for any.
  std::vector<ImageResult> load(std::span<const ImageJob> jobs);
  /// A pale chequer that stands in for a missing texture.
  ImagePtr placeholder();

 private:
  struct Slot {
    std::shared_future<ImageResult> result;
    std::size_t bytes = 0;
    std::uint64_t last_use = 0;
  };

  std::shared_future<ImageResult> start(const ImageJob& job);
  ImageResult make(const ImageJob& job) const;
  void forget_oldest();

  ImageNeed need_;
  std::uint32_t longest_side_;
  std::size_t budget_;
  std::mutex mutex_;
  std::map<std::string, Slot> slots_;
  std::size_t bytes_ = 0;
  std::uint64_t clock_ = 0;
};

}  // namespace paddock
