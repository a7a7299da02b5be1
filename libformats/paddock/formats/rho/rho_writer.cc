#include <algorithm>
#include <map>
#include <set>

#include "paddock/base/text.h"
#include "paddock/formats/rho/rho.h"
#include "paddock/formats/rho/rho_cipher.h"
#include "paddock/formats/rho/rho_index.h"
#include "paddock/io/byte_writer.h"
#include "paddock/io/compression.h"
#include "paddock/io/encoding.h"

namespace paddock::rho {
namespace {

constexpr std::size_t kEncryptedPrefix = 256;
constexpr std::uint32_t kSplitMode = 5;
// What launchers add to an id that is taken.
constexpr std::uint32_t kFileIdStep = 0x4D21CB4F;
constexpr std::uint32_t kDirectoryIdStep = 0x5F03E367;

struct Storage {
  std::uint32_t mode;
  std::uint32_t flags;
};

Storage storage_for(const Version& version, const std::string& name, std::size_t size) {
  if (!version.compresses) return has_extension_among(name, "xml") ? Storage{4, kEncrypted} : Storage{0, 0};
  if (has_extension_among(name, "bml")) return {6, kChecksummed | kCompressed | kEncrypted};
  if (has_extension_among(name, size <= kEncryptedPrefix ? "xml uset png" : "xml uset"))
    return {4, kChecksummed | kEncrypted};
  if (has_extension_among(name, "png kap ogg jpg flac ksv")) return {kSplitMode, kEncrypted};
  if (has_extension_among(name, "1s dds tga bmh bmx f30 hdr fft wav")) return {1, kCompressed};
  return {0, 0};
}

/// The game sorts names by their UTF-16 units.
std::u16string sort_key(ByteView name) {
  std::u16string units(name.size() / 2, 0);
  if (!units.empty()) std::memcpy(units.data(), name.data(), 2 * units.size());
  return units;
}

std::uint32_t units_of(std::uint64_t bytes) { return static_cast<std::uint32_t>((bytes + kUnit - 1) / kUnit); }

/// A block of the new archive. Without `content`, it is copied from the old one.
struct PlannedBlock {
  Block block{};
  std::uint32_t key = 0;
  std::function<Bytes()> content;
};

/// Works out the blocks of the changed archive.
class Planner {
 public:
  Planner(const Index& index, const OldArchive* old) : version_(*index.version), key_(index.key) {
    for (const Block& block : index.blocks) add_block({block});
    if (!old) {
      add_directory(kRootId);
      return;
    }
    load(kRootId, old->directory_of);
    if (old->key != key_) change_key(*old);
  }

  std::vector<PlannedBlock> plan(std::span<const EntryChange> changes) {
    // Adding moves the records of a directory, so it comes last.
    for (const EntryChange& change : changes) {
      if (change.index) replace(change);
    }
    for (const EntryChange& change : changes) {
      if (!change.index) add(change);
    }
    for (const std::uint32_t id : changed_) {
      PlannedBlock& planned = blocks_[places_.at(id)];
      planned.key = version_.directory_key(key_);
      planned.content = [bytes = write_directory(directories_.at(id))] { return bytes; };
    }
    std::vector<PlannedBlock> kept;
    for (std::size_t i = 0; i < blocks_.size(); ++i) {
      const auto place = places_.find(blocks_[i].block.id);
      if (place != places_.end() && place->second == i) kept.push_back(std::move(blocks_[i]));
    }
    return kept;
  }

 private:
  void add_block(PlannedBlock planned) {
    places_[planned.block.id] = blocks_.size();
    blocks_.push_back(std::move(planned));
  }

  void add_directory(std::uint32_t id) {
    add_block({{.id = id, .flags = kChecksummed | kEncrypted}});
    directories_[id];
    changed_.insert(id);
  }

  void load(std::uint32_t id, const std::function<Directory(std::uint32_t)>& directory_of) {
    const Directory& directory = directories_[id] = directory_of(id);
    for (const Directory::Subdirectory& child : directory.subdirectories) load(child.id, directory_of);
    for (std::size_t i = 0; i < directory.files.size(); ++i) {
      files_.emplace_back(id, i);
      for (const std::uint32_t block : blocks_of(directory.files[i])) ++users_[block];
    }
  }

  /// Every directory, and every block that is encrypted, is made anew.
  void change_key(const OldArchive& old) {
    for (const auto& [id, directory] : directories_) changed_.insert(id);
    for (std::size_t index = 0; index < files_.size(); ++index) {
      const Directory::File& file = directories_.at(files_[index].first).files[files_[index].second];
      for (const std::uint32_t id : blocks_of(file)) {
        PlannedBlock& planned = blocks_[places_.at(id)];
        if ((planned.block.flags & (kEncrypted | kEncryptedAgain)) == 0 || directories_.contains(id)) continue;
        planned.key = key_for(file);
        planned.content = [&old, index, block = planned.block] { return old.plain_block(index, block); };
      }
    }
  }

  std::uint32_t key_for(const Directory::File& file) const {
    return file.mode < kFirstKeyedMode ? 0 : version_.file_key(key_, adler0(file.stem), file.extension);
  }

  std::vector<std::uint32_t> blocks_of(const Directory::File& file) const {
    std::vector<std::uint32_t> ids;
    std::uint64_t total = 0;
    for (std::uint32_t id = file.block_id; (ids.empty() || total < file.size) && places_.contains(id); ++id) {
      total += blocks_[places_.at(id)].block.size;
      ids.push_back(id);
    }
    return ids;
  }

  std::uint32_t free_id(std::uint32_t id, std::uint32_t step, bool needs_two) const {
    while (places_.contains(id) || (needs_two && places_.contains(id + 1))) id += step;
    return id;
  }

  void store(Directory::File& file, std::uint32_t flags, const EntryChange& change) {
    const bool is_split = file.mode == kSplitMode && change.entry.size > kEncryptedPrefix;
    file.block_id = free_id(file.block_id, kFileIdStep, is_split);
    file.size = static_cast<std::uint32_t>(change.entry.size);
    const std::uint32_t key = key_for(file);
    if (!is_split) return add_block({{.id = file.block_id, .flags = flags}, key, change.read});
    add_block({{.id = file.block_id, .flags = flags}, key, [&change] {
                 return to_bytes(ByteView(change.read()).first(kEncryptedPrefix));
               }});
    add_block({{.id = file.block_id + 1}, 0, [&change] {
                 return to_bytes(ByteView(change.read()).subspan(kEncryptedPrefix));
               }});
  }

  void replace(const EntryChange& change) {
    const auto [directory, place] = files_.at(change.index.value());
    Directory::File& file = directories_.at(directory).files[place];
    const std::vector<std::uint32_t> old = blocks_of(file);
    const std::uint32_t flags = old.empty() ? storage_for(version_, change.entry.path.back(), change.entry.size).flags
                                            : blocks_[places_.at(old[0])].block.flags;
    for (const std::uint32_t id : old) {
      if (--users_[id] == 0 && !directories_.contains(id)) places_.erase(id);
    }
    store(file, flags, change);
    changed_.insert(directory);
  }

  std::uint32_t subdirectory(std::uint32_t parent, const std::string& name) {
    std::vector<Directory::Subdirectory>& children = directories_.at(parent).subdirectories;
    const Bytes units = to_utf16le(name);
    if (const auto known = std::ranges::find(children, units, &Directory::Subdirectory::name); known != children.end())
      return known->id;
    const std::uint32_t id = free_id(name_hash(name), kDirectoryIdStep, false);
    children.insert(
        std::ranges::find_if(children, [&](const auto& child) { return sort_key(child.name) > sort_key(units); }),
        {units, id});
    changed_.insert(parent);
    add_directory(id);
    return id;
  }

  void add(const EntryChange& change) {
    const std::vector<std::string>& path = change.entry.path;
    std::uint32_t directory = kRootId;
    for (const std::string& name : std::span(path).first(path.size() - 1)) directory = subdirectory(directory, name);
    // An extension is a word of up to four ASCII letters. Any other stays in the stem.
    const std::string& name = path.back();
    const std::string_view ending = std::string_view(name).substr(stem_of(name).size());
    const bool fits = ending.size() > 1 && ending.size() <= 5 && code_points(ending).size() == ending.size();
    const Storage storage = storage_for(version_, name, change.entry.size);
    Directory::File file{.stem = to_utf16le(fits ? stem_of(name) : name), .mode = storage.mode};
    if (fits) std::memcpy(&file.extension, ending.data() + 1, ending.size() - 1);
    file.block_id = adler0(file.stem) + file.extension + (directory == kRootId ? 0 : directory);
    store(file, storage.flags, change);
    const auto order = [](const Directory::File& other) {
      return std::pair(sort_key(other.stem), to_bytes(raw_bytes(std::span(&other.extension, 1))));
    };
    std::vector<Directory::File>& files = directories_.at(directory).files;
    auto place = files.end();
    while (place != files.begin() && order(*(place - 1)) > order(file)) --place;
    files.insert(place, std::move(file));
    changed_.insert(directory);
  }

  const Version& version_;
  std::uint32_t key_;
  std::vector<PlannedBlock> blocks_;
  std::map<std::uint32_t, std::size_t> places_;  ///< In `blocks_`, of the ids that are in use.
  std::map<std::uint32_t, std::size_t> users_;   ///< Files may share a block.
  std::map<std::uint32_t, Directory> directories_;
  std::set<std::uint32_t> changed_;
  std::vector<std::pair<std::uint32_t, std::size_t>> files_;
};

Bytes encode(PlannedBlock& planned, int level) {
  Block& block = planned.block;
  Bytes bytes = planned.content();
  block.size = static_cast<std::uint32_t>(bytes.size());
  block.checksum = block.flags & kChecksummed ? adler0(bytes) : 0;
  if (block.flags & kEncrypted) apply_pad(bytes, planned.key);
  if (block.flags & kEncryptedAgain) apply_second_pad(bytes, planned.key);
  if (block.flags & kCompressed) bytes = deflate_bytes(bytes, Framing::zlib, level);
  block.stored_size = static_cast<std::uint32_t>(bytes.size());
  return bytes;
}

/// The signature, the header and the table.
Bytes front_of(const Index& index, std::span<const PlannedBlock> blocks, std::uint32_t data_hash) {
  Header header = index.header;
  header[kBlockCountWord] = static_cast<std::uint32_t>(blocks.size());
  if (index.version->minor > 0) header[kDataHashWord11] = data_hash;
  header[kChecksumWord] = adler0(raw_bytes(header).subspan(4));
  Header hidden = header;
  if (index.version->minor == 0) {
    apply_pad({reinterpret_cast<std::uint8_t*>(hidden.data()), sizeof hidden}, index.key);
  } else {
    chain_encrypt(hidden, index.key);
  }
  ByteWriter out;
  out.bytes(index.preamble);
  out.bytes(raw_bytes(hidden));
  std::uint32_t record_key = header[kTableSeedWord] ^ index.key;
  for (const PlannedBlock& planned : blocks) {
    auto words = std::bit_cast<BlockWords>(planned.block);
    for (std::size_t i = 0; i < words.size() && index.version->minor == 0; ++i)
      words[i] ^= header[kTableMaskWord10 + i];
    if (index.version->minor > 0) chain_encrypt(words, record_key++);
    out.bytes(raw_bytes(words));
  }
  out.pad_to(kUnit);
  return out.take();
}

Index empty_index(const Version& version, std::string_view file_name) {
  const std::uint32_t key = version.archive_key(name_hash(stem_of(file_name)));
  constexpr std::uint32_t kUsualTableSeed = 0x3A9213AC;
  ByteWriter preamble;
  for (const std::string_view text : {version.signature, version.motto}) {
    preamble.bytes(to_utf16le(text));
    preamble.pad_to(64);
  }
  Header header{0, version.code, 0, kUsualTableSeed};
  if (version.name_salt != 0) {
    header[kNameCheckWord10] = name_hash(file_name) + version.name_salt;
    header[kMarkerWord10 + 1] = 1;
  }
  if (version.minor == 0) {
    for (std::uint32_t i = 0; i < BlockWords().size(); ++i) header[kTableMaskWord10 + i] = chain_vector(key + i);
    header[kMarkerWord10] = version.marker;
  } else {
    std::ranges::copy(std::array<std::uint32_t, 5>{1, key + kKeyCheck, 0, version.marker, 0x7E},
                      &header[kTableSeedWord + 1]);
  }
  return {&version, key, preamble.take(), header};
}

}  // namespace

void write_archive(const Index& index, const OldArchive* old, std::span<const EntryChange> changes, int level,
                   const ArchiveSink& sink) {
  std::vector<PlannedBlock> blocks = Planner(index, old).plan(changes);
  std::uint32_t start = units_of(kTableOffset + blocks.size() * sizeof(Block));
  sink.write(Bytes(start * kUnit));
  std::uint32_t data_hash = 0;
  const auto write_data = [&](ByteView part) {
    data_hash = adler0(part, data_hash);
    sink.write(part);
  };
  for (PlannedBlock& planned : blocks) {
    Block& block = planned.block;
    if (planned.content) {
      write_data(encode(planned, level));
    } else if (old) {
      old->source.stream(block.start * kUnit, block.stored_size, write_data);
    }
    sink.write(Bytes(units_of(block.stored_size) * kUnit - block.stored_size));
    block.start = std::exchange(start, start + units_of(block.stored_size));
  }
  sink.overwrite_start(front_of(index, blocks, data_hash));
}

std::uint32_t key_for(std::string_view file_name) {
  return kVersions.front().archive_key(name_hash(stem_of(file_name)));
}

Bytes write(std::string_view file_name, int version, std::span<const NamedBytes> files, int level) {
  std::vector<EntryChange> changes = additions_of(files);
  std::ranges::stable_sort(changes, {}, [](const EntryChange& change) { return change.entry.path; });
  Bytes bytes;
  write_archive(empty_index(kVersions.at(version), file_name), nullptr, changes, level, ArchiveSink::into(bytes));
  return bytes;
}

}  // namespace paddock::rho
