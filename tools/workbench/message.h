#pragma once

#include <map>

#include "paddock/base/bytes.h"
#include "paddock/text/json.h"

namespace paddock::workbench {

struct Request {
  bool is_post = false;
  std::string path;  ///< After the secret and its slash.
  std::map<std::string, std::string> fields;
  ByteView body;

  /// Empty if it is not there.
  std::string field(const std::string& name) const { return fields.contains(name) ? fields.at(name) : ""; }
};

struct Reply {
  std::string media_type;
  Bytes body;
  std::string redirect;  ///< Where to go instead, relative to the request.
};

inline Reply reply_with(const Json& json) { return {"application/json", to_bytes(json_line(json))}; }

}  // namespace paddock::workbench
