#pragma once

#include "paddock/io/disk.h"
#include "paddock/text/json.h"

namespace paddock {

/// A JSON object in which a program remembers something between its runs. It is read anew each time, as two may be
/// running.
class SavedFile {
 public:
  /// An empty path stands for no file: nothing is read, and nothing is written.
  SavedFile(fs::path path, int version) : path_(std::move(path)), version_(version) {}

  /// An empty object if the file is missing, damaged or unreadable, or is of a later version.
  Json read() const;
  /// Sets these members, and keeps the others. A damaged file is first put aside under another name, as its owner may
  /// still mend it. Throws, also for a file of a later version.
  void write(const Json& members) const;

 private:
  Json parse() const;
  bool is_later(const Json& json) const;

  fs::path path_;
  int version_;
};

/// No object, if the text is damaged. What is nested too deeply is left out.
Json parse_saved(ByteView bytes);

/// These give `otherwise`, or nothing, for a member that is absent or of another type.
std::string saved_text(const Json& object, const char* key);
bool saved_flag(const Json& object, const char* key, bool otherwise);
/// Also for one that is out of range.
std::optional<double> saved_number(const Json& object, const char* key, double low, double high);
Json saved_list(const Json& object, const char* key);

}  // namespace paddock
