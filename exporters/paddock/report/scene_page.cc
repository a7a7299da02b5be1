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
#include "paddock/scene/runtime_types.h"
#include "paddock/text/uri.h"

namespace paddock::report {
namespace {

std::string cell(std::string_view html) { return fmt::format("<td>{}</td>", html); }
std::string number_cell(double value, std::string_view text) {
  return fmt::format(R"(<td class="number" data-value="{}">{}</td>)", value, text);
}

/// A title that starts with # is that of a column of numbers.
std::string table(std::string_view title, std::initializer_list<std::string_view> columns, const std::string& rows) {
  if (rows.empty()) return "";
  std::string head;
  for (const std::string_view column : columns) {
    head += column.starts_with('#') ? fmt::format(R"(<th class="number"><button>{}</button></th>)", column.substr(1))
                                    : fmt::format("<th><button>{}</button></th>", column);
  }
  return fmt::format(
      "<h2>{}</h2>\n<div class=\"panel\"><table><thead><tr>{}</tr></thead><tbody>\n{}</tbody></table></div>\n", title,
      head, rows);
}

std::string attributes_table(std::string_view title, const Attributes& attributes) {
  std::string rows;
  for (const auto& [name, value] : attributes)
    rows += fmt::format("<tr>{}{}</tr>\n", cell(escaped(name)), cell(escaped(value)));
  return table(title, {"Name", "Value"}, rows);
}

class PageMaker {
 public:
  PageMaker(const ClassifiedScene& classified, const std::string& path)
      : classified_(classified),
        scene_(classified.scene),
        census_(take_census(classified)),
        totals_(totals_of(census_)),
        findings_(audit(classified)),
        stem_(path.substr(0, path.rfind('.'))),
        page_{.card = {.id = scene_.id, .page = path}, .files = {{path, {}}}} {}

  ScenePage make(std::span<const std::string> warnings) {
    const Bytes bytes = make_pack({&classified_, 1}, {.max_texture = 512});
    const pdk::Pack pack = pdk::Pack::open_memory(bytes.data(), bytes.size());
    const pdk::Scene packed = pack.scene(0);
    const Pixels view = draw_view(pack, packed);
    add_file(".card.jpg", encode_jpeg(shrink(view, 480), 88));
    fill_card();

    std::string body = fmt::format("<header><h1>{}</h1><p>{} · rules: {}</p></header>\n{}", escaped(scene_.id),
                                   escaped(scene_.format), escaped(classified_.classification.rule_set), figures());
    body += fmt::format(R"(<img class="view" src="{}" alt="A textured view" width="1280" height="720">)"
                        "\n",
                        add_file(".view.jpg", encode_jpeg(view, 90)));
    body += maps(packed);
    body += findings_table();
    body += census_table();
    body +=
        list_section("Missing textures", missing_textures(classified_)) + list_section("Notes from reading", warnings);
    if (scene_.kart) body += attributes_table("Kart parameters", scene_.kart->parameters);
    body += attributes_table("Attributes", scene_.attributes);
    page_.files[0].bytes = html_page(scene_.id, "../", body);
    return std::move(page_);
  }

 private:
  /// Returns the link to it from the page.
  std::string add_file(const std::string& suffix, Bytes bytes) {
    page_.files.push_back({stem_ + suffix, std::move(bytes)});
    return uri_of(stem_.substr(stem_.rfind('/') + 1) + suffix);
  }

  void fill_card() {
    Card& card = page_.card;
    card.picture = page_.files.back().path;
    card.has_collision = totals_.collision() > 0;
    card.warnings = std::ranges::count(findings_, Severity::warning, &Finding::severity);
    card.summary = count_of(totals_.faces, "face");
    if (card.has_collision) card.summary += fmt::format(" · {} solid", with_commas(totals_.collision()));
    if (scene_.course) card.summary += " · " + count_of(scene_.course->sections.size(), "gate");
    std::set<std::string> words{scene_.id, scene_.format};
    for (const CensusRow& row : census_) words.insert({row.material_class, row.texture});
    for (const std::string& word : words) card.keywords += word + " ";
  }

  std::string figures() const {
    std::string html;
    const auto add = [&](std::string_view name, const std::string& value) {
      html += fmt::format("<div><dt>{}</dt><dd>{}</dd></div>", name, value);
    };
    add("Faces", with_commas(totals_.faces));
    add("Drawn", with_commas(totals_.drawn));
    add("Solid", with_commas(totals_.collision()));
    if (scene_.course) {
      add("Gates", with_commas(scene_.course->sections.size()));
      add(scene_.course->route_guessed ? "Length (route guessed)" : "Length",
          measure_text(main_line_length(*scene_.course)));
      if (scene_.course->laps) add("Laps", std::to_string(*scene_.course->laps));
    }
    if (scene_.kart)
      add("Width × length", fmt::format("{:.2f} × {:.2f}", 2 * scene_.kart->half_width, 2 * scene_.kart->half_length));
    if (!scene_.markers.empty()) add("Markers", with_commas(scene_.markers.size()));
    add("Findings", with_commas(findings_.size()));
    return "<dl>" + html + "</dl>\n";
  }

  std::string maps(const pdk_scene* packed) {
    Bounds bounds;
    std::set<std::string> classes, tags;
    for (std::uint32_t i = 0; i < pdk_count(packed, PDK_TRIANGLES); ++i) {
      for (const pdk_vec3 corner : pdk_triangle_at(packed, i)->corners) bounds.add(from_pdk(corner));
    }
    if (bounds.empty()) return "";
    for (const FaceGroup& group : classified_.classification.groups) {
      const Verdict& verdict = group.verdict;
      if (verdict.tag == Tag::none && !verdict.is_water_sheet()) continue;
      classes.insert(verdict.material_class);
      tags.emplace(verdict.tag == Tag::none ? "water" : name_of(verdict.tag));
    }
    const MapFrame frame(bounds);
    const std::string overlay = map_overlay(scene_, findings_, frame);
    const auto figure = [&](std::string_view title, const std::string& suffix, const std::set<std::string>& names,
                            bool by_class) {
      std::string legend;
      for (const std::string& name : names) legend += chip(name);
      if (scene_.course) legend += "<br>" + chip("route") + chip("gate") + chip("start");
      return fmt::format(
          R"(<figure><h2>{0}</h2><div class="map"><img src="{1}" alt="Map: {0}" width="{2}" height="{2}">{3}</div><figcaption>{4}</figcaption></figure>)"
          "\n",
          title, add_file(suffix, encode_png(draw_map(packed, frame, by_class))), kMapSize, overlay, legend);
    };
    const std::string by_tag = figure("By collision tag", ".tags.png", tags, false);
    return "<div class=\"maps\">" + by_tag + figure("By material class", ".classes.png", classes, true) + "</div>\n";
  }

  std::string findings_table() const {
    std::string rows;
    for (std::size_t number = 1; const Finding& finding : findings_) {
      rows += fmt::format(
          R"(<tr id="finding-{0}">{1}<td class="{2}">{2}</td>{3}<td>{4:.1f}, {5:.1f}, {6:.1f}</td></tr>)"
          "\n",
          number, number_cell(static_cast<double>(number), std::to_string(number)), name_of(finding.severity),
          cell(escaped(finding.message)), finding.position.x, finding.position.y, finding.position.z);
      ++number;
    }
    return table("Findings", {"#Pin", "Severity", "Finding", "x, y, z"}, rows);
  }

  static std::string rules_of(const CensusRow& row) {
    std::vector<std::string> rules;
    for (const Reason& reason : row.reasons) {
      if (!reason.rule.empty()) rules.push_back(escaped(reason.rule) + (reason.guess ? " <small>guess</small>" : ""));
    }
    return rules.empty() ? "<small>the file, or the default</small>" : join(rules, ", ");
  }

  std::string census_table() {
    std::vector<const Image*> images;
    std::map<std::pair<std::string, std::optional<std::int32_t>>, std::size_t> thumbnail_of;
    for (const Material& material : scene_.materials) {
      if (material.image && thumbnail_of.try_emplace({material.texture, material.texture_id}, images.size()).second)
        images.push_back(material.image.get());
    }
    const std::string sheet = images.empty() ? "" : add_file(".textures.png", encode_png(draw_thumbnails(images)));
    std::string rows;
    for (const CensusRow& row : census_) {
      std::string texture = escaped(row.texture);
      if (const auto place = thumbnail_of.find({row.texture, row.texture_id}); place != thumbnail_of.end()) {
        texture.insert(0, fmt::format(R"(<i class="thumbnail" style="background-image:url({});--x:{};--y:{}"></i>)",
                                      sheet, place->second % kThumbnailsAcross, place->second / kThumbnailsAcross));
      }
      const std::string state = row.role != Role::none ? std::string(name_of(row.role))
                                : row.drawn            ? "drawn"
                                                       : "hidden";
      rows += fmt::format(
          "<tr>{}{}{}{}{}{}{}{}</tr>\n", cell(texture),
          cell(escaped(row.material) + (row.material_id ? fmt::format(" <small>#{}</small>", *row.material_id) : "")),
          cell(chip(row.material_class)), cell(row.tag == Tag::none ? "" : chip(name_of(row.tag))), cell(state),
          number_cell(static_cast<double>(row.faces), with_commas(row.faces)),
          number_cell(row.area, measure_text(row.area)), cell(rules_of(row)));
    }
    return table("Census", {"Texture", "Material", "Class", "Collision", "Shown as", "#Faces", "#Area", "Rule"}, rows);
  }

  const ClassifiedScene& classified_;
  const Scene& scene_;
  Census census_;
  CensusTotals totals_;
  std::vector<Finding> findings_;
  std::string stem_;
  ScenePage page_;
};

}  // namespace

std::vector<std::string> page_path(const std::string& id) {
  // Short enough to leave room for the pictures' suffixes.
  return {"scenes", repair_utf8(join(split(id, '/'), "-").substr(0, 150)) + ".html"};
}

ScenePage make_scene_page(const ClassifiedScene& classified, std::span<const std::string> warnings,
                          const std::string& path) {
  return PageMaker(classified, path).make(warnings);
}

}  // namespace paddock::report
