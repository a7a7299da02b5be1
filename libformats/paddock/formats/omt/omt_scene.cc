#include "paddock/formats/omt/omt_scene.h"

#include <tuple>

#include <algorithm>
#include "paddock/formats/omt/canvas.h"
#include "paddock/formats/omt/database.h"
#include "paddock/formats/omt/omt_motion.h"
#include "paddock/formats/omt/shape.h"
#include "paddock/images/image_file.h"
#include "paddock/import/importer.h"
#include "paddock/io/encoding.h"
#include "paddock/passes/repair.h"

namespace paddock::omt {
namespace {

/// The space is left-handed. With z negated, the corners' order is right as it is.
vec3 to_scene_axes(vec3 v) { return {v.x, v.y, 0 - v.z}; }

Rgba to_bytes(vec4 color) {
  Rgba bytes{};
  for (int c = 0; c < 4; ++c) bytes[c] = static_cast<std::uint8_t>(std::lround(saturate(color[c]) * 255));
  return bytes;
}

/// A primitive that is being filled, with equal corners shared.
class PrimitiveBuilder {
 public:
  void add(const Shape& shape, const Polygon& polygon, const StoredMaterial& material) {
    for (std::size_t i = 2; i < polygon.corners.size(); ++i) {
      const std::array corners{polygon.corners[0], polygon.corners[i - 1], polygon.corners[i]};
      primitive.faces.push_back({vertex(shape, corners[0], material), vertex(shape, corners[1], material),
                                 vertex(shape, corners[2], material)});
    }
  }

  void add_morph(const MorphFrame& frame) {
    Morph& morph = primitive.morphs.emplace_back();
    for (std::size_t i = 0; i < sources_.size(); ++i) {
      morph.positions.push_back(to_scene_axes(frame.vertices[sources_[i].vertex]) - primitive.positions[i]);
      if (primitive.normals.empty() || frame.normals.empty()) continue;
      const vec3 own = normalize_or(primitive.normals[i], kUp);
      const std::size_t normal = sources_[i].normal;
      morph.normals.push_back(
          normal < frame.normals.size() ? normalize_or(to_scene_axes(frame.normals[normal]), own) - own : vec3(0));
    }
  }

  Primitive primitive;

 private:
  Index vertex(const Shape& shape, const Corner& corner, const StoredMaterial& material) {
    if (corner.vertex >= shape.vertices.size()) return kNoIndex;
    const bool colored = material.light_mode == kVertexColours;
    // glTF shades flat where there are no normals.
    const bool with_normal = material.light_mode == kLit && material.smooth;
    const auto [known, is_new] =
        vertices_.try_emplace({corner.vertex, with_normal ? corner.normal : 0, colored ? corner.color : 0,
                               std::bit_cast<std::uint64_t>(corner.uv)},
                              primitive.positions.size());
    if (!is_new) return known->second;
    primitive.positions.push_back(to_scene_axes(shape.vertices[corner.vertex]));
    primitive.uvs.push_back(corner.uv);
    sources_.push_back(corner);
    if (with_normal)
      primitive.normals.push_back(corner.normal < shape.normals.size() ? to_scene_axes(shape.normals[corner.normal])
                                                                       : vec3(0));
    if (colored)
      primitive.colors.push_back(to_bytes(corner.color < shape.colors.size() ? shape.colors[corner.color] : vec4(1)));
    return known->second;
  }

  std::map<std::tuple<std::uint32_t, std::uint32_t, std::uint32_t, std::uint64_t>, Index> vertices_;
  std::vector<Corner> sources_;  ///< Of each vertex.
};

class SceneBuilder {
 public:
  SceneBuilder(Importer& importer, std::shared_ptr<const Database> database)
      : importer_(importer),
        scene_(importer.scene()),
        database_(std::move(database)),
        canvases_(database_->by_id(kCanvasType)),
        material_chunks_(database_->by_id(kMaterialType)) {
    for (const auto& [id, index] : canvases_) canvases_by_name_[fold_case(database_->chunks()[index].name)] = index;
    for (const auto& [id, index] : database_->by_id(kMorphType))
      morphs_by_name_[database_->chunks()[index].name] = index;
  }

  void build() {
    scene_.to_source[2][2] = -1;
    scene_.rule_set = kModelRules;
    for (const auto& [id, index] : database_->by_id(kShapeType)) {
      if (!importer_.part().empty() && importer_.part() != std::to_string(id)) continue;
      importer_.read_companion([&, index = index] { add_shape(index); });
      if (decoded_bytes_ > limits::kDecodedBytes) {
        throw Error(importer_.file().label(),
                    fmt::format("its shapes are past the limit of {} MiB", limits::kDecodedBytes >> 20));
      }
    }
  }

 private:
  const StoredMaterial& stored_material(std::optional<std::int32_t> id) {
    const auto [known, is_new] = stored_materials_.try_emplace(id);
    if (is_new && id) {
      const std::size_t index = material_chunks_.at(*id);
      importer_.read_companion([&, &material = known->second] {
        material = read_material(database_->read(index), database_->label(index));
      });
    }
    return known->second;
  }

  ImageJob canvas_job(std::size_t place) const {
    const Chunk& chunk = database_->chunks()[place];
    return {fmt::format("{}#{}#{}", importer_.file().label(), importer_.file().index, chunk.id),
            chunk.name.empty() ? std::to_string(chunk.id) : chunk.name, [database = database_, place] {
              Pixels pixels = read_canvas(database->read(place), database->label(place));
              bleed_colours(pixels);
              return Picture{std::move(pixels)};
            }};
  }

  /// The frames after a canvas "a-0water" are "a-1water", "a-2water" and so on.
  void add_frames(Index index, const StoredMaterial& stored) {
    std::string name = fold_case(scene_.materials[index].texture);
    if (!name.starts_with("a-") || name.size() < 3) return;
    for (name[2] = '1'; name[2] <= '9' && canvases_by_name_.contains(name); ++name[2])
      importer_.add_frame(index, canvas_job(canvases_by_name_[name]));
    add_flip_book(scene_, index, stored);
  }

  void add_texture(Index index, std::int32_t canvas, const StoredMaterial& stored) {
    Material& material = scene_.materials[index];
    const auto chunk = canvases_.find(canvas);
    if (chunk == canvases_.end())
      return scene_.warnings.add("materials link to a canvas that is not there; left plain", material.name);
    const std::string& name = database_->chunks()[chunk->second].name;
    material.texture = name.empty() ? std::to_string(canvas) : name;
    material.texture_id = canvas;
    importer_.set_texture(index, canvas_job(chunk->second), /*alpha_from_image=*/true);
    add_frames(index, stored);
  }

  /// Two-sidedness belongs to a polygon here and to a material in the Scene, so one material may become two.
  Index material_for(std::optional<std::int32_t> id, bool two_sided) {
    const auto [known, is_new] = materials_.try_emplace({id, two_sided}, scene_.materials.size());
    if (!is_new) return known->second;
    const StoredMaterial& stored = stored_material(id);
    const bool shows_colour = stored.light_mode != kVertexColours && !(stored.canvas && stored.texture_replaces_colour);
    Material material{
        .name = id ? database_->chunks()[material_chunks_.at(*id)].name : "",
        .id = id,
        .absent = !id,
        .color = {shows_colour ? saturate(srgb_to_linear(vec3(stored.diffuse))) : vec3(1), saturate(stored.diffuse.a)},
        .emissive = stored.light_mode == kLit ? saturate(srgb_to_linear(stored.emission)) : vec3(0),
        .alpha_mode = stored.blended || stored.diffuse.a < 1 ? AlphaMode::blend : AlphaMode::opaque,
        .additive = stored.additive,
        .double_sided = two_sided,
        .unlit = stored.light_mode != kLit};
    if (stored.clamped) material.wrap_u = material.wrap_v = Wrap::clamp;
    if (stored.no_collision) material.attributes = {{"no_collision", "true"}};
    scene_.materials.push_back(std::move(material));
    if (stored.canvas) add_texture(known->second, *stored.canvas, stored);
    return known->second;
  }

  /// A morph has no link to its shape, but the same name. None if it does not fit.
  std::vector<MorphSequence> morph_of(const std::string& name, const Shape& shape, std::size_t vertices) {
    const auto chunk = morphs_by_name_.find(name);
    std::vector<MorphSequence> sequences;
    if (chunk == morphs_by_name_.end()) return sequences;
    decoded_bytes_ += database_->entries()[chunk->second].size;
    importer_.read_companion(
        [&] { sequences = read_morph(database_->read(chunk->second), database_->label(chunk->second)); });
    std::size_t frames = 0;
    bool fits = true;
    for (const MorphSequence& sequence : sequences) {
      frames += sequence.size();
      fits = fits && std::ranges::all_of(sequence, [&](const MorphFrame& frame) {
               return frame.vertices.size() == shape.vertices.size();
             });
      if (std::ranges::any_of(sequence, &MorphFrame::has_colors))
        scene_.warnings.add("morphs of vertex colours are left out", name);
    }
    if (fits && frames <= limits::kMorphs && (morphed_vertices_ += frames * vertices) <= limits::kVertices)
      return sequences;
    scene_.warnings.add("morphs that do not fit their mesh, or are too many, are left out", name);
    return {};
  }

  void add_shape(std::size_t index) {
    const Chunk& chunk = database_->chunks()[index];
    decoded_bytes_ += database_->entries()[index].size;
    const Shape shape = read_shape(database_->read(index), database_->label(index));
    if (shape.has_extra_passes) scene_.warnings.add(Omission::extra_texture_passes, chunk.name);
    std::map<std::pair<Index, bool>, PrimitiveBuilder> parts;
    for (const Polygon& polygon : shape.polygons) {
      std::optional<std::int32_t> id = polygon.material;
      if (id && !material_chunks_.contains(*id)) {
        scene_.warnings.add("faces link to a material that is not there, and count as having none", chunk.name);
        id.reset();
      }
      parts[{material_for(id, polygon.two_sided), polygon.hidden || !id}].add(shape, polygon, stored_material(id));
    }
    std::size_t vertices = 0;
    for (const auto& [key, part] : parts) vertices += part.primitive.positions.size();
    const std::vector<MorphSequence> sequences = morph_of(chunk.name, shape, vertices);
    Mesh mesh{chunk.name};
    for (auto& [key, part] : parts) {
      for (const MorphSequence& sequence : sequences) {
        for (const MorphFrame& frame : sequence) part.add_morph(frame);
      }
      mesh.weights.resize(part.primitive.morphs.size());
      std::tie(part.primitive.material, part.primitive.hidden) = key;
      repair(part.primitive, chunk.name, scene_.warnings);
      if (!part.primitive.faces.empty()) mesh.primitives.push_back(std::move(part.primitive));
    }
    scene_.nodes.push_back({.name = chunk.name,
                            .mesh = mesh.primitives.empty() ? kNoIndex : append(scene_.meshes, std::move(mesh)),
                            .attributes = {{"shape_id", std::to_string(chunk.id)}}});
    if (scene_.nodes.back().mesh != kNoIndex) add_morph_animations(scene_, scene_.nodes.back().mesh, sequences);
  }

  Importer& importer_;
  Scene& scene_;
  std::shared_ptr<const Database> database_;
  std::map<std::int32_t, std::size_t> canvases_;
  std::map<std::int32_t, std::size_t> material_chunks_;
  std::map<std::optional<std::int32_t>, StoredMaterial> stored_materials_;
  std::map<std::pair<std::optional<std::int32_t>, bool>, Index> materials_;
  std::map<std::string, std::size_t> canvases_by_name_, morphs_by_name_;
  std::uint64_t decoded_bytes_ = 0;
  std::size_t morphed_vertices_ = 0;
};

}  // namespace

std::shared_ptr<const Database> open_database(const SourcePtr& source, const ReadOptions& options) {
  return std::make_shared<Database>(source, options.code_page(kLatin1CodePage));
}

void import_shapes(Importer& importer, std::shared_ptr<const Database> database) {
  SceneBuilder(importer, std::move(database)).build();
}

}  // namespace paddock::omt
