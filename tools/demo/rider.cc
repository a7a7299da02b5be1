#include "demo/rider.h"

#include "demo/textures.h"
#include "demo/toon_part.h"
#include "paddock/images/codecs.h"
#include "paddock/passes/shapes.h"

namespace paddock::demo {
namespace {

enum Limb : std::uint8_t {
  kPelvis = 0,
  kChest = 3,
  kHead = 5,
  kLeftArm = 6,
  kRightArm = 11,
  kLeftLeg = 16,
  kRightLeg = 20,
  kBoneCount = 24
};

struct RestingBone {
  std::uint16_t parent;
  vec3 place;
};

/// Standing, with the arms down.
std::vector<RestingBone> resting_bones() {
  std::vector<RestingBone> bones;
  const auto add_chain = [&](std::uint16_t parent, float x, std::initializer_list<float> heights) {
    for (const float y : heights) parent = static_cast<std::uint16_t>(append(bones, {parent, {x, y, 0}}));
  };
  add_chain(one_s::kNoBone, 0, {0.44, 0.5, 0.58, 0.68, 0.78, 0.82});
  for (const float side : {1.0F, -1.0F}) add_chain(kChest, 0.21F * side, {0.77, 0.75, 0.56, 0.37, 0.33});
  for (const float side : {1.0F, -1.0F}) add_chain(kPelvis, 0.09F * side, {0.42, 0.24, 0.06, 0});
  return bones;
}

vec3 offset_of(const std::vector<RestingBone>& bones, std::size_t i) {
  return bones[i].place - (i == 0 ? vec3(0) : bones[bones[i].parent].place);
}

std::array<vec4, 3> moving_by(vec3 offset) {
  const vec3 v = to_z_up(offset);
  return {vec4(1, 0, 0, v.x), vec4(0, 1, 0, v.y), vec4(0, 0, 1, v.z)};
}

const one_s::ToonMesh& body_mesh(one_s::Document& document) {
  const std::vector<RestingBone> bones = resting_bones();
  Part part;
  std::vector<one_s::ToonMesh::Binding> bindings;
  // What has been added since the last call follows `upper` above that bone's joint with `lower`, and bends there.
  const auto bind = [&](std::uint16_t upper, std::uint16_t lower, float joint) {
    for (const vec3 position : std::span(part.shape().positions).subspan(bindings.size())) {
      const float share = glm::smoothstep(joint - 0.06F, joint + 0.06F, position.y);
      bindings.push_back({{upper, lower}, {share, 1 - share}});
    }
  };
  const auto add_limb = [&](std::uint16_t first, float radius) {
    const float half = (bones[first].place.y - bones[first + 2].place.y) / 2;
    const std::vector<vec2> outline{{0, -half},     {radius, -half}, {radius, -0.06},   {radius, 0},
                                    {radius, 0.06}, {radius, half},  {0, half + radius}};
    part.add(revolved_shape(outline, 8), {bones[first + 1].place}, kIvory);
    bind(first, first + 1, bones[first + 1].place.y);
    part.add(capsule_shape(1.35F * radius, 0), {bones[first + 2].place}, kRubber);
    bind(first + 2, one_s::kNoBone, -1);
  };
  part.add(capsule_shape(0.17F, 0.5F), {{0, 0.6, 0}}, kPaint);
  bind(kChest, kPelvis, 0.58F);
  for (const int arm : {kLeftArm, kRightArm}) add_limb(arm + 1, 0.045F);
  for (const int leg : {kLeftLeg, kRightLeg}) add_limb(leg, 0.055F);

  one_s::ToonMesh& mesh = toon_mesh_of(part.shape(), document);
  mesh.bindings = std::move(bindings);
  for (std::size_t i = 0; i < bones.size(); ++i)
    mesh.bones.push_back({moving_by(-bones[i].place), moving_by(offset_of(bones, i)), bones[i].parent, 1, 0});
  return mesh;
}

Bytes write_figure() {
  Model model;
  model.root().type = one_s::Class::ReCharacter;
  model.add_node(model.root(), "body", one_s::Class::ReToonSkinned).toon_mesh = &body_mesh(model.document());
  Primitive face;
  add_quad(face,
           {vec3(-0.13, 0.06, 0.215), vec3(0.13, 0.06, 0.215), vec3(0.13, 0.24, 0.215), vec3(-0.13, 0.24, 0.215)});
  model.add_node(model.root(), "face", one_s::Class::ReToonRigid).toon_mesh = &toon_mesh_of(face, model.document());
  Part helmet;
  helmet.add(capsule_shape(0.21F, 0), {{0, 0.16, 0}}, kPaint)
      .box({0, 0.15, 0.12}, {0.3, 0.22, 0.18}, kIvory)
      .box({0, 0.36, -0.03}, {0.05, 0.08, 0.3}, kIvory);
  model.add_node(model.root(), "head", one_s::Class::ReToonRigid).toon_mesh =
      &toon_mesh_of(helmet.shape(), model.document());
  return one_s::write(model.root());
}

using Turns = std::array<quat, kBoneCount>;

Turns no_turns() {
  Turns turns;
  turns.fill(quat(1, 0, 0, 0));
  return turns;
}

/// `lean` is 1 to the left.
Turns seated(float lean, float nod) {
  constexpr vec3 kSideways{1, 0, 0}, kForwards{0, 0, 1};
  Turns turns = no_turns();
  turns[1] = turned(-14 * lean, kForwards) * turned(4, kSideways);
  turns[kHead] = turned(25 * lean) * turned(nod, kSideways);
  for (const auto& [arm, side] : {std::pair(kLeftArm, 1.0F), {kRightArm, -1.0F}}) {
    turns[arm + 1] = turned(-14 * side) * turned(-62 + 12 * side * lean, kSideways);
    turns[arm + 2] = turned(-25, kSideways);
  }
  for (const int leg : {kLeftLeg, kRightLeg}) {
    turns[leg] = turned(-105, kSideways);
    turns[leg + 1] = turned(30, kSideways);
  }
  return turns;
}

/// It goes from one pose to the other and back, and blinks once.
Bytes write_clip(const Turns& first, const Turns& second, float pelvis_height) {
  constexpr std::uint32_t kLength = 2000;
  one_s::Document document;
  auto& clip = document.add_object<one_s::Sequence>(one_s::Class::CharSequence);
  clip.range.last = clip.length = kLength;
  const std::vector<RestingBone> bones = resting_bones();
  const auto stored = [](quat q) { return vec4(to_z_up({q.x, q.y, q.z}), q.w); };
  for (std::size_t i = 0; i < bones.size(); ++i) {
    auto& motion = document.add_object<one_s::Controller>(one_s::Class::PRSTontroller);
    motion.stop = kLength;
    motion.position =
        &document.add(one_s::KeyList{one_s::KeyKind::vector,
                                     one_s::kLinear,
                                     {{0, {to_z_up(i == 0 ? kUp * pelvis_height : offset_of(bones, i)), 0}}}});
    motion.rotation = &document.add(
        one_s::KeyList{one_s::KeyKind::rotation,
                       one_s::kLinear,
                       {{0, stored(first[i])}, {kLength / 2, stored(second[i])}, {kLength, stored(first[i])}}});
    clip.motions.push_back(&motion);
  }
  auto& face = document.add_object<one_s::Controller>(one_s::Class::IntTontroller);
  face.stop = kLength;
  face.keys = &document.add(
      one_s::KeyList{one_s::KeyKind::integer, one_s::kStep, {{0, vec4(0)}, {1500, vec4(1)}, {1650, vec4(0)}}});
  clip.face = &face;
  clip.pictures = {0, 1};
  return one_s::write(clip);
}

}  // namespace

std::vector<NamedBytes> rider_files() {
  const auto waving = [](float degrees) {
    Turns turns = no_turns();
    turns[kLeftArm + 1] = turned(12, {0, 0, 1});
    turns[kRightArm + 1] = turned(-110, {0, 0, 1});
    turns[kRightArm + 2] = turned(-degrees, {0, 0, 1});
    return turns;
  };
  return {{"model.1s", write_figure()},
          {"f00.1s", write_clip(waving(15), waving(65), 0.46F)},
          {"0.png", encode_png(Pixels(4, 4))},
          {"1.png", encode_png(toon_skin())},
          {"f00.png", encode_png(face_texture(false))},
          {"f01.png", encode_png(face_texture(true))}};
}

std::vector<NamedBytes> shared_clips() {
  const auto driving = [](float lean) { return write_clip(seated(lean, -3), seated(lean, 3), 0.12F); };
  return {{"f40.1s", driving(0)}, {"f41.1s", driving(1)}, {"f42.1s", driving(-1)}};
}

}  // namespace paddock::demo
