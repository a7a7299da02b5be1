#pragma once

#include "paddock/io/byte_writer.h"
#include "paddock/io/cursor.h"
#include "support/support.h"

namespace paddock::test {

/// Changes a GLB's JSON, as a modelling program would. Like Blender by default, it drops every `extras`.
inline Bytes edited_glb(ByteView glb, const std::function<void(Json&)>& edit = {}) {
  Cursor in("glb", glb.subspan(12));
  const std::uint32_t size = in.u32("size");
  in.skip(4, "type");
  Json json = Json::parse(as_text(in.bytes(size, "JSON")));
  json["asset"]["generator"] = "another program";
  for (Json& table : json) {
    for (Json& item : table) {
      if (item.is_object()) item.erase("extras");
    }
  }
  if (edit) edit(json);
  std::string text = json.dump();
  text.resize((text.size() + 3) / 4 * 4, ' ');
  ByteWriter out;
  out.text("glTF");
  for (const std::size_t word : {std::size_t{2}, 20 + text.size() + in.remaining(), text.size()}) out.u32(word);
  out.text("JSON" + text);
  out.bytes(in.rest());
  return out.take();
}

/// The first node whose name begins so.
inline Json& node_named(Json& gltf, std::string_view start) {
  for (Json& node : gltf["nodes"]) {
    if (node["name"].get<std::string>().starts_with(start)) return node;
  }
  throw Error(fmt::format("no node {}", start));
}

inline void move_node(Json& node, vec3 by) {
  node["translation"] = json_of(vec3_of(node.value("translation", json_of(vec3(0)))) + by);
}

inline void add_root_node(Json& gltf, const Json& node) {
  gltf["scenes"][0]["nodes"].push_back(gltf["nodes"].size());
  gltf["nodes"].push_back(node);
}

/// The census without what only `extras` can carry.
inline Json plain_census(const fs::path& input, const std::string& id = "*") {
  Json rows = Json::array();
  const Json census = paddock({"census", input, "--only", id, "--json"}).json();
  for (const Json& row : census.at("rows"))
    rows.push_back({row["material"], row["class"], row["collision"], row["drawn"], row["role"], row["faces"]});
  return rows;
}

}  // namespace paddock::test
