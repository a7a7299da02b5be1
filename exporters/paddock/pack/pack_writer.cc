#include "paddock/pack/pack_writer.h"

#include <algorithm>
#include <cstring>

#include <cassert>
#include "paddock/base/thread_pool.h"
#include "paddock/images/image_file.h"
#include "paddock/io/cursor.h"
#include "paddock/io/hash.h"
#include "paddock/pack/scene_tables.h"
#include "paddock/passes/collision_only.h"

namespace paddock {
namespace {

template <class Record>
Bytes with_pack_images(ByteView table, const std::vector<std::uint32_t>& indices) {
  std::vector<Record> records = Cursor({}, table).array<Record>(table.size() / sizeof(Record), "records");
  for (Record& record : records) record.image = record.image == PDK_NONE ? PDK_NONE : indices[record.image];
  return to_bytes(raw_bytes(records));
}

}  // namespace

PackWriter::PackWriter(const PackOptions& options, std::function<void(ByteView)> sink)
    : options_(options), sink_(std::move(sink)) {
  write_aligned(Bytes(sizeof(pdk_header)));
}

PackWriter::PreparedImage PackWriter::prepare_image(const std::string& name, const Pixels& pixels) const {
  if (options_.max_texture > 0 && std::max(pixels.width, pixels.height) > options_.max_texture)
    return prepare_image(name, shrink(pixels, options_.max_texture));
  const ByteView bytes = raw_bytes(pixels.texels);
  const std::array<std::uint64_t, 3> key{pixels.width, fast_hash(bytes), fast_hash(bytes, 1)};
  std::unique_lock lock(mutex_);
  const auto [place, is_new] = pixels_by_hash_.try_emplace(key);
  lock.unlock();
  // Whoever meets these pixels first stores them. The others go on, and add_image() waits.
  if (is_new) {
    try {
      place->second.promise.set_value(store_section("PIXL", 1, to_bytes(bytes), options_.compress));
    } catch (...) {
      place->second.promise.set_exception(std::current_exception());
      throw;
    }
  }
  return {name, pixels.width, pixels.height, &place->second};
}

PackWriter::Prepared PackWriter::prepare_scene(const ClassifiedScene& classified) const {
  SceneTables made = options_.collision_only ? make_tables(collision_only(classified), !options_.compress)
                                             : make_tables(classified, !options_.compress);
  Prepared item{.name = classified.scene.id,
                .sky = classified.scene.sky,
                .materials = std::exchange(made.tables[PDK_MATERIALS], {}),
                .minimap = std::exchange(made.tables[PDK_MINIMAP], {}),
                .frames = std::exchange(made.tables[PDK_FRAMES], {}),
                .pbr_records = std::move(made.pbr_records),
                .is_scene = true};
  std::vector<int> tables;
  for (int table = 0; table < PDK_TABLE_COUNT; ++table) {
    if (!made.tables[table].empty()) tables.push_back(table);
  }
  item.sections.resize(tables.size());
  item.images.resize(made.images.size());
  parallel_for(tables.size(), [&](std::size_t i) {
    const auto& kind = pdk_table_kinds[tables[i]];
    item.sections[i] = store_section(kind.type, kind.size, std::move(made.tables[tables[i]]), options_.compress);
  });
  if (const PackDetails& details = made.details; !details.records.empty()) {
    item.sections.push_back(
        store_section(kDetailSection, sizeof(DetailRecord), to_bytes(raw_bytes(details.records)), options_.compress));
    item.sections.push_back(store_section(kDetailBytesSection, 1, details.bytes, options_.compress));
  }
  parallel_for(made.images.size(),
               [&](std::size_t i) { item.images[i] = prepare_image(made.images[i]->name, made.images[i]->pixels); });
  return item;
}

PackWriter::Prepared PackWriter::prepare_blob(const std::string& name, Bytes bytes) const {
  Prepared item{name};
  item.sections.push_back(store_section("BLOB", 1, std::move(bytes), options_.compress));
  return item;
}

PackWriter::Prepared PackWriter::prepare_picture(const std::string& name, const Pixels& pixels) const {
  return {.name = name, .images = {prepare_image(name, pixels)}};
}

std::uint32_t PackWriter::add_image(const PreparedImage& image) {
  SharedPixels& pixels = *image.pixels;
  if (pixels.index == PDK_NONE) {
    pixels.index = append(images_, {text(image.name), image.width, image.height});
    write(pixels.section.get(), pixels.index);
  }
  return pixels.index;
}

void PackWriter::add(Prepared item) {
  std::vector<std::uint32_t> images;
  images.reserve(item.images.size());
  for (const PreparedImage& image : item.images) images.push_back(add_image(image));
  const std::uint32_t owner = item.is_scene ? append(scenes_, {text(item.name), text(item.sky)})
                                            : append(blobs_, {text(item.name), images.empty() ? PDK_NONE : images[0]});
  for (const StoredSection& section : item.sections) write(section, owner);
  write_table(pdk_table_kinds[PDK_MATERIALS].type, sizeof(pdk_material),
              with_pack_images<pdk_material>(item.materials, images), owner);
  write_table(pdk_table_kinds[PDK_MINIMAP].type, sizeof(pdk_minimap),
              with_pack_images<pdk_minimap>(item.minimap, images), owner);
  write_table(pdk_table_kinds[PDK_FRAMES].type, sizeof(pdk_frame), with_pack_images<pdk_frame>(item.frames, images),
              owner);
  for (PbrRecord& pbr : item.pbr_records) {
    for (PbrRecord::Map& map : pbr.maps) map.image = map.image == PDK_NONE ? PDK_NONE : images[map.image];
  }
  write_table(kPbrSection, sizeof(PbrRecord), raw_bytes(item.pbr_records), owner);
}

Bytes PackWriter::finish(const std::vector<std::uint64_t>& failures) {
  write_table(kFailuresSection, sizeof(std::uint64_t), raw_bytes(failures), PDK_NONE);
  write_table("STRS", 1, text_bytes(strings_), PDK_NONE);
  write_table("SCNS", sizeof(pdk_scene_entry), raw_bytes(scenes_), PDK_NONE);
  write_table("IMGS", sizeof(pdk_image_entry), raw_bytes(images_), PDK_NONE);
  write_table("BLBS", sizeof(pdk_blob_entry), raw_bytes(blobs_), PDK_NONE);
  std::ranges::sort(directory_, {}, [](const pdk_section& entry) {
    return std::pair(std::string_view(entry.type, sizeof entry.type), entry.owner);
  });
  const ByteView directory = raw_bytes(directory_);
  pdk_header header{.version = PDK_FORMAT_VERSION,
                    .section_count = static_cast<std::uint32_t>(directory_.size()),
                    .file_size = offset_ + directory.size(),
                    .directory_offset = offset_,
                    .directory_checksum = pdk_checksum_of(directory.data(), directory.size())};
  std::memcpy(header.magic, PDK_MAGIC, sizeof header.magic);
  sink_(directory);
  offset_ = header.file_size;
  return to_bytes(raw_bytes(std::span(&header, 1)));
}

void PackWriter::write(const StoredSection& section, std::uint32_t owner) {
  pdk_section& entry = directory_.emplace_back(section.entry);
  entry.owner = owner;
  entry.offset = offset_;
  write_aligned(section.bytes);
}

void PackWriter::write_table(std::string_view type, std::uint32_t stride, ByteView bytes, std::uint32_t owner) {
  assert(stride > 0 && bytes.size() % stride == 0);
  if (!bytes.empty()) write(store_section(type, stride, to_bytes(bytes), options_.compress), owner);
}

void PackWriter::write_aligned(ByteView bytes) {
  const Bytes padding((PDK_ALIGNMENT - bytes.size() % PDK_ALIGNMENT) % PDK_ALIGNMENT);
  sink_(bytes);
  sink_(padding);
  offset_ += bytes.size() + padding.size();
}

pdk_text PackWriter::text(const std::string& string) {
  const auto offset = static_cast<pdk_text>(strings_.size());
  strings_.append(string.c_str(), string.size() + 1);
  return offset;
}

Bytes make_pack(std::span<const ClassifiedScene> scenes, const PackOptions& options) {
  Bytes pack;
  PackWriter writer(options, [&](ByteView bytes) { pack.insert(pack.end(), bytes.begin(), bytes.end()); });
  for (const ClassifiedScene& scene : scenes) writer.add(writer.prepare_scene(scene));
  const Bytes header = writer.finish();
  std::ranges::copy(header, pack.begin());
  return pack;
}

}  // namespace paddock
