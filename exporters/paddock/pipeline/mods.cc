#include "paddock/pipeline/mods.h"

#include <algorithm>

#include "paddock/formats/bml/bml.h"
#include "paddock/formats/pdkmod/pdkmod.h"
#include "paddock/pipeline/shared_mod.h"

namespace paddock {
namespace {

/// A row's first attribute says which it is.
bool is_same_row(const XmlElement& a, const XmlElement& b) {
  return a.name == b.name && a.attributes.empty() == b.attributes.empty() &&
         (a.attributes.empty() || a.attributes.front() == b.attributes.front());
}

/// `later`, with the rows that only `earlier` has changed or added. Nothing if either has moved or removed a row.
/// `overrules` is set if both have changed one row.
std::optional<XmlElement> with_rows_of_both(const XmlElement& original, const XmlElement& earlier, XmlElement later,
                                            bool& overrules) {
  const std::size_t count = original.children.size();
  const auto keeps_rows = [&](const XmlElement& list) {
    return list.attributes == original.attributes && list.children.size() >= count &&
           std::ranges::equal(original.children, std::span(list.children).first(count), is_same_row);
  };
  if (!keeps_rows(earlier) || !keeps_rows(later)) return std::nullopt;
  std::vector<XmlElement>& rows = later.children;
  for (std::size_t i = 0; i < count; ++i) {
    if (earlier.children[i] == original.children[i] || earlier.children[i] == rows[i]) continue;
    if (rows[i] == original.children[i]) {
      rows[i] = earlier.children[i];
    } else {
      overrules = true;
    }
  }
  const std::vector<XmlElement> added(rows.begin() + static_cast<std::ptrdiff_t>(count), rows.end());
  rows.resize(count);
  for (const XmlElement& row : std::span(earlier.children).subspan(count)) {
    const auto rival = std::ranges::find_if(added, [&](const XmlElement& other) { return is_same_row(row, other); });
    if (rival == added.end()) rows.push_back(row);
    overrules = overrules || (rival != added.end() && *rival != row);
  }
  rows.insert(rows.end(), added.begin(), added.end());
  return later;
}

/// Returns false if the later is to stay as it is.
bool join_lists(Session& session, const EntryIndex& index, const ChangedEntry& earlier, ChangedEntry& later,
                bool& overrules) {
  const File* file = later.place.original;
  const Format* format = file ? index.format_of(*file) : nullptr;
  if (format != &bml::kFormat && format != &bml::kTextXmlFormat) return false;
  const ReadOptions& options = session.tree().options();
  std::optional<XmlElement> list;
  Problems().attempt([&] {
    const auto read = [&](const ChangedEntry& entry) {
      return format->xml(*memory_source(file->label(), entry.edit.read()), options);
    };
    list = with_rows_of_both(format->xml(*file->open(), options), read(earlier), read(later), overrules);
  });
  if (list) later.edit = edit_to(bml::write_like(*file->open(), *list, options));
  return list.has_value();
}

Changes changes_of(Session& session, const EntryIndex& index, const std::string& mod) {
  std::error_code error;
  const bool is_file = fs::is_regular_file(to_path(mod), error);
  const SourcePtr source = is_file ? disk_source(to_path(mod), mod) : nullptr;
  if (is_file && session.tree().registry().detect(mod, *source) != &pdkmod::kFormat)
    throw UsageError(mod +
                     " is a file, and no .pdkmod; put it in a folder that is laid out as `extract` lays out the input, "
                     "and name that");
  if (fs::equivalent(to_path(mod), to_path(session.output()), error))
    throw UsageError(mod + " is both the changes and the output; choose another for -o");
  const std::string name = mod.substr(0, mod.find_last_not_of('/') + 1);
  if (!is_file) return find_changes(session, index, *session.tree().open(mod).contents, name, GivenAs::users_files);
  const UnpackedMod unpacked = unpack_mod(index, source);
  session.observer().on_message(MessageLevel::note, fmt::format("{} is \"{}\"", mod, unpacked.title));
  Changes changes = find_changes(session, index, *unpacked.files, name, GivenAs::entries);
  changes.unpacked.push_back(unpacked.files);
  return changes;
}

InputOptions options_for_game(const InputOptions& options) {
  if (options.paths.empty()) throw UsageError("--mod needs a game on the disk");
  return {.paths = {options.paths.front()},
          .read = {.encoding = options.read.encoding, .region = options.read.region},
          .jobs = options.jobs,
          .hidden = options.mods};
}

}  // namespace

Changes gather_changes(Session& session, const EntryIndex& index, std::span<const std::string> mods) {
  const Input& game = session.inputs().front();
  if (!game.contents || (game.format && game.format->is_own))
    throw Error(game.path, "it is neither a game's folder nor one of its archives, and only those take a mod");
  if (mods.size() == 1) return changes_of(session, index, mods.front());
  Changes all;
  std::map<PlaceKey, ChangedEntry> entries;
  for (const std::string& mod : mods) {
    Changes own = changes_of(session, index, mod);
    // Each is read back by itself, since a later one is meant to overrule it.
    if (!prove(session, {.layers = layers_of(session.tree(), own.entries)}, own))
      own.losses.push_back(loss_of(mod, "it does not read back"));
    all.untouched += own.untouched;
    std::ranges::move(own.losses, std::back_inserter(all.losses));
    std::ranges::move(own.unpacked, std::back_inserter(all.unpacked));
    for (ChangedEntry& entry : own.entries) {
      const auto [earlier, is_first] = entries.try_emplace(entry.place.key(), entry);
      if (is_first) continue;
      const std::string both =
          fmt::format("{} and {} both change {}", earlier->second.mod, entry.mod,
                      entry.place.path.empty() ? entry.place.neighbour->label() : join(entry.place.path, "/"));
      bool overrules = false;
      if (!join_lists(session, index, earlier->second, entry, overrules)) {
        session.warn(fmt::format("{}; that of {} is used", both, entry.mod));
      } else if (overrules) {
        session.warn(fmt::format("{}; where both change one row, that of {} is used", both, entry.mod));
      } else {
        session.observer().on_message(MessageLevel::note, both + "; it gets the rows of both");
      }
      earlier->second = std::move(entry);
    }
  }
  for (auto& [key, entry] : entries) all.entries.push_back(std::move(entry));
  return all;
}

bool prove(Session& session, Overlay overlay, Changes& changes, std::span<const ChangedEntry> written) {
  const std::optional<std::vector<Error>> lost = find_lost_edits(session, std::move(overlay), changes.scenes, written);
  changes.scenes.clear();
  if (lost) changes.losses.insert(changes.losses.end(), lost->begin(), lost->end());
  // Copies of one object may all have one name.
  std::set<std::string> seen;
  std::erase_if(changes.losses, [&](const Error& loss) { return !seen.insert(loss.what()).second; });
  return lost.has_value();
}

bool report_losses(Session& session, const std::vector<Error>& losses, bool are_allowed) {
  for (const Error& loss : losses) {
    if (are_allowed) {
      session.warn(loss.what());
    } else {
      session.fail(loss);
    }
  }
  if (losses.empty() || are_allowed) return true;
  session.fail(Error(fmt::format("nothing is written, as {} would be lost; --allow-losses writes the others",
                                 count_of(losses.size(), "edit"))));
  return false;
}

InputOptions without_mods(InputOptions input, const std::string& changes, std::vector<std::string>& mods) {
  mods = std::exchange(input.mods, {});
  mods.push_back(changes);
  input.hidden = mods;
  return input;
}

LaidMods::LaidMods(const InputOptions& options, Observer& observer, const std::string& output)
    : observer_(observer), game_(options_for_game(options), observer_, output), index_(game_) {
  if (game_.inputs().empty()) return;
  const ObservedStage stage(observer, "Reading mods");
  changes_ = gather_changes(game_, index_, options.mods);
  prove(game_, {.layers = layers()}, changes_);
  if (changes_.entries.empty() && failures().empty())
    game_.warn(fmt::format("nothing in {} differs from {}", join(options.mods, " or "), options.paths.front()));
}

std::vector<Error> LaidMods::failures() {
  std::vector<Error> failures = game_.failures();
  // A damaged archive in a mod is the mod's failure.
  const auto is_the_games = [&](const Error& failure) {
    return game_.tree().problems().contains(failure) &&
           std::ranges::none_of(game_.options().hidden,
                                [&](const std::string& mod) { return failure.file().starts_with(mod); });
  };
  std::erase_if(failures, is_the_games);
  failures.insert(failures.end(), changes_.losses.begin(), changes_.losses.end());
  return failures;
}

}  // namespace paddock
