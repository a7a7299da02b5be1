#include <btBulletCollisionCommon.h>
#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <random>

#include "bench.h"
#include "paddock.hpp"
#include "paddock/formats/ktrk/ktrk.h"
#include "paddock/pack/pack_writer.h"
#include "paddock/passes/weld.h"
#include "paddock/scene/runtime_types.h"
#include "paddock/scene/world_faces.h"

namespace paddock::bench {
namespace {

constexpr std::size_t kQueries = 40'000;
constexpr float kMiss = -1;

struct Ray {
  vec3 origin;
  vec3 direction;
  float length;
};

class Ours {
 public:
  explicit Ours(const ClassifiedScene& track)
      : bytes(make_pack({&track, 1}, {.collision_only = true})),
        scene(pdk::Pack::open_memory(bytes.data(), bytes.size()).scene(0)) {}

  /// What the peers are given: exactly the faces that the filter lets through.
  Primitive mesh(std::uint32_t tags) const {
    std::vector<Triangle> triangles;
    for (std::uint32_t i = 0; i < pdk_count(scene, PDK_TRIANGLES); ++i) {
      const pdk_triangle* triangle = pdk_triangle_at(scene, i);
      if (pdk_verdict_at(scene, triangle->verdict)->tag & tags) triangles.push_back(from_pdk(triangle->corners));
    }
    return weld(triangles);
  }

  Bytes bytes;
  pdk::Scene scene;
};

class Embree {
 public:
  explicit Embree(const Primitive& mesh) {
    static RTCDevice device = rtcNewDevice("threads=1");
    scene_.reset(rtcNewScene(device));
    rtcSetSceneBuildQuality(scene_.get(), RTC_BUILD_QUALITY_HIGH);
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    std::ranges::copy(mesh.positions,
                      static_cast<vec3*>(rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                                                 sizeof(vec3), mesh.positions.size())));
    std::ranges::copy(mesh.faces,
                      static_cast<Face*>(rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                                                 sizeof(Face), mesh.faces.size())));
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene_.get(), geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(scene_.get());
  }

  float cast(const Ray& ray) const {
    RTCRayHit query;
    query.ray = {ray.origin.x,
                 ray.origin.y,
                 ray.origin.z,
                 0,
                 ray.direction.x,
                 ray.direction.y,
                 ray.direction.z,
                 0,
                 ray.length,
                 ~0U,
                 0,
                 0};
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
#if RTC_VERSION_MAJOR >= 4
    rtcIntersect1(scene_.get(), &query);
#else
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcIntersect1(scene_.get(), &context, &query);
#endif
    return query.hit.geomID == RTC_INVALID_GEOMETRY_ID ? kMiss : query.ray.tfar;
  }

 private:
  std::unique_ptr<RTCSceneTy, decltype(&rtcReleaseScene)> scene_{nullptr, rtcReleaseScene};
};

/// A kart that wanders over the ground at racing speed, turning when the ground ends. KTRK has no course to follow.
std::vector<Pose> wander(const Ours& ours, std::size_t steps) {
  constexpr float kStep = 0.25F;
  const Primitive ground = ours.mesh(PDK_GROUND);
  std::vector<double> areas;
  areas.reserve(ground.faces.size());
  const auto triangle = [&](const Face& f) {
    return Triangle{ground.positions[f[0]], ground.positions[f[1]], ground.positions[f[2]]};
  };
  for (const Face& face : ground.faces) areas.push_back(area(triangle(face)));
  std::mt19937 random(1);
  std::discrete_distribution<std::size_t> by_area(areas.begin(), areas.end());
  std::uniform_real_distribution<float> turn(-1, 1);
  std::vector<Pose> path;
  vec3 place(0);
  float heading = 0;
  for (std::size_t tries = 0; path.size() < steps; ++tries) {
    if (tries % 2000 == 0) place = centroid(triangle(ground.faces[by_area(random)]));
    heading += 0.01F * turn(random);
    const vec3 ahead(std::sin(heading), 0, std::cos(heading));
    const auto hit = ours.scene.cast_ray(to_pdk(place + ahead * kStep + kUp), {0, -1, 0}, 2, {PDK_GROUND});
    if (!hit) {
      heading += 3 * turn(random);
      continue;
    }
    place = from_pdk(hit->point);
    const vec3 up = from_pdk(hit->normal);
    path.push_back({place, glm::normalize(ahead - up * glm::dot(ahead, up)), up});
  }
  return path;
}

/// The peers round differently at edges, so a few answers may differ. More than that is a fault.
void report_agreement(benchmark::State& state, std::size_t hits, std::size_t differing) {
  state.counters["hits"] = static_cast<double>(hits);
  state.counters["differ"] = static_cast<double>(differing);
  if (hits == 0 || differing > kQueries / 500) state.SkipWithError("the answers differ from the peer's");
}

void compare_rays(benchmark::State& state, const Ours& ours, const std::vector<Ray>& rays, std::uint32_t tags,
                  bool in_fours = false) {
  const Embree embree(ours.mesh(tags));
  const pdk_scene* scene = ours.scene;
  const pdk_filter filter{tags};
  std::vector<float> mine(rays.size());
  std::vector<float> theirs(rays.size());
  const auto cast = [&](const Ray& ray) {
    pdk_hit hit;
    return pdk_cast_ray(scene, to_pdk(ray.origin), to_pdk(ray.direction), ray.length, &filter, &hit) ? hit.t : kMiss;
  };
  const auto cast_in_fours = [&] {
    for (std::size_t i = 0; i < rays.size(); i += 4) {
      const std::array origins{to_pdk(rays[i].origin), to_pdk(rays[i + 1].origin), to_pdk(rays[i + 2].origin),
                               to_pdk(rays[i + 3].origin)};
      std::array<pdk_hit, 4> hits;
      const std::uint32_t found =
          pdk_cast_four_rays(scene, origins.data(), to_pdk(rays[i].direction), rays[i].length, &filter, hits.data());
      for (std::size_t k = 0; k < 4; ++k) mine[i + k] = (found >> k & 1) != 0 ? hits[k].t : kMiss;
    }
  };
  time_in_turns(
      state, rays.size(), [&] { in_fours ? cast_in_fours() : void(std::ranges::transform(rays, mine.begin(), cast)); },
      [&] { std::ranges::transform(rays, theirs.begin(), [&](const Ray& ray) { return embree.cast(ray); }); });
  std::size_t differing = 0;
  for (std::size_t i = 0; i < rays.size(); ++i)
    differing += std::abs(mine[i] - theirs[i]) > 1e-3F * (1 + mine[i] * mine[i] / 1000) ? 1 : 0;
  report_agreement(state, rays.size() - std::ranges::count(mine, kMiss), differing);
}

std::vector<Ray> rays_of_wheels(const Ours& ours) {
  std::vector<Ray> rays;
  for (const Pose& kart : wander(ours, kQueries / 4)) {
    for (const vec2 wheel : {vec2(0.65, 0.85), vec2(-0.65, 0.85), vec2(0.65, -0.85), vec2(-0.65, -0.85)}) {
      rays.push_back(
          {kart.position + glm::cross(kart.up, kart.forward) * wheel.x + kart.forward * wheel.y + kart.up * 0.5F,
           -kart.up, 1});
    }
  }
  return rays;
}

template <bool kInFours>
void wheel_rays(benchmark::State& state, const ClassifiedScene& track) {
  const Ours ours(track);
  compare_rays(state, ours, rays_of_wheels(ours), PDK_GROUND, kInFours);
}

/// The peer is the same track without it.
void with_a_huge_face(benchmark::State& state, const ClassifiedScene& track) {
  ClassifiedScene larger = track;
  Scene& scene = larger.scene;
  const std::array<Triangle, 1> huge{{{vec3(-1e6, -300, 1e6), vec3(1e6, -300, 1e6), vec3(0, -300, -1e6)}}};
  const Index node = append(scene.nodes, Node{.mesh = append(scene.meshes, Mesh{"huge", {weld(huge)}})});
  larger.classification.groups.push_back({node, 0, {.tag = Tag::ground, .material_class = "road"}, {0}});
  const Ours with(larger), without(track);
  const std::vector<Ray> rays = rays_of_wheels(without);
  const auto cast_on = [&](const Ours& ours) {
    for (const Ray& ray : rays)
      benchmark::DoNotOptimize(
          ours.scene.cast_ray(to_pdk(ray.origin), to_pdk(ray.direction), ray.length, {PDK_GROUND}));
  };
  time_in_turns(
      state, rays.size(), [&] { cast_on(with); }, [&] { cast_on(without); });
}

void long_rays(benchmark::State& state, const ClassifiedScene& track) {
  const Ours ours(track);
  const std::vector<Pose> places = wander(ours, kQueries);
  std::mt19937 random(2);
  std::normal_distribution<float> normal;
  std::vector<Ray> rays;
  while (rays.size() < kQueries) {
    rays.push_back({places[random() % places.size()].position + 2.0F * kUp,
                    glm::normalize(vec3{normal(random), normal(random), normal(random)}), 1e4F});
  }
  compare_rays(state, ours, rays, PDK_SOLID);
}

struct Touch : btCollisionWorld::ContactResultCallback {
  btScalar addSingleResult(btManifoldPoint& point, const btCollisionObjectWrapper* /*a*/, int /*part_a*/,
                           int /*index_a*/, const btCollisionObjectWrapper* /*b*/, int /*part_b*/,
                           int /*index_b*/) override {
    touched = touched || point.getDistance() <= 0;
    return 0;
  }
  bool touched = false;
};

void box_contacts(benchmark::State& state, const ClassifiedScene& track) {
  const Ours ours(track);
  const pdk_vec3 half{0.808F, 0.7F, 1.068F};
  std::vector<pdk_box> boxes;
  for (const Pose& kart : wander(ours, kQueries)) {
    boxes.push_back({to_pdk(kart.position + kart.up),
                     {to_pdk(glm::cross(kart.up, kart.forward)), to_pdk(kart.up), to_pdk(kart.forward)},
                     half});
  }
  Primitive mesh = ours.mesh(PDK_SOLID);
  btTriangleIndexVertexArray arrays(static_cast<int>(mesh.faces.size()), reinterpret_cast<int*>(mesh.faces.data()),
                                    sizeof(Face), static_cast<int>(mesh.positions.size()), &mesh.positions[0].x,
                                    sizeof(vec3));
  btBvhTriangleMeshShape level_shape(&arrays, true);
  btBoxShape kart_shape({half.x, half.y, half.z});
  kart_shape.setMargin(0);
  btCollisionObject level;
  btCollisionObject kart;
  level.setCollisionShape(&level_shape);
  kart.setCollisionShape(&kart_shape);
  btDefaultCollisionConfiguration configuration;
  btCollisionDispatcher dispatcher(&configuration);
  btDbvtBroadphase broadphase;
  btCollisionWorld world(&dispatcher, &broadphase, &configuration);
  world.addCollisionObject(&level);

  const pdk_scene* scene = ours.scene;
  std::vector<int> mine(boxes.size());
  std::vector<int> theirs(boxes.size());
  const auto our_test = [&](const pdk_box& box) {
    std::array<pdk_hit, 32> contacts;
    return pdk_box_contacts(scene, &box, nullptr, contacts.data(), contacts.size()) > 0;
  };
  const auto their_test = [&](const pdk_box& box) {
    const auto& [x, y, z] = box.axes;
    kart.setWorldTransform(
        btTransform({x.x, y.x, z.x, x.y, y.y, z.y, x.z, y.z, z.z}, {box.centre.x, box.centre.y, box.centre.z}));
    Touch touch;
    world.contactTest(&kart, touch);
    return touch.touched;
  };
  time_in_turns(
      state, boxes.size(), [&] { std::ranges::transform(boxes, mine.begin(), our_test); },
      [&] { std::ranges::transform(boxes, theirs.begin(), their_test); });
  report_agreement(state, std::ranges::count(mine, 1),
                   std::inner_product(mine.begin(), mine.end(), theirs.begin(), 0, std::plus(), std::not_equal_to()));
}

void first_query(benchmark::State& state, const ClassifiedScene& track) {
  const Ours ours(track);
  const Primitive mesh = ours.mesh(PDK_SOLID);
  const Ray ray{wander(ours, 1)[0].position + 0.25F * kUp, -kUp, 1};
  float mine = kMiss;
  float theirs = kMiss;
  const auto open_and_cast = [&] {
    const pdk::Scene scene = pdk::Pack::open_memory(ours.bytes.data(), ours.bytes.size()).scene(0);
    mine = scene.cast_ray(to_pdk(ray.origin), to_pdk(ray.direction), ray.length).value().t;
  };
  time_in_turns(state, 1, open_and_cast, [&] { theirs = Embree(mesh).cast(ray); });
  state.counters["bytes_a_face"] = static_cast<double>(ours.bytes.size()) / static_cast<double>(mesh.faces.size());
  if (std::abs(mine - theirs) > 1e-3F) state.SkipWithError("the answer differs from the peer's");
}

fs::path ktrk_folder() { return samples_folder() / "kartrider/real/ktrk"; }

void compressed_size(benchmark::State& state, std::span<const ClassifiedScene> tracks) {
  std::size_t ours = 0;
  std::size_t peer = 0;
  for ([[maybe_unused]] auto round : state) ours = make_pack(tracks, {.compress = true}).size();
  for (const ClassifiedScene& track : tracks)
    peer += ktrk::wrap(read_file(ktrk_folder() / (track.scene.id + ".ktrk")), "KTKZ").size();
  state.counters = {{"tracks", tracks.size()},
                    {"bytes", ours},
                    {"ktkz_bytes", peer},
                    {"share", static_cast<double>(ours) / static_cast<double>(peer)}};
}

}  // namespace

void register_collision_benchmarks() {
  static const std::vector<ClassifiedScene> kRealTracks = load_tracks(ktrk_folder(), "track_*", ImageNeed::none);
  const auto add_for_each_track = [](const std::string& name, int rounds, auto function) {
    add_benchmark(name + "/demo", rounds, function, std::cref(demo_track()));
    for (const ClassifiedScene& track : kRealTracks)
      add_benchmark(name + "/" + track.scene.id, rounds, function, std::cref(track));
  };
  add_for_each_track("WheelRays", 300, wheel_rays<false>);
  add_for_each_track("FourWheels", 300, wheel_rays<true>);
  add_for_each_track("HugeFace", 100, with_a_huge_face);
  add_for_each_track("LongRays", 100, long_rays);
  add_for_each_track("BoxContacts", 50, box_contacts);
  add_for_each_track("FirstQuery", 20, first_query);
  if (!kRealTracks.empty()) add_benchmark("CompressedSize", 1, compressed_size, std::span(kRealTracks));
}

}  // namespace paddock::bench
