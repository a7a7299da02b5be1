// Ownership and exceptions over paddock.h, for C++17. Everything else is the C API: a Pack or Scene converts to its
// pointer.
#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include "paddock.h"

namespace pdk {

struct Error : std::runtime_error {
  explicit Error(const pdk_error& error) : std::runtime_error(error.message), status(error.status) {}
  pdk_status status;
};

/// An image or blob. It keeps its pack open.
using Buffer = std::shared_ptr<const pdk_buffer>;

/// Copies share the scene, which keeps its pack open.
class Scene {
 public:
  explicit Scene(std::shared_ptr<const pdk_scene> scene) : scene_(std::move(scene)) {}
  operator const pdk_scene*() const { return scene_.get(); }

  std::optional<pdk_hit> cast_ray(pdk_vec3 origin, pdk_vec3 direction, float max_t,
                                  const pdk_filter& filter = {}) const {
    pdk_hit hit;
    return pdk_cast_ray(*this, origin, direction, max_t, &filter, &hit) ? std::optional(hit) : std::nullopt;
  }
  std::optional<pdk_hit> cast_segment(pdk_vec3 from, pdk_vec3 to, const pdk_filter& filter = {}) const {
    pdk_hit hit;
    return pdk_cast_segment(*this, from, to, &filter, &hit) ? std::optional(hit) : std::nullopt;
  }
  std::optional<pdk_contact> sweep_sphere(pdk_vec3 from, pdk_vec3 to, float radius,
                                          const pdk_filter& filter = {}) const {
    pdk_contact contact;
    return pdk_sweep_sphere(*this, from, to, radius, &filter, &contact) ? std::optional(contact) : std::nullopt;
  }
  std::optional<float> ground_height(pdk_vec3 point) const {
    float height = 0;
    return pdk_ground_height(*this, point, &height) ? std::optional(height) : std::nullopt;
  }

 private:
  std::shared_ptr<const pdk_scene> scene_;
};

/// Copies share the pack. Opening and loading throw Error.
class Pack {
 public:
  static Pack open_file(const std::string& path) {
    pdk_error error;
    return {pdk_open_file(path.c_str(), &error), error};
  }
  /// The bytes must outlive the pack and all that is loaded from it.
  static Pack open_memory(const void* bytes, std::size_t size) {
    pdk_error error;
    return {pdk_open_memory(bytes, size, &error), error};
  }
  static Pack open_reader(pdk_read_function read, void* user, std::uint64_t size) {
    pdk_error error;
    return {pdk_open_reader(read, user, size, &error), error};
  }
  operator const pdk_pack*() const { return pack_.get(); }

  Scene scene(std::uint32_t index) const {
    pdk_error error;
    pdk_scene* loaded = pdk_load_scene(*this, index, &error);
    if (!loaded) throw Error(error);
    return Scene({loaded, [pack = pack_](pdk_scene* owned) { pdk_free_scene(owned); }});
  }
  Scene scene(const std::string& id) const { return scene(pdk_find_scene(*this, id.c_str())); }
  Buffer image(std::uint32_t index) const { return load(pdk_load_image, index); }
  Buffer blob(std::uint32_t index) const { return load(pdk_load_blob, index); }
  Buffer blob(const std::string& name) const { return blob(pdk_find_blob(*this, name.c_str())); }

 private:
  Pack(pdk_pack* pack, const pdk_error& error) : pack_(pack, pdk_close) {
    if (!pack) throw Error(error);
  }

  Buffer load(decltype(pdk_load_image)* function, std::uint32_t index) const {
    const std::shared_ptr<pdk_buffer> buffer(new pdk_buffer(), [pack = pack_](pdk_buffer* owned) {
      pdk_free_buffer(owned);
      delete owned;
    });
    pdk_error error;
    if (function(*this, index, buffer.get(), &error) != PDK_OK) throw Error(error);
    return buffer;
  }

  std::shared_ptr<const pdk_pack> pack_;
};

}  // namespace pdk
