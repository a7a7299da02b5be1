// Writes the blocks in one pass, with those that have not changed copied as they are stored. The directory comes last,
// and its place is then patched into the header. What lies before the archive, such as a program, is kept.
#include <algorithm>

#include "paddock/formats/cfl/cfl.h"
#include "paddock/formats/cfl/cfl_directory.h"
#include "paddock/formats/cfl/filters.h"
#include "paddock/io/byte_writer.h"

namespace paddock::cfl {
namespace {

Bytes block_of(ByteView plain, std::uint32_t flags) {
  const Bytes payload = encode_block(plain, flags);
  ByteWriter out;
  out.u32(payload.size());
  out.bytes(payload);
  return out.take();
}

Bytes directory_bytes(const Directory& directory) {
  ByteWriter out;
  for (const Record& record : directory.records) {
    for (const std::uint64_t word :
         {std::uint64_t{record.size}, record.block - directory.base, std::uint64_t{record.flags}})
      out.u32(word);
    out.u16(record.name.size());
    out.text(record.name);
  }
  return out.take();
}

}  // namespace

void write_archive(const Source* source, Directory directory, std::span<const EntryChange> changes,
                   const ArchiveSink& sink) {
  std::vector<Record>& records = directory.records;
  const bool uses_backslashes =
      std::ranges::any_of(records, [](const Record& record) { return record.name.find('\\') != std::string::npos; });
  std::vector<const EntryChange*> new_content(records.size());
  for (const EntryChange& change : changes) {
    if (!change.index) {
      records.push_back({.name = join(change.entry.path, uses_backslashes ? "\\" : "/"), .flags = kZlib});
      new_content.emplace_back();
    }
    const std::size_t index = change.index.value_or(records.size() - 1);
    new_content.at(index) = &change;
    records[index].size = static_cast<std::uint32_t>(change.entry.size);
    records[index].flags = writable_flags(records[index].flags);
  }

  std::uint64_t offset = 0;
  const auto write = [&](ByteView bytes) {
    sink.write(bytes);
    offset += bytes.size();
  };
  ByteWriter front;
  if (source) front.bytes(source->read(0, directory.base, "what comes before the archive"));
  front.text("CFL3");
  front.zeros(8);
  write(front.view());
  for (std::size_t i = 0; i < records.size(); ++i) {
    const std::uint64_t old = std::exchange(records[i].block, offset);
    if (new_content[i]) {
      write(block_of(new_content[i]->read(), records[i].flags));
    } else {
      source->stream(old, std::uint64_t{4} + Cursor({}, source->read(old, 4, "an entry")).u32("size"), write);
    }
  }
  const Bytes listing = directory_bytes(directory);
  front.patch_u32(directory.base + 4, offset - directory.base);
  front.patch_u32(directory.base + 8, listing.size());
  ByteWriter end;
  end.u32(directory.flags = writable_flags(directory.flags));
  end.bytes(block_of(listing, directory.flags));
  if (offset + end.size() + 8 - directory.base > UINT32_MAX) throw Error("a CFL3 archive cannot be larger than 4 GiB");
  // The trailer lets a reader find an archive that does not begin its file.
  if (!source || directory.end < source->size()) {
    end.u32(offset + end.size() + 8 - directory.base);
    end.text("3CFL");
  }
  write(end.view());
  sink.overwrite_start(front.view());
}

Bytes write(std::span<const NamedBytes> files) {
  Bytes bytes;
  write_archive(nullptr, {.flags = kZlib}, additions_of(files), ArchiveSink::into(bytes));
  return bytes;
}

}  // namespace paddock::cfl
