#include "dismount/fall_sound.h"
#include "paddock/base/text.h"

namespace paddock::dismount {
namespace {

struct Samples {
  SoundClass sound;
  int volume;
  std::string_view names;
};

constexpr std::array<Samples, 10> kSamples{{{SoundClass::head, 255, "BCH_BALL SIMPLE SKOOL phead1"},
                                            {SoundClass::head, 143, "thead1"},
                                            {SoundClass::head, 127, "phead2 FacePunch? HeadCrunch*"},
                                            {SoundClass::trunk, 255, "CRUNCH"},
                                            {SoundClass::trunk, 207, "tbody? pbody?"},
                                            {SoundClass::trunk, 175, "cau? BodyBlow?"},
                                            {SoundClass::trunk, 143, "au?"},
                                            {SoundClass::limb, 207, "LITE"},
                                            {SoundClass::limb, 143, "plimb1 BoneCrunch?"},
                                            {SoundClass::limb, 127, "klop?"}}};

}  // namespace

FallSound::FallSound(const play::Mixer& mixer, const pdk::Pack& pack, const Figure& figure)
    : figure_(figure), music_(mixer, pack, "light_beat") {
  music_.count_as_music();
  for (const auto& [sound, volume, names] : kSamples) {
    for (const std::string& name : split(names, ' ')) {
      for (const std::uint32_t blob : play::find_sound_blobs(pack, name))
        samples_.at(static_cast<std::size_t>(sound)).push_back({{mixer, pack, blob}, static_cast<float>(volume) / 255});
    }
  }
}

void FallSound::hear(const Moment& moment, std::size_t tick) {
  if (tick == 0) silent_from_ms_ = {};
  go_on();
  for (std::size_t i = 0; i < moment.parts.size(); ++i) {
    const auto sound = static_cast<std::size_t>(figure_.parts[i].sound);
    if (!moment.parts[i].was_hit || samples_[sound].empty() || tick * kTickMs < silent_from_ms_[sound]) continue;
    Sample& sample = samples_[sound][random_() % samples_[sound].size()];
    sample.voice.play(sample.volume);
    // Each kind of sound then rests for a quarter of a second.
    silent_from_ms_[sound] = tick * kTickMs + 250;
  }
}

}  // namespace paddock::dismount
