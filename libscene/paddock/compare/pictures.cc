#include "paddock/compare/pictures.h"

#include <fmt/format.h>

#include <algorithm>

#include "paddock/base/text.h"

namespace paddock {
namespace {

std::optional<std::string> size_difference(const Pixels& a, const Pixels& b) {
  if (a.width == b.width && a.height == b.height) return std::nullopt;
  return fmt::format("are {} x {}, and were {} x {}", b.width, b.height, a.width, a.height);
}

}  // namespace

std::optional<std::string> pixel_difference(const Pixels& before, const Pixels& after, bool with_alpha) {
  if (auto size = size_difference(before, after)) return size;
  if (before.texels == after.texels) return std::nullopt;
  std::size_t count = 0;
  for (std::size_t i = 0; i < before.texels.size(); ++i) {
    const Rgba &a = before.texels[i], &b = after.texels[i];
    const bool is_clear = with_alpha && a[3] == 0 && b[3] == 0;
    if (!is_clear && !std::equal(a.begin(), a.end() - (with_alpha ? 0 : 1), b.begin())) ++count;
  }
  if (count == 0) return std::nullopt;
  return fmt::format("differ: {} of {}", with_commas(count), with_commas(before.texels.size()));
}

std::optional<std::string> image_difference(const Image* before, const Image* after, bool with_alpha) {
  if (before == after) return std::nullopt;
  if (!before || !after) return before ? "are gone" : "are new";
  if (!before->pixels.texels.empty() && !after->pixels.texels.empty())
    return pixel_difference(before->pixels, after->pixels, with_alpha);
  return before->fingerprint == after->fingerprint ? std::nullopt : std::optional<std::string>("differ");
}

std::optional<std::string> loss_in_copy(const Pixels& wanted, const Pixels& copy) {
  // DXT5 has eight levels of alpha in a block. On pure noise, DXT and JPEG miss a channel by about 50 on average.
  constexpr int kAlphaTolerance = 24, kMeanColorTolerance = 64;
  if (size_difference(wanted, copy)) return "its size";
  std::uint64_t error = 0, channels = 0;
  for (std::size_t i = 0; i < wanted.texels.size(); ++i) {
    const Rgba &a = wanted.texels[i], &b = copy.texels[i];
    if (std::abs(a[3] - b[3]) > kAlphaTolerance) return "its transparency";
    for (int c = 0; c < 3 && a[3] > kAlphaTolerance; ++c, ++channels) error += std::abs(a[c] - b[c]);
  }
  return error > channels * kMeanColorTolerance ? std::optional<std::string>("its colours") : std::nullopt;
}

}  // namespace paddock
