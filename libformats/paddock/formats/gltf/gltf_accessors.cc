// The numbers of a glTF: buffer views and accessors, as they are stored or as meshopt and Draco have compressed them.
#include <meshoptimizer.h>

#include <algorithm>

#include "paddock/formats/gltf/draco_mesh.h"
#include "paddock/formats/gltf/gltf_file.h"

namespace paddock::gltf {
namespace {

double component_at(const std::uint8_t* bytes, int type, bool normalized) {
  const auto read = [&]<class T>(T value) {
    std::memcpy(&value, bytes, sizeof value);
    if constexpr (std::is_integral_v<T>) {
      if (normalized) return std::max(static_cast<double>(value) / std::numeric_limits<T>::max(), -1.0);
    }
    return static_cast<double>(value);
  };
  switch (type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
      return read(std::int8_t{});
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return read(std::uint8_t{});
    case TINYGLTF_COMPONENT_TYPE_SHORT:
      return read(std::int16_t{});
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return read(std::uint16_t{});
    case TINYGLTF_COMPONENT_TYPE_FLOAT:
      return read(0.0F);
    default:
      return read(std::uint32_t{});
  }
}

Index as_index(double value) { return value >= 0 && value < kNoIndex ? static_cast<Index>(value) : kNoIndex; }

/// What stands for 1 in a normalised component.
double largest_of(int type) {
  if (type == TINYGLTF_COMPONENT_TYPE_BYTE) return INT8_MAX;
  if (type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE) return UINT8_MAX;
  if (type == TINYGLTF_COMPONENT_TYPE_SHORT) return INT16_MAX;
  return type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT ? UINT16_MAX : 1;
}

/// The library asserts on a size that does not suit the mode, so that is checked first. Returns false for any fault.
bool decode_meshopt(ByteView packed, const std::string& mode, const std::string& filter, std::size_t stride,
                    Bytes& out) {
  constexpr std::size_t kWidestVertex = 256;
  const std::size_t count = out.size() / stride;
  if (mode != "ATTRIBUTES") {
    int (*decode)(void*, std::size_t, std::size_t, const std::uint8_t*, std::size_t) = meshopt_decodeIndexSequence;
    if (mode == "TRIANGLES") decode = meshopt_decodeIndexBuffer;
    return (stride == 2 || stride == 4) && (mode == "INDICES" || (mode == "TRIANGLES" && count % 3 == 0)) &&
           decode(out.data(), count, stride, packed.data(), packed.size()) == 0;
  }
  if (stride % 4 != 0 || stride > kWidestVertex ||
      meshopt_decodeVertexBuffer(out.data(), count, stride, packed.data(), packed.size()) != 0)
    return false;
  if (filter == "OCTAHEDRAL" && stride <= 8) {
    meshopt_decodeFilterOct(out.data(), count, stride);
  } else if (filter == "QUATERNION" && stride == 8) {
    meshopt_decodeFilterQuat(out.data(), count, stride);
  } else if (filter == "EXPONENTIAL") {
    meshopt_decodeFilterExp(out.data(), count, stride);
  } else {
    return filter.empty() || filter == "NONE";
  }
  return true;
}

}  // namespace

GltfFile::Slice GltfFile::part_of_buffer(std::int64_t buffer, std::size_t offset, std::size_t size,
                                         std::int64_t view) const {
  const std::shared_ptr<const Bytes>& owner = at(buffers_, buffer, "buffer");
  if (offset > owner->size() || size > owner->size() - offset)
    fail(fmt::format("buffer view {} reaches past the end of its buffer, which has {} bytes", view, owner->size()));
  return {owner, ByteView(*owner).subspan(offset, size)};
}

GltfFile::Slice GltfFile::meshopt_view(std::int64_t index, Value compression) {
  std::shared_ptr<const Bytes>& unpacked = unpacked_views_[index];
  if (unpacked) return {unpacked, *unpacked};
  const auto size_in = [&](const char* key) {
    return member(compression, key).is_null() ? 0 : std::size_t{index_of(member(compression, key))};
  };
  const Slice packed =
      part_of_buffer(index_of(member(compression, "buffer")), size_in("byteOffset"), size_in("byteLength"), index);
  const std::size_t stride = size_in("byteStride"), size = stride * size_in("count");
  if (size > limits::kDecodedBytes)
    fail(fmt::format("buffer view {} is past the limit of {} MiB", index, limits::kDecodedBytes >> 20));
  count_buffer(size);
  Bytes bytes(size);
  if (size == 0 || !decode_meshopt(packed.bytes, text_of(member(compression, "mode")),
                                   text_of(member(compression, "filter")), stride, bytes))
    fail(fmt::format(
        "buffer view {} is damaged, or is compressed by a later meshopt than that of EXT_meshopt_compression", index));
  unpacked = std::make_shared<Bytes>(std::move(bytes));
  return {unpacked, *unpacked};
}

GltfFile::Slice GltfFile::view(std::int64_t index, std::size_t offset) {
  const tinygltf::BufferView& stored = at(model_.bufferViews, index, "buffer view");
  const Value json = item(peek(root(), "bufferViews"), index);
  Value compression = extension_in(json, "EXT_meshopt_compression");
  if (compression.is_null()) compression = extension_in(json, "KHR_meshopt_compression");
  // Its own buffer has bytes only in a file that is also for programs without the extension.
  const bool is_packed = compression.is_object() && at(buffers_, stored.buffer, "buffer")->empty();
  Slice slice = is_packed ? meshopt_view(index, compression)
                          : part_of_buffer(stored.buffer, stored.byteOffset, stored.byteLength, index);
  if (offset > slice.bytes.size()) fail(fmt::format("an accessor begins past the end of buffer view {}", index));
  slice.bytes = slice.bytes.subspan(offset);
  return slice;
}

void GltfFile::unpack(Value primitive) {
  unpacked_accessors_.clear();
  const Value compression = extension_in(primitive, "KHR_draco_mesh_compression").take_whole();
  if (!compression.is_object()) return;
  const Index index = index_of(member(compression, "bufferView"));
  const ByteView packed = view(index, 0).bytes;
  try {
    const DracoMesh mesh(packed, [&](std::size_t faces) { count_elements(3 * faces); });
    unpacked_accessors_[index_of(peek(primitive, "indices"))] = {1, mesh.corners()};
    for (const auto& [name, id] : attributes_of(member(compression, "attributes"))) {
      const Index accessor = index_of(peek(peek(primitive, "attributes"), name));
      if (accessor == kNoIndex) continue;
      count_elements(mesh.vertex_count());
      auto& [width, values] = unpacked_accessors_[accessor];
      values = mesh.values_of(index_of(member(member(compression, "attributes"), name)), width);
    }
  } catch (const Error& error) {
    fail(fmt::format("buffer view {}, compressed by Draco: {}", index, error.cause()));
  }
}

void GltfFile::for_each_component(Value reference, int most_components, const std::function<void(std::size_t)>& begin,
                                  const std::function<void(std::size_t, int, double)>& take) {
  const std::int64_t index = integer_of(reference).value_or(-1);
  const tinygltf::Accessor& accessor = at(model_.accessors, index, "accessor");
  const int components = tinygltf::GetNumComponentsInType(accessor.type);
  const auto size_of = [&](int type) -> std::size_t {
    const int size = tinygltf::GetComponentSizeInBytes(type);
    if (size < 1 || size > 4 || components < 1 || (components > 4 && components != most_components))
      fail(fmt::format("accessor {} is of the wrong type", index));
    return size;
  };
  const std::size_t component_bytes = size_of(accessor.componentType);
  const std::size_t element_bytes = component_bytes * components;
  if (const auto found = unpacked_accessors_.find(index); found != unpacked_accessors_.end()) {
    const auto& [width, values] = found->second;
    count_elements(values.size() / width);
    begin(values.size() / width);
    const double step = accessor.normalized ? 1 / largest_of(accessor.componentType) : 1;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const double value = accessor.normalized ? std::max(values[i] * step, -1.0) : values[i];
      if (const auto component = static_cast<int>(i % width); component < components) take(i / width, component, value);
    }
    return;
  }
  count_elements(accessor.count);
  const auto require = [&](ByteView bytes, std::size_t count, std::size_t stride, std::size_t size) {
    if (count > 0 && (count - 1) * stride + size > bytes.size())
      fail(fmt::format("accessor {} reaches past the end of its buffer view", index));
    return bytes.data();
  };
  const auto take_element = [&](std::size_t element, const std::uint8_t* bytes) {
    for (int c = 0; c < components; ++c)
      take(element, c, component_at(bytes + c * component_bytes, accessor.componentType, accessor.normalized));
  };

  if (member(item(peek(root(), "accessors"), index), "bufferView").is_null()) {
    constexpr std::array<std::uint8_t, 64> kZeros{};
    begin(accessor.count);
    for (std::size_t i = 0; i < accessor.count; ++i) take_element(i, kZeros.data());
  } else {
    const ByteView stored = view(accessor.bufferView, accessor.byteOffset).bytes;
    const std::size_t stride = std::max(model_.bufferViews[accessor.bufferView].byteStride, element_bytes);
    const std::uint8_t* first = require(stored, accessor.count, stride, element_bytes);
    begin(accessor.count);
    for (std::size_t i = 0; i < accessor.count; ++i) take_element(i, first + i * stride);
  }
  if (!accessor.sparse.isSparse) return;
  const auto& sparse = accessor.sparse;
  const std::size_t count = std::min<std::size_t>(std::max(sparse.count, 0), accessor.count);
  const std::size_t place_bytes = size_of(sparse.indices.componentType);
  const std::uint8_t* places =
      require(view(sparse.indices.bufferView, sparse.indices.byteOffset).bytes, count, place_bytes, place_bytes);
  const std::uint8_t* values =
      require(view(sparse.values.bufferView, sparse.values.byteOffset).bytes, count, element_bytes, element_bytes);
  for (std::size_t i = 0; i < count; ++i) {
    const Index place = as_index(component_at(places + i * place_bytes, sparse.indices.componentType, false));
    if (place >= accessor.count) fail(fmt::format("accessor {} replaces an element that it does not have", index));
    take_element(place, values + i * element_bytes);
  }
}

std::vector<vec4> GltfFile::vectors(Value accessor, vec4 fill) {
  std::vector<vec4> values;
  for_each_component(
      accessor, 4, [&](std::size_t count) { values.assign(count, fill); },
      [&](std::size_t element, int component, double value) {
        values[element][component] = static_cast<float>(value);
      });
  return values;
}

std::vector<dmat4> GltfFile::matrices(Value accessor) {
  std::vector<dmat4> values;
  for_each_component(
      accessor, 16,
      [&](std::size_t count) {
        if (count > limits::kBones) fail(fmt::format("a skin has more than the limit of {} joints", limits::kBones));
        values.assign(count, dmat4(1));
      },
      [&](std::size_t element, int component, double value) {
        if (component % 4 < 3) values[element][component / 4][component % 4] = value;
      });
  return values;
}

std::vector<Index> GltfFile::indices(Value accessor) {
  std::vector<Index> values;
  for_each_component(
      accessor, 4, [&](std::size_t count) { values.resize(count); },
      [&](std::size_t element, int /*component*/, double value) { values[element] = as_index(value); });
  return values;
}

}  // namespace paddock::gltf
