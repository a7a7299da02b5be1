#include "paddock/pipeline/export.h"

#include <algorithm>
#include <atomic>

#include "paddock/output/output_folder.h"
#include "paddock/passes/split.h"
#include "paddock/pipeline/session.h"
#include "paddock/pipeline/shortfall.h"
#include "paddock/text/json.h"
#include "paddock/text/warning_lines.h"

namespace paddock {
namespace {

/// Faces that are not drawn leave the hierarchy, and are written where they stand.
Warnings lost_motion_of(const ClassifiedScene& classified) {
  const Scene& scene = classified.scene;
  std::vector<bool> stays(scene.nodes.size());
  for (const FaceGroup& group : classified.classification.groups)
    stays[group.node] = stays[group.node] || group.verdict.drawn;
  for (const Node& node : scene.nodes) {
    if (node.parent != kNoIndex) stays[node.parent] = true;
  }
  Warnings lost;
  for (const Animation& animation : scene.animations) {
    for (const Channel& channel : animation.channels) {
      if (channel.is_transform() && !stays[channel.target] && scene.nodes[channel.target].mesh != kNoIndex)
        lost.add("only --collision editable keeps the motion of what is not drawn", scene.nodes[channel.target].name);
    }
  }
  return lost;
}

bool has_switches(const Scene& scene) {
  const auto switches = [](const Channel& channel) {
    return channel.path == ChannelPath::visibility || channel.path == ChannelPath::frame;
  };
  return std::ranges::any_of(scene.nodes, &Node::dormant) ||
         std::ranges::any_of(scene.animations, [&](const Animation& animation) {
           return std::ranges::any_of(animation.channels, switches);
         });
}

/// Hashes each source file once, however many scenes share it.
class Fingerprints {
 public:
  SourceRecord record(const std::string& kind, const std::string& name, const Found& found) {
    const File* file = found.file;
    const std::string doubts = join(found.warnings, "; ");
    if (!file) return {.kind = kind, .name = name, .doubts = doubts};
    std::unique_lock lock(mutex_);
    if (!hashes_.contains(file)) {
      lock.unlock();
      const std::string hash = hash_of(*file);
      lock.lock();
      hashes_[file] = hash;
    }
    return {kind, name, file->label(), hashes_[file], doubts};
  }

 private:
  static std::string hash_of(const File& file) {
    try {
      return hex_of(file.fingerprint());
    } catch (const Error&) {
      // The import reports it.
      return "unreadable";
    }
  }

  std::mutex mutex_;
  std::map<const File*, std::string> hashes_;
};

/// A file's name and its folder's or archive's, which a reader may go by. The rest is only how the input was typed.
fs::path last_parts(const std::string& label) {
  const fs::path path = to_path(label);
  return path.parent_path().filename() / path.filename();
}

std::string summary_of(const ClassifiedScene& classified) {
  std::size_t drawn = 0;
  std::size_t solid = 0;
  for (const FaceGroup& group : classified.classification.groups) {
    drawn += group.verdict.drawn ? group.faces.size() : 0;
    solid += group.verdict.tag != Tag::none ? group.faces.size() : 0;
  }
  std::string summary = count_of(drawn, "face") + " drawn";
  if (solid > 0) summary += fmt::format(", {} solid", with_commas(solid));
  if (const auto& course = classified.scene.course) {
    summary += ", " + count_of(course->sections.size(), "gate");
    if (course->laps) summary += ", " + count_of(*course->laps, "lap");
  }
  return summary;
}

class Exporter {
 public:
  Exporter(Session& session, OutputFolder& folder, const ExportOptions& options)
      : session_(session), options_(options), folder_(folder) {}

  /// The scene's item from the last run, if nothing that went into it has changed and its files are still there.
  std::optional<ManifestItem> up_to_date(const SceneRef& ref, const std::string& path) {
    const ManifestItem* earlier = folder_.earlier(ref.id);
    if (!earlier || !ref.parts.empty() || earlier->settings != settings(ref) || earlier->sources.empty() ||
        earlier->outputs.empty() || !earlier->outputs.front().path.starts_with(path)) {
      return std::nullopt;
    }
    ManifestItem item = *earlier;
    const Locator locate =
        ref.format->locate ? ref.format->locate(*ref.file, ref.part, session_.tree().options()) : nullptr;
    for (SourceRecord& source : item.sources) {
      const Found found = source.kind.empty() ? Found{ref.file} : locate ? locate(source.kind, source.name) : Found{};
      const SourceRecord now = fingerprints_.record(source.kind, source.name, found);
      if (now.hash != source.hash || last_parts(now.path) != last_parts(source.path) || now.doubts != source.doubts ||
          !found.failures.empty())
        return std::nullopt;
      source = now;
    }
    if (!std::ranges::all_of(item.outputs, [&](const OutputRecord& output) { return folder_.is_intact(output); }))
      return std::nullopt;
    return item;
  }

  ManifestItem write(const SceneRef& ref, const std::string& path, bool force) {
    const LoadedScene loaded = session_.load(ref, images_);
    if (!force) check_is_no_worse(session_, folder_, loaded);
    ManifestItem item{.id = ref.id,
                      .settings = loaded.damage.empty() && ref.parts.empty() ? settings(ref) : "",
                      .sources = {fingerprints_.record("", "", {ref.file})},
                      .warnings = loaded.warnings,
                      .summary = summary_of(loaded)};
    if (options_.collision == CollisionForm::editable && has_switches(loaded.scene)) {
      item.warnings.emplace_back(
          "in the editable form, nothing is hidden or changes its picture; `repack` keeps the game's own keys");
      session_.warn(ref.id + ": " + item.warnings.back());
    }
    if (options_.collision != CollisionForm::editable) {
      for (const std::string& line : warning_lines(lost_motion_of(loaded))) {
        item.warnings.push_back(line);
        session_.warn(ref.id + ": " + line);
      }
    }
    for (const Companion& companion : loaded.companions) {
      item.sources.push_back(fingerprints_.record(companion.kind, companion.name, companion));
    }
    std::ranges::move(shortfalls_of(loaded, /*and_missing=*/false), std::back_inserter(item.sources));
    if (const ManifestItem* earlier = folder_.earlier(ref.id); earlier && !earlier->sources.empty()) {
      const SourceRecord& was = earlier->sources.front();
      if (to_path(was.path).parent_path() != to_path(item.sources[0].path).parent_path() &&
          was.hash != item.sources[0].hash) {
        session_.warn(
            fmt::format("{}: replaces the export of {}; give both inputs at once to keep both", ref.id, was.path));
      }
    }
    OutputFolder::Group group(folder_);
    item.outputs = options_.split ? write_objects(loaded, path, group, item.summary) : write_files(loaded, path, group);
    group.publish();
    if (path != ref.id + extension()) item.outputs.front().renamed_from = ref.id + extension();
    return item;
  }

  /// What follows a scene's id in its path. Split scenes get a folder.
  std::string extension() const { return options_.split ? "" : file_extension(); }

 private:
  std::string file_extension() const { return options_.separate_files ? ".gltf" : ".glb"; }

  std::vector<OutputRecord> write_objects(const ClassifiedScene& whole, const std::string& folder,
                                          OutputFolder::Group& group, std::string& summary) {
    const SceneSplitter splitter(whole);
    if (splitter.objects().empty()) throw Error(whole.scene.id + ": it has no object with faces to split off");
    PathNamer namer;
    std::vector<OutputRecord> outputs;
    for (const Index object : splitter.objects()) {
      const std::string& name = whole.scene.nodes[object].name;
      const std::string wanted = (name.empty() ? "object" : name) + file_extension();
      const std::string given = namer.claim(std::array{wanted});
      std::vector<OutputRecord> files = write_files(splitter.part(object), fmt::format("{}/{}", folder, given), group);
      if (given != wanted) files.front().renamed_from = wanted;
      outputs.insert(outputs.end(), files.begin(), files.end());
    }
    summary = count_of(splitter.objects().size(), "object");
    const Scene& scene = whole.scene;
    if (scene.course || !scene.markers.empty() || !scene.rails.empty() || !scene.cameras.empty() ||
        !scene.lights.empty()) {
      session_.warn(
          scene.id +
          ": the course, markers, rails, cameras and lights belong to no object; export without --split to get them");
    }
    return outputs;
  }

  std::string settings(const SceneRef& ref) const {
    const std::string text =
        fmt::format("{}|{}|{}|{}|{}|{}", static_cast<int>(options_.collision), options_.separate_files, options_.split,
                    ref.sky, ref.part, json_line(json_of(ref.menu)));
    return hex_of(fast_hash(text_bytes(text), session_.settings_hash()));
  }

  std::vector<OutputRecord> write_files(const ClassifiedScene& classified, const std::string& path,
                                        OutputFolder::Group& group) const {
    if (!options_.separate_files) return {group.add(path, make_glb_pieces(classified, options_.collision).pieces())};
    const std::size_t name = path.rfind('/') + 1;
    return group.add_all(make_gltf_files(classified, options_.collision, std::string(stem_of(path.substr(name)))),
                         path.substr(0, name));
  }

  Session& session_;
  const ExportOptions& options_;
  OutputFolder& folder_;
  ImageStore images_{ImageNeed::files, /*longest_side=*/0, /*budget=*/std::size_t{64} << 20};
  Fingerprints fingerprints_;
};

}  // namespace

FolderResult export_scenes(const InputOptions& input, const OutputOptions& output, const ExportOptions& options,
                           Observer& observer) {
  Session session(input, observer, output.path);
  const std::vector<SceneRef> scenes = session.require_scenes();
  if (scenes.empty()) return {session.finish(0)};
  OutputFolder folder(to_path(output.path), "export", output.force, session.sources());
  Exporter exporter(session, folder, options);
  std::vector<std::string> paths;
  paths.reserve(scenes.size());
  for (const SceneRef& scene : scenes)
    paths.push_back(folder.namer().claim(split(scene.id + exporter.extension(), '/')));

  std::vector<std::optional<ManifestItem>> items(scenes.size());
  std::atomic<std::size_t> unchanged = 0;
  session.for_each("Exporting", scenes, [&](std::size_t i) {
    if (!output.force) items[i] = exporter.up_to_date(scenes[i], paths[i]);
    if (items[i]) {
      for (const std::string& warning : items[i]->warnings) session.warn(fmt::format("{}: {}", scenes[i].id, warning));
      session.count_unchanged_scene();
      ++unchanged;
    } else {
      items[i] = exporter.write(scenes[i], paths[i], output.force);
    }
  });
  FolderResult result = finish_writing(session, folder, std::move(items));
  result.unchanged = unchanged;
  return result;
}

}  // namespace paddock
