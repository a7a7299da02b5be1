#include "paddock/driving/run_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "paddock/base/error.h"
#include "paddock/user_json/user_json.h"

namespace paddock::drive {
namespace {

using namespace user_json;

constexpr int kRunVersion = 1;
constexpr int kLongestRunMs = 24 * 60 * 60 * 1000, kLongestFrameMs = 1000;
constexpr std::size_t kMostEvents = 4'000'000;
constexpr double kLargestNumber = 1e9;

float read_float(const Value& value, double low = -kLargestNumber, double high = kLargestNumber) {
  return static_cast<float>(value.number(low, high));
}

vec3 read_vector(const Value& value) {
  const std::vector<Value> parts = value.list(3, 3, "[x, y, z]");
  return {read_float(parts[0]), read_float(parts[1]), read_float(parts[2])};
}

quat read_orientation(const Value& value) {
  const std::vector<Value> parts = value.list(4, 4, "[x, y, z, w]");
  const quat q{read_float(parts[3]), read_float(parts[0]), read_float(parts[1]), read_float(parts[2])};
  if (glm::length(q) < 1e-6F) value.fail("it is all zeros; [0, 0, 0, 1] faces +Z");
  // One that is of unit length already keeps its bits.
  return std::abs(glm::length(q) - 1) < 1e-6F ? q : glm::normalize(q);
}

FreeStart read_start(const Value& object) {
  FreeStart start;
  for (const auto& [key, value] : object.members({"position", "orientation", "velocity", "angular_velocity"})) {
    if (key == "position") start.position = read_vector(value);
    if (key == "orientation") start.orientation = read_orientation(value);
    if (key == "velocity") start.velocity = read_vector(value);
    if (key == "angular_velocity") start.angular_velocity = read_vector(value);
  }
  return start;
}

Words parameter_names() {
  Words names;
  for (const Handling handling : {Handling::kartrider, Handling::mechanix, Handling::skate}) {
    for (const auto& [name, value] : default_parameters(handling)) {
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
  }
  return names;
}

VehicleSetup read_vehicle(const Value& object) {
  VehicleSetup vehicle;
  for (const auto& [key, value] : object.members({"half_width", "half_length", "metre", "parameters"})) {
    if (key == "metre") {
      vehicle.metre = read_float(value, 1e-9, 1e9);
      continue;
    }
    if (key != "parameters") {
      vehicle.half_size[key == "half_width" ? 0 : 1] = read_float(value, 1e-6, 1e6);
      continue;
    }
    for (const auto& [name, number] : value.members(parameter_names())) {
      const ParameterRange range = range_of_parameter(name);
      vehicle.parameters.emplace_back(name, read_float(number, range.low, range.high));
    }
  }
  return vehicle;
}

/// What follows the time: a key and its direction, "push" and a velocity, or a parameter and its value.
Event::Action read_action(const Value& name, const Value& value) {
  static const Words kKeys = words_of(kKeyNames), kWays{"up", "down"}, kParameters = parameter_names();
  if (same_ignoring_case(name.text(), "push")) return Push{read_vector(value)};
  if (!value.json().is_number() || std::ranges::count(kKeys, name.text()) > 0)
    return KeyChange{static_cast<Key>(name.one_of(kKeys, "key")), value.one_of(kWays, "direction") == 1};
  const std::string& parameter = kParameters[name.one_of(kParameters, "parameter")];
  const ParameterRange range = range_of_parameter(parameter);
  return ParameterChange{parameter, read_float(value, range.low, range.high)};
}

bool is_lock(const Event& event) {
  const auto* change = std::get_if<KeyChange>(&event.action);
  return change && change->key == Key::lock;
}

std::vector<Event> read_events(const Value& list) {
  std::vector<Event> events;
  for (const Value& item : list.list(0, kMostEvents, "a list of at most 4,000,000 events")) {
    const std::vector<Value> parts = item.list(3, 3, R"(an event, such as [0, "throttle", "down"])");
    events.push_back({parts[0].whole_number(0, kLongestRunMs), read_action(parts[1], parts[2])});
  }
  std::ranges::stable_sort(events, {}, &Event::ms);
  return events;
}

std::vector<std::string> unused_parameters(const VehicleSetup& vehicle, std::string_view file) {
  const Parameters known = default_parameters(vehicle.handling);
  Words unused;
  for (const auto& [name, value] : vehicle.parameters) {
    if (std::ranges::count(known, name, &Parameters::value_type::first) == 0) unused.push_back(name);
  }
  if (unused.empty()) return {};
  return {fmt::format("{}: the handling {} does not use {}", file, name_of(vehicle.handling), join(unused, ", "))};
}

/// JSON has no negative zero without a point.
std::string float_text(float value) { return value == 0 && std::signbit(value) ? "-0.0" : fmt::format("{}", value); }

std::string vector_text(vec3 v) { return fmt::format("{}, {}, {}", float_text(v.x), float_text(v.y), float_text(v.z)); }

std::string action_text(const Event::Action& action) {
  if (const auto* push = std::get_if<Push>(&action)) return fmt::format(R"("push", [{}])", vector_text(push->velocity));
  if (const auto* change = std::get_if<ParameterChange>(&action))
    return fmt::format(R"("{}", {})", change->name, float_text(change->value));
  const auto& change = std::get<KeyChange>(action);
  return fmt::format(R"("{}", "{}")", kKeyNames.at(number_of(change.key)), change.down ? "down" : "up");
}

}  // namespace

RunFile read_run(std::string_view text, std::string_view file) {
  const Json json = parse_json(text, file);
  const Value top(json, file);
  // A later version may have keys that this one does not know.
  for (const auto& [key, value] : top.members()) {
    if (same_ignoring_case(key, "version") && value.number(1, INT32_MAX) != kRunVersion)
      value.fail(fmt::format("this Paddock reads runs of version {}, not {}", kRunVersion, value.json().dump()));
  }
  Run run;
  Handling handling{};
  std::set<std::string> missing{"version", "handling", "duration_ms"};
  for (const auto& [key, value] :
       top.members({"version", "handling", "frame_ms", "duration_ms", "vehicle", "start", "events", "scene", "laps",
                    "slot", "boosters", "first_lap_from_signal", "comment", "$schema"})) {
    missing.erase(key);
    if (key == "handling") handling = static_cast<Handling>(value.one_of(words_of(kHandlingNames), "handling"));
    if (key == "frame_ms") run.frame_ms = value.whole_number(1, kLongestFrameMs);
    if (key == "duration_ms") run.duration_ms = value.whole_number(0, kLongestRunMs);
    if (key == "vehicle") run.setup.vehicle = read_vehicle(value);
    if (key == "start") run.setup.start = read_start(value);
    if (key == "events") run.events = read_events(value);
    if (key == "scene") run.scene = value.text();
    if (key == "laps") run.setup.laps = value.whole_number(0, 1000);
    if (key == "slot") run.setup.slot = value.whole_number(0, 1000);
    if (key == "boosters") run.setup.boosters = static_cast<Boosters>(value.one_of(words_of(kBoostersNames), "rule"));
    if (key == "first_lap_from_signal") run.setup.times_first_lap_from_signal = value.boolean();
    run.has_vehicle = run.has_vehicle || key == "vehicle";
  }
  if (!missing.empty()) top.fail(fmt::format("\"{}\" is missing", *missing.rbegin()));
  run.setup.vehicle.handling = handling;
  std::vector<std::string> warnings = unused_parameters(run.setup.vehicle, file);
  if (!run.events.empty() && run.events.back().ms > run.duration_ms)
    warnings.push_back(fmt::format("{}: the events after duration_ms have no effect", file));
  if (!run.setup.start && std::ranges::any_of(run.events, is_lock))
    warnings.push_back(fmt::format(R"({}: the key "lock" has no effect without a "start")", file));
  return {std::move(run), std::move(warnings)};
}

// It is laid out by hand, with an event to a line, so that a person can edit it.
std::string write_run(const Run& run) {
  const VehicleSetup& vehicle = run.setup.vehicle;
  Words members{
      fmt::format(R"("version": {}, "handling": "{}", {}"duration_ms": {})", kRunVersion, name_of(vehicle.handling),
                  run.frame_ms > 0 ? fmt::format(R"("frame_ms": {}, )", run.frame_ms) : "", run.duration_ms),
      fmt::format(R"("scene": {}, "laps": {}, "slot": {}{}{})", Json(repair_utf8(run.scene)).dump(), run.setup.laps,
                  run.setup.slot, run.setup.boosters == Boosters::gauge ? R"(, "boosters": "gauge")" : "",
                  run.setup.times_first_lap_from_signal ? R"(, "first_lap_from_signal": true)" : "")};

  Words parameters, events;
  for (const auto& [name, value] : vehicle.parameters)
    parameters.push_back(fmt::format("\n  \"{}\": {}", name, float_text(value)));
  members.push_back(fmt::format(R"("vehicle": {{"half_width": {}, "half_length": {}, {}"parameters": {{{}}}}})",
                                vehicle.half_size.x, vehicle.half_size.y,
                                vehicle.metre == 1 ? "" : fmt::format(R"("metre": {}, )", vehicle.metre),
                                join(parameters, ",")));
  if (const std::optional<FreeStart>& start = run.setup.start) {
    members.push_back(fmt::format(
        R"("start": {{"position": [{}], "orientation": [{}, {}], "velocity": [{}], "angular_velocity": [{}]}})",
        vector_text(start->position), vector_text(as_vec4(start->orientation)), float_text(start->orientation.w),
        vector_text(start->velocity), vector_text(start->angular_velocity)));
  }
  events.reserve(run.events.size());
  for (const Event& event : run.events)
    events.push_back(fmt::format("\n  [{}, {}]", event.ms, action_text(event.action)));
  members.push_back(fmt::format(R"("events": [{}])", join(events, ",")));
  return "{" + join(members, ",\n ") + "}\n";
}

bool is_run(ByteView head) {
  return as_text(head).starts_with(R"({"version": )") &&
         as_text(head).substr(0, 64).find("\"handling\"") != std::string_view::npos;
}

std::string trace_header(const Racer& racer) {
  return fmt::format(
      "ms,x,y,z,vx,vy,vz,forward_x,forward_y,forward_z,up_x,up_y,up_z,yaw_rate,grounded,boosting,skidding,crash,lap,"
      "gate{}\n",
      racer.status().skate_state ? ",state" : "");
}

std::string trace_row(const Racer& racer) {
  const Status& now = racer.status();
  const auto three = [](vec3 v) { return fmt::format("{},{},{}", v.x + 0.0F, v.y + 0.0F, v.z + 0.0F); };
  return fmt::format("{},{},{},{},{},{},{:d},{:d},{:d},{},{},{}{}\n", racer.elapsed_ms(), three(now.pose.position),
                     three(now.velocity), three(now.pose.forward), three(now.pose.up), now.yaw_rate + 0.0F,
                     now.ground_class != PDK_NONE, now.is_boosting, now.is_skidding, now.crash, now.race.lap,
                     now.race.gate, now.skate_state ? fmt::format(",{}", number_of(*now.skate_state)) : "");
}

bool is_trace(ByteView head) { return as_text(head).starts_with("ms,x,y,z,vx,"); }

}  // namespace paddock::drive
