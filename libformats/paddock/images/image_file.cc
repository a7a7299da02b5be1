#include "paddock/images/image_file.h"

#include <algorithm>
#include <cstring>

#include <bit>
#include "paddock/base/error.h"
#include "paddock/base/file_names.h"
#include "paddock/base/limits.h"
#include "paddock/images/codecs.h"
#include "paddock/io/hash.h"

namespace paddock {
namespace {

struct Codec {
  std::string_view kind;
  bool (*detect)(ByteView);
  Pixels (*decode)(ByteView, std::string_view);
};

constexpr std::array<Codec, 8> kCodecs{{{"PNG", is_png, decode_png},
                                        {"JPEG", is_jpeg, decode_jpeg},
                                        {"DDS", is_dds, decode_dds},
                                        {"BMP", is_bmp, decode_bmp},
                                        {"GIF", is_gif, decode_gif},
                                        {"WebP", is_webp, decode_webp},
                                        {"PCX", is_pcx, decode_pcx},
                                        {"TGA", is_tga, decode_tga}}};

const Codec* codec_for(ByteView head) {
  const auto* const found = std::ranges::find_if(kCodecs, [&](const Codec& codec) { return codec.detect(head); });
  return found == kCodecs.end() ? nullptr : &*found;
}

Rgba average(const Pixels& pixels, std::size_t left, std::size_t right, std::size_t top, std::size_t bottom) {
  std::array<std::uint64_t, 4> sum{};
  std::uint64_t weights = 0;
  for (std::size_t y = top; y < bottom; ++y) {
    for (std::size_t x = left; x < right; ++x) {
      const Rgba& texel = pixels.at(x, y);
      const std::uint64_t weight = texel[3] * 16 + 1;
      for (int c = 0; c < 3; ++c) sum[c] += texel[c] * weight;
      sum[3] += texel[3];
      weights += weight;
    }
  }
  const auto mean = [](std::uint64_t total, std::uint64_t count) {
    return static_cast<std::uint8_t>((total + count / 2) / count);
  };
  return {mean(sum[0], weights), mean(sum[1], weights), mean(sum[2], weights),
          mean(sum[3], (right - left) * (bottom - top))};
}

// The compiler's own vectors, which it turns into SIMD on any processor.
using Channels = std::uint32_t __attribute__((vector_size(16)));
using Shares = float __attribute__((vector_size(16)));

Channels channels_of(Rgba texel) {
  using Octets = std::uint8_t __attribute__((vector_size(16)));
  using Shorts = std::uint16_t __attribute__((vector_size(16)));
  const auto octets = std::bit_cast<Octets>(Channels{std::bit_cast<std::uint32_t>(texel)});
  const auto shorts = std::bit_cast<Shorts>(
      __builtin_shufflevector(octets, Octets{}, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
  return std::bit_cast<Channels>(__builtin_shufflevector(shorts, Shorts{}, 0, 8, 1, 9, 2, 10, 3, 11));
}

/// As average(). A small block that is all opaque needs no weights, and most are.
Rgba quick_average(const Pixels& pixels, std::size_t left, std::size_t right, std::size_t top, std::size_t bottom) {
  // Up to this many, a float gives the same quotient as whole numbers do.
  constexpr std::size_t kSmallBlock = 1024;
  const std::size_t count = (right - left) * (bottom - top);
  if (count > kSmallBlock) return average(pixels, left, right, top, bottom);
  Channels sum{};
  for (std::size_t y = top; y < bottom; ++y) {
    for (const Rgba texel : std::span(&pixels.at(left, y), right - left)) sum += channels_of(texel);
  }
  if (sum[3] != 255 * count) return average(pixels, left, right, top, bottom);
  using Whole = std::int32_t __attribute__((vector_size(16)));
  const auto rounded = std::bit_cast<Whole>(sum + static_cast<std::uint32_t>(count / 2));
  const Whole mean =
      __builtin_convertvector(__builtin_convertvector(rounded, Shares) / static_cast<float>(count), Whole);
  return std::bit_cast<Rgba>(static_cast<std::uint32_t>(mean[0] | mean[1] << 8 | mean[2] << 16) | 0xFF000000);
}

}  // namespace

void check_image_size(std::uint64_t width, std::uint64_t height, std::string_view file) {
  if (width == 0 || height == 0) throw Error(file, fmt::format("an image of {} x {} is empty", width, height));
  if (std::max(width, height) > limits::kImageSide || width * height > limits::kImagePixels) {
    throw Error(file, fmt::format("an image of {} x {} is past the limit of {} a side and {} pixels", width, height,
                                  limits::kImageSide, limits::kImagePixels));
  }
}

std::string_view image_kind(ByteView head) {
  const Codec* codec = codec_for(head);
  return codec ? codec->kind : std::string_view();
}

Pixels decode_image(ByteView bytes, std::string_view file) {
  const Codec* codec = codec_for(bytes);
  if (!codec) throw UnknownImage(file);
  return codec->decode(bytes, file);
}

ImageAlpha alpha_of(const Pixels& pixels) {
  constexpr std::size_t kRun = 64;
  std::uint32_t common_bits = ~0U;
  std::size_t partial = 0;
  const auto count = [&](const Rgba* texels, auto size) {
    std::uint32_t found = 0;
    for (std::size_t i = 0; i < size; ++i) {
      std::uint32_t word = 0;
      std::memcpy(&word, &texels[i], sizeof word);
      common_bits &= word;
      found += (word >> 24) - 25 < 232 - 25 ? 1 : 0;
    }
    partial += found;
  };
  // A loop of a fixed length is one that compilers vectorise.
  std::size_t done = 0;
  for (; done + kRun <= pixels.texels.size(); done += kRun)
    count(&pixels.texels[done], std::integral_constant<std::size_t, kRun>());
  count(pixels.texels.data() + done, pixels.texels.size() - done);
  if (common_bits >> 24 == 255) return ImageAlpha::opaque;
  // A cut-out has partial alpha too, but only along its edges.
  return partial * 4 > pixels.texels.size() ? ImageAlpha::translucent : ImageAlpha::cut_out;
}

std::uint32_t fingerprint_of(const Pixels& pixels) {
  return static_cast<std::uint32_t>(fast_hash(raw_bytes(pixels.texels), pixels.width));
}

Facts image_facts(std::string_view kind, const Pixels& pixels) {
  constexpr std::array<const char*, 3> kAlphaNames{"opaque", "cut-out", "translucent"};
  return {{"encoding", std::string(kind)},
          {"width", as_fact(pixels.width)},
          {"height", as_fact(pixels.height)},
          {"alpha", kAlphaNames.at(static_cast<std::size_t>(alpha_of(pixels)))}};
}

bool is_named_as_image(std::string_view name) {
  return has_extension_among(name, "bmp dds gif jpeg jpg pcx png tga webp");
}

Pixels shrink(const Pixels& pixels, std::uint32_t longest_side) {
  const std::size_t longest = std::max(pixels.width, pixels.height);
  if (longest <= longest_side) return pixels;
  const auto fit = [&](std::size_t side) {
    return static_cast<std::uint32_t>(std::max<std::size_t>(1, side * longest_side / longest));
  };
  return resized(pixels, fit(pixels.width), fit(pixels.height));
}

Bytes encode_image_like(ByteView model, const Pixels& pixels, std::string_view file) {
  constexpr int kJpegQuality = 95;
  const std::string_view kind = image_kind(model);
  if (kind == "DDS") return encode_dds_like(model, pixels);
  if (kind == "TGA") return encode_tga_like(model, pixels);
  if (kind == "BMP") return encode_bmp(pixels);
  if (kind == "JPEG") return encode_jpeg(pixels, kJpegQuality);
  if (kind == "PNG") return encode_png(pixels);
  throw Error(file, fmt::format("Paddock does not write {0}; save it as {0} under the entry's own name", kind));
}

Pixels resized(const Pixels& pixels, std::uint32_t width, std::uint32_t height) {
  const auto edges_of = [](std::size_t before, std::size_t after) {
    std::vector<std::size_t> edges(after + 1);
    for (std::size_t i = 0; i <= after; ++i) edges[i] = i * before / after;
    return edges;
  };
  const std::vector<std::size_t> columns = edges_of(pixels.width, width), rows = edges_of(pixels.height, height);
  Pixels result(width, height);
  for (std::size_t y = 0; y < height; ++y) {
    for (std::size_t x = 0; x < width; ++x)
      result.at(x, y) = quick_average(pixels, columns[x], columns[x + 1], rows[y], rows[y + 1]);
  }
  return result;
}

void bleed_colours(Pixels& pixels) {
  std::vector<bool> coloured(pixels.texels.size());
  std::vector<std::uint32_t> queue;
  for (std::uint32_t i = 0; i < coloured.size(); ++i) {
    coloured[i] = pixels.texels[i][3] != 0;
    if (coloured[i]) queue.push_back(i);
  }
  for (std::size_t next = 0; next < queue.size() && queue.size() < coloured.size(); ++next) {
    const std::uint32_t from = queue[next];
    const auto spread = [&](bool inside, std::uint32_t to) {
      if (!inside || coloured[to]) return;
      coloured[to] = true;
      std::copy_n(pixels.texels[from].begin(), 3, pixels.texels[to].begin());
      queue.push_back(to);
    };
    spread(from % pixels.width > 0, from - 1);
    spread(from % pixels.width + 1 < pixels.width, from + 1);
    spread(from >= pixels.width, from - pixels.width);
    spread(from + pixels.width < coloured.size(), from + pixels.width);
  }
}

}  // namespace paddock
