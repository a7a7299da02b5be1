#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <string>
#include <vector>

#include "paddock/images/image_store.h"
#include "paddock/io/disk.h"
#include "paddock/scene/verdict.h"

namespace paddock::bench {

/// From PADDOCK_SAMPLES, or else ../shared/samples.
fs::path samples_folder();

/// The scenes in `folder` that match, without their skies; none if there is no such folder.
std::vector<ClassifiedScene> load_tracks(const fs::path& folder, const std::string& glob, ImageNeed need);
const fs::path& demo_folder();
const ClassifiedScene& demo_track();

double seconds_of(const std::function<void()>& action);

/// Times `ours` and `peer` in turns, so that both meet the same machine, and reports `times_as_fast`. Each does `items`
/// things.
void time_in_turns(benchmark::State& state, std::size_t items, const std::function<void()>& ours,
                   const std::function<void()>& peer);

template <class Function, class... Arguments>
void add_benchmark(const std::string& name, int rounds, Function function, Arguments... arguments) {
  benchmark::RegisterBenchmark(name.c_str(), function, arguments...)->Unit(benchmark::kMillisecond)->Iterations(rounds);
}

void register_collision_benchmarks();
void register_frame_benchmarks();
void register_growth_benchmarks();
void register_pipeline_benchmarks();
void register_vehicle_benchmarks();

}  // namespace paddock::bench
