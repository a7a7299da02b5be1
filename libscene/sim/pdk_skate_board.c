/* The least board (section 4): one point that rolls, flies, grinds, and goes through state 202. Whatever does not come
 * from pdk_skate_trick.c is a choice, unless its comment says otherwise. */
#include "pdk_skate.h"

/* Metres by which the ground may fall away in a frame before the wheels leave it. */
#define GROUND_GRIP 0.05f
/* Metres a second above which the rider faces the way that the board goes. */
#define ROLLING_SPEED 0.2f
enum { kLongAgo = 1000000 }; /* Frames. */

static int is_down(const pdk_sk_board* board, pdk_sk_control control) { return (board->keys >> control & 1) != 0; }
static int is_upturned(const pdk_sk_board* board) { return board->turned_over > 0.5f; }
static int is_a_grind(pdk_sk_state state) { return state == PDK_SK_DARKSLIDE || state == PDK_SK_FIFTY_FIFTY; }
static pdk_vec3 gravity_of(const pdk_sk_board* board) { return vec(0, -board->parameters.gravity, 0); }
static pdk_vec3 without_part(pdk_vec3 v, pdk_vec3 way) { return along(v, way, -dot(v, way)); }

void pdk_sk_begin(const pdk_sk_parameters* parameters, const pdk_pose* pose, pdk_sk_board* board) {
  memset(board, 0, sizeof *board);
  board->parameters = *parameters;
  board->position = pose->position;
  board->heading = pdk_sim_facing(pose->forward, pose->up);
  board->state = PDK_SK_GROUND;
  board->frames_since_rail_jump = kLongAgo;
  board->triangle = board->segment = PDK_NONE;
  board->has_touched = 1;
}

void pdk_sk_press(pdk_sk_board* board, pdk_sk_control control, int down) {
  if (is_down(board, control) == (down != 0)) return;
  board->keys ^= 1u << control;
  if (control == PDK_SK_JUMP && !down) board->wants_jump = 1;
  if (control == PDK_SK_FLIP && down) board->wants_flip = 1;
  if (control == PDK_SK_THROW_TRICK && down) board->wants_trick = 1;
}

/* Half a turn about this axis puts the deck on its back and across the way. */
pdk_quat pdk_sk_deck_orientation(const pdk_sk_board* board) {
  return composed(board->heading, turn_about(unit(vec(1, 0, 1)), (float)SIM_PI * board->turned_over));
}

static void stand_on(pdk_sk_board* board, pdk_vec3 up) {
  const pdk_vec3 way = without_part(board->velocity, up);
  board->heading = pdk_sim_facing(length(way) > ROLLING_SPEED ? way : without_part(forward_of(board->heading), up), up);
}

static void slow_down(pdk_sk_board* board, float deceleration) {
  const float speed = length(board->velocity);
  board->velocity = times(unit(board->velocity), at_least(speed - deceleration * SK_DT, 0));
}

/* ---- The ground ---- */

static void put_on(pdk_sk_board* board, const pdk_sk_ground* ground) {
  board->position.y = ground->height + board->parameters.ride_height;
  board->velocity = without_part(board->velocity, ground->normal);
  board->triangle = ground->triangle;
  board->has_touched = 1;
}

static void take_controls(pdk_sk_board* board) {
  const pdk_sk_parameters* parameters = &board->parameters;
  board->trick.steering = (float)(is_down(board, PDK_SK_LEFT) - is_down(board, PDK_SK_RIGHT));
  if (board->trick.steering != 0) {
    const pdk_quat turn =
        turn_about(up_of(board->heading), board->trick.steering * parameters->steering_rate * SIM_RADIANS * SK_DT);
    board->heading = composed(turn, board->heading);
    board->velocity = turned(turn, board->velocity);
  }

  const float speed = length(board->velocity);
  if (!is_down(board, PDK_SK_PUSH) || board->frames_to_push > 0 || speed >= parameters->push_limit) return;
  const float share = speed / parameters->push_limit;
  board->velocity = along(board->velocity, forward_of(board->heading),
                          parameters->first_push + (parameters->last_push - parameters->first_push) * share);
  board->frames_to_push = (uint32_t)clamped(parameters->push_frames, 1, kLongAgo);
}

static void roll(const pdk_world* world, pdk_sk_board* board) {
  const pdk_vec3 from = board->position;
  board->velocity = without_part(along(board->velocity, gravity_of(board), SK_DT), up_of(board->heading));
  if (is_down(board, PDK_SK_BRAKE)) slow_down(board, board->parameters.braking);

  pdk_sk_contacts contacts = {0};
  pdk_sk_slide(world, board, along(from, board->velocity, SK_DT), &contacts);
  pdk_sk_ground ground;
  if (pdk_sk_find_ground(world, board, from, GROUND_GRIP, &ground)) {
    put_on(board, &ground);
    stand_on(board, ground.normal);
  } else {
    board->triangle = PDK_NONE;
    board->has_touched = 0;
  }
}

static void leap(pdk_sk_board* board) {
  const pdk_sk_parameters* parameters = &board->parameters;
  const float crouch = (float)board->crouch_frames * SK_DT;
  const float share = crouch < parameters->crouch_time ? crouch / parameters->crouch_time : 1;
  const float rise = parameters->low_jump + (parameters->high_jump - parameters->low_jump) * share;
  /* Up a ramp it may be rising faster already. */
  board->velocity.y = at_least(board->velocity.y, sqrtf(at_least(2 * parameters->gravity * rise, 0)));
  board->triangle = PDK_NONE;
}

/* ---- The air ---- */

static void land(pdk_sk_board* board, const pdk_sk_ground* ground) {
  const float tilt = acosf(clamped(dot(up_of(pdk_sk_deck_orientation(board)), ground->normal), -1, 1));
  board->landing = -dot(board->velocity, ground->normal);
  if (board->state != PDK_SK_WIPEOUT &&
      (board->landing > board->parameters.hardest_landing || tilt > board->parameters.steepest_landing))
    board->asks_for_wipeout = 1;
  put_on(board, ground);
}

/* The wheels would reach the top of a ledge before the deck reaches its lip, so such ground gives way to the rail. */
static int sinks_to_a_rail(const pdk_world* world, const pdk_rail_set* rails, pdk_sk_board* board,
                           const pdk_sk_ground* ground) {
  pdk_sk_situation later = {0};
  later.meets_rail = 1;
  later.frames_in_state = board->frames_in_state + 1;
  later.frames_since_rail_jump = board->frames_since_rail_jump + 1;
  const pdk_vec3 top = vec(board->position.x, ground->height, board->position.z);
  pdk_sk_rail rail;
  if (board->state != PDK_SK_AIR || !is_a_grind(pdk_sk_next_state(PDK_SK_AIR, &later)) ||
      !pdk_sk_find_rail(world, rails, board, top, board->parameters.rail_height, &rail))
    return 0;
  board->position.y = at_least(board->position.y, ground->height);
  return 1;
}

static void fly(const pdk_world* world, const pdk_rail_set* rails, pdk_sk_board* board, int is_at_a_rail,
                pdk_sk_contacts* contacts) {
  const pdk_vec3 from = board->position;
  pdk_vec3 to = from;
  pdk_sk_move_body(&to, &board->velocity, gravity_of(board), board->trick.drag);
  board->triangle = PDK_NONE;
  board->has_touched = 0;
  pdk_sk_slide(world, board, to, contacts);

  pdk_sk_ground ground;
  if (is_at_a_rail || !pdk_sk_find_ground(world, board, from, 0, &ground) || dot(board->velocity, ground.normal) >= 0 ||
      sinks_to_a_rail(world, rails, board, &ground))
    return;
  land(board, &ground);
  contacts->normals[contacts->count++] = ground.normal;
}

/* ---- Rails ---- */

/* The published force, against the motion. */
static float grind_friction(const pdk_sk_board* board, const pdk_sk_rail* rail) {
  const float strength = board->state == PDK_SK_DARKSLIDE ? 55 : 50;
  return 0.48f * 1.3f * strength * rail->up.y * board->parameters.friction_factor;
}

/* It leaves `segment` at PDK_NONE where the grind ends. */
static void grind(const pdk_world* world, const pdk_rail_set* rails, pdk_sk_board* board) {
  pdk_sk_rail rail = pdk_sk_rail_at(world, rails, board->segment, board->position);
  board->position = along(rail.from, rail.way, rail.place);
  board->velocity = times(rail.way, dot(along(board->velocity, gravity_of(board), SK_DT), rail.way));
  slow_down(board, grind_friction(board, &rail) / board->parameters.mass);
  stand_on(board, rail.up);

  /* Round the joints. The count only bounds the work on a ring of tiny segments. */
  float speed = dot(board->velocity, rail.way), place = rail.place + speed * SK_DT;
  for (int joints = 0; joints < 100 && (speed < 0 ? place < 0 : place > rail.length); ++joints) {
    const uint32_t onwards = speed < 0 ? rail.previous : rail.next;
    if (onwards == PDK_NONE) break;
    const pdk_sk_rail next = pdk_sk_rail_at(world, rails, onwards, board->position);
    if (dot(next.way, rail.way) <= 0 || next.up.y <= 0) break;
    place += speed < 0 ? next.length : -rail.length;
    speed *= dot(next.way, rail.way);
    rail = next;
  }
  board->velocity = times(rail.way, speed);

  pdk_sk_contacts walls = {0};
  board->triangle = PDK_NONE;
  board->has_touched = 1;
  pdk_sk_slide(world, board, along(rail.from, rail.way, place), &walls);
  const int is_past_the_end = speed < 0 ? place < 0 : place > rail.length;
  const int is_too_slow = fabsf(dot(board->velocity, rail.way)) < board->parameters.slowest_grind;
  board->segment = is_past_the_end || is_too_slow ? PDK_NONE : rail.segment;
}

/* ---- The trick ---- */

/* The game's are not published. Only a darkslide starts it, as in the game. */
static pdk_sk_animation play_own_animation(pdk_sk_board* board) {
  const pdk_sk_parameters* parameters = &board->parameters;
  if (board->wants_trick && board->state == PDK_SK_DARKSLIDE) {
    board->trick_frames_left = (uint32_t)clamped(parameters->trick_frames, 1, kLongAgo);
    board->trick_side = is_down(board, PDK_SK_RIGHT) ? -1.0f : 1.0f;
  }
  pdk_sk_animation animation = {{0, 0, 0}, 0, 0, 0, {0}};
  if (board->trick_frames_left == 0) return animation;
  --board->trick_frames_left;
  animation.trick_flag = 1;
  animation.displacement = times(vec(board->trick_side * parameters->trick_side, parameters->trick_lift, 0), SK_DT);
  return animation;
}

static int is_at_its_rail(const pdk_world* world, const pdk_rail_set* rails, const pdk_sk_board* board) {
  return pdk_nearest_rail(rails, times(board->position, world->scale), board->parameters.rail_height * world->scale,
                          NULL);
}

static void do_trick(const pdk_world* world, const pdk_rail_set* rails, pdk_sk_board* board,
                     const pdk_sk_animation* animation) {
  /* This board can neither brake nor balance here. */
  const pdk_sk_drag_settings no_drag = {0, 0, 0, 0};
  pdk_sk_handling last_frame = {0};
  last_frame.has_touched = board->has_touched;
  pdk_sk_before_moving(&board->trick, animation, &last_frame, &no_drag, &board->heading);
  board->turned_over = at_least(board->turned_over - 1 / at_least(board->parameters.trick_frames, 1), 0);

  pdk_sk_contacts contacts = {0};
  fly(world, rails, board, is_at_its_rail(world, rails, board), &contacts);
  if (board->triangle == PDK_NONE && is_at_its_rail(world, rails, board)) {
    board->has_touched = 1;
    contacts.normals[contacts.count++] = up_of(board->heading);
  }

  if (pdk_sk_is_pinched(&board->trick, contacts.normals, contacts.count, up_of(board->heading),
                        board->parameters.spread_limit))
    board->asks_for_wipeout = 1;
  board->velocity = pdk_sk_blend_velocity(&board->trick, animation, board->velocity);
}

/* ---- States ---- */

static pdk_sk_state choose_state(const pdk_world* world, const pdk_rail_set* rails, pdk_sk_board* board,
                                 uint32_t trick_flag) {
  const pdk_sk_state state = board->state;
  const int is_rested = (float)board->frames_in_state * SK_DT >= board->parameters.wipeout_time;
  if (state == PDK_SK_WIPEOUT) return is_rested && board->triangle != PDK_NONE ? PDK_SK_GROUND : state;
  if (state == PDK_SK_GROUND && !board->asks_for_wipeout)
    return board->wants_jump || !board->has_touched ? PDK_SK_AIR : state;

  pdk_sk_situation situation = {0};
  situation.asks_for_wipeout = board->asks_for_wipeout;
  situation.trick_flag = trick_flag;
  /* The game has a state of its own for a rail's end. */
  situation.has_jumped_off = board->wants_jump || board->segment == PDK_NONE;
  situation.has_landed = board->triangle != PDK_NONE;
  situation.is_upturned = (uint32_t)is_upturned(board);
  situation.frames_in_state = board->frames_in_state;
  situation.frames_since_rail_jump = board->frames_since_rail_jump;

  /* A fast fall must not step over the rail. */
  pdk_sk_rail rail;
  const float above = at_least(board->parameters.rail_height, -board->velocity.y * SK_DT);
  situation.meets_rail = state == PDK_SK_AIR && pdk_sk_find_rail(world, rails, board, board->position, above, &rail);

  const pdk_sk_state next = pdk_sk_next_state(state, &situation);
  if (situation.meets_rail && is_a_grind(next)) board->segment = rail.segment;
  return next;
}

static void change_state(pdk_sk_board* board, pdk_sk_state next) {
  const pdk_sk_state old = board->state;
  if (old == PDK_SK_TRICK) {
    pdk_sk_leave_trick(&board->trick);
    board->trick_frames_left = 0;
  }
  if (next == PDK_SK_AIR && board->wants_jump && old != PDK_SK_TRICK) {
    leap(board);
    if (is_a_grind(old)) board->frames_since_rail_jump = 0;
  }
  if (next == PDK_SK_GROUND || (old == PDK_SK_TRICK && next == PDK_SK_AIR)) board->turned_over = 0;
  if (next == PDK_SK_TRICK) pdk_sk_enter_trick(&board->trick);
  if (!is_a_grind(next)) board->segment = PDK_NONE;
  board->state = next;
  board->frames_in_state = 0;
  board->asks_for_wipeout = 0;
}

static void tumble(const pdk_world* world, const pdk_rail_set* rails, pdk_sk_board* board) {
  const float sliding_friction = 8; /* Metres a second, each second. */
  if (board->triangle != PDK_NONE) slow_down(board, sliding_friction);
  pdk_sk_contacts contacts = {0};
  fly(world, rails, board, 0, &contacts);
}

/* A board that has been put somewhere does not know yet what it stands on. */
static void find_first_ground(const pdk_world* world, pdk_sk_board* board) {
  pdk_sk_ground ground;
  board->has_touched = (uint32_t)pdk_sk_find_ground(world, board, board->position, GROUND_GRIP, &ground);
  if (!board->has_touched) return;
  board->triangle = ground.triangle;
  board->position.y = ground.height + board->parameters.ride_height;
  stand_on(board, ground.normal);
}

void pdk_sk_frame(const pdk_world* world, const pdk_rail_set* rails, pdk_sk_board* board,
                  const pdk_sk_animation* animation) {
  if (board->state == PDK_SK_GROUND && board->has_touched && board->triangle == PDK_NONE)
    find_first_ground(world, board);
  const pdk_sk_animation played = animation ? *animation : play_own_animation(board);
  const pdk_sk_state next = choose_state(world, rails, board, played.trick_flag);
  if (next != board->state) change_state(board, next);

  board->crash = board->landing = 0;
  if (next == PDK_SK_GROUND) {
    take_controls(board);
    roll(world, board);
  } else if (next == PDK_SK_AIR) {
    if (board->wants_flip) board->turned_over = is_upturned(board) ? 0 : 1;
    pdk_sk_contacts contacts = {0};
    fly(world, rails, board, 0, &contacts);
  } else if (next == PDK_SK_TRICK) {
    do_trick(world, rails, board, &played);
  } else if (next == PDK_SK_WIPEOUT) {
    tumble(world, rails, board);
  } else {
    grind(world, rails, board);
  }

  /* A flip that is asked for during the crouch waits for the leap. */
  const int crouches = is_down(board, PDK_SK_JUMP);
  board->wants_flip = board->wants_flip && crouches && next != PDK_SK_AIR;
  board->wants_jump = board->wants_trick = 0;
  board->crouch_frames = crouches ? board->crouch_frames + (board->crouch_frames < kLongAgo) : 0;
  board->frames_to_push -= board->frames_to_push > 0;
  board->frames_in_state += board->frames_in_state < kLongAgo;
  board->frames_since_rail_jump += board->frames_since_rail_jump < kLongAgo;
}
