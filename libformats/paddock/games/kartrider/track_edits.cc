#include "paddock/games/kartrider/track_edits.h"

#include <algorithm>

#include "paddock/base/error.h"
#include "paddock/games/kartrider/catalogue.h"
#include "paddock/games/kartrider/edited_course.h"
#include "paddock/games/kartrider/edited_tree.h"
#include "paddock/games/kartrider/one_s_course.h"
#include "paddock/scene/transform.h"

namespace paddock::kartrider {
namespace {

using TrackObjects = std::vector<const one_s::TrackObject*>;

std::optional<one_s::Class> class_of_marker(const std::string& kind) {
  if (kind == "item_box") return one_s::Class::ToItemCube;
  if (kind == "coin") return one_s::Class::ToLucci;
  return kind == "dummy" ? std::optional(one_s::Class::ToDummy) : std::nullopt;
}

class TrackEditor {
 public:
  TrackEditor(const ClassifiedScene& original, const BuiltScene& built, const Scene& edited, one_s::Document& document,
              Warnings& warnings)
      : original_(original.scene), built_(built), edited_(edited), document_(document), warnings_(warnings) {}

  void edit_markers(TrackObjects& objects) {
    std::multimap<std::pair<std::string, std::string>, const Marker*> free;
    for (const Marker& marker : edited_.markers) free.emplace(std::pair(marker.kind, plain_name(marker.name)), &marker);
    std::vector<std::size_t> moved_or_deleted;
    for (std::size_t i = 0; i < original_.markers.size(); ++i) {
      const Marker& marker = original_.markers[i];
      auto [next, end] = free.equal_range({marker.kind, plain_name(marker.name)});
      while (next != end && !place_alike(matrix_of(marker), matrix_of(*next->second), {vec3(-1), vec3(1)})) ++next;
      next == end ? moved_or_deleted.push_back(i) : void(free.erase(next));
    }
    bool is_set_changed = false;
    for (const std::size_t i : moved_or_deleted) {
      const auto successor = free.find({original_.markers[i].kind, plain_name(original_.markers[i].name)});
      const one_s::TrackObject& object = *built_.markers[i];
      if (object.type > one_s::Class::ToLucci) {
        warnings_.add("the markers of movable objects and occluders stay where they were", object.name);
      } else if (successor == free.end()) {
        is_set_changed = std::erase(objects, &object) > 0;
      } else {
        std::ranges::replace(objects, &object, placed(object, *successor->second));
      }
      if (successor != free.end()) free.erase(successor);
    }
    for (const auto& [key, marker] : free) {
      const std::optional<one_s::Class> type = class_of_marker(marker->kind);
      if (!type) warnings_.add("only item_box, coin and dummy markers can be added", marker->name);
      if (type) objects.push_back(placed({{*type}, key.second}, *marker));
      is_set_changed = is_set_changed || type;
    }
    if (is_set_changed) renumber(objects);
  }

  void edit_course(TrackObjects& objects, bool reversed) {
    const std::optional<Course>&before = original_.course, &after = edited_.course;
    if (before && !after) throw Error("it has no gates, and a track needs a course");
    if (!after) return;
    if (before && after->laps && after->laps != before->laps)
      warnings_.add("the number of laps is in the game's list of tracks, so change it there");
    if (before && courses_alike(*before, *after)) return check_grid(*before, *after);

    XmlElement xml = built_.settings ? *built_.settings->xml : XmlElement{"property"};
    const bool has_own_reverse = reversed && xml.child("courseReverse") != nullptr;
    const std::string tag = has_own_reverse ? "courseReverse" : "course";
    const std::string road_name = has_own_reverse ? "editedRoadReverse" : "editedRoad";
    // This also shows that the course can be turned round.
    WrittenCourse written = write_course(*after, road_name);
    if (reversed && !has_own_reverse) {
      // Turning a course round numbers its gates backwards, and the main line must stay the first way.
      Course forwards = turned_round(*after);
      for (Section& section : forwards.sections) std::ranges::sort(section.next);
      written = write_course(forwards, road_name);
    }
    std::erase_if(xml.children, [&](const XmlElement& child) { return child.is(tag); });
    xml.children.push_back({tag, "", {}, std::move(written.steps)});
    std::erase_if(objects, [&](const one_s::TrackObject* object) {
      return object->type == one_s::Class::ToRoad && object->name == road_name;
    });
    objects.push_back(&document_.add(std::move(written.road)));
    const auto* settings =
        &document_.add(one_s::TrackObject{{one_s::Class::TrackObject}, "track", &document_.add(std::move(xml))});
    built_.settings ? void(std::ranges::replace(objects, built_.settings, settings)) : objects.push_back(settings);
  }

  void check_fog() const {
    const Fog before = original_.fog.value_or(Fog()), after = edited_.fog.value_or(before);
    if (before.mode != after.mode || glm::distance(vec4(before.color, before.start + before.end),
                                                   vec4(after.color, after.start + after.end)) > 0.01F)
      warnings_.add("a change to the fog is not written");
  }

 private:
  static dmat4 matrix_of(const Marker& marker) { return to_matrix({marker.pose.position, facing(marker.pose)}); }

  const one_s::TrackObject* placed(one_s::TrackObject object, const Marker& marker) {
    const vec3 scale = object.placement.scale;
    object.placement = placement_of(matrix_of(marker));
    object.placement.scale = scale;
    return &document_.add(std::move(object));
  }

  /// The ordinals of item boxes, and of coins, must follow one another.
  void renumber(TrackObjects& objects) {
    for (const char* kind : {"item_box", "coin"}) {
      std::optional<std::uint32_t> first;
      std::set<const one_s::TrackObject*> movable_boxes;
      for (std::size_t i = 0; i < original_.markers.size(); ++i) {
        if (original_.markers[i].kind != kind) continue;
        first = std::min(first.value_or(UINT32_MAX), built_.markers[i]->ordinal);
        movable_boxes.insert(built_.markers[i]);
      }
      std::uint32_t next = first.value_or(0);
      for (const one_s::TrackObject*& object : objects) {
        if (object->type != class_of_marker(kind) && !movable_boxes.contains(object)) continue;
        one_s::TrackObject& numbered = document_.add(*object);
        numbered.ordinal = next++;
        object = &numbered;
      }
    }
  }

  void check_grid(const Course& before, const Course& after) {
    const auto is_near = [](const Pose& a, const Pose& b) {
      return glm::length((a.position - b.position) * vec3(1, 0, 1)) < 0.01F;
    };
    if (!std::ranges::equal(before.grid, after.grid, is_near))
      warnings_.add("the game lays out the grid by itself; move gate 0 to move it");
  }

  const Scene& original_;
  const BuiltScene& built_;
  const Scene& edited_;
  one_s::Document& document_;
  Warnings& warnings_;
};

}  // namespace

std::vector<NamedBytes> apply_track_edits(Importer& importer, const ClassifiedScene& edited) {
  const Bytes bytes = importer.file().read();
  one_s::Document document = one_s::read(bytes, importer.file().label());
  const BuiltScene built = build_scene(importer, document);
  const ClassifiedScene original = classified_by_default(importer.finish());
  Warnings& warnings = importer.warnings() = {};
  if (original.scene.kind == SceneKind::vehicle || original.scene.kind == SceneKind::character)
    throw Error("only tracks, skies and props can be written as .1s, and not karts or characters");

  Looks looks(original, built, edited.scene, document, warnings);
  TreeEditor trees(original, built, edited, looks, document, warnings);
  const one_s::Object* root = document.root;
  if (root->type == one_s::Class::TrackContainer) {
    const auto& track = static_cast<const one_s::TrackContainer&>(*root);
    one_s::TrackContainer changed = track;
    changed.scene = trees.edit_scene(*track.scene);
    TrackEditor editor(original, built, edited.scene, document, warnings);
    editor.edit_markers(changed.objects);
    for (const one_s::TrackObject*& object : changed.objects) {
      const one_s::Node* model = object->model ? trees.edit_model(*object->model, &object->placement) : nullptr;
      if (model == object->model) continue;
      one_s::TrackObject& movable = document.add(*object);
      movable.model = model;
      object = &movable;
    }
    editor.edit_course(changed.objects, is_reversed(importer.file()));
    editor.check_fog();
    trees.check_volumes();
    if (changed.scene != track.scene || changed.objects != track.objects) root = &document.add(std::move(changed));
  } else {
    root = trees.edit_scene(static_cast<const one_s::Node&>(*root));
  }

  std::vector<NamedBytes> files{
      {importer.file().name(), root == document.root ? bytes : one_s::write(*root, document, bytes)}};
  one_s::read(files[0].bytes, "the new " + files[0].path);
  files.insert(files.end(), looks.new_textures().begin(), looks.new_textures().end());
  return files;
}

}  // namespace paddock::kartrider
