#include "drive/game.h"

namespace paddock::drive {

Game::Game(const Track& track, std::uint32_t laps, vec2 kart_half_size)
    : track_(track),
      half_size_(kart_half_size),
      kart_(track, half_size_, track.start()),
      reached_in_lap_(pdk_count(track.scene(), PDK_GATES)) {
  pdk_race_begin(track.scene(), laps, &race_);
}

void Game::step(const Controls& controls) {
  const vec3 from = kart_.pose().position;
  kart_.step(controls);
  ++steps_;
  note_progress(pdk_race_move(track_.scene(), &race_, race_point(from), race_point(kart_.pose().position)));
  if (kart_.is_lost()) respawn();
}

void Game::note_progress(std::uint32_t events) {
  if ((events & PDK_FINISHED) != 0 || ((events & PDK_BEGAN_LAP) != 0 && race_.lap > 1)) {
    lap_times_.push_back(seconds_of(steps_ - lap_start_));
    lap_start_ = steps_;
  }
  if ((events & PDK_PASSED_GATE) != 0 && reached_in_lap_[race_.gate] < race_.lap) {
    reached_in_lap_[race_.gate] = race_.lap;
    last_progress_ = steps_;
  }
}

void Game::respawn() {
  const pdk_pose* pose = pdk_respawn_pose(track_.scene(), &race_);
  kart_ = Kart(track_, half_size_, pose ? from_pdk(*pose) : track_.start());
  ++respawns_;
}

}  // namespace paddock::drive
