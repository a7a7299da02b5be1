#include "paddock/games/kartrider/edited_rows.h"

#include <algorithm>

#include "paddock/base/error.h"
#include "paddock/formats/bml/bml.h"
#include "paddock/games/kartrider/catalogue.h"

namespace paddock::kartrider {
namespace {

/// One of the lists, with what this edit and the earlier ones have made of it.
class ListEdit {
 public:
  ListEdit(const TrackEdit& edit, const File& file) : edit_(edit), file_(file), source_(edit.context.open(file)) {
    const auto saved = std::ranges::find(edit.result.files, &file, &EditedFile::replaces);
    if (saved != edit.result.files.end()) source_ = memory_source(file.label(), saved->bytes);
    root = bml::read_text_or_binary(*source_, edit.importer.options());
  }

  void save() const {
    std::erase_if(edit_.result.files, [&](const EditedFile& made) { return made.replaces == &file_; });
    edit_.result.files.push_back({&file_, file_.name(), bml::write_like(*source_, root, edit_.importer.options())});
  }

  XmlElement root;

 private:
  const TrackEdit& edit_;
  const File& file_;
  SourcePtr source_;
};

/// What the user has given or changed, by the attributes of a row.
Attributes asked_of_menu(const TrackEdit& edit) {
  const MenuEntry& menu = edit.wanted().menu;
  Attributes asked{{"name", trimmed(menu.title)},
                   {"gameType", menu.mode},
                   {"difficulty", menu.difficulty ? std::to_string(*menu.difficulty) : ""}};
  std::erase_if(asked, [&](const auto& pair) {
    return pair.second.empty() || edit.was_exported(fingerprint_of_menu_text(pair.second));
  });
  return asked;
}

/// The proof then looks the track up as the game's menus would.
void expect_in_menu(const TrackEdit& edit, const Attributes& written) {
  const TrackKey track = track_key(edit.importer);
  const std::string title = attribute_or_empty(written, "name");
  edit.wanted().menu = {.title = same_ignoring_case(title, track.code) ? "" : title,
                        .mode = attribute_or_empty(written, "gameType"),
                        .difficulty = as_difficulty(parse_number(attribute_or_empty(written, "difficulty")))};
  edit.result.menu_id = fmt::format("tracks/{}{}", track.code, track.is_reversed ? ".reverse" : "");
}

/// The element that has the rows, which need not be the root.
XmlElement* holder_of_rows(XmlElement& element) {
  if (element.child("track")) return &element;
  for (XmlElement& child : element.children) {
    if (XmlElement* holder = holder_of_rows(child)) return holder;
  }
  return nullptr;
}

/// A row that is there already keeps what `defaults` would give it.
void put_row(ListEdit list, const TrackKey& track, Attributes defaults, const Attributes& asked) {
  if (!has_own_row(Table(list.root), track)) {
    XmlElement* found = holder_of_rows(list.root);
    XmlElement& holder = found ? *found : list.root;
    const XmlElement* model = holder.child("track");
    holder.children.push_back({track.is_reversed ? "track_rvs"
                               : model           ? model->name
                                                 : "track",
                               "", std::move(defaults)});
  }
  for (const auto& [name, value] : asked) set_in_row(list.root, track, name, value);
  list.save();
}

}  // namespace

bool write_laps(const TrackEdit& edit) {
  const std::optional<Course>&original = edit.original.scene().course, &course = edit.wanted().course;
  if (!course || !course->laps || (original && original->laps == course->laps)) return false;
  const auto refuse = [&](const char* cause) {
    edit.loss("course").note("laps", cause);
    return false;
  };
  // The export may be that of a track which borrows this one's scene, and has laps of its own.
  const std::optional<int> exported = edit.wanted().provenance.exported_laps;
  for (const auto& [code, listing] : find_borrowers(edit.importer)) {
    if (!exported || exported != parse_number(listing.laps) || (original && original->laps == exported)) continue;
    if (course->laps == exported) return false;
    return refuse(
        "were exported as those of a track that only borrows this scene; change them in the catalogue of tracks");
  }
  const TrackKey track = track_key(edit.importer);
  // The region's list lies over the common one.
  const File* file =
      edit.importer.find(gives_laps(*read_table(edit.importer, "locale"), track) ? "locale" : "catalogue");
  // A track that is read without its game has no laps, so they cannot be told from its export's.
  if (!file && course->laps == edit.wanted().provenance.exported_laps) return false;
  if (!file) return refuse("are kept in the catalogue of tracks, which the input lacks; repack the whole game");
  if (course->laps == edit.wanted().provenance.exported_laps && edit.context.is_changed_elsewhere(*file)) return false;

  ListEdit list(edit, *file);
  const auto gives_it = [&](int laps) {
    XmlElement changed = list.root;
    set_in_row(changed, track, "laps", std::to_string(laps));
    return changed == list.root;
  };
  if (edit.context.is_asked_for(*file) && original && original->laps && !gives_it(*original->laps) &&
      !gives_it(*course->laps))
    return refuse("disagree with those in your own catalogue of tracks");
  if (!set_in_row(list.root, track, "laps", std::to_string(*course->laps)))
    return refuse("are kept in the catalogue of tracks, in which this one has no row of its own");
  list.save();
  return true;
}

void write_menu_entry(const TrackEdit& edit) {
  // In an export without fingerprints, another region's title would pass for an edit.
  const Provenance& provenance = edit.wanted().provenance;
  if ((provenance.exported_fingerprints.empty() && !provenance.exported_id.empty()) || !edit.wanted().course) return;
  const Attributes asked = asked_of_menu(edit);
  const TrackKey track = track_key(edit.importer);
  const MenuEntry listed = read_listing(edit.importer).menu;
  const Attributes current{{"name", listed.title},
                           {"gameType", listed.mode},
                           {"difficulty", listed.difficulty ? std::to_string(*listed.difficulty) : ""}};
  for (const auto& [name, value] : asked) {
    if (attribute_or_empty(current, name) == value) continue;
    const bool is_regional = name == "name" && has_own_row(*read_table(edit.importer, "locale"), track);
    const File* file = edit.importer.find(is_regional ? "locale" : "catalogue");
    std::optional<ListEdit> list;
    if (file) list.emplace(edit, *file);
    if (list && set_in_row(list->root, track, name, value)) {
      list->save();
      expect_in_menu(edit, asked);
    } else {
      edit.loss("scene").note(name == "name" ? "title" : name,
                              "is kept in the lists of tracks, in which this one has no row of its own");
    }
  }
}

void add_rows(const TrackEdit& edit) {
  constexpr int kUsualLaps = 3;
  const TrackKey track = track_key(edit.importer);
  const File* catalogue = edit.importer.find("catalogue");
  if (!catalogue) throw Error("the input has no list of tracks to put it in; give the game's whole folder");
  Course& course = edit.wanted().course.value();
  if (!course.laps)
    course.laps = laps_of(read_listing(edit.importer), edit.importer).value_or(course.finish == 0 ? kUsualLaps : 1);
  Attributes asked = asked_of_menu(edit);
  expect_in_menu(edit, asked);
  asked.emplace_back("laps", std::to_string(*course.laps));

  // The first game lists the tracks of each theme by their folders, and has neither regions nor reversed tracks.
  if (same_ignoring_case(catalogue->name(), "track.xml")) {
    if (!track.is_reversed) put_row({edit, *catalogue}, track, {{"name", track.code}, {"folder", track.code}}, asked);
    return;
  }
  const Attributes key{{track.is_reversed ? "refId" : "id", track.code}};
  Attributes in_catalogue = key, in_locale = key, title;
  if (!track.is_reversed) {
    const bool is_for_items = track.code.at(track.theme().size() + 1) == 'I';
    in_catalogue.insert(in_catalogue.end(),
                        {{"gameType", is_for_items ? "item" : "speed"}, {"laps", ""}, {"difficulty", "1"}});
    in_locale.emplace_back("name", track.code);
  }
  const auto is_title = [](const auto& pair) { return pair.first == "name"; };
  std::ranges::copy_if(asked, std::back_inserter(title), is_title);
  // A friend's client may be of another region.
  for (const File& file : catalogue->folder->files()) {
    if (!fold_case(file.name()).starts_with("tracklocale@") || !is_parameter_file(file)) continue;
    put_row({edit, file}, track, in_locale, title);
    std::erase_if(asked, is_title);
  }
  put_row({edit, *catalogue}, track, in_catalogue, asked);
}

}  // namespace paddock::kartrider
