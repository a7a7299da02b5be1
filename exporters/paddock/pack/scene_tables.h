#pragma once

#include <array>
#include <vector>

#include <algorithm>
#include "paddock/scene/pack_details.h"
#include "paddock/scene/pbr_record.h"
#include "paddock/scene/verdict.h"
#include "pdk_internal.h"

namespace paddock {

/// A scene as the runtime's tables. Their records name images by their place in `images`.
struct SceneTables {
  std::array<Bytes, PDK_TABLE_COUNT> tables;
  std::vector<ImagePtr> images;
  std::vector<PbrRecord> pbr_records;
  PackDetails details;

  std::uint32_t count(int table) const { return tables[table].size() / pdk_table_kinds[table].size; }
  /// Where that many records will lie, if they are added next.
  pdk_range next(int table, std::size_t records) const { return {count(table), static_cast<std::uint32_t>(records)}; }

  template <class Range>
  pdk_range add_all(int table, const Range& records) {
    const pdk_range range = next(table, std::size(records));
    const ByteView bytes = raw_bytes(records);
    tables[table].insert(tables[table].end(), bytes.begin(), bytes.end());
    return range;
  }
  template <class Record>
  std::uint32_t add(int table, const Record& record) {
    return add_all(table, std::span(&record, 1)).first;
  }
  template <class Record>
  std::uint32_t add_if_any(int table, const std::vector<Record>& records) {
    return records.empty() ? PDK_NONE : add_all(table, records).first;
  }

  std::uint32_t image(const ImagePtr& source) {
    if (!source) return PDK_NONE;
    const auto known = std::ranges::find(images, source);
    return known != images.end() ? known - images.begin() : append(images, source);
  }
};

/// The scene must have been read with ImageNeed::pixels or none. `with_derived` adds what the runtime could work out
/// when it loads: node bounds, world-space triangles and the collision index.
SceneTables make_tables(const ClassifiedScene& classified, bool with_derived);

}  // namespace paddock
