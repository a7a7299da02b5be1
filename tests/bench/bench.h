#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <string>
#include <vector>

#include "classify/verdict.h"

namespace paddock::bench {

/// The demo's circuit, and each real KTRK track among the samples. Those have no course and no images.
const std::vector<ClassifiedScene>& tracks();

/// Times `ours` and `peer` in turns, so that both meet the same machine, and reports `times_as_fast`. Each does `items`
/// things.
void race(benchmark::State& state, std::size_t items, const std::function<void()>& ours,
          const std::function<void()>& peer);

/// Registers `function` once for each track, as "<name>/<track>".
void for_each_track(const std::string& name, void (*function)(benchmark::State&, const ClassifiedScene&));

void register_collision_benchmarks();
void register_frame_benchmarks();

}  // namespace paddock::bench
