#include "play/sound_file.h"

#include <sndfile.h>

#include <algorithm>
#include <memory>

#include "paddock/base/error.h"

namespace paddock::play {
namespace {

/// Over 12 minutes of stereo at 44,100 Hz.
constexpr std::size_t kMostSamples = std::size_t{1} << 26;

struct MemoryFile {
  static MemoryFile& of(void* user) { return *static_cast<MemoryFile*>(user); }
  static sf_count_t length(void* user) { return std::ssize(of(user).bytes); }
  static sf_count_t tell(void* user) { return of(user).place; }
  static sf_count_t seek(sf_count_t offset, int whence, void* user) {
    const sf_count_t base = whence == SEEK_CUR ? tell(user) : whence == SEEK_END ? length(user) : 0;
    return of(user).place = base + std::clamp(offset, -base, length(user) - base);
  }
  static sf_count_t read(void* out, sf_count_t count, void* user) {
    const ByteView part =
        of(user).bytes.subspan(tell(user), std::clamp<sf_count_t>(count, 0, length(user) - tell(user)));
    std::ranges::copy(part, static_cast<std::uint8_t*>(out));
    of(user).place += std::ssize(part);
    return std::ssize(part);
  }

  ByteView bytes;
  sf_count_t place = 0;
};

}  // namespace

DecodedSound decode_sound(ByteView file) {
  MemoryFile memory{file};
  SF_VIRTUAL_IO calls{MemoryFile::length, MemoryFile::seek, MemoryFile::read, nullptr, MemoryFile::tell};
  SF_INFO info{};
  const std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> sound(sf_open_virtual(&calls, SFM_READ, &info, &memory), sf_close);
  if (!sound) throw Error(sf_strerror(nullptr));
  if (info.channels > 2) throw Error("it has more than two channels");
  DecodedSound decoded{info.channels, info.samplerate};
  // In floats, since a loud Ogg or MP3 overshoots and would wrap round. The length in the header is not trusted.
  std::array<float, 4096> part{};
  while (const sf_count_t count = sf_read_float(sound.get(), part.data(), part.size())) {
    if (decoded.samples.size() > kMostSamples) throw Error("it is past the limit of 67 million samples");
    for (const float level : std::span(part).first(count))
      decoded.samples.push_back(static_cast<std::int16_t>(32'767 * (level > -1 ? std::min(level, 1.0F) : -1)));
  }
  if (decoded.samples.empty()) throw Error("it has no samples");
  return decoded;
}

}  // namespace paddock::play
