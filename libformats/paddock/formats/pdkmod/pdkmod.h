#pragma once

#include "paddock/formats/pdkmod/zip.h"
#include "paddock/import/format.h"

/// The file in which a mod is shared. See docs/formats/pdkmod.md.
namespace paddock::pdkmod {

extern const Format kFormat;

/// An entry of the game, as the mod's maker had it.
struct Original {
  std::string path, sha256;
};

/// One entry that a mod changes or adds.
struct Record {
  std::string path;
  std::uint64_t size = 0;        ///< Of the content that is stored: the entry's bytes, or a picture's texels.
  std::string sha256;            ///< Of the entry as it is to be.
  std::string replaces;          ///< The SHA-256 of the entry as it was; empty for a new one.
  std::optional<Original> base;  ///< What its difference is from.
  std::uint32_t width = 0;       ///< If it is stored as texels.

  bool is_picture() const { return width > 0; }
};

class Reader {
 public:
  /// Reads and checks the list. Throws Error.
  explicit Reader(const SourcePtr& source);

  const std::string& title() const { return title_; }
  const std::vector<Record>& records() const { return records_; }
  /// As it lies in the zip. Throws Error if that is damaged.
  Bytes read_stored(const Record& record) const;
  /// The entry. `base` has the bytes of the record's base, and `replaced` those of what it replaces, where there are
  /// such. Throws Error. Any thread may call it.
  Bytes make(const Record& record, ByteView base, ByteView replaced) const;

 private:
  std::string name_;
  ZipReader zip_;
  std::string title_;
  std::vector<Record> records_;
};

struct GameFile {
  std::string path;
  Bytes bytes;
};

/// What a mod is to do to one entry.
struct Change {
  std::string path;
  Bytes bytes;
  std::optional<Pixels> picture;   ///< What `bytes` have been encoded from, if that lost anything.
  std::optional<Bytes> replaced;   ///< The entry as it is; nothing for a new one.
  std::optional<GameFile> origin;  ///< Another entry that it is known to be made from.
  std::vector<GameFile> sources;   ///< Those that it may have been made from.
};

struct StoredChange {
  Record record;
  Bytes bytes;
};

/// In the form that holds least of the game's own data. Any thread may call it.
StoredChange store(const Change& change);

Bytes write(const std::string& title, std::span<const StoredChange> changes);

}  // namespace paddock::pdkmod
