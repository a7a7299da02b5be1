#include <algorithm>
#include <cstring>
#include <set>

#include "paddock/formats/pdkmod/difference.h"
#include "paddock/formats/pdkmod/mod_layout.h"
#include "paddock/user_json/user_json.h"

namespace paddock::pdkmod {
namespace {

using user_json::Value;

std::string sha256_in(const Value& value) {
  constexpr std::size_t kDigits = 64;
  std::string text = value.text();
  if (text.size() != kDigits || text.find_first_not_of("0123456789abcdef") != std::string::npos)
    value.expected("a SHA-256, in 64 small hexadecimal digits");
  return text;
}

std::string path_in(const Value& value) {
  constexpr std::size_t kLongestPath = 1024;
  std::string path = value.text();
  const std::vector<std::string> parts = split(path, '/');
  const auto is_bad = [](const std::string& part) {
    return part.empty() || part.ends_with('.') || part.ends_with(' ') || printable(part) != part ||
           part.find_first_of("\\:*?\"<>|") != std::string::npos;
  };
  if (path.empty() || path.size() > kLongestPath || parts.size() > limits::kNesting / 2 ||
      std::ranges::any_of(parts, is_bad))
    value.expected("a path inside the game, with plain names and / between them");
  return path;
}

Original original_in(const Value& json) {
  Original original;
  for (const auto& [key, value] : json.members({"path", "sha256"})) {
    if (key == "path") original.path = path_in(value);
    if (key == "sha256") original.sha256 = sha256_in(value);
  }
  if (original.path.empty() || original.sha256.empty()) json.expected("a path and a sha256");
  return original;
}

Record record_in(const Value& json) {
  Record record;
  for (const auto& [key, value] : json.members({"path", "size", "sha256", "replaces", "base", "width"})) {
    if (key == "path") record.path = path_in(value);
    if (key == "size") record.size = value.whole_number(1, limits::kDecodedBytes);
    if (key == "sha256") record.sha256 = sha256_in(value);
    if (key == "replaces") record.replaces = sha256_in(value);
    if (key == "base") record.base = original_in(value);
    if (key == "width") record.width = value.whole_number(1, limits::kImageSide);
  }
  if (record.path.empty() || record.size == 0 || record.sha256.empty()) json.expected("a path, a size and a sha256");
  if (record.is_picture() && record.size % (record.width * sizeof(Rgba)) != 0)
    json.fail("its size is not that of whole rows");
  if (!record.replaces.empty() && !record.base) record.base = {record.path, record.replaces};
  return record;
}

/// A file may not have another's path, nor that of another's folder.
void check_paths_differ(std::span<const Record> records, const Value& list) {
  std::set<std::string> paths;
  for (const Record& record : records) {
    if (!paths.insert(fold_case(record.path)).second) list.fail(fmt::format("{} is there twice", record.path));
  }
  for (const std::string& path : paths) {
    if (const auto below = paths.lower_bound(path + "/"); below != paths.end() && below->starts_with(path + "/"))
      list.fail(fmt::format("{} is both a file and a folder", path));
  }
}

Facts describe(const Source& source, const ReadOptions& /*options*/) {
  const Reader mod(SourcePtr(&source, [](const Source* /*borrowed*/) {}));
  for (const Record& record : mod.records()) mod.read_stored(record);
  const auto added = std::ranges::count_if(mod.records(), [](const Record& record) { return record.replaces.empty(); });
  return {{"version", std::to_string(kVersion)},
          {"title", mod.title()},
          {"entries_changed", as_fact(mod.records().size() - added)},
          {"entries_added", as_fact(added)}};
}

}  // namespace

Reader::Reader(const SourcePtr& source) : name_(source->name()), zip_(source) {
  constexpr std::size_t kLongestList = std::size_t{16} << 20;
  const std::string label = name_ + "/" + kListName;
  const user_json::Json json = user_json::parse_json(as_text(zip_.read(kListName, kLongestList)), label);
  const Value root(json, label);
  if (!json.is_object() || !json.contains("format") || json["format"] != kMark)
    root.fail("it is not a mod for Paddock");
  // A later version may have other keys, so this is said first.
  if (!json.contains("version") || json["version"] != kVersion)
    root.fail(
        fmt::format("its version is not {}, which is the one that this Paddock reads; get a newer Paddock", kVersion));
  for (const auto& [key, value] : root.members({"format", "version", "title", "entries"})) {
    if (key == "title") title_ = value.text();
    if (key != "entries") continue;
    std::uint64_t bytes = 0;
    for (const Value& item :
         value.list(1, limits::kModEntries, fmt::format("from 1 to {} entries", limits::kModEntries)))
      bytes += records_.emplace_back(record_in(item)).size;
    if (bytes > limits::kModBytes)
      value.fail(fmt::format("together they are past the limit of {} MiB", limits::kModBytes >> 20));
    check_paths_differ(records_, value);
  }
  if (records_.empty()) root.fail("it has no entries");
}

Bytes Reader::read_stored(const Record& record) const {
  // What cannot be compressed grows a little.
  return zip_.read(name_in_zip(record), record.size + record.size / 64 + 1024);
}

Bytes Reader::make(const Record& record, ByteView base, ByteView replaced) const {
  const std::string label = name_ + "/" + name_in_zip(record);
  Bytes bytes = read_stored(record);
  if (record.is_picture()) {
    const std::uint64_t height = record.size / sizeof(Rgba) / record.width;
    check_image_size(record.width, height, label);
    const Pixels original = record.base ? decode_image(base, record.base->path) : Pixels();
    bytes = apply_difference(raw_bytes(original.texels), bytes, record.size, label);
    Pixels pixels(record.width, height);
    std::memcpy(pixels.data(), bytes.data(), bytes.size());
    // Another processor may encode the same texels in other bytes, so the hash says nothing here.
    return encode_entry(pixels, replaced, label);
  }
  if (record.base) bytes = apply_difference(base, bytes, record.size, label);
  if (bytes.size() != record.size || sha256_hex(bytes) != record.sha256)
    throw Error(label, fmt::format("it does not give the entry that {} describes", kListName));
  return bytes;
}

const Format kFormat{
    .name = "Paddock mod",
    .detect =
        [](const Probe& probe) {
          constexpr std::size_t kFirstName = 30;
          const std::string_view head = as_text(probe.head);
          return head.starts_with("PK\3\4") && head.size() > kFirstName &&
                 head.substr(kFirstName).starts_with(kListName);
        },
    .own_extensions = "pdkmod",
    .describe = describe,
};

}  // namespace paddock::pdkmod
