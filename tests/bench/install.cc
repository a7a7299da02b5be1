#include "install.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <numbers>
#include <random>
#include <thread>

#include "demo/circuit.h"
#include "demo/kart_model.h"
#include "demo/modelling.h"
#include "demo/textures.h"
#include "demo/toon_part.h"
#include "paddock/formats/bml/bml.h"
#include "paddock/formats/rho/mount_table.h"
#include "paddock/formats/rho/rho.h"
#include "paddock/formats/rho5/rho5.h"
#include "paddock/images/codecs.h"
#include "paddock/output/whole_file.h"

namespace paddock::bench {
namespace {

constexpr int kThemes = 35;
constexpr int kTexturesPerTheme = 150;
constexpr int kTexturesPerTrack = 70;
constexpr int kOtherArchives = 1275;
constexpr int kKarts = 1100;
constexpr double kLargestArchive = 325e6;
constexpr int kStretches = 60;
constexpr int kProps = 340;

std::string texture_name(int texture) {
  constexpr std::array kKinds{"road", "wall", "grass", "wood", "prop"};
  return fmt::format("{}_{:03}", kKinds.at(texture % kKinds.size()), texture);
}

/// Blotches under a grain, which deflates about as badly as a painted texture. Every fourth has holes.
Bytes make_texture(int seed) {
  const bool has_holes = seed % 4 == 3;
  const vec3 dark = 120.0F * vec3(demo::scatter(seed, 0, 1), demo::scatter(seed, 1, 1), demo::scatter(seed, 2, 1));
  Pixels pixels(256, 256);
  for (int y = 0; y < 256; ++y) {
    for (int x = 0; x < 256; ++x) {
      const float blotch = demo::noise(vec2(x, y) / 16.0F, 16, seed);
      const vec3 colour = dark + blotch * vec3(90, 80, 60) + 30 * demo::scatter(x, y, seed);
      pixels.at(x, y) = {static_cast<std::uint8_t>(colour.r), static_cast<std::uint8_t>(colour.g),
                         static_cast<std::uint8_t>(colour.b),
                         static_cast<std::uint8_t>(has_holes && blotch < 0.3F ? 0 : 255)};
    }
  }
  return encode_dds(pixels, has_holes ? DdsFormat::dxt3 : DdsFormat::dxt1);
}

std::vector<NamedBytes> theme_files(int theme) {
  std::vector<NamedBytes> files;
  files.reserve(kTexturesPerTheme);
  for (int i = 0; i < kTexturesPerTheme; ++i)
    files.push_back({"texture/" + texture_name(i) + ".dds", make_texture(theme * kTexturesPerTheme + i)});
  return files;
}

/// A hilly loop of 6,720 solid faces among 23,800 faces of scenery, in about as many meshes as the largest real tracks.
class TrackMaker {
 public:
  TrackMaker(int seed, int place_in_theme) : seed_(seed), first_texture_(37 * place_in_theme) {}

  Bytes write() {
    auto& track = model_.document().add_object<one_s::TrackContainer>(one_s::Class::TrackContainer);
    track.scene = &model_.root();
    for (int stretch = 0; stretch < kStretches; ++stretch) add_stretch(stretch);
    for (int prop = 0; prop < kProps; ++prop) add_prop(prop);
    add_course(track);
    return one_s::write(track);
  }

 private:
  /// `along` counts stretches, and `across` is 1 at the road's outer edge.
  vec3 place(float along, float across) const {
    const float angle = glm::two_pi<float>() * along / kStretches;
    const auto phase = static_cast<float>(seed_);
    const float radius = 500 + 90 * std::sin(3 * angle + phase) + 12 * across;
    return {1000 + radius * std::cos(angle), 60 + 25 * std::sin(2 * angle + 2 * phase),
            -1000 + radius * std::sin(angle)};
  }

  /// A theme's tracks take overlapping runs of its textures.
  std::string texture(int mesh) const {
    return texture_name((first_texture_ + mesh % kTexturesPerTrack) % kTexturesPerTheme);
  }

  /// `point` takes a column and a row. Quads share no corners, as real tracks have nearly two vertices to a face.
  template <class Point>
  static Primitive sheet(int columns, int rows, const Point& point) {
    Primitive shape;
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < columns; ++column) {
        const auto corner = [&](int x, int y) {
          return point(static_cast<float>(column + x), static_cast<float>(row + y));
        };
        const vec2 uv = demo::plan(corner(0, 0)) / 16.0F;
        demo::add_quad(shape, {corner(0, 0), corner(0, 1), corner(1, 1), corner(1, 0)}, uv, uv + 0.5F);
      }
    }
    return shape;
  }

  /// A road of five lanes, with a wall at each side.
  void add_stretch(int stretch) {
    const auto point = [&](float column, float row) {
      const float wall = column == 0 || column == 7 ? 3 : 0;
      return place(static_cast<float>(stretch) + row / 8, (std::clamp(column, 1.0F, 6.0F) - 3.5F) / 2.5F) + kUp * wall;
    };
    model_.add_solid(fmt::format("RoadObj{:02}", stretch), sheet(7, 8, point), texture(stretch));
  }

  void add_prop(int prop) {
    const vec3 base = place(kStretches * demo::scatter(prop, 0, seed_),
                            (prop % 2 == 0 ? 1.0F : -1.0F) * (2 + 8 * demo::scatter(prop, 1, seed_)));
    const auto point = [&](float column, float row) {
      const float radius = 3 + 2 * demo::scatter(static_cast<int>(column + 8 * row), prop, seed_);
      return base + vec3(radius * std::cos(column * 0.9F), 2 * row, radius * std::sin(column * 0.9F));
    };
    model_.add_mesh(model_.root(), fmt::format("Object{:03}", prop), sheet(7, 5, point), texture(prop));
  }

  void add_course(one_s::TrackContainer& track) {
    auto& road = model_.document().add_object<one_s::TrackObject>(one_s::Class::ToRoad);
    road.name = "main";
    road.cyclic = true;
    for (int stretch = 0; stretch < kStretches; ++stretch) {
      const auto along = static_cast<float>(stretch);
      one_s::RoadElement& element = road.elements.emplace_back();
      for (const float height : {-4.0F, 18.0F}) {
        for (const float side : {2.0F, -2.0F})
          element.points.push_back(demo::to_z_up(place(along, side) + kUp * height));
      }
      element.gate = {{0, 1, 3}, {0, 3, 2}};
      for (const float at : {along, along + 0.5F, along + 1}) {
        element.frames.push_back({demo::to_z_up(place(at, 0)),
                                  demo::to_z_up(glm::normalize(place(at + 0.1F, 0) - place(at, 0))),
                                  demo::to_z_up(kUp)});
      }
    }
    road.elements.front().name = "start";
    road.elements.back().name = "end";
    const XmlElement lap{"road", "", {{"name", "main"}, {"start", "start"}, {"end", "end"}}};
    auto& settings = model_.document().add_object<one_s::TrackObject>(one_s::Class::TrackObject);
    settings.name = "track";
    settings.xml = &model_.document().add(XmlElement{"property", "", {}, {{"course", "", {}, {lap}}}});
    track.objects = {&settings, &road};
  }

  int seed_;
  int first_texture_;
  demo::Model model_;
};

/// Music and menus, as noise. The second largest archive is half the size of the first, the third a third, and so on.
std::vector<NamedBytes> other_files(int rank, double largest) {
  constexpr int kFiles = 60;
  const auto words = static_cast<std::size_t>(largest / (rank + 1) / kFiles / 8);
  std::mt19937_64 random(rank);
  std::vector<NamedBytes> files;
  files.reserve(kFiles);
  for (int i = 0; i < kFiles; ++i) {
    std::vector<std::uint64_t> noise(words);
    std::ranges::generate(noise, std::ref(random));
    files.push_back({fmt::format("part{}/소리{:02}.ogg", i / 20, i), to_bytes(raw_bytes(noise))});
  }
  return files;
}

Bytes as_game_xml(const XmlElement& root) { return to_utf16le("\uFEFF" + print_xml(root)); }

std::string track_name(int track, int themes) {
  return fmt::format("land{:02}_R{:02}", track % themes, track / themes + 1);
}

std::vector<NamedBytes> track_lists(int tracks, int themes) {
  XmlElement catalogue{"trackList"}, locale{"trackList"};
  for (int i = 0; i < tracks; ++i) {
    const std::string id = track_name(i, themes);
    catalogue.children.push_back(
        {"track", "", {{"id", id}, {"gameType", "speed"}, {"laps", "2"}, {"difficulty", "3"}}});
    locale.children.push_back({"track", "", {{"id", id}, {"name", fmt::format("赛道 {}", i)}}});
  }
  return {{"track@zz.bml", bml::write(catalogue)}, {"trackLocale@cn.bml", bml::write(locale)}};
}

/// The karts, of which every third borrows its model, and the tables in which they are among 25 times as many other
/// items.
void write_karts(const fs::path& folder, int karts) {
  constexpr int kItemsForEachKart = 25;
  const Bytes model = demo::write_kart(), skin = encode_png(demo::toon_skin());
  XmlElement items{"itemtable"}, shop{"itemList"};
  items.children.push_back({"color", "", {{"id", "1"}, {"base", "255 58 174 25"}, {"high", "255 210 255 0"}}});
  std::vector<NamedBytes> files;
  for (int i = 0; i < karts * kItemsForEachKart; ++i) {
    const std::string id = std::to_string(i), name = fmt::format("item{:04}", i);
    items.children.push_back({i < karts ? "kart" : "balloon", "", {{"id", id}, {"name", name}, {"orgColorId", "1"}}});
    shop.children.push_back(
        {"item", "", {{"itemCatId", i < karts ? "3" : "9"}, {"itemId", id}, {"itemName", "道具 " + id}}});
    if (i >= karts) continue;
    XmlElement parameters{"BodyParam", "", {{"ForwardAccelForce", std::to_string(i % 200)}, {"DragFactor", "-0.02"}}};
    if (i % 3 == 2) {
      parameters.attributes.emplace_back("addModelFolder", fmt::format("item{:04}", i - 1));
    } else {
      files.push_back({"kart_/" + name + "/model.1s", model});
      files.push_back({"kart_/" + name + "/1.png", skin});
    }
    for (const char* region : {"cn", "kr", "tw"})
      files.push_back({fmt::format("kart_/{}/param@{}.xml", name, region), as_game_xml(parameters)});
  }
  const auto write_pack = [&](const std::string& name, const std::vector<NamedBytes>& content) {
    write_whole_file(folder / name, rho5::write(name, "CN", content));
  };
  write_pack("DataPack1_00000.rho5", {{"etc_/itemTable.kml", as_game_xml(items)}});
  write_pack("DataPack2_00000.rho5", files);
  write_pack("DataPack4_00000.rho5", {{"zeta_/cn/shop/data/item.kml", as_game_xml(shop)}});
}

struct Plan {
  std::string group, name;
  std::function<std::vector<NamedBytes>()> files;

  std::string file_name() const { return (group.empty() ? name : group + "_" + name) + ".rho"; }
};

std::vector<Plan> plan_archives(int tracks) {
  const double share = static_cast<double>(tracks) / kFullTrackCount;
  const auto themes = static_cast<int>(std::ceil(kThemes * share));
  std::vector<Plan> plans;
  plans.reserve(themes + tracks + kOtherArchives);
  for (int i = 0; i < themes; ++i)
    plans.push_back({"theme", fmt::format("land{:02}", i), [i] { return theme_files(i); }});
  for (int i = 0; i < tracks; ++i) {
    plans.push_back({"track", track_name(i, themes), [i, themes] {
                       return std::vector<NamedBytes>{{"track.1s", TrackMaker(i, i / themes).write()}};
                     }});
  }
  plans.push_back({"track", "common", [tracks, themes] { return track_lists(tracks, themes); }});
  // Their sizes add up to the largest's times a harmonic number.
  const auto harmonic = [](double count) { return std::log(count) + std::numbers::egamma; };
  const double largest = kLargestArchive * share * harmonic(kOtherArchives) / harmonic(kOtherArchives * share);
  for (int i = 0; i < static_cast<int>(kOtherArchives * share); ++i) {
    // The largest lie at the top, and have no underscore.
    constexpr std::array kWholeGroups{"item", "stuff", "effect", "myRoom", "dialog", "boss"};
    const bool is_whole = i < std::ssize(kWholeGroups);
    plans.push_back({is_whole ? "" : std::array{"sound", "stage", "character", "gui"}.at(i % 4),
                     is_whole ? kWholeGroups.at(i) : fmt::format("set{:04}", i),
                     [i, largest] { return other_files(i, largest); }});
  }
  return plans;
}

Bytes mount_table(const std::vector<Plan>& plans) {
  XmlElement root{"PackFolder", "", {{"name", "KartRider"}}};
  for (const Plan& plan : plans) {
    const XmlElement archive{"RhoFolder", "", {{"name", plan.name}, {"fileName", plan.file_name()}}};
    root.children.push_back(plan.group.empty() ? archive
                                               : XmlElement{"PackFolder", "", {{"name", plan.group}}, {archive}});
  }
  return rho::write_mount_table(root);
}

}  // namespace

void write_install(const fs::path& folder, int tracks) {
  make_folders(folder);
  const std::vector<Plan> plans = plan_archives(tracks);
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = 0; (i = next++) < plans.size();) {
      const std::string name = plans[i].file_name();
      write_whole_file(folder / name, rho::write(name, 1, plans[i].files(), 6));
    }
  };
  std::vector<std::future<void>> workers(std::max(std::thread::hardware_concurrency(), 1U));
  for (auto& worker : workers) worker = std::async(std::launch::async, work);
  for (auto& worker : workers) worker.get();
  write_karts(folder, kKarts * tracks / kFullTrackCount);
  // Last, so that a folder that has it is whole.
  write_whole_file(folder / "aaa.pk", mount_table(plans));
}

}  // namespace paddock::bench
