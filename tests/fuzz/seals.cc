#include "fuzz/seals.h"

#include <cstring>
#include <optional>

#include "paddock/formats/rho/rho_cipher.h"
#include "paddock/formats/rho/rho_layout.h"
#include "paddock/formats/rho5/rho5_layout.h"
#include "paddock/io/byte_writer.h"
#include "paddock/tree/folder.h"
#include "pdk_internal.h"

namespace paddock::fuzz {
namespace {

using Part = std::span<std::uint8_t>;

/// As much of it as there is.
Part part_of(Bytes& bytes, std::uint64_t offset, std::uint64_t size) {
  return offset < bytes.size() ? Part(bytes).subspan(offset, std::min(size, bytes.size() - offset)) : Part();
}

template <class T>
std::optional<T> get(const Bytes& bytes, std::uint64_t offset) {
  if (offset > bytes.size() || sizeof(T) > bytes.size() - offset) return std::nullopt;
  T value;
  std::memcpy(&value, &bytes[offset], sizeof value);
  return value;
}

template <class T>
void put(Bytes& bytes, std::uint64_t offset, const T& value) {
  std::memcpy(&bytes[offset], &value, sizeof value);
}

void chain(std::span<std::uint32_t> words, std::uint32_t key, Way way) {
  (way == Way::seal ? rho::chain_encrypt : rho::chain_decrypt)(words, key);
}

void snow(Part part, const rho5::Snow::Key& key, Way way) {
  if (way == Way::seal) {
    rho5::Snow(key).encrypt(part);
  } else {
    rho5::Snow(key).decrypt(part);
  }
}

/// Directories are the only blocks that the archive's reader parses, so every such block is taken for one.
void convert_directory(Bytes& bytes, rho::Block& block, std::uint32_t directory_key, Way way) {
  if (block.flags != (rho::kChecksummed | rho::kEncrypted)) return;
  const Part stored = part_of(bytes, block.start * rho::kUnit, block.stored_size);
  if (way == Way::seal) block.checksum = adler0(stored);
  rho::apply_pad(stored, directory_key);
}

}  // namespace

Bytes convert_rho(Bytes bytes, Way way) {
  using namespace rho;
  std::optional<Header> given = get<Header>(bytes, kHeaderOffset);
  if (!given) return bytes;
  const bool is_jmd = bytes[0] == kVersions[kJmdVersion].signature[0];
  const bool is_chained = !is_jmd && bytes[2 * (kVersions[1].signature.size() - 1)] == '1';
  const Version& version = kVersions.at(is_jmd ? kJmdVersion : is_chained ? 1 : 0);
  const std::uint32_t key = version.archive_key(name_hash(stem_of(kRhoName)));
  if (way == Way::seal) {
    (*given)[kVersionWord] = version.code;
    (*given)[is_chained ? kMarkerWord11 : kMarkerWord10] = version.marker;
    (*given)[kChecksumWord] = adler0(raw_bytes(*given).subspan(4));
  }
  Header made = *given;
  if (is_chained) {
    chain(made, key, way);
  } else {
    rho::apply_pad({reinterpret_cast<std::uint8_t*>(made.data()), sizeof made}, key);
  }
  put(bytes, kHeaderOffset, made);

  const Header& header = way == Way::seal ? *given : made;
  for (std::uint32_t i = 0; i < header[kBlockCountWord]; ++i) {
    const std::uint64_t offset = kTableOffset + i * sizeof(Block);
    std::optional<BlockWords> words = get<BlockWords>(bytes, offset);
    if (!words) break;
    const auto convert_record = [&] {
      if (is_chained) return chain(*words, (header[kTableSeedWord] ^ key) + i, way);
      for (std::size_t w = 0; w < words->size(); ++w) (*words)[w] ^= header[kTableMaskWord10 + w];
    };
    if (way == Way::unseal) convert_record();
    auto block = std::bit_cast<Block>(*words);
    convert_directory(bytes, block, version.directory_key(key), way);
    words = std::bit_cast<BlockWords>(block);
    if (way == Way::seal) convert_record();
    put(bytes, offset, *words);
  }
  return bytes;
}

Bytes convert_rho5(Bytes bytes, Way way) {
  using namespace rho5;
  const Keys keys(kRho5Name, kRegions[0]);
  if (bytes.size() < keys.table_offset) return bytes;
  const Part header = part_of(bytes, keys.header_offset, kHeaderBytes);
  // The table's length is known only once it has been read, so a copy of all the rest stands for it.
  Bytes table = to_bytes(part_of(bytes, keys.table_offset, bytes.size()));
  if (way == Way::unseal) {
    snow(header, keys.header, way);
    snow(table, keys.table, way);
  }
  const std::uint32_t count = *get<std::uint32_t>(bytes, keys.header_offset + 5);
  std::vector<std::pair<Part, std::size_t>> paths_and_records;
  std::size_t end = 0;
  while (paths_and_records.size() < count) {
    const std::uint64_t path_bytes = std::uint64_t{2} * get<std::uint32_t>(table, end).value_or(0);
    if (path_bytes == 0 || !get<Record>(table, end + 4 + path_bytes)) break;
    paths_and_records.emplace_back(part_of(table, end + 4, path_bytes), end + 4 + path_bytes);
    end += 4 + path_bytes + sizeof(Record);
  }

  const std::uint64_t data_base = (keys.table_offset + end + kUnit - 1) / kUnit * kUnit;
  for (const auto& [path, offset] : paths_and_records) {
    Record record = *get<Record>(table, offset);
    const Part stored = part_of(bytes, data_base + record.start * kUnit, record.stored_size);
    if (way == Way::seal && !(record.flags & kCompressed)) record.md5 = md5(stored);
    record.checksum = record.sum();
    put(table, offset, record);
    const Snow::Key key = keys.entry(path, record);
    const Part start = stored.first(record.flags & kStartEncryptedTwice ? std::min(kUnit, stored.size()) : 0);
    if (way == Way::unseal) snow(start, key, way);
    if (record.flags & kEncrypted) snow(stored, key, way);
    if (way == Way::seal) snow(start, key, way);
  }
  table.resize(end);
  if (way == Way::seal) {
    put(bytes, keys.header_offset, header[4] + count);
    snow(header, keys.header, way);
    snow(table, keys.table, way);
  }
  std::ranges::copy(table, part_of(bytes, keys.table_offset, end).begin());
  return bytes;
}

Bytes seal_mount_table(ByteView content) {
  ByteWriter out;
  out.u32(6 + content.size());
  out.u16(0x53);
  out.u32(adler0(content));
  out.bytes(content);
  return out.take();
}

Bytes seal_pack(Bytes bytes) {
  std::optional<pdk_header> header = get<pdk_header>(bytes, 0);
  if (!header) return bytes;
  const auto checksum = [&](std::uint64_t offset, std::uint64_t size) {
    const Part part = part_of(bytes, offset, size);
    return pdk_checksum_of(part.data(), part.size());
  };
  for (std::uint64_t i = 0; i < header->section_count; ++i) {
    const std::uint64_t offset = header->directory_offset + i * sizeof(pdk_section);
    std::optional<pdk_section> section = get<pdk_section>(bytes, offset);
    if (!section) break;
    section->checksum = checksum(section->offset, section->stored_size);
    put(bytes, offset, *section);
  }
  header->directory_checksum = checksum(header->directory_offset, header->section_count * sizeof(pdk_section));
  put(bytes, 0, *header);
  return bytes;
}

}  // namespace paddock::fuzz
