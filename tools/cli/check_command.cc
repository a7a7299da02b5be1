#include <algorithm>

#include "audit/audit.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/entries.h"
#include "json/json.h"
#include "text/table.h"

namespace paddock {
namespace {

/// An entry of a sound archive is as the game shipped it, however odd, so only a loose file can have.
bool has_lost_its_header(const File& file, const Source& source) {
  return file.archive->facts().empty() && (is_named_as_source(file.name()) || is_named_as_image(file.name())) &&
         known_foreign_kind(source).empty();
}

/// What has been read: counts, versions and hashes, and nothing of the game's content.
class Inventory {
 public:
  void check_entries(Session& session) {
    const std::vector<ListedFile> entries = list_entries(session, {}, "--only");
    std::vector<const Archive*> archives;
    std::set<const Archive*> seen;
    for (const ListedFile& entry : entries) {
      const Archive* archive = entry.file->archive.get();
      if (seen.insert(archive).second && !archive->facts().empty()) archives.push_back(archive);
    }
    session.run(
        "Checking archives", archives.size(), [&](std::size_t i) { return archives[i]->name(); },
        [&](std::size_t i) {
          count(archives_, with_version(extension_of(archives[i]->name()), archives[i]->facts()));
          archives[i]->verify();
        });
    session.run(
        "Checking entries", entries.size(), [&](std::size_t i) { return entries[i].file->label(); },
        [&](std::size_t i) { decode(session, *entries[i].file); });
  }

  Json json() const {
    return {{"archives", archives_}, {"entries", entries_}, {"not_decoded", foreign_}, {"damaged_sha256", damaged_}};
  }

  std::string text() const {
    std::string text =
        line("Archives", archives_) + line("Decoded", entries_) + line("Read only, or as part of a scene", foreign_);
    for (const auto& [label, hash] : damaged_)
      text += fmt::format("Damaged: {} (SHA-256 {})\n", printable(label), hash);
    return text;
  }

  bool has_verified_any() const { return !entries_.empty() || !archives_.empty(); }

 private:
  using Counts = std::map<std::string, std::size_t>;

  static std::string with_version(std::string_view format, const Facts& facts) {
    const Json version = json_of(facts).value("version", Json());
    return version.is_null()
               ? std::string(format)
               : fmt::format("{} {}", format, version.is_string() ? version.get<std::string>() : version.dump());
  }

  static std::string line(std::string_view title, const Counts& counts) {
    std::vector<std::string> parts;
    for (const auto& [name, number] : counts)
      parts.push_back(fmt::format("{} ({})", printable(name), with_commas(number)));
    return parts.empty() ? "" : fmt::format("{}: {}\n", title, join(parts, ", "));
  }

  void count(Counts& counts, const std::string& name) {
    const std::lock_guard lock(mutex_);
    ++counts[name.empty() ? "no extension" : repair_utf8(name)];
  }

  void decode(Session& session, const File& file) {
    const SourcePtr source = file.open();
    try {
      if (file.archive->pixels(file.index)) return count(entries_, "pixels");
      const Format* format = detect_format(file.name(), *source);
      if (!format && has_lost_its_header(file, *source)) {
        throw Error(fmt::format("{}: {}", file.label(), why_unread(*source)));
      }
      if (!format) return count(foreign_, extension_of(file.name()));
      count(entries_, with_version(format->name,
                                   format->describe ? format->describe(*source, session.tree().options()) : Facts()));
    } catch (const Error&) {
      const std::string hash = sha256_hex(*source);
      const std::lock_guard lock(mutex_);
      damaged_[file.label()] = hash;
      throw;
    }
  }

  std::mutex mutex_;
  Counts archives_, entries_, foreign_;
  std::map<std::string, std::string> damaged_;
};

struct Audited {
  std::string id;
  std::vector<Finding> findings;
  std::vector<std::string> warnings;
};

Json inputs_json(const Session& session) {
  Json inputs = Json::array();
  for (const Input& input : session.inputs()) {
    inputs.push_back({{"path", input.path}, {"format", input.format ? input.format->name : "folder"}});
    if (input.file) inputs.back()["sha256"] = sha256_hex(*input.file->open());
  }
  return inputs;
}

Json scenes_json(const std::vector<Audited>& scenes) {
  Json list = Json::array();
  for (const Audited& scene : scenes) {
    Json findings = Json::array();
    for (const Finding& finding : scene.findings) {
      findings.push_back({{"kind", finding.kind},
                          {"severity", name_of(finding.severity)},
                          {"position", json_of(finding.position)},
                          {"message", finding.message}});
    }
    list.push_back({{"id", scene.id}, {"findings", findings}, {"warnings", scene.warnings}});
  }
  return list;
}

std::string findings_text(const std::vector<Audited>& scenes) {
  std::string text;
  for (const Audited& scene : scenes) {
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

std::string summary_text(Session& session, const Inventory& inventory) {
  std::string text = "paddock " PADDOCK_VERSION "\n";
  for (const Json& input : inputs_json(session)) {
    text += fmt::format("Input: {} ({}{})\n", printable(input["path"].get<std::string>()),
                        input["format"].get<std::string>(),
                        input.contains("sha256") ? ", SHA-256 " + input["sha256"].get<std::string>() : "");
  }
  text += inventory.text();
  if (std::vector<std::string> absent = session.tree().absent_archives().all(); !absent.empty()) {
    const std::string count = count_of(absent.size(), "archive");
    constexpr std::size_t kMostNamed = 5;
    if (absent.size() > kMostNamed) {
      absent.resize(kMostNamed);
      absent.emplace_back("...");
    }
    text += fmt::format("Listed by the game, but not there: {} ({})\n", count, printable(join(absent, ", ")));
  }
  for (const std::string& failure : session.failures()) text += fmt::format("Failure: {}\n", printable(failure));
  return text;
}

}  // namespace

ExitStatus run_check(const Options& options) {
  Options deep = options;
  deep.nested = true;
  // Every image is decoded as an entry. With --only there is no such pass, so the scenes decode their own.
  Session session(deep, options.only.empty() ? ImageNeed::none : ImageNeed::pixels);
  const std::vector<SceneRef> refs = session.find_scenes();
  Inventory inventory;
  if (options.only.empty()) inventory.check_entries(session);

  std::vector<Audited> scenes(refs.size());
  session.for_each("Auditing", refs, [&](std::size_t i) {
    const LoadedScene loaded = session.load(refs[i]);
    scenes[i] = {refs[i].id, audit(loaded), loaded.warnings};
  });
  std::erase_if(scenes, [](const Audited& scene) { return scene.id.empty(); });
  std::size_t findings = 0;
  for (const Audited& scene : scenes) findings += scene.findings.size();
  const std::size_t done = scenes.size() + (inventory.has_verified_any() ? 1 : 0);
  if (done == 0 && session.failures().empty())
    session.fail(join(options.inputs, ", ") + ": it holds nothing that Paddock can check");

  if (options.json) {
    Json json{{"version", PADDOCK_VERSION}, {"inputs", inputs_json(session)}};
    json.update(inventory.json());
    json.update({{"absent_archives", session.tree().absent_archives().all()},
                 {"scenes", scenes_json(scenes)},
                 {"failures", session.failures()}});
    print(json_text(json));
  } else {
    print(fmt::format("{}{}{} audited: {}, {}\n", findings_text(scenes), summary_text(session, inventory),
                      count_of(scenes.size(), "scene"), count_of(findings, "finding"),
                      count_of(session.failures().size(), "failure")));
  }
  const ExitStatus status = session.status(done);
  return options.strict && findings > 0 && status == kDone ? kFailed : status;
}

}  // namespace paddock
