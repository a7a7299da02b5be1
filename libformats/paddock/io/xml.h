#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "paddock/base/attributes.h"
#include "paddock/base/bytes.h"
#include "paddock/io/encoding.h"

namespace paddock {

/// An element of text or binary XML. Look-ups ignore letter case.
struct XmlElement {
  std::string name;
  std::string text;
  Attributes attributes;
  std::vector<XmlElement> children;

  bool is(std::string_view wanted) const { return same_ignoring_case(name, wanted); }
  const XmlElement* child(std::string_view wanted) const;
  /// This element and all below it that are called `wanted`, in document order.
  std::vector<const XmlElement*> find_all(std::string_view wanted) const;
  /// Empty if absent.
  std::string attribute(std::string_view wanted) const { return attribute_or_empty(attributes, wanted); }
  bool operator==(const XmlElement&) const = default;
};

/// XML as UTF-8, going by its byte-order mark, then by its declaration, then by `code_page`. Throws as decode_text().
std::string decode_xml(ByteView bytes, const CodePage& code_page, std::string_view file);

/// The opposite: `text` in the encoding of `model`. Throws Error, naming `file`, for a letter which that lacks.
Bytes encode_xml_like(ByteView model, std::string_view text, const CodePage& code_page, std::string_view file);

/// Several top-level elements come back as the children of one with no name. Throws Error with the line.
XmlElement parse_xml(ByteView bytes, std::string_view file, const CodePage& code_page);

/// Well-formed UTF-8 XML. A name that XML would refuse, or a repeated attribute, has the offending part spelt
/// `_xHHHH_`.
std::string print_xml(const XmlElement& root);
/// Undoes that spelling.
XmlElement with_real_names(XmlElement element);

}  // namespace paddock
