#include "play/mixer.h"

#define AL_ALEXT_PROTOTYPES
#include <AL/al.h>
#include <AL/alc.h>
#include <AL/alext.h>
#include <fmt/core.h>

#include "paddock/audio/wav.h"
#include "paddock/base/error.h"
#include "play/game_data.h"
#include "play/outputs.h"
#include "play/program.h"
#include "play/sound_file.h"
#include "system/process.h"

namespace paddock::play {
namespace {

constexpr WavHeader kRecording{2, 44'100};
constexpr std::size_t kFrameBytes = 4;

}  // namespace

struct Mixer::Device {
  Device(ALCdevice* opened, const ALCint* attributes)
      : device(opened), context(opened ? alcCreateContext(opened, attributes) : nullptr) {
    // Several sounds at their full volume must not clip.
    if (context && alcMakeContextCurrent(context) == ALC_TRUE) alListenerf(AL_GAIN, 0.7F);
  }
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device() {
    alcMakeContextCurrent(nullptr);
    if (context) alcDestroyContext(context);
    if (device) alcCloseDevice(device);
  }

  ALCdevice* device;
  ALCcontext* context;
};

Mixer::Mixer() {
  // With no device, ALSA and OpenAL print a screenful. Silence is what is meant to happen then.
  without_error_output([&] { device_ = std::make_unique<Device>(alcOpenDevice(nullptr), nullptr); });
}

Mixer::Mixer(OutputFile& wav) : wav_(&wav) {
  const std::array<ALCint, 7> format{ALC_FORMAT_CHANNELS_SOFT,
                                     ALC_STEREO_SOFT,
                                     ALC_FORMAT_TYPE_SOFT,
                                     ALC_SHORT_SOFT,
                                     ALC_FREQUENCY,
                                     kRecording.sample_rate,
                                     0};
  device_ = std::make_unique<Device>(alcLoopbackOpenDeviceSOFT(nullptr), format.data());
  if (!is_heard()) throw Error("OpenAL cannot mix into a file");
  wav.write(write_wav_header(kRecording, 0));
}

Mixer::~Mixer() = default;

bool Mixer::is_heard() const { return device_->context != nullptr; }

void Mixer::record_until(int ms) {
  const std::size_t end = std::size_t{kRecording.sample_rate} * ms / 1000;
  if (!wav_ || end <= frames_written_) return;
  if (end * kFrameBytes > UINT32_MAX - 100)
    throw Error("the sound is longer than a WAV file can hold, which is over 6 hours");
  Bytes samples((end - frames_written_) * kFrameBytes);
  alcRenderSamplesSOFT(device_->device, samples.data(), static_cast<ALCsizei>(end - frames_written_));
  wav_->write(samples);
  frames_written_ = end;
}

void Mixer::finish() {
  if (!wav_) return;
  const Bytes trailer = recording_trailer();
  wav_->write(trailer);
  wav_->overwrite_start(write_wav_header(kRecording, frames_written_ * kFrameBytes, trailer.size()));
}

struct Voice::Source {
  explicit Source(const DecodedSound& sound) {
    alGenBuffers(1, &buffer);
    alBufferData(buffer, sound.channels == 1 ? AL_FORMAT_MONO16 : AL_FORMAT_STEREO16, sound.samples.data(),
                 static_cast<ALsizei>(std::span(sound.samples).size_bytes()), sound.sample_rate);
    alGenSources(1, &id);
    alSourcei(id, AL_BUFFER, static_cast<ALint>(buffer));
  }
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  ~Source() {
    alDeleteSources(1, &id);
    alDeleteBuffers(1, &buffer);
  }

  ALuint id = 0, buffer = 0;
};

Voice::Voice(const Mixer& mixer, const pdk::Pack& pack, std::uint32_t blob) : mixer_(&mixer) {
  if (!mixer.is_heard()) return;
  try {
    const pdk::Buffer file = pack.blob(blob);
    source_ = std::make_shared<Source>(decode_sound({file->bytes, file->size}));
  } catch (const std::runtime_error& error) {
    print_warning(fmt::format("{} stays silent: {}", pdk_blob_name(pack, blob), error.what()));
  }
}

Voice::Voice(const Mixer& mixer, const pdk::Pack& pack, std::string_view name) {
  if (const std::vector<std::uint32_t> blobs = find_sound_blobs(pack, name); !blobs.empty())
    *this = Voice(mixer, pack, blobs[0]);
}

bool Voice::is_playing() const {
  ALint state = AL_STOPPED;
  if (source_) alGetSourcei(source_->id, AL_SOURCE_STATE, &state);
  return state == AL_PLAYING;
}

void Voice::play(float volume) {
  if (!source_ || !(volume > 0) || !is_switched_on() || is_playing()) return;
  alSourcef(source_->id, AL_GAIN, volume);
  alSourcePlay(source_->id);
}

void Voice::loop(float volume, float rate) {
  if (!source_) return;
  if (!(volume > 0) || !is_switched_on()) return alSourceStop(source_->id);
  alSourcei(source_->id, AL_LOOPING, AL_TRUE);
  alSourcef(source_->id, AL_PITCH, rate);
  alSourcef(source_->id, AL_GAIN, volume);
  play(volume);
}

void Voice::let_end() {
  if (source_) alSourcei(source_->id, AL_LOOPING, AL_FALSE);
}

std::vector<std::uint32_t> find_sound_blobs(const pdk::Pack& pack, std::string_view name) {
  const Glob pattern(name);
  std::vector<std::uint32_t> blobs = find_blobs(pack, "*");
  std::erase_if(blobs, [&](std::uint32_t blob) {
    const std::string file = split(pdk_blob_name(pack, blob), '/').back();
    return !has_extension_among(file, "wav ogg flac mp3") || !pattern.matches(stem_of(file));
  });
  return blobs;
}

}  // namespace paddock::play
