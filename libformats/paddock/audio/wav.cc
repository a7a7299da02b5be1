#include "paddock/audio/wav.h"

#include "paddock/io/byte_writer.h"
#include "paddock/io/cursor.h"

namespace paddock {

bool is_wav(ByteView head) {
  return head.size() >= 12 && starts_with(head, "RIFF") && starts_with(head.subspan(8), "WAVE");
}

ByteView without_wav_padding(ByteView bytes, std::string_view file) {
  Cursor in(file, bytes);
  in.expect("RIFF", "a WAV file");
  return bytes.first(std::min<std::uint64_t>(bytes.size(), 8 + std::uint64_t{in.u32("RIFF size")}));
}

WavHeader read_wav_header(ByteView bytes, std::string_view file) {
  Cursor in(file, without_wav_padding(bytes, file));
  in.skip(12, "the RIFF header");
  while (as_text(in.bytes(4, "a format block")) != "fmt ") {
    const std::uint64_t size = in.u32("a block's size");
    in.skip(size + size % 2, "a block");
  }
  in.skip(6, "the format block");
  return {in.u16("channels"), in.u32("sample rate")};
}

Bytes write_wav_header(const WavHeader& header, std::size_t size, std::size_t trailing) {
  const std::size_t frame = std::size_t{2} * header.channels;
  ByteWriter out;
  out.text("RIFF");
  out.u32(36 + size + trailing);
  out.text("WAVEfmt ");
  out.u32(16);
  out.u16(1);
  out.u16(header.channels);
  out.u32(header.sample_rate);
  out.u32(header.sample_rate * frame);
  out.u16(frame);
  out.u16(16);
  out.text("data");
  out.u32(size);
  return out.take();
}

Bytes write_wav_software(std::string_view name) {
  // The text ends with a zero, and a block's length is even.
  const std::size_t size = (name.size() + 2) / 2 * 2;
  ByteWriter out;
  out.text("LIST");
  out.u32(12 + size);
  out.text("INFOISFT");
  out.u32(size);
  out.text(name);
  out.zeros(size - name.size());
  return out.take();
}

}  // namespace paddock
