#include "paddock/scene/pack_notes.h"

#include <fmt/core.h>

#include <algorithm>

#include "paddock/scene/statement.h"

namespace paddock {
namespace {

// Of a scene.
constexpr const char* kKindNote = "paddock:kind";
constexpr const char* kGameNote = "paddock:game";
constexpr const char* kRulesNote = "paddock:rules";
constexpr const char* kSlopeNote = "paddock:slope_limit";
constexpr const char* kMetreNote = "paddock:metre";
constexpr const char* kHandlingNote = "paddock:handling";
constexpr const char* kBareBodyNote = "paddock:bare_body";
constexpr const char* kTitleNote = "paddock:title";
constexpr const char* kThemeNote = "paddock:theme";
constexpr const char* kModeNote = "paddock:mode";
constexpr const char* kDifficultyNote = "paddock:difficulty";
constexpr const char* kPartNote = "paddock:part";
constexpr std::string_view kFilesNote = "paddock:files:";  ///< And a role. It has a glob to a line.
// Of a node.
constexpr const char* kFileNote = "paddock:file";
// Of a material.
constexpr const char* kTagsNote = "paddock:tags";
constexpr const char* kReasonNote = "paddock:rule";
constexpr const char* kGuessNote = "paddock:guess";

std::string files_note(std::size_t role) { return fmt::format("{}{}", kFilesNote, kFileRoleNames.at(role)); }

Attributes without_notes(Attributes attributes) {
  std::erase_if(attributes, [](const auto& pair) { return is_note(pair.first); });
  return attributes;
}

/// Those of a file that only look like notes are left out.
Attributes with_notes(const Attributes& own, const Attributes& notes) {
  Attributes attributes = without_notes(own);
  std::ranges::copy_if(notes, std::back_inserter(attributes), [](const auto& note) { return !note.second.empty(); });
  return attributes;
}

std::string note_of(const pdk_scene* scene, const char* name) {
  const pdk_attribute* note = pdk_find_attribute(scene, pdk_get_info(scene)->attributes, name);
  return note ? repair_utf8(pdk_string(scene, note->value)) : "";
}

/// The first packs do not have these facts, so they get those that held when they were written.
GameFacts facts_of_an_early_pack(const pdk_scene* scene) {
  constexpr float kCentimetres = 100;
  const pdk_info& info = *pdk_get_info(scene);
  const std::string stated = note_of(scene, kGameNote);
  const std::string game = stated.empty() ? pdk_string(scene, info.default_rules) : stated;
  const bool is_omt = std::string_view(pdk_string(scene, info.format)) == "OMT";
  if (game == "mechanix" || is_omt)
    return {.metre = kCentimetres, .handling = game == "mechanix" ? game : "", .is_bare_body = is_omt};
  return game == "kartrider" ? GameFacts{.metre = 1, .handling = game} : GameFacts();
}

}  // namespace

bool is_note(std::string_view name) { return fold_case(name).starts_with("paddock:"); }

Attributes attributes_with_notes(const Scene& scene) {
  const GameFacts& facts = scene.facts;
  Attributes notes{{kGameNote, scene.game},
                   {kRulesNote, scene.classified_by},
                   {kSlopeNote, scene.slope_limit ? fmt::format("{}", *scene.slope_limit) : ""},
                   {kKindNote, std::string(kSceneKindNames.at(static_cast<std::size_t>(scene.kind)))},
                   {kTitleNote, scene.menu.title},
                   {kThemeNote, scene.menu.theme},
                   {kModeNote, scene.menu.mode},
                   {kDifficultyNote, scene.menu.difficulty ? std::to_string(*scene.menu.difficulty) : ""},
                   {kMetreNote, fmt::format("{}", facts.metre)},
                   {kHandlingNote, facts.handling},
                   {kBareBodyNote, facts.is_bare_body ? "true" : ""}};
  if (facts.part) notes.emplace_back(kPartNote, kVehiclePartNames.at(static_cast<std::size_t>(*facts.part)));
  for (std::size_t role = 0; role < kFileRoleNames.size(); ++role) {
    std::vector<std::string> globs;
    for (const RoleFiles& files : facts.files) {
      if (files.role == static_cast<FileRole>(role)) globs.push_back(files.glob);
    }
    notes.emplace_back(files_note(role), join(globs, "\n"));
  }
  return with_notes(scene.attributes, notes);
}

Attributes attributes_with_notes(const Node& node) { return with_notes(node.attributes, {{kFileNote, node.file}}); }

Attributes attributes_with_notes(const Material& material) {
  const Statement& statement = material.statement;
  return with_notes(material.attributes, {{kTagsNote, tags_text(tags_of(statement))},
                                          {kReasonNote, statement.reason.rule},
                                          {kGuessNote, statement.reason.guess ? "true" : ""}});
}

MenuEntry menu_in_notes(const Attributes& attributes) {
  return {attribute_or_empty(attributes, kTitleNote), attribute_or_empty(attributes, kThemeNote),
          attribute_or_empty(attributes, kModeNote),
          as_difficulty(parse_number(attribute_or_empty(attributes, kDifficultyNote)))};
}

void take_notes(Scene& scene, const pdk_scene* stored) {
  scene.menu = menu_in_notes(scene.attributes);
  scene.kind = kind_of(stored);
  scene.facts = game_facts_of(stored);
  scene.game = note_of(stored, kGameNote);
  scene.classified_by = note_of(stored, kRulesNote);
  scene.slope_limit = parse_number(note_of(stored, kSlopeNote));
  scene.attributes = without_notes(std::move(scene.attributes));
}

void take_notes(Node& node) {
  node.file = attribute_or_empty(node.attributes, kFileNote);
  node.attributes = without_notes(std::move(node.attributes));
}

void take_notes(Material& material) {
  material.statement = statement_from(parse_tags(attribute_or_empty(material.attributes, kTagsNote)));
  material.statement.reason = {attribute_or_empty(material.attributes, kReasonNote),
                               find_attribute(material.attributes, kGuessNote) != nullptr};
  material.attributes = without_notes(std::move(material.attributes));
}

SceneKind kind_of(const pdk_scene* scene) {
  if (const std::optional<SceneKind> stated = kind_named(note_of(scene, kKindNote))) return *stated;
  // The first packs do not say. Only their list of scenes can then tell a sky.
  if (pdk_get_kart(scene)) return SceneKind::vehicle;
  if (pdk_count(scene, PDK_BODIES) > 0) return SceneKind::ragdoll;
  return pdk_get_course(scene) || pdk_count(scene, PDK_TRIANGLES) > 0 ? SceneKind::track : SceneKind::model;
}

GameFacts game_facts_of(const pdk_scene* scene) {
  constexpr double kLongestMetre = 1e6;
  const std::optional<double> metre = parse_number(note_of(scene, kMetreNote));
  if (!metre) return facts_of_an_early_pack(scene);
  GameFacts facts{.metre = *metre >= 1 / kLongestMetre && *metre <= kLongestMetre ? static_cast<float>(*metre) : 0,
                  .handling = note_of(scene, kHandlingNote),
                  .is_bare_body = !note_of(scene, kBareBodyNote).empty()};
  const auto* const part = std::ranges::find(kVehiclePartNames, note_of(scene, kPartNote));
  if (part != kVehiclePartNames.end()) facts.part = static_cast<VehiclePart>(part - kVehiclePartNames.begin());
  for (std::size_t role = 0; role < kFileRoleNames.size(); ++role) {
    for (std::string& glob : split(note_of(scene, files_note(role).c_str()), '\n')) {
      if (!glob.empty()) facts.files.push_back({static_cast<FileRole>(role), std::move(glob)});
    }
  }
  return facts;
}

}  // namespace paddock
