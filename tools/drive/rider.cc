#include "drive/rider.h"

#include <utility>

namespace paddock::drive {

Rider::Rider(play::LoadedScene loaded, std::optional<Rgba> paint)
    : loaded_(std::move(loaded)),
      draw_list_(loaded_.pack, loaded_.scene, paint),
      drive_(clip_for("drive")),
      left_(clip_for("left")),
      right_(clip_for("right")),
      reverse_(clip_for("reverse")) {}

std::uint32_t Rider::clip_for(std::string_view use) const {
  const pdk_scene* scene = loaded_.scene;
  const pdk_attribute* named =
      pdk_find_attribute(scene, pdk_get_info(scene)->attributes, std::string(kClipAttributePrefix).append(use).c_str());
  return named ? pdk_find(scene, PDK_ANIMATIONS, pdk_string(scene, named->value)) : PDK_NONE;
}

void Rider::draw(raster::Painter& painter, View view, float steering, const Going& going, bool blended) const {
  Posture posture(loaded_.scene);
  posture.play_all(going.seconds);
  // Each clip is blended over those before it, by its own share.
  posture.play(drive_, going.seconds);
  posture.play(steering > 0 ? left_ : right_, going.seconds, std::abs(steering));
  posture.play(reverse_, going.seconds, going.reversing);
  posture.place();
  view.posture = &posture;
  if (blended) {
    draw_list_.draw_blended(painter, view);
  } else {
    draw_list_.draw_opaque(painter, view);
  }
}

}  // namespace paddock::drive
