#include "drive/race_sound.h"

#include <fmt/core.h>

#include <algorithm>

#include "paddock/base/text.h"
#include "play/game_data.h"

namespace paddock::drive {
namespace {

constexpr float kMusicVolume = 0.45F;

/// A Mechanix level has the music of its number. How a KartRider track picks from its theme's is not known, so it goes
/// by its number too.
std::optional<std::uint32_t> tune_of(const pdk::Pack& pack, const std::string& id) {
  for (std::string code : split(id, '/')) {
    if (code.starts_with("track_")) code.erase(0, std::string_view("track_").size());
    const std::size_t digits = std::min(code.find_first_of("0123456789"), code.size());
    const std::size_t number = std::strtoul(code.c_str() + digits, nullptr, 10);
    const std::vector<std::uint32_t> tunes =
        play::find_blobs(pack, code.starts_with("level") ? fmt::format("*/music{}/*.wav", number)
                                                         : fmt::format("*bgm[_/]{}/*", code.substr(0, code.find('_'))));
    if (!tunes.empty()) return tunes[(number + tunes.size() - 1) % tunes.size()];
  }
  return std::nullopt;
}

/// Of the sounds with one of these names, one of the handling's own game if there is any.
play::Voice effect(const play::Mixer& mixer, const pdk::Pack& pack, bool prefers_mechanix, std::string_view name,
                   std::string_view guessed_name) {
  std::vector<std::uint32_t> blobs = play::find_sound_blobs(pack, name);
  for (const std::uint32_t blob : play::find_sound_blobs(pack, guessed_name)) {
    if (Glob("*sounds/*").matches(pdk_blob_name(pack, blob)))
      blobs.insert(prefers_mechanix ? blobs.begin() : blobs.end(), blob);
  }
  return blobs.empty() ? play::Voice() : play::Voice(mixer, pack, blobs[0]);
}

}  // namespace

RaceSound::RaceSound(const play::Mixer& mixer, const pdk::Pack& pack, const Race& race)
    : race_(race),
      motor_(mixer, pack, "motor"),
      landing_(mixer, pack, "shock"),
      boost_(mixer, pack, "booster"),
      wrong_way_(mixer, pack, "wrongway"),
      last_lap_(mixer, pack, "ufo_lab"),
      clock_before_(race.player().status().clock.now - 1) {
  const bool is_mechanix = race.player().setup().vehicle.handling == Handling::mechanix;
  tyres_ = effect(mixer, pack, is_mechanix, "drift", "*skid*");
  crash_ = effect(mixer, pack, is_mechanix, "crash", "*crash*");
  for (const char* name : {"count_go", "count_1", "count_2", "count_3"}) counts_.emplace_back(mixer, pack, name);
  if (is_mechanix || !motor_) {
    for (const std::uint32_t blob : play::find_sound_blobs(pack, "carloop*"))
      car_loops_.emplace_back(mixer, pack, blob);
  }
  if (const std::optional<std::uint32_t> tune = tune_of(pack, race.player().track().id()))
    music_ = play::Voice(mixer, pack, *tune);
}

void RaceSound::play_engine(const Presentation& shown) {
  if (car_loops_.empty()) return motor_.loop(shown.engine_volume, shown.engine_rate);
  // One loop gives way to another only at its end.
  const std::size_t wanted =
      std::min(static_cast<std::size_t>(shown.revs * static_cast<float>(car_loops_.size())), car_loops_.size() - 1);
  if (wanted != car_loop_) car_loops_[car_loop_].let_end();
  if (!car_loops_[car_loop_].is_playing()) car_loop_ = wanted;
  if (wanted == car_loop_) car_loops_[car_loop_].loop(0.7F);
}

void RaceSound::watch() {
  const Racer& player = race_.player();
  const Status& status = player.status();
  const Presentation& shown = player.presentation();
  play_engine(shown);
  music_.loop(kMusicVolume);
  tyres_.loop(status.is_skidding ? 1 : 0);
  crash_.play(std::max(shown.crash_volume, race_.bump() > player.track().metre()
                                               ? saturate(0.1F * race_.bump() / player.track().metre())
                                               : 0));
  landing_.play(shown.landing_volume);
  if (status.is_boosting) boost_.play();
  if (status.is_wrong_way) wrong_way_.play();
  if ((status.events & PDK_BEGAN_LAP) != 0 && status.race.lap > 1 && status.race.lap == status.race.laps)
    last_lap_.play();
  for (int count = 0; count < std::ssize(counts_) && player.has_course(); ++count) {
    if (clock_before_ < -1000 * count && status.clock.now >= -1000 * count) counts_[count].play();
  }
  clock_before_ = status.clock.now;
}

void RaceSound::pause() {
  motor_.loop(0);
  tyres_.loop(0);
  for (play::Voice& loop : car_loops_) loop.loop(0);
  music_.loop(kMusicVolume / 3);
}

}  // namespace paddock::drive
