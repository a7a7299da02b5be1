#include "paddock/formats/gltf/gltf_file.h"

#include <algorithm>

#include "paddock/formats/gltf_names/json_size.h"
#include "paddock/io/cursor.h"

namespace paddock::gltf {
namespace {

/// What the add-on for Blender keeps in a scene for itself.
bool is_key_of_addon(std::string_view key) {
  constexpr std::array kKeys{"paddock_game", "paddock_mod", "paddock_twin", "paddock_scene", "paddock_entry"};
  return std::ranges::count(kKeys, key) > 0;
}

constexpr std::uint64_t kGlbHeaderBytes = 12;
constexpr std::uint64_t kChunkHeaderBytes = 8;

bool is_binary(const Source& source) { return starts_with(source.read_up_to(0, 4), "glTF"); }

/// The first chunk of `type`; empty if there is none.
Bytes read_chunk(const Source& source, std::string_view type) {
  const Bytes head = source.read(0, kGlbHeaderBytes, "the header");
  Cursor header(source.name(), ByteView(head).subspan(4), 4);
  if (const std::uint32_t version = header.u32("the version"); version != 2)
    throw FormatError(source.name(), 4, fmt::format("glTF version {} is not supported; 2 is", version));
  std::uint64_t length = header.u32("the length");
  // Godot counts the header of a second chunk even where it writes none.
  if (length == source.size() + kChunkHeaderBytes) length = source.size();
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

/// tinygltf refuses an integer that is written as 2.0, or takes it for none.
void write_integers_plainly(Json& json) {
  if (json.is_structured()) {
    for (Json& part : json) write_integers_plainly(part);
  } else if (const std::optional<std::int32_t> whole = integer_of(json)) {
    json = *whole;
  }
}

/// An editor writes its own name as the generator, so an export that it has saved is told by what is left of it.
Origin origin_of(const Json& json) {
  if (has_own_mark(json)) return Origin::own;
  const auto has_settings = [](Value holder) {
    const Value extras = member(holder, "extras");
    return member(extras, "rules").is_string() && !member(extras, "source_axes").is_null();
  };
  const auto has_own_extras = [&](Value node) {
    const Value extras = member(node, "extras");
    return has_settings(node) ||
           (is_own_role(text_of(member(extras, extra::kRole))) && member(extras, extra::kSourceName).is_string());
  };
  const std::vector<Value> nodes = items(member(json, "nodes"));
  if (std::ranges::any_of(items(member(json, "scenes")), has_settings) || std::ranges::any_of(nodes, has_own_extras))
    return Origin::extras_of_an_export;
  const auto names_the_rules = [](Value node) { return text_of(member(node, "name")).starts_with("rules [\""); };
  return std::ranges::any_of(nodes, names_the_rules) ? Origin::names_of_an_export : Origin::foreign;
}

/// Even in an export, a user may have given new things properties that are named like Paddock's.
bool are_own_extras(Value holder, extra::Holder kind) {
  const Value extras = peek(holder, "extras");
  if (kind == extra::Holder::node) {
    const std::string role = text_of(member(extras, extra::kRole));
    const auto has = [&](const char* key) { return !member(extras, key).is_null(); };
    if (is_own_role(role) && (has(extra::kSourceName) || has(extra::kCollision) || has(extra::kSections))) return true;
    // Those that have nothing more to be known by have no mesh.
    const std::array bare_roles{node_role::kVisual, node_role::kRoute,   node_role::kRoutePoint,
                                node_role::kMarker, node_role::kSetting, node_role::kRailPoint};
    return peek(holder, "mesh").is_null() && (has(extra::kRole) ? std::ranges::count(bare_roles, role) > 0
                                                                : is_own_group(text_of(member(extras, extra::kGroup))));
  }
  if (kind == extra::Holder::material) return member(extras, extra::kMaterialClass).is_string();
  return kind == extra::Holder::scene ? member(extras, "rules").is_string() : kind == extra::Holder::animation;
}

}  // namespace

Json read_json(const Source& source) {
  const bool binary = is_binary(source);
  const Bytes bytes = binary ? read_chunk(source, "JSON") : source.read_all();
  // glTF is UTF-8. Exporters that forget this do so in names, which are no reason to refuse a model.
  const std::string text = decode_ascii_of(bytes);
  const std::uint64_t start = binary ? kGlbHeaderBytes + kChunkHeaderBytes : 0;
  if (const std::optional<JsonExcess> excess = find_json_excess(text))
    throw FormatError(source.name(), start + excess->offset, excess->cause);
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
  check_version();
  check_required_extensions();
  origin_ = origin_of(json_);
  parse_tables();
  read_buffers(*source);
}

bool has_own_mark(const Json& json) {
  const std::vector<std::string> words = split(text_of(member(member(json, "asset"), "generator")), ' ');
  return words[0] == kOwnMark && (words.size() == 1 || words[1].find_first_of("0123456789") == 0);
}

void GltfFile::check_version() const {
  const Value asset = member(root(), "asset");
  const std::string version = text_of(member(asset, "version")), least = text_of(member(asset, "minVersion"));
  member(asset, "generator");
  if (version.empty()) fail("it is not glTF: it has no asset version");
  if (!version.starts_with("2.")) fail(fmt::format("glTF version {} is not supported; 2.0 is", version));
  if (parse_number(least).value_or(0) > 2)
    fail(fmt::format("it needs a reader of glTF {}, and Paddock reads 2.0", least));
}

void GltfFile::check_required_extensions() {
  // Those that are read, and those without which the geometry is still right. What they would add is warned of.
  static const std::vector<Glob> kBearable{Glob("KHR_draco_mesh_compression"),
                                           Glob("???_meshopt_compression"),
                                           Glob("KHR_mesh_quantization"),
                                           Glob("EXT_mesh_gpu_instancing"),
                                           Glob("KHR_animation_pointer"),
                                           Glob("KHR_node_*"),
                                           Glob("OMI_*"),
                                           Glob("*_materials_*"),
                                           Glob("*_texture_*"),
                                           Glob("*_lights_*"),
                                           Glob("*_techniques_*"),
                                           Glob("KHR_blend"),
                                           Glob("KHR_xmp*"),
                                           Glob("GODOT_single_root")};
  std::vector<std::string> unread;
  for (const Value required : items(member(root(), "extensionsRequired"))) {
    const std::string name = text_of(required);
    if (std::ranges::none_of(kBearable, [&](const Glob& glob) { return glob.matches(name); })) unread.push_back(name);
  }
  if (!unread.empty())
    fail(fmt::format("it requires {}, which Paddock does not read; export it again without", join(unread, " and ")));
}

Value GltfFile::at(std::string_view table, std::int64_t index, std::string_view what) const {
  const Value found = index < 0 ? Value() : raw(table, index);
  if (!found.is_object()) fail(fmt::format("it has no {} {}", what, index));
  return found;
}

SplitExtras GltfFile::extras_of(Value holder, extra::Holder kind) {
  if (!peek(holder, "extras").is_object()) return {};
  const Value extras = member(holder, "extras").take_whole();
  const bool are_own = origin_ >= Origin::extras_of_an_export && are_own_extras(holder, kind);
  if (are_own && kind == extra::Holder::node && member(extras, extra::kRole).is_null()) return {extras};
  Json foreign = Json::object();
  for (const auto& [key, value] : extras.json().items()) {
    // Those of Paddock's add-on for Blender hold paths of the user's machine.
    const bool is_the_addons = kind == extra::Holder::scene && is_key_of_addon(key);
    if (!(are_own && extra::is_own_key(kind, key)) && !is_the_addons) foreign[key] = value;
  }
  if (const Value displaced = member(extras, extra::kForeign); are_own && displaced.is_object())
    foreign.update(displaced.json());
  SplitExtras split{are_own ? extras : Value(), foreign.empty() ? Extras() : foreign.dump()};
  count_text(split.foreign, attributes_of(member(split.own, extra::kAttributes)));
  count_text(text_of(member(split.own, extra::kSourceName)));
  count_elements(extras.json().size());
  return split;
}

void GltfFile::count_text(std::string_view text, const Attributes& attributes) {
  text_bytes_ += text.size();
  for (const auto& pair : attributes) text_bytes_ += sizeof pair + pair.first.size() + pair.second.size();
  if (text_bytes_ > limits::kSceneText)
    fail(
        fmt::format("its names and extras, with their copies, are past the limit of {} MiB", limits::kSceneText >> 20));
}

void GltfFile::count_buffer(std::size_t size) {
  if ((buffer_bytes_ += size) > 4 * limits::kDecodedBytes) fail("its buffers are past the limit of 1 GiB");
}

// tinygltf takes only text, follows any URI that it is shown, and refuses some valid files. So it is not given the
// file, but the tables that it is to read.
void GltfFile::parse_tables() {
  Json tables{{"asset", {{"version", "2.0"}}}};
  for (const auto& [name, most] : {std::pair("accessors", 10 * limits::kNodes),
                                   {"bufferViews", 10 * limits::kNodes},
                                   {"nodes", 2 * limits::kNodes},
                                   {"scenes", limits::kNodes},
                                   {"scene", 1}}) {
    const Json& table = member(root(), name).json();
    if (table.is_null()) continue;
    if (table.size() > most) fail(fmt::format("it has more than the limit of {} {}", most, name));
    for (Json& entry : tables[name] = table) {
      if (!entry.is_object()) continue;
      entry.erase("extras");
      entry.erase("extensions");
      // tinygltf refuses indices that are only sparse.
      if (std::string_view(name) == "accessors") entry.emplace("bufferView", 0);
    }
  }
  write_integers_plainly(tables);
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
  for (const Value buffer : items(member(root(), "buffers").take_whole())) {
    // The compressed views hold the same, so the file of such a buffer is often not shipped.
    const bool is_spare = flag_of(member(extension_in(buffer, "EXT_meshopt_compression"), "fallback"));
    const std::string uri = is_spare ? "" : text_of(member(buffer, "uri"));
    const File* file = uri.empty() || is_inline(uri) ? nullptr : importer_.find("uri", uri);
    if (!file && !uri.empty() && !is_inline(uri))
      fail(fmt::format("its buffer \"{}\" is not in the input's folder", uri));
    const bool is_chunk = uri.empty() && !is_spare && buffers_.empty() && is_binary(source);
    buffers_.push_back(std::make_shared<Bytes>(file          ? file->read()
                                               : is_chunk    ? read_chunk(source, "BIN")
                                               : uri.empty() ? Bytes()
                                                             : inline_data(uri)));
    count_buffer(buffers_.back()->size());
  }
}

void GltfFile::count_elements(std::size_t count) {
  constexpr std::size_t kMostElements = 8 * limits::kVertices;
  if (count > 3 * limits::kTriangles || (elements_read_ += count) > kMostElements)
    fail(fmt::format("it is past the limit of {} triangles or {} vertices", limits::kTriangles, limits::kVertices));
}

std::optional<ImageJob> GltfFile::image_job(Index index) {
  const auto [known, is_new] = image_jobs_.try_emplace(index);
  if (is_new) known->second = make_image_job(index);
  if (known->second) count_text(known->second->name);
  return known->second;
}

std::optional<ImageJob> GltfFile::make_image_job(Index index) {
  const Value image = raw("images", index);
  const std::string uri = text_of(member(image, "uri"));
  // A picture is told by its content.
  member(image, "mimeType");
  if (!uri.empty() && !is_inline(uri)) {
    const File* file = importer_.find("uri", uri);
    return file ? std::optional(Importer::image_job(*file)) : std::nullopt;
  }
  if (!image.is_object()) fail(fmt::format("it has no image {}", index));
  const std::string label = fmt::format("{}, image {}", importer_.file().label(), index);
  const std::string name = text_of(member(image, "name"));
  // The importer makes its images after this object has gone.
  Slice slice = uri.empty() ? view(index_of(member(image, "bufferView")), 0) : Slice();
  if (!uri.empty()) {
    count_buffer(uri.size());
    slice.owner = std::make_shared<Bytes>(inline_data(uri));
    slice.bytes = *slice.owner;
  }
  return ImageJob{fmt::format("{}#{}", label, importer_.file().index),
                  name.empty() ? fmt::format("image{}", index) : name,
                  [slice, label] { return read_picture(to_bytes(slice.bytes), label); }};
}

}  // namespace paddock::gltf
