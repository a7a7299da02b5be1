#include "paddock/formats/omt/database.h"

#include "paddock/base/text.h"
#include "paddock/io/compression.h"
#include "paddock/io/encoding.h"

namespace paddock::omt {
namespace {

constexpr std::array<std::string_view, 3> kSignatures{"0MFS", "0MF2", "0MF3"};
constexpr std::int32_t kNameTableId = -1111;

std::string read_tag(Cursor& in) { return decode_name(as_text(in.bytes(4, "a type")), kLatin1CodePage); }

std::vector<std::string> entry_path(const Chunk& chunk) {
  const std::string name = chunk.name.empty() ? std::to_string(chunk.id) : chunk.name;
  if (chunk.type == kCanvasType) return {"canvases", name + ".canv"};
  if (chunk.type == kMaterialType) return {"materials", name + ".3dma"};
  if (chunk.type == kShapeType) return {"shapes", name + ".3dsh"};
  if (same_ignoring_case(chunk.type, "Wave")) return {"sounds", name + ".wav"};
  return {"other", name + "." + chunk.type};
}

}  // namespace

std::string_view read_string(Cursor& in) {
  if (!starts_with(in.rest(), "\xFF\xFF")) return as_text(in.bytes(in.u8("a string's length"), "a string"));
  in.skip(2, "a string's mark");
  return as_text(in.bytes(in.u32("a string's length"), "a string"));
}

std::optional<std::int32_t> read_link(Cursor& in, std::string_view type) {
  if (!read_bool(in, "a link")) return std::nullopt;
  const bool right_type = as_text(in.bytes(4, "a link's type")) == type;
  const std::int32_t id = in.i32("a link's id");
  return right_type ? std::optional(id) : std::nullopt;
}

std::optional<std::size_t> find_signature(ByteView head) {
  for (const std::size_t offset : {0, 12}) {
    if (head.size() >= offset + 4 && std::ranges::count(kSignatures, as_text(head.subspan(offset, 4))) > 0)
      return offset;
  }
  return std::nullopt;
}

Database::Database(SourcePtr source, const CodePage& code_page)
    : Archive(source->name()), source_(std::move(source)), code_page_(code_page) {
  const Bytes head = source_->read_up_to(0, 20);
  const std::optional<std::size_t> base = find_signature(head);
  if (!base) throw FormatError(name(), 0, "not an OMT database: its signature is missing");
  Cursor header = chunk_cursor(name(), ByteView(head).subspan(*base), *base);
  version_ = 1 + static_cast<int>(std::ranges::find(kSignatures, as_text(header.bytes(4, "the signature"))) -
                                  kSignatures.begin());
  const std::uint64_t offset = *base + header.u32("the directory's offset");
  header_end_ = header.offset();
  source_->check_inside(offset, 4, "the directory");
  read_directory(chunk_cursor(name(), source_->read_up_to(offset, limits::kDecodedBytes), offset), *base);

  const auto tables = by_id("mCTy");
  if (version_ == 1 && tables.contains(kNameTableId)) read_name_table(tables.at(kNameTableId));
  for (const Chunk& chunk : chunks_) {
    // A size that cannot be read is reported when the entry is.
    const Bytes size = chunk.compressed ? source_->read_up_to(chunk.offset, 4) : Bytes();
    add_entry({entry_path(chunk), size.size() == 4 ? chunk_cursor(name(), size).u32("size") : chunk.stored_size});
  }
}

void Database::read_directory(Cursor in, std::size_t base) {
  for (std::size_t groups = in.count(8, "group count"); groups > 0; --groups) {
    const std::string type = read_tag(in);
    for (std::size_t left = in.count(12, "entry count"); left > 0; --left) {
      Chunk chunk{type, in.i32("id"), {}, base + in.u32("offset"), in.u32("size")};
      if (version_ >= 2) chunk.name = decode_name(read_string(in), code_page_);
      if (version_ >= 3) chunk.compressed = in.u16("compression") != 0 && chunk.stored_size > 0;
      if (chunks_.size() == limits::kArchiveEntries)
        in.fail(fmt::format("more than the limit of {} chunks", limits::kArchiveEntries));
      if (type != "0HDR") chunks_.push_back(std::move(chunk));
    }
  }
  in.skip(8 * in.count(8, "free block count"), "free blocks");
}

void Database::read_name_table(std::size_t index) {
  const std::string label = name() + ", name table";
  const Bytes bytes = read_chunk(chunks_[index], label);
  Cursor in = chunk_cursor(label, bytes);
  std::map<std::pair<std::string, std::int32_t>, std::string> names;
  for (std::size_t groups = in.count(10, "group count"); groups > 0; --groups) {
    const std::string type = read_tag(in);
    in.skip(2, "a group");
    for (std::size_t left = in.count(5, "name count"); left > 0; --left) {
      const std::int32_t id = in.i32("id");
      names[{type, id}] = decode_name(read_string(in), code_page_);
    }
  }
  for (Chunk& chunk : chunks_) chunk.name = std::move(names[{chunk.type, chunk.id}]);
}

std::map<std::int32_t, std::size_t> Database::by_id(std::string_view type) const {
  std::map<std::int32_t, std::size_t> found;
  for (std::size_t i = 0; i < chunks_.size(); ++i) {
    if (chunks_[i].type == type && chunks_[i].stored_size > 0) found[chunks_[i].id] = i;
  }
  return found;
}

Bytes Database::read_chunk(const Chunk& chunk, std::string_view label) const {
  if (chunk.stored_size == 0) return {};
  if (chunk.offset < header_end_) throw FormatError(label, chunk.offset, "the chunk lies inside the header");
  Bytes stored = source_->read(chunk.offset, chunk.stored_size, label);
  if (!chunk.compressed) return stored;
  Cursor in = chunk_cursor(label, stored, chunk.offset);
  const std::uint32_t size = in.u32("the inflated size");
  return inflate_exactly(in, size, Framing::zlib);
}

Bytes Database::read(std::size_t index) const { return read_chunk(chunks_[index], label(index)); }

Facts Database::facts() const {
  return {{"version", std::string(kSignatures.at(version_ - 1))},
          {"canvases", as_fact(by_id(kCanvasType).size())},
          {"materials", as_fact(by_id(kMaterialType).size())},
          {"shapes", as_fact(by_id(kShapeType).size())},
          {"sounds", as_fact(by_id("Wave").size() + by_id("WAVE").size())}};
}

}  // namespace paddock::omt
