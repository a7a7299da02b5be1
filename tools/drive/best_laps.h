#pragma once

#include <map>

#include "paddock/driving/ghost.h"
#include "paddock/driving/race.h"
#include "system/saved_file.h"

namespace paddock::drive {

/// The best lap for each track and way of driving it, with its ghost. A record belongs to the track's collision,
/// gates, boxes and rails, and to the vehicle's parameters, whatever they are called. The autopilot has records of its
/// own.
class BestLaps {
 public:
  /// Until then, they last only as long as this does.
  void keep_in(fs::path folder) { folder_ = std::move(folder); }

  /// On that track, this ghost drives in place of the record's, until it is beaten.
  void set_rival(std::string track, Ghost ghost);

  void begin(const Race& race);
  /// Call it after each step.
  void watch(const Race& race);

  /// The rival; or the player's best; or, while there is none, the autopilot's.
  const Ghost& ghost() const;
  /// What to call that ghost's time.
  std::string_view label() const;
  /// The last lap that ended has beaten an earlier record.
  bool has_new_record() const { return has_new_record_; }

 private:
  struct Record {
    SavedFile file;
    Ghost ghost;
  };

  void look_up(const Racer& player);
  Record& record_for(const std::string& conditions);
  void end_lap(const Race& race);

  fs::path folder_;
  std::map<std::string, Record> records_;
  std::string rival_track_;
  std::optional<Ghost> rival_;

  // Of the present race:
  std::string track_hash_;
  Parameters parameters_;
  Record *own_ = nullptr, *autopilots_ = nullptr;
  bool has_rival_ = false, has_new_record_ = false;
  // Of its present lap:
  Ghost lap_;
  bool was_tuned_ = false, was_piloted_ = false;
};

}  // namespace paddock::drive
