#include <stb_image.h>

#include <memory>

#include "paddock/images/codecs.h"
#include "paddock/io/byte_writer.h"
#include "paddock/io/cursor.h"

namespace paddock {
namespace {

/// Feeds stb_image, and notices what stb does not report: that it ran out of bytes and made up the rest.
struct Feed {
  ByteView rest;
  const char* read_ahead_buffer = nullptr;
  bool ran_out = false;

  static int read(void* user, char* out, int size) {
    auto& feed = *static_cast<Feed*>(user);
    if (!feed.read_ahead_buffer) feed.read_ahead_buffer = out;
    const std::size_t given = std::min<std::size_t>(size, feed.rest.size());
    const std::size_t needed = out == feed.read_ahead_buffer ? 1 : size;
    feed.ran_out = feed.ran_out || given < needed;
    std::copy_n(feed.rest.begin(), given, out);
    feed.rest = feed.rest.subspan(given);
    return static_cast<int>(given);
  }
  static void skip(void* user, int size) {
    auto& feed = *static_cast<Feed*>(user);
    feed.rest = feed.rest.subspan(std::min<std::size_t>(std::max(size, 0), feed.rest.size()));
  }
  static int at_end(void* user) { return static_cast<Feed*>(user)->rest.empty() ? 1 : 0; }
};

bool is_one_of(int value, std::initializer_list<int> allowed) {
  return std::ranges::find(allowed, value) != allowed.end();
}

}  // namespace

bool is_bmp(ByteView head) {
  return head.size() >= 18 && starts_with(head, "BM") && is_one_of(head[14], {12, 40, 56, 108, 124}) && head[15] == 0;
}

bool is_gif(ByteView head) { return starts_with(head, "GIF87a") || starts_with(head, "GIF89a"); }

bool is_tga(ByteView head) {
  if (head.size() < 18) return false;
  const bool mapped = head[1] == 1 && is_one_of(head[2], {1, 9}) && is_one_of(head[7], {15, 16, 24, 32});
  const bool direct = head[1] == 0 && is_one_of(head[2], {2, 3, 10, 11});
  return (mapped || direct) && (head[12] | head[13]) != 0 && (head[14] | head[15]) != 0 &&
         is_one_of(head[16], {8, 15, 16, 24, 32}) && head[17] < 0x40;
}

Pixels decode_simple_image(ByteView bytes, std::string_view file) {
  const auto damaged = [&](std::size_t offset, const char* cause) {
    return FormatError(file, offset, fmt::format("damaged image: {}", cause ? cause : "unknown cause"));
  };
  int width = 0;
  int height = 0;
  int channels = 0;
  if (!stbi_info_from_memory(bytes.data(), static_cast<int>(bytes.size()), &width, &height, &channels)) {
    throw damaged(0, "its header cannot be read");
  }
  check_image_size(std::abs(std::int64_t{width}), std::abs(std::int64_t{height}), file);

  Feed feed{bytes};
  const stbi_io_callbacks callbacks{Feed::read, Feed::skip, Feed::at_end};
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> data(
      stbi_load_from_callbacks(&callbacks, &feed, &width, &height, &channels, 4), stbi_image_free);
  if (feed.ran_out) throw damaged(bytes.size(), "the file is cut short");
  if (!data) throw damaged(bytes.size() - feed.rest.size(), stbi_failure_reason());
  check_image_size(width, height, file);
  Pixels pixels(width, height);
  std::memcpy(pixels.data(), data.get(), pixels.texels.size() * sizeof(Rgba));
  return pixels;
}

Bytes encode_tga(const Pixels& pixels) {
  constexpr std::uint8_t kTrueColour = 2;
  constexpr std::uint8_t kTopFirstWithAlpha = 0x28;
  ByteWriter out;
  out.zeros(2);
  out.u8(kTrueColour);
  out.zeros(9);
  out.u16(pixels.width);
  out.u16(pixels.height);
  out.u8(32);
  out.u8(kTopFirstWithAlpha);
  for (const Rgba& texel : pixels.texels) out.bytes(Rgba{texel[2], texel[1], texel[0], texel[3]});
  return out.take();
}

}  // namespace paddock
