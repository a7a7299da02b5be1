#include "system/saved_file.h"

#include "paddock/base/error.h"
#include "paddock/io/hash.h"
#include "paddock/output/whole_file.h"

namespace paddock {

Json parse_saved(ByteView bytes) {
  constexpr int kDeepest = 16;
  const auto is_shallow = [](int depth, Json::parse_event_t /*event*/, const Json& /*value*/) {
    return depth < kDeepest;
  };
  return Json::parse(bytes, is_shallow, /*allow_exceptions=*/false);
}

Json SavedFile::parse() const {
  if (path_.empty() || !fs::exists(path_)) return Json::object();
  if (!fs::is_regular_file(path_)) throw Error(path_text(path_), "it is not a file");
  return parse_saved(read_file(path_));
}

bool SavedFile::is_later(const Json& json) const {
  return saved_number(json, "version", version_ + 1, INFINITY).has_value();
}

Json SavedFile::read() const {
  try {
    Json json = parse();
    return json.is_object() && !is_later(json) ? std::move(json) : Json::object();
  } catch (const std::exception&) {
    return Json::object();
  }
}

void SavedFile::write(const Json& members) const {
  if (path_.empty()) return;
  Json json = parse();
  if (is_later(json)) throw Error(path_text(path_), "a later Paddock wrote it, so it is left as it is");
  if (!json.is_object()) {
    fs::rename(path_, fs::path(path_).replace_extension(hex_of(fast_hash(read_file(path_))) + ".damaged"));
    json = Json::object();
  }

  json["version"] = version_;
  json.update(members);
  make_folders(path_.parent_path());
  write_whole_file(path_, text_bytes(json_text(json)));
}

std::string saved_text(const Json& object, const char* key) {
  return object.contains(key) && object[key].is_string() ? object[key].get<std::string>() : "";
}

bool saved_flag(const Json& object, const char* key, bool otherwise) {
  return object.contains(key) && object[key].is_boolean() ? object[key].get<bool>() : otherwise;
}

std::optional<double> saved_number(const Json& object, const char* key, double low, double high) {
  if (!object.contains(key) || !object[key].is_number()) return std::nullopt;
  const auto number = object[key].get<double>();
  return number >= low && number <= high ? std::optional(number) : std::nullopt;
}

Json saved_list(const Json& object, const char* key) {
  return object.contains(key) && object[key].is_array() ? object[key] : Json::array();
}

}  // namespace paddock
