#include "paddock/pipeline/pack.h"

#include <algorithm>

#include "paddock/formats/pack/pack_file.h"
#include "paddock/io/cursor.h"
#include "paddock/output/output_file.h"
#include "paddock/pipeline/entries.h"
#include "paddock/pipeline/shortfall.h"

namespace paddock {
namespace {

constexpr FileKind kPackKind{"a pack", [](const Source& file) { return pack::is_pack(file.head()); }};

/// Whether the pack at `path` was made without one of these failures. One that cannot be read is not worth keeping.
bool was_spared_any(const fs::path& path, const std::set<std::uint64_t>& failures) {
  std::set<std::uint64_t> earlier;
  const bool is_there = !failures.empty() && kPackKind.describes(path) && Problems().attempt([&] {
    const Bytes records =
        pack::PackFile(disk_source(path, path_text(path))).records(kFailuresSection, PDK_NONE, sizeof(std::uint64_t));
    for (Cursor in({}, records); in.remaining() > 0;) earlier.insert(in.array<std::uint64_t>(1, "a failure").front());
  });
  return is_there && !std::ranges::includes(earlier, failures);
}

/// Pictures become pixels and sounds lose their padding. All else stays as it is.
PackWriter::Prepared prepare_entry(Session& session, const PackWriter& writer, const ListedFile& entry) {
  const std::string name = join(entry.path, "/");
  const File& file = *entry.file;
  if (const std::optional<Pixels> pixels = file.archive->pixels(file.index))
    return writer.prepare_picture(name, *pixels);
  Bytes bytes = file.read();
  const SourcePtr source = memory_source(file.label(), bytes);
  const Format* format = session.tree().registry().detect(file.name(), *source);
  if (format && format->picture) return writer.prepare_picture(name, format->picture(*source));
  if (format && format->is_audio) bytes = format->convert(*source, session.tree().options()).value().bytes;
  return writer.prepare_blob(name, std::move(bytes));
}

/// Adds items to the pack in the order of their numbers, whichever is prepared first.
class InOrder {
 public:
  explicit InOrder(PackWriter& writer) : writer_(writer) {}

  void run(std::size_t number, const std::function<PackWriter::Prepared()>& prepare) {
    try {
      put(number, prepare());
    } catch (...) {
      put(number, std::nullopt);
      throw;
    }
  }

  /// A failure to write spoils the whole pack, unlike one to prepare an item.
  void check() const {
    if (write_failure_) std::rethrow_exception(write_failure_);
  }

 private:
  void put(std::size_t number, std::optional<PackWriter::Prepared> item) {
    const std::lock_guard lock(mutex_);
    waiting_.emplace(number, std::move(item));
    for (; waiting_.contains(next_); waiting_.erase(next_++)) {
      try {
        if (waiting_[next_] && !write_failure_) writer_.add(std::move(*waiting_[next_]));
      } catch (const std::exception&) {
        write_failure_ = std::current_exception();
      }
    }
  }

  PackWriter& writer_;
  std::mutex mutex_;
  std::map<std::size_t, std::optional<PackWriter::Prepared>> waiting_;
  std::size_t next_ = 0;
  std::exception_ptr write_failure_;
};

/// Returns the files that the scenes say are heard and shown with them.
RoleLists add_scenes(Session& session, PackWriter& writer, ImageStore& images, std::span<const SceneRef> scenes) {
  InOrder in_order(writer);
  RoleLists roles(scenes.size());
  session.for_each("Packing", scenes, [&](std::size_t i) {
    in_order.run(i, [&] {
      const LoadedScene loaded = session.load(scenes[i], images);
      roles[i] = loaded.scene.facts.files;
      return writer.prepare_scene(loaded);
    });
  });
  in_order.check();
  // A pack has only the sounds that someone chose for it.
  if (std::ranges::any_of(scenes, [](const SceneRef& scene) { return scene.format->is_own; })) {
    for (const char* glob : {"*.wav", "*.ogg", "*.mp3", "*.flac"}) roles.push_back({{FileRole::other_sound, glob}});
  }
  return roles;
}

void add_entries(Session& session, PackWriter& writer, std::span<const ListedFile> entries) {
  if (entries.empty()) return;
  InOrder in_order(writer);
  const auto name_of = [&](std::size_t i) { return join(entries[i].path, "/"); };
  session.run("Adding files", entries.size(), name_of,
              [&](std::size_t i) { in_order.run(i, [&] { return prepare_entry(session, writer, entries[i]); }); });
  in_order.check();
}

void append_sounds(Session& session, RoleLists roles, std::vector<ListedFile>& entries) {
  for (std::vector<RoleFiles>& list : roles)
    std::erase_if(list, [](const RoleFiles& files) { return is_picture(files.role); });
  std::vector<ListedFile> sounds = find_role_files(session, roles);
  if (sounds.empty()) session.warn("--sounds found none for these scenes; give the game's whole folder as the input");
  std::set<const File*> added;
  for (const ListedFile& entry : entries) added.insert(entry.file);
  for (ListedFile& sound : sounds) {
    if (!added.contains(sound.file)) entries.push_back(std::move(sound));
  }
}

}  // namespace

Bytes pack_in_memory(Session& session, std::span<const SceneRef> scenes, std::optional<RoleLists> roles) {
  Bytes bytes;
  PackWriter writer({}, [&](ByteView part) { bytes.insert(bytes.end(), part.begin(), part.end()); });
  ImageStore images(ImageNeed::pixels);
  const RoleLists stated = add_scenes(session, writer, images, scenes);
  if (roles) {
    roles->insert(roles->end(), stated.begin(), stated.end());
    add_entries(session, writer, find_role_files(session, *roles));
  }
  const Bytes header = writer.finish();
  std::ranges::copy(header, bytes.begin());
  return bytes;
}

PackResult write_pack(const InputOptions& input, const OutputOptions& output, const PackRunOptions& options,
                      Observer& observer) {
  const fs::path path = to_path(output.path);
  if (!path.has_filename() || fs::is_directory(path))
    throw UsageError(output.path + " is a folder; -o takes the name of the pack, such as game.pdk");
  // Only an earlier pack is kept from the search. Anything else there may be a part of the game.
  Session session(input, observer, kPackKind.describes(path) ? output.path : "");
  ImageStore images(options.form.collision_only ? ImageNeed::none : ImageNeed::pixels, options.form.max_texture);
  const std::vector<SceneRef> scenes = options.add.empty() ? session.require_scenes() : session.find_scenes();
  std::vector<ListedFile> entries;
  if (!options.add.empty()) entries = find_entries(session, options.add, "--add");
  if (scenes.empty() && entries.empty()) return {session.finish(0)};
  OutputFile file(path, kPackKind, output.force, session.sources());
  PackWriter writer(options.form, [&](ByteView bytes) { file.write(bytes); });
  const RoleLists roles = add_scenes(session, writer, images, scenes);
  if (options.sounds && !scenes.empty()) append_sounds(session, roles, entries);
  add_entries(session, writer, entries);
  std::set<std::uint64_t> failures;
  for (const Error& failure : session.failures()) failures.insert(key_of_failure(failure));
  if (!output.force && was_spared_any(path, failures)) {
    session.fail(kept_earlier_result(output.path));
    return {session.finish(0)};
  }
  RunResult result = session.finish(writer.scene_count() + writer.blob_count());
  if (result.done == 0 || result.cancelled) return {std::move(result)};
  file.overwrite_start(writer.finish({failures.begin(), failures.end()}));
  file.commit();
  return {std::move(result), writer.size(), writer.scene_count(), writer.image_count(), writer.blob_count()};
}

}  // namespace paddock
