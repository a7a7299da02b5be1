#pragma once

#include "paddock.hpp"
#include "paddock/output/output_file.h"

namespace paddock::play {

struct SoundSwitches {
  bool music = true, effects = true;
};

/// Mixes all Voices, with OpenAL. There is one at a time.
class Mixer {
 public:
  /// To the speakers, or nowhere if there are none.
  Mixer();
  /// To a WAV file, as far as record_until() says. The file must outlive it.
  explicit Mixer(OutputFile& wav);
  Mixer(const Mixer&) = delete;
  Mixer& operator=(const Mixer&) = delete;
  ~Mixer();

  SoundSwitches switches;

  bool is_heard() const;
  /// Does nothing without a file.
  void record_until(int ms);
  /// Completes the file, which can then be committed.
  void finish();

 private:
  struct Device;
  std::unique_ptr<Device> device_;
  OutputFile* wav_ = nullptr;
  std::size_t frames_written_ = 0;
};

/// One sound of a pack. One that is missing or damaged is silent. The mixer must outlive it.
class Voice {
 public:
  Voice() = default;
  Voice(const Mixer& mixer, const pdk::Pack& pack, std::uint32_t blob);
  /// The first blob whose name, without its folders and its extension, matches.
  Voice(const Mixer& mixer, const pdk::Pack& pack, std::string_view name);

  /// A voice is an effect until this is called.
  void count_as_music() { is_music_ = true; }

  explicit operator bool() const { return source_ != nullptr; }
  bool is_playing() const;
  /// Unless it is playing already, or `volume` is 0.
  void play(float volume = 1);
  /// Keeps it playing, or stops it if `volume` is 0.
  void loop(float volume, float rate = 1);
  /// A loop plays on to its end.
  void let_end();

 private:
  struct Source;
  bool is_switched_on() const { return is_music_ ? mixer_->switches.music : mixer_->switches.effects; }

  const Mixer* mixer_ = nullptr;
  std::shared_ptr<Source> source_;
  bool is_music_ = false;
};

/// The blobs that are sounds, and whose names without folders and extensions match.
std::vector<std::uint32_t> find_sound_blobs(const pdk::Pack& pack, std::string_view name);

}  // namespace paddock::play
