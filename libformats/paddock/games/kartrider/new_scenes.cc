// A new scene is written as an edit, of a file that only stands in for it: an empty track, or the scene of the game's
// that the user began with. That file lies in a folder which is in no tree, but knows the game's for its parent, and so
// finds textures as the real one will.
#include "paddock/games/kartrider/new_scenes.h"

#include <algorithm>

#include "paddock/base/error.h"
#include "paddock/formats/rho/rho.h"
#include "paddock/games/kartrider/blank_scenes.h"
#include "paddock/games/kartrider/catalogue.h"
#include "paddock/games/kartrider/kartrider.h"
#include "paddock/games/kartrider/track_edit.h"
#include "paddock/games/kartrider/track_edits.h"
#include "paddock/scene/world_faces.h"
#include "paddock/tree/layer.h"

namespace paddock::kartrider {
namespace {

/// The folder of a track or a kart, which the game may not have yet.
struct Home {
  const Folder* group = nullptr;
  const Folder* existing = nullptr;
  std::string name;

  bool is_in(std::string_view wanted) const {
    return group && group->parent() && std::ranges::count(find_groups(*group->parent(), wanted), group) > 0;
  }
};

Home home_at(const NewPlace& place) {
  if (place.below.size() == 1) return {place.nearest->parent(), place.nearest, place.nearest->name()};
  return place.below.size() == 2 ? Home{place.nearest, nullptr, place.below.front()} : Home();
}

/// Those that have an archive or a track. The game's program knows no others.
std::vector<std::string> themes_of(const Folder& root) {
  std::set<std::string> themes;
  for (const Folder* group : find_groups(root, "theme")) {
    for (const Folder* theme : group->folders_and_links()) themes.insert(without_copy_mark(theme->name()));
  }
  for (const Folder* group : find_groups(root, "track")) {
    for (const Folder* track : group->folders_and_links()) {
      if (Glob("?*_[A-Z][0-9]*").matches(track->name())) themes.insert(TrackKey{track->name()}.theme());
    }
  }
  themes.erase("common");
  return {themes.begin(), themes.end()};
}

void check_new_id(const Home& home) {
  const std::string theme = TrackKey{home.name}.theme(), rest = home.name.substr(theme.size());
  const std::vector<std::string> themes = themes_of(*home.group->parent());
  const bool is_known = std::ranges::count(themes, theme) > 0;
  const bool is_well_formed = (rest.starts_with("_I") || rest.starts_with("_R")) && rest.size() > 2 &&
                              rest.find_first_not_of("0123456789", 2) == std::string::npos;
  if (is_known && is_well_formed) return;
  const std::string example =
      fmt::format("{}{}", is_known || themes.empty() ? theme : nearest_words(theme, themes, 1).front(),
                  is_well_formed ? rest : "_R50");
  if (is_known)
    throw Error(
        fmt::format("a new track's id is its theme, _R for a speed race or _I for an item race, and a number; rename "
                    "the folder {}, such as to {}",
                    home.name, example));
  throw Error(
      fmt::format("the game knows no theme \"{}\", and a new track's id must begin with one; rename the folder {}, "
                  "such as to {}. The themes are {}",
                  theme, home.name, example, join(themes, ", ")));
}

void check_is_a_track(const ClassifiedScene& track) {
  if (!track.scene.course)
    throw Error(
        R"(a track needs a course; add objects named "gate 0", "gate 1" and so on, or "route 0", "route 1" and so on)");
  if (triangles_with_tag(track, Tag::ground).empty())
    throw Error("it has no solid ground, so karts would fall through; end the road's name with [road]");
  Bounds solid;
  for (const CollisionSet& set : collision_sets(track)) solid.add(box_to_z_up(bounds_of(set.triangles)));
  if (std::min(solid.min.x, solid.min.y) >= 0 && std::max(solid.max.x, solid.max.y) < kSquareSide) return;
  const vec3 shift = glm::round(vec3(kSquareSide / 2) - solid.centre());
  const float span = std::max(solid.size().x, solid.size().y);
  throw Error(fmt::format(
      "the game ignores solid faces outside x and y from 0 to 2000, and this level's reach from ({:.0f}, {:.0f}) to "
      "({:.0f}, {:.0f}); {}",
      solid.min.x, solid.min.y, solid.max.x, solid.max.y,
      span < kSquareSide - 2
          ? fmt::format("in Blender, select everything and move it by {} along X and {} along Y", shift.x, shift.y)
          : fmt::format("scale it by {:.2f} or less, and then move its middle to (1000, 1000)",
                        std::floor(99 * kSquareSide / span) / 100)));
}

class StandInFolder {
 public:
  explicit StandInFolder(const Home& home) : home_(home), folder_(home.name, home.group) {
    for (const File& file : home.existing ? std::span(home.existing->files()) : std::span<const File>())
      folder_.add_here(file.archive, file.index, 0);
  }

  void start_from(const std::string& name, const File& source) {
    folder_.add_here(made_, made_->entries().size(), 0);
    made_->add(Entry{{name}, source.size()}, source.label(), [&source] { return source.read(); });
    sources_[name] = &source;
  }
  void start_from(const std::string& name, Bytes bytes) {
    folder_.add_here(made_, made_->entries().size(), 0);
    made_->add(std::vector{name}, name, std::move(bytes));
  }
  /// It becomes a part of the result, changed or not.
  void copy(const File& source) {
    start_from(source.name(), source);
    copies_.push_back(&source);
  }

  AppliedEdits apply(const std::string& name, const ClassifiedScene& edited, const ReadOptions& options,
                     const EditContext& context) const {
    ImageStore images(ImageNeed::pixels);
    const SceneRef ref{.id = name, .file = folder_.find_file(name), .format = &kOneSFormat};
    Importer importer(ref, options, images);
    AppliedEdits edits = apply_edits_to_new_file(importer, edited, context);
    for (EditedFile& file : edits.files) {
      file.made_from = real(file.made_from);
      if (!file.replaces || file.replaces->folder != &folder_) continue;
      if (!file.made_from) file.made_from = real(file.replaces);
      file.replaces = file.replaces->archive == made_ ? nullptr : real(file.replaces);
    }
    for (const File* source : copies_) {
      if (std::ranges::count(edits.files, source->name(), &EditedFile::name) == 0)
        edits.files.push_back({nullptr, source->name(), source->read(), source});
    }
    return edits;
  }

 private:
  /// The game's file that one stands for, if any.
  const File* real(const File* file) const {
    if (!file || file->folder != &folder_) return file;
    if (file->archive != made_) return home_.existing->find_file(file->name());
    return sources_.contains(file->name()) ? sources_.at(file->name()) : nullptr;
  }

  Home home_;
  Folder folder_;
  std::shared_ptr<Layer> made_ = std::make_shared<Layer>();
  std::map<std::string, const File*> sources_;
  std::vector<const File*> copies_;
};

AppliedEdits add_kart(const Home& home, const ClassifiedScene& edited, const ReadOptions& options,
                      const EditContext& context) {
  const Client client(home.group->parent(), options);
  for (const Folder* lender : home.existing ? client.model_folders(*home.existing) : std::vector<const Folder*>()) {
    const File* model = lender->find_file("model.1s");
    if (!model) continue;
    StandInFolder folder(home);
    folder.start_from("model.1s", *model);
    AppliedEdits edits = folder.apply("model.1s", edited, options, context);
    // To stay as it was, it must stop borrowing a model that changes.
    if (std::ranges::count(edits.files, "model.1s", &EditedFile::name) == 0 &&
        context.open(*model)->read_all() != model->read())
      edits.files.push_back({nullptr, "model.1s", model->read(), model});
    return edits;
  }
  throw Error(
      fmt::format("the game has no kart \"{}\" with a model, and a new one cannot be added; use the folder of one that "
                  "`paddock ls --scenes` lists",
                  home.name));
}

std::vector<const File*> textures_of(const File& scene, const ReadOptions& options) {
  ImageStore images(ImageNeed::none);
  const SceneRef ref{.id = scene.label(), .file = &scene, .format = &kOneSFormat};
  Importer importer(ref, options, images);
  kOneSFormat.import(importer);
  std::vector<const File*> files;
  for (const Material& material : importer.scene().materials) {
    if (const File* file = material.texture.empty() ? nullptr : importer.find("texture", material.texture))
      files.push_back(file);
  }
  return files;
}

/// A copy of one of the game's tracks takes that one's sky and pictures with it. Returns whether it has a sky.
bool copy_surroundings(const Home& home, const Folder& source, const ReadOptions& options, const EditContext& context,
                       StandInFolder& folder) {
  const File* sky = context.is_given_beside("skydome") ? nullptr : source.find_file("skydome.1s");
  std::vector<const File*> files;
  for (const File& file : source.files()) {
    const std::string name = fold_case(file.name());
    if (&file == sky || !(name.starts_with("xt_") || name.ends_with(".1s"))) files.push_back(&file);
  }
  // Another theme's folder lacks the sky's textures.
  if (sky && TrackKey{source.name()}.theme() != TrackKey{home.name}.theme())
    std::ranges::copy(textures_of(*sky, options), std::back_inserter(files));
  std::set<std::string> names;
  for (const File* file : files) {
    if (!context.is_given_beside(stem_of(fold_case(file->name()))) && names.insert(fold_case(file->name())).second)
      folder.copy(*file);
  }
  return sky != nullptr;
}

AppliedEdits add_to_track(const Home& home, const std::string& name, const ClassifiedScene& edited,
                          const ReadOptions& options, const EditContext& context) {
  const Folder& root = *home.group->parent();
  const Client client(&root, options);
  const File* own_track = home.existing ? home.existing->find_file("track.1s") : nullptr;
  const TrackKey key{home.name};
  const Listing listing =
      find_listing(*client.table(client.catalogue(key.theme())), *client.table(client.track_locale()), key);
  if (!own_track && !listing.folder.empty() && !same_ignoring_case(listing.folder, home.name))
    throw Error(fmt::format(
        "{} has no scene of its own, and borrows that of {}; save it in that track's folder, or under a new id",
        home.name, listing.folder));
  if (!own_track && !listing.has_row) check_new_id(home);
  if (!own_track && name != "track.1s" && !context.is_given_beside("track"))
    throw Error(fmt::format("the game has no track {} for it to belong to; give a track.glb beside it", home.name));

  StandInFolder folder(home);
  const File* source = exported_file(root, edited.scene);
  if (name == "skydome.1s") {
    const bool is_from_a_sky = source && same_ignoring_case(source->name(), name);
    if (is_from_a_sky) {
      folder.start_from(name, *source);
    } else {
      folder.start_from(name, blank_sky());
    }
    return folder.apply(name, edited, options, context);
  }
  check_is_a_track(edited);
  if (source && !fold_case(source->name()).starts_with("track")) source = nullptr;
  if (own_track) source = own_track;
  const bool has_sky = source && !own_track && copy_surroundings(home, *source->folder, options, context, folder);
  if (source) {
    const File* twin = source->folder->find_file("track_rvs.1s");
    if (!own_track) folder.start_from("track.1s", *source);
    if (name != "track.1s") folder.start_from(name, twin ? *twin : *source);
  } else {
    for (const std::string& each : std::set<std::string>{"track.1s", name})
      folder.start_from(each, blank_track(edited));
  }
  AppliedEdits edits = folder.apply(name, edited, options, context);
  const bool needs_sky = name == "track.1s" && !has_sky && !context.is_given_beside("skydome") &&
                         !(home.existing && home.existing->find_file("skydome.1s"));
  if (needs_sky) edits.files.push_back({nullptr, "skydome.1s", plain_sky(edits.expected.scene.fog)});
  return edits;
}

}  // namespace

std::optional<std::string> name_of_new_scene(const NewPlace& place) {
  const Home home = home_at(place);
  const std::string stem = fold_case(stem_of(place.below.back()));
  const bool is_of_a_track = home.is_in("track") && (stem == "track" || stem == "track_rvs" || stem == "skydome");
  return is_of_a_track || (home.is_in("kart") && stem == "model") ? std::optional(stem + ".1s") : std::nullopt;
}

AppliedEdits add_scene(const NewPlace& place, const ClassifiedScene& edited, const ReadOptions& options,
                       const EditContext& context) {
  const Home home = home_at(place);
  return home.is_in("kart") ? add_kart(home, edited, options, context)
                            : add_to_track(home, place.below.back(), edited, options, context);
}

ArchivePtr new_archive(const NewPlace& place, const File& neighbour) {
  const Home home = home_at(place);
  const std::string& beside = neighbour.archive->name();
  if (home.existing || !home.is_in("track") || !same_ignoring_case(place.below.back(), "track.1s") || beside.empty())
    return nullptr;
  const std::string name = fmt::format("track_{}.rho", home.name);
  const Facts facts = neighbour.archive->facts();
  const bool is_first_version =
      rho::data_hash_of(*neighbour.archive) && std::ranges::count(facts, Facts::value_type("version", "1.0")) > 0;
  return rho::open(
      memory_source(beside.substr(0, beside.rfind('/') + 1) + name, rho::write(name, is_first_version ? 0 : 1, {})),
      name);
}

}  // namespace paddock::kartrider
