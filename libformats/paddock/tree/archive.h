#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "paddock/base/facts.h"
#include "paddock/io/hash.h"
#include "paddock/io/source.h"
#include "paddock/scene/image.h"

namespace paddock {

struct Entry {
  std::vector<std::string> path;  ///< Folders, then the name. Any of them may be unsafe on a disk.
  std::uint64_t size = 0;

  /// Splits at `/`.
  static Entry at(std::string_view path, std::uint64_t size);
};

/// New content for an entry, which is asked for only when it is written.
struct EntryChange {
  std::optional<std::size_t> index;  ///< Nothing for an entry that is added.
  Entry entry;
  std::function<Bytes()> read;
};

/// The changes that add `files`, which must outlive them.
std::vector<EntryChange> additions_of(std::span<const NamedBytes> files);

/// Takes a file from its start to its end, and then its first bytes again, for a header that is known last.
struct ArchiveSink {
  std::function<void(ByteView)> write;
  std::function<void(ByteView)> overwrite_start;

  static ArchiveSink into(Bytes& bytes);
};

/// Anything that holds files. Making one reads its index only. All methods may be called from any thread.
class Archive {
 public:
  virtual ~Archive() = default;

  const std::string& name() const { return name_; }
  const std::vector<Entry>& entries() const { return entries_; }
  /// "village.rho/track.1s", for messages.
  virtual std::string label(std::size_t index) const;
  /// The whole entry, with its checksums verified.
  virtual Bytes read(std::size_t index) const = 0;
  virtual SourcePtr open(std::size_t index) const { return memory_source(label(index), read(index)); }
  /// Changes when the entry does. Archives override it to avoid decoding.
  virtual std::uint64_t fingerprint(std::size_t index) const { return fast_hash(read(index)); }
  /// The picture that an entry holds as bare pixels, which only the archive can know the shape of.
  virtual std::optional<Pixels> pixels(std::size_t /*index*/) const { return std::nullopt; }
  /// Says that a scene depends on an entry, though the run may never read it.
  virtual void note_use(std::size_t /*index*/) const {}
  virtual Facts facts() const { return {}; }
  /// Checks whatever reading every entry would not. Throws Error.
  virtual void verify() const {}

  /// Whether its key comes from another name than it has, so that the game cannot open it.
  virtual bool is_renamed() const { return false; }

  /// Throws Error if rewrite() would refuse whatever the changes.
  virtual void check_is_writable() const;
  /// Writes a copy with `changes`, an entry at a time. The other entries keep their stored bytes, unless it has been
  /// renamed: the copy has the key of its name. Throws Error, as it
  /// does for a format that cannot be written.
  virtual void rewrite(std::span<const EntryChange> changes, const ArchiveSink& sink) const;

 protected:
  explicit Archive(std::string name) : name_(std::move(name)) {}
  /// Throws Error past the limits on entries and nesting.
  void add_entry(Entry entry);

 private:
  std::string name_;
  std::vector<Entry> entries_;
  std::size_t name_bytes_ = 0;
};

using ArchivePtr = std::shared_ptr<const Archive>;

}  // namespace paddock
