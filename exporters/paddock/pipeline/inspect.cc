#include "paddock/pipeline/inspect.h"

#include <algorithm>

#include "paddock/census/scene_json.h"
#include "paddock/pipeline/entries.h"

namespace paddock {
namespace {

std::string path_within_input(const Session& session, const File& file) {
  std::string path = file.name();
  for (const Folder* folder = file.folder; folder; folder = folder->parent()) {
    if (std::ranges::count(session.inputs(), folder, &Input::contents) > 0) return path;
    path.insert(0, folder->name() + "/");
  }
  return file.name();
}

Json input_json(Session& session, const Input& input) {
  Json json{{"path", input.path}, {"format", input.format ? input.format->name : "folder"}};
  if (input.file) {
    const SourcePtr source = input.file->open();
    const ReadOptions& options = session.tree().options();
    if (input.format->open) json.update(json_of(input.format->open(source, input.file->name(), options)->facts()));
    if (input.format->describe) json.update(json_of(input.format->describe(*source, options)));
    json["size"] = source->size();
    json["sha256"] = sha256_hex(*source);
  }
  if (input.contents) {
    const std::vector<ListedFile> entries = session.tree().list(input, false);
    std::uint64_t bytes = 0;
    for (const ListedFile& entry : entries) bytes += entry.file->size();
    json["entries"] = entries.size();
    json["entry_bytes"] = bytes;
  }
  return json;
}

}  // namespace

EntryList list_entries(const InputOptions& input, Observer& observer) {
  Session session(input, observer);
  std::vector<EntryList::Item> entries;
  for (const ListedFile& entry : find_entries(session, input.only, "--only"))
    entries.push_back({join(entry.path, "/"), entry.file->size()});
  return {session.finish(entries.size()), std::move(entries)};
}

SceneList list_scenes(const InputOptions& input, Observer& observer) {
  Session session(input, observer);
  std::vector<SceneList::Item> scenes;
  for (const SceneRef& scene : session.find_scenes())
    scenes.push_back({scene.id, std::string(scene.format->name), scene.file->label(), scene.sky,
                      path_within_input(session, *scene.file), scene.menu});
  return {session.finish(scenes.size()), std::move(scenes)};
}

Description describe_inputs(const InputOptions& input, Observer& observer) {
  Session session(input, observer);
  std::vector<Json> inputs(session.inputs().size());
  session.run(
      "Reading", inputs.size(), [&](std::size_t i) { return session.inputs()[i].path; },
      [&](std::size_t i) { inputs[i] = input_json(session, session.inputs()[i]); });
  const std::vector<SceneRef> refs = session.find_scenes();
  std::vector<Json> scenes(refs.size());
  session.for_each("Reading", refs,
                   [&](std::size_t i) { scenes[i] = scene_json(session.load(refs[i]), session.options().rails); });
  std::erase(inputs, Json());
  std::erase(scenes, Json());
  const bool lone_scene_failed =
      scenes.empty() && !refs.empty() && input.paths.size() == 1 && !session.inputs()[0].contents;
  return {session.finish(lone_scene_failed ? 0 : inputs.size()), std::move(inputs), std::move(scenes)};
}

CensusResult count_faces(const InputOptions& input, Observer& observer) {
  Session session(input, observer);
  const std::vector<SceneRef> refs = session.require_scenes();
  std::vector<SceneCensus> scenes(refs.size());
  session.for_each("Counting", refs, [&](std::size_t i) {
    const LoadedScene loaded = session.load(refs[i]);
    scenes[i] = {refs[i].id, loaded.classification.rule_set, take_census(loaded)};
  });
  std::erase_if(scenes, [](const SceneCensus& scene) { return scene.rule_set.empty(); });
  return {session.finish(scenes.size()), std::move(scenes)};
}

}  // namespace paddock
