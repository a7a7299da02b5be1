#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "paddock/io/cursor.h"
#include "paddock/io/encoding.h"
#include "paddock/tree/archive.h"

/// The OMT container, and the basic types of its chunks. See docs/formats/omt.md.
namespace paddock::omt {

/// All of the format's numbers are big-endian.
inline Cursor chunk_cursor(std::string_view label, ByteView bytes, std::uint64_t offset = 0) {
  return {label, bytes, offset, std::endian::big};
}
inline bool read_bool(Cursor& in, std::string_view what) { return in.u16(what) != 0; }
std::string_view read_string(Cursor& in);
/// The id that a link points at, if it is present and its type is `type`.
std::optional<std::int32_t> read_link(Cursor& in, std::string_view type);

constexpr std::string_view kCanvasType = "Canv";
constexpr std::string_view kMaterialType = "3DMa";
constexpr std::string_view kShapeType = "3DSh";
constexpr std::string_view kMorphType = "A3dm";

struct Chunk {
  std::string type;
  std::int32_t id = 0;
  std::string name;
  std::uint64_t offset = 0;
  std::uint32_t stored_size = 0;
  bool compressed = false;
};

/// Where the signature is: at 0, or at 12 in a cache file.
std::optional<std::size_t> find_signature(ByteView head);

/// Entry `i` is chunk `i`, under a name like "canvases/road.canv".
class Database final : public Archive {
 public:
  Database(SourcePtr source, const CodePage& code_page);

  const std::vector<Chunk>& chunks() const { return chunks_; }
  /// The chunks of a type that have content, by id. Of two with one id, the later.
  std::map<std::int32_t, std::size_t> by_id(std::string_view type) const;

  Bytes read(std::size_t index) const override;
  Facts facts() const override;

 private:
  void read_directory(Cursor in, std::size_t base);
  void read_name_table(std::size_t index);
  Bytes read_chunk(const Chunk& chunk, std::string_view label) const;

  SourcePtr source_;
  CodePage code_page_;
  std::uint64_t header_end_ = 0;
  int version_ = 0;
  std::vector<Chunk> chunks_;
};

}  // namespace paddock::omt
