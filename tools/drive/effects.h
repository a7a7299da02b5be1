#pragma once

#include <deque>

#include "paddock/driving/racer.h"
#include "play/game_files.h"
#include "play/solids.h"

namespace paddock::drive {

/// The newest marks of all racers.
class SkidMarks {
 public:
  /// With the game's texture, if the pack has it.
  explicit SkidMarks(const play::GameFiles& files);

  void add(std::size_t racer, SkidSection section, const Track& track);
  void draw(raster::Painter& painter, const View& view) const;

 private:
  std::optional<raster::Texture> texture_;
  std::deque<play::Triangles> pairs_;
  std::size_t pairs_dropped_ = 0;
  /// For each racer, the number of the pair that it is laying, and its last section.
  std::map<std::size_t, std::pair<std::size_t, SkidSection>> open_;
};

/// `body` is the model's, in the frame of `pose`.
void draw_shadow(raster::Painter& painter, const View& view, const Track& track, const Pose& pose, const Bounds& body);
/// Brake lights, and a boost's flame. `view` is from within the vehicle's frame.
void draw_lights(raster::Painter& painter, const View& view, const Racer& racer, const Bounds& body);

/// A turning cube, in place of an item box's model.
void draw_plain_box(raster::Painter& painter, const View& view, vec3 place, double seconds, float metre);
/// A triangle that points down at `tip`, and has the same size on the screen from any distance.
void draw_own_mark(raster::Painter& painter, const View& view, vec3 tip);
/// A red pane, so that a gate that was missed can be seen.
void draw_gate(raster::Painter& painter, const View& view, const Track& track, std::uint32_t gate);

}  // namespace paddock::drive
