#include "paddock/formats/bml/bml.h"

#include "paddock/base/limits.h"
#include "paddock/io/encoding.h"

namespace paddock::bml {
namespace {

XmlElement read_nested(Cursor& in, std::size_t depth, std::size_t& elements) {
  if (depth > limits::kNesting) in.fail(fmt::format("elements are nested past the limit of {}", limits::kNesting));
  if (++elements > limits::kXmlElements)
    in.fail(fmt::format("more than the limit of {} elements", limits::kXmlElements));
  XmlElement element;
  element.name = read_string(in, "element name");
  element.text = read_string(in, "element text");
  const std::size_t attributes = in.count(8, "attribute count");
  elements += attributes;
  if (elements > limits::kXmlElements)
    in.fail(fmt::format("more than the limit of {} attributes", limits::kXmlElements));
  for (std::size_t i = 0; i < attributes; ++i) {
    std::string name = read_string(in, "attribute name");
    element.attributes.emplace_back(std::move(name), read_string(in, "attribute value"));
  }
  for (std::size_t left = in.count(16, "child count"); left > 0; --left) {
    element.children.push_back(read_nested(in, depth + 1, elements));
  }
  return element;
}

/// BML has no signature. It opens with a short count and a name in UTF-16.
bool looks_like_bml(ByteView head) {
  if (head.size() < 16 || head[0] == 0 || head[0] > 64 || head[1] != 0 || head[2] != 0 || head[3] != 0) return false;
  const std::size_t end = 4 + 2 * std::size_t{head[0]};
  if (end + 4 > head.size() || head[end + 3] != 0) return false;
  for (std::size_t i = 4; i < end; i += 2) {
    if (head[i] < '-' || head[i] > 'z' || head[i + 1] != 0) return false;
  }
  return true;
}

XmlElement read_text_xml(const Source& source, const ReadOptions& options) {
  return parse_xml(source.read_all(), source.name(), options.code_page(kKoreanCodePage));
}

Facts xml_facts(const XmlElement& root) { return {{"root", root.name}, {"children", as_fact(root.children.size())}}; }

/// Only the encoding changes, so that comments and layout survive.
std::optional<Converted> convert_text_xml(const Source& source, const ReadOptions& options) {
  const Bytes bytes = source.read_all();
  std::string text = decode_xml(bytes, options.code_page(kKoreanCodePage), source.name());
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  const std::size_t end = text.find("?>");
  if (start != std::string::npos && end != std::string::npos && text.compare(start, 6, "<?xml ") == 0) {
    text.replace(0, end + 2, R"(<?xml version="1.0" encoding="UTF-8"?>)");
  }
  return Converted{extension_of(source.name()), to_bytes(text)};
}

std::optional<Bytes> unconvert_binary(const Source& original, const Source& edited, const ReadOptions& options) {
  const Bytes bytes = edited.read_all();
  const XmlElement before = read(original.read_all(), original.name());
  const XmlElement after =
      looks_like_bml(bytes) ? read(bytes, edited.name())
                            : with_real_names(parse_xml(bytes, edited.name(), options.fallback_code_page(kUtf8Only)));
  // Text that is only white space does not survive the conversion, and must not count as a change.
  if (after == before ||
      after == with_real_names(parse_xml(text_bytes(print_xml(before)), original.name(), kKoreanCodePage)))
    return std::nullopt;
  return write(after);
}

/// The text without its declaration, and the declaration.
std::pair<std::string, std::string> split_declaration(const std::string& text) {
  const std::size_t end = text.find("?>");
  if (end == std::string::npos || !trim(text).starts_with("<?xml ")) return {text, ""};
  return {text.substr(end + 2), text.substr(0, end + 2)};
}

std::optional<Bytes> unconvert_text(const Source& original, const Source& edited, const ReadOptions& options) {
  const Bytes before = original.read_all();
  const Bytes after = edited.read_all();
  // An edit is in the game's code page only if the file that it was made from is.
  const bool was_unicode = is_utf8(as_text(before)) || encode_with_mark_of(before, {});
  const CodePage code_page = options.fallback_code_page(was_unicode ? kUtf8Only : kKoreanCodePage);
  parse_xml(after, edited.name(), code_page);
  const auto [old_body, declaration] =
      split_declaration(decode_xml(before, options.code_page(kKoreanCodePage), original.name()));
  const std::string body = split_declaration(decode_xml(after, code_page, edited.name())).first;
  if (body == old_body) return std::nullopt;
  return encode_xml_like(before, declaration + body, options.code_page(kKoreanCodePage), edited.name());
}

}  // namespace

std::string read_string(Cursor& in, std::string_view what) {
  const std::size_t units = in.count(2, what);
  std::string text = from_utf16le(in.bytes(2 * units, what));
  // The game's own strings end there.
  text.resize(std::min(text.find('\0'), text.size()));
  return text;
}

void write_string(ByteWriter& out, std::string_view text) {
  const Bytes units = to_utf16le(text);
  out.u32(units.size() / 2);
  out.bytes(units);
}

XmlElement read_element(Cursor& in) {
  std::size_t elements = 0;
  return read_nested(in, 0, elements);
}

void write_element(ByteWriter& out, const XmlElement& element) {
  write_string(out, element.name);
  write_string(out, element.text);
  out.u32(element.attributes.size());
  for (const auto& [name, value] : element.attributes) {
    write_string(out, name);
    write_string(out, value);
  }
  out.u32(element.children.size());
  for (const XmlElement& child : element.children) write_element(out, child);
}

XmlElement read(ByteView bytes, std::string_view file) {
  Cursor in(file, bytes);
  XmlElement root = read_element(in);
  in.expect_end("the root element");
  return root;
}

Bytes write(const XmlElement& root) {
  ByteWriter out;
  write_element(out, root);
  return out.take();
}

XmlElement read_text_or_binary(const Source& source, const ReadOptions& options) {
  const Bytes bytes = source.read_all();
  if (looks_like_bml(bytes)) return read(bytes, source.name());
  return parse_xml(bytes, source.name(), options.code_page(kKoreanCodePage));
}

XmlElement read_text_or_binary(const File& file, const ReadOptions& options) {
  return read_text_or_binary(*file.open(), options);
}

Bytes write_like(const Source& model, const XmlElement& root, const ReadOptions& options) {
  const Bytes bytes = model.read_all();
  if (looks_like_bml(bytes)) return write(root);
  const CodePage code_page = options.code_page(kKoreanCodePage);
  std::string text = split_declaration(decode_xml(bytes, code_page, model.name())).second;
  for (const XmlElement& top : root.name.empty() ? std::span(root.children) : std::span(&root, 1))
    text += split_declaration(print_xml(top)).first;
  return encode_xml_like(bytes, trim(text), code_page, model.name());
}

const Format kFormat{
    .name = "BML",
    .detect = [](const Probe& probe) { return looks_like_bml(probe.head); },
    .own_extensions = "bml",
    .describe = [](const Source& source,
                   const ReadOptions&) { return xml_facts(read(source.read_all(), source.name())); },
    .convert =
        [](const Source& source, const ReadOptions&) {
          return std::optional(Converted{"xml", to_bytes(print_xml(read(source.read_all(), source.name())))});
        },
    .unconvert = unconvert_binary,
    .xml = read_text_or_binary,
};

const Format kTextXmlFormat{
    .name = "XML",
    .detect =
        [](const Probe& probe) {
          const std::string extension = extension_of(probe.name);
          // A file with zeros between its letters cannot be read, but it is XML, and its error should say why.
          std::string head = decode_ascii_of(probe.head);
          std::erase(head, '\0');
          return (extension == "xml" || extension == "kml") && trim(head).starts_with('<');
        },
    .describe = [](const Source& source,
                   const ReadOptions& options) { return xml_facts(read_text_xml(source, options)); },
    .convert = convert_text_xml,
    .unconvert = unconvert_text,
    .xml = read_text_xml,
};

}  // namespace paddock::bml
