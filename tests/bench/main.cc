#include "bench.h"

int main(int argc, char** argv) {
  using namespace paddock::bench;
  benchmark::Initialize(&argc, argv);
  if (!exists(samples_folder())) std::fputs("No samples (set PADDOCK_SAMPLES), so no real file is measured.\n", stderr);
  register_collision_benchmarks();
  register_frame_benchmarks();
  register_growth_benchmarks();
  register_pipeline_benchmarks();
  register_vehicle_benchmarks();
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
