// Whole runs of `paddock`, each beside its peer or floor.
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zlib.h>

#include <fstream>

#include "bench.h"
#include "install.h"
#include "paddock/base/error.h"
#include "paddock/formats/rho/rho.h"
#include "paddock/images/codecs.h"
#include "paddock/output/manifest.h"
#include "paddock/output/whole_file.h"

namespace paddock::bench {
namespace {

using Command = std::vector<std::string>;

const fs::path kScratch = fs::path(PADDOCK_BINARY_DIR) / "bench-data";
const fs::path kOut = kScratch / "out";

/// Made on first use, and kept.
fs::path install(int tracks = kFullTrackCount) {
  fs::path folder = kScratch / fmt::format("install-{}", tracks) / "Data";
  if (!fs::exists(folder / "aaa.pk")) write_install(folder, tracks);
  return folder;
}

void run(Command command) {
  std::vector<char*> words;
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  int status = posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (status != 0 || waitpid(child, &status, 0) != child || status != 0) throw Error("failed: " + join(command, " "));
}

Command paddock(Command arguments) {
  arguments.insert(arguments.begin(), PADDOCK_BINARY_DIR "/paddock");
  arguments.emplace_back("--quiet");
  return arguments;
}

/// Through `time`, since a child of this process would be charged with this process's own peak.
double peak_megabytes(Command command) {
  const fs::path report = kScratch / "peak";
  command.insert(command.begin(), {"time", "-f", "%M", "-o", report});
  run(command);
  return std::stod(std::string(as_text(read_file(report)))) * 1024 / 1e6;
}

/// So that no run pays for the files of the one before.
void clear_output() {
  fs::remove_all(kOut);
  make_folders(kOut);
  sync();
}

double export_seconds(int tracks, int jobs) {
  const Command command = paddock({"export", install(tracks), "-o", kOut, "--jobs", std::to_string(jobs)});
  return seconds_of([&] { run(command); });
}

void convert_3ds(benchmark::State& state, const fs::path& model) {
  int runs = 0;
  const auto ours = [&] { return paddock({"export", model, "-o", kOut / std::to_string(++runs)}); };
  const auto peer = [&] { return Command{"assimp", "export", model, kOut / fmt::format("{}.glb", ++runs)}; };
  clear_output();
  time_in_turns(
      state, 1, [&] { run(ours()); }, [&] { run(peer()); });
  state.counters["MB"] = peak_megabytes(ours());
  state.counters["peer_MB"] = peak_megabytes(peer());
}

/// The zlib streams of an archive's entries, as the generator stored them.
struct Streams {
  void add(const Archive& archive, std::size_t entry) {
    const Bytes plain = archive.read(entry);
    uLongf size = compressBound(plain.size());
    Bytes packed(size);
    compress2(packed.data(), &size, plain.data(), plain.size(), 6);
    packed.resize(size);
    all.emplace_back(std::move(packed), plain.size());
    room.resize(std::max(room.size(), plain.size()));
  }

  ByteView inflate(std::size_t stream) {
    uLongf size = all[stream].second;
    if (uncompress(room.data(), &size, all[stream].first.data(), all[stream].first.size()) != Z_OK)
      throw Error("a stream does not inflate");
    return ByteView(room).first(size);
  }

  std::vector<std::pair<Bytes, std::size_t>> all;
  Bytes room;
};

std::vector<ArchivePtr> open_archives(const fs::path& folder, std::string_view prefix) {
  std::vector<ArchivePtr> archives;
  for (const fs::path& path : std::set<fs::path>(fs::directory_iterator(folder), {})) {
    const std::string name = path.filename();
    if (name.starts_with(prefix)) archives.push_back(rho::open(disk_source(path, path), name));
  }
  return archives;
}

/// Ours reads from the disk's cache and allocates; zlib goes from memory to one buffer.
void decode_rho(benchmark::State& state, std::string_view prefix) {
  const std::vector<ArchivePtr> archives = open_archives(install(kFullTrackCount / 10), prefix);
  const auto for_each_entry = [&](const std::function<void(const Archive&, std::size_t)>& action) {
    for (const ArchivePtr& archive : archives) {
      for (std::size_t entry = 0; entry < archive->entries().size(); ++entry) action(*archive, entry);
    }
  };
  Streams streams;
  for_each_entry([&](const Archive& archive, std::size_t entry) { streams.add(archive, entry); });
  time_in_turns(
      state, streams.all.size(), [&] { for_each_entry(&Archive::read); },
      [&] {
        for (std::size_t i = 0; i < streams.all.size(); ++i) streams.inflate(i);
      });
}

/// Inflates each track and each texture that the export in kOut used, makes a PNG of each such texture with our own
/// codecs, and writes files of the same sizes.
double floor_seconds() {
  std::set<std::string> used;
  std::vector<std::uint64_t> sizes;
  const Manifest manifest = read_manifest(kOut / kManifestName).value();
  for (const ManifestItem& item : manifest.items) {
    for (const SourceRecord& source : item.sources) used.insert(source.path);
    sizes.push_back(item.outputs.at(0).size);
  }
  Streams streams;
  for (const ArchivePtr& archive : open_archives(install(), "t")) {
    for (std::size_t entry = 0; entry < archive->entries().size(); ++entry) {
      if (used.contains(archive->label(entry))) streams.add(*archive, entry);
    }
  }
  const Bytes filling(std::ranges::max(sizes), 1);
  clear_output();
  return seconds_of([&] {
    for (std::size_t i = 0; i < streams.all.size(); ++i) {
      if (const ByteView bytes = streams.inflate(i); is_dds(bytes)) encode_png(decode_dds(bytes, "texture"));
    }
    for (std::size_t i = 0; i < sizes.size(); ++i)
      std::ofstream(kOut / std::to_string(i)) << as_text(ByteView(filling).first(sizes[i]));
  });
}

void export_install(benchmark::State& state) {
  std::map<std::string, double> best;
  const auto keep = [&](const std::string& name, double seconds) {
    best[name] = std::min(best.emplace(name, seconds).first->second, seconds);
  };
  for ([[maybe_unused]] auto round : state) {
    clear_output();
    keep("tenth_s", export_seconds(kFullTrackCount / 10, 2));
    clear_output();
    keep("two_jobs_s", export_seconds(kFullTrackCount, 2));
    keep("again_s", export_seconds(kFullTrackCount, 2));
    clear_output();
    keep("one_job_s", export_seconds(kFullTrackCount, 1));
    keep("floor_s", floor_seconds());
  }
  state.counters.insert(best.begin(), best.end());
  state.counters["times_floor"] = best["one_job_s"] / best["floor_s"];
  state.counters["two_jobs_gain"] = best["one_job_s"] / best["two_jobs_s"];
  state.counters["times_tenth"] = best["two_jobs_s"] / best["tenth_s"];
  state.counters["again_share"] = best["again_s"] / best["two_jobs_s"];
}

/// Time and memory on 300 tracks and on 30.
void scale(benchmark::State& state, const Command& words) {
  for ([[maybe_unused]] auto round : state) {
    for (const auto& [name, tracks] : {std::pair{"tenth_", kFullTrackCount / 10}, {"", kFullTrackCount}}) {
      Command command = words;
      command.insert(command.end(), {install(tracks), "--jobs", "2"});
      const std::string prefix = name;
      clear_output();
      state.counters[prefix + "s"] =
          seconds_of([&] { state.counters[prefix + "MB"] = peak_megabytes(paddock(command)); });
    }
  }
  state.counters["times_tenth"] = state.counters["s"] / state.counters["tenth_s"];
  clear_output();
}

}  // namespace

void register_pipeline_benchmarks() {
  if (const fs::path models = samples_folder() / "3ds/real/helix"; fs::exists(models)) {
    for (const fs::path& model : std::set<fs::path>(fs::directory_iterator(models), {})) {
      if (model.extension() == ".3ds") add_benchmark("3dsToGlb/" + model.stem().string(), 20, convert_3ds, model);
    }
  }
  for (const std::string_view prefix : {"track", "theme"})
    add_benchmark("RhoDecode/" + std::string(prefix), 10, decode_rho, prefix);
  add_benchmark("Install/Export", 2, export_install);
  for (const Command& words : {Command{"export", "-o", kOut}, Command{"extract", "-o", kOut}, Command{"census"}})
    add_benchmark("Install/Scale/" + words[0], 1, scale, words);
}

}  // namespace paddock::bench
