// libFuzzer's way in. PADDOCK_FUZZ_TARGET chooses the target; without it they are listed. The seeds are written to
// PADDOCK_FUZZ_CORPUS.
#include <algorithm>
#include <cstdlib>

#include "fuzz/targets.h"
#include "paddock/io/hash.h"
#include "paddock/output/whole_file.h"

namespace {

const paddock::fuzz::Target* chosen = nullptr;

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  using namespace paddock;
  const char* name = std::getenv("PADDOCK_FUZZ_TARGET");
  for (const fuzz::Target& target : fuzz::targets()) {
    if (!name) std::puts(target.name.c_str());
    if (name && target.name == name) chosen = &target;
  }
  if (!chosen) {
    if (name) std::fprintf(stderr, "there is no fuzz target \"%s\"\n", name);
    std::exit(name ? 2 : 0);
  }
  if (const char* corpus = std::getenv("PADDOCK_FUZZ_CORPUS")) {
    for (const Bytes& seed : chosen->seeds()) write_whole_file(fs::path(corpus) / hex_of(fast_hash(seed)), seed);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen->run({data, size});
  return 0;
}
