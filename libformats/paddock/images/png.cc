#include <png.h>

#include <algorithm>
#include <csetjmp>
#include <cstring>

#include "paddock/images/codecs.h"
#include "paddock/images/image_file.h"
#include "paddock/io/cursor.h"

// libpng reports errors with longjmp, so the functions that call setjmp hold no object with a destructor. Its
// simplified interface would avoid that, but it applies gamma and so changes the pixels.
namespace paddock {
namespace {

struct PngSession {
  PngSession() = default;
  PngSession(const PngSession&) = delete;
  PngSession& operator=(const PngSession&) = delete;
  ~PngSession() { png_destroy_read_struct(&png, &info, nullptr); }

  png_structp png = nullptr;
  png_infop info = nullptr;
  ByteView input;
  std::array<char, 200> problem{};
};

[[noreturn]] void on_error(png_structp png, png_const_charp message) {
  auto& problem = static_cast<PngSession*>(png_get_error_ptr(png))->problem;
  std::snprintf(problem.data(), problem.size(), "%s", message);
  png_longjmp(png, 1);
}

void on_warning(png_structp /*png*/, png_const_charp /*message*/) {}

void on_read(png_structp png, png_bytep out, std::size_t size) {
  ByteView& input = static_cast<PngSession*>(png_get_io_ptr(png))->input;
  if (size > input.size()) png_error(png, "the file is cut short");
  std::memcpy(out, input.data(), size);
  input = input.subspan(size);
}

bool read_header(PngSession& session) {
  if (setjmp(png_jmpbuf(session.png))) return false;
  png_set_read_fn(session.png, &session, on_read);
  png_set_keep_unknown_chunks(session.png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
  png_read_info(session.png, session.info);
  return true;
}

bool read_rows(PngSession& session, Pixels& pixels) {
  if (setjmp(png_jmpbuf(session.png))) return false;
  png_set_expand(session.png);
  png_set_scale_16(session.png);
  png_set_gray_to_rgb(session.png);
  png_set_add_alpha(session.png, 0xFF, PNG_FILLER_AFTER);
  const int passes = png_set_interlace_handling(session.png);
  png_read_update_info(session.png, session.info);
  for (int pass = 0; pass < passes; ++pass) {
    for (std::uint32_t y = 0; y < pixels.height; ++y) png_read_row(session.png, pixels.at(0, y).data(), nullptr);
  }
  return true;
}

}  // namespace

bool is_png(ByteView head) { return starts_with(head, kPngSignature); }

Pixels decode_png(ByteView bytes, std::string_view file) {
  PngSession session;
  session.input = bytes;
  session.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &session, on_error, on_warning);
  session.info = png_create_info_struct(session.png);
  if (!session.info) throw std::bad_alloc();
  if (read_header(session)) {
    const std::uint32_t width = png_get_image_width(session.png, session.info);
    const std::uint32_t height = png_get_image_height(session.png, session.info);
    check_image_size(width, height, file);
    Pixels pixels(width, height);
    if (read_rows(session, pixels)) return pixels;
  }
  throw FormatError(file, bytes.size() - session.input.size(), fmt::format("damaged PNG: {}", session.problem.data()));
}

}  // namespace paddock
