// Whole runs of `paddock`, each beside its peer or floor.
#include <fcntl.h>
#include <libdeflate.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zlib.h>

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
  fs::path folder = kScratch / fmt::format("client-{}", tracks) / "Data";
  if (!fs::exists(folder / "aaa.pk")) write_install(folder, tracks);
  return folder;
}

/// Returns its processor time, in seconds.
double run(Command command) {
  std::vector<char*> words;
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  int status = posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  rusage used{};
  if (status != 0 || wait4(child, &status, 0, &used) != child || status != 0)
    throw Error("failed: " + join(command, " "));
  const auto seconds = [](timeval time) {
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
  };
  return seconds(used.ru_utime) + seconds(used.ru_stime);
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
  const Command command =
      paddock({"export", install(tracks), "--only", "tracks/*", "-o", kOut, "--jobs", std::to_string(jobs)});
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

  ByteView inflate_fastest(std::size_t stream) {
    const auto& [packed, size] = all[stream];
    if (libdeflate_zlib_decompress(decompressor.get(), packed.data(), packed.size(), room.data(), size, nullptr) !=
        LIBDEFLATE_SUCCESS)
      throw Error("a stream does not inflate");
    return ByteView(room).first(size);
  }

  std::shared_ptr<libdeflate_decompressor> decompressor{libdeflate_alloc_decompressor(), libdeflate_free_decompressor};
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
  const auto least_seconds = [&](ByteView (Streams::*inflate)(std::size_t)) {
    double least = INFINITY;
    for (int round = 0; round < 5; ++round) {
      least = std::min(least, seconds_of([&] {
                         for (std::size_t i = 0; i < streams.all.size(); ++i) (streams.*inflate)(i);
                       }));
    }
    return least;
  };
  state.counters["bare_libdeflate"] = least_seconds(&Streams::inflate) / least_seconds(&Streams::inflate_fastest);
}

/// Inflates each track and each texture that the export in kOut used, makes a PNG of each such texture, and writes
/// files of the same sizes to the disk. The codecs are the fastest that we know of: libdeflate in, and ISA-L out.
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
      if (const ByteView bytes = streams.inflate_fastest(i); is_dds(bytes)) encode_png(decode_dds(bytes, "texture"));
    }
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      WholeFile file(kOut / std::to_string(i));
      file.write(ByteView(filling).first(sizes[i]));
      file.finish();
      file.publish();
    }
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

/// Processor time and the size of the output, beside those of another build of Paddock.
void against_baseline(benchmark::State& state, const std::string& baseline, int tracks, Command words) {
  words.insert(words.end(), {install(tracks), "--jobs", "2"});
  std::array<Command, 2> commands{paddock(words), paddock(words)};
  commands[1][0] = baseline;
  std::array<double, 2> seconds{INFINITY, INFINITY}, bytes{};
  for ([[maybe_unused]] auto round : state) {
    for (std::size_t side = 0; side < 2; ++side) {
      clear_output();
      seconds[side] = std::min(seconds[side], run(commands[side]));
      bytes[side] = 0;
      for (const auto& entry : fs::recursive_directory_iterator(kOut))
        bytes[side] += entry.is_regular_file() ? static_cast<double>(entry.file_size()) : 0;
    }
  }
  clear_output();
  state.counters["cpu_s"] = seconds[0];
  state.counters["times_as_fast"] = seconds[1] / seconds[0];
  if (bytes[1] > 0) state.counters["size"] = bytes[0] / bytes[1];
}

/// A run of one scene, with two jobs beside one.
void one_scene(benchmark::State& state, Command words) {
  const fs::path game = install(kFullTrackCount / 10);
  const fs::path first = open_archives(game, "track_land").at(0)->name();
  words.insert(words.end(), {first, "--force", "--jobs"});
  const auto with_jobs = [&](const char* jobs) {
    Command command = words;
    command.emplace_back(jobs);
    run(paddock(command));
  };
  clear_output();
  time_in_turns(
      state, 1, [&] { with_jobs("2"); }, [&] { with_jobs("1"); });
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
  const Command exporting{"export", "-o", kOut}, packing{"pack", "--compress", "-o", kOut / "a.pdk"};
  for (const Command& words : {exporting, packing}) add_benchmark("OneScene/" + words[0], 10, one_scene, words);
  add_benchmark("Install/Export", 2, export_install);
  if (const char* program = std::getenv("PADDOCK_BASELINE")) {
    const std::string baseline = program;
    add_benchmark("Baseline/export", 3, against_baseline, baseline, kFullTrackCount, exporting);
    add_benchmark("Baseline/check", 2, against_baseline, baseline, kFullTrackCount / 10, Command{"check"});
    add_benchmark("Baseline/report", 1, against_baseline, baseline, kFullTrackCount, Command{"report", "-o", kOut});
    add_benchmark("Baseline/pack", 2, against_baseline, baseline, kFullTrackCount / 10, packing);
  }
  for (const Command& words :
       {Command{"export", "-o", kOut}, Command{"extract", "-o", kOut}, Command{"census"}, Command{"ls", "--scenes"}})
    add_benchmark("Install/Scale/" + words[0], 1, scale, words);
}

}  // namespace paddock::bench
