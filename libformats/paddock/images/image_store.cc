#include "paddock/images/image_store.h"

#include <algorithm>

#include "paddock/base/thread_pool.h"
#include "paddock/images/codecs.h"
#include "paddock/images/image_file.h"

namespace paddock {

Picture read_picture(Bytes bytes, std::string_view file) {
  SalvagedPixels read = is_jpeg(bytes) ? salvage_jpeg(bytes, file) : SalvagedPixels{decode_image(bytes, file)};
  if (read.flaw) return {.pixels = std::move(read.pixels), .flaw = *read.flaw};
  Picture picture{std::move(read.pixels)};
  if (is_png(bytes) || (is_jpeg(bytes) && is_plain_jpeg(bytes))) picture.original = std::move(bytes);
  return picture;
}

std::vector<ImageResult> ImageStore::load(std::span<const ImageJob> jobs) {
  std::vector<std::shared_future<ImageResult>> futures(jobs.size());
  parallel_for(jobs.size(), [&](std::size_t i) { futures[i] = start(jobs[i]); });
  std::vector<ImageResult> results;
  results.reserve(jobs.size());
  for (const auto& future : futures) results.push_back(future.get());
  forget_oldest();
  return results;
}

ImagePtr ImageStore::placeholder() {
  const auto draw = [] {
    Pixels pixels(16, 16);
    for (std::size_t i = 0; i < pixels.texels.size(); ++i) {
      const bool dark = (i / 8 + i / 128) % 2 != 0;
      pixels.texels[i] = dark ? Rgba{196, 192, 204, 255} : Rgba{232, 230, 236, 255};
    }
    return Picture{pixels};
  };
  return start({"", kPlaceholderName, draw}).get().image;
}

std::shared_future<ImageResult> ImageStore::start(const ImageJob& job) {
  std::unique_lock lock(mutex_);
  Slot& slot = slots_[job.key];
  slot.last_use = ++clock_;
  if (slot.result.valid()) return slot.result;
  std::promise<ImageResult> promise;
  slot.result = promise.get_future().share();
  lock.unlock();

  ImageResult result = make(job);
  lock.lock();
  // Only a slot with bytes can be forgotten, so this one is still there.
  if (result.image) slot.bytes = result.image->file.size() + raw_bytes(result.image->pixels.texels).size();
  bytes_ += slot.bytes;
  promise.set_value(std::move(result));
  return slot.result;
}

ImageResult ImageStore::make(const ImageJob& job) const {
  try {
    Picture picture = job.make();
    auto image = std::make_shared<Image>();
    image->name = job.name;
    image->alpha = alpha_of(picture.pixels);
    image->fingerprint = fingerprint_of(picture.pixels);
    if (need_ == ImageNeed::pixels) {
      image->pixels = longest_side_ > 0 ? shrink(picture.pixels, longest_side_) : std::move(picture.pixels);
    } else {
      image->file = picture.original.empty() ? encode_png(picture.pixels, image->alpha) : std::move(picture.original);
      image->is_jpeg = is_jpeg(image->file);
    }
    return {.image = image, .flaw = picture.flaw};
  } catch (const UnknownImage& error) {
    return {nullptr, error, false};
  } catch (const Error& error) {
    return {nullptr, error};
  } catch (const std::bad_alloc&) {
    return {nullptr, Error(job.name, "not enough memory for the image")};
  } catch (const std::exception& error) {
    return {nullptr, Error(job.name, error.what())};
  }
}

void ImageStore::forget_oldest() {
  const std::lock_guard lock(mutex_);
  if (bytes_ <= budget_) return;
  std::vector<decltype(slots_)::iterator> oldest_first;
  for (auto slot = slots_.begin(); slot != slots_.end(); ++slot) {
    if (slot->second.bytes > 0) oldest_first.push_back(slot);
  }
  std::ranges::sort(oldest_first, {}, [](const auto& slot) { return slot->second.last_use; });
  for (const auto& slot : oldest_first) {
    if (bytes_ <= budget_) break;
    bytes_ -= slot->second.bytes;
    slots_.erase(slot);
  }
}

}  // namespace paddock
