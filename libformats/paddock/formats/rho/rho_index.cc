#include "paddock/formats/rho/rho_index.h"

#include "paddock/io/byte_writer.h"

namespace paddock::rho {
namespace {

/// UTF-16LE up to a zero unit, which is consumed.
ByteView read_name(Cursor& in) {
  const ByteView start = in.rest();
  std::size_t size = 0;
  while (in.u16("a name") != 0) size += 2;
  return start.first(size);
}

}  // namespace

Directory read_directory(Cursor in) {
  Directory directory;
  for (std::size_t left = in.count(6, "subdirectory count"); left > 0; --left)
    directory.subdirectories.push_back({to_bytes(read_name(in)), in.u32("directory id")});
  for (std::size_t left = in.count(18, "file count"); left > 0; --left)
    directory.files.push_back({to_bytes(read_name(in)), in.u32("extension"), in.u32("storage mode"), in.u32("block id"),
                               in.u32("file size")});
  return directory;
}

Bytes write_directory(const Directory& directory) {
  ByteWriter out;
  const auto write_record = [&](ByteView name, std::initializer_list<std::uint32_t> words) {
    out.bytes(name);
    out.u16(0);
    for (const std::uint32_t word : words) out.u32(word);
  };
  out.u32(directory.subdirectories.size());
  for (const Directory::Subdirectory& child : directory.subdirectories) write_record(child.name, {child.id});
  out.u32(directory.files.size());
  for (const Directory::File& file : directory.files)
    write_record(file.stem, {file.extension, file.mode, file.block_id, file.size});
  return out.take();
}

}  // namespace paddock::rho
