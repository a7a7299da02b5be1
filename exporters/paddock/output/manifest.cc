#include "paddock/output/manifest.h"

#include "paddock/base/error.h"
#include "paddock/output/safe_names.h"
#include "paddock/output/whole_file.h"
#include "paddock/text/json.h"

namespace paddock {
namespace {

constexpr int kManifestVersion = 1;

ManifestItem item_from(const Json& json) {
  ManifestItem item{json.at("command"), json.at("id"), json.value("settings", "")};
  for (const Json& source : json.at("sources")) {
    item.sources.push_back({source.value("kind", ""), source.value("name", ""), source.value("path", ""),
                            source.value("xxh3", ""), source.value("doubts", "")});
  }
  for (const Json& output : json.at("outputs")) {
    OutputRecord record{output.at("path"), output.at("size"), output.at("xxh3"), output.value("renamed_from", "")};
    if (stays_inside(record.path)) item.outputs.push_back(std::move(record));
  }
  item.warnings = json.value("warnings", std::vector<std::string>());
  item.summary = json.value("summary", "");
  return item;
}

void set_unless_empty(Json& json, const char* key, const std::string& text) {
  if (!text.empty()) json[key] = text;
}

Json item_json(const ManifestItem& item) {
  Json json{{"command", item.command}, {"id", item.id}, {"sources", Json::array()}, {"outputs", Json::array()}};
  for (const SourceRecord& source : item.sources) {
    Json& added = json["sources"].emplace_back(Json::object());
    set_unless_empty(added, "kind", source.kind);
    set_unless_empty(added, "name", source.name);
    set_unless_empty(added, "path", source.path);
    set_unless_empty(added, "xxh3", source.hash);
    set_unless_empty(added, "doubts", source.doubts);
  }
  for (const OutputRecord& output : item.outputs) {
    Json& added =
        json["outputs"].emplace_back(Json{{"path", output.path}, {"size", output.size}, {"xxh3", output.hash}});
    set_unless_empty(added, "renamed_from", output.renamed_from);
  }
  set_unless_empty(json, "settings", item.settings);
  set_unless_empty(json, "summary", item.summary);
  if (!item.warnings.empty()) json["warnings"] = item.warnings;
  return json;
}

}  // namespace

std::optional<Manifest> parse_manifest(ByteView bytes) {
  // Items are taken as they are parsed: the tree of a whole install's manifest would take hundreds of megabytes.
  constexpr int kItemDepth = 2;
  Manifest manifest;
  const auto take_items = [&](int depth, Json::parse_event_t event, const Json& value) {
    if (depth > 2 * kItemDepth + 2) throw Error("nested too deeply");
    if (depth != kItemDepth || event != Json::parse_event_t::object_end) return true;
    manifest.items.push_back(item_from(value));
    return false;
  };
  try {
    const Json json = Json::parse(bytes.begin(), bytes.end(), take_items);
    manifest.failures = json.value("failures", std::vector<std::string>());
    return json.at("paddock_manifest") == kManifestVersion ? std::optional(std::move(manifest)) : std::nullopt;
  } catch (const Json::exception&) {
    return std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::optional<Manifest> read_manifest(const fs::path& path) {
  try {
    return parse_manifest(disk_source(path, path_text(path))->read_without_limit());
  } catch (const Error&) {
    return std::nullopt;
  }
}

void write_manifest(const fs::path& path, const Manifest& manifest) {
  WholeFile file(path);
  file.write(text_bytes(fmt::format("{{\n\"paddock_manifest\": {},\n\"failures\": {},\n\"items\": [", kManifestVersion,
                                    json_line(manifest.failures))));
  for (const ManifestItem& item : manifest.items) {
    file.write(text_bytes((&item == manifest.items.data() ? "\n" : ",\n") + json_line(item_json(item))));
  }
  file.write(text_bytes("\n]\n}\n"));
  file.commit();
}

}  // namespace paddock
