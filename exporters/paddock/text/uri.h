#pragma once

#include <string>
#include <string_view>

namespace paddock {

/// A relative path as a URI: every byte but `/` and the unreserved characters of RFC 3986 is percent-encoded.
std::string uri_of(std::string_view path);

}  // namespace paddock
