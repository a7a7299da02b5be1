#include "drive/race_sound.h"

#include <algorithm>

#include <utility>
#include "drive/lineup.h"

namespace paddock::drive {
namespace {

constexpr float kMusicVolume = 0.45F;

/// How a track picks from several tunes is not known, so it goes by the number in its id.
std::uint32_t tune_for(const std::string& id, std::span<const std::uint32_t> tunes) {
  const std::size_t digits = std::min(id.find_first_of("0123456789", id.rfind('/') + 1), id.size());
  return tunes[(std::strtoul(id.c_str() + digits, nullptr, 10) + tunes.size() - 1) % tunes.size()];
}

}  // namespace

RaceSound::RaceSound(const play::Mixer& mixer, const pdk::Pack& pack, const Race& race, const GameFacts& vehicle)
    : race_(race), clock_before_(race.player().status().clock.now - 1) {
  const play::GameFiles files = files_for(pack, race, vehicle);
  const auto voice_for = [&](FileRole role) {
    const std::vector<std::uint32_t> blobs = files.of_any_game(role);
    return blobs.empty() ? play::Voice() : play::Voice(mixer, pack, blobs.front());
  };
  motor_ = voice_for(FileRole::engine);
  tyres_ = voice_for(FileRole::skid);
  crash_ = voice_for(FileRole::crash);
  landing_ = voice_for(FileRole::landing);
  boost_ = voice_for(FileRole::boost);
  wrong_way_ = voice_for(FileRole::wrong_way);
  new_lap_ = voice_for(FileRole::new_lap);
  respawn_ = voice_for(FileRole::respawn);
  last_lap_ = voice_for(FileRole::last_lap);
  for (const FileRole count : {FileRole::count_go, FileRole::count_1, FileRole::count_2, FileRole::count_3})
    counts_.push_back(voice_for(count));
  for (const std::uint32_t blob :
       motor_ ? files.of_own_game(FileRole::engine_by_revs) : files.of_any_game(FileRole::engine_by_revs))
    car_loops_.emplace_back(mixer, pack, blob);
  if (const std::vector<std::uint32_t> tunes = files.of_any_game(FileRole::music); !tunes.empty())
    music_ = play::Voice(mixer, pack, tune_for(race.player().track().id(), tunes));
  music_.count_as_music();
}

void RaceSound::play_engine(const Presentation& shown) {
  if (shown.skater) return;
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
  if ((status.events & PDK_BEGAN_LAP) != 0 && status.race.lap > 1)
    (status.race.lap == status.race.laps ? last_lap_ : new_lap_).play();
  if ((status.events & PDK_EARNED_BOOSTER) != 0) new_lap_.play(0.5F);
  if (std::exchange(respawns_before_, status.respawns) < status.respawns) respawn_.play();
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
