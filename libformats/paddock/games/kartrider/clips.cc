#include "paddock/games/kartrider/clips.h"

namespace paddock::kartrider {

Cycle Clip::cycle() const {
  const auto repeats = [](const one_s::Controller* motion) { return motion->cycle != one_s::kHold; };
  return {{}, static_cast<double>(range.last - range.first), std::ranges::all_of(sequence().motions, repeats)};
}

std::vector<Clip> read_clips(Importer& importer, bool are_a_karts) {
  std::vector<Clip> clips;
  for (int number = 0; const File* file = importer.find(are_a_karts ? "kart_clip" : "clip", std::to_string(number));
       ++number) {
    importer.read_companion([&] {
      Clip clip{std::string(stem_of(file->name())), one_s::read(file->read(), file->label())};
      const one_s::Class type = clip.document.root->type;
      if (!is_sequence(type) || (type == one_s::Class::KartSequence) != are_a_karts)
        return importer.warnings().add("files that are named like clips, but are none for this model, are left out",
                                       file->name());
      const one_s::TimeRange own = clip.sequence().range;
      clip.range = own.last > own.first ? own : one_s::TimeRange{0, clip.sequence().length};
      clips.push_back(std::move(clip));
    });
  }
  return clips;
}

void add_clip(Scene& scene, const Clip& clip, Cycle cycle) {
  if (!cycle.channels.empty())
    scene.animations.push_back({clip.name, cycle.loops, std::move(cycle.channels), /*is_clip=*/true});
}

}  // namespace paddock::kartrider
