#include <random>

#include "demo/demo_game.h"
#include "paddock/scene/runtime_types.h"
#include "support/playground.h"

namespace paddock::test {
namespace {

/// In doubles, and by another method than the runtime's: the plane if the point is over the face, or else the edges.
double distance_to(const Triangle& face, dvec3 point) {
  const dvec3 normal = glm::normalize(area_normal(face));
  double nearest = INFINITY;
  bool is_over = true;
  for (int i = 0; i < 3; ++i) {
    const dvec3 from = face[i], edge = dvec3(face[(i + 1) % 3]) - from;
    is_over = is_over && glm::dot(glm::cross(normal, edge), point - from) >= 0;
    nearest = std::min(
        nearest,
        glm::distance(point, from + edge * std::clamp(glm::dot(point - from, edge) / glm::dot(edge, edge), 0.0, 1.0)));
  }
  return is_over ? std::abs(glm::dot(normal, point - dvec3(face[0]))) : nearest;
}

class Contacts : public ::testing::Test {
 protected:
  vec3 any_point(float reach) { return reach * vec3{spread(random), spread(random), spread(random)}; }

  std::vector<NamedFace> scatter() {
    std::vector<NamedFace> scattered;
    for (int i = 0; i < 40; ++i) {
      const vec3 middle = any_point(8);
      scattered.push_back({"road", {middle + any_point(3), middle + any_point(3), middle + any_point(3)}});
    }
    return scattered;
  }
  Triangle face(std::uint32_t index) const { return from_pdk(pdk_triangle_at(packed.scene, index)->corners); }
  double distance_to_any(vec3 point) const {
    double nearest = INFINITY;
    for (const NamedFace& named : faces) nearest = std::min(nearest, distance_to(named.second, point));
    return nearest;
  }

  std::mt19937 random{3};
  std::uniform_real_distribution<float> spread{-1, 1};
  std::vector<NamedFace> faces = scatter();
  Packed packed{playground_scene(faces)};
};

TEST_F(Contacts, ASphereMeetsTheFacesWithinItsRadius) {
  std::size_t total = 0;
  for (int trial = 0; trial < 200; ++trial) {
    const vec3 centre = any_point(9);
    std::vector<pdk_contact> found(faces.size());
    found.resize(pdk_sphere_contacts(packed.scene, to_pdk(centre), 2.5F, nullptr, found.data(), found.size()));
    ASSERT_EQ(found.size(), std::ranges::count_if(faces, [&](const NamedFace& named) {
                return distance_to(named.second, centre) <= 2.5;
              }));
    for (const pdk_contact& contact : found) {
      ASSERT_NEAR(contact.depth, 2.5 - distance_to(face(contact.triangle), centre), 1e-4);
      ASSERT_LT(distance_to(face(contact.triangle), from_pdk(contact.point)), 1e-4);
      ASSERT_THAT(from_pdk(contact.point) + from_pdk(contact.direction) * (2.5F - contact.depth), IsNear(centre, 1e-3));
    }
    total += found.size();
  }
  EXPECT_GT(total, 100U);
}

TEST_F(Contacts, ASweptSphereStopsAtTheFirstTouch) {
  int hits = 0, misses = 0;
  for (int trial = 0; trial < 80; ++trial) {
    const vec3 from = any_point(10), to = any_point(10);
    if (distance_to_any(from) <= 0.5) continue;
    const std::optional<pdk_contact> contact = packed.scene.sweep_sphere(to_pdk(from), to_pdk(to), 0.5F);
    const vec3 end = glm::mix(from, to, contact ? contact->t : 1);
    for (int i = 0; i <= 30; ++i) ASSERT_GT(distance_to_any(glm::mix(from, end, static_cast<float>(i) / 30)), 0.499);
    ++(contact ? hits : misses);
    if (!contact) continue;
    ASSERT_NEAR(distance_to(face(contact->triangle), end), 0.5, 1e-3);
    ASSERT_THAT(from_pdk(contact->point) + 0.5F * from_pdk(contact->direction), IsNear(end, 2e-3));
    EXPECT_FALSE(packed.scene.sweep_sphere(to_pdk(end), to_pdk(end + 0.001F * from_pdk(contact->direction)), 0.5F))
        << "it can leave";
  }
  EXPECT_GT(std::min(hits, misses), 10);
}

TEST_F(Contacts, ABoxsDepthIsTheShortestWayOut) {
  int tried = 0;
  for (std::uint32_t trial = 0; trial < 300; ++trial) {
    const std::uint32_t index = trial % faces.size();
    const mat3 axes = glm::mat3_cast(glm::angleAxis(3 * spread(random), glm::normalize(any_point(1))));
    const vec3 centre = centroid(face(index)) + any_point(1.5F), half(0.8, 0.7, 1.1);
    const auto box_at = [&](vec3 place) {
      return pdk_box{to_pdk(place), {to_pdk(axes[0]), to_pdk(axes[1]), to_pdk(axes[2])}, to_pdk(half)};
    };
    const auto touches = [&](vec3 place) {
      const pdk_box box = box_at(place);
      std::vector<pdk_hit> hits(faces.size());
      hits.resize(pdk_box_contacts(packed.scene, &box, nullptr, hits.data(), hits.size()));
      return std::ranges::count(hits, index, &pdk_hit::triangle) > 0;
    };
    const pdk_box box = box_at(centre);
    pdk_contact contact;
    ASSERT_EQ(pdk_box_penetration(packed.scene, &box, index, &contact) != 0, touches(centre));
    if (!touches(centre)) continue;
    ++tried;
    ASSERT_FALSE(touches(centre + from_pdk(contact.direction) * (contact.depth + 0.001F)));
    for (int way = 0; way < 30; ++way)
      ASSERT_TRUE(touches(centre + glm::normalize(any_point(1)) * (contact.depth * 0.99F)));
    ASSERT_LT(distance_to(face(index), from_pdk(contact.point)), 1e-4);
    ASSERT_TRUE(glm::all(glm::lessThan(glm::abs((from_pdk(contact.point) - centre) * axes), half + 1e-4F)));
  }
  EXPECT_GT(tried, 100);
}

class Progress : public ::testing::Test {
 protected:
  TempDir dir;
  ClassifiedScene track = load(dir.put_demo_game(), std::string(demo::kTrackId), ImageNeed::none);
  const Course& course = track.scene.course.value();
  Packed packed{track};
  pdk_race race{};
};

TEST_F(Progress, DistancesAreTheSumsOfTheLinesLegs) {
  const double lap = main_line_length(course);
  EXPECT_NEAR(pdk_course_length(packed.scene), lap, 0.01);
  pdk_race_begin(packed.scene, 3, &race);
  EXPECT_LT(pdk_race_distance(packed.scene, &race, to_pdk(course.grid[0].position)), 0);
  double walked = 0;
  for (int round = 0; round < 2; ++round) {
    for (const Index gate : main_line(course)) {
      ASSERT_EQ(pdk_race_set_gate(packed.scene, &race, gate), PDK_PASSED_GATE | (gate == 0 ? PDK_BEGAN_LAP : 0));
      const std::vector<Pose>& line = course.sections[gate].line;
      const double at_gate = walked;
      for (std::size_t i = 1; i < line.size(); ++i) {
        const vec3 middle = (line[i - 1].position + line[i].position) / 2.0F;
        const double leg = glm::distance(line[i - 1].position, line[i].position);
        ASSERT_NEAR(pdk_race_distance(packed.scene, &race, to_pdk(middle)), walked + leg / 2, 0.1 * leg);
        pdk_pose ahead;
        pdk_race_pose_ahead(packed.scene, &race, to_pdk(line[0].position),
                            static_cast<float>(walked - at_gate + leg / 2 + lap * round), &ahead);
        ASSERT_THAT(from_pdk(ahead.position), IsNear(middle, 0.01));
        walked += leg;
      }
    }
  }
}

TEST_F(Progress, TheWrongWayIsFacingAndMovingBackwards) {
  pdk_race_begin(packed.scene, 3, &race);
  pdk_race_set_gate(packed.scene, &race, 0);
  pdk_race_set_gate(packed.scene, &race, 1);
  const vec3 way = glm::normalize(course.sections[2].line[0].position - course.sections[0].line[0].position);
  for (int degrees = 5; degrees < 360; degrees += 10) {
    const vec3 turned = glm::angleAxis(glm::radians(static_cast<float>(degrees)), kUp) * way;
    const bool is_wrong = degrees > 120 && degrees < 240;
    EXPECT_EQ(pdk_race_is_wrong_way(packed.scene, &race, to_pdk(turned), to_pdk(-way)) != 0, is_wrong) << degrees;
    EXPECT_EQ(pdk_race_is_wrong_way(packed.scene, &race, to_pdk(-way), to_pdk(9.0F * turned)) != 0, is_wrong)
        << degrees;
  }
}

TEST(Ranking, FinishersComeFirstAndTheRestGoByDistance) {
  std::array<pdk_race, 5> races{};
  races[3].finished = 1;
  const std::array<float, 5> distances{10, 30, 10, 5, -2};
  std::array<std::uint32_t, 5> places{};
  pdk_race_rank(races.data(), distances.data(), 5, places.data());
  EXPECT_THAT(places, ElementsAre(3, 2, 4, 1, 5));
  races[0].finished = 1;
  pdk_race_rank(races.data(), distances.data(), 5, places.data());
  EXPECT_THAT(places, ElementsAre(2, 3, 4, 1, 5));
}

}  // namespace
}  // namespace paddock::test
