#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "paddock/classify/census.h"
#include "paddock/classify/classify.h"
#include "paddock/images/codecs.h"
#include "paddock/images/image_file.h"
#include "paddock/pack/pack_writer.h"
#include "paddock/report/html.h"
#include "paddock/report/map_overlay.h"
#include "paddock/report/report.h"
#include "paddock/report/route_gaps.h"
#include "paddock/report/viewer_data.h"
#include "paddock/scene/runtime_types.h"
#include "paddock/text/uri.h"

namespace paddock::report {
namespace {

constexpr std::uint32_t kCardWidth = 480, kCardHeight = 270;
constexpr int kCardQuality = 88;

/// From one scene's page.
std::string link_to(const std::string& page, std::string_view suffix) {
  return uri_of(stem_of_page(page).substr(page.rfind('/') + 1).append(suffix));
}

/// Missing textures have a list of their own, as they would bury the rest.
std::vector<Finding> findings_about_geometry(const ClassifiedScene& classified) {
  std::vector<Finding> findings = audit(classified);
  std::erase_if(findings, [](const Finding& finding) { return finding.kind == "missing_texture"; });
  return findings;
}

class PageMaker {
 public:
  PageMaker(const ClassifiedScene& classified, const PageOptions& options)
      : classified_(classified),
        scene_(classified.scene),
        options_(options),
        census_(take_census(classified)),
        totals_(totals_of(census_)),
        findings_(findings_about_geometry(classified)),
        missing_(missing_textures(classified)),
        page_{{{options.path, {}}}} {}

  ScenePage make() {
    const Bytes bytes = make_pack({&classified_, 1}, {.max_texture = 512});
    const pdk::Pack pack = pdk::Pack::open_memory(bytes.data(), bytes.size());
    const pdk::Scene packed = pack.scene(0);
    // Where there is a 3D view, this only stands in for it while that loads.
    const Pixels view = draw_view(pack, packed, {.is_smooth = !options_.claim_texture});
    add_file(".card.jpg", encode_jpeg(shrink(view, kCardWidth), kCardQuality));
    values_ = {{"title", scene_.menu.title.empty() ? scene_.id : scene_.menu.title},
               {"id", scene_.menu.title.empty() ? "" : scene_.id},
               {"format", scene_.format},
               {"rules", classified_.classification.rule_set},
               {"damage", options_.damage},
               {"script", options_.script},
               {"view", add_file(".view.jpg", encode_jpeg(view, 90))}};
    if (options_.claim_texture && totals_.faces > 0) {
      values_["viewer"] = {{"scene", add_file(kDataSuffix, make_viewer_data(classified_, census_,
                                                                            options_.claim_texture, page_.textures))},
                           {"sky", options_.sky_path.empty() ? "" : link_to(options_.sky_path, kDataSuffix)}};
    }
    add_figures();
    add_maps(packed);
    add_findings();
    add_census();
    add_list("Missing textures", missing_);
    add_list("Notes from reading", options_.warnings);
    if (scene_.kart) add_table("Kart parameters", scene_.kart->parameters);
    add_bodies();
    add_table("Attributes", scene_.attributes);
    page_.files[0].bytes = render_page(Page::scene, std::move(values_));
    add_file(kCardSuffix, to_bytes(json_line(card())));
    return std::move(page_);
  }

 private:
  /// Returns the link to it from the page.
  std::string add_file(std::string_view suffix, Bytes bytes) {
    page_.files.push_back({stem_of_page(options_.path).append(suffix), std::move(bytes)});
    return link_to(options_.path, suffix);
  }

  Json card() const {
    std::vector<std::string> summary{scene_.format, count_of(totals_.faces, "face")};
    if (totals_.collision() > 0) summary.push_back(with_commas(totals_.collision()) + " solid");
    if (scene_.course) summary.push_back(count_of(scene_.course->sections.size(), "gate"));
    if (!missing_.empty()) summary.push_back(count_of(missing_.size(), "missing texture"));
    const std::size_t warnings = std::ranges::count(findings_, Severity::warning, &Finding::severity);
    std::set<std::string> classes, textures, materials;
    for (const CensusRow& row : census_) {
      classes.insert(row.material_class);
      textures.insert(row.texture);
      if (row.material != row.texture) materials.insert(row.material);
    }
    return {{"name", scene_.menu.title},
            {"summary", join(summary, " · ")},
            {"has_collision", totals_.collision() > 0},
            {"badge", !options_.damage.empty() ? "damaged"
                      : totals_.faces == 0     ? "no faces"
                      : warnings > 0           ? count_of(warnings, "warning")
                                               : ""},
            {"terms",
             {{"title", {scene_.menu.title}},
              {"theme", {scene_.menu.theme}},
              {"mode", {scene_.menu.mode}},
              {"format", {scene_.format}},
              {"class", classes},
              {"texture", textures},
              {"material", materials}}}};
  }

  void add_figures() {
    const auto add = [&](std::string_view name, const std::string& value) {
      values_["figures"].push_back({{"name", name}, {"value", value}});
    };
    if (!scene_.menu.theme.empty()) add("Theme", scene_.menu.theme);
    if (!scene_.menu.mode.empty()) add("Mode", scene_.menu.mode);
    if (scene_.menu.difficulty) add("Difficulty", std::to_string(*scene_.menu.difficulty));
    add("Faces", with_commas(totals_.faces));
    add("Drawn", with_commas(totals_.drawn));
    add("Solid", with_commas(totals_.collision()));
    if (scene_.course) {
      add("Gates", with_commas(scene_.course->sections.size()));
      add(scene_.course->route_guessed ? "Length (route guessed)" : "Length",
          measure_text(main_line_length(*scene_.course)));
      const std::vector<RouteGap> gaps = gaps_in_main_line(*scene_.course);
      double skipped = 0;
      for (const RouteGap& gap : gaps) skipped += gap.length;
      if (!gaps.empty()) add("Gaps, not in the length", fmt::format("{} ({})", gaps.size(), measure_text(skipped)));
      if (scene_.course->laps) add("Laps", std::to_string(*scene_.course->laps));
    }
    if (scene_.kart)
      add("Width × length", fmt::format("{:.2f} × {:.2f}", 2 * scene_.kart->half_width, 2 * scene_.kart->half_length));
    if (!scene_.markers.empty()) add("Markers", with_commas(scene_.markers.size()));
    if (!scene_.rails.empty()) add("Rails", with_commas(scene_.rails.size()));
    add("Findings", with_commas(findings_.size()));
  }

  void add_maps(const pdk_scene* packed) {
    Bounds bounds;
    std::set<std::string> classes, tags;
    for (std::uint32_t i = 0; i < pdk_count(packed, PDK_TRIANGLES); ++i) {
      for (const pdk_vec3 corner : pdk_triangle_at(packed, i)->corners) bounds.add(from_pdk(corner));
    }
    if (bounds.empty()) return;
    for (const FaceGroup& group : classified_.classification.groups) {
      const Verdict& verdict = group.verdict;
      if (verdict.tag == Tag::none && !verdict.is_water_sheet()) continue;
      classes.insert(verdict.material_class);
      tags.emplace(verdict.tag == Tag::none ? "water" : name_of(verdict.tag));
    }
    const MapFrame frame(bounds);
    values_.update({{"has_maps", true}, {"size", kMapSize}, {"pins", pins_overlay(findings_, frame)}});
    if (scene_.course) values_["course"] = course_overlay(*scene_.course, frame);
    for (const bool by_class : {false, true}) {
      Json map{{"title", by_class ? "By material class" : "By collision tag"},
               {"is_first", !by_class},
               {"picture",
                add_file(by_class ? ".classes.png" : ".tags.png", encode_png(draw_map(packed, frame, by_class)))}};
      for (const std::string& name : by_class ? classes : tags) map["legend"].push_back(chip(name));
      for (const char* name : {"route", "gate", "start"}) {
        if (scene_.course) map["legend"].push_back(chip(name));
      }
      values_["maps"].push_back(std::move(map));
    }
  }

  void add_findings() {
    const auto text = [](float value) { return fmt::format("{:.1f}", value); };
    for (const Finding& finding : findings_) {
      Json& rows = values_["findings"]["rows"];
      rows.push_back({{"number", rows.size() + 1},
                      {"severity", name_of(finding.severity)},
                      {"message", finding.message},
                      {"place", json_line(json_of(finding.position))},
                      {"x", text(finding.position.x)},
                      {"y", text(finding.position.y)},
                      {"z", text(finding.position.z)}});
    }
  }

  void add_census() {
    std::vector<const Image*> images;
    std::map<std::pair<std::string, std::optional<std::int32_t>>, std::size_t> thumbnail_of;
    for (const Material& material : scene_.materials) {
      if (material.image && thumbnail_of.try_emplace({material.texture, material.texture_id}, images.size()).second)
        images.push_back(material.image.get());
    }
    if (!images.empty())
      values_["sheet"] = add_file(".textures.jpg", encode_jpeg(draw_thumbnails(images), kCardQuality));
    for (const CensusRow& row : census_) {
      Json cells{{"index", &row - census_.data()},
                 {"class", chip(row.material_class)},
                 {"tag", row.tag == Tag::none ? Json() : chip(name_of(row.tag))},
                 {"material", row.material.empty() ? "(none)" : row.material},
                 {"material_id", json_or_null(row.material_id)},
                 {"texture", row.texture},
                 {"state", row.role != Role::none ? name_of(row.role)
                           : row.drawn            ? "drawn"
                                                  : "hidden"},
                 {"faces", row.faces},
                 {"faces_text", with_commas(row.faces)},
                 {"area", row.area},
                 {"is_guessed", std::ranges::any_of(row.reasons, &Reason::guess)},
                 {"is_unclassified", row.material_class == kUnclassified},
                 {"area_text", measure_text(row.area)}};
      if (const auto place = thumbnail_of.find({row.texture, row.texture_id}); place != thumbnail_of.end())
        cells["thumbnail"] = {{"x", place->second % kThumbnailsAcross}, {"y", place->second / kThumbnailsAcross}};
      for (const Reason& reason : row.reasons)
        cells["reasons"].push_back({{"rule", reason.rule}, {"guess", reason.guess}});
      values_["census"]["rows"].push_back(std::move(cells));
    }
  }

  void add_bodies() {
    Attributes bodies, joints;
    for (const Body& body : scene_.bodies) {
      const std::string shape = body.shape == BodyShape::box ? fmt::format("box of {:.3g} × {:.3g} × {:.3g}",
                                                                           body.size.x, body.size.y, body.size.z)
                                                             : fmt::format("sphere of {:.3g}", body.size.x);
      bodies.emplace_back(scene_.nodes[body.node].name, fmt::format("{}, mass {:.3g}", shape, body.mass));
    }
    for (const Joint& joint : scene_.joints) {
      std::string text = fmt::format("{} between {} and {}", joint.kind == JointKind::hinge ? "hinge" : "ball",
                                     scene_.nodes[joint.node1].name, scene_.nodes[joint.node2].name);
      if (joint.low_limit) text += fmt::format(", from {:.0f}°", *joint.low_limit);
      if (joint.high_limit) text += fmt::format(", up to {:.0f}°", *joint.high_limit);
      joints.emplace_back(joint.name, text);
    }
    add_table("Bodies", bodies);
    add_table("Joints", joints);
  }

  void add_list(std::string_view heading, std::span<const std::string> items) {
    if (!items.empty()) values_["lists"].push_back({{"heading", heading}, {"items", items}});
  }

  void add_table(std::string_view heading, const Attributes& attributes) {
    Json table{{"heading", heading}};
    for (const auto& [name, value] : attributes) table["rows"].push_back({{"name", name}, {"value", value}});
    if (!attributes.empty()) values_["tables"].push_back(std::move(table));
  }

  const ClassifiedScene& classified_;
  const Scene& scene_;
  const PageOptions& options_;
  Census census_;
  CensusTotals totals_;
  std::vector<Finding> findings_;
  std::vector<std::string> missing_;
  ScenePage page_;
  Json values_;
};

}  // namespace

std::vector<std::string> page_path(const std::string& id) {
  // Short enough to leave room for the pictures' suffixes.
  return {"scenes", repair_utf8(join(split(id, '/'), "-").substr(0, 150)) + ".html"};
}

Bytes make_card(const ClassifiedScene& classified) {
  const Bytes bytes = make_pack({&classified, 1});
  const pdk::Pack pack = pdk::Pack::open_memory(bytes.data(), bytes.size());
  return encode_jpeg(draw_view(pack, pack.scene(0), {kCardWidth, kCardHeight}), kCardQuality);
}

ScenePage make_scene_page(const ClassifiedScene& classified, const PageOptions& options) {
  return PageMaker(classified, options).make();
}

}  // namespace paddock::report
