#include "paddock/formats/pack/pack_file.h"

#include <set>

#include "paddock/base/text.h"
#include "paddock/images/codecs.h"
#include "paddock/import/game.h"
#include "paddock/io/compression.h"
#include "paddock/scene/pack_notes.h"
#include "paddock/tree/problems.h"
#include "pdk_internal.h"

namespace paddock::pack {
namespace {

int read_source(void* source, std::uint64_t offset, void* out, std::size_t size) {
  auto* next = static_cast<std::uint8_t*>(out);
  try {
    static_cast<const Source*>(source)->stream(offset, size,
                                               [&](ByteView part) { next = std::ranges::copy(part, next).out; });
    return 1;
  } catch (const std::exception&) {
    // An exception must not pass through C. The runtime reports the offset.
    return 0;
  }
}

template <class Action>
auto naming(const std::string& label, const Action& action) {
  try {
    return action();
  } catch (const pdk::Error& error) {
    throw Error(label, error.what());
  }
}

const pdk_pack& raw(const PackFile& file) { return *static_cast<const pdk_pack*>(file.pack()); }

/// The blobs under their own paths, then the scenes' images as "images/<name>.rgba".
class PackArchive final : public Archive {
 public:
  explicit PackArchive(const SourcePtr& source) : Archive(source->name()), file_(source) {
    const pdk_pack& pack = raw(file_);
    const auto size_of = [&](const char* type, std::uint32_t owner) {
      const pdk_section* section = pdk_find_section(&pack, type, owner);
      return section ? section->size : 0;
    };
    for (std::uint32_t i = 0; i < pack.blobs.count; ++i) {
      const std::uint32_t image = images_.emplace_back(PDK_AT(pdk_blob_entry, pack.blobs, i)->image);
      add_entry(Entry::at(repair_utf8(pdk_blob_name(&pack, i)),
                          image == PDK_NONE ? size_of("BLOB", i) : size_of("PIXL", image)));
    }
    const std::set<std::uint32_t> listed(images_.begin(), images_.end());
    for (std::uint32_t i = 0; i < pack.images.count; ++i) {
      if (listed.contains(i)) continue;
      images_.push_back(i);
      add_entry({{"images", repair_utf8(pdk_image_name(&pack, i)) + ".rgba"}, size_of("PIXL", i)});
    }
  }

  Bytes read(std::size_t index) const override {
    return images_[index] == PDK_NONE ? file_.blob(index) : to_bytes(raw_bytes(file_.image(images_[index]).texels));
  }

  std::optional<Pixels> pixels(std::size_t index) const override {
    return images_[index] == PDK_NONE ? std::nullopt : std::optional(file_.image(images_[index]));
  }

  void verify() const override { file_.verify_checksums(); }

  Facts facts() const override {
    const pdk_pack& pack = raw(file_);
    const bool compressed = std::any_of(pack.sections, pack.sections + pack.section_count,
                                        [](const pdk_section& s) { return s.encoding != PDK_PLAIN; });
    return {{"version", std::to_string(PDK_FORMAT_VERSION)},
            {"form", compressed ? "compressed" : "plain"},
            {"scenes", as_fact(pack.scenes.count)},
            {"images", as_fact(pack.images.count)},
            {"blobs", as_fact(pack.blobs.count)}};
  }

 private:
  PackFile file_;
  std::vector<std::uint32_t> images_;  ///< Each entry's, or PDK_NONE.
};

/// From three small sections, since loading a scene would decode all of its geometry.
MenuEntry menu_of(const PackFile& pack, std::uint32_t scene) {
  Attributes attributes;
  // Damage is reported when the scene is read.
  Problems().attempt([&] {
    const auto table = [&]<class Record>(int kind, Record /*type*/) {
      const Bytes bytes = pack.records(pdk_table_kinds[kind].type, scene, sizeof(Record));
      return Cursor({}, bytes).array<Record>(bytes.size() / sizeof(Record), "records");
    };
    const std::vector<pdk_info> info = table(PDK_INFO, pdk_info());
    const std::vector<pdk_attribute> all = table(PDK_ATTRIBUTES, pdk_attribute());
    const Bytes strings = pack.records(pdk_table_kinds[PDK_STRINGS].type, scene, 1);
    const auto text_at = [&](pdk_text offset) {
      constexpr std::size_t kLongestTitle = 1000;
      const std::string_view rest =
          as_text(strings).substr(std::min<std::size_t>(offset, strings.size()), kLongestTitle);
      return repair_utf8(rest.substr(0, rest.find('\0')));
    };
    const pdk_range own = info.empty() ? pdk_range{} : info[0].attributes;
    for (std::size_t i = own.first; i < all.size() && i - own.first < own.count; ++i) {
      if (std::string name = text_at(all[i].name); is_note(name))
        attributes.emplace_back(std::move(name), text_at(all[i].value));
    }
  });
  return menu_in_notes(attributes);
}

std::vector<ScenePart> scenes_in(const File& file, const ReadOptions& /*options*/) {
  const PackFile opened(file.open());
  const pdk_pack& pack = raw(opened);
  std::vector<ScenePart> scenes;
  std::size_t name_bytes = 0;
  for (std::uint32_t i = 0; i < pack.scenes.count; ++i) {
    const pdk_text sky = PDK_AT(pdk_scene_entry, pack.scenes, i)->sky;
    ScenePart& scene =
        scenes.emplace_back(ScenePart{std::to_string(i), repair_utf8(pdk_scene_id(&pack, i)),
                                      sky < pack.strings.count ? repair_utf8(PDK_AT(char, pack.strings, sky)) : ""});
    scene.menu = menu_of(opened, i);
    check_decoded_size(Cursor(opened.name(), {}), name_bytes += sizeof(SceneRef) + scene.id.size() + scene.sky.size());
  }
  std::set<std::string> skies;
  for (const ScenePart& scene : scenes) skies.insert(scene.sky);
  for (ScenePart& scene : scenes) {
    if (!scene.id.empty() && skies.contains(scene.id)) scene.kind = SceneKind::sky;
  }
  return scenes;
}

}  // namespace

bool is_pack(ByteView head) { return starts_with(head, PDK_MAGIC); }

PackFile::PackFile(SourcePtr source)
    : source_(std::move(source)), pack_(naming(name(), [&] {
        return pdk::Pack::open_reader(read_source, const_cast<Source*>(source_.get()), source_->size());
      })) {}

void PackFile::verify_checksums() const {
  std::uint64_t total = 0;
  for (const pdk_section& section : std::span(raw(*this).sections, raw(*this).section_count)) {
    if ((total += section.stored_size) > source_->size()) throw FormatError(name(), section.offset, "sections overlap");
    // The sums of a later part carry on from those before it, once for each of its words.
    pdk_checksum found{};
    source_->stream(section.offset, section.stored_size, [&](ByteView part) {
      const pdk_checksum own = pdk_checksum_of(part.data(), part.size());
      found = {found.sum + own.sum, found.sum_of_sums + found.sum * ((part.size() + 3) / 4) + own.sum_of_sums};
    });
    if (found.sum != section.checksum.sum || found.sum_of_sums != section.checksum.sum_of_sums) {
      throw FormatError(name(), section.offset,
                        fmt::format("section {}: its checksum is wrong", repair_utf8({section.type, 4})));
    }
  }
}

pdk::Scene PackFile::scene(std::uint32_t index) const {
  return naming(fmt::format("{}, scene {}", name(), index), [&] { return pack_.scene(index); });
}

Pixels PackFile::image(std::uint32_t index) const {
  const std::string label = fmt::format("{}, image {}", name(), index);
  const pdk::Buffer buffer = naming(label, [&] { return pack_.image(index); });
  check_image_size(buffer->width, buffer->height, label);
  Pixels pixels(buffer->width, buffer->height);
  std::copy_n(buffer->bytes, buffer->size, pixels.data());
  return pixels;
}

Bytes PackFile::records(const char* type, std::uint32_t scene, std::uint32_t record_bytes) const {
  pdk_array array{};
  pdk_error error;
  const bool is_loaded = pdk_load_section(&raw(*this), type, scene, record_bytes, &array, &error) != 0;
  const std::unique_ptr<void, decltype(&std::free)> owner(array.owned, std::free);
  if (!is_loaded) throw Error(name(), error.message);
  Bytes bytes;
  for (std::size_t i = 0; i < array.count; ++i)
    bytes.insert(bytes.end(), array.bytes + i * array.stride, array.bytes + i * array.stride + record_bytes);
  return bytes;
}

Bytes PackFile::blob(std::uint32_t index) const {
  const pdk::Buffer buffer =
      naming(fmt::format("{}/{}", name(), pdk_blob_name(pack_, index)), [&] { return pack_.blob(index); });
  return {buffer->bytes, buffer->bytes + buffer->size};
}

std::shared_ptr<const PackFile> shared_pack(const File& file) {
  // A pack inside an archive would stay in memory whole.
  if (!file.folder->on_disk()) return std::make_shared<PackFile>(file.open());
  return file.folder->cached("pack " + file.label(), [&] { return PackFile(file.open()); });
}

const Format kFormat{
    .name = "pack",
    .detect = [](const Probe& probe) { return is_pack(probe.head); },
    .own_extensions = "pdk",
    .open = [](const SourcePtr& source, const std::string&, const ReadOptions&) -> ArchivePtr {
      return std::make_shared<PackArchive>(source);
    },
    .import = import_scene,
    .scenes_in = scenes_in,
    .is_own = true,
};

}  // namespace paddock::pack
