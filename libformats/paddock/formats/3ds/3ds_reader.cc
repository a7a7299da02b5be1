#include <algorithm>
#include <set>

#include "paddock/formats/3ds/3ds.h"
#include "paddock/formats/3ds/chunk_ids.h"
#include "paddock/io/cursor.h"

namespace paddock::tds {
namespace {

constexpr std::size_t kHeaderBytes = 6;

std::string read_name(Cursor& in) {
  const std::size_t size = as_text(in.rest()).find('\0');
  if (size == std::string_view::npos) in.fail("a name has no end");
  return std::string(as_text(in.bytes(size + 1, "a name").first(size)));
}

template <class T>
std::vector<T> read_list(Cursor& in, std::string_view what) {
  return in.array<T>(in.u16(what), what);
}

bool is_all_zero(ByteView bytes) { return as_text(bytes).find_first_not_of('\0') == std::string_view::npos; }

class Reader {
 public:
  explicit Reader(Cursor whole) : whole_(whole), end_(whole.remaining()) {}

  Document read() {
    Cursor in = whole_;
    const std::uint16_t root = in.u16("the root's id");
    if (root != kRoot && root != kProjectRoot && root != kLibraryRoot && root != kEditor) whole_.fail("not a 3DS file");
    // Real writers get the root's length wrong, so the file's end counts instead.
    stated_end_ = in.u32("the root's length");
    for_each_chunk(in, [&](std::uint16_t id, Cursor body) {
      if (id == kEditor) for_each_chunk(body, [&](std::uint16_t inner, Cursor data) { editor_item(inner, data); });
      if (id == kKeyframer) for_each_chunk(body, [&](std::uint16_t inner, Cursor data) { node(inner, data); });
      editor_item(id, body);
    });
    if (!document_.loss) look_for_unread_meshes();
    if (!document_.loss && stated_end_ > end_)
      document_.warnings.add(fmt::format(
          "the file is {} bytes shorter than it says, though each of its chunks is whole", stated_end_ - end_));
    return std::move(document_);
  }

 private:
  void lose(std::uint64_t offset, std::string_view cause) {
    if (!document_.loss)
      document_.loss = FormatError(whole_.file(), offset, fmt::format("{}, so a part of the model is lost", cause));
  }
  void lose_end() { lose(end_, fmt::format("the file is cut short by {} bytes", stated_end_ - end_)); }

  template <class Visit>
  void for_each_chunk(Cursor in, const Visit& visit) {
    constexpr std::uint64_t kFewestLostBytes = 32;
    const std::uint64_t end = in.offset() + in.remaining();
    const bool is_top = in.offset() == kHeaderBytes;
    const bool may_be_cut = end == end_ && stated_end_ > end_;
    while (in.remaining() >= kHeaderBytes) {
      const std::uint64_t offset = in.offset();
      const std::uint16_t id = in.u16("a chunk's id");
      const std::uint32_t length = in.u32("a chunk's length");
      const bool is_too_long = offset + length > end;
      // One length that passes the file's end may be a slip. Two that agree are not.
      const bool is_cut = may_be_cut && offset + length > end + kHeaderBytes && offset + length <= stated_end_;
      if (is_cut) lose_end();
      if (length < kHeaderBytes || is_too_long) {
        if (offset == stated_end_) {
          padding_ = offset;
          return;
        }
        if (length == 0 && (id == 0 || is_all_zero(in.rest()))) {
          // At the top they may be a writer's padding, unless they are many, counting those that come before.
          const std::uint64_t stop = std::min(end, stated_end_);
          const bool are_many =
              stop >= kFewestLostBytes && is_all_zero(whole_.rest().first(stop).last(kFewestLostBytes));
          const bool fill_a_chunk = !is_top && is_all_zero(in.rest()) && is_all_zero(whole_.rest().subspan(end));
          if (offset < stop && (offset + kFewestLostBytes <= stop || are_many || fill_a_chunk))
            lose(offset, "there are zeros where a chunk should be");
        } else if (!is_cut) {
          document_.warnings.add("a chunk's length is wrong", fmt::format("{:#06x} at {:#x}", id, offset));
        }
        if (length < kHeaderBytes) return;
      }
      try {
        visit(id, in.take(std::min<std::size_t>(length - kHeaderBytes, in.remaining()), "a chunk"));
      } catch (const FormatError&) {
        if (!may_be_cut || !is_too_long) throw;
        lose_end();
      }
    }
    if (may_be_cut && !in.at_end()) lose_end();
  }

  /// A wrong length can carry the reader past whole objects. A point list gives itself away, as its length must agree
  /// with its count.
  void look_for_unread_meshes() {
    const std::string_view bytes = as_text(whole_.rest()).substr(0, padding_);
    constexpr std::string_view kPointsId = "\x10\x41";
    for (std::size_t at = bytes.find(kPointsId); at != std::string_view::npos && at + 8 <= bytes.size();
         at = bytes.find(kPointsId, at + 1)) {
      Cursor header({}, whole_.rest().subspan(at + 2));
      const std::uint32_t length = header.u32("length");
      const std::uint32_t count = header.u16("count");
      if (count > 0 && length == 8 + count * sizeof(vec3) && at + length <= bytes.size() &&
          !point_lists_.contains(at + kHeaderBytes))
        return lose(at, "a wrong length hides a mesh");
    }
  }

  /// No writer repeats face 0, 0, 0, or lists one face again and again.
  void check_for_zeroed_end(const Cursor& after, ByteView list) {
    constexpr std::size_t kTelling = sizeof(StoredFace);
    if (list.size() > kTelling && is_all_zero(list.last(kTelling)) &&
        is_all_zero(whole_.rest().subspan(after.offset())))
      lose(after.offset(), "the file ends in zeros");
  }

  /// Small chunks make large structures, so their number is bounded.
  template <class T>
  T& add(std::vector<T>& items, const Cursor& in) {
    if (items.size() == limits::kNodes)
      in.fail(fmt::format("more than the limit of {} objects of one kind", limits::kNodes));
    return items.emplace_back();
  }

  void editor_item(std::uint16_t id, Cursor in) {
    if (id == kMasterScale) document_.master_scale = in.f32("the master scale");
    if (id == kMaterial) material(in, add(document_.materials, in));
    if (id == kObject) object(in);
  }

  /// Where both kinds are there, the one before display gamma wins.
  void color(Cursor in, vec3& result) {
    bool has_linear = false;
    for_each_chunk(in, [&](std::uint16_t id, Cursor body) {
      const bool is_linear = id == kLinearColorBytes || id == kLinearColorFloat;
      if (id < kColorFloat || id > kLinearColorFloat || (has_linear && !is_linear)) return;
      has_linear = is_linear;
      const bool in_bytes = id == kColorBytes || id == kLinearColorBytes;
      result = in_bytes ? vec3{body.u8("red"), body.u8("green"), body.u8("blue")} / 255.0F : body.f32x3("a colour");
    });
  }

  void percentage(Cursor in, float& result) {
    for_each_chunk(in, [&](std::uint16_t id, Cursor body) {
      if (id != kPercent && id != kFraction) return;
      const float value = id == kPercent ? static_cast<float>(body.i16("a percentage")) : body.f32("a fraction");
      result = saturate(id == kPercent || value > 1 ? value / 100 : value);
    });
  }

  Map map(Cursor in) {
    Map result;
    percentage(in, result.strength);
    for_each_chunk(in, [&](std::uint16_t id, Cursor body) {
      if (id == kMapFile) result.file = read_name(body);
      if (id == kMapFlags) result.flags = body.u16("map flags");
      if (id == kRepeatsU || id == kRepeatsV) {
        const float repeats = body.f32("repeats");
        result.repeats[id == kRepeatsU ? 0 : 1] = repeats == 0 ? 1 : repeats;
      }
      if (id == kOffsetU || id == kOffsetV) result.offset[id == kOffsetU ? 0 : 1] = body.f32("an offset");
      if (id == kMapAngle) result.angle = body.f32("an angle");
    });
    return result;
  }

  void material(Cursor in, StoredMaterial& result) {
    for_each_chunk(in, [&](std::uint16_t id, Cursor body) {
      switch (id) {
        case kMaterialName:
          result.name = read_name(body);
          break;
        case kDiffuse:
          color(body, result.diffuse);
          break;
        case kTransparency:
          percentage(body, result.transparency);
          break;
        case kSelfIllumination:
          percentage(body, result.self_illumination);
          break;
        case kTwoSided:
          result.two_sided = true;
          break;
        case kAdditive:
          result.additive = true;
          break;
        case kDiffuseMap:
          result.diffuse_map = map(body);
          break;
        case kOpacityMap:
          result.opacity_map = map(body);
          break;
        case kSpecularMap:
        case kReflectionMap:
        case kBumpMap:
        case kSecondMap:
        case kShininessMap:
        case kGlowMap:
          result.has_other_maps = result.has_other_maps || map(body).in_use();
          break;
        default:
          break;
      }
    });
  }

  void object(Cursor in) {
    const std::string name = read_name(in);
    const std::size_t first_mesh = document_.meshes.size();
    bool hidden = false;
    for_each_chunk(in, [&](std::uint16_t id, Cursor body) {
      hidden = hidden || id == kHidden;
      if (id != kMesh && id != kLight && id != kCamera) return;
      if ((name_bytes_ += name.size()) > limits::kDecodedBytes) body.fail("the names are past the limit on size");
      if (id == kMesh) mesh(body, add(document_.meshes, body) = {name});
      if (id == kLight) light(body, add(document_.lights, body) = {name});
      if (id == kCamera)
        add(document_.cameras, body) = {name, body.f32x3("a position"), body.f32x3("a target"), body.f32("roll"),
                                        body.f32("a lens")};
    });
    for (std::size_t i = first_mesh; i < document_.meshes.size(); ++i) document_.meshes[i].hidden = hidden;
  }

  void mesh(Cursor in, StoredMesh& result) {
    // These belong inside the face list, but are accepted beside it.
    const auto face_data = [&](std::uint16_t id, Cursor body) {
      if (id == kSmoothing) result.smoothing = body.array<std::uint32_t>(body.remaining() / 4, "smoothing groups");
      if (id != kFaceMaterial) return;
      const auto& [name, faces] =
          add(result.faces_by_material, body) = {read_name(body), read_list<std::uint16_t>(body, "a material's faces")};
      check_for_zeroed_end(body, raw_bytes(faces));
    };
    for_each_chunk(in, [&](std::uint16_t id, Cursor body) {
      if (id == kPoints) point_lists_.insert(body.offset());
      if (id == kPoints) result.points = read_list<vec3>(body, "the point list");
      if (id == kUvs) result.uvs = read_list<vec2>(body, "texture coordinates");
      if (id == kMatrix) result.matrix = body.array<glm::mat4x3>(1, "the local matrix").front();
      if (id != kFaces) return face_data(id, body);
      result.faces = read_list<StoredFace>(body, "the face list");
      check_for_zeroed_end(body, raw_bytes(result.faces));
      for_each_chunk(body, face_data);
    });
  }

  void light(Cursor in, StoredLight& result) {
    result.position = in.f32x3("a position");
    color(in, result.color);
    for_each_chunk(in, [&](std::uint16_t id, Cursor body) {
      if (id == kMultiplier) result.multiplier = body.f32("a multiplier");
      result.off = result.off || id == kLightOff;
      if (id != kSpot) return;
      result.target = body.f32x3("a target");
      result.hotspot = body.f32("a hotspot");
      result.falloff = body.f32("a falloff");
    });
  }

  static Track track(Cursor in, std::uint16_t id) {
    in.skip(10, "a track's flags");
    Track keys(in.count(10, "key count"));
    for (Key& key : keys) {
      key.frame = in.i32("a frame");
      const std::uint16_t present = in.u16("a key's flags");
      std::array<float, 5> shape{};
      for (std::size_t bit = 0; bit < shape.size(); ++bit)
        shape[bit] = present >> bit & 1 ? in.f32("a spline setting") : 0;
      std::tie(key.tension, key.continuity, key.bias) = std::tie(shape[0], shape[1], shape[2]);
      if (id == kRotationTrack) key.angle = in.f32("an angle");
      key.value = id == kRollTrack ? vec3(in.f32("roll")) : in.f32x3("a key's value");
    }
    return keys;
  }

  void node(std::uint16_t kind, Cursor in) {
    constexpr std::uint16_t kHiddenFlag = 0x800;
    if (kind < static_cast<std::uint16_t>(NodeKind::ambient) || kind > static_cast<std::uint16_t>(NodeKind::spot))
      return;
    const auto place = static_cast<std::uint16_t>(document_.nodes.size());
    StoredNode& result = add(document_.nodes, in) = {static_cast<NodeKind>(kind), place};
    for_each_chunk(in, [&](std::uint16_t id, Cursor body) {
      switch (id) {
        case kNodeId:
          result.id = body.u16("a node's id");
          break;
        case kNodeHeader:
          result.name = read_name(body);
          result.hidden = (body.u32("a node's flags") & kHiddenFlag) != 0;
          result.parent = body.u16("a node's parent");
          break;
        case kInstanceName:
          result.instance = read_name(body);
          break;
        case kPivot:
          result.pivot = body.f32x3("a pivot");
          break;
        case kPositionTrack:
          result.position = track(body, id);
          break;
        case kRotationTrack:
          result.rotation = track(body, id);
          break;
        case kScaleTrack:
          result.scale = track(body, id);
          break;
        case kRollTrack:
          result.roll = track(body, id);
          break;
        default:
          if (id < kLensTrack || id > kHideTrack) break;
          body.skip(10, "a track's flags");
          result.has_other_motion = result.has_other_motion || body.u32("key count") > (id == kHideTrack ? 0U : 1U);
      }
    });
  }

  Cursor whole_;
  std::uint64_t end_;
  std::uint64_t padding_ = end_;
  std::set<std::uint64_t> point_lists_;
  Document document_;
  std::uint64_t stated_end_ = 0;
  std::size_t name_bytes_ = 0;
};

}  // namespace

Document read(ByteView bytes, std::string_view file) { return Reader(Cursor(file, bytes)).read(); }

}  // namespace paddock::tds
