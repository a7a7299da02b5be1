#include "paddock/formats/omt/shape.h"

#include "paddock/formats/omt/database.h"

namespace paddock::omt {
namespace {

vec3 read_color16(Cursor& in) { return vec3{in.u16("red"), in.u16("green"), in.u16("blue")} / 65535.0F; }

vec4 read_alpha_first(Cursor& in) {
  const float alpha = in.f32("alpha");
  return {in.f32x3("a colour"), alpha};
}

void read_old_material(Cursor& in, StoredMaterial& material) {
  enum Kind : std::uint16_t { kFlatKind, kLitKind, kTexturedKind };
  const std::uint16_t kind = in.u16("kind");
  if (kind > kTexturedKind) return;
  const float opacity = 1 - in.f32("transparency");
  in.skip(2, "the fog flag");
  if (kind != kFlatKind) material.emission = read_color16(in);
  material.diffuse = {read_color16(in), opacity};
  if (kind == kFlatKind) return;
  in.skip(6, "specular colour");
  material.ambient = read_color16(in);
  material.smooth = read_bool(in, "the smoothing flag");
  material.light_mode = kLit;
  if (kind == kLitKind) return;
  if (!read_bool(in, "the lighting flag")) {
    material.light_mode = kUnlit;
    material.diffuse = {1, 1, 1, opacity};
  }
  if (in.u16("the texture's source") == 1) material.canvas = read_link(in, kCanvasType);
}

void read_new_material(Cursor& in, StoredMaterial& material) {
  constexpr std::uint16_t kZero = 0;
  constexpr std::uint16_t kOne = 1;
  in.skip(2, "fill mode");
  material.smooth = in.u16("shading") != 0;
  material.light_mode = in.u16("light mode");
  const std::uint16_t source = in.u16("source factor");
  const std::uint16_t destination = in.u16("destination factor");
  material.blended = source != kOne || destination != kZero;
  material.additive = destination == kOne;
  material.emission = read_alpha_first(in);
  material.ambient = read_alpha_first(in);
  material.diffuse = read_alpha_first(in);
  in.skip(20, "specular colour and shininess");
  material.no_collision = (in.u16("flags") & 4) != 0;
  material.canvas = read_link(in, kCanvasType);
  if (material.version < 3) return;
  material.clamped = in.u16("addressing") == 0;
  material.texture_replaces_colour = in.u16("colour operation") == 0;
}

Polygon read_old_polygon(Cursor& in, std::uint32_t version) {
  Polygon polygon{.two_sided = read_bool(in, "the two-sided flag")};
  in.skip(version == 0 ? 10 : 18, "a polygon's sorting");
  const std::size_t count = in.u16("corner count");
  Cursor corners = in.take(count * (version == 2 ? 16 : 12), "corners");
  polygon.corners.resize(count);
  for (Corner& corner : polygon.corners) {
    corner.vertex = corners.u32("vertex");
    corner.uv = corners.f32x2("texture coordinates");
    corner.normal = version == 2 ? corners.u32("normal") : corner.vertex;
  }
  in.skip(12, "a face normal");
  if (read_bool(in, "the link flag")) polygon.material = read_link(in, kMaterialType);
  return polygon;
}

Polygon read_new_polygon(Cursor& in, std::uint32_t version) {
  const std::uint16_t flags = in.u16("a polygon's flags");
  Polygon polygon{.two_sided = (flags & 2) != 0, .hidden = (flags & 4) != 0};
  in.skip(4, "a user id");
  polygon.corners.resize(in.count(20, "corner count"));
  for (Corner& corner : polygon.corners) {
    corner = {in.u32("vertex"), in.u32("normal"), in.u32("colour"), in.f32x2("texture coordinates")};
    if (version == 5) in.skip(8 * in.count(8, "extra coordinates"), "extra coordinates");
  }
  in.skip(12, "a face normal");
  polygon.material = read_link(in, kMaterialType);
  if (version == 5) in.skip(4, "a set of passes");
  return polygon;
}

std::vector<vec3> read_vectors(Cursor& in, std::string_view what) {
  std::vector<vec3> vectors(in.count(12, what));
  for (vec3& vector : vectors) vector = in.f32x3(what);
  return vectors;
}

}  // namespace

std::vector<MorphSequence> read_morph(ByteView bytes, std::string_view label) {
  constexpr float kUsualSeconds = 0.1F;
  Cursor in = chunk_cursor(label, bytes);
  if (const std::int32_t version = in.i32("version"); version != 0)
    throw FormatError(label, 0, fmt::format("morph version {} is not supported; 0 is", version));
  std::vector<MorphSequence> sequences(in.count(4, "sequence count"));
  for (MorphSequence& sequence : sequences) {
    sequence.resize(in.count(36, "frame count"));
    for (MorphFrame& frame : sequence) {
      const vec3 offset = in.f32x3("a frame's offset");
      in.skip(4, "updates per frame");
      const float milliseconds = in.f32("a frame's time"), rate = in.f32("frames per second");
      frame.seconds = milliseconds >= 1 && milliseconds < 1e7F ? milliseconds / 1000
                      : rate >= 1e-3F && rate <= 1000          ? 1 / rate
                                                               : kUsualSeconds;
      frame.vertices = read_vectors(in, "vertices");
      for (vec3& vertex : frame.vertices) vertex += offset;
      frame.normals = read_vectors(in, "normals");
      frame.has_colors = !in.bytes(16 * in.count(16, "colours"), "colours").empty();
    }
  }
  return sequences;
}

StoredMaterial read_material(ByteView bytes, std::string_view label) {
  Cursor in = chunk_cursor(label, bytes);
  StoredMaterial material{in.u16("version")};
  if (material.version > 3)
    throw FormatError(label, 0, fmt::format("material version {} is not supported; 0 to 3 are", material.version));
  if (material.version < 2) {
    read_old_material(in, material);
  } else {
    read_new_material(in, material);
  }
  return material;
}

Shape read_shape(ByteView bytes, std::string_view label) {
  Cursor in = chunk_cursor(label, bytes);
  in.expect("3DSP", "a binary shape");
  Shape shape{in.u32("version")};
  if (shape.version > 5)
    throw FormatError(label, 4, fmt::format("shape version {} is not supported; 0 to 5 are", shape.version));
  in.skip(shape.version == 1 || shape.version == 2 ? 38 : 32, "bounding spheres");
  shape.vertices = read_vectors(in, "vertices");
  for (std::size_t left = in.count(24, "polygon count"); left > 0; --left) {
    shape.polygons.push_back(shape.version < 3 ? read_old_polygon(in, shape.version)
                                               : read_new_polygon(in, shape.version));
  }
  // A shape may end before any of these.
  if (!in.at_end()) in.skip(16 * in.count(16, "collision spheres"), "collision spheres");
  if (!in.at_end()) shape.normals = read_vectors(in, "normals");
  if (!in.at_end() && shape.version >= 3) shape.colors.resize(in.count(16, "colours"));
  for (vec4& color : shape.colors) color = vec4{in.f32x3("a colour"), in.f32("alpha")};
  if (!in.at_end() && shape.version >= 4) in.skip(2, "flags");
  if (!in.at_end() && shape.version == 5) shape.has_extra_passes = in.count(4, "sets of passes") > 0;
  return shape;
}

}  // namespace paddock::omt
