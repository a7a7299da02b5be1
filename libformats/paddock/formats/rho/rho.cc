#include "paddock/formats/rho/rho.h"

#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "paddock/base/limits.h"
#include "paddock/formats/rho/rho_cipher.h"
#include "paddock/formats/rho/rho_index.h"
#include "paddock/io/compression.h"
#include "paddock/io/encoding.h"

namespace paddock::rho {
namespace {

bool has_signature(ByteView head, std::string_view text) { return starts_with(head, as_text(to_utf16le(text))); }

/// Null if it is no archive of these kinds.
const Version* version_of(ByteView head) {
  for (const Version& version : kVersions) {
    if (has_signature(head, version.signature)) return &version;
  }
  return nullptr;
}

/// Some of Raycity's private servers protect their files in formats that nobody has published. Empty for any other.
std::string_view protected_format_of(ByteView head) {
  for (const std::string_view name : {"Xenon Data Format", "Scx Data Format"}) {
    if (has_signature(head, name)) return name;
  }
  return {};
}

std::optional<Header> decrypt_header(Header header, const Version& version, std::uint32_t key) {
  if (version.minor == 0) {
    apply_pad({reinterpret_cast<std::uint8_t*>(header.data()), sizeof header}, key);
  } else {
    chain_decrypt(header, key);
  }
  const bool valid = header[kVersionWord] == version.code &&
                     header[version.minor == 0 ? kMarkerWord10 : kMarkerWord11] == version.marker &&
                     header[kChecksumWord] == adler0(raw_bytes(header).subspan(4));
  return valid ? std::optional(header) : std::nullopt;
}

std::optional<std::uint32_t> recover_key(const Header& raw, const Version& version) {
  if (version.minor == 0) {
    const std::uint32_t key = ((raw[kVersionWord] ^ version.code) - kPadConstant) ^ kPadConstant;
    return decrypt_header(raw, version, key) ? std::optional(key) : std::nullopt;
  }
  // The known version code gives V(key) ^ V(key + 1), which depends on the low half alone unless that carries.
  const std::uint32_t step = raw[kChecksumWord] ^ raw[kVersionWord] ^ version.code;
  const auto fits = [&](std::uint32_t key) { return (chain_vector(key) ^ chain_vector(key + 1)) == step; };
  for (std::uint32_t low = 0; low <= 0xFFFF; ++low) {
    if (low < 0xFFFF && !fits(low)) continue;
    for (std::uint32_t high = 0; high <= 0xFFFF; ++high) {
      const std::uint32_t key = high << 16 | low;
      if (low == 0xFFFF && !fits(key)) continue;
      std::array<std::uint32_t, kKeyCheckWord11 + 1> start{};
      std::copy_n(raw.begin(), start.size(), start.begin());
      chain_decrypt(start, key);
      // Modders' packers leave the check at 0.
      const std::uint32_t check = start[kKeyCheckWord11];
      if ((check == key + kKeyCheck || check == 0) && decrypt_header(raw, version, key)) return key;
    }
  }
  return std::nullopt;
}

class RhoArchive final : public Archive {
 public:
  RhoArchive(SourcePtr source, std::string_view file_name) : Archive(source->name()), source_(std::move(source)) {
    read_header(file_name);
    read_table();
    std::unordered_set<std::uint32_t> visited;
    std::vector<std::string> path;
    list_directory(kRootId, path, visited);
  }

  Bytes read(std::size_t index) const override {
    const std::string entry = label(index);
    Bytes bytes;
    for (const Block* block : blocks_of(index)) {
      Bytes part = decode(*block, files_[index].keys, entry);
      if (bytes.empty()) {
        bytes = std::move(part);
      } else {
        bytes.insert(bytes.end(), part.begin(), part.end());
      }
    }
    return bytes;
  }

  std::uint64_t fingerprint(std::size_t index) const override {
    std::uint64_t hash = files_[index].keys[0];
    for (const Block* block : blocks_of(index))
      hash = fast_hash(*source_, block->start * kUnit, block->stored_size, hash + block->flags);
    return hash;
  }

  Facts facts() const override {
    return {{"version", fmt::format("1.{}", version_->minor)},
            {"key", fmt::format("{:#010x}", key_)},
            {"key_from", is_renamed() ? "the header, as the file has been renamed" : "the name"},
            {"blocks", as_fact(blocks_.size())}};
  }

  void verify() const override {
    if (version_->minor == 0) return;
    const std::uint32_t hash = data_hash(/*with_padding=*/false);
    // Modders' packers hash the padding too.
    if (hash == header_[kDataHashWord11] || data_hash(/*with_padding=*/true) == header_[kDataHashWord11]) return;
    throw FormatError(
        name(), kHeaderOffset,
        fmt::format("the data hashes to {:#010x}, but the header says {:#010x}", hash, header_[kDataHashWord11]));
  }

  bool is_renamed() const override { return key_ != key_of_name_; }

  void check_is_writable() const override {}

  void rewrite(std::span<const EntryChange> changes, const ArchiveSink& sink) const override {
    Index index{version_, key_of_name_, source_->read(0, kHeaderOffset, "the signature"), header_, blocks_};
    if (version_->minor > 0 && is_renamed()) index.header[kKeyCheckWord11] = key_of_name_ + kKeyCheck;
    if (version_->name_salt != 0 && is_renamed())
      index.header[kNameCheckWord10] = name_hash(file_name_) + version_->name_salt;
    const OldArchive old{
        *source_, key_, [&](std::uint32_t id) { return directory_of(id, name()); },
        [&](std::size_t file, const Block& block) { return decode(block, files_[file].keys, label(file)); }};
    write_archive(index, &old, changes, /*level=*/9, sink);
  }

  std::uint32_t stated_data_hash() const {
    return version_->minor == 0 ? data_hash(/*with_padding=*/false) : header_[kDataHashWord11];
  }

 private:
  /// The key that the storage mode calls for, and one to try if the checksum refutes it.
  using Keys = std::array<std::uint32_t, 2>;
  struct StoredFile {
    std::uint32_t block_id;
    Keys keys;
  };

  std::uint32_t data_hash(bool with_padding) const {
    std::uint32_t hash = 0;
    std::uint64_t total = 0;
    for (const Block& block : blocks_) {
      total += block.stored_size;
      if (total > source_->size()) throw FormatError(name(), kTableOffset, "blocks overlap or lie past the file's end");
      source_->stream(block.start * kUnit, block.stored_size, [&](ByteView part) { hash = adler0(part, hash); });
      if (with_padding) hash = adler0(Bytes((kUnit - block.stored_size % kUnit) % kUnit), hash);
    }
    return hash;
  }

  void read_header(std::string_view file_name) {
    const Bytes head = source_->read_up_to(0, kTableOffset);
    if (const std::string_view format = protected_format_of(head); !format.empty())
      throw FormatError(name(), 0, fmt::format("it is in the \"{}\", of which no description is known", format));
    version_ = version_of(head);
    if (!version_) {
      throw FormatError(
          name(), 0,
          fmt::format("not a {} archive: its signature is missing", extension_of(file_name) == "jmd" ? "JMD" : "RHO"));
    }
    Cursor in(name(), head);
    in.skip(kHeaderOffset, "the signature");
    Header raw{};
    std::ranges::copy(in.array<std::uint32_t>(raw.size(), "the header"), raw.begin());

    key_ = key_of_name_ = version_->archive_key(name_hash(stem_of(file_name)));
    file_name_ = file_name;
    auto header = decrypt_header(raw, *version_, key_);
    if (!header) {
      const auto key = recover_key(raw, *version_);
      if (!key) throw FormatError(name(), kHeaderOffset, "the header is damaged: its checksum holds under no key");
      key_ = *key;
      header = decrypt_header(raw, *version_, key_);
    }
    header_ = *header;
  }

  void read_table() {
    const std::uint64_t count = header_[kBlockCountWord];
    const Bytes table = source_->read(kTableOffset, count * sizeof(Block), "the block table");
    Cursor in(name(), table, kTableOffset);
    for (BlockWords words : in.array<BlockWords>(count, "the block table")) {
      const std::uint64_t record = kTableOffset + blocks_.size() * sizeof(Block);
      if (version_->minor == 0) {
        for (std::size_t i = 0; i < words.size(); ++i) words[i] ^= header_[kTableMaskWord10 + i];
      } else {
        chain_decrypt(words, (header_[kTableSeedWord] ^ key_) + blocks_.size());
      }
      const auto block = std::bit_cast<Block>(words);
      if (!by_id_.emplace(block.id, blocks_.size()).second) {
        throw FormatError(name(), record, fmt::format("block id {:#x} is used twice", block.id));
      }
      if (block.size > 0 && block.start * kUnit + block.stored_size > source_->size()) {
        throw FormatError(name(), record,
                          fmt::format("a block ends at {:#x}, but the file is cut short at {:#x}",
                                      block.start * kUnit + block.stored_size, source_->size()));
      }
      blocks_.push_back(block);
    }
  }

  void list_directory(std::uint32_t id, std::vector<std::string>& path, std::unordered_set<std::uint32_t>& visited) {
    const std::string label = fmt::format("{}, directory \"/{}\"", name(), join(path, "/"));
    if (!visited.insert(id).second) throw Error(label, "it is reached twice");
    if (path.size() > limits::kNesting)
      throw Error(name(), fmt::format("folders are nested past the limit of {}", limits::kNesting));
    directory_bytes_ += find_block(id, label).size;
    check_decoded_size(Cursor(label, {}), directory_bytes_);
    const Directory directory = directory_of(id, label);
    for (const Directory::Subdirectory& child : directory.subdirectories) {
      path.push_back(from_utf16le(child.name));
      list_directory(child.id, path, visited);
      path.pop_back();
    }
    for (const auto& [stem, extension, mode, block_id, size] : directory.files) {
      const std::uint32_t key = version_->file_key(key_, adler0(stem), extension);
      files_.push_back({block_id, mode < kFirstKeyedMode ? Keys{0, key} : Keys{key, 0}});
      Entry entry{path, size};
      std::string& file_name = entry.path.emplace_back(from_utf16le(stem));
      if (extension != 0) file_name += '.';
      for (std::uint32_t rest = extension; rest != 0; rest >>= 8) append_utf8(file_name, rest & 0xFF);
      add_entry(std::move(entry));
    }
  }

  Directory directory_of(std::uint32_t id, const std::string& label) const {
    return read_directory(Cursor(label, decode(find_block(id, label), {version_->directory_key(key_), 0}, label)));
  }

  const Block& find_block(std::uint32_t id, std::string_view label) const {
    const auto found = by_id_.find(id);
    if (found == by_id_.end()) throw Error(label, fmt::format("its block {:#x} is not in the table", id));
    return blocks_[found->second];
  }

  /// A file goes on through the following ids until it has its size.
  std::vector<const Block*> blocks_of(std::size_t index) const {
    const std::uint64_t size = entries()[index].size;
    const std::uint32_t id = files_[index].block_id;
    if (size == 0) return {};
    std::vector<const Block*> blocks{&find_block(id, label(index))};
    std::uint64_t total = blocks[0]->size;
    check_decoded_size(Cursor(label(index), {}), size);
    while (total < size && blocks.back()->size > 0)
      total += blocks.emplace_back(&find_block(id + static_cast<std::uint32_t>(blocks.size()), label(index)))->size;
    if (total == size) return blocks;
    throw FormatError(label(index), blocks[0]->start * kUnit,
                      fmt::format("its blocks hold {} bytes, not {}", total, size));
  }

  Bytes stored_bytes(const Block& block, std::string_view label) const {
    return block.size == 0 ? Bytes() : source_->read(block.start * kUnit, block.stored_size, label);
  }

  /// Offsets in its errors count from the start of the archive.
  Bytes decode(const Block& block, const Keys& keys, std::string_view label) const {
    if (block.size == 0) return {};
    const Cursor start(label, {}, block.start * kUnit);
    if (block.flags > (kChecksummed | kCompressed | kEncrypted | kEncryptedAgain)) {
      start.fail(fmt::format("block flags {:#x} are not supported", block.flags));
    }
    Bytes bytes = stored_bytes(block, label);
    if (block.flags & kCompressed) {
      Cursor in(label, bytes, start.offset());
      bytes = inflate_exactly(in, block.size, Framing::zlib);
    }
    if (bytes.size() != block.size)
      start.fail(fmt::format("the block stores {} bytes, not {}", bytes.size(), block.size));
    const auto apply_pads = [&](std::uint32_t key) {
      if (block.flags & kEncrypted) apply_pad(bytes, key);
      if (block.flags & kEncryptedAgain) apply_second_pad(bytes, key);
    };
    for (const std::uint32_t key : keys) {
      apply_pads(key);
      if ((block.flags & kChecksummed) == 0 || adler0(bytes) == block.checksum) return bytes;
      apply_pads(key);
    }
    start.fail("the block's checksum is wrong");
  }

  SourcePtr source_;
  const Version* version_ = nullptr;
  std::string file_name_;
  std::uint32_t key_ = 0;
  std::uint32_t key_of_name_ = 0;
  Header header_{};
  std::vector<Block> blocks_;
  std::unordered_map<std::uint32_t, std::size_t> by_id_;
  std::vector<StoredFile> files_;
  std::uint64_t directory_bytes_ = 0;
};

}  // namespace

ArchivePtr open(const SourcePtr& source, std::string_view file_name) {
  return std::make_shared<RhoArchive>(source, file_name);
}

std::optional<std::uint32_t> data_hash_of(const Archive& archive) {
  const auto* rho = dynamic_cast<const RhoArchive*>(&archive);
  return rho ? std::optional(rho->stated_data_hash()) : std::nullopt;
}

const Format kFormat{
    .name = "RHO",
    .detect =
        [](const Probe& probe) {
          const Version* version = version_of(probe.head);
          return version && version != &kVersions[kJmdVersion];
        },
    .own_extensions = "rho",
    .open = [](const SourcePtr& source, const std::string& name, const ReadOptions&) { return open(source, name); },
};

const Format kJmdFormat{
    .name = "JMD",
    .detect =
        [](const Probe& probe) {
          return version_of(probe.head) == &kVersions[kJmdVersion] || !protected_format_of(probe.head).empty();
        },
    .own_extensions = "jmd",
    .open = kFormat.open,
    .lies_in_folders = true,
};

}  // namespace paddock::rho
