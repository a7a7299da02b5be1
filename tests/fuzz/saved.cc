#include "fuzz/saved.h"

#include "dismount/best_falls.h"
#include "drive/saved_lap.h"
#include "drive/saved_lineup.h"

namespace paddock::fuzz {
namespace {

/// Only lists its scenes.
class ListedGame final : public play::GameData {
 public:
  ListedGame() { scenes_ = {{"tracks/meadow_R01", SceneKind::track}, {"karts/cometBlue", SceneKind::vehicle}}; }

  Sources sources() const override { refuse(); }
  play::LoadedScene load(const std::string& /*id*/) override { refuse(); }
  Scene read(const std::string& /*id*/) override { refuse(); }
  play::LoadedScene load_with_sounds(const std::string& /*id*/, const std::vector<RoleFiles>& /*more*/) override {
    refuse();
  }

 private:
  [[noreturn]] static void refuse() { throw std::logic_error("reading the choices loads a scene"); }
};

bool run_saved_choices(ByteView bytes) {
  const drive::Lineup lineup = drive::read_lineup(parse_saved(bytes), "/games/demo", ListedGame(), {});
  if (lineup.laps > drive::kMostLaps || lineup.opponents < 0 || lineup.opponents > drive::kMostOpponents)
    throw std::logic_error("a choice is out of range");
  return !lineup.track.empty();
}

bool run_saved_lap(ByteView bytes) {
  drive::Ghost ghost;
  ghost.watch(drive::lap_in(parse_saved(bytes)));
  const std::optional<double> seconds = ghost.lap_seconds();
  for (const double share : {0.0, 0.3, 0.5, 1.0}) {
    const Pose pose = ghost.pose_at(share * seconds.value_or(1)).value_or(Pose());
    if (!is_finite(pose.position + pose.forward + pose.up)) throw std::logic_error("the ghost is nowhere");
  }
  return seconds.has_value();
}

bool run_saved_falls(ByteView bytes) {
  const std::array parts{dismount::Part{.name = "base"}};
  std::size_t count = 0;
  for (const Json& member : parse_saved(bytes)) {
    for (const dismount::BestFall& fall : dismount::falls_in(member, parts)) {
      if (fall.push.part >= parts.size()) throw std::logic_error("a push is on no part");
      ++count;
    }
  }
  return count > 0;
}

std::function<std::vector<Bytes>()> golden_seed(const char* name) {
  return [name] { return std::vector<Bytes>{read_file(fs::path(PADDOCK_SOURCE_DIR) / "tests/data/golden" / name)}; };
}

}  // namespace

Target saved_choices_target() { return {"saved_choices", run_saved_choices, golden_seed("drive-v1.json")}; }
Target saved_lap_target() { return {"saved_lap", run_saved_lap, golden_seed("laps-v1/068fb6490b673ace.json")}; }
Target saved_falls_target() { return {"saved_falls", run_saved_falls, golden_seed("dismount-v1.json")}; }

}  // namespace paddock::fuzz
