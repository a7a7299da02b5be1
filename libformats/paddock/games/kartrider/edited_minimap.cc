#include "paddock/games/kartrider/edited_minimap.h"

#include "paddock/images/codecs.h"
#include "paddock/images/image_file.h"
#include "paddock/passes/outline_map.h"

namespace paddock::kartrider {
namespace {

void put_picture(const TrackEdit& edit, const std::string& stem, const Pixels& pixels, const File* old = nullptr) {
  if (old && old->folder == edit.importer.file().folder) {
    edit.result.files.push_back({old, old->name(), encode_image_like(old->read(), pixels, old->label())});
  } else {
    edit.result.files.push_back({nullptr, stem + ".png", encode_png(pixels)});
  }
}

/// The track's other scenes show the same picture, and so need its frame.
void give_frame_to_variants(const TrackEdit& edit, const Minimap& frame) {
  for (const File& file : edit.importer.file().folder->files()) {
    if (!Glob("track?*.1s").matches(file.name()) || edit.context.is_given_beside(stem_of(file.name()))) continue;
    const Bytes bytes = file.read();
    one_s::Document document = one_s::read(bytes, file.label());
    if (document.root->type != one_s::Class::TrackContainer) continue;
    auto track = static_cast<const one_s::TrackContainer&>(*document.root);
    for (const one_s::TrackObject*& object : track.objects) {
      if (object->type == one_s::Class::ToMinimap) object = &document.add(with_frame(*object, frame));
    }
    edit.result.files.push_back({&file, file.name(), one_s::write(track, document, bytes)});
  }
}

void draw_cards(const TrackEdit& edit) {
  // The cards have the sizes that one editor gives them. That of the big map is a guess.
  constexpr std::uint32_t kBigMapSide = 512;
  const ClassifiedScene& track = edit.result.expected;
  if (!edit.context.is_given_beside("xt_bigmap"))
    put_picture(edit, "xt_bigmap", draw_outline(track, frame_around_course(track, kBigMapSide)));
  for (const auto& [stem, width, height] : {std::tuple("xt_trackCard", 352, 206), {"xt_trackThumb", 222, 130}}) {
    if (!edit.context.is_given_beside(stem)) put_picture(edit, stem, edit.context.draw(track, width, height));
  }
}

}  // namespace

void draw_menu_pictures(const TrackEdit& edit, bool is_repainted) {
  ClassifiedScene& track = edit.result.expected;
  const ClassifiedScene& original = edit.original.classified();
  std::optional<Minimap>& frame = track.scene.minimap;
  if (!track.scene.course || !frame || !(frame->scale > 0)) return;
  // The reversed track and the variants share the pictures.
  const bool owns_pictures = same_ignoring_case(edit.importer.file().name(), "track.1s");
  if (edit.is_new && owns_pictures) draw_cards(edit);
  const File* old = edit.importer.find("minimap");
  if (is_repainted || edit.context.is_given_beside("xt_minimap") || (!old && !edit.is_new)) return;
  if (!owns_pictures && !edit.context.is_given_beside("track")) return;

  // Some of the game's own frames leave a part of their course out.
  const bool is_outgrown = !shows_course(*frame, *track.scene.course) &&
                           (!original.scene.course || shows_course(*frame, *original.scene.course));
  if (!edit.is_new && !is_outgrown && !(original.scene.course && outlines_differ(original, track, *frame))) return;
  if (is_outgrown) {
    const ImagePtr image = frame->image;
    frame = frame_around_course(track, kMinimapSide);
    frame->image = image;
  }
  if (!owns_pictures) return;
  put_picture(edit, "xt_minimap", draw_outline(track, *frame), old);
  if (is_outgrown && !edit.is_new) give_frame_to_variants(edit, *frame);
  if (!edit.is_new)
    edit.result.warnings.add(
        "the road's outline has changed, so the minimap is drawn again; to have your own, give an xt_minimap.png");
}

}  // namespace paddock::kartrider
