/* The vehicles of KartRider and Hot Wheels Mechanix, and a skateboard, on a track of the Paddock runtime. C99 and libm.
 * MIT licence.
 *
 * All state is in plain structs that the caller owns and may copy. A step allocates nothing, and the same keys give the
 * same race. Axes are a pack's: +Y is up, and a vehicle faces its own +Z, with +X on its left. Lengths are in the
 * game's own units, which pdk_world's `scale` turns into the pack's. docs/simulation.md says what has been verified,
 * and section numbers are those of docs/formats/kartrider-dynamics.md, mechanix-dynamics.md and skate-grind.md. */
#ifndef PADDOCK_SIM_H
#define PADDOCK_SIM_H

#include "paddock.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pdk_quat {
  float x, y, z, w;
} pdk_quat;

typedef struct pdk_world {
  const pdk_scene* scene;
  float scale;       /* The length in the pack of one of the game's units. */
  float fall_height; /* In the pack. Below it a racer has fallen off. */
  uint32_t reserved[4];
} pdk_world;

/* For a track of the vehicle's own game, `scale` is its pdk_info's `unit`. */
void pdk_world_begin(const pdk_scene* scene, float scale, pdk_world* world);
/* The gate to which the racer's present stretch carries it, or PDK_NONE if that is no warp. */
uint32_t pdk_warp_target(const pdk_scene* scene, const pdk_race* race);

typedef enum pdk_control { PDK_THROTTLE, PDK_BRAKE, PDK_LEFT, PDK_RIGHT, PDK_DRIFT, PDK_ITEM } pdk_control;

/* A race's times, in milliseconds from the start signal. */
typedef struct pdk_clock {
  int32_t now; /* Negative during the countdown. */
  int32_t lap_start, last_lap, best_lap;
  uint32_t reserved[4];
} pdk_clock;

/* A frame of a race returns these bits as well as those of pdk_race_move. */
enum { PDK_ENDED_LAP = 16, PDK_RESPAWNED = 32, PDK_WARPED = 64, PDK_EARNED_BOOSTER = 128 };

/* Notes the events of a frame that has just ended, and returns them with PDK_ENDED_LAP if that applies. */
uint32_t pdk_clock_note(pdk_clock* clock, const pdk_race* race, uint32_t events);

typedef struct pdk_view {
  pdk_vec3 eye, look, up;
  float vertical_fov; /* Radians. */
} pdk_view;

/* ---- KartRider: the 2004 demo's model. A unit is a metre. ---- */

typedef struct pdk_kr_parameters {
  float half_width, half_length;
  float mass, air_friction, drag_factor;
  float forward_accel_force, backward_accel_force, grip_brake_force, slip_brake_force;
  float max_steer_angle, steer_constraint, front_grip_factor, rear_grip_factor;
  float drift_trigger_factor, drift_trigger_time, drift_slip_factor, drift_escape_force;
  float corner_draw_factor, drift_lean_factor, steer_lean_factor;
  /* The later clients'. In each, 0 stands for what the demo does. */
  float booster_time;                           /* Milliseconds. */
  float boost_accel_factor, trans_accel_factor; /* Of the thrust. A booster has the second if the kart transforms. */
  float use_transform_booster;                  /* 0 or 1. */
  float step_time;                              /* Milliseconds of a substep, from 1 to 5. */
  float reserved[7];
} pdk_kr_parameters;

/* A later client's karts are tuned as offsets on one of these. */
typedef enum pdk_kr_speed_class {
  PDK_KR_STANDARD,
  PDK_KR_S0,
  PDK_KR_S1,
  PDK_KR_S2,
  PDK_KR_S3,
  PDK_KR_SPEED_CLASS_COUNT
} pdk_kr_speed_class;

/* What the game takes for attributes that a kart lacks; and the set of its default kart. Both have that kart's size. */
void pdk_kr_fallback_parameters(pdk_kr_parameters* parameters);
void pdk_kr_standard_parameters(pdk_kr_parameters* parameters);
/* Those of a later kart that has no offsets. */
void pdk_kr_class_parameters(pdk_kr_speed_class speed_class, pdk_kr_parameters* parameters);
/* Changes one of them by the value that a later kart's file has for it. */
void pdk_kr_apply_offset(pdk_kr_parameters* parameters, uint32_t index, float stored);
/* From a kart's scene. A later kart is in the standard class, and one that has no parameters gets the standard set. */
void pdk_kr_read_parameters(const pdk_scene* kart, pdk_kr_parameters* parameters);
/* The same in any class. Returns 0 for a kart that is not a later one, on which the class has no effect. */
int pdk_kr_read_parameters_in(const pdk_scene* kart, pdk_kr_speed_class speed_class, pdk_kr_parameters* parameters);
/* The milliseconds of a substep. */
uint32_t pdk_kr_step_ms(const pdk_kr_parameters* parameters);
/* Among a later kart's parameters, which are then whole values in the standard class. */
#define PDK_KR_SPEED_CLASS_NAME "SpeedClass"
/* The game's names, such as "Mass", and then NULL. */
const char* pdk_kr_parameter_name(uint32_t index);
/* NULL past the last. */
float* pdk_kr_parameter_at(pdk_kr_parameters* parameters, uint32_t index);

typedef enum pdk_kr_surface_kind {
  PDK_KR_PLAIN,
  PDK_KR_RUN_UP,
  PDK_KR_RESET,
  /* The rest are the later clients'. */
  PDK_KR_BOOSTER,   /* BS */
  PDK_KR_JUMP,      /* JM */
  PDK_KR_THROW,     /* DJ */
  PDK_KR_DRAG,      /* DF */
  PDK_KR_HOLE,      /* BH */
  PDK_KR_MAGNET,    /* MZ */
  PDK_KR_CHARGE,    /* bcharge */
  PDK_KR_WALL_RIDE, /* MR and HW */
  PDK_KR_DIRT,
  PDK_KR_SLIP
} pdk_kr_surface_kind;

typedef struct pdk_kr_surface {
  pdk_kr_surface_kind kind;
  float strength, forward_strength;
  pdk_vec3 vector; /* A throw's velocity, or the point that pulls. */
} pdk_kr_surface;

pdk_kr_surface pdk_kr_read_surface(const char* word);

typedef struct pdk_kr_wheel {
  float compression; /* From 0 to 1. It is drawn clamp(compression - 0.5, -0.1, 0.1) higher. */
  uint32_t triangle; /* PDK_NONE if it touches nothing. */
} pdk_kr_wheel;

/* Section 3. */
typedef struct pdk_kr_kart {
  pdk_kr_parameters parameters;
  pdk_vec3 position, velocity;
  pdk_quat orientation;
  pdk_vec3 angular_velocity; /* In its own frame. */
  pdk_kr_wheel wheels[4];    /* Front left, front right, rear left, rear right. */
  uint32_t grounded, locked, frozen;
  uint32_t throttle, brake, drift_key;
  int32_t steer; /* 1 is left. */
  float kept_angle, steering_angle;
  uint32_t held, trigger, slip, armed;
  float trigger_time, linger_time, window_time, instant_time, reverse_time;
  int32_t boost_ms;
  uint32_t boosters; /* PDK_NONE for no end of them. */
  float forward_speed, landing;
  pdk_text surface_word; /* PDK_NONE in the air. */
  pdk_kr_surface surface;
  pdk_vec3 ground_normal;                /* The mean under the wheels. */
  float pad_pause, dirt_loss, dirt_time; /* For the later clients' surfaces. */
  float gauge;                           /* Full at PDK_KR_FULL_GAUGE. */
  /* Of the latest frame. `crash` is the speed of a wall's impact, or 0. */
  uint32_t skidding, landed;
  float crash, hardest_landing;
  uint32_t uses_booster; /* `boost_ms` is that of a booster, and not of the start. */
  uint32_t has_gauge;    /* Drifting earns boosters. */
  uint32_t reserved[6];
} pdk_kr_kart;

/* At rest at the origin, free to drive, with three boosters. */
void pdk_kr_begin(const pdk_kr_parameters* parameters, pdk_kr_kart* kart);
/* In place of those three, it starts with none and earns them: by drifting and, in a race, from item boxes. The game's
 * rule is not known. This gauge is a fan's guess (section 2), and the boxes are a choice. */
void pdk_kr_use_gauge(pdk_kr_kart* kart);
#define PDK_KR_FULL_GAUGE 200.0f
#define PDK_KR_BOOSTER_SLOTS 2u
/* Puts it at rest at a pose, whose position is in the game's units. */
void pdk_kr_place(pdk_kr_kart* kart, const pdk_pose* pose);
/* Keys are events between frames. Leave out auto-repeat. */
void pdk_kr_press(pdk_kr_kart* kart, pdk_control control, int down);
int pdk_kr_is_boosting(const pdk_kr_kart* kart);
/* Runs substeps of the kart's step_time and one for the rest, so results depend a little on the frames' lengths, as in
 * the game. With a `race`, which may be NULL, it follows each substep and returns the events. */
uint32_t pdk_kr_frame(const pdk_world* world, pdk_kr_kart* kart, uint32_t ms, pdk_race* race);

/* What the stages of one substep hand on. */
typedef struct pdk_kr_step {
  float dt;
  pdk_vec3 left, forward, up;
  float forward_speed, side_speed, speed, level_speed;
  pdk_vec3 force, torque; /* In the world's frame, and in the kart's. */
  float thrust, drag_factor;
  float compression_change[4], wheel_facing[4];
  uint32_t reserved[8];
} pdk_kr_step;

/* The stages of a substep, in order (sections 6.1 to 6.9). On the ground the air's is left out, and in the air the four
 * before it. pdk_kr_frame calls them; they are here for those who compare with the game, or change the model. */
void pdk_kr_begin_step(pdk_kr_kart* kart, float dt, pdk_kr_step* step);
void pdk_kr_cast_wheels(const pdk_world* world, pdk_kr_kart* kart, pdk_kr_step* step);
void pdk_kr_apply_suspension(const pdk_kr_kart* kart, pdk_kr_step* step);
void pdk_kr_apply_pedals(pdk_kr_kart* kart, pdk_kr_step* step);
void pdk_kr_apply_tyres(pdk_kr_kart* kart, pdk_kr_step* step);
void pdk_kr_apply_surface(pdk_kr_kart* kart, pdk_kr_step* step);
void pdk_kr_apply_air(pdk_kr_kart* kart, pdk_kr_step* step);
void pdk_kr_apply_drag(const pdk_kr_kart* kart, pdk_kr_step* step);
void pdk_kr_integrate(pdk_kr_kart* kart, const pdk_kr_step* step);
void pdk_kr_meet_faces(const pdk_world* world, pdk_kr_kart* kart, const pdk_kr_step* step);
/* It does nothing without `has_gauge`. Call it after the tyres or the air. */
void pdk_kr_charge_gauge(pdk_kr_kart* kart, const pdk_kr_step* step);

typedef enum pdk_kr_sequence { PDK_KR_DRIVING, PDK_KR_RESPAWNING, PDK_KR_WARPING } pdk_kr_sequence;

/* A kart under the rules of a race: countdown, start boost, laps, respawns and warps (sections 7, 9 and 10). */
typedef struct pdk_kr_racer {
  pdk_kr_kart kart;
  pdk_race race;
  pdk_clock clock;
  pdk_pose start; /* In the pack. Without a course, it respawns here. */
  pdk_kr_sequence sequence;
  int32_t sequence_ms;
  uint32_t warp_gate;
  uint32_t wrong_way, respawns;
  /* The item box that it took last, as a marker, and for how long that is gone. Each racer has the boxes to itself. */
  uint32_t box;
  int32_t box_gone_ms;
  pdk_vec3 box_search; /* Where it last looked for one, */
  float box_clearance; /* and how far it can go from there without meeting any. */
  uint32_t reserved[2];
} pdk_kr_racer;

#define PDK_KR_COUNTDOWN_MS 7000

/* `start` is in the pack, such as a pdk_grid_slot; NULL stands for the origin. Without a course there is no countdown,
 * and the race never ends. */
void pdk_kr_racer_begin(const pdk_world* world, const pdk_kr_parameters* parameters, const pdk_pose* start,
                        uint32_t laps, pdk_kr_racer* racer);
void pdk_kr_racer_press(pdk_kr_racer* racer, pdk_control control, int down);
/* Returns 0 if a respawn or a warp is under way already. */
int pdk_kr_racer_respawn(pdk_kr_racer* racer);
uint32_t pdk_kr_racer_frame(const pdk_world* world, pdk_kr_racer* racer, uint32_t ms);
/* From 0 to 1: how far the picture has faded to black. */
float pdk_kr_racer_fade(const pdk_kr_racer* racer);

/* The three below start zeroed, and are updated after each frame. */

/* Section 11. */
typedef struct pdk_kr_camera {
  pdk_view view;
  uint32_t is_inside; /* Set it for the view from the seat. */
  uint32_t has_begun;
  pdk_quat orientation;
  float speed, fov; /* Degrees, across a screen of 4 by 3. */
  uint32_t reserved[4];
} pdk_kr_camera;

void pdk_kr_follow(pdk_kr_camera* camera, const pdk_kr_kart* kart, uint32_t ms);

/* Section 12. The volumes of a crash and a landing are 0 in a frame that has none. The game does not start them
 * while they still play. Its other sounds follow from a racer's `clock`, `race` and `wrong_way`, and its kart's flags.
 */
typedef struct pdk_kr_sound {
  float engine_volume, engine_rate, crash_volume, landing_volume;
  uint32_t waited_ms;
  uint32_t reserved[4];
} pdk_kr_sound;

void pdk_kr_listen(pdk_kr_sound* sound, const pdk_kr_kart* kart, uint32_t ms);

/* Section 13: the newest cross-section of the two ribbons, the left one first. */
typedef struct pdk_kr_skid {
  pdk_vec3 corners[2][2];
  float distance;    /* Along the ribbon. */
  uint32_t sections; /* So far in this ribbon; 0 if none is being laid. */
  uint32_t was_skidding, waited_ms;
  uint32_t reserved[4];
} pdk_kr_skid;

/* Returns 1 if there is a new cross-section. It begins a ribbon if `sections` is then 1. */
int pdk_kr_mark_skid(pdk_kr_skid* skid, const pdk_kr_kart* kart, uint32_t ms);

/* ---- Mechanix: the laws of AWE's vehicle, as published. A unit is a centimetre, and angles are degrees. ----
 * Nothing here has been verified against the game. Numbers that are not published are marked as choices. */

typedef struct pdk_mx_parameters {
  float half_width, half_length; /* A choice, unless they come from the car's bounds. */
  float rating;                  /* From 25 to 300. */
  float radius, wheel_radius;    /* Choices. The body is a sphere. */
  float wheel_count;             /* 4 or 6. */
  float gravity;                 /* That of AWE's other games. */
  float grip_fades;              /* 1 if the grip falls with speed, which is inferred; else 0. */
  float water_drag;              /* A choice: the share of the speed that is lost each second. */
  float turbo_time;              /* A choice: the seconds that a pick-up box grants. It is never used up. */
  float reserved[10];
} pdk_mx_parameters;

void pdk_mx_standard_parameters(pdk_mx_parameters* parameters);
const char* pdk_mx_parameter_name(uint32_t index);
float* pdk_mx_parameter_at(pdk_mx_parameters* parameters, uint32_t index);
/* The most that the throttle makes of a car's `speed`, without the turbo. */
float pdk_mx_speed_cap(const pdk_mx_parameters* parameters);
/* The other figures that follow from the rating (section 2). */
float pdk_mx_acceleration(const pdk_mx_parameters* parameters);
float pdk_mx_turbo_cap(const pdk_mx_parameters* parameters);
float pdk_mx_reverse_cap(const pdk_mx_parameters* parameters);

typedef struct pdk_mx_wheel {
  pdk_vec3 mount;    /* In the car's frame. */
  float lift;        /* How much higher to draw it. */
  uint32_t triangle; /* PDK_NONE if it is not down. */
} pdk_mx_wheel;

typedef struct pdk_mx_car {
  pdk_mx_parameters parameters;
  pdk_vec3 position, velocity; /* The position is on the ground, under the sphere. */
  float yaw, pitch, roll;      /* It faces -Z at yaw 0. Yaw turns left, pitch lifts the nose, and roll the left side. */
  float steering;              /* Positive to the left. */
  float speed;                 /* What the controls act on. The velocity is made from it. */
  uint32_t keys;               /* Bit i is the pdk_control i. PDK_ITEM is the turbo. */
  uint32_t was_braking, skidding, turbo, on_ground, is_slowed;
  float pause_time, turbo_time, tilt_rate;
  pdk_vec3 ground_normal;
  pdk_mx_wheel wheels[6]; /* As a kart's, and then a middle pair. */
  float wheel_spin;       /* Radians. */
  float crash, landing;   /* The speeds of the latest frame's impacts, or 0. */
  uint32_t reserved[8];
} pdk_mx_car;

/* The handling depends on the frame rate, and the published figures are for this one. */
#define PDK_MX_FRAME_MS 12u

/* At rest at the origin, on four wheels, with no turbo. */
void pdk_mx_begin(const pdk_mx_parameters* parameters, pdk_mx_car* car);
void pdk_mx_place(pdk_mx_car* car, const pdk_pose* pose);
void pdk_mx_press(pdk_mx_car* car, pdk_control control, int down);
pdk_quat pdk_mx_orientation(const pdk_mx_car* car);
void pdk_mx_frame(const pdk_world* world, pdk_mx_car* car, uint32_t ms);
/* From 0 to 1, to choose an engine's loop by. A choice. */
float pdk_mx_revs(const pdk_mx_car* car);

/* Section 8. The countdown of 3 seconds, the respawn at once, warps and the turbo from boxes are choices. */
typedef struct pdk_mx_racer {
  pdk_mx_car car;
  pdk_race race;
  pdk_clock clock;
  pdk_pose start;
  uint32_t wrong_way, respawns;
  uint32_t reserved[8];
} pdk_mx_racer;

void pdk_mx_racer_begin(const pdk_world* world, const pdk_mx_parameters* parameters, const pdk_pose* start,
                        uint32_t laps, pdk_mx_racer* racer);
void pdk_mx_racer_respawn(const pdk_world* world, pdk_mx_racer* racer);
uint32_t pdk_mx_racer_frame(const pdk_world* world, pdk_mx_racer* racer, uint32_t ms);

/* The chase camera of AWE's other games (section 10). `view` starts zeroed. */
void pdk_mx_follow(pdk_view* view, const pdk_mx_car* car, uint32_t ms);

/* ---- Skate 3's state 202, the trick out of a darkslide, as published (sections 1 and 2). A unit is a metre. ----
 * Nothing here has been verified against the game. These stages need no board and no track. */

#define PDK_SK_FRAMES_A_SECOND 60

typedef enum pdk_sk_state {
  PDK_SK_GROUND = 100,
  PDK_SK_AIR = 200,
  PDK_SK_TRICK = 202,
  PDK_SK_WIPEOUT = 300,
  PDK_SK_FIFTY_FIFTY = 401,
  PDK_SK_DARKSLIDE = 405
} pdk_sk_state;

/* What is known at the start of a frame. */
typedef struct pdk_sk_situation {
  uint32_t asks_for_wipeout, trick_flag, has_jumped_off, has_landed;
  uint32_t meets_rail, is_upturned;
  uint32_t frames_in_state, frames_since_rail_jump;
  uint32_t reserved[4];
} pdk_sk_situation;

/* Section 1. It leaves the ground and the wipeout to the caller, as their rules are not published. */
pdk_sk_state pdk_sk_next_state(pdk_sk_state state, const pdk_sk_situation* situation);

/* One frame of the rider's animation. The game's own are not published. */
typedef struct pdk_sk_animation {
  pdk_vec3 displacement; /* In the rider's axes: +X left, +Y up and +Z ahead. */
  float turn;            /* Radians to the left. */
  uint32_t trick_flag, danger_zone;
  uint32_t reserved[4];
} pdk_sk_animation;

/* The game's values are not known. With zeros there is never any drag. */
typedef struct pdk_sk_drag_settings {
  float braking_speed, manual_speed, manual_drag;
  float level_ground; /* The least height of the ground's normal in a manual. */
} pdk_sk_drag_settings;

/* What the board was doing in the last frame. */
typedef struct pdk_sk_handling {
  uint32_t has_touched;   /* A wheel, a truck or the deck touched anything. */
  uint32_t is_pushed_out; /* The rider's pose is being pushed out of something solid. */
  uint32_t is_braking, is_in_manual, has_manual_drag;
  float speed, ground_normal_y;
  uint32_t reserved[4];
} pdk_sk_handling;

/* The state's own members, and those of the board that it sets. It starts zeroed. */
typedef struct pdk_sk_trick {
  pdk_vec3 authored_velocity;
  uint32_t free_frames, released;
  float drag, steering;
  uint32_t wheels_follow_difficulty; /* Else they have their standard material. */
  uint32_t wipeout_mode;
  float lost_balance;
  uint32_t reserved[6];
} pdk_sk_trick;

void pdk_sk_enter_trick(pdk_sk_trick* trick);
/* Steps 1 to 4. It turns `heading`, which is the rider's orientation. */
void pdk_sk_before_moving(pdk_sk_trick* trick, const pdk_sk_animation* animation, const pdk_sk_handling* last_frame,
                          const pdk_sk_drag_settings* settings, pdk_quat* heading);
/* For each of the board's bodies. */
void pdk_sk_move_body(pdk_vec3* position, pdk_vec3* velocity, pdk_vec3 acceleration, float drag);
/* The factor k of step 5. */
float pdk_sk_wipeout_scale(const pdk_sk_trick* trick);
/* Step 5: whether the deck, whose contacts have these normals, is pinched enough for a wipeout. */
int pdk_sk_is_pinched(const pdk_sk_trick* trick, const pdk_vec3* normals, uint32_t count, pdk_vec3 rider_up,
                      float limit);
/* Step 6: the deck's new velocity. */
pdk_vec3 pdk_sk_blend_velocity(const pdk_sk_trick* trick, const pdk_sk_animation* animation, pdk_vec3 velocity);
void pdk_sk_leave_trick(pdk_sk_trick* trick);

/* ---- The least board that can reach that state (section 4). It is Paddock's own, and not Skate 3's handling. ---- */

/* Each is a choice, unless it is marked as the game's tuning or as a port's. Speeds are in metres a second. */
typedef struct pdk_sk_parameters {
  float gravity;       /* Tuning. */
  float ride_height;   /* A port's. */
  float steering_rate; /* Degrees a second. */
  float braking, wall_radius;
  float first_push, last_push,
      push_limit; /* Tuning: what a push adds at rest, and at the speed above which none does. */
  float push_frames;
  float low_jump, high_jump, crouch_time; /* Tuning. */
  float hardest_landing;                  /* Tuning. */
  float steepest_landing;                 /* Radians from level with the ground. */
  float rail_reach, rail_height;          /* How near a rail must be, sideways and in height. */
  float friction_factor;                  /* Tuning, but it changes with time in the game. */
  float mass;                             /* A port's. */
  float slowest_grind;
  float trick_frames, trick_lift, trick_side;
  float spread_limit;
  float wipeout_time; /* Seconds until the rider is up again. */
  float reserved[8];
} pdk_sk_parameters;

void pdk_sk_standard_parameters(pdk_sk_parameters* parameters);
const char* pdk_sk_parameter_name(uint32_t index);
float* pdk_sk_parameter_at(pdk_sk_parameters* parameters, uint32_t index);

/* The throttle pushes. The board crouches while PDK_SK_JUMP is down, and leaps when that goes up. */
typedef enum pdk_sk_control {
  PDK_SK_PUSH,
  PDK_SK_BRAKE,
  PDK_SK_LEFT,
  PDK_SK_RIGHT,
  PDK_SK_JUMP,
  PDK_SK_FLIP,
  PDK_SK_THROW_TRICK
} pdk_sk_control;

/* One point, the deck's centre, whose orientation is set and not simulated. */
typedef struct pdk_sk_board {
  pdk_sk_parameters parameters;
  pdk_vec3 position, velocity;
  pdk_quat heading;  /* The rider's. */
  float turned_over; /* From 0, upright and in line, to 1, upturned and across. */
  pdk_sk_state state;
  uint32_t frames_in_state, frames_since_rail_jump;
  pdk_sk_trick trick;
  uint32_t keys;                                /* Bit i is the pdk_sk_control i. */
  uint32_t wants_jump, wants_flip, wants_trick; /* Since the last frame. */
  uint32_t crouch_frames, frames_to_push, trick_frames_left;
  float trick_side;  /* 1 for the left, and -1 for the right. */
  uint32_t triangle; /* The ground that it is on, or PDK_NONE. */
  uint32_t segment;  /* The rail that it is on, or PDK_NONE. */
  uint32_t has_touched, asks_for_wipeout;
  float crash, landing; /* The speeds of the latest frame's impacts, or 0. */
  uint32_t reserved[8];
} pdk_sk_board;

/* At rest on the ground, with the deck's centre at the pose. */
void pdk_sk_begin(const pdk_sk_parameters* parameters, const pdk_pose* pose, pdk_sk_board* board);
void pdk_sk_press(pdk_sk_board* board, pdk_sk_control control, int down);
/* One sixtieth of a second. `rails` are in the pack's units, such as those of pdk_get_rails. With an `animation` of
 * your own, its flag starts and ends the trick in place of the key; NULL stands for the board's own. */
void pdk_sk_frame(const pdk_world* world, const pdk_rail_set* rails, pdk_sk_board* board,
                  const pdk_sk_animation* animation);
pdk_quat pdk_sk_deck_orientation(const pdk_sk_board* board);

#ifdef __cplusplus
}
#endif

#endif
