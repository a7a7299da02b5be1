#include "demo/track_model.h"

#include "demo/modelling.h"
#include "demo/scenery.h"

namespace paddock::demo {
namespace {

constexpr std::size_t kLeg = Circuit::kStationsPerLeg;
constexpr std::size_t kStationsPerGate = 8;
constexpr vec2 kMapCentre{350, -305};
constexpr float kMapScale = 0.45F;
constexpr std::uint32_t kMapSide = 256;

/// The strip between two lines that run beside stations `first` to `last`, the left one given first.
template <class Left, class Right>
void add_strip(Primitive& whole, const Road& road, std::size_t first, std::size_t last, float tile, const Left& left,
               const Right& right) {
  for (std::size_t i = first; i < last; ++i) {
    const Station& from = road[i];
    const Station& to = road[i + 1];
    add_quad(whole, {left(from), right(from), right(to), left(to)}, {0, -to.distance / tile},
             {1, -from.distance / tile});
  }
}

/// Part of the road's surface, between two places across it.
Primitive surface(const Road& road, std::size_t first, std::size_t last, float tile, float left = 1, float right = -1,
                  float lift = 0) {
  Primitive shape;
  add_strip(
      shape, road, first, last, tile, [&](const Station& s) { return s.at(left) + s.up * lift; },
      [&](const Station& s) { return s.at(right) + s.up * lift; });
  return shape;
}

/// Slopes from each edge down into the ground, except where `other` crosses.
Primitive shoulders(const Road& road, std::size_t first, std::size_t last, float tile, const Road& other) {
  Primitive shape;
  const auto outer = [](float side) { return [side](const Station& s) { return s.at(side, 3) - s.up * 0.9F; }; };
  const auto inner = [](float side) { return [side](const Station& s) { return s.at(side); }; };
  const auto is_clear = [&](std::size_t i, float side) {
    const vec2 place = plan(road[i].at(side));
    const Station& crossing = nearest_station(other, place);
    return glm::distance(plan(crossing.position), place) > crossing.half_width - 1;
  };
  for (std::size_t i = first; i < last; ++i) {
    if (is_clear(i, 1) || is_clear(i + 1, 1)) add_strip(shape, road, i, i + 1, tile, outer(1), inner(1));
    if (is_clear(i, -1) || is_clear(i + 1, -1)) add_strip(shape, road, i, i + 1, tile, inner(-1), outer(-1));
  }
  return shape;
}

void add_fence(Primitive& whole, const Road& road, std::size_t first, std::size_t last, float side, float beyond) {
  const auto foot = [=](const Station& s) { return s.at(side, beyond) - kUp * 0.3F; };
  const auto top = [=](const Station& s) { return s.at(side, beyond) + kUp * 2.2F; };
  // Either way round, the front faces the road.
  if (side > 0) {
    add_strip(whole, road, first, last, 5, top, foot);
  } else {
    add_strip(whole, road, first, last, 5, foot, top);
  }
}

void add_roads(Model& model, const Circuit& circuit) {
  const Road& road = circuit.main_road();
  const std::size_t end = road.size() - 1;
  const std::size_t frost = 12 * kLeg;
  model.add_solid("main road", surface(road, 0, frost, 22), "asphalt");
  model.add_solid("frozen bend", surface(road, frost, frost + 10, 22), "frost", {{"surface", "slip"}});
  model.add_solid("home stretch", surface(road, frost + 10, end, 22), "asphalt");
  model.add_solid("kerbs", shoulders(road, 0, end, 8, circuit.shortcut()), "kerb", {{"sound", "돌바닥"}});
  model.add_mesh(model.root(), "start line", surface(road, 0, 1, road[1].distance, 1, -1, 0.03F), "start_line");
  model.add_solid("boost pad", surface(road, 20, 22, 6, 0.3F, -0.3F, 0.04F), "pad_boost", {{"surface", "BS1.5"}});
  model.add_solid("jump pad", surface(road, 10, 11, 6, -0.55F, -0.9F, 0.04F), "pad_jump", {{"surface", "JM1.0"}});

  const Road& trail = circuit.shortcut();
  const std::size_t bridge = kLeg + 4;
  const std::size_t bank = 2 * kLeg + 11;
  model.add_solid("trail in", surface(trail, 0, bridge, 12), "trail", {{"surface", "dirt"}});
  model.add_solid("bridge", surface(trail, bridge, bank, 10), "나무다리", {{"sound", "나무다리"}});
  model.add_solid("trail out", surface(trail, bank, trail.size() - 1, 12), "trail", {{"surface", "dirt"}});
  model.add_solid("trail sides", shoulders(trail, 0, trail.size() - 1, 4, road), "trail", {{"surface", "dirt"}});

  Primitive fences;
  add_fence(fences, road, 2 * kLeg - 4, 5 * kLeg + 6, -1, 1);
  for (const float side : {-1.0F, 1.0F}) {
    add_fence(fences, road, 7 * kLeg - 6, 9 * kLeg + 4, side, 1);
    add_fence(fences, trail, bridge, bank, side, 0.2F);
  }
  one_s::Node& fence = model.add_solid("fences", fences, "fence");
  model.cut_out(fence);
  model.draw_both_sides(fence);
}

/// A gate every few stations, each with the centre line up to the next.
one_s::TrackObject& road_object(Model& model, const std::string& name, const Road& road) {
  auto& object = model.document().add_object<one_s::TrackObject>(one_s::Class::ToRoad);
  object.name = name;
  for (std::size_t i = 0; i < road.size(); i += kStationsPerGate) {
    one_s::RoadElement& element = object.elements.emplace_back();
    for (const float height : {-4.0F, 18.0F}) {
      for (const float side : {-1.0F, 1.0F})
        element.points.push_back(to_z_up(road[i].at(side, 12) + road[i].up * height));
    }
    element.gate = {{0, 1, 3}, {0, 3, 2}};
    for (std::size_t j = i; j <= std::min(i + kStationsPerGate, road.size() - 1); ++j) {
      element.frames.push_back({to_z_up(road[j].position), to_z_up(road[j].forward), to_z_up(road[j].up)});
    }
  }
  return object;
}

void add_course(Model& model, const Circuit& circuit, one_s::TrackContainer& track) {
  one_s::TrackObject& main = road_object(model, "main", circuit.main_road());
  main.cyclic = true;
  main.elements.pop_back();
  const std::size_t fork = Circuit::kForkLeg * kLeg / kStationsPerGate;
  const std::size_t join = Circuit::kJoinLeg * kLeg / kStationsPerGate;
  const std::array<std::pair<std::size_t, const char*>, 6> names{
      {{0, "start"}, {1, "first"}, {fork, "fork"}, {fork + 1, "long way"}, {join, "join"}, {join + 1, "home"}}};
  for (const auto& [element, name] : names) main.elements[element].name = name;
  one_s::TrackObject& shortcut = road_object(model, "shortcut", circuit.shortcut());
  shortcut.elements[1].name = "trail";

  const auto road = [](const char* name, const char* start, const char* end) {
    return XmlElement{"road", "", {{"name", name}, {"start", start}, {"end", end}}};
  };
  const auto course = [](std::vector<XmlElement> parts) { return XmlElement{"course", "", {}, std::move(parts)}; };
  const XmlElement branch{
      "branch", "", {}, {course({road("main", "long way", "join")}), course({road("shortcut", "trail", "")})}};
  const XmlElement camera{"camera", "", {{"far", "1400"}}};
  const XmlElement fog{
      "fog", "", {{"mode", "3"}, {"r", "206"}, {"g", "228"}, {"b", "246"}, {"start", "0.2"}, {"end", "1"}}};

  auto& settings = model.document().add_object<one_s::TrackObject>(one_s::Class::TrackObject);
  settings.name = "track";
  settings.xml = &model.document().add(
      XmlElement{"property",
                 "",
                 {},
                 {camera, fog, course({road("main", "start", "fork"), branch, road("main", "home", "home")})}});
  track.objects.insert(track.objects.end(), {&settings, &main, &shortcut});
}

void add_track_objects(Model& model, const Circuit& circuit, one_s::TrackContainer& track) {
  const auto add = [&](one_s::Class type, const std::string& name) -> one_s::TrackObject& {
    auto& object = model.document().add_object<one_s::TrackObject>(type);
    object.name = name;
    track.objects.push_back(&object);
    return object;
  };
  add(one_s::Class::ToDummy, "start").placement.position = to_z_up(circuit.main_road().front().position);
  for (std::uint32_t i = 0; i < 3; ++i) {
    one_s::TrackObject& box = add(one_s::Class::ToItemCube, "item box");
    box.placement.position = to_z_up(circuit.main_road()[6 * kLeg].at(0.5F * (static_cast<float>(i) - 1)) + kUp);
    box.ordinal = i;
  }
  one_s::TrackObject& map = add(one_s::Class::ToMinimap, "minimap");
  map.map_centre = {kMapCentre.x, -kMapCentre.y};
  map.map_scale = kMapScale;
  map.map_width = map.map_height = kMapSide;
}

}  // namespace

Bytes write_track(const Circuit& circuit) {
  Model model;
  model.root().name = "meadow";
  auto& track = model.document().add_object<one_s::TrackContainer>(one_s::Class::TrackContainer);
  track.scene = &model.root();
  add_roads(model, circuit);
  add_scenery(model, circuit);
  add_course(model, circuit, track);
  add_track_objects(model, circuit, track);
  return one_s::write(track);
}

Pixels draw_minimap(const Circuit& circuit) {
  Pixels map(kMapSide, kMapSide, {255, 255, 255, 0});
  for (std::uint32_t y = 0; y < kMapSide; ++y) {
    for (std::uint32_t x = 0; x < kMapSide; ++x) {
      const vec2 place = kMapCentre + (vec2(x, y) + 0.5F - kMapSide / 2.0F) / kMapScale;
      map.at(x, y)[3] = static_cast<std::uint8_t>(255 * saturate(0.5F - circuit.distance_to_road(place) * kMapScale));
    }
  }
  return map;
}

}  // namespace paddock::demo
