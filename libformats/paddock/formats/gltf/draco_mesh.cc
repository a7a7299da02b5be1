#include "paddock/formats/gltf/draco_mesh.h"

#include <draco/compression/mesh/mesh_edgebreaker_decoder.h>
#include <draco/compression/mesh/mesh_sequential_decoder.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include "paddock/base/error.h"
#include "paddock/base/limits.h"

namespace paddock::gltf {
namespace {

draco::DecoderBuffer draco_buffer(ByteView bytes) {
  draco::DecoderBuffer buffer;
  buffer.Init(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  return buffer;
}

/// The decoder allocates by what the header says, so that is read first. Gives the faces, or a third of the vertices if
/// that is more.
std::size_t stated_size(ByteView packed, draco::DracoHeader& header) {
  draco::DecoderBuffer in = draco_buffer(packed);
  if (!draco::PointCloudDecoder::DecodeHeader(&in, &header).ok() || header.encoder_type != draco::TRIANGULAR_MESH)
    throw Error("it is no mesh");
  if (header.version_major != 2 || header.version_minor != 2)
    throw Error(
        fmt::format("version {}.{} is not supported; glTF asks for 2.2", header.version_major, header.version_minor));
  in.set_bitstream_version(draco::kDracoMeshBitstreamVersion);
  draco::GeometryMetadata metadata;
  bool is_whole =
      (header.flags & METADATA_FLAG_MASK) == 0 || draco::MetadataDecoder().DecodeGeometryMetadata(&in, &metadata);
  std::uint32_t faces = 0, vertices = 0;
  if (header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING) {
    is_whole = is_whole && draco::DecodeVarint(&faces, &in) && draco::DecodeVarint(&vertices, &in);
  } else {
    std::uint8_t traversal = 0;
    is_whole =
        is_whole && in.Decode(&traversal) && draco::DecodeVarint(&vertices, &in) && draco::DecodeVarint(&faces, &in);
  }
  if (!is_whole) throw Error("its header is damaged or cut short");
  return std::max(faces, vertices / 3);
}

/// The attributes are described after the faces, and this stops between that and their being made.
template <class Decoder>
class WithinLimits final : public Decoder {
 public:
  bool is_too_large = false;

 protected:
  bool DecodeAllAttributes() override {
    std::uint64_t bytes = 0;
    for (int i = 0; i < this->point_cloud()->num_attributes(); ++i) {
      // Each is decoded as integers of 32 bits first.
      const draco::PointAttribute& attribute = *this->point_cloud()->attribute(i);
      bytes +=
          std::uint64_t{this->point_cloud()->num_points()} * (attribute.byte_stride() + 4 * attribute.num_components());
    }
    is_too_large = bytes > 2 * limits::kDecodedBytes;
    return !is_too_large && Decoder::DecodeAllAttributes();
  }
};

template <class Decoder>
void decode_with(ByteView packed, draco::Mesh& mesh) {
  draco::DecoderBuffer in = draco_buffer(packed);
  const draco::DecoderOptions options;
  WithinLimits<Decoder> decoder;
  if (decoder.Decode(options, &in, &mesh).ok()) return;
  throw Error(decoder.is_too_large ? fmt::format("it is past the limit of {} MiB", limits::kDecodedBytes >> 20)
                                   : "it is damaged or cut short");
}

}  // namespace

DracoMesh::DracoMesh(ByteView packed, const std::function<void(std::size_t)>& check_size)
    : mesh_(std::make_unique<draco::Mesh>()) {
  draco::DracoHeader header{};
  check_size(stated_size(packed, header));
  if (header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING) {
    decode_with<draco::MeshSequentialDecoder>(packed, *mesh_);
  } else {
    decode_with<draco::MeshEdgebreakerDecoder>(packed, *mesh_);
  }
}

DracoMesh::~DracoMesh() = default;

std::size_t DracoMesh::vertex_count() const { return mesh_->num_points(); }

std::vector<double> DracoMesh::corners() const {
  std::vector<double> corners;
  corners.reserve(3 * std::size_t{mesh_->num_faces()});
  for (draco::FaceIndex face(0); face < mesh_->num_faces(); ++face) {
    for (const draco::PointIndex& corner : mesh_->face(face)) corners.push_back(corner.value());
  }
  return corners;
}

std::vector<double> DracoMesh::values_of(Index id, int& width) const {
  constexpr int kMostComponents = 4;
  const draco::PointAttribute* attribute = mesh_->GetAttributeByUniqueId(id);
  if (!attribute) throw Error(fmt::format("it has no attribute {}", id));
  width = std::clamp<int>(attribute->num_components(), 1, kMostComponents);
  // The accessor says whether they are normalised, so they are taken as they are stored.
  draco::GeometryAttribute as_stored = *attribute;  // NOLINT(cppcoreguidelines-slicing): the view of its buffer.
  as_stored.set_normalized(false);
  std::vector<double> values(vertex_count() * width);
  for (draco::PointIndex point(0); point < mesh_->num_points(); ++point) {
    const bool is_mapped = attribute->is_mapping_identity() || point.value() < attribute->indices_map_size();
    if (!is_mapped || attribute->mapped_index(point).value() >= attribute->size() ||
        !as_stored.ConvertValue(attribute->mapped_index(point), static_cast<std::int8_t>(width),
                                &values[std::size_t{point.value()} * width]))
      throw Error(fmt::format("its attribute {} is damaged", id));
  }
  return values;
}

}  // namespace paddock::gltf
