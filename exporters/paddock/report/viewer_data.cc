#include "paddock/report/viewer_data.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "paddock/audit/gates.h"
#include "paddock/images/codecs.h"
#include "paddock/io/byte_writer.h"
#include "paddock/io/compression.h"
#include "paddock/io/hash.h"
#include "paddock/report/html.h"
#include "paddock/report/report.h"
#include "paddock/report/route_gaps.h"
#include "paddock/text/palette.h"

namespace paddock::report {
namespace {

std::string base64_of(ByteView bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text((bytes.size() + 2) / 3 * 4, '=');
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - at);
    const std::size_t bits = bytes[at] << 16 | (count > 1 ? bytes[at + 1] << 8 : 0) | (count > 2 ? bytes[at + 2] : 0);
    for (std::size_t digit = 0; digit <= count; ++digit)
      text[at / 3 * 4 + digit] = kDigits[bits >> (18 - 6 * digit) & 63];
  }
  return text;
}

/// JSON in ASCII is JavaScript too, whatever a game's text holds.
Bytes script_of(const Json& value) { return to_bytes("paddockData(" + ascii_json_line(value) + ");\n"); }

template <class T>
ByteView bytes_of(const std::vector<T>& items) {
  return {reinterpret_cast<const std::uint8_t*>(items.data()), items.size() * sizeof(T)};
}

Json four_numbers(vec4 v) { return {tidy(v.x), tidy(v.y), tidy(v.z), tidy(v.w)}; }
Json place_of(std::string_view name, const Pose& pose) {
  return {{"name", name}, {"position", json_of(pose.position)}, {"forward", json_of(pose.forward)}};
}

Json verdict_json(const Verdict& verdict) {
  Json reasons = Json::array();
  for (const auto& [of, reason] : {std::pair("class", &verdict.why_class),
                                   {"solid", &verdict.why_solid},
                                   {"drawn", &verdict.why_drawn},
                                   {"role", &verdict.why_role}}) {
    if (!reason->rule.empty()) reasons.push_back({{"of", of}, {"rule", reason->rule}, {"guess", reason->guess}});
  }
  return {{"drawn", verdict.drawn},          {"tag", name_of(verdict.tag)},       {"role", name_of(verdict.role)},
          {"class", verdict.material_class}, {"water", verdict.is_water_sheet()}, {"reasons", reasons}};
}

/// The stretches of the main line that can be followed, each as the gates on it.
std::vector<std::vector<Index>> ride_along(const Course& course) {
  std::set<Index> before_gaps;
  for (const RouteGap& gap : gaps_in_main_line(course)) before_gaps.insert(gap.gate);
  std::vector<std::vector<Index>> stretches(1);
  for (const Index gate : main_line(course)) {
    // The way back from the finish of a single lap is only there to close the ring.
    if (gate != 0 && gate == course.finish && course.laps.value_or(1) == 1) break;
    if (!course.sections[gate].warps()) stretches.back().push_back(gate);
    if (before_gaps.contains(gate)) stretches.emplace_back();
  }
  return stretches;
}

class DataMaker {
 public:
  DataMaker(const ClassifiedScene& classified, const ClaimTexture& claim, std::vector<NamedBytes>& textures)
      : classified_(classified), scene_(classified.scene), claim_(claim), textures_(textures) {
    for (const char* list : {"nodes", "meshes", "materials", "primitives", "verdicts", "groups", "animations", "gates",
                             "ride", "grid", "markers", "rails", "colors"})
      json_[list] = Json::array();
  }

  Bytes make(const Census& census) {
    for (const Node& node : scene_.nodes) {
      const auto& [translation, rotation, scale] = node.transform;
      json_["nodes"].push_back({{"name", node.name},
                                {"parent", node.parent == kNoIndex ? Json() : Json(node.parent)},
                                {"translation", json_of(translation)},
                                {"rotation", four_numbers(as_vec4(rotation))},
                                {"scale", json_of(scale)},
                                {"dormant", node.dormant},
                                {"billboard", kBillboardNames.at(static_cast<std::size_t>(node.billboard))}});
    }
    for (const Mesh& mesh : scene_.meshes) add_mesh(mesh);
    for (const Material& material : scene_.materials) add_material(material);
    for (const FaceGroup& group : classified_.classification.groups) add_group(group, row_of(census, scene_, group));
    for (const Animation& animation : scene_.animations) add_animation(animation);
    add_surroundings();
    add_legend(census);
    json_["bytes"] = base64_of(deflate_tightly(bytes_.view(), 1));
    return script_of(json_);
  }

 private:
  /// Returns its offset, or null if it is empty.
  template <class T>
  Json store(const std::vector<T>& items) {
    if (items.empty()) return {};
    bytes_.bytes(bytes_of(items));
    return bytes_.size() - bytes_of(items).size();
  }

  Json image_key(const Image& image) {
    constexpr std::size_t kLargestLossless = std::size_t{64} * 64;
    const auto [known, is_new] = image_keys_.try_emplace(&image);
    if (!is_new) return known->second;
    const Pixels& pixels = image.pixels;
    known->second = fmt::format("{}-{}", hex_of(fast_hash(bytes_of(pixels.texels))), pixels.width);
    if (const std::string path = fmt::format("{}{}.js", kTextureFolder, known->second); claim_(path)) {
      const bool is_opaque = std::ranges::all_of(pixels.texels, [](Rgba texel) { return texel[3] == 255; });
      textures_.push_back(
          {path, script_of(base64_of(is_opaque && pixels.texels.size() > kLargestLossless ? encode_jpeg(pixels, 92)
                                                                                          : encode_png(pixels)))});
    }
    return known->second;
  }

  void add_mesh(const Mesh& mesh) {
    Json bones = Json::array();
    for (const Bone& bone : mesh.bones)
      bones.push_back({{"node", bone.node}, {"inverse_bind", store(std::vector{glm::mat4(bone.inverse_bind)})}});
    json_["meshes"].push_back(mesh.deforms() ? Json{{"bones", bones}, {"weights", mesh.weights}} : Json());
  }

  Json deformation_of(const Primitive& primitive, Index mesh) {
    if (!scene_.meshes[mesh].deforms()) return {};
    Json morphs = Json::array();
    for (const Morph& morph : primitive.morphs)
      morphs.push_back({{"positions", store(morph.positions)}, {"uvs", store(morph.uvs)}});
    return {{"mesh", mesh},
            {"positions", store(primitive.bind_positions.empty() ? primitive.positions : primitive.bind_positions)},
            {"influences", store(primitive.influences)},
            {"morphs", morphs}};
  }

  void add_material(const Material& m) {
    Json frames = Json::array();
    for (const ImagePtr& frame : m.frames) frames.push_back(frame ? image_key(*frame) : Json());
    const vec4 color(linear_to_srgb(m.color.r), linear_to_srgb(m.color.g), linear_to_srgb(m.color.b), m.color.a);
    json_["materials"].push_back(
        {{"name", m.name},
         {"id", json_or_null(m.id)},
         {"absent", m.absent},
         {"texture", m.texture},
         {"missing", m.texture_missing},
         {"image", m.image && !m.texture_missing ? image_key(*m.image) : Json()},
         {"frames", frames},
         {"uv",
          {tidy(m.uv.offset.x), tidy(m.uv.offset.y), tidy(m.uv.scale.x), tidy(m.uv.scale.y), tidy(m.uv.rotation)}},
         {"color", four_numbers(color)},
         {"blend", m.additive                         ? "add"
                   : m.alpha_mode == AlphaMode::blend ? "blend"
                   : m.alpha_mode == AlphaMode::mask  ? "mask"
                                                      : "opaque"},
         {"cutoff", tidy(m.alpha_cutoff)},
         {"two_sided", m.double_sided},
         {"lit", !m.unlit},
         {"wrap", {m.wrap_u, m.wrap_v}},
         {"nearest", m.nearest},
         {"surface", attribute_or_empty(m.attributes, "surface")}});
  }

  void add_group(const FaceGroup& group, std::size_t row) {
    if (group.faces.empty()) return;
    const Primitive& primitive = primitive_of(scene_, group);
    const auto [known, is_new] = primitives_.try_emplace(&primitive, primitives_.size());
    if (is_new) {
      json_["primitives"].push_back({{"material", primitive.material},
                                     {"vertices", primitive.positions.size()},
                                     {"positions", store(primitive.positions)},
                                     {"uvs", store(primitive.uvs)},
                                     {"colors", store(primitive.colors)},
                                     {"deformation", deformation_of(primitive, scene_.nodes[group.node].mesh)}});
    }
    Json verdict = verdict_json(group.verdict);
    const auto [same, is_first] = verdicts_.try_emplace(json_line(verdict), verdicts_.size());
    if (is_first) json_["verdicts"].push_back(std::move(verdict));
    std::vector<Face> faces;
    faces.reserve(group.faces.size());
    for (const Index face : group.faces) faces.push_back(primitive.faces[face]);
    const Material& material = material_of(scene_, group);
    json_["groups"].push_back(
        {{"node", group.node},
         {"primitive", known->second},
         {"verdict", same->second},
         {"row", row},
         {"faces", faces.size()},
         {"indices", store(faces)},
         {"stand_in", material.texture_missing
                          ? Json(css_color(stand_in_color(group.verdict.material_class, material.texture)))
                          : Json()}});
  }

  void add_animation(const Animation& animation) {
    Json channels = Json::array();
    for (const Channel& channel : animation.channels) {
      if (channel.times.empty()) continue;
      channels.push_back({{"target", channel.target},
                          {"morph", channel.morph},
                          {"path", channel.path},
                          {"step", channel.step},
                          {"keys", channel.times.size()},
                          {"times", store(channel.times)},
                          {"values", store(channel.values)}});
    }
    json_["animations"].push_back(
        {{"name", animation.name}, {"clip", animation.is_clip}, {"loops", animation.loops}, {"channels", channels}});
  }

  void add_surroundings() {
    for (const Marker& marker : scene_.markers) json_["markers"].push_back(place_of(marker.name, marker.pose));
    for (const Rail& rail : scene_.rails) {
      Json& line = json_["rails"].emplace_back();
      for (std::size_t i = 0; i < rail.points.size() + (rail.closed ? 1 : 0); ++i)
        line.push_back(json_of(rail.points[i % rail.points.size()]));
    }
    const std::optional<Fog>& fog = scene_.fog;
    json_["fog"] = fog ? Json{{"color", json_of(fog->color)},
                              {"mode", fog->mode},
                              {"start", fog->start},
                              {"end", fog->end},
                              {"density", fog->density}}
                       : Json();
    json_["gate_reach"] = 0;
    if (!scene_.course) return;
    std::vector<float> reaches;
    for (const Section& section : scene_.course->sections) {
      Json gate{{"label", gate_label(*scene_.course, reaches.size())},
                {"middle", json_of(middle_of_gate(section))},
                {"corners", Json::array()}};
      for (const Triangle& facet : section.gate) {
        for (const vec3 corner : facet) gate["corners"].push_back(json_of(corner));
      }
      for (const Pose& pose : section.line) gate["line"].push_back(json_of(pose.position));
      json_["gates"].push_back(std::move(gate));
      reaches.push_back(reach_of(section));
    }
    std::ranges::sort(reaches);
    json_["gate_reach"] = reaches.at(reaches.size() / 4);
    json_["ride"] = ride_along(*scene_.course);
    for (const Pose& slot : scene_.course->grid) json_["grid"].push_back(place_of("", slot));
  }

  void add_legend(const Census& census) {
    std::set<std::string> names(kBuiltInClasses.begin(), kBuiltInClasses.end());
    json_["classes"] = kBuiltInClasses;
    for (const CensusRow& row : census) names.insert(row.material_class);
    names.insert({"ground", "wall", "ceiling", "gate", "trigger", "marker", "template", "route", "start", "rail"});
    for (const std::string& name : names) json_["colors"].push_back(Json::array({name, css_color(name)}));
  }

  const ClassifiedScene& classified_;
  const Scene& scene_;
  const ClaimTexture& claim_;
  std::vector<NamedBytes>& textures_;
  Json json_;
  ByteWriter bytes_;
  std::map<const Image*, std::string> image_keys_;
  std::map<const Primitive*, std::size_t> primitives_;
  std::map<std::string, std::size_t> verdicts_;
};

}  // namespace

Bytes make_viewer_data(const ClassifiedScene& classified, const Census& census, const ClaimTexture& claim,
                       std::vector<NamedBytes>& textures) {
  return DataMaker(classified, claim, textures).make(census);
}

}  // namespace paddock::report
