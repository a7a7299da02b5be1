#include "paddock/ragdoll/physics.h"

#include <ode/ode.h>

#include <glm/gtc/type_ptr.hpp>

#include "paddock/base/error.h"

namespace paddock::dismount {
namespace {

static_assert(std::is_same_v<dReal, double>, "the game's scores need an ODE in double precision");

constexpr double kStepSeconds = 0.02;
/// The game's figure reaches about 30.
constexpr int kMostContacts = 200;

}  // namespace

struct OdeLibrary {
  OdeLibrary() {
    dInitODE2(0);
    // The solver remarks on steps that it cuts short, which no user can act on.
    dSetMessageHandler([](int /*number*/, const char* /*format*/, va_list /*values*/) {});
  }
  OdeLibrary(const OdeLibrary&) = delete;
  OdeLibrary& operator=(const OdeLibrary&) = delete;
  ~OdeLibrary() { dCloseODE(); }
};

struct Physics::World {
  World() {
    dAllocateODEDataForThread(dAllocateMaskAll);
    dWorldSetGravity(world, 0, 0, -10);
    dWorldSetERP(world, 0.99);
    dWorldSetCFM(world, 0.01);
  }
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World() {
    dJointGroupDestroy(contacts);
    dSpaceDestroy(space);
    dWorldDestroy(world);
  }

  void add(const Part& part) {
    dBodyID body = bodies.emplace_back(dBodyCreate(world));
    const dvec3 size = part.size;
    dMass mass;
    if (part.is_ball) {
      dMassSetSphereTotal(&mass, part.mass, size.x / 2);
    } else {
      dMassSetBoxTotal(&mass, part.mass, size.x, size.y, size.z);
    }
    dBodySetMass(body, &mass);
    const auto& [p, q] = part.start;
    dBodySetPosition(body, p.x, p.y, p.z);
    dBodySetQuaternion(body, std::array{q.w, q.x, q.y, q.z}.data());
    dBodySetGyroscopicMode(body, 0);
    dGeomSetBody(shapes.emplace_back(part.is_ball ? dCreateSphere(space, size.x / 2)
                                                  : dCreateBox(space, size.x, size.y, size.z)),
                 body);
  }

  void add(const Link& link) {
    dJointID joint =
        joints.emplace_back(link.axis ? dJointCreateHinge(world, nullptr) : dJointCreateBall(world, nullptr));
    dJointAttach(joint, bodies[link.part1], bodies[link.part2]);
    (link.axis ? dJointSetHingeAnchor : dJointSetBallAnchor)(joint, link.anchor.x, link.anchor.y, link.anchor.z);
    if (!link.axis) return;
    dJointSetHingeAxis(joint, link.axis->x, link.axis->y, link.axis->z);
    dJointSetHingeParam(joint, dParamStopERP, 0.7);
    dJointSetHingeParam(joint, dParamStopCFM, 0.3);
  }

  /// Returns whether they touch.
  bool collide(dGeomID first, dGeomID second) {
    std::array<dContactGeom, 8> found{};
    const bool is_ground = second == ground;
    int count = dCollide(first, second, is_ground ? 3 : static_cast<int>(found.size()), found.data(), sizeof found[0]);
    // The old library took the third corner to lie higher than it does.
    if (is_ground && count == 3 && (found[2].depth += found[1].depth - found[0].depth) < 0) count = 2;
    if ((contact_count += count) > kMostContacts)
      throw Error(
          fmt::format("the figure has more than the limit of {} contacts at once: its bodies overlap", kMostContacts));
    for (const dContactGeom& geometry : std::span(found).first(count)) {
      const dContact contact{{.mode = dContactBounce, .mu = dInfinity, .bounce = 0.5, .bounce_vel = 0.1}, geometry};
      dJointAttach(dJointCreateContact(world, contacts, &contact), dGeomGetBody(first), dGeomGetBody(second));
    }
    return count > 0;
  }

  OdeLibrary library;
  dWorldID world = dWorldCreate();
  dSpaceID space = dSimpleSpaceCreate(nullptr);
  dJointGroupID contacts = dJointGroupCreate(0);
  dGeomID ground = dCreatePlane(space, 0, 0, 1, 0);
  std::vector<dGeomID> blocks, shapes;
  std::vector<dBodyID> bodies;
  std::vector<dJointID> joints;
  int contact_count = 0;
  bool has_moved = false;
};

Physics::Physics(const Figure& figure) : figure_(figure), world_(std::make_unique<World>()) {
  for (const auto& [size, centre] : stairs())
    dGeomSetPosition(world_->blocks.emplace_back(dCreateBox(world_->space, size.x, size.y, size.z)), centre.x, centre.y,
                     centre.z);
  for (const Part& part : figure.parts) world_->add(part);
  for (const Link& link : figure.links) world_->add(link);
}

Physics::~Physics() = default;

void Physics::push(std::size_t part, dvec3 force) { dBodyAddForce(world_->bodies[part], force.x, force.y, force.z); }

std::vector<Physics::Touch> Physics::find_contacts() {
  World& w = *world_;
  dJointGroupEmpty(w.contacts);
  w.contact_count = 0;
  std::vector<Touch> touches(w.bodies.size());
  for (std::size_t i = 0; i < w.bodies.size(); ++i) {
    touches[i].ground = w.collide(w.shapes[i], w.ground);
    for (dGeomID block : w.blocks) touches[i].stairs = w.collide(w.shapes[i], block) || touches[i].stairs;
    for (std::size_t other = 0; other < i; ++other) {
      if (dAreConnected(w.bodies[i], w.bodies[other]) == 0) w.collide(w.shapes[i], w.shapes[other]);
    }
  }
  return touches;
}

void Physics::step() {
  World& w = *world_;
  for (std::size_t i = 0; i < w.joints.size(); ++i) {
    const Link& link = figure_.links[i];
    if (!link.axis) continue;
    // A hinge that starts exactly on a stop is held by it, however its angle has been rounded.
    const auto stop = [&](double limit) {
      return limit == 0 && !w.has_moved ? dJointGetHingeAngle(w.joints[i]) : limit;
    };
    dJointSetHingeParam(w.joints[i], dParamLoStop, stop(link.low.value_or(-dInfinity)));
    dJointSetHingeParam(w.joints[i], dParamHiStop, stop(link.high.value_or(dInfinity)));
  }
  // The old library added the gyroscopic torque explicitly.
  for (std::size_t i = 0; i < w.bodies.size(); ++i) {
    dMass mass;
    dBodyGetMass(w.bodies[i], &mass);
    const dvec3 spin = glm::conjugate(placement(i).rotation) * glm::make_vec3(dBodyGetAngularVel(w.bodies[i]));
    const dvec3 torque = -glm::cross(spin, dvec3(mass.I[0], mass.I[5], mass.I[10]) * spin);
    dBodyAddRelTorque(w.bodies[i], torque.x, torque.y, torque.z);
  }
  dWorldStep(w.world, kStepSeconds);
  w.has_moved = true;
  for (std::size_t i = 0; i < w.bodies.size(); ++i) {
    if (!(speed(i) < 1e9))
      throw Error(fmt::format(R"(the figure flew apart: body "{}" is too light or too thin for this push)",
                              figure_.parts[i].name));
  }
}

Placement Physics::placement(std::size_t part) const {
  const dReal* q = dBodyGetQuaternion(world_->bodies[part]);
  return {glm::make_vec3(dBodyGetPosition(world_->bodies[part])), {q[0], q[1], q[2], q[3]}};
}

double Physics::speed(std::size_t part) const {
  dBodyID body = world_->bodies[part];
  return glm::length(glm::make_vec3(dBodyGetLinearVel(body))) + glm::length(glm::make_vec3(dBodyGetAngularVel(body)));
}

}  // namespace paddock::dismount
