#include "paddock/formats/rho/mount_table.h"

#include <algorithm>
#include "paddock/formats/bml/bml.h"
#include "paddock/formats/rho/rho_cipher.h"
#include "paddock/io/compression.h"

namespace paddock::rho {
namespace {

constexpr std::uint8_t kKrDataMark = 0x53;
constexpr std::uint8_t kKrDataCompressed = 1;
constexpr std::uint8_t kKrDataEncrypted = 2;

void collect_mounts(const XmlElement& folder, std::vector<std::string>& path, std::vector<Mount>& mounts) {
  for (const XmlElement& child : folder.children) {
    const std::string name = child.attribute("name");
    if (child.is("PackFolder")) {
      // The underscore makes these paths meet those stored in RHO5 packs.
      path.push_back(path.empty() ? name + "_" : name);
      collect_mounts(child, path, mounts);
      path.pop_back();
    } else if (child.is("RhoFolder")) {
      mounts.push_back({child.attribute("fileName"), path, child.attributes});
      if (!name.empty()) mounts.back().path.push_back(name);
    }
  }
}

bool update_mount(XmlElement& element, const Mount& mount) {
  bool is_found = element.is("RhoFolder") && same_ignoring_case(element.attribute("fileName"), mount.file_name);
  for (auto& [name, value] : element.attributes) {
    if (const std::string* given = find_attribute(mount.attributes, name); is_found && given) value = *given;
  }
  for (XmlElement& child : element.children) is_found = update_mount(child, mount) || is_found;
  return is_found;
}

void add_mount(XmlElement& root, const Mount& mount) {
  XmlElement* folder = &root;
  for (std::string name : std::span(mount.path).first(mount.path.size() - 1)) {
    if (folder == &root && name.ends_with('_')) name.pop_back();
    const auto found = std::ranges::find_if(folder->children, [&](const XmlElement& child) {
      return child.is("PackFolder") && same_ignoring_case(child.attribute("name"), name);
    });
    folder = found != folder->children.end()
                 ? &*found
                 : &folder->children.emplace_back(XmlElement{"PackFolder", "", {{"name", name}}});
  }
  XmlElement row{"RhoFolder", "", {{"name", mount.path.back()}, {"fileName", mount.file_name}}};
  row.attributes.insert(row.attributes.end(), mount.attributes.begin(), mount.attributes.end());
  folder->children.push_back(std::move(row));
}

Bytes write_kr_data(const Bytes& plain, std::uint8_t mode, std::uint32_t key) {
  Bytes body = mode & kKrDataCompressed ? deflate_bytes(plain, Framing::zlib) : plain;
  if (mode & kKrDataEncrypted) apply_pad(body, key);
  ByteWriter out;
  out.u32(0);
  out.u8(kKrDataMark);
  out.u8(mode);
  out.u32(adler0(plain));
  if (mode & kKrDataEncrypted) out.u32(key);
  if (mode & kKrDataCompressed) out.u32(plain.size());
  out.bytes(body);
  out.patch_u32(0, out.size() - 4);
  return out.take();
}

}  // namespace

bool is_kr_data(const Probe& probe) {
  if (probe.head.size() < 10 || probe.head[4] != kKrDataMark || probe.head[5] > (kKrDataCompressed | kKrDataEncrypted))
    return false;
  return Cursor({}, probe.head).u32("length") + std::uint64_t{4} == probe.source.size();
}

Bytes write_kr_data(const Bytes& plain) {
  constexpr std::uint32_t kUsualKey = 0x36699336;
  return write_kr_data(plain, kKrDataCompressed | kKrDataEncrypted, kUsualKey);
}

Bytes read_kr_data(ByteView bytes, std::string_view file) {
  Cursor whole(file, bytes);
  const std::uint32_t length = whole.u32("length");
  Cursor in = whole.take(length, "the KRData block");
  const Cursor start = in;
  const bool marked = in.u8("mark") == kKrDataMark;
  const std::uint8_t mode = in.u8("mode");
  if (!marked || mode > (kKrDataCompressed | kKrDataEncrypted)) start.fail("not a KRData block");
  const std::uint32_t checksum = in.u32("checksum");
  const std::uint32_t key = mode & kKrDataEncrypted ? in.u32("key") : 0;
  const std::uint32_t size = mode & kKrDataCompressed ? in.u32("decoded size") : 0;
  Bytes body = to_bytes(in.rest());
  if (mode & kKrDataEncrypted) apply_pad(body, key);
  if (mode & kKrDataCompressed) {
    Cursor stream(file, body, in.offset());
    body = inflate_exactly(stream, size, Framing::zlib);
  }
  if (adler0(body) != checksum) start.fail("the checksum is wrong");
  return body;
}

std::vector<Mount> read_mount_table(ByteView bytes, std::string_view file) {
  std::vector<Mount> mounts;
  std::vector<std::string> path;
  collect_mounts(bml::read(read_kr_data(bytes, file), file), path, mounts);
  return mounts;
}

Bytes write_mount_table(const XmlElement& root) { return write_kr_data(bml::write(root)); }

std::optional<Bytes> with_updated_mount(ByteView table, std::string_view file, const Mount& mount) {
  XmlElement root = bml::read(read_kr_data(table, file), file);
  if (!update_mount(root, mount)) {
    if (mount.path.empty()) return std::nullopt;
    add_mount(root, mount);
  }
  Cursor in(file, table.subspan(5));
  const std::uint8_t mode = in.u8("mode");
  in.skip(4, "checksum");
  return write_kr_data(bml::write(root), mode, mode & kKrDataEncrypted ? in.u32("key") : 0);
}

const Format kMountTableFormat{
    .name = "KartRider mount table",
    .detect = [](const Probe& probe) { return extension_of(probe.name) == "pk" && is_kr_data(probe); },
    .describe =
        [](const Source& source, const ReadOptions&) {
          return Facts{{"mounts", as_fact(read_mount_table(source.read_all(), source.name()).size())}};
        },
    .convert =
        [](const Source& source, const ReadOptions&) {
          const Bytes content = read_kr_data(source.read_all(), source.name());
          return std::optional(Converted{"xml", to_bytes(print_xml(bml::read(content, source.name())))});
        },
    .xml = [](const Source& source,
              const ReadOptions&) { return bml::read(read_kr_data(source.read_all(), source.name()), source.name()); },
};

}  // namespace paddock::rho
