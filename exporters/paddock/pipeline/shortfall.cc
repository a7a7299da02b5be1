#include "paddock/pipeline/shortfall.h"

#include <algorithm>

namespace paddock {
namespace {

constexpr const char* kDamageKind = "damage";

}  // namespace

std::uint64_t key_of_failure(const Error& failure) {
  const std::string& file = failure.file();
  return fast_hash(text_bytes(file.substr(file.rfind('/') + 1) + failure.cause()));
}

std::vector<SourceRecord> shortfalls_of(const LoadedScene& loaded, bool and_missing) {
  std::vector<SourceRecord> records;
  records.reserve(loaded.damage.size());
  for (const Error& damage : loaded.damage) records.push_back({kDamageKind, hex_of(key_of_failure(damage))});
  for (const Companion& companion : loaded.companions) {
    if (and_missing && !companion.file) records.push_back({companion.kind, companion.name});
  }
  return records;
}

void check_is_no_worse(Session& session, const OutputFolder& folder, const LoadedScene& loaded) {
  const ManifestItem* earlier = folder.earlier(loaded.scene.id);
  if (!earlier) return;
  // A file that is merely missing is no failure. But one in an archive that cannot be opened is missing too.
  const bool has_failures = !session.failures().empty() || !session.tree().problems_nearby().all().empty();
  const auto was_lacking = [&](const SourceRecord& lack) {
    return std::ranges::any_of(earlier->sources, [&](const SourceRecord& source) {
      return source.kind == lack.kind && source.name == lack.name && source.path.empty();
    });
  };
  if (std::ranges::all_of(shortfalls_of(loaded, has_failures), was_lacking)) return;
  if (std::ranges::any_of(earlier->outputs, [&](const OutputRecord& output) { return folder.is_intact(output); }))
    throw kept_earlier_result(loaded.scene.id);
}

Error kept_earlier_result(std::string_view name) {
  return {name, "the earlier result is kept, as this run has new failures; --force replaces it"};
}

}  // namespace paddock
