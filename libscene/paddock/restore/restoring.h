#pragma once

#include "paddock/restore/restore.h"

/// What the steps of restore() share.
namespace paddock {

/// Channels to put into the edited scene, or to take out of it, once nothing looks at its animations any more.
class ChannelEdits {
 public:
  /// With the original's channel, or with none if that is null.
  void replace(Index target, ChannelPath path, Index morph, const TimedChannel* original);
  /// The copy that will go in, for a last change; null if there is none.
  Channel* find(Index target, ChannelPath path);
  void apply(Scene& scene);

 private:
  std::map<std::tuple<Index, ChannelPath, Index>, std::optional<Animation>> replacements_;
};

struct Restoring {
  const SceneObjects& original;
  const SceneObjects& edited;  ///< As it was read. The steps look at this, and change `scene`.
  const Lineage& lineage;
  Scene& scene;

  Provenance gaps;          ///< Only those that the original does not have too.
  bool is_resaved = false;  ///< An editor has saved it, and perhaps the original as well.
  bool keeps_colors = false;
  ChannelEdits channels;
  Differences doubts;
};

void restore_materials(Restoring& work);
/// After the materials, whose UVs it needs.
void restore_meshes(Restoring& work);
void restore_node_motion(Restoring& work);

/// Whether the edited channel is what an editor makes of the original's by sampling it at its own frames. Either may
/// be missing.
bool is_resampled(const Restoring& work, Index original_target, Index edited_target, ChannelPath path, Index morph = 0);

/// The times at which an editor may have found the channels' values when it saved a still.
std::vector<double> editor_frames(std::span<const TimedChannel* const> channels);

}  // namespace paddock
