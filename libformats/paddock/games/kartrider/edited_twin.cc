#include "paddock/games/kartrider/edited_twin.h"

#include <algorithm>

#include "paddock/base/error.h"
#include "paddock/compare/gameplay.h"
#include "paddock/games/kartrider/catalogue.h"
#include "paddock/games/kartrider/joins.h"
#include "paddock/games/kartrider/kartrider.h"
#include "paddock/games/kartrider/one_s_course.h"
#include "paddock/restore/carry_over.h"
#include "paddock/restore/restore.h"

namespace paddock::kartrider {
namespace {

bool gates_alike(const Course& a, const Course& b) {
  Differences differences;
  compare_gates(a, b, differences);
  return differences.empty();
}

bool is_ring(const Course& course) {
  std::set<Index> reached;
  for (const Section& section : course.sections) reached.insert(section.next.begin(), section.next.end());
  return reached.size() == course.sections.size() &&
         std::ranges::none_of(course.sections, [](const Section& section) { return section.next.empty(); });
}

/// A course from one place to another then runs from its finish to its start.
Course raced_backwards(const Course& course) {
  if (course.finish == 0 || course.laps.value_or(1) > 1) return turned_round(course);
  Course turned = turned_round(course, course.finish);
  turned.finish = course.finish;
  return turned;
}

/// Whether most of its gates are passed in the same direction as the other's nearest.
bool runs_the_same_way(const Course& course, const Course& other) {
  constexpr std::size_t kSamples = 32;
  float agreement = 0;
  for (std::size_t gate = 0; gate < course.sections.size(); gate += course.sections.size() / kSamples + 1) {
    const Section& own = course.sections[gate];
    const auto distance_to = [&](const Section& each) {
      return glm::distance(each.line[0].position, own.line[0].position);
    };
    agreement += glm::dot(own.normal, std::ranges::min_element(other.sections, {}, distance_to)->normal);
  }
  return agreement > 0;
}

std::optional<Course> course_for_twin(const std::optional<Course>& forward, Course edited,
                                      const std::optional<Course>& twin, Differences& losses) {
  fit_lines_to_joins(edited, forward.value_or(Course()));
  if (forward && gates_alike(*forward, edited)) return twin;
  if (twin &&
      !(forward && (gates_alike(turned_round(*forward), *twin) || gates_alike(raced_backwards(*forward), *twin)))) {
    Subject(losses, "course").note("gates", "the reversed track has its own; export that track, and edit them there");
    return twin;
  }
  if (!is_ring(edited)) throw Error("its gates form no ring, so it cannot be raced the other way round");
  Course turned = raced_backwards(edited);
  turned.grid = start_grid_of(turned);
  turned.laps = twin ? twin->laps : std::nullopt;
  return turned;
}

}  // namespace

std::string stem_of_twin(const File& track) {
  std::string stem = fold_case(stem_of(track.name()));
  return track_key(track).is_reversed ? stem.erase(stem.find(kReversedMark), kReversedMark.size())
                                      : stem.append(kReversedMark);
}

std::optional<ClassifiedScene> with_forward_edit(Importer& importer, const ClassifiedScene& twin,
                                                 const ClassifiedScene& edited, const EditContext& context,
                                                 Differences& losses) {
  const TrackKey track = track_key(importer);
  if (!track.is_reversed) return std::nullopt;
  const std::string stem = stem_of_twin(importer.file()), &id = edited.scene.provenance.exported_id;
  const bool is_an_export = id.find("tracks/") != std::string::npos;
  const File* file = importer.file().folder->find_file(stem + ".1s");
  if (!file || (is_an_export && id.find(".reverse") != std::string::npos)) return std::nullopt;

  ImageStore images(ImageNeed::pixels);
  const SceneRef ref{.id = file->label(), .file = file, .format = &kOneSFormat};
  Importer of_forward(ref, importer.options(), images);
  kOneSFormat.import(of_forward);
  interpret_course(of_forward.scene());
  const ClassifiedScene forward = classified_by_default(of_forward.finish());
  // A level from nothing does not say which it is.
  const Course* forwards = context.course_beside(stem);
  if (!forwards && forward.scene.course) forwards = &*forward.scene.course;
  if (!is_an_export && !(forwards && edited.scene.course && runs_the_same_way(*edited.scene.course, *forwards)))
    return std::nullopt;
  RestoredScene restored = restore(forward, edited, {.always_keeps_colors = true});
  std::ranges::move(restored.doubts, std::back_inserter(losses));

  ClassifiedScene result = carry_over(forward, restored.classified, twin);
  const std::optional<Course>& course = restored.classified.scene.course;
  if (!course) return result;
  result.scene.course = course_for_twin(forward.scene.course, *course, twin.scene.course, losses);
  // Without laps of its own, it follows the forward track's by itself.
  const bool has_own_laps =
      gives_laps(*read_table(importer, "catalogue"), track) || gives_laps(*read_table(importer, "locale"), track);
  const bool changes_laps = course->laps && course->laps != edited.scene.provenance.exported_laps;
  if (result.scene.course && changes_laps && (has_own_laps || !twin.scene.course))
    result.scene.course->laps = course->laps;
  return result;
}

}  // namespace paddock::kartrider
