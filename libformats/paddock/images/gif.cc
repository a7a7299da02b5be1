#include <gif_lib.h>

#include <algorithm>
#include <memory>

#include <utility>
#include "paddock/images/codecs.h"
#include "paddock/images/texels.h"

namespace paddock {
namespace {

/// giflib's reader over bytes in memory. It goes record by record, because DGifSlurp() would decode every frame, and
/// allocate before the size could be checked.
class GifReader {
 public:
  GifReader(ByteView bytes, std::string_view file) : bytes_(bytes), file_(file) {
    int error = 0;
    gif_.reset(DGifOpen(this, read, &error));
    if (!gif_) fail(error);
  }

  GifFileType& gif() { return *gif_; }

  void check(int result) const {
    if (result == GIF_ERROR) fail(gif_->Error);
  }

  /// Goes to the first frame. Gives the index of its clear colour, or NO_TRANSPARENT_COLOR.
  int find_frame() {
    GraphicsControlBlock control{.TransparentColor = NO_TRANSPARENT_COLOR};
    while (true) {
      // Some writers leave a spare terminator between blocks.
      while (offset_ < bytes_.size() && bytes_[offset_] == 0) ++offset_;
      GifRecordType record = UNDEFINED_RECORD_TYPE;
      check(DGifGetRecordType(gif_.get(), &record));
      if (record == IMAGE_DESC_RECORD_TYPE) break;
      if (record != EXTENSION_RECORD_TYPE) throw FormatError(file_, offset_, "the first frame is missing");
      int code = 0;
      GifByteType* block = nullptr;
      check(DGifGetExtension(gif_.get(), &code, &block));
      if (block && code == GRAPHICS_EXT_FUNC_CODE) DGifExtensionToGCB(block[0], block + 1, &control);
      while (block) check(DGifGetExtensionNext(gif_.get(), &block));
    }
    check(DGifGetImageHeader(gif_.get()));
    return control.TransparentColor;
  }

 private:
  struct Close {
    void operator()(GifFileType* gif) const { DGifCloseFile(gif, nullptr); }
  };

  static int read(GifFileType* gif, GifByteType* out, int wanted) {
    auto& self = *static_cast<GifReader*>(gif->UserData);
    // A file that stops right after its last texel lacks only a terminator.
    if (wanted == 1 && self.offset_ == self.bytes_.size() && !std::exchange(self.has_made_terminator_, true)) {
      *out = 0;
      return 1;
    }
    const std::size_t size = std::min<std::size_t>(wanted, self.bytes_.size() - self.offset_);
    std::ranges::copy(self.bytes_.subspan(self.offset_, size), out);
    self.offset_ += size;
    return static_cast<int>(size);
  }

  [[noreturn]] void fail(int error) const {
    const char* cause = GifErrorString(error);
    if (offset_ == bytes_.size()) throw FormatError(file_, offset_, "the image is cut short");
    throw FormatError(file_, offset_, fmt::format("the GIF is damaged: {}", cause ? cause : "unknown cause"));
  }

  ByteView bytes_;
  std::string_view file_;
  std::size_t offset_ = 0;
  bool has_made_terminator_ = false;
  std::unique_ptr<GifFileType, Close> gif_;
};

Palette gif_palette(const ColorMapObject* map, int clear_index) {
  Palette palette;
  for (int i = 0; map && i < map->ColorCount; ++i)
    palette.at(i) = {map->Colors[i].Red, map->Colors[i].Green, map->Colors[i].Blue, 255};
  if (clear_index != NO_TRANSPARENT_COLOR) palette.at(clear_index)[3] = 0;
  return palette;
}

std::vector<std::size_t> gif_row_order(std::size_t height, bool interlaced) {
  using Passes = std::vector<std::pair<std::size_t, std::size_t>>;
  std::vector<std::size_t> rows;
  for (const auto& [first, step] : interlaced ? Passes{{0, 8}, {4, 8}, {2, 4}, {1, 2}} : Passes{{0, 1}}) {
    for (std::size_t y = first; y < height; y += step) rows.push_back(y);
  }
  return rows;
}

}  // namespace

bool is_gif(ByteView head) { return starts_with(head, GIF87_STAMP) || starts_with(head, GIF89_STAMP); }

Pixels decode_gif(ByteView bytes, std::string_view file) {
  GifReader reader(bytes, file);
  const int clear_index = reader.find_frame();
  GifFileType& gif = reader.gif();
  const GifImageDesc& frame = gif.Image;
  const Palette palette = gif_palette(frame.ColorMap ? frame.ColorMap : gif.SColorMap, clear_index);

  // What the frame does not cover is clear.
  const std::uint32_t width = std::max(gif.SWidth, frame.Left + frame.Width);
  const std::uint32_t height = std::max(gif.SHeight, frame.Top + frame.Height);
  check_image_size(width, height, file);
  Pixels pixels(width, height);
  Bytes indexes(frame.Width);
  if (indexes.empty()) return pixels;
  for (const std::size_t y : gif_row_order(frame.Height, frame.Interlace)) {
    reader.check(DGifGetLine(&gif, indexes.data(), frame.Width));
    for (std::size_t x = 0; x < indexes.size(); ++x) pixels.at(frame.Left + x, frame.Top + y) = palette[indexes[x]];
  }
  return pixels;
}

}  // namespace paddock
