#include <map>
#include <set>

#include "paddock/base/text.h"
#include "paddock/formats/rho/rho.h"
#include "paddock/formats/rho/rho_cipher.h"
#include "paddock/formats/rho/rho_layout.h"
#include "paddock/io/byte_writer.h"
#include "paddock/io/compression.h"
#include "paddock/io/encoding.h"
#include "paddock/tree/folder.h"

namespace paddock::rho {
namespace {

constexpr std::uint32_t kUsualTableSeed = 0x3A9213AC;
constexpr std::size_t kEncryptedPrefix = 256;

struct Storage {
  std::uint32_t mode;
  std::uint32_t flags;
};
constexpr Storage kSplit{5, kEncrypted};

Storage storage_for(const std::string& extension, std::size_t size) {
  if (extension == "bml") return {6, kChecksummed | kCompressed | kEncrypted};
  if (extension == "xml" || (extension == "png" && size <= kEncryptedPrefix)) return {4, kChecksummed | kEncrypted};
  if (extension == "png" || extension == "jpg" || extension == "ogg") return kSplit;
  if (extension == "1s" || extension == "dds" || extension == "tga" || extension == "wav") return {1, kCompressed};
  return {0, 0};
}

struct Directory {
  std::map<std::string, Directory> directories;
  std::multimap<std::string, ByteView> files;
};

class Packer {
 public:
  Packer(std::uint32_t key, int level) : key_(key), level_(level) {}

  void pack_directory(const Directory& directory, std::uint32_t id) {
    const std::size_t own_place = blocks.size();
    blocks.emplace_back();
    ByteWriter out;
    out.u32(directory.directories.size());
    for (const auto& [name, child] : directory.directories) {
      const std::uint32_t child_id = free_id(name_hash(name));
      write_name(out, name);
      out.u32(child_id);
      pack_directory(child, child_id);
    }
    out.u32(directory.files.size());
    for (const auto& [name, bytes] : directory.files) pack_file(out, name, bytes);
    blocks[own_place] = encode(id, out.view(), kChecksummed | kEncrypted, directory_key(key_));
  }

  std::vector<std::pair<Block, Bytes>> blocks;

 private:
  static void write_name(ByteWriter& out, std::string_view name) {
    out.bytes(to_utf16le(name));
    out.u16(0);
  }

  /// Reserves the next id too, for the second half of a split file.
  std::uint32_t free_id(std::uint32_t id) {
    while (ids_.contains(id) || ids_.contains(id + 1)) ++id;
    ids_.insert({id, id + 1});
    return id;
  }

  void pack_file(ByteWriter& directory, std::string_view name, ByteView bytes) {
    const std::string_view stem = name.size() - stem_of(name).size() > 5 ? name : stem_of(name);
    std::uint32_t extension = 0;
    for (std::size_t i = name.size(); i > stem.size() + 1; --i)
      extension = extension << 8 | static_cast<std::uint8_t>(name[i - 1]);
    const Storage storage = storage_for(extension_of(name), bytes.size());
    const std::uint32_t id = free_id(name_hash(stem) + extension);
    write_name(directory, stem);
    for (const std::size_t word : std::initializer_list<std::size_t>{extension, storage.mode, id, bytes.size()})
      directory.u32(word);

    const std::size_t first = storage.mode == kSplit.mode ? std::min(bytes.size(), kEncryptedPrefix) : bytes.size();
    blocks.push_back(encode(id, bytes.first(first), storage.flags, file_key(key_, name_hash(stem), extension)));
    if (first < bytes.size()) blocks.push_back(encode(id + 1, bytes.subspan(first), 0, 0));
  }

  std::pair<Block, Bytes> encode(std::uint32_t id, ByteView plain, std::uint32_t flags, std::uint32_t key) const {
    Bytes stored = to_bytes(plain);
    if (flags & kEncrypted) apply_pad(stored, key);
    if (flags & kCompressed) stored = deflate_bytes(stored, Framing::zlib, level_);
    const Block block{id,
                      0,
                      static_cast<std::uint32_t>(stored.size()),
                      static_cast<std::uint32_t>(plain.size()),
                      flags,
                      flags & kChecksummed ? adler0(plain) : 0};
    return {block, std::move(stored)};
  }

  std::uint32_t key_;
  int level_;
  std::set<std::uint32_t> ids_{kRootId};
};

Header make_header(int minor, std::uint32_t key, std::uint32_t block_count, std::uint32_t data_hash) {
  Header header{0, kVersionCode + minor, block_count, kUsualTableSeed};
  if (minor == 0) {
    for (std::uint32_t i = 0; i < BlockWords().size(); ++i) header[kTableMaskWord10 + i] = chain_vector(key + i);
    header[kMarkerWord10] = kMarker;
  } else {
    std::ranges::copy(std::array<std::uint32_t, 5>{1, key + kKeyCheck, data_hash, kMarker, 0x7E},
                      &header[kTableSeedWord + 1]);
  }
  header[kChecksumWord] = adler0(raw_bytes(header).subspan(4));
  return header;
}

}  // namespace

Bytes write(std::string_view file_name, int minor_version, std::span<const NamedBytes> files, int level) {
  Directory root;
  for (const NamedBytes& file : files) {
    const std::vector<std::string> path = split(file.path, '/');
    Directory* directory = &root;
    for (const std::string& name : std::span(path).first(path.size() - 1)) directory = &directory->directories[name];
    directory->files.emplace(path.back(), file.bytes);
  }
  const std::uint32_t key = archive_key(stem_of(file_name));
  Packer packer(key, level);
  packer.pack_directory(root, kRootId);

  std::uint32_t data_hash = 0;
  for (const auto& [block, stored] : packer.blocks) data_hash = adler0(stored, data_hash);
  const Header header = make_header(minor_version, key, packer.blocks.size(), data_hash);
  Header hidden = header;
  if (minor_version == 0) {
    apply_pad({reinterpret_cast<std::uint8_t*>(hidden.data()), sizeof hidden}, key);
  } else {
    chain_encrypt(hidden, key);
  }

  ByteWriter out;
  for (const std::string_view text : {kSignatures.at(minor_version), std::string_view("KartRider (veblush & dew)")}) {
    out.bytes(to_utf16le(text));
    out.pad_to(64);
  }
  out.bytes(raw_bytes(hidden));
  const auto units = [](std::size_t bytes) { return static_cast<std::uint32_t>((bytes + kUnit - 1) / kUnit); };
  std::uint32_t start = units(kTableOffset + packer.blocks.size() * sizeof(Block));
  std::uint32_t record_key = kUsualTableSeed ^ key;
  for (auto& [block, stored] : packer.blocks) {
    block.start = std::exchange(start, start + units(stored.size()));
    auto words = std::bit_cast<BlockWords>(block);
    if (minor_version == 0) {
      for (std::size_t i = 0; i < words.size(); ++i) words[i] ^= header[kTableMaskWord10 + i];
    } else {
      chain_encrypt(words, record_key++);
    }
    out.bytes(raw_bytes(words));
  }
  out.pad_to(kUnit);
  for (const auto& [block, stored] : packer.blocks) {
    out.bytes(stored);
    out.pad_to(kUnit);
  }
  return out.take();
}

}  // namespace paddock::rho
