#include <algorithm>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>

// jpeglib.h needs <cstdio> first.
#include <jpeglib.h>
// This one needs jpeglib.h first.
#include <jerror.h>

#include "paddock/images/codecs.h"
#include "paddock/images/image_file.h"
#include "paddock/io/cursor.h"

// As in png.cc, the functions that call setjmp hold no object with a destructor.
namespace paddock {
namespace {

/// Hands libjpeg-turbo small pieces, because with a large one it takes a fast path that does not notice bad codes.
struct JpegFeed : jpeg_source_mgr {
  explicit JpegFeed(ByteView bytes) : jpeg_source_mgr(), rest(bytes) {
    init_source = term_source = [](j_decompress_ptr /*codec*/) {};
    fill_input_buffer = next_piece;
    skip_input_data = skip;
    resync_to_restart = jpeg_resync_to_restart;
  }

  static boolean next_piece(j_decompress_ptr codec) {
    constexpr std::size_t kPieceBytes = 500;
    static constexpr std::array<std::uint8_t, 2> kEndMarker{0xFF, JPEG_EOI};
    auto& feed = *static_cast<JpegFeed*>(codec->src);
    feed.ran_out = feed.rest.empty();
    const ByteView piece = feed.ran_out ? kEndMarker : feed.rest.first(std::min(kPieceBytes, feed.rest.size()));
    if (!feed.ran_out) feed.rest = feed.rest.subspan(piece.size());
    feed.next_input_byte = piece.data();
    feed.bytes_in_buffer = piece.size();
    return TRUE;
  }

  static void skip(j_decompress_ptr codec, long size) {
    auto& feed = *static_cast<JpegFeed*>(codec->src);
    const auto wanted = static_cast<std::size_t>(std::max(size, 0L));
    const std::size_t held = std::min(wanted, feed.bytes_in_buffer);
    feed.next_input_byte += held;
    feed.bytes_in_buffer -= held;
    feed.rest = feed.rest.subspan(std::min(wanted - held, feed.rest.size()));
  }

  ByteView rest;
  bool ran_out = false;
};

/// Some encoders drop the last byte before the end marker.
bool lacks_only_its_last_bits(j_common_ptr common) {
  const auto& codec = *reinterpret_cast<j_decompress_ptr>(common);
  return codec.unread_marker == JPEG_EOI && codec.input_iMCU_row + 1 == codec.total_iMCU_rows &&
         !static_cast<const JpegFeed*>(codec.src)->ran_out;
}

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
  /// libjpeg only warns of missing or garbled data, and does without it. Its other warnings lose nothing.
  static void on_message(j_common_ptr common, int /*level*/) {
    const int code = common->err->msg_code;
    if ((code == JWRN_HIT_MARKER && !lacks_only_its_last_bits(common)) || code == JWRN_HUFF_BAD_CODE ||
        code == JWRN_ARITH_BAD_CODE || code == JWRN_MUST_RESYNC)
      static_cast<JpegSession*>(common->client_data)->note_flaw(common);
  }

  void note_flaw(j_common_ptr common) {
    if (flaw.front() != '\0') return;
    errors.format_message(common, flaw.data());
    const auto& feed = *static_cast<const JpegFeed*>(reinterpret_cast<j_decompress_ptr>(common)->src);
    bytes_after_flaw = feed.rest.size() + feed.bytes_in_buffer;
  }

  Codec codec{};
  jpeg_error_mgr errors{};
  std::jmp_buf escape{};
  std::array<char, JMSG_LENGTH_MAX> problem{};
  std::array<char, JMSG_LENGTH_MAX> flaw{};  ///< The first damage that it has got over.
  std::size_t bytes_after_flaw = 0;
  unsigned char* output = nullptr;
  unsigned long output_size = 0;
};

using JpegReading = JpegSession<jpeg_decompress_struct>;

bool read_header(JpegReading& session, JpegFeed& feed) {
  if (setjmp(session.escape)) return false;
  jpeg_create_decompress(&session.codec);
  session.codec.src = &feed;
  jpeg_read_header(&session.codec, TRUE);
  return true;
}

bool has_inks(const JpegReading& session) { return session.codec.num_components == 4; }

bool read_rows(JpegReading& session, Pixels& pixels) {
  if (setjmp(session.escape)) return false;
  session.codec.out_color_space = has_inks(session) ? JCS_CMYK : JCS_EXT_RGBA;
  jpeg_start_decompress(&session.codec);
  for (std::uint32_t y = 0; y < pixels.height; ++y) {
    JSAMPROW row = pixels.at(0, y).data();
    jpeg_read_scanlines(&session.codec, &row, 1);
  }
  return true;
}

/// A progressive file that is cut between two scans decodes without complaint, but blurred.
bool lacks_scans(const jpeg_decompress_struct& codec) {
  for (int c = 0; codec.coef_bits && c < codec.num_components; ++c) {
    if (std::ranges::any_of(codec.coef_bits[c], [](int unknown_bits) { return unknown_bits != 0; })) return true;
  }
  return false;
}

/// Adobe's programs store how much of each ink is absent.
void inks_to_colours(Pixels& pixels, bool inverted) {
  for (Rgba& texel : pixels.texels) {
    const auto absent = [&](std::size_t ink) { return inverted ? texel[ink] : 255 - texel[ink]; };
    for (std::size_t c = 0; c < 3; ++c) texel[c] = (absent(c) * absent(3) + 127) / 255;
    texel[3] = 255;
  }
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
  SalvagedPixels salvaged = salvage_jpeg(bytes, file);
  if (salvaged.flaw) throw FormatError(*salvaged.flaw);
  return std::move(salvaged.pixels);
}

SalvagedPixels salvage_jpeg(ByteView bytes, std::string_view file) {
  JpegFeed feed(bytes);
  JpegReading session;
  if (read_header(session, feed)) {
    check_image_size(session.codec.image_width, session.codec.image_height, file);
    Pixels pixels(session.codec.image_width, session.codec.image_height);
    if (read_rows(session, pixels) && !(feed.ran_out && (session.flaw.front() != '\0' || lacks_scans(session.codec)))) {
      if (has_inks(session)) inks_to_colours(pixels, session.codec.saw_Adobe_marker != 0);
      if (session.flaw.front() == '\0') return {std::move(pixels)};
      return {std::move(pixels), FormatError(file, bytes.size() - session.bytes_after_flaw,
                                             fmt::format("damaged JPEG: {}", session.flaw.data()))};
    }
  }
  if (feed.ran_out) throw FormatError(file, bytes.size(), "damaged JPEG: the file is cut short");
  if (session.errors.msg_code == JERR_BAD_PRECISION || session.errors.msg_code == JERR_SOF_UNSUPPORTED)
    throw UnknownImage(file, "a JPEG that is lossless or has more than 8 bits a channel");
  throw FormatError(file, bytes.size() - feed.rest.size() - feed.bytes_in_buffer,
                    fmt::format("damaged JPEG: {}", session.problem.data()));
}

bool is_plain_jpeg(ByteView bytes) {
  JpegFeed feed(bytes);
  JpegReading session;
  if (!read_header(session, feed) || has_inks(session) || session.codec.arith_code != 0) return false;
  return as_text(bytes.last(feed.rest.size() + feed.bytes_in_buffer)).rfind("\xFF\xD9") != std::string_view::npos;
}

Bytes encode_jpeg(const Pixels& pixels, int quality) {
  JpegSession<jpeg_compress_struct> session;
  if (!write_rows(session, pixels, quality))
    throw Error(fmt::format("cannot encode a JPEG: {}", session.problem.data()));
  return {session.output, session.output + session.output_size};
}

}  // namespace paddock
