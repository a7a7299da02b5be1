#include "paddock/pipeline/check.h"

#include <mutex>
#include <set>

#include "paddock/audit/driving_lines.h"
#include "paddock/images/image_file.h"
#include "paddock/import/foreign_files.h"
#include "paddock/pipeline/entries.h"

namespace paddock {
namespace {

std::string with_version(std::string_view format, const Facts& facts) {
  const auto version = std::ranges::find(facts, "version", &Facts::value_type::first);
  if (version == facts.end()) return std::string(format);
  return std::visit([&](const auto& value) { return fmt::format("{} {}", format, value); }, version->second);
}

class EntryChecker {
 public:
  EntryChecker(Session& session, Inventory& inventory) : session_(session), inventory_(inventory) {}

  void check() {
    const std::vector<ListedFile> entries = find_entries(session_, {}, "--only");
    std::vector<const Archive*> archives;
    std::set<const Archive*> seen;
    for (const ListedFile& entry : entries) {
      const Archive* archive = entry.file->archive.get();
      if (seen.insert(archive).second && !archive->facts().empty()) archives.push_back(archive);
    }
    session_.run(
        "Checking archives", archives.size(), [&](std::size_t i) { return archives[i]->name(); },
        [&](std::size_t i) {
          count(inventory_.archives, with_version(extension_of(archives[i]->name()), archives[i]->facts()));
          archives[i]->verify();
        });
    session_.run(
        "Checking entries", entries.size(), [&](std::size_t i) { return entries[i].file->label(); },
        [&](std::size_t i) { decode(*entries[i].file); });
  }

 private:
  void count(Inventory::Counts& counts, const std::string& name) {
    const std::lock_guard lock(mutex_);
    ++counts[name.empty() ? "no extension" : repair_utf8(name)];
  }

  bool is_chunk_of_a_scene(const File& file) const {
    const auto holds_it = [&](const Format* format) {
      return format->open && format->import && has_extension_among(file.archive->name(), format->own_extensions);
    };
    return std::ranges::any_of(session_.tree().registry().formats, holds_it);
  }

  void note_not_decoded(const File& file) {
    count(inventory_.not_decoded, extension_of(file.name()));
    // The players decode these sounds.
    if (has_extension_among(file.name(), "ogg flac mp3") || is_chunk_of_a_scene(file)) return;
    const std::string extension = extension_of(file.name());
    const std::lock_guard lock(mutex_);
    ++inventory_.unused["unknown extensions"][extension.empty() ? "no extension" : repair_utf8(extension)];
  }

  /// An entry of an undamaged archive is as the game shipped it, however odd, so this holds only of loose files.
  bool has_lost_its_header(const File& file, const Source& source) const {
    return file.archive->facts().empty() &&
           (session_.tree().registry().is_named_as_source(file.name()) || is_named_as_image(file.name())) &&
           known_foreign_kind(source).empty();
  }

  void decode(const File& file) {
    const SourcePtr source = file.open();
    try {
      if (file.archive->pixels(file.index)) return count(inventory_.decoded, "pixels");
      const Format* format = session_.tree().registry().detect(file.name(), *source);
      if (!format && has_lost_its_header(file, *source)) throw Error(file.label(), why_unread(*source));
      if (!format) return note_not_decoded(file);
      const Facts facts = format->describe ? format->describe(*source, session_.tree().options()) : Facts();
      if (std::ranges::count(facts, "not_read", &Facts::value_type::first) > 0) return note_not_decoded(file);
      count(inventory_.decoded, with_version(format->name, facts));
    } catch (const Error& error) {
      const std::string hash = sha256_hex(*source);
      const std::lock_guard lock(mutex_);
      if (const auto* unknown = dynamic_cast<const UnknownToPaddock*>(&error))
        ++inventory_.unused[fmt::format("unknown {}", unknown->kind)][unknown->name];
      inventory_.damaged[file.label()] = hash;
      throw;
    }
  }

  Session& session_;
  Inventory& inventory_;
  std::mutex mutex_;
};

void add_laps(const ClassifiedScene& scene, AuditedScene& audited) {
  audited.laps = drive_every_way(scene);
  auto place = audited.findings.begin();
  for (const DrivenLap& lap : audited.laps) {
    if (const std::optional<Finding> finding = finding_of(lap)) place = audited.findings.insert(place, *finding) + 1;
  }
  std::ranges::stable_sort(audited.findings, {}, &Finding::severity);
}

void add_driving_lines(Session& session, const SceneRef& ref, const ClassifiedScene& loaded, AuditedScene& audited) {
  std::optional<DrivingLineAudit> audit;
  for (const Game* game : session.tree().registry().games) {
    if (!game->driving_lines || !ref.parts.empty()) continue;
    for (DrivingLine& line : game->driving_lines(ref, session.tree().options())) {
      if (!audit) audit.emplace(loaded);
      for (vec3& point : line.points) point *= loaded.scene.unit;
      const std::vector<Finding> findings = audit->check(line.name, line.points);
      audited.findings.insert(std::ranges::find(audited.findings, Severity::info, &Finding::severity), findings.begin(),
                              findings.end());
      ++audited.driving_lines;
      audited.fitting_lines += findings.empty() ? 1 : 0;
    }
  }
}

}  // namespace

std::size_t CheckResult::finding_count(Severity least) const {
  std::size_t count = 0;
  for (const AuditedScene& scene : scenes)
    count += std::ranges::count_if(scene.findings, [&](const Finding& finding) { return finding.severity <= least; });
  return count;
}

CheckResult check_inputs(InputOptions input, Observer& observer, const CheckOptions& options) {
  input.nested = true;
  Session session(input, observer);
  const std::vector<SceneRef> refs = session.find_scenes();
  Inventory inventory;
  if (input.only.empty()) EntryChecker(session, inventory).check();

  // Every image has been decoded as an entry. Without that pass, the scenes decode their own.
  ImageStore images(input.only.empty() ? ImageNeed::none : ImageNeed::pixels, /*longest_side=*/1);
  std::vector<AuditedScene> scenes(refs.size());
  const std::span<const Game* const> games = session.tree().registry().games;
  std::mutex mutex;
  session.for_each("Auditing", refs, [&](std::size_t i) {
    const LoadedScene loaded = session.load(refs[i], images);
    for (const Error& flaw : loaded.flaws) session.fail(flaw);
    scenes[i] = {refs[i].id, audit(loaded), loaded.warnings};
    add_driving_lines(session, refs[i], loaded, scenes[i]);
    if (options.drive && loaded.scene.course) add_laps(loaded, scenes[i]);
    const std::lock_guard lock(mutex);
    for (const Game* game : games) {
      if (game->note_unused_words && game->rule_set == game_of(loaded.scene))
        game->note_unused_words(loaded.scene, inventory.unused);
    }
  });
  for (const Game* game : games) {
    if (game->note_unused_rows && input.only.empty() && input.merge.empty())
      game->note_unused_rows(refs, session.tree().options(), inventory.unused);
  }
  std::erase_if(scenes, [](const AuditedScene& scene) { return scene.id.empty(); });

  for (const Input& given : session.inputs()) {
    inventory.inputs.push_back({given.path, std::string(given.format ? given.format->name : "folder"),
                                given.file ? sha256_hex(*given.file->open()) : ""});
  }
  for (const Error& absent : session.tree().absent_archives().all()) inventory.absent_archives.push_back(absent.file());
  if (options.drive && std::ranges::none_of(scenes, [](const AuditedScene& scene) { return !scene.laps.empty(); }))
    session.warn("--drive found no scene with a course; --route gives one to a level without gates");
  const std::size_t done = scenes.size() + (inventory.decoded.empty() && inventory.archives.empty() ? 0 : 1);
  if (done == 0 && session.failures().empty())
    session.fail(Error(join(input.paths, ", "), "it holds nothing that Paddock can check"));
  return {session.finish(done), std::move(inventory), std::move(scenes)};
}

}  // namespace paddock
