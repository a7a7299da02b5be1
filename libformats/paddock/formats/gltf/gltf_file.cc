#include "paddock/formats/gltf/gltf_file.h"

#include <algorithm>

#include "paddock/io/cursor.h"

namespace paddock::gltf {
namespace {

constexpr std::uint64_t kGlbHeaderBytes = 12;
constexpr std::uint64_t kChunkHeaderBytes = 8;

bool is_binary(const Source& source) { return starts_with(source.read_up_to(0, 4), "glTF"); }

/// The first chunk of `type`; empty if there is none.
Bytes read_chunk(const Source& source, std::string_view type) {
  const Bytes head = source.read(0, kGlbHeaderBytes, "the header");
  Cursor header(source.name(), ByteView(head).subspan(4), 4);
  if (const std::uint32_t version = header.u32("the version"); version != 2)
    throw FormatError(source.name(), 4, fmt::format("glTF version {} is not supported; 2 is", version));
  const std::uint32_t length = header.u32("the length");
  source.check_inside(0, length, "the GLB");
  constexpr int kMostChunks = 16;
  std::uint64_t offset = kGlbHeaderBytes;
  for (int chunk = 0; chunk < kMostChunks && offset + kChunkHeaderBytes <= length; ++chunk) {
    const Bytes start = source.read(offset, kChunkHeaderBytes, "a chunk's header");
    const std::uint32_t size = Cursor({}, start).u32("size");
    if (as_text(start).substr(4).starts_with(type)) return source.read(offset + kChunkHeaderBytes, size, "a chunk");
    offset += kChunkHeaderBytes + size;
  }
  return {};
}

bool is_inline(std::string_view uri) { return uri.starts_with("data:"); }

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

}  // namespace

Json read_json(const Source& source) {
  const bool binary = is_binary(source);
  const Bytes bytes = binary ? read_chunk(source, "JSON") : source.read_all();
  // glTF is UTF-8. Exporters that forget this do so in names, which are no reason to refuse a model.
  const std::string text = decode_ascii_of(bytes);
  const std::uint64_t start = binary ? kGlbHeaderBytes + kChunkHeaderBytes : 0;
  // The parser itself does not recurse, but copying and printing its result do.
  std::size_t depth = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (in_string && text[i] == '\\') {
      ++i;
    } else if (text[i] == '"') {
      in_string = !in_string;
    } else if (!in_string && (text[i] == '[' || text[i] == '{') && ++depth > limits::kNesting) {
      throw FormatError(source.name(), start + i,
                        fmt::format("its JSON is nested past the limit of {}", limits::kNesting));
    } else if (!in_string && (text[i] == ']' || text[i] == '}') && depth > 0) {
      --depth;
    }
  }
  try {
    return Json::parse(text);
  } catch (const Json::parse_error& error) {
    throw FormatError(source.name(), start + error.byte - 1, "its JSON is malformed or cut short");
  } catch (const Json::exception&) {
    throw FormatError(source.name(), start, "its JSON has a number that is out of range");
  }
}

Found locate_uri(const File& model, std::string_view uri) {
  std::string path = percent_decoded(uri);
  std::ranges::replace(path, '\\', '/');
  Found refused{.warnings = {fmt::format("\"{}\" lies outside the input's folder, and is not read", uri)}};
  if (path.starts_with('/') || path.find(':') != std::string::npos) return refused;
  const std::vector<std::string> parts = split(path, '/');
  const Folder* folder = model.folder;
  int depth = 0;
  for (const std::string& part : std::span(parts).first(parts.size() - 1)) {
    if (part.empty() || part == ".") continue;
    depth += part == ".." ? -1 : 1;
    folder = part == ".." ? folder->parent() : folder->find_folder(part);
    if (depth < 0 && !(folder && folder->lies_in_an_input())) return refused;
    if (!folder) return {};
  }
  return {folder->find_file(parts.back())};
}

GltfFile::GltfFile(Importer& importer) : importer_(importer) {
  const SourcePtr source = importer.file().open();
  json_ = read_json(*source);
  if (const std::string version = text_of(member(member(json_, "asset"), "version")); !version.starts_with("2."))
    fail(version.empty() ? "it is not glTF: it has no asset version"
                         : fmt::format("glTF version {} is not supported; 2.0 is", version));
  check_extensions();
  parse_tables();
  read_buffers(*source);
}

bool has_own_mark(const Json& json) {
  return text_of(member(member(json, "asset"), "generator")).starts_with(kOwnMark);
}

void GltfFile::check_extensions() {
  constexpr std::array<std::string_view, 8> kRead{
      "KHR_animation_pointer", "KHR_lights_punctual",   "KHR_materials_emissive_strength",
      "KHR_materials_unlit",   "KHR_mesh_quantization", "KHR_texture_transform",
      "OMI_physics_body",      "OMI_physics_shape"};
  const auto unread = [&](std::string_view list) {
    std::vector<std::string> names;
    for (const Json& name : items(member(json_, list))) {
      if (std::ranges::count(kRead, text_of(name)) == 0) names.push_back(text_of(name));
    }
    return names;
  };
  if (const std::vector<std::string> names = unread("extensionsRequired"); !names.empty())
    fail(fmt::format("it requires {}, which Paddock does not read; export it again without", join(names, " and ")));
  for (const std::string& name : unread("extensionsUsed"))
    importer_.warnings().add("extensions that are not read", name);
}

// tinygltf takes only text, follows any URI that it is shown, and refuses some valid files. So it is not given the
// file, but the tables that it is to read.
void GltfFile::parse_tables() {
  Json tables{{"asset", {{"version", "2.0"}}}};
  for (const char* name : {"accessors", "bufferViews", "cameras", "materials", "meshes", "nodes", "samplers", "scene",
                           "scenes", "textures"}) {
    const Json& table = member(json_, name);
    if (table.is_null()) continue;
    if (table.size() > limits::kNodes * 10)
      fail(fmt::format("it has more than the limit of {} {}", limits::kNodes * 10, name));
    for (Json& entry : tables[name] = table) {
      if (!entry.is_object()) continue;
      entry.erase("extras");
      entry.erase("extensions");
      // tinygltf refuses indices that are only sparse.
      if (std::string_view(name) == "accessors") entry.emplace("bufferView", 0);
    }
  }
  const std::string text = tables.dump();
  std::string problem;
  std::string warning;
  if (!tinygltf::TinyGLTF().LoadASCIIFromString(&model_, &problem, &warning, text.data(),
                                                static_cast<unsigned>(text.size()), "", tinygltf::NO_REQUIRE))
    fail(fmt::format("not valid glTF: {}", trim(problem.substr(0, problem.find('\n')))));
}

Bytes GltfFile::inline_data(const std::string& uri) const {
  constexpr std::string_view kEncoding = ";base64,";
  const std::size_t start = uri.find(kEncoding);
  Bytes bytes;
  std::string type;
  // tinygltf knows only a few media types, and the type does not matter here.
  if (start == std::string::npos ||
      !tinygltf::DecodeDataURI(&bytes, type, "data:application/octet-stream" + uri.substr(start), 0, false))
    fail("a data URI is empty or not in base64");
  return bytes;
}

void GltfFile::read_buffers(const Source& source) {
  std::size_t total = 0;
  for (const Json& buffer : items(member(json_, "buffers"))) {
    const std::string uri = text_of(member(buffer, "uri"));
    const File* file = uri.empty() || is_inline(uri) ? nullptr : importer_.find("uri", uri);
    if (!file && !uri.empty() && !is_inline(uri))
      fail(fmt::format("its buffer \"{}\" is not in the input's folder", uri));
    const bool is_chunk = uri.empty() && buffers_.empty() && is_binary(source);
    buffers_.push_back(std::make_shared<Bytes>(file          ? file->read()
                                               : is_chunk    ? read_chunk(source, "BIN")
                                               : uri.empty() ? Bytes()
                                                             : inline_data(uri)));
    if ((total += buffers_.back()->size()) > 4 * limits::kDecodedBytes) fail("its buffers are past the limit of 1 GiB");
  }
}

ByteView GltfFile::view(std::int64_t index, std::size_t offset) const {
  const tinygltf::BufferView& view = at(model_.bufferViews, index, "buffer view");
  const Bytes& buffer = *at(buffers_, view.buffer, "buffer");
  if (view.byteOffset > buffer.size() || view.byteLength > buffer.size() - view.byteOffset || offset > view.byteLength)
    fail(fmt::format("buffer view {} reaches past the end of its buffer, which has {} bytes", index, buffer.size()));
  return ByteView(buffer).subspan(view.byteOffset + offset, view.byteLength - offset);
}

void GltfFile::count_elements(std::size_t count) {
  constexpr std::size_t kMostElements = 8 * limits::kVertices;
  if (count > 3 * limits::kTriangles || (elements_read_ += count) > kMostElements)
    fail(fmt::format("it is past the limit of {} triangles or {} vertices", limits::kTriangles, limits::kVertices));
}

void GltfFile::for_each_component(int index, int most_components, const std::function<void(std::size_t)>& begin,
                                  const std::function<void(std::size_t, int, double)>& take) {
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

  if (member(raw("accessors", index), "bufferView").is_null()) {
    constexpr std::array<std::uint8_t, 64> kZeros{};
    begin(accessor.count);
    for (std::size_t i = 0; i < accessor.count; ++i) take_element(i, kZeros.data());
  } else {
    const ByteView stored = view(accessor.bufferView, accessor.byteOffset);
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
      require(view(sparse.indices.bufferView, sparse.indices.byteOffset), count, place_bytes, place_bytes);
  const std::uint8_t* values =
      require(view(sparse.values.bufferView, sparse.values.byteOffset), count, element_bytes, element_bytes);
  for (std::size_t i = 0; i < count; ++i) {
    const Index place = as_index(component_at(places + i * place_bytes, sparse.indices.componentType, false));
    if (place >= accessor.count) fail(fmt::format("accessor {} replaces an element that it does not have", index));
    take_element(place, values + i * element_bytes);
  }
}

std::vector<vec4> GltfFile::vectors(int accessor, vec4 fill) {
  std::vector<vec4> values;
  for_each_component(
      accessor, 4, [&](std::size_t count) { values.assign(count, fill); },
      [&](std::size_t element, int component, double value) {
        values[element][component] = static_cast<float>(value);
      });
  return values;
}

std::vector<dmat4> GltfFile::matrices(int accessor) {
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

std::vector<Index> GltfFile::indices(int accessor) {
  std::vector<Index> values;
  for_each_component(
      accessor, 4, [&](std::size_t count) { values.resize(count); },
      [&](std::size_t element, int /*component*/, double value) { values[element] = as_index(value); });
  return values;
}

std::optional<ImageJob> GltfFile::image_job(Index index) {
  const Json& image = raw("images", index);
  const std::string uri = text_of(member(image, "uri"));
  if (!uri.empty() && !is_inline(uri)) {
    const File* file = importer_.find("uri", uri);
    return file ? std::optional(Importer::image_job(*file)) : std::nullopt;
  }
  if (!image.is_object()) fail(fmt::format("it has no image {}", index));
  const std::string label = fmt::format("{}, image {}", importer_.file().label(), index);
  const std::string name = text_of(member(image, "name"));
  // The importer makes its images after this object has gone.
  std::shared_ptr<const Bytes> owner = uri.empty() ? nullptr : std::make_shared<Bytes>(inline_data(uri));
  const ByteView bytes = owner ? ByteView(*owner) : view(index_of(member(image, "bufferView")), 0);
  if (!owner) owner = buffers_[model_.bufferViews[index_of(member(image, "bufferView"))].buffer];
  return ImageJob{fmt::format("{}#{}", label, importer_.file().index),
                  name.empty() ? fmt::format("image{}", index) : name,
                  [owner, bytes, label] { return read_picture(to_bytes(bytes), label); }};
}

}  // namespace paddock::gltf
