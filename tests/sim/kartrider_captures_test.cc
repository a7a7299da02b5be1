#include "demo/kart_model.h"
#include "paddock/scene/transform.h"
#include "support/playground.h"

namespace paddock::test {
namespace {

/// A row of the reference data, which is in the game's axes.
struct Row {
  float operator[](const std::string& column) const { return std::stof(cells.at(column)); }
  vec3 vector(const std::string& name) const {
    return from_z_up({(*this)[name + "_x"], (*this)[name + "_y"], (*this)[name + "_z"]});
  }
  vec4 orientation() const { return {vector("q"), (*this)["q_w"]}; }
  bool flag(const std::string& column) const { return (*this)[column] != 0; }

  std::map<std::string, std::string> cells;
};

fs::path dynamics_dir() { return samples_dir() / "dynamics/kartrider"; }

std::vector<Row> rows_of(const fs::path& file) {
  std::istringstream text(read_text(dynamics_dir() / file));
  std::vector<std::string> header;
  std::vector<Row> rows;
  for (std::string line; text >> line;) {
    std::istringstream cells(line);
    if (!header.empty()) rows.emplace_back();
    std::size_t column = 0;
    for (std::string cell; std::getline(cells, cell, ',');)
      (rows.empty() ? header.emplace_back() : rows.back().cells[header.at(column++)]) = cell;
  }
  return rows;
}

pdk_vec3 in_pack_axes(vec3 v) { return to_pdk(from_z_up(v)); }
float distance_from(pdk_quat q, vec4 expected) { return glm::distance(vec4(q.x, q.y, q.z, q.w), expected); }

/// The stages, one at a time, against the original executable.
class KartRiderCaptures : public ::testing::Test {
 protected:
  void SetUp() override {
    REQUIRE_SAMPLES();
    start_afresh();
  }

  void start_afresh() {
    pdk_kr_parameters parameters;
    pdk_kr_fallback_parameters(&parameters);
    pdk_kr_begin(&parameters, &kart);
    kart.velocity = in_pack_axes({0, -20, 0});
  }

  void run_stage(void (*stage)(pdk_kr_kart*, pdk_kr_step*)) {
    pdk_kr_begin_step(&kart, 0.005F, &step);
    stage(&kart, &step);
  }

  void expect_drift_state(const Row& row) const {
    EXPECT_EQ(std::tuple(kart.held != 0, kart.slip != 0, kart.trigger != 0),
              std::tuple(row.flag("drift_input"), row.flag("slip"), row.flag("trigger")));
    EXPECT_NEAR(kart.trigger_time, row["trigger_timer"], 1e-7);
    EXPECT_NEAR(kart.linger_time, row["linger_timer"], 1e-7);
  }

  pdk_kr_kart kart{};
  pdk_kr_step step{};
};

TEST_F(KartRiderCaptures, Trajectory) {
  const std::vector<Row> rows = rows_of("game/oracle-trajectory.csv");
  ASSERT_EQ(rows.size(), 240U);
  kart.throttle = 1;
  for (const Row& row : rows) {
    SCOPED_TRACE(row["step"]);
    kart.steer = static_cast<int>(row["steer"]);
    if (row["step"] == 40) kart.held = kart.trigger = kart.armed = 1;
    if (row["step"] == 100) kart.held = 0;
    run_stage(pdk_kr_apply_tyres);
    pdk_kr_apply_drag(&kart, &step);
    pdk_kr_integrate(&kart, &step);
    ASSERT_THAT(from_pdk(kart.position), IsNear(row.vector("pos"), 1e-4));
    ASSERT_THAT(from_pdk(kart.velocity), IsNear(row.vector("vel"), 1e-4));
    ASSERT_THAT(from_pdk(kart.angular_velocity), IsNear(row.vector("omega"), 1e-4));
    ASSERT_LT(distance_from(kart.orientation, row.orientation()), 1e-4);
    expect_drift_state(row);
  }
}

/// A column of the trace of one of the later client's runs, at any millisecond. The kart is the capture's, from its
/// offsets.
class LaterClientRun {
 public:
  explicit LaterClientRun(const std::string& name) {
    const fs::path game = dir_.put_demo_game();
    dir_.put("game/kart_/practice/model.1s", demo::write_kart());
    dir_.put("game/kart_/practice/param.xml",
             R"(<BodyParam ForwardAccelForce="154" DragFactor="-0.083" SteerConstraint="2.36"
        BackwardAccelForce="100" DriftEscapeForce="1600" CornerDrawFactor="0.074" DriftLeanFactor="-0.01"/>)");
    Json replayed = read_json(dynamics_dir() / "p5136" / (name + ".json"));
    replayed.erase("frame_ms");
    replayed["vehicle"]["parameters"] = Json::object();
    for (const Kart kart = load(game, "karts/practice", ImageNeed::none).scene.kart.value();
         const auto& [key, value] : kart.parameters) {
      if (const std::optional<double> number = parse_number(value)) replayed["vehicle"]["parameters"][key] = *number;
    }
    expect_succeeds({kBinaryDir / "paddock-drive", game, "--headless", "--replay",
                     dir_.put("run.json", replayed.dump()), "--trace", dir_ / "trace.csv"});
    rows_ = rows_of(dir_ / "trace.csv");
  }

  double at(float ms, const std::string& column) const {
    const auto after = std::ranges::lower_bound(rows_, ms, {}, [](const Row& row) { return row["ms"]; });
    const Row &to = rows_.at(after - rows_.begin()), &from = *std::prev(after);
    return std::lerp(from[column], to[column], (ms - from["ms"]) / (to["ms"] - from["ms"]));
  }

 private:
  TempDir dir_;
  std::vector<Row> rows_;
};

TEST_F(KartRiderCaptures, ALaterClientsStraight) {
  constexpr float kThrottleMs = 1000, kStartX = 296;
  const LaterClientRun ours("straight");
  const std::vector<Row> rows = rows_of("p5136/straight.csv");
  ASSERT_EQ(rows.size(), 20U);
  for (const Row& row : rows) {
    EXPECT_NEAR(ours.at(kThrottleMs + row["ms"], "vx"), row["speed"], 0.001) << row["ms"];
    EXPECT_NEAR(ours.at(kThrottleMs + row["ms"], "x") - kStartX, row["distance"], 0.005) << row["ms"];
  }
}

TEST_F(KartRiderCaptures, ALaterClientsDrift) {
  constexpr float kKickMs = 202;
  const LaterClientRun ours("drift");
  const std::vector<Row> rows = rows_of("p5136/drift.csv");
  ASSERT_EQ(rows.size(), 10U);
  for (const Row& row : rows)
    EXPECT_NEAR(ours.at(row["ms"], "yaw_rate"), row["yaw_rate"],
                row["ms"] <= kKickMs ? 0.00002 : 0.015 * row["yaw_rate"])
        << row["ms"];
}

TEST_F(KartRiderCaptures, Tyres) {
  const std::vector<Row> rows = rows_of("game/oracle-lateral.csv");
  ASSERT_EQ(rows.size(), 140U);
  for (const Row& row : rows) {
    const std::string& scenario = row.cells.at("scenario");
    const float number = row["step"];
    SCOPED_TRACE(fmt::format("{} {}", scenario, number));
    if (number == 0) start_afresh();
    kart.steer = scenario == "auto_slip" ? 0 : 1;
    if (scenario == "auto_slip") kart.velocity = in_pack_axes({number < 10 ? 5 : 13, -10, 0});
    if (scenario == "drift_release") {
      kart.velocity = in_pack_axes({number < 30 ? 0 : 8, -20, 0});
      kart.angular_velocity.y = 0.2F;
      if (number == 0) kart.held = kart.trigger = kart.armed = 1;
      if (number == 25) kart.held = 0;
    }
    run_stage(pdk_kr_apply_tyres);
    for (const auto& [ours, theirs] :
         {std::pair(step.force, row.vector("force")), std::pair(step.torque, row.vector("torque"))})
      ASSERT_THAT(from_pdk(ours), IsNear(theirs, 1e-5 * std::max(glm::length(theirs), 1.0F)));
    EXPECT_NEAR(kart.steering_angle, row["steer_angle"], 1e-5);
    expect_drift_state(row);
  }
}

TEST_F(KartRiderCaptures, InstantBoost) {
  const std::vector<Row> rows = rows_of("game/oracle-instant-boost.csv");
  ASSERT_EQ(rows.size(), 107U);
  kart.armed = kart.slip = 1;
  for (const Row& row : rows) {
    const std::string& phase = row.cells.at("phase");
    if (phase == "exit") run_stage(pdk_kr_apply_tyres);
    if (phase == "press") pdk_kr_press(&kart, PDK_THROTTLE, 1);
    if (phase == "tick") {
      run_stage(pdk_kr_apply_pedals);
      EXPECT_THAT(from_pdk(step.force), IsNear(row.vector("force"), 1e-3));
    }
    EXPECT_NEAR(kart.window_time, row["opportunity_timer"], 1e-7);
    EXPECT_NEAR(kart.instant_time, row["active_timer"], 1e-7);
    ASSERT_EQ(std::pair(pdk_kr_is_boosting(&kart) != 0, kart.armed != 0),
              std::pair(row.flag("active"), row.flag("entry_was_forward")));
  }
}

TEST_F(KartRiderCaptures, TimedBoost) {
  const std::vector<Row> rows = rows_of("game/oracle-timed-boost.csv");
  ASSERT_EQ(rows.size(), 3U);
  for (const Row& row : rows) {
    const std::string& phase = row.cells.at("phase");
    kart.throttle = phase == "no_forward" ? 0 : 1;
    pdk_kr_press(&kart, PDK_ITEM, 1);
    if (phase == "instant") std::tie(kart.boost_ms, kart.instant_time) = std::pair(0, 0.5F);
    run_stage(pdk_kr_apply_pedals);
    EXPECT_EQ(kart.boost_ms, row["remaining_ms"]);
    EXPECT_EQ(pdk_kr_is_boosting(&kart) != 0, row.flag("is_boosting"));
    EXPECT_THAT(from_pdk(step.force), IsNear(row.vector("force"), 1e-3));
  }
}

pdk_kr_kart kart_of(const Json& setup) {
  const std::vector<Row> karts = rows_of("karts.csv");
  const Row& row =
      *std::ranges::find(karts, setup["kart"], [](const Row& kart) { return Json(kart.cells.at("kart")); });
  pdk_kr_parameters parameters;
  pdk_kr_fallback_parameters(&parameters);
  parameters.half_width = row["half_width"];
  parameters.half_length = row["half_length"];
  for (std::uint32_t i = 0; const char* name = pdk_kr_parameter_name(i); ++i) {
    if (row.cells.contains(name) && !row.cells.at(name).empty()) *pdk_kr_parameter_at(&parameters, i) = row[name];
  }
  pdk_kr_kart kart;
  pdk_kr_begin(&parameters, &kart);
  kart.boosters = PDK_NONE;
  kart.position = in_pack_axes(vec3_of(setup["position"]));
  kart.velocity = in_pack_axes(vec3_of(setup["velocity"]));
  kart.angular_velocity = in_pack_axes(vec3_of(setup["angular_velocity"]));
  const std::vector<float> q = setup["orientation"];
  kart.orientation = {q[1], q[3], -q[2], q[0]};
  return kart;
}

ClassifiedScene world_of(const Json& setup) {
  if (setup.contains("track")) return load(samples_dir() / setup["track"].get<std::string>(), {}, ImageNeed::none);
  std::vector<NamedFace> faces;
  for (const Json& triangle : setup["triangles"]) {
    NamedFace& face = faces.emplace_back(triangle.value("surface", "road"), Triangle{});
    for (int i = 0; i < 3; ++i) face.second[i] = from_z_up(vec3_of(triangle["corners"][i]));
  }
  return playground_scene(faces);
}

/// Returns whether the flags and timers are the row's too.
bool expect_motion(const Row& row, const pdk_kr_kart& kart, const pdk_kr_camera& camera) {
  EXPECT_THAT(from_pdk(kart.position), IsNear(row.vector("p"), 0.02));
  EXPECT_THAT(from_pdk(kart.velocity), IsNear(row.vector("v"), 0.02));
  EXPECT_THAT(from_pdk(kart.angular_velocity), IsNear(row.vector("omega"), 0.02));
  EXPECT_LT(distance_from(kart.orientation, row.orientation()), 1e-3);
  EXPECT_THAT(from_pdk(camera.view.eye), IsNear(row.vector("eye"), 0.02));
  EXPECT_THAT(from_pdk(camera.view.look), IsNear(row.vector("look"), 1e-3));
  EXPECT_NEAR(camera.fov, row["fov"], 0.02);
  const auto wheels =
      std::ranges::count_if(kart.wheels, [](const pdk_kr_wheel& wheel) { return wheel.triangle != PDK_NONE; });
  const std::map<std::string, double> ours{{"wheels", wheels},
                                           {"held", kart.held},
                                           {"trigger", kart.trigger},
                                           {"slip", kart.slip},
                                           {"armed", kart.armed},
                                           {"boost_ms", kart.boost_ms},
                                           {"t_linger", kart.linger_time},
                                           {"t_window", kart.window_time},
                                           {"t_instant", kart.instant_time}};
  return std::ranges::all_of(ours,
                             [&](const auto& value) { return std::abs(value.second - row[value.first]) <= 1e-5; });
}

void expect_run_agrees(const fs::path& file) {
  const Json setup = read_json(file);
  const Packed packed(world_of(setup));
  pdk_world world;
  pdk_world_begin(packed.scene, 1, &world);
  pdk_kr_kart kart = kart_of(setup);
  pdk_kr_camera camera{};
  const int frame_ms = setup["frame_ms"];
  int ms = 0, rows_with_other_flags = 0;
  auto event = setup["events"].begin();
  for (const Row& row : rows_of("port/" + file.stem().string() + ".csv")) {
    SCOPED_TRACE(row["ms"]);
    float crash = 0;
    for (; ms < static_cast<int>(row["ms"]); ms += frame_ms) {
      for (; event != setup["events"].end() && (*event)[0] <= ms; ++event) {
        const auto key = std::ranges::find(drive::kKeyNames, (*event)[1].get<std::string>()) - drive::kKeyNames.begin();
        if (key <= PDK_ITEM) pdk_kr_press(&kart, static_cast<pdk_control>(key), (*event)[2] == "down" ? 1 : 0);
        if ((*event)[1] == "lock") kart.locked = 1;
      }
      pdk_kr_frame(&world, &kart, frame_ms, nullptr);
      pdk_kr_follow(&camera, &kart, frame_ms);
      crash = std::max(crash, kart.crash);
    }
    EXPECT_NEAR(crash, row["crash"], 0.02);
    rows_with_other_flags += expect_motion(row, kart, camera) ? 0 : 1;
    if (::testing::Test::HasFailure()) return;
  }
  EXPECT_GT(ms, 0);
  EXPECT_LE(rows_with_other_flags, 2);
}

TEST(KartRiderPort, AllItsWholeRunsAgree) {
  REQUIRE_SAMPLES();
  const std::vector<fs::path> runs = files_under(dynamics_dir() / "port", ".json");
  EXPECT_EQ(runs.size(), 17U);
  for (const fs::path& file : runs) {
    SCOPED_TRACE(file.filename());
    expect_run_agrees(file);
  }
}

}  // namespace
}  // namespace paddock::test
