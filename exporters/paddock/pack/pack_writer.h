#pragma once

#include <array>
#include <functional>
#include <future>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "paddock/pack/sections.h"
#include "paddock/scene/pbr_record.h"
#include "paddock/scene/verdict.h"

namespace paddock {

constexpr const char* kFailuresSection = "FAIL";

struct PackOptions {
  bool compress = false;
  bool collision_only = false;
  std::uint32_t max_texture = 0;  ///< 0 for no limit.
};

/// Streams a pack out. The prepare methods do the heavy work and may run on any thread. What they return is then added
/// from one thread at a time, and the order of that is the order in the pack.
class PackWriter {
 public:
  /// What the images with equal pixels share.
  struct SharedPixels {
    std::promise<StoredSection> promise;
    std::future<StoredSection> section = promise.get_future();  ///< Taken when it is written.
    std::uint32_t index = PDK_NONE;
  };

  struct PreparedImage {
    std::string name;
    std::uint32_t width = 0, height = 0;
    SharedPixels* pixels = nullptr;
  };

  /// A scene, or a blob if it has no tables.
  struct Prepared {
    std::string name, sky;
    std::vector<StoredSection> sections;
    std::vector<PreparedImage> images;
    Bytes materials, minimap, frames;    ///< The tables that wait for the images' indices.
    std::vector<PbrRecord> pbr_records;  ///< So do these.
    bool is_scene = false;
  };

  PackWriter(const PackOptions& options, std::function<void(ByteView)> sink);

  Prepared prepare_scene(const ClassifiedScene& classified) const;
  Prepared prepare_blob(const std::string& name, Bytes bytes) const;
  Prepared prepare_picture(const std::string& name, const Pixels& pixels) const;
  void add(Prepared item);

  /// Writes the rest, and returns the header, which belongs over the first bytes that were written.
  /// `failures` has a hash of each thing that went wrong on the way.
  Bytes finish(const std::vector<std::uint64_t>& failures = {});

  std::size_t scene_count() const { return scenes_.size(); }
  std::size_t image_count() const { return images_.size(); }
  std::size_t blob_count() const { return blobs_.size(); }
  std::uint64_t size() const { return offset_; }

 private:
  PreparedImage prepare_image(const std::string& name, const Pixels& pixels) const;
  std::uint32_t add_image(const PreparedImage& image);
  void write(const StoredSection& section, std::uint32_t owner);
  void write_table(std::string_view type, std::uint32_t stride, ByteView bytes, std::uint32_t owner);
  void write_aligned(ByteView bytes);
  pdk_text text(const std::string& string);

  PackOptions options_;
  std::function<void(ByteView)> sink_;
  std::uint64_t offset_ = 0;
  std::vector<pdk_section> directory_;
  std::string strings_{'\0'};
  std::vector<pdk_scene_entry> scenes_;
  std::vector<pdk_image_entry> images_;
  std::vector<pdk_blob_entry> blobs_;
  mutable std::mutex mutex_;
  mutable std::map<std::array<std::uint64_t, 3>, SharedPixels> pixels_by_hash_;
};

/// A whole pack in memory.
Bytes make_pack(std::span<const ClassifiedScene> scenes, const PackOptions& options = {});

}  // namespace paddock
