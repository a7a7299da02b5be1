#include "paddock/formats/rho5/rho5_writer.h"

#include <algorithm>

#include "paddock/formats/rho5/rho5.h"
#include "paddock/io/byte_writer.h"
#include "paddock/io/compression.h"
#include "paddock/io/encoding.h"

namespace paddock::rho5 {
namespace {

std::uint32_t units_of(std::uint64_t bytes) { return static_cast<std::uint32_t>((bytes + kUnit - 1) / kUnit); }

/// Fills in the record, whose flags say how.
Bytes encode(const Keys& keys, StoredEntry& entry, Bytes bytes) {
  Record& record = entry.record;
  record.size = static_cast<std::uint32_t>(bytes.size());
  record.md5 = md5(bytes);
  if (record.flags & kCompressed) bytes = deflate_bytes(bytes, Framing::zlib);
  record.stored_size = static_cast<std::uint32_t>(bytes.size());
  const Snow::Key key = keys.entry(entry.path, record);
  if (record.flags & kEncrypted) Snow(key).encrypt(bytes);
  if (record.flags & kStartEncryptedTwice)
    Snow(key).encrypt(std::span(bytes).first(std::min<std::size_t>(kUnit, bytes.size())));
  return bytes;
}

/// All up to the first entry's data. The filler around the header stays as it was.
Bytes front_of(const Keys& keys, const Source* source, std::span<const StoredEntry> entries) {
  ByteWriter header;
  header.u32(kVersion + entries.size());
  header.u8(kVersion);
  header.u32(entries.size());
  ByteWriter table;
  for (const StoredEntry& entry : entries) {
    table.u32(entry.path.size() / 2);
    table.bytes(entry.path);
    table.bytes(raw_bytes(std::span(&entry.record, 1)));
  }
  Bytes front = source ? source->read_up_to(0, keys.table_offset) : Bytes();
  front.resize(units_of(keys.table_offset + table.size()) * kUnit);
  const auto put = [&](std::size_t offset, Bytes bytes, const Snow::Key& key) {
    Snow(key).encrypt(bytes);
    std::ranges::copy(bytes, std::span(front).subspan(offset).begin());
  };
  put(keys.header_offset, header.take(), keys.header);
  put(keys.table_offset, table.take(), keys.table);
  return front;
}

}  // namespace

void write_part(const Keys& keys, const Source* source, std::vector<StoredEntry> entries,
                std::span<const EntryChange> changes, const ArchiveSink& sink) {
  std::vector<const EntryChange*> new_content(entries.size());
  for (const EntryChange& change : changes) {
    if (change.index) {
      new_content.at(*change.index) = &change;
    } else {
      entries.push_back(
          {to_utf16le(join(change.entry.path, "/")), {.flags = kCompressed | kEncrypted | kStartEncryptedTwice}});
      new_content.push_back(&change);
    }
  }
  sink.write(front_of(keys, source, entries));
  std::uint32_t start = 0;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    Record& record = entries[i].record;
    if (new_content[i]) {
      sink.write(encode(keys, entries[i], new_content[i]->read()));
    } else {
      source->stream(entries[i].offset, record.stored_size, sink.write);
    }
    sink.write(Bytes(units_of(record.stored_size) * kUnit - record.stored_size));
    record.start = std::exchange(start, start + units_of(record.stored_size));
    record.checksum = record.sum();
  }
  sink.overwrite_start(front_of(keys, source, entries));
}

Bytes write(std::string_view file_name, std::string_view region, std::span<const NamedBytes> files) {
  const auto* const known = std::ranges::find(kRegions, region, &Region::name);
  if (known == kRegions.end()) throw Error(fmt::format("unknown RHO5 region {}", region));
  Bytes bytes;
  write_part(Keys(file_name, *known), nullptr, {}, additions_of(files), ArchiveSink::into(bytes));
  return bytes;
}

}  // namespace paddock::rho5
