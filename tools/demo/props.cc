#include "demo/props.h"

#include <fmt/core.h>

#include "demo/modelling.h"
#include "demo/sounds.h"
#include "demo/textures.h"
#include "paddock/formats/3ds/3ds.h"
#include "paddock/formats/cfl/cfl.h"
#include "paddock/images/codecs.h"
#include "paddock/passes/shapes.h"

namespace paddock::demo {
namespace {

tds::StoredMesh stored_mesh(const std::string& name, const Primitive& shape, const std::string& material, bool smooth) {
  tds::StoredMesh mesh{.name = name, .faces_by_material = {{material, {}}}};
  for (const vec3 position : shape.positions) mesh.points.push_back(to_z_up(position));
  for (const vec2 uv : shape.uvs) mesh.uvs.emplace_back(uv.x, 1 - uv.y);
  for (const Face& face : shape.faces) {
    mesh.faces_by_material[0].second.push_back(mesh.faces.size());
    std::ranges::copy(face, mesh.faces.emplace_back().corners.begin());
    mesh.smoothing.push_back(smooth ? 1 : 0);
  }
  return mesh;
}

/// A cup that turns on its plinth. The texture is named in capitals, as 3ds Max leaves it.
Bytes make_trophy() {
  const std::vector<vec2> outline{{0.5, 0.5}, {0.12, 0.66}, {0.12, 1.1}, {0.5, 1.35},
                                  {0.7, 1.8}, {0.72, 2.3},  {0.64, 2.3}, {0, 1.4}};
  Primitive plinth;
  add_shape(plinth, box_shape({1.8, 0.5, 1.8}), {{0, 0.25, 0}});
  const float quarter = glm::half_pi<float>();
  const vec3 axis(0, 0, 1);
  return tds::write({
      .materials = {{.name = "gold", .diffuse = {1, 0.78, 0.2}}, {.name = "plaque", .diffuse_map = {"TROPHY.PNG"}}},
      .meshes = {stored_mesh("plinth", plinth, "plaque", false),
                 stored_mesh("cup", revolved_shape(outline, 10), "gold", true)},
      .nodes = {{.id = 0, .name = "plinth", .position = {{}}},
                {.id = 1,
                 .parent = 0,
                 .name = "cup",
                 .rotation = {{0, axis}, {30, axis, quarter}, {120, axis, 3 * quarter}}}},
  });
}

class Figure {
 public:
  /// `shape` is 1 for a box, 2 for a tube and 3 for a ball. Returns the body's id.
  int body(const std::string& name, int shape, vec3 centre, vec3 size, float mass) {
    bodies_ += fmt::format(
        "<Body>{0}<BoxDimensions><X>{1}</X><Y>{2}</Y><Z>{3}</Z></BoxDimensions><TubeLength>{6}</TubeLength>"
        "<TubeDiameter>{1}</TubeDiameter><BallDiameter>{1}</BallDiameter><Shape>{4}</Shape><Mass>{5}</Mass></Body>\r\n",
        head(name, centre, 0), size.x, size.y, size.z, shape, mass, std::max(size.z - size.x, 0.0F));
    return id_;
  }

  /// A hinge about the figure's sideways axis if `bend` is given, and else a ball joint.
  void joint(const std::string& name, int first, int second, vec3 anchor, std::optional<vec2> bend = {}) {
    (bend ? hinges_ : balls_) += fmt::format(
        "<{0}>{1}<Body1>{2}</Body1><Body2>{3}</Body2><LoStopValue>{4}</LoStopValue><HiStopValue>{5}</HiStopValue>"
        "<LoStopFlag>{6:d}</LoStopFlag><HiStopFlag>{6:d}</HiStopFlag></{0}>\r\n",
        bend ? "RevoluteJoint" : "SphericalJoint", head(name, anchor, 90), first, second, bend ? bend->x : 0,
        bend ? bend->y : 0, bend.has_value());
  }

  std::string xml() const {
    return fmt::format(
        "<Model "
        "FileVersion=\"1\">\r\n<Gravity>10</Gravity>\r\n<Bodies>\r\n{}</Bodies>\r\n<RevoluteJoints>\r\n{}</"
        "RevoluteJoints>\r\n"
        "<SphericalJoints>\r\n{}</SphericalJoints>\r\n</Model>\r\n",
        bodies_, hinges_, balls_);
  }

 private:
  std::string head(const std::string& name, vec3 place, int roll) {
    return fmt::format(
        "<ID>{}</ID><Name>{}</Name><Position><X>{}</X><Y>{}</Y><Z>{}</Z></Position><Rotation><Y>0</Y><P>0</P><R>{}</"
        "R></Rotation>",
        ++id_, name, place.x, place.y, place.z, roll);
  }

  std::string bodies_, hinges_, balls_;
  int id_ = 0;
};

Bytes make_marshal() {
  Figure figure;
  const int chest = figure.body("chest", 1, {0, 0, 1.2}, {0.44, 0.24, 0.6}, 32);
  figure.joint("neck", figure.body("head", 3, {0, 0, 1.66}, vec3(0.28), 5), chest, {0, 0, 1.52});
  for (const float side : {-1.0F, 1.0F}) {
    const std::string which = side < 0 ? "left " : "right ";
    figure.joint(which + "shoulder", figure.body(which + "arm", 2, {0.3F * side, 0, 1.16}, {0.12, 0.12, 0.64}, 4),
                 chest, {0.28F * side, 0, 1.44});
    const int thigh = figure.body(which + "thigh", 2, {0.12F * side, 0, 0.68}, {0.18, 0.18, 0.48}, 8);
    figure.joint(which + "hip", thigh, chest, {0.12F * side, 0, 0.9});
    figure.joint(which + "knee", figure.body(which + "shin", 2, {0.12F * side, 0, 0.23}, {0.14, 0.14, 0.46}, 4), thigh,
                 {0.12F * side, 0, 0.45}, vec2(0, 140));
  }
  return to_bytes(figure.xml());
}

}  // namespace

std::vector<NamedBytes> make_props() {
  return {{"props/trophy.3ds", make_trophy()},
          {"props/textures/trophy.png", encode_png(sign_texture("CUP", {60, 40, 30, 255}, {255, 210, 63, 255}))},
          {"props/crew.cfl",
           cfl::write(std::array{
               NamedBytes{"data\\marshal.jm", make_marshal()}, NamedBytes{"data\\phead1.wav", thud(320, 0.2)},
               NamedBytes{"data\\tbody1.wav", thud(100, 0.3)}, NamedBytes{"data\\plimb1.wav", thud(200, 0.6)}})}};
}

}  // namespace paddock::demo
