#include <csetjmp>
#include <cstdio>
#include <cstdlib>

// jpeglib.h needs <cstdio> first.
#include <jerror.h>
#include <jpeglib.h>

#include "paddock/images/codecs.h"
#include "paddock/io/cursor.h"

// As in png.cc, the functions that call setjmp hold no object with a destructor.
namespace paddock {
namespace {

template <class Codec>
struct JpegSession {
  JpegSession() {
    codec.err = jpeg_std_error(&errors);
    codec.client_data = this;
    errors.error_exit = on_error;
    errors.emit_message = on_message;
  }
  JpegSession(const JpegSession&) = delete;
  JpegSession& operator=(const JpegSession&) = delete;
  ~JpegSession() {
    jpeg_destroy(reinterpret_cast<j_common_ptr>(&codec));
    std::free(output);
  }

  [[noreturn]] static void on_error(j_common_ptr common) {
    auto& self = *static_cast<JpegSession*>(common->client_data);
    self.errors.format_message(common, self.problem.data());
    std::longjmp(self.escape, 1);
  }
  /// libjpeg only warns of missing data, and paints it grey.
  static void on_message(j_common_ptr common, int /*level*/) {
    if (common->err->msg_code == JWRN_JPEG_EOF || common->err->msg_code == JWRN_HIT_MARKER) on_error(common);
  }

  Codec codec{};
  jpeg_error_mgr errors{};
  std::jmp_buf escape{};
  std::array<char, JMSG_LENGTH_MAX> problem{};
  unsigned char* output = nullptr;
  unsigned long output_size = 0;
};

bool read_header(JpegSession<jpeg_decompress_struct>& session, ByteView bytes) {
  if (setjmp(session.escape)) return false;
  jpeg_create_decompress(&session.codec);
  jpeg_mem_src(&session.codec, bytes.data(), bytes.size());
  jpeg_read_header(&session.codec, TRUE);
  return true;
}

bool read_rows(JpegSession<jpeg_decompress_struct>& session, Pixels& pixels) {
  if (setjmp(session.escape)) return false;
  session.codec.out_color_space = JCS_EXT_RGBA;
  jpeg_start_decompress(&session.codec);
  for (std::uint32_t y = 0; y < pixels.height; ++y) {
    JSAMPROW row = pixels.at(0, y).data();
    jpeg_read_scanlines(&session.codec, &row, 1);
  }
  return true;
}

bool write_rows(JpegSession<jpeg_compress_struct>& session, const Pixels& pixels, int quality) {
  if (setjmp(session.escape)) return false;
  jpeg_create_compress(&session.codec);
  jpeg_mem_dest(&session.codec, &session.output, &session.output_size);
  session.codec.image_width = pixels.width;
  session.codec.image_height = pixels.height;
  session.codec.input_components = 4;
  session.codec.in_color_space = JCS_EXT_RGBA;
  jpeg_set_defaults(&session.codec);
  jpeg_set_quality(&session.codec, quality, TRUE);
  jpeg_start_compress(&session.codec, TRUE);
  for (std::uint32_t y = 0; y < pixels.height; ++y) {
    auto* row = const_cast<JSAMPROW>(pixels.at(0, y).data());
    jpeg_write_scanlines(&session.codec, &row, 1);
  }
  jpeg_finish_compress(&session.codec);
  return true;
}

}  // namespace

bool is_jpeg(ByteView head) { return starts_with(head, "\xFF\xD8\xFF"); }

Pixels decode_jpeg(ByteView bytes, std::string_view file) {
  JpegSession<jpeg_decompress_struct> session;
  if (read_header(session, bytes)) {
    check_image_size(session.codec.image_width, session.codec.image_height, file);
    Pixels pixels(session.codec.image_width, session.codec.image_height);
    if (read_rows(session, pixels)) return pixels;
  }
  const std::size_t unread = session.codec.src ? std::min(session.codec.src->bytes_in_buffer, bytes.size()) : 0;
  throw FormatError(file, bytes.size() - unread, fmt::format("damaged JPEG: {}", session.problem.data()));
}

Bytes encode_jpeg(const Pixels& pixels, int quality) {
  JpegSession<jpeg_compress_struct> session;
  if (!write_rows(session, pixels, quality))
    throw Error(fmt::format("cannot encode a JPEG: {}", session.problem.data()));
  return {session.output, session.output + session.output_size};
}

}  // namespace paddock
