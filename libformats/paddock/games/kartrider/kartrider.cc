#include "paddock/games/kartrider/kartrider.h"

#include <fmt/core.h>
#include "paddock/formats/ktrk/ktrk.h"
#include "paddock/formats/one_s/one_s.h"
#include "paddock/formats/rho/mount_table.h"
#include "paddock/formats/rho/rho.h"
#include "paddock/games/kartrider/companions.h"
#include "paddock/games/kartrider/data_folder.h"
#include "paddock/games/kartrider/find_scenes.h"
#include "paddock/games/kartrider/kart_parameters.h"
#include "paddock/games/kartrider/ktrk_scene.h"
#include "paddock/games/kartrider/new_scenes.h"
#include "paddock/games/kartrider/one_s_course.h"
#include "paddock/games/kartrider/one_s_scene.h"
#include "paddock/games/kartrider/sounds.h"
#include "paddock/games/kartrider/survey.h"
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

std::optional<Bytes> update_mount_table(const Source& list, const std::string& name, const Archive& written,
                                        std::uint64_t size, bool is_new) {
  const std::optional<std::uint32_t> hash = rho::data_hash_of(written);
  if (!hash) return std::nullopt;
  rho::Mount mount{name, {}, {{"dataHash", std::to_string(*hash)}, {"mediaSize", std::to_string(size)}}};
  if (is_new) {
    mount.path = place_archive(name, rho::kFormat).value();
    mount.attributes.emplace(mount.attributes.begin(), "key", std::to_string(rho::key_for(name)));
  }
  return rho::with_updated_mount(list.read_all(), list.name(), mount);
}

std::optional<std::string> top_folder(std::string_view name) {
  if (!is_group_name(name)) return std::nullopt;
  return std::string(name.substr(0, name.size() - (name.ends_with('_') ? 1 : 0)));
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
    .find_scenes = find_scenes,
    .interpret =
        [](Scene& scene) {
          interpret_course(scene);
          complete_early_parameters(scene);
        },
    .files_for = usual_files,
    .driving_lines = driving_lines,
    .note_unused_words = note_unused_words,
    .note_unused_rows = note_unused_rows,
    .check_xml_edit = check_parameter_names,
    .archive_list = "aaa.pk",
    .update_archive_list = update_mount_table,
    .top_folder = top_folder,
    // Only what comes from an RHO archive loses its underscore.
    .keeps_spelling_when_loose = [](const Archive& archive) { return !rho::data_hash_of(archive); },
    .name_of_new_scene = name_of_new_scene,
    .add_scene = add_scene,
    .new_archive = new_archive,
};

}  // namespace paddock::kartrider
