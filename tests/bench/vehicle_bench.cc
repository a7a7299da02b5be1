#include <btBulletDynamicsCommon.h>

#include "bench.h"
#include "paddock/driving/autopilot.h"
#include "paddock/driving/run.h"
#include "paddock/pack/pack_writer.h"

namespace paddock::bench {
namespace {

btVector3 for_bullet(vec3 v) { return {v.x, v.y, v.z}; }

/// A btRaycastVehicle of the kart's size and weight on the same faces.
class BulletKart {
 public:
  BulletKart(const pdk_scene* scene, vec2 half_size) : box_({half_size.x, 0.35F, half_size.y}) {
    for (std::uint32_t i = 0; i < pdk_count(scene, PDK_TRIANGLES); ++i) {
      const Triangle face = from_pdk(pdk_triangle_at(scene, i)->corners);
      if ((drive::verdict_of(scene, i).tag & PDK_SOLID) != 0)
        mesh_.addTriangle(for_bullet(face[0]), for_bullet(face[1]), for_bullet(face[2]));
    }
    shape_ = std::make_unique<btBvhTriangleMeshShape>(&mesh_, true);
    track_.setCollisionShape(shape_.get());
    world_.setGravity({0, -58.8F, 0});
    world_.setForceUpdateAllAabbs(false);
    world_.addRigidBody(&track_);
    body_.setActivationState(DISABLE_DEACTIVATION);
    world_.addRigidBody(&body_);
    world_.addVehicle(&vehicle_);
    vehicle_.setCoordinateSystem(0, 1, 2);
    for (const vec2 corner : {vec2(1, 1), vec2(-1, 1), vec2(1, -1), vec2(-1, -1)}) {
      const vec2 mount = 0.8F * corner * half_size;
      vehicle_.addWheel({mount.x, -0.2F, mount.y}, {0, -1, 0}, {-1, 0, 0}, 0.7F, 0.3F, tuning_, corner.y > 0);
    }
  }
  BulletKart(const BulletKart&) = delete;
  BulletKart& operator=(const BulletKart&) = delete;
  ~BulletKart() {
    world_.removeRigidBody(&body_);
    world_.removeRigidBody(&track_);
  }

  /// It would soon leave the road, so each step starts where our kart was. Returns whether a wheel touches.
  bool step_from(const drive::Status& status) {
    const auto& [position, forward, up] = status.pose;
    const vec3 left = glm::cross(up, forward);
    body_.setCenterOfMassTransform(
        btTransform(btMatrix3x3(left.x, up.x, forward.x, left.y, up.y, forward.y, left.z, up.z, forward.z),
                    for_bullet(position + 0.7F * up)));
    body_.setLinearVelocity(for_bullet(status.velocity));
    body_.setAngularVelocity({0, status.yaw_rate, 0});
    vehicle_.applyEngineForce(3300, 2);
    world_.stepSimulation(0.005F, 0);
    return vehicle_.getWheelInfo(0).m_raycastInfo.m_isInContact;
  }

 private:
  btTriangleMesh mesh_;
  std::unique_ptr<btBvhTriangleMeshShape> shape_;
  btRigidBody track_{0, nullptr, nullptr};
  btBoxShape box_;
  btRigidBody body_{100, nullptr, &box_, {8, 8, 8}};
  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broadphase_;
  btSequentialImpulseConstraintSolver solver_;
  btDiscreteDynamicsWorld world_{&dispatcher_, &broadphase_, &solver_, &configuration_};
  btDefaultVehicleRaycaster raycaster_{&world_};
  btRaycastVehicle::btVehicleTuning tuning_;
  btRaycastVehicle vehicle_{tuning_, &body_, &raycaster_};
};

/// The substeps of the autopilot's lap, from the start signal.
void substeps(benchmark::State& state, const ClassifiedScene& source) {
  const Bytes bytes = make_pack({&source, 1}, {.collision_only = true});
  const drive::Track track(pdk::Pack::open_memory(bytes.data(), bytes.size()).scene(0));
  drive::Racer racer(track, {setup_for(drive::Handling::kartrider, track, nullptr), 1});
  pdk_world world;
  pdk_world_begin(track.scene(), 1, &world);
  pdk_kr_parameters parameters;
  pdk_kr_standard_parameters(&parameters);
  const pdk_pose start = to_pdk(track.start());
  pdk_kr_racer twin;
  pdk_kr_racer_begin(&world, &parameters, &start, 1, &twin);

  // Like the peer, ours starts each step from the lap's state.
  std::vector<drive::Status> lap;
  std::vector<pdk_kr_kart> karts;
  for (drive::Autopilot pilot; !racer.has_finished() && !racer.is_stuck();
       racer.step(), pdk_kr_racer_frame(&world, &twin, 5)) {
    const drive::Keys keys = pilot.choose(racer);
    drive::for_each_change(racer.keys(), keys, [&](drive::Key key, bool down) {
      pdk_kr_racer_press(&twin, static_cast<pdk_control>(key), down ? 1 : 0);
    });
    racer.hold(keys);
    if (!racer.status().has_control) continue;
    lap.push_back(racer.status());
    karts.push_back(twin.kart);
  }
  BulletKart bullet(track.scene(), racer.setup().vehicle.half_size);
  std::size_t ours_grounded = 0, theirs_grounded = 0;
  time_in_turns(
      state, lap.size(),
      [&] {
        for (pdk_kr_kart kart : karts) {
          pdk_kr_frame(&world, &kart, 5, nullptr);
          ours_grounded += kart.grounded;
        }
      },
      [&] {
        for (const drive::Status& status : lap) theirs_grounded += bullet.step_from(status) ? 1 : 0;
      });
  if (theirs_grounded < ours_grounded * 9 / 10 || ours_grounded == 0)
    state.SkipWithError("the two are not on the same road");
}

}  // namespace

void register_vehicle_benchmarks() {
  add_benchmark("Substep/demo", 10, substeps, std::cref(demo_track()));
  for (const ClassifiedScene& track : load_tracks(samples_folder() / "kartrider/game", "tracks/*", ImageNeed::none))
    add_benchmark("Substep/" + track.scene.id, 10, substeps, track);
}

}  // namespace paddock::bench
