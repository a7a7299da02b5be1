#include "paddock/formats/cfl/cfl.h"

#include "paddock/base/limits.h"
#include "paddock/formats/cfl/cfl_directory.h"
#include "paddock/formats/cfl/filters.h"
#include "paddock/io/compression.h"
#include "paddock/io/encoding.h"

namespace paddock::cfl {
namespace {

bool has_magic(ByteView bytes) { return starts_with(bytes, "CFL3") || starts_with(bytes, "DFL3"); }

std::uint32_t word_at(const Source& source, std::uint64_t offset, std::string_view what) {
  return Cursor({}, source.read(offset, 4, what)).u32(what);
}

Bytes read_payload(const Source& source, std::uint64_t block, std::string_view what) {
  return source.read(block + 4, word_at(source, block, what), what);
}

Bytes decode_directory(Cursor payload, std::uint32_t flags, std::uint32_t size) {
  // One IMVU tool puts the stored size in the header. Its streams end with a marker.
  if ((flags & 0xFF) == kLzma && size == payload.remaining()) {
    try {
      return decode_block(payload, flags, std::nullopt);
    } catch (const FormatError&) {
      return decode_block(payload, flags, size);
    }
  }
  return decode_block(payload, flags, size);
}

Directory read_directory(const Source& source, std::uint64_t base) {
  const Bytes header = source.read(base, kHeaderBytes, "the header");
  Cursor in(source.name(), header, base);
  Directory directory{.base = base, .has_hashes = in.bytes(4, "the signature")[0] == 'D'};
  const std::uint64_t offset = base + in.u32("the directory's offset");
  if (offset < base + kHeaderBytes) in.fail("the directory lies inside the header");
  const std::uint32_t flags = directory.flags = word_at(source, offset, "the directory");
  const Bytes payload = read_payload(source, offset + 4, "the directory");
  directory.end = offset + 8 + payload.size();

  const std::string label = source.name() + ", directory";
  const Bytes bytes = decode_directory(Cursor(label, payload, offset + 8), flags, in.u32("the directory's size"));
  for (Cursor records(label, bytes); !records.at_end();) {
    if (directory.records.size() == limits::kArchiveEntries)
      records.fail(fmt::format("more than the limit of {} entries", limits::kArchiveEntries));
    Record record{{}, records.u32("size"), base + records.u32("offset"), records.u32("flags")};
    record.name = as_text(records.bytes(records.u16("a name's length"), "a name"));
    if (directory.has_hashes) records.skip(records.u32("a hash's length"), "a hash");
    directory.records.push_back(std::move(record));
  }
  return directory;
}

/// Where the file itself says that an archive starts: at its start, or by a trailer at its end.
std::optional<std::uint64_t> declared_base(const Source& source) {
  if (has_magic(source.read_up_to(0, 4))) return 0;
  if (source.size() < kHeaderBytes + 8 || as_text(source.read_up_to(source.size() - 4, 4)) != "3CFL")
    return std::nullopt;
  const std::uint64_t base = source.size() - word_at(source, source.size() - 8, "the trailer");
  return has_magic(source.read_up_to(base, 4)) ? std::optional(base) : std::nullopt;
}

/// Whether the numbers after a signature are those of an archive, and not whatever follows a constant in a program.
bool has_plausible_header(const Source& source, std::uint64_t base) {
  constexpr std::uint32_t kSmallestDirectory = 15;
  const Bytes bytes = source.read_up_to(base + 4, 12);
  if (bytes.size() < 12) return false;
  const auto words = Cursor({}, bytes).array<std::uint32_t>(3, "the header");
  return words[0] < limits::kDecodedBytes && words[1] >= kSmallestDirectory && words[1] < limits::kDecodedBytes / 16 &&
         words[2] > 0 && std::uint64_t{words[2]} + kHeaderBytes + 4 <= words[0];
}

/// A program that links the library holds the signature as a constant, so the signature alone proves nothing.
std::vector<Directory> find_archives(const Source& source) {
  constexpr std::uint64_t kWindow = 1 << 20;
  const std::optional<std::uint64_t> declared = declared_base(source);
  std::vector<Directory> found;
  int places = 0;
  for (std::uint64_t from = 0; from + kHeaderBytes <= source.size() && places < limits::kEmbeddedArchivePlaces;) {
    const Bytes window = source.read_up_to(from, from == declared ? 4 : kWindow + 3);
    std::size_t at = 0;
    while ((at = as_text(window).find("FL3", at + 1)) != std::string_view::npos &&
           !has_magic(ByteView(window).subspan(at - 1))) {
    }
    if (at == std::string_view::npos) {
      from += kWindow;
      continue;
    }
    ++places;
    const std::uint64_t base = from + at - 1;
    try {
      from = found.emplace_back(read_directory(source, base)).end;
    } catch (const FormatError& error) {
      if (base == declared) throw;
      if (has_plausible_header(source, base)) found.push_back({.base = base, .damage = error});
      from = base + 1;
    }
  }
  return found;
}

class CflArchive final : public Archive {
 public:
  CflArchive(SourcePtr source, const CodePage& code_page) : Archive(source->name()), source_(std::move(source)) {
    const std::vector<Directory> directories = find_archives(*source_);
    if (directories.empty()) throw FormatError(name(), 0, "no whole CFL3 archive is in the file");
    if (directories.size() == 1 && directories[0].damage) throw Error(*directories[0].damage);
    std::vector<std::string> offsets;
    for (const Directory& directory : directories) {
      offsets.push_back(std::to_string(directory.base));
      if (directory.damage) {
        add_entry({{fmt::format("damaged archive at {:#x}", directory.base)}});
        records_.push_back({.damage = directory.damage});
      }
      for (const Record& record : directory.records) {
        std::string path = decode_name(record.name, code_page);
        std::ranges::replace(path, '\\', '/');
        add_entry(Entry::at(path, record.size));
        records_.push_back(record);
      }
    }
    facts_ = {{"version", directories[0].has_hashes ? "DFL3" : "CFL3"},
              {"archives", as_fact(directories.size())},
              {"offsets", join(offsets, ", ")}};
  }

  Bytes read(std::size_t index) const override {
    const Record& record = records_[index];
    if (record.damage) throw Error(*record.damage);
    const std::string entry = label(index);
    const Bytes payload = read_payload(*source_, record.block, join(entries()[index].path, "/"));
    return decode_block(Cursor(entry, payload, record.block + 4), record.flags, record.size);
  }

  std::uint64_t fingerprint(std::size_t index) const override {
    const Record& record = records_[index];
    if (record.damage) throw Error(*record.damage);
    return fast_hash(*source_, record.block + 4, word_at(*source_, record.block, "an entry"), record.flags);
  }

  Facts facts() const override { return facts_; }

  void check_is_writable() const override {
    constexpr std::uint64_t kTrailerBytes = 8;
    const std::vector<Directory> directories = find_archives(*source_);
    if (directories.size() > 1 || directories.at(0).end + kTrailerBytes < source_->size())
      throw Error(name(), "only an archive that ends its file can be repacked, as what follows it may not be moved");
    if (directories[0].has_hashes) throw Error(name(), "DFL3 cannot be written, as its hashes are not understood");
  }

  void rewrite(std::span<const EntryChange> changes, const ArchiveSink& sink) const override {
    check_is_writable();
    write_archive(source_.get(), find_archives(*source_).front(), changes, sink);
  }

 private:
  SourcePtr source_;
  std::vector<Record> records_;
  Facts facts_;
};

bool detect(const Probe& probe) {
  // Searching means reading it all, which a game's videos should be spared.
  constexpr std::uint64_t kLargestSearched = 64 << 20;
  const bool is_program = starts_with(probe.head, "MZ") || starts_with(probe.head, "\177ELF");
  return declared_base(probe.source) ||
         ((is_program || probe.source.size() <= kLargestSearched) && !find_archives(probe.source).empty());
}

}  // namespace

ArchivePtr open(const SourcePtr& source, const CodePage& code_page) {
  return std::make_shared<CflArchive>(source, code_page);
}

const Format kFormat{
    .name = "CFL3",
    .detect = detect,
    .shared_extensions = "cfl",
    .open = [](const SourcePtr& source, const std::string&,
               const ReadOptions& options) { return open(source, options.code_page(kLatin1CodePage)); },
};

}  // namespace paddock::cfl
