#include "paddock/formats/pdkmod/zip.h"

#include <unzip.h>
#include <zip.h>

#include <cstring>

#include "paddock/base/error.h"
#include "paddock/base/file_names.h"
#include "paddock/base/limits.h"

namespace paddock::pdkmod {

/// What minizip takes for a file: a Source to read, or bytes to write.
struct ZipStream {
  const Source* source = nullptr;
  Bytes written;
  std::uint64_t position = 0;

  std::uint64_t size() const { return source ? source->size() : written.size(); }
};

struct UnzipCloser {
  void operator()(void* zip) const { unzClose(zip); }
};

namespace {

ZipStream& stream_of(voidpf handle) { return *static_cast<ZipStream*>(handle); }

uLong read_stream(voidpf /*opaque*/, voidpf handle, void* out, uLong size) {
  ZipStream& stream = stream_of(handle);
  // No exception may pass through C. minizip takes a short read for an error.
  try {
    const Bytes bytes = stream.source->read_up_to(stream.position, size);
    std::ranges::copy(bytes, static_cast<std::uint8_t*>(out));
    stream.position += bytes.size();
    return static_cast<uLong>(bytes.size());
  } catch (const std::exception&) {
    return 0;
  }
}

uLong write_stream(voidpf /*opaque*/, voidpf handle, const void* bytes, uLong size) {
  ZipStream& stream = stream_of(handle);
  stream.written.resize(std::max<std::size_t>(stream.written.size(), stream.position + size));
  if (size > 0) std::memcpy(stream.written.data() + stream.position, bytes, size);
  stream.position += size;
  return size;
}

long seek_stream(voidpf /*opaque*/, voidpf handle, ZPOS64_T offset, int origin) {
  ZipStream& stream = stream_of(handle);
  const std::uint64_t target = offset + (origin == ZLIB_FILEFUNC_SEEK_CUR   ? stream.position
                                         : origin == ZLIB_FILEFUNC_SEEK_END ? stream.size()
                                                                            : 0);
  if (target > stream.size()) return -1;
  stream.position = target;
  return 0;
}

zlib_filefunc64_def functions_for(ZipStream& stream) {
  const auto succeed = [](voidpf /*opaque*/, voidpf /*handle*/) { return 0; };
  return {[](voidpf opaque, const void* /*name*/, int /*mode*/) { return opaque; },
          read_stream,
          write_stream,
          [](voidpf /*opaque*/, voidpf handle) -> ZPOS64_T { return stream_of(handle).position; },
          seek_stream,
          succeed,
          succeed,
          &stream};
}

}  // namespace

struct ZipReader::State {
  struct Listed {
    unz64_file_pos place{};
    std::uint64_t size = 0;
  };

  SourcePtr source;
  ZipStream stream;
  std::unique_ptr<void, UnzipCloser> zip;
  std::map<std::string, Listed> files;
  std::mutex mutex;
};

ZipReader::ZipReader(SourcePtr source) : state_(std::make_unique<State>()) {
  constexpr std::size_t kLongestName = 4096;
  state_->source = std::move(source);
  state_->stream.source = state_->source.get();
  const std::string& label = state_->source->name();
  zlib_filefunc64_def functions = functions_for(state_->stream);
  state_->zip.reset(unzOpen2_64("", &functions));
  void* const zip = state_->zip.get();
  if (!zip) throw Error(label, "it is no zip, or its end is missing; download it again");
  std::size_t count = 0;
  for (int status = unzGoToFirstFile(zip); status != UNZ_END_OF_LIST_OF_FILE; status = unzGoToNextFile(zip)) {
    unz_file_info64 info{};
    std::string name(kLongestName, '\0');
    State::Listed listed;
    if (status != UNZ_OK ||
        unzGetCurrentFileInfo64(zip, &info, name.data(), kLongestName, nullptr, 0, nullptr, 0) != UNZ_OK ||
        unzGetFilePos64(zip, &listed.place) != UNZ_OK)
      throw Error(label, "the zip's list of files is damaged");
    if (++count > 2 * limits::kModEntries)
      throw Error(label, fmt::format("it has more than the limit of {} files", 2 * limits::kModEntries));
    listed.size = info.uncompressed_size;
    state_->files.emplace(name.substr(0, info.size_filename), listed);
  }
}

ZipReader::~ZipReader() = default;

Bytes ZipReader::read(const std::string& name, std::uint64_t most_bytes) const {
  // Deflate cannot shrink anything further.
  constexpr std::uint64_t kBestRatio = 1032;
  const std::string label = state_->source->name() + "/" + name;
  const auto found = state_->files.find(name);
  if (found == state_->files.end()) throw Error(label, "the zip has no such file");
  const std::uint64_t size = found->second.size;
  if (size > most_bytes || size / kBestRatio > state_->source->size())
    throw Error(label, fmt::format("it claims {} bytes, which is more than it can have", size));

  const std::lock_guard lock(state_->mutex);
  void* const zip = state_->zip.get();
  if (unzGoToFilePos64(zip, &found->second.place) != UNZ_OK || unzOpenCurrentFile(zip) != UNZ_OK)
    throw Error(label, "it is damaged, or neither stored nor deflated");
  Bytes bytes(size);
  const bool is_whole =
      size == 0 || unzReadCurrentFile(zip, bytes.data(), static_cast<unsigned>(size)) == static_cast<int>(size);
  if (unzCloseCurrentFile(zip) != UNZ_OK || !is_whole) throw Error(label, "it is damaged; download the mod again");
  return bytes;
}

Bytes write_zip(std::span<const NamedBytes> files) {
  constexpr uLong kNamesAreUtf8 = 1U << 11;
  constexpr int kMemoryLevel = 8;
  ZipStream stream;
  zlib_filefunc64_def functions = functions_for(stream);
  void* const zip = zipOpen2_64("", APPEND_STATUS_CREATE, nullptr, &functions);
  const zip_fileinfo undated{.tmz_date = {.tm_mday = 1, .tm_year = 1980}};
  bool is_written = zip != nullptr;
  for (const NamedBytes& file : files) {
    const int method = has_extension_among(file.path, "zst") ? 0 : Z_DEFLATED;
    is_written = is_written &&
                 zipOpenNewFileInZip4_64(zip, file.path.c_str(), &undated, nullptr, 0, nullptr, 0, nullptr, method,
                                         method == 0 ? 0 : Z_BEST_COMPRESSION, 0, -MAX_WBITS, kMemoryLevel,
                                         Z_DEFAULT_STRATEGY, nullptr, 0, 0, kNamesAreUtf8, 0) == ZIP_OK &&
                 zipWriteInFileInZip(zip, file.bytes.data(), static_cast<unsigned>(file.bytes.size())) == ZIP_OK &&
                 zipCloseFileInZip(zip) == ZIP_OK;
  }
  if (zipClose(zip, nullptr) != ZIP_OK || !is_written) throw Error("the zip cannot be made");
  return std::move(stream.written);
}

}  // namespace paddock::pdkmod
