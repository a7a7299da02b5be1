// It makes the 3DS files of the tests and the demo. No command writes this format.
#include "paddock/formats/3ds/3ds.h"
#include "paddock/formats/3ds/chunk_ids.h"
#include "paddock/io/byte_writer.h"

namespace paddock::tds {
namespace {

class Writer {
 public:
  Bytes write(const Document& document) {
    chunk(kRoot, [&] {
      chunk(kVersion, [&] { out_.u32(3); });
      chunk(kEditor, [&] {
        for (const StoredMaterial& item : document.materials) chunk(kMaterial, [&] { material(item); });
        for (const StoredMesh& item : document.meshes) chunk(kObject, [&] { object(item); });
      });
      chunk(kKeyframer, [&] {
        for (const StoredNode& item : document.nodes) chunk(static_cast<std::uint16_t>(item.kind), [&] { node(item); });
      });
    });
    return out_.take();
  }

 private:
  void chunk(
      std::uint16_t id, const std::function<void()>& body = [] {}) {
    const std::size_t start = out_.size();
    out_.u16(id);
    out_.u32(0);
    body();
    out_.patch_u32(start + 2, out_.size() - start);
  }

  void name(const std::string& text) { out_.text({text.c_str(), text.size() + 1}); }
  void number(std::uint16_t id, float value) {
    chunk(id, [&] { out_.f32(value); });
  }

  template <class T>
  void list(const std::vector<T>& values) {
    out_.u16(values.size());
    out_.bytes(raw_bytes(values));
  }

  void map(std::uint16_t id, const Map& item) {
    if (item.file.empty()) return;
    chunk(id, [&] {
      number(kFraction, item.strength);
      chunk(kMapFile, [&] { name(item.file); });
      chunk(kMapFlags, [&] { out_.u16(item.flags); });
      number(kRepeatsU, item.repeats.x);
      number(kRepeatsV, item.repeats.y);
      number(kOffsetU, item.offset.x);
      number(kOffsetV, item.offset.y);
      number(kMapAngle, item.angle);
    });
  }

  void material(const StoredMaterial& item) {
    chunk(kMaterialName, [&] { name(item.name); });
    chunk(kDiffuse, [&] { chunk(kColorFloat, [&] { out_.f32x3(item.diffuse); }); });
    chunk(kTransparency, [&] { number(kFraction, item.transparency); });
    if (item.two_sided) chunk(kTwoSided);
    map(kDiffuseMap, item.diffuse_map);
    map(kOpacityMap, item.opacity_map);
  }

  void faces(const StoredMesh& item) {
    list(item.faces);
    for (const auto& group : item.faces_by_material) {
      chunk(kFaceMaterial, [&] {
        name(group.first);
        list(group.second);
      });
    }
    if (!item.smoothing.empty()) chunk(kSmoothing, [&] { out_.bytes(raw_bytes(item.smoothing)); });
  }

  void object(const StoredMesh& item) {
    name(item.name);
    if (item.hidden) chunk(kHidden);
    chunk(kMesh, [&] {
      chunk(kPoints, [&] { list(item.points); });
      if (!item.uvs.empty()) chunk(kUvs, [&] { list(item.uvs); });
      chunk(kMatrix, [&] { out_.bytes(raw_bytes(std::span(&item.matrix, 1))); });
      chunk(kFaces, [&] { faces(item); });
    });
  }

  void track(std::uint16_t id, const Track& keys) {
    chunk(id, [&] {
      out_.zeros(10);
      out_.u32(keys.size());
      for (const Key& key : keys) {
        out_.u32(key.frame);
        out_.u16(0);
        if (id == kRotationTrack) out_.f32(key.angle);
        out_.f32x3(key.value);
      }
    });
  }

  void node(const StoredNode& item) {
    chunk(kNodeId, [&] { out_.u16(item.id); });
    chunk(kNodeHeader, [&] {
      name(item.name);
      out_.u32(0);
      out_.u16(item.parent);
    });
    if (!item.instance.empty()) chunk(kInstanceName, [&] { name(item.instance); });
    chunk(kPivot, [&] { out_.f32x3(item.pivot); });
    track(kPositionTrack, item.position);
    track(kRotationTrack, item.rotation);
    track(kScaleTrack, item.scale);
  }

  ByteWriter out_;
};

}  // namespace

Bytes write(const Document& document) { return Writer().write(document); }

}  // namespace paddock::tds
