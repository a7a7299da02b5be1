#include "paddock/io/xml.h"

#include <tinyxml2.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "paddock/base/error.h"
#include "paddock/base/limits.h"
#include "paddock/io/code_page.h"
#include "paddock/io/cursor.h"
#include "paddock/io/encoding.h"

namespace paddock {
namespace {

void collect(const XmlElement& element, std::string_view wanted, std::vector<const XmlElement*>& found) {
  if (element.is(wanted)) found.push_back(&element);
  for (const XmlElement& child : element.children) collect(child, wanted, found);
}

XmlElement convert(const tinyxml2::XMLNode& node) {
  XmlElement result;
  if (const tinyxml2::XMLElement* element = node.ToElement()) {
    result.name = repair_utf8(element->Name());
    for (const auto* attribute = element->FirstAttribute(); attribute; attribute = attribute->Next()) {
      result.attributes.emplace_back(repair_utf8(attribute->Name()), repair_utf8(attribute->Value()));
    }
  }
  for (const tinyxml2::XMLNode* child = node.FirstChild(); child; child = child->NextSibling()) {
    if (child->ToElement()) result.children.push_back(convert(*child));
    if (child->ToText()) result.text += repair_utf8(child->Value());
  }
  return result;
}

/// tinyxml2 accepts a declaration only as the very first node; hand-written files put comments before it.
void blank_declarations(std::string& text) {
  for (std::size_t start = text.find("<?xml"); start != std::string::npos; start = text.find("<?xml", start)) {
    const std::size_t end = text.find("?>", start);
    if (end == std::string::npos) return;
    for (; start < end + 2; ++start) text[start] = text[start] == '\n' ? '\n' : ' ';
  }
}

/// Empty if there is none.
std::string declared_encoding(std::string_view text) {
  const std::size_t start = text.find("<?xml");
  if (start == std::string_view::npos) return {};
  const std::string declaration(text.substr(start, text.find("?>", start) - start));
  tinyxml2::XMLDocument document;
  document.Parse(("<" + declaration.substr(2) + "/>").c_str());
  const char* name = document.RootElement() ? document.RootElement()->Attribute("encoding") : nullptr;
  return name ? name : "";
}

CodePage code_page_of(ByteView bytes, const CodePage& otherwise) {
  const std::string declared = declared_encoding(as_text(bytes));
  // A declaration that could be read as bytes is not in UTF-16, whatever it says.
  if (declared.empty() || from_code_page("<?xml ", declared).text != "<?xml ") return otherwise;
  // Editors write "UTF-8" by themselves, so that rules nothing out.
  return code_page_number(declared) == kUtf8CodePage ? CodePage{otherwise.name} : CodePage{declared, true};
}

std::string unescaped_codes(std::string_view text) {
  constexpr std::size_t kEscapeBytes = 7;
  std::string result;
  while (!text.empty()) {
    unsigned code = 0;
    const bool is_escape = text.size() >= kEscapeBytes && text.starts_with("_x") && text[6] == '_' &&
                           std::from_chars(&text[2], &text[6], code, 16).ptr == &text[6];
    if (is_escape) {
      append_utf8(result, code);
    } else {
      result.push_back(text[0]);
    }
    text.remove_prefix(is_escape ? kEscapeBytes : 1);
  }
  return result;
}

std::string_view explain(tinyxml2::XMLError error) {
  switch (error) {
    case tinyxml2::XML_ERROR_EMPTY_DOCUMENT:
      return "there is no element";
    case tinyxml2::XML_ERROR_MISMATCHED_ELEMENT:
      return "an element is not closed by its own end tag";
    case tinyxml2::XML_ERROR_PARSING_ATTRIBUTE:
      return "an attribute is repeated or cut short, or its value is not in quotes";
    case tinyxml2::XML_ERROR_PARSING_COMMENT:
      return "a comment is not closed";
    case tinyxml2::XML_ELEMENT_DEPTH_EXCEEDED:
      return "elements are nested too deeply";
    default:
      return "a tag is malformed or the file is cut short";
  }
}

std::string escape_code(char32_t code) { return fmt::format("_x{:04X}_", static_cast<unsigned>(code)); }

std::string legal_name(std::string_view name) {
  std::string result;
  for (const char32_t code : code_points(name)) {
    const bool letter = (code >= 'a' && code <= 'z') || (code >= 'A' && code <= 'Z') || code == '_' ||
                        (code >= 0x3001 && code <= 0xD7FF);
    const bool may_follow = (code >= '0' && code <= '9') || code == '-' || code == '.';
    if (letter || (may_follow && !result.empty())) {
      append_utf8(result, code);
    } else {
      result += escape_code(code);
    }
  }
  return result.empty() ? "_" : result;
}

/// Not tinyxml2's printer, which writes control characters raw and lets line breaks in attributes decay to spaces.
std::string legal_text(std::string_view text) {
  std::string result;
  for (const char32_t code : code_points(text)) {
    switch (code) {
      case '&':
        result += "&amp;";
        break;
      case '<':
        result += "&lt;";
        break;
      case '>':
        result += "&gt;";
        break;
      case '"':
        result += "&quot;";
        break;
      case '\t':
      case '\n':
      case '\r':
        result += fmt::format("&#{};", static_cast<unsigned>(code));
        break;
      default:
        if (code < 0x20 || code == 0xFFFE || code == 0xFFFF) {
          result += escape_code(code);
        } else {
          append_utf8(result, code);
        }
    }
  }
  return result;
}

/// `indent` is empty inside text, where added white space would change the content.
void print_element(const XmlElement& element, const std::string& indent, std::string& out) {
  const std::string name = legal_name(element.name);
  out += indent + "<" + name;
  std::set<std::string> used;
  for (const auto& [key, value] : element.attributes) {
    std::string legal = legal_name(key);
    while (!used.insert(legal).second) legal += escape_code(used.size());
    out += fmt::format(" {}=\"{}\"", legal, legal_text(value));
  }
  if (element.text.empty() && element.children.empty()) {
    out += "/>";
    return;
  }
  out += ">" + legal_text(element.text);
  const bool spaced = !indent.empty() && element.text.empty();
  for (const XmlElement& child : element.children) print_element(child, spaced ? indent + "  " : "", out);
  out += fmt::format("{}</{}>", spaced ? indent : "", name);
}

}  // namespace

const XmlElement* XmlElement::child(std::string_view wanted) const {
  const auto found = std::ranges::find_if(children, [&](const XmlElement& element) { return element.is(wanted); });
  return found == children.end() ? nullptr : &*found;
}

std::vector<const XmlElement*> XmlElement::find_all(std::string_view wanted) const {
  std::vector<const XmlElement*> found;
  collect(*this, wanted, found);
  return found;
}

std::string decode_xml(ByteView bytes, const CodePage& code_page, std::string_view file) {
  const CodePage own = code_page_of(bytes, code_page);
  try {
    return decode_text(bytes, own, file);
  } catch (const FormatError& error) {
    if (!own.is_stated || own.name != declared_encoding(as_text(bytes))) throw;
    throw FormatError(
        file, error.offset().value_or(0),
        fmt::format("this is not text in {}, which the declaration names; correct the declaration", own.name));
  }
}

Bytes encode_xml_like(ByteView model, std::string_view text, const CodePage& code_page, std::string_view file) {
  if (std::optional<Bytes> marked = encode_with_mark_of(model, text)) return std::move(*marked);
  const CodePage own = code_page_of(model, code_page);
  if (!own.is_stated && is_utf8(as_text(model))) return to_bytes(text);
  const std::optional<std::string> bytes = to_code_page(std::string(text), own.name);
  if (!bytes)
    throw Error(file, fmt::format("it has a letter that the game's file cannot hold, as that is in {}", own.name));
  return to_bytes(*bytes);
}

XmlElement with_real_names(XmlElement element) {
  element.name = unescaped_codes(element.name);
  element.text = unescaped_codes(element.text);
  for (auto& [name, value] : element.attributes) {
    name = unescaped_codes(name);
    value = unescaped_codes(value);
  }
  for (XmlElement& child : element.children) child = with_real_names(std::move(child));
  return element;
}

XmlElement parse_xml(ByteView bytes, std::string_view file, const CodePage& code_page) {
  std::string text = decode_xml(bytes, code_page, file);
  if (static_cast<std::size_t>(std::ranges::count(text, '<')) > limits::kXmlElements) {
    throw Error(file, fmt::format("more than the limit of {} XML tags", limits::kXmlElements));
  }
  blank_declarations(text);
  // DOS editors end a file with Ctrl-Z, and some tools pad it with zeros.
  text.erase(text.find_last_not_of(std::string_view("\x1A\0 \t\r\n", 6)) + 1);
  tinyxml2::XMLDocument document;
  if (document.Parse(text.data(), text.size()) != tinyxml2::XML_SUCCESS || !document.RootElement()) {
    const auto error = document.Error() ? document.ErrorID() : tinyxml2::XML_ERROR_EMPTY_DOCUMENT;
    throw Error(file, fmt::format("line {}: not valid XML: {}", std::max(1, document.ErrorLineNum()), explain(error)));
  }
  XmlElement top = convert(document);
  return top.children.size() == 1 ? std::move(top.children.front()) : std::move(top);
}

std::string print_xml(const XmlElement& root) {
  std::string out = R"(<?xml version="1.0" encoding="UTF-8"?>)";
  if (root.name.empty() && root.attributes.empty() && root.children.size() > 1) {
    for (const XmlElement& child : root.children) print_element(child, "\n", out);
  } else {
    print_element(root, "\n", out);
  }
  return out + "\n";
}

}  // namespace paddock
