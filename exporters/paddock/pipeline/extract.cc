#include "paddock/pipeline/extract.h"

#include <map>

#include "paddock/images/codecs.h"
#include "paddock/images/image_file.h"
#include "paddock/output/output_folder.h"
#include "paddock/pipeline/entries.h"

namespace paddock {
namespace {

/// Names converted files without depending on the order in which threads finish them.
class ConvertedNames {
 public:
  ConvertedNames(const std::vector<std::string>& paths, const PathNamer& namer) : namer_(namer) {
    for (const std::string& path : paths) {
      ++uses_[fold_case(path)];
      if (without_extension(path) != path) ++uses_[fold_case(without_extension(path))];
    }
  }

  /// road.dds becomes road.png, or road.dds.png where there is another road.
  std::string path_for(const std::string& path, const std::string& extension) const {
    const std::string stem = without_extension(path);
    if (same_ignoring_case(path, stem + "." + extension)) return path;
    std::string name = uses_.at(fold_case(stem)) == 1 ? stem : path;
    while (namer_.is_taken(fmt::format("{}.{}", name, extension))) name += "~";
    return name + "." + extension;
  }

 private:
  static std::string without_extension(const std::string& path) {
    const std::size_t name = path.rfind('/') + 1;
    return path.substr(0, name + stem_of(std::string_view(path).substr(name)).size());
  }

  const PathNamer& namer_;
  std::map<std::string, int> uses_;
};

/// An entry that cannot be converted is a failure, but it is still written as it is.
std::optional<Converted> try_to_convert(Session& session, const File& file, const Bytes& bytes) {
  if (const std::optional<Pixels> pixels = file.archive->pixels(file.index))
    return Converted{"png", encode_png(*pixels)};
  const SourcePtr source = memory_source(file.label(), bytes);
  const Format* format = session.tree().registry().detect(file.name(), *source);
  try {
    return format && format->convert ? format->convert(*source, session.tree().options()) : std::nullopt;
  } catch (const UnknownImage& unknown) {
    session.warn(fmt::format("{}; written unconverted", unknown.what()));
    return std::nullopt;
  } catch (const Error& error) {
    session.fail(Error(error.file(), error.offset(), error.cause() + "; written unconverted"));
    return std::nullopt;
  }
}

bool is_among(const std::set<std::string>& chosen, const ListedFile& entry) {
  std::string path;
  for (const std::string& part : entry.path) {
    path += repair_utf8(part) + (&part == &entry.path.back() ? "" : "/");
    if (chosen.contains(path)) return true;
  }
  return false;
}

}  // namespace

FolderResult extract_entries(const InputOptions& input, const OutputOptions& output, const ExtractOptions& options,
                             Observer& observer) {
  Session session(input, observer, output.path);
  std::vector<ListedFile> entries = find_entries(session, input.only, "--only");
  if (!options.chosen.empty())
    std::erase_if(entries, [&](const ListedFile& entry) { return !is_among(options.chosen, entry); });
  if (entries.empty() && !session.failures().empty()) return {session.finish(0)};
  OutputFolder folder(to_path(output.path), "extract", output.force, session.sources());
  std::vector<std::string> paths;
  paths.reserve(entries.size());
  for (const ListedFile& entry : entries) paths.push_back(folder.namer().claim(entry.path));
  const ConvertedNames converted_names(options.convert ? paths : std::vector<std::string>(), folder.namer());

  std::vector<std::optional<ManifestItem>> items(entries.size());
  session.run(
      "Extracting", entries.size(), [&](std::size_t i) { return paths[i]; },
      [&](std::size_t i) {
        const File& file = *entries[i].file;
        const Bytes bytes = file.read();
        const std::optional<Converted> converted =
            options.convert ? try_to_convert(session, file, bytes) : std::nullopt;
        OutputRecord record =
            converted ? folder.write(converted_names.path_for(paths[i], converted->extension), converted->bytes)
                      : folder.write(paths[i], bytes);
        const std::string wanted = join(entries[i].path, "/");
        if (paths[i] != wanted) record.renamed_from = wanted;
        const std::string hash = converted ? hex_of(fast_hash(bytes)) : record.hash;
        items[i] = {.id = paths[i], .sources = {{.path = file.label(), .hash = hash}}, .outputs = {std::move(record)}};
      });
  return finish_writing(session, folder, std::move(items));
}

}  // namespace paddock
