#include <algorithm>
#include "cli/commands.h"
#include "cli/console.h"
#include "paddock/pipeline/check.h"
#include "paddock/text/json.h"
#include "paddock/text/table.h"
#include "paddock/tree/problems.h"

namespace paddock {
namespace {

Json lap_json(const DrivenLap& lap) {
  Json json{{"lapped", lap.seconds.has_value()}, {"handling", lap.handling}, {"respawns", lap.respawns}};
  json.update(lap.seconds ? Json{{"seconds", *lap.seconds}}
                          : Json{{"position", json_of(lap.position)}, {"gate", lap.gate}});
  if (!lap.by_gate.empty()) json["by_gate"] = lap.by_gate;
  return json;
}

Json laps_json(std::span<const DrivenLap> laps) {
  Json json = lap_json(laps.front());
  for (const DrivenLap& lap : laps.subspan(1)) json["branches"].push_back(lap_json(lap));
  return json;
}

std::string laps_text(const std::vector<AuditedScene>& scenes) {
  std::string text;
  for (const AuditedScene& scene : scenes) {
    for (const DrivenLap& lap : scene.laps) {
      const vec3 at = lap.position;
      text += fmt::format(
          "{}{}: {} ({} handling)\n", printable(scene.id), lap.by_gate.empty() ? "" : ", by gate " + lap.by_gate,
          lap.seconds
              ? fmt::format("lapped in {:.3f} s, {}", *lap.seconds, count_of(lap.respawns, "respawn"))
              : fmt::format("stuck at ({:.1f}, {:.1f}, {:.1f}), after gate {}", at.x, at.y, at.z, lap.gate_label),
          lap.handling);
    }
  }
  return text.empty() ? text : text + "\n";
}

Json scenes_json(const std::vector<AuditedScene>& scenes) {
  Json list = Json::array();
  for (const AuditedScene& scene : scenes) {
    Json findings = Json::array();
    for (const Finding& finding : scene.findings) {
      findings.push_back({{"kind", finding.kind},
                          {"severity", name_of(finding.severity)},
                          {"position", json_of(finding.position)},
                          {"message", finding.message}});
    }
    list.push_back({{"id", scene.id}, {"findings", findings}, {"warnings", scene.warnings}});
    if (scene.driving_lines > 0)
      list.back()["driving_lines"] = {{"count", scene.driving_lines}, {"fitting", scene.fitting_lines}};
    if (!scene.laps.empty()) list.back()["drive"] = laps_json(scene.laps);
  }
  return list;
}

std::string findings_text(const std::vector<AuditedScene>& scenes) {
  std::string text;
  for (const AuditedScene& scene : scenes) {
    Table table({{"Severity"}, {"Kind"}, {"x, y, z"}, {"Finding"}});
    for (const Finding& finding : scene.findings) {
      const vec3 at = finding.position;
      table.add({std::string(name_of(finding.severity)), finding.kind,
                 fmt::format("{:.1f}, {:.1f}, {:.1f}", at.x, at.y, at.z), finding.message});
    }
    if (!scene.findings.empty()) text += fmt::format("{}\n{}\n", printable(scene.id), table.text());
  }
  return text;
}

Json check_json(const CheckResult& result) {
  const Inventory& inventory = result.inventory;
  Json inputs = Json::array();
  for (const Inventory::Input& input : inventory.inputs) {
    inputs.push_back({{"path", input.path}, {"format", input.format}});
    if (!input.sha256.empty()) inputs.back()["sha256"] = input.sha256;
  }
  return {{"version", PADDOCK_VERSION},
          {"inputs", inputs},
          {"archives", inventory.archives},
          {"entries", inventory.decoded},
          {"not_decoded", inventory.not_decoded},
          {"damaged_sha256", inventory.damaged},
          {"absent_archives", inventory.absent_archives},
          {"unused", inventory.unused},
          {"scenes", scenes_json(result.scenes)},
          {"failures", messages_of(result.failures)}};
}

std::string counts_line(std::string_view title, const Inventory::Counts& counts) {
  std::vector<std::string> parts;
  for (const auto& [name, number] : counts)
    parts.push_back(fmt::format("{} ({})", printable(name), with_commas(number)));
  return parts.empty() ? "" : fmt::format("{}: {}\n", title, join(parts, ", "));
}

std::string inventory_text(const Inventory& inventory) {
  std::string text = "paddock " PADDOCK_VERSION "\n";
  for (const Inventory::Input& input : inventory.inputs) {
    text += fmt::format("Input: {} ({}{})\n", printable(input.path), input.format,
                        input.sha256.empty() ? "" : ", SHA-256 " + input.sha256);
  }
  text += counts_line("Archives", inventory.archives) + counts_line("Decoded", inventory.decoded) +
          counts_line("Read only, or as part of a scene", inventory.not_decoded);
  for (const auto& [label, hash] : inventory.damaged)
    text += fmt::format("Damaged: {} (SHA-256 {})\n", printable(label), hash);
  if (std::vector<std::string> absent = inventory.absent_archives; !absent.empty()) {
    constexpr std::size_t kMostNamed = 5;
    if (absent.size() > kMostNamed) {
      absent.resize(kMostNamed);
      absent.emplace_back("...");
    }
    text += fmt::format("Listed by the game, but not there: {} ({})\n",
                        count_of(inventory.absent_archives.size(), "archive"), printable(join(absent, ", ")));
  }
  return text;
}

std::string driving_lines_text(const std::vector<AuditedScene>& scenes) {
  std::size_t count = 0, fitting = 0;
  for (const AuditedScene& scene : scenes) {
    count += scene.driving_lines;
    fitting += scene.fitting_lines;
  }
  if (count == 0) return {};
  return fmt::format("Lines of the game's own drivers that fit the gates and the ground: {} of {}\n",
                     with_commas(fitting), with_commas(count));
}

/// Short enough to paste into a bug report. The JSON has all of it.
std::string unused_text(const Unused& unused) {
  constexpr std::size_t kMostNamed = 8;
  Table table({{"Met, and not used"}, {"Kinds", true}, {"The commonest"}});
  for (const auto& [kind, counts] : unused) {
    std::vector<std::pair<std::string, std::size_t>> ranked(counts.begin(), counts.end());
    std::ranges::stable_sort(ranked, std::greater(), [](const auto& item) { return item.second; });
    std::vector<std::string> names;
    for (const auto& [name, count] : std::span(ranked).first(std::min(ranked.size(), kMostNamed)))
      names.push_back(count == 1 ? name : fmt::format("{} ({})", name, with_commas(count)));
    if (ranked.size() > kMostNamed) names.emplace_back("...");
    table.add({kind, with_commas(counts.size()), join(names, ", ")});
  }
  return unused.empty() ? "" : "\n" + table.text();
}

std::string check_text(const CheckResult& result) {
  std::string text = findings_text(result.scenes) + laps_text(result.scenes) + inventory_text(result.inventory) +
                     driving_lines_text(result.scenes);
  for (const Error& failure : result.failures) text += fmt::format("Failure: {}\n", printable(failure.what()));
  return fmt::format("{}{} audited: {}, {}\n{}", text, count_of(result.scenes.size(), "scene"),
                     count_of(result.finding_count(), "finding"), count_of(result.failures.size(), "failure"),
                     unused_text(result.inventory.unused));
}

}  // namespace

ExitStatus run_check(const Options& options) {
  const CheckResult result = check_inputs(options.input, console(), options.checking);
  print(options.print.json ? json_text(check_json(result)) : check_text(result));
  const ExitStatus status = status_of(result);
  const bool is_strict = !options.strict.empty() && options.strict != "false";
  return is_strict && result.finding_count(options.strict == "warnings" ? Severity::warning : Severity::info) > 0 &&
                 status == kDone
             ? kFailed
             : status;
}

}  // namespace paddock
