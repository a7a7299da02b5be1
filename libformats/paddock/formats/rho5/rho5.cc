#include "paddock/formats/rho5/rho5.h"

#include "paddock/formats/rho5/rho5_writer.h"
#include "paddock/io/compression.h"
#include "paddock/io/encoding.h"

namespace paddock::rho5 {
namespace {

/// The table has no stated length, so it is decrypted as it is needed.
class TableStream {
 public:
  TableStream(const Source& source, const Keys& keys)
      : source_(source), start_(keys.table_offset), cipher_(keys.table) {}

  std::uint64_t offset() const { return start_ + used_; }

  Cursor take(std::size_t size, std::string_view what) {
    constexpr std::size_t kPiece = 16384;
    source_.check_inside(offset(), size, what);
    while (plain_.size() < used_ + size) {
      Bytes piece = source_.read_up_to(start_ + plain_.size(), kPiece);
      cipher_.decrypt(piece);
      plain_.insert(plain_.end(), piece.begin(), piece.end());
    }
    const Cursor part(source_.name(), ByteView(plain_).subspan(used_, size), offset());
    used_ += size;
    return part;
  }

 private:
  const Source& source_;
  std::uint64_t start_;
  Snow cipher_;
  Bytes plain_;
  std::size_t used_ = 0;
};

std::pair<Bytes, Record> read_record(TableStream& table) {
  const Cursor start = table.take(0, "a record");
  const std::size_t units = table.take(4, "a path's length").u32("a path's length");
  if (units == 0 || units > kLongestPath) start.fail(fmt::format("a path of {} characters is not plausible", units));
  Cursor in = table.take(2 * units + sizeof(Record), "a record");
  Bytes path = to_bytes(in.bytes(2 * units, "a path"));
  const Record record = in.array<Record>(1, "a record").front();
  if (record.sum() != record.checksum) start.fail("a record's checksum is wrong");
  return {std::move(path), record};
}

std::optional<std::uint32_t> read_entry_count(const Source& source, const Keys& keys) {
  Bytes header = source.read_up_to(keys.header_offset, kHeaderBytes);
  if (header.size() < kHeaderBytes) return std::nullopt;
  Snow(keys.header).decrypt(header);
  Cursor in(source.name(), header);
  const std::uint32_t checksum = in.u32("checksum");
  const std::uint8_t version = in.u8("version");
  const std::uint32_t count = in.u32("entry count");
  return version == kVersion && checksum == version + count ? std::optional(count) : std::nullopt;
}

/// The header cannot tell the region, so each is tried on the first record.
Keys detect_keys(const Source& source, std::string_view file_name) {
  bool header_opens = false;
  for (const Region& region : kRegions) {
    const Keys keys(file_name, region);
    const auto count = read_entry_count(source, keys);
    if (!count) continue;
    header_opens = true;
    try {
      TableStream table(source, keys);
      if (*count > 0) read_record(table);
      return keys;
    } catch (const FormatError&) {
      continue;
    }
  }
  const Keys keys(file_name, kRegions[0]);
  if (header_opens)
    throw FormatError(source.name(), keys.table_offset, "the table is damaged, or is not of region KR, CN or TW");
  throw FormatError(
      source.name(), keys.header_offset,
      "no RHO5 header: the file is damaged or renamed (its keys come from its name, such as DataPack1_00000.rho5)");
}

class Rho5Archive final : public Archive {
 public:
  Rho5Archive(SourcePtr source, std::string_view file_name)
      : Archive(source->name()), source_(std::move(source)), keys_(detect_keys(*source_, file_name)) {
    TableStream table(*source_, keys_);
    for (std::uint32_t left = read_entry_count(*source_, keys_).value_or(0); left > 0; --left) {
      const auto [path, record] = read_record(table);
      add_entry(Entry::at(from_utf16le(path), record.size));
      records_.emplace_back(record, keys_.entry(path, record));
    }
    data_base_ = (table.offset() + kUnit - 1) / kUnit * kUnit;
  }

  Bytes read(std::size_t index) const override {
    const auto& [record, key] = records_[index];
    const std::string entry = label(index);
    const Cursor start(entry, {}, data_base_ + record.start * kUnit);
    if (record.flags > (kCompressed | kEncrypted | kStartEncryptedTwice)) {
      start.fail(fmt::format("flags {:#x} are not supported", record.flags));
    }
    Bytes bytes = stored_bytes(index);
    if (record.flags & kStartEncryptedTwice)
      Snow(key).decrypt(std::span(bytes).first(std::min<std::size_t>(kUnit, bytes.size())));
    if (record.flags & kEncrypted) Snow(key).decrypt(bytes);
    if (record.flags & kCompressed) {
      Cursor in(entry, bytes, start.offset());
      bytes = inflate_exactly(in, record.size, Framing::zlib);
    }
    if (bytes.size() != record.size || md5(bytes) != record.md5) start.fail("the entry's size or MD5 is wrong");
    return bytes;
  }

  std::uint64_t fingerprint(std::size_t index) const override {
    const Record& record = records_[index].first;
    return fast_hash(*source_, data_base_ + record.start * kUnit, record.stored_size, record.flags);
  }

  void check_is_writable() const override {}

  void rewrite(std::span<const EntryChange> changes, const ArchiveSink& sink) const override {
    if (records_.empty()) throw Error(name(), "it is empty, so its region, and with that its keys, cannot be told");
    // The keys come from the paths as they are stored, which need not be valid UTF-16.
    TableStream table(*source_, keys_);
    std::vector<StoredEntry> stored;
    while (stored.size() < records_.size()) {
      auto [path, record] = read_record(table);
      stored.push_back({std::move(path), record, data_base_ + record.start * kUnit});
    }
    write_part(keys_, source_.get(), std::move(stored), changes, sink);
  }

  Facts facts() const override {
    return {{"version", std::to_string(kVersion)},
            {"region", std::string(records_.empty() ? "unknown" : keys_.region->name)}};
  }

 private:
  Bytes stored_bytes(std::size_t index) const {
    const Record& record = records_[index].first;
    return source_->read(data_base_ + record.start * kUnit, record.stored_size, join(entries()[index].path, "/"));
  }

  SourcePtr source_;
  Keys keys_;
  std::vector<std::pair<Record, Snow::Key>> records_;
  std::uint64_t data_base_ = 0;
};

}  // namespace

ArchivePtr open(const SourcePtr& source, std::string_view file_name) {
  return std::make_shared<Rho5Archive>(source, file_name);
}

const Format kFormat{
    .name = "RHO5",
    // There is no signature, and nothing can be decrypted without the name.
    .detect = [](const Probe& probe) { return extension_of(probe.name) == "rho5" && !probe.head.empty(); },
    .open = [](const SourcePtr& source, const std::string& name, const ReadOptions&) { return open(source, name); },
};

}  // namespace paddock::rho5
