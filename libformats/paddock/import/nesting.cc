#include "paddock/import/nesting.h"

#include "paddock/base/error.h"
#include "paddock/base/limits.h"

namespace paddock {
namespace {

/// The disk is the one archive without a name.
bool lies_on_disk(const File& file) { return file.archive->name().empty(); }

}  // namespace

const Nesting::Place& Nesting::place_of(const Archive& archive) {
  Place& place = places_[&archive];
  if (!place.totals) place.totals = std::make_shared<Totals>(Totals{archive.name()});
  return place;
}

void Nesting::check(const File& file) {
  if (lies_on_disk(file)) return;
  const Place& place = place_of(*file.archive);
  const Totals& totals = *place.totals;
  const auto refuse = [&](const std::string& what) { throw Error(totals.outermost, what); };
  if (place.depth >= limits::kArchiveNesting)
    refuse(fmt::format("archives are nested past the limit of {}", limits::kArchiveNesting));
  if (totals.archives >= limits::kInnerArchives)
    refuse(fmt::format("it holds archives past the limit of {}", limits::kInnerArchives));
  if (totals.entries >= limits::kArchiveEntries)
    refuse(fmt::format("the archives in it hold entries past the limit of {}", limits::kArchiveEntries));
  if (totals.bytes + file.size() > limits::kInnerArchiveBytes)
    refuse(fmt::format("the archives in it are together past the limit of {} MiB", limits::kInnerArchiveBytes >> 20));
}

void Nesting::add(const File& file, const Archive& opened) {
  if (lies_on_disk(file)) return;
  const Place& outer = place_of(*file.archive);
  ++outer.totals->archives;
  outer.totals->entries += opened.entries().size();
  outer.totals->bytes += file.size();
  // One with no entries is freed at once, and another may then get its address.
  if (!opened.entries().empty()) places_[&opened] = {outer.depth + 1, outer.totals};
}

}  // namespace paddock
