#include "support/odd_game.h"

#include "paddock/formats/one_s/one_s.h"
#include "paddock/formats/rho/rho.h"
#include "paddock/images/codecs.h"

namespace paddock::test {
namespace {

using one_s::Class;

class OddTrack {
 public:
  Bytes track() {
    one_s::TrackContainer track{{Class::TrackContainer}, "odd"};
    track.scene = &group("rootRelement", {}, {&scene_root()});
    add_course(track.objects);
    add_markers(track.objects);
    add_movables(track.objects);
    return one_s::write(track);
  }

  Bytes lone_quad(const std::string& texture) { return one_s::write(group("root", {}, {&quad("cube", {}, texture)})); }

 private:
  one_s::Node& group(const std::string& name, vec3 position, std::vector<const one_s::Node*> children = {}) {
    return document_.add(
        one_s::Node{.name = name, .children = std::move(children), .placement = {.position = position}});
  }

  const XmlElement* property(std::vector<XmlElement> children) {
    return &document_.add(XmlElement{"property", "", {}, std::move(children)});
  }

  one_s::TexProperty& texture(const std::string& name, std::optional<Attributes> road = {}) {
    auto& made = document_.add_object<one_s::TexProperty>(Class::TexProperty);
    made.name = &document_.add(name);
    if (road) made.xml = property({{"road", "", *road}});
    return made;
  }

  /// Each has another size, so that no two are copies by chance.
  one_s::VertexData& square(float side = 0) {
    if (side == 0) side = 2 + static_cast<float>(++squares_) / 4;
    return document_.add(one_s::VertexData{.positions = {{0, 0, 0}, {side, 0, 0}, {side, side, 0.5F}, {0, side, 0.5F}},
                                           .uvs = {{0, 0}, {1, 0}, {1, 1}, {0, 1}},
                                           .indices = {0, 1, 2, 0, 2, 3}});
  }

  one_s::Node& mesh(const std::string& name, vec3 position, const one_s::VertexData& vertices,
                    const one_s::TexProperty* tex) {
    one_s::Node& node = group(name, position);
    node.type = Class::ReTriList;
    node.vertices = &vertices;
    node.properties.texture = tex;
    return node;
  }

  one_s::Node& quad(const std::string& name, vec3 position, const std::string& texture_name) {
    return mesh(name, position, square(), &texture(texture_name));
  }

  const one_s::KeyList* keys(one_s::KeyKind kind, std::uint32_t type, std::vector<one_s::Key> list) {
    return &document_.add(one_s::KeyList{kind, type, std::move(list)});
  }

  one_s::Controller& controller(Class type, std::uint32_t stop, const one_s::KeyList* list = nullptr) {
    auto& made = document_.add_object<one_s::Controller>(type);
    made.stop = stop;
    made.keys = list;
    return made;
  }

  const one_s::Controller* number(float first, float last) {
    return &controller(Class::FloatTontroller, 2000,
                       keys(one_s::KeyKind::number, one_s::kLinear, {{0, vec4(first)}, {2000, vec4(last)}}));
  }

  const one_s::Controller* spin(std::uint32_t period) {
    std::vector<one_s::Key> turns;
    for (std::uint32_t quarter = 0; quarter <= 4; ++quarter)
      turns.push_back({period * quarter / 4,
                       as_vec4(glm::angleAxis(static_cast<float>(quarter) * glm::half_pi<float>(), vec3(0, 0, 1)))});
    one_s::Controller& made = controller(Class::PRSTontroller, period);
    made.rotation = keys(one_s::KeyKind::rotation, one_s::kLinear, turns);
    return &made;
  }

  const one_s::Controller* slide(vec3 from, vec3 to, std::uint32_t period, std::uint32_t cycle) {
    one_s::Controller& made = controller(Class::PRSTontroller, period);
    made.cycle = cycle;
    made.position = keys(one_s::KeyKind::vector, one_s::kLinear, {{0, {from, 0}}, {period, {to, 0}}});
    return &made;
  }

  void add_surfaces(one_s::Node& root) {
    one_s::TexProperty& lit = texture("asphalt", Attributes{{"dust", "smoke"}});
    lit.operation = one_s::kModulateOperation;
    one_s::VertexData& floor = square(200);
    floor.colors = {{200, 190, 180, 255}, {90, 90, 120, 255}, {255, 250, 240, 255}, {30, 60, 30, 255}};
    floor.normals.assign(4, vec3(0, 0, 1));
    root.children.push_back(&mesh("floor", {10, 10, 0}, floor, &lit));
    root.children.push_back(&mesh("pad", {30, 20, 1}, square(), &texture("stripes", Attributes{{"surface", "BS1.5"}})));
    root.children.push_back(&mesh("barrier", {5, 40, 1}, square(), &texture("transparency", Attributes())));

    one_s::VertexData& both_sides = square();
    both_sides.indices.insert(both_sides.indices.end(), {0, 2, 1, 0, 3, 2});
    both_sides.second_uvs = both_sides.uvs;
    one_s::TexProperty& clamped = texture("logo@zz");
    clamped.address_u = 3;
    clamped.address_v = 2;
    clamped.mag_filter = one_s::kPointFilter;
    one_s::Node& sign = mesh("sign", {50, 20, 3}, both_sides, &clamped);
    sign.properties.alpha = &document_.add(one_s::AlphaProperty{{Class::AlphaProperty}, false, 2, 1, true, 5, 127});
    root.children.push_back(&sign);

    one_s::TexProperty& flowing = texture("water");
    flowing.uv_motions = {number(0.25F, 1.25F), number(0.1F, 0.1F), number(2, 2), number(3, 3), number(0, 0)};
    flowing.opacity_motion = number(0.5F, 1);
    one_s::Node& river = mesh("river", {70, 20, 1}, square(), &flowing);
    river.properties.alpha = &document_.add(one_s::AlphaProperty{{Class::AlphaProperty}, true, 5, 2});
    river.properties.back_face = &document_.add(one_s::BackFaceProperty{{Class::BackFaceProperty}, one_s::kDrawBoth});
    root.children.push_back(&river);

    one_s::Node& plain = mesh("", {90, 20, 1}, square(), nullptr);
    plain.properties.material = &document_.add(
        one_s::MtlProperty{{Class::MtlProperty}, one_s::kTintedMode, {255, 255, 255, 255}, {40, 120, 200, 255}});
    plain.properties.back_face = &document_.add(one_s::BackFaceProperty{{Class::BackFaceProperty}, one_s::kDrawBack});
    root.children.push_back(&plain);
    root.children.push_back(&quad("advert", {110, 20, 1}, "ad_board_a"));
    root.children.push_back(&quad("mural", {130, 20, 1}, "mural"));
  }

  void add_hierarchies(one_s::Node& root) {
    one_s::Node& sails = quad("sails", {1, 2, 9}, "stripes");
    sails.motion = spin(4000);
    one_s::Node& mill = quad("mill", {100, 100, 1}, "brick");
    mill.children = {&sails};
    one_s::Node& lift = group("lift", {120, 100, 1}, {&quad("cabin", {0, 0, 2}, "brick")});
    lift.motion = slide({120, 100, 1}, {120, 100, 21}, 1230, one_s::kBackAndForth);
    one_s::Node& door = quad("door", {140, 100, 1}, "brick");
    door.motion = slide({140, 100, 1}, {145, 100, 1}, 1000, one_s::kHold);
    one_s::Node& mirrored = quad("mirrored fan", {160, 100, 5}, "stripes");
    mirrored.placement.scale = {-1, 1, 2};
    mirrored.motion = spin(2000);
    one_s::Node& sheared = quad("leaning", {20, 120, 1}, "brick");
    sheared.placement.basis[2] = {0.5F, 0, 1};
    one_s::Node& board = group("board", {40, 120, 4}, {&quad("flare", {0, 0, 1}, "stripes")});
    board.type = Class::ReBillboard;
    board.sort_bias = 3;
    one_s::Node& lamp = quad("lamp", {60, 120, 4}, "stripes");
    lamp.visibility =
        &controller(Class::VisTontroller, 1000,
                    keys(one_s::KeyKind::visibility, one_s::kStep, {{0, vec4(0)}, {400, vec4(1)}, {1000, vec4(1)}}));
    one_s::Node& spare = group("spare", {80, 120, 1}, {&quad("crate", {}, "brick"), &quad("keg", {9, 0, 0}, "brick")});
    spare.enabled = false;
    spare.xml = property({{"note", "", {{"by", "nobody"}}}});
    one_s::Node& camera = group("view", {100, 60, 30});
    camera.type = Class::ReCamera;
    std::tie(camera.field_of_view, camera.near_plane, camera.far_plane) = std::tuple(60.0F, 1.0F, 500.0F);

    one_s::VertexData& cloth = square();
    std::vector<vec3> blown = cloth.positions;
    blown[2].z += 2;
    one_s::Controller& waving = controller(Class::MorphTontroller, 2000);
    waving.morph_targets =
        &document_.add(std::vector<one_s::MorphTarget>{{.positions = cloth.positions, .weight = number(1, 0)->keys},
                                                       {.positions = blown, .weight = number(0, 1)->keys}});
    cloth.morph = &waving;

    one_s::Node& woods = group("woods", {20, 160, 1});
    woods.properties.texture = &texture("leaves");
    const one_s::VertexData& tree = square();
    for (const float x : {0.0F, 10.0F, 20.0F}) woods.children.push_back(&mesh("tree", {x, 0, 0}, tree, nullptr));
    root.children.insert(root.children.end(),
                         {&mill, &lift, &door, &mirrored, &sheared, &board, &lamp, &spare, &camera, &woods,
                          &mesh("flag", {100, 120, 6}, cloth, &texture("stripes")), &group("anchor", {5, 5, 5})});
  }

  one_s::Node& scene_root() {
    one_s::Node& root = group("Scene Root", {});
    add_surfaces(root);
    add_hierarchies(root);
    return root;
  }

  one_s::TrackObject& object(std::vector<const one_s::TrackObject*>& objects, Class type, const std::string& name,
                             vec3 position = {}) {
    one_s::TrackObject& made = document_.add(one_s::TrackObject{{type}, name, nullptr, {.position = position}});
    objects.push_back(&made);
    return made;
  }

  /// A ring of eight, and a shortcut of two beside its third and fourth.
  void add_course(std::vector<const one_s::TrackObject*>& objects) {
    const auto on_ring = [](float step, float radius) {
      const float angle = step * glm::quarter_pi<float>();
      return std::pair(vec3(110, 110, 1) + radius * vec3(std::cos(angle), std::sin(angle), 0),
                       vec3(-std::sin(angle), std::cos(angle), 0));
    };
    const auto add_road = [&](const std::string& name, int first, int count, float radius) {
      one_s::TrackObject& road = object(objects, Class::ToRoad, name);
      road.cyclic = count == 8;
      for (int i = first; i < first + count; ++i) {
        const auto [middle, forward] = on_ring(static_cast<float>(i), radius);
        const vec3 side = 6.0F * glm::cross(forward, vec3(0, 0, 1)), up(0, 0, 8);
        one_s::RoadElement& element = road.elements.emplace_back(
            one_s::RoadElement{fmt::format("g{}", i),
                               {middle - side, middle + side, middle - side + up, middle + side + up},
                               {{0, 1, 3}, {0, 3, 2}}});
        for (const float share : {0.0F, 0.5F, 1.0F}) {
          const auto [point, direction] = on_ring(static_cast<float>(i) + share, radius);
          element.frames.push_back({point, direction, {0, 0, 1}});
        }
      }
    };
    add_road("ring", 0, 8, 80);
    add_road("shortcut", 2, 2, 55);
    const auto road = [](const char* name, const char* start, const char* end) {
      return XmlElement{"road", "", {{"name", name}, {"start", start}, {"end", end}}};
    };
    const XmlElement branch{
        "branch",
        "",
        {},
        {{"course", "", {}, {road("ring", "g2", "g3")}}, {"course", "", {}, {road("shortcut", "g2", "g3")}}}};
    object(objects, Class::TrackObject, "track").xml = property(
        {{"camera", "", {{"far", "600"}}},
         {"fog", "", {{"mode", "3"}, {"r", "200"}, {"g", "210"}, {"b", "220"}, {"start", "0.5"}, {"end", "1"}}},
         {"course", "", {}, {road("ring", "g0", "g1"), branch, road("ring", "g4", "g7")}}});
    one_s::TrackObject& minimap = object(objects, Class::ToMinimap, "");
    std::tie(minimap.map_centre, minimap.map_scale, minimap.map_width, minimap.map_height, minimap.map_margin) =
        std::tuple(vec2(110), 0.3F, 256, 256, 7);
  }

  void add_markers(std::vector<const one_s::TrackObject*>& objects) {
    for (const std::uint32_t i : {0, 1}) {
      object(objects, Class::ToItemCube, "box", {185.0F + 5.0F * static_cast<float>(i), 130, 2}).ordinal = i;
      object(objects, Class::ToLucci, "coin", {185.0F + 5.0F * static_cast<float>(i), 140, 2}).ordinal = i;
    }
    object(objects, Class::ToDummy, "sound1", {50, 50, 2}).xml = property({{"sound", "", {{"file", "birds"}}}});
    object(objects, Class::ToBlackPlane, "hill").points = {{0, 0, 0}, {9, 0, 0}, {9, 0, 9}, {0, 0, 9}};
    for (const Class type : {Class::ToMesh, Class::ToEventMesh}) {
      one_s::TrackObject& volume = object(objects, type, type == Class::ToMesh ? "zone" : "alarm");
      const float x = type == Class::ToMesh ? 150.0F : 170.0F;
      volume.points = {{x, 30, 0}, {x + 9, 30, 0}, {x, 39, 0}, {x, 30, 9}};
      volume.indices = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};
      volume.event = type == Class::ToMesh ? "" : "bell";
    }
  }

  void add_movables(std::vector<const one_s::TrackObject*>& objects) {
    const auto add = [&](const std::string& name, const char* type, vec3 position,
                         std::vector<const one_s::Node*> children) -> one_s::Node& {
      one_s::TrackObject& movable = object(objects, Class::ToMovableObject, name, position);
      movable.xml = property({{"object", "", {{"type", type}}}});
      one_s::Node& root = group("#" + name, position, std::move(children));
      movable.model = &root;
      return root;
    };
    one_s::Node& hull = group("hull", {}, {&mesh("stand-in", {}, square(), nullptr)});
    hull.xml = property({{"ob"}, {"inv"}});
    add("press", "obstacle", {60, 180, 1}, {&quad("ram", {}, "brick"), &hull}).motion =
        slide({60, 180, 1}, {60, 180, 9}, 1000, one_s::kLoop);
    add("mine", "mine", {90, 180, 1}, {&quad("shell", {}, "stripes")});
    one_s::Node& carrier = group("carrier", {});
    carrier.motion = slide({}, {8, 0, 0}, 2000, one_s::kLoop);
    add("drifting box", "itemCube", {120, 180, 2}, {&carrier});
    const_cast<one_s::TrackObject*>(objects.back())->ordinal = 2;
  }

  one_s::Document document_;
  int squares_ = 0;
};

}  // namespace

Pixels patterned_pixels(std::uint8_t seed, std::uint8_t alpha) {
  Pixels pixels(8, 8);
  for (std::uint8_t i = 0; i < 64; ++i)
    pixels.texels[i] = {static_cast<std::uint8_t>(seed * 37), static_cast<std::uint8_t>(seed * 11 + i),
                        static_cast<std::uint8_t>(2 * i), alpha};
  return pixels;
}

fs::path put_odd_game(const TempDir& dir) {
  const auto put = [&](const std::string& name, const std::vector<NamedBytes>& files) {
    dir.put("odd/" + name, rho::write(name, 1, files));
  };
  const auto png = [](std::uint8_t seed, std::uint8_t alpha = 255) {
    return encode_png(patterned_pixels(seed, alpha));
  };
  const Bytes track = OddTrack().track();
  put("track_odd_R01.rho", {{"track.1s", track},
                            {"track_rvs.1s", track},
                            {"skydome.1s", OddTrack().lone_quad("sky")},
                            {"sky.png", png(1)},
                            {"xt_minimap.png", png(2)},
                            {"mural.dds", encode_dds(patterned_pixels(3), DdsFormat::dxt1)}});
  put("theme_odd.rho",
      {{"track.xml",
        to_bytes("<tracks><track folder='odd_R01' laps='2'/><track_rvs refId='odd_R01' laps='2'/></tracks>")},
       {"texture/asphalt.dds", encode_dds(patterned_pixels(4), DdsFormat::dxt1)},
       {"texture/stripes.png", png(5)},
       {"texture/brick.png", png(6)},
       {"texture/leaves.png", png(7)},
       {"texture/water.png", png(8, 128)},
       {"texture/logo@kr.png", png(9)},
       {"texture/logo@zz.png", png(10)},
       {"texture/unused.png", png(11)},
       {"texture/transparency.png", png(0, 0)}});
  put("item.rho", {{"itemCube/odd/zz/itemCube.1s", OddTrack().lone_quad("box")}, {"itemCube/odd/zz/box.png", png(12)}});
  return dir / "odd";
}

}  // namespace paddock::test
