#include "paddock/games/kartrider/kartrider.h"

#include <fmt/core.h>
#include "paddock/formats/ktrk/ktrk.h"
#include "paddock/formats/one_s/one_s.h"
#include "paddock/formats/rho/mount_table.h"
#include "paddock/formats/rho/rho.h"
#include "paddock/games/kartrider/companions.h"
#include "paddock/games/kartrider/data_folder.h"
#include "paddock/games/kartrider/kart.h"
#include "paddock/games/kartrider/ktrk_scene.h"
#include "paddock/games/kartrider/one_s_course.h"
#include "paddock/games/kartrider/one_s_scene.h"
#include "paddock/games/kartrider/track_edits.h"
#include "paddock/io/cursor.h"

namespace paddock::kartrider {
namespace {

bool holds_scene(const Probe& probe) {
  const std::optional<one_s::Class> root = one_s::root_class(probe.head);
  return root && (root == one_s::Class::TrackContainer || one_s::is_node(*root));
}

Facts describe_one_s(const Source& source, const ReadOptions& /*options*/) {
  const one_s::Document document = one_s::read(source.read_all(), source.name());
  return {{"root_class", std::string(name_of(document.root->type))},
          {"objects", as_fact(document.objects)},
          {"fields", as_fact(document.fields)}};
}

Facts describe_ktrk(const Source& source, const ReadOptions& /*options*/) {
  const Bytes bytes = source.read_all();
  return {{"version", std::to_string(ktrk::read(bytes, source.name()).version)},
          {"wrapper", starts_with(bytes, "KTKZ") ? "KTKZ" : "none"}};
}

std::optional<Bytes> update_mount_table(const Source& list, const std::string& name, const Archive& rewritten,
                                        std::uint64_t size) {
  const std::optional<std::uint32_t> hash = rho::data_hash_of(rewritten);
  return hash ? rho::with_updated_mount(list.read_all(), list.name(), name, *hash, size) : std::nullopt;
}

std::vector<RoleFiles> files_for(std::string_view id) {
  std::vector<RoleFiles> files{{FileRole::skid_mark, "*/skidmark.tga"}};
  for (const auto& [role, name] : {std::pair(FileRole::engine, "motor"),
                                   {FileRole::skid, "drift"},
                                   {FileRole::crash, "crash"},
                                   {FileRole::landing, "shock"},
                                   {FileRole::boost, "booster"},
                                   {FileRole::wrong_way, "wrongway"},
                                   {FileRole::count_go, "count_go"},
                                   {FileRole::count_1, "count_1"},
                                   {FileRole::count_2, "count_2"},
                                   {FileRole::count_3, "count_3"},
                                   {FileRole::last_lap, "ufo_lab"}})
    files.push_back({role, fmt::format("*sound_*fx*/{}.[wo][ag][vg]", name)});
  // A track's code begins with its theme.
  for (const std::string& part : split(id, '/')) {
    const std::string code = part.starts_with("track_") ? part.substr(std::string_view("track_").size()) : part;
    if (code.find('_') != std::string::npos)
      files.push_back(
          {FileRole::music, fmt::format("*sound_*bgm[_/]{}/*.[wo][ag][vg]", code.substr(0, code.find('_')))});
  }
  return files;
}

void find_catalogued_scenes(const Folder& root, SceneSearch& search) {
  const std::size_t known = search.found.size();
  find_tracks_and_karts(root, search);
  for (SceneRef& scene : std::span(search.found).subspan(known)) scene.is_catalogued = scene.kind.has_value();
}

}  // namespace

const Format kOneSFormat{
    .name = "1S",
    .detect = holds_scene,
    .own_extensions = "1s",
    .import = import_one_s,
    .locate = locate_companions,
    .describe = describe_one_s,
    .apply_edits = apply_track_edits,
};

const Format kOneSClipFormat{
    .name = "1S animation clip",
    .detect = [](const Probe& probe) { return one_s::root_class(probe.head).has_value(); },
    .describe = describe_one_s,
};

const Format kKtrkFormat{
    .name = "KTRK",
    .detect = [](const Probe& probe) { return starts_with(probe.head, "KTRK") || starts_with(probe.head, "KTKZ"); },
    .own_extensions = "ktrk ktkz",
    .import = import_ktrk,
    .locate = locate_companions,
    .describe = describe_ktrk,
};

const Game kGame{
    .rule_set = kRules,
    .facts = {.metre = 1, .handling = "kartrider"},
    .mount = mount_archives,
    .place_archive = place_archive,
    .find_scenes = find_catalogued_scenes,
    .interpret = interpret_course,
    .files_for = files_for,
    .check_xml_edit = check_parameter_names,
    .archive_list = "aaa.pk",
    .update_archive_list = update_mount_table,
};

}  // namespace paddock::kartrider
