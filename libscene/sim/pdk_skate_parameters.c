/* The board's numbers, and their names. */
#include "pdk_skate.h"

typedef struct board_parameter {
  const char* name;
  size_t offset;
  float standard;
} board_parameter;

#define PARAMETER(name, member, standard) \
  { name, offsetof(pdk_sk_parameters, member), standard }

static const board_parameter board_parameters[] = {
    PARAMETER("Gravity", gravity, 9.8f),
    PARAMETER("RideHeight", ride_height, 0.0875f),
    PARAMETER("SteeringRate", steering_rate, 90),
    PARAMETER("Braking", braking, 4),
    PARAMETER("WallRadius", wall_radius, 0.3f),
    PARAMETER("FirstPush", first_push, 0.6f),
    PARAMETER("LastPush", last_push, 0.5f),
    PARAMETER("PushLimit", push_limit, 8.5f),
    PARAMETER("PushFrames", push_frames, 30),
    PARAMETER("LowJump", low_jump, 0.38f),
    PARAMETER("HighJump", high_jump, 0.76f),
    PARAMETER("CrouchTime", crouch_time, 0.2f),
    PARAMETER("HardestLanding", hardest_landing, 11.2f),
    PARAMETER("SteepestLanding", steepest_landing, 1.1f),
    PARAMETER("RailReach", rail_reach, 0.3f),
    PARAMETER("RailHeight", rail_height, 0.06f),
    PARAMETER("FrictionFactor", friction_factor, 0.6328125f),
    PARAMETER("Mass", mass, 25),
    PARAMETER("SlowestGrind", slowest_grind, 0.2f),
    PARAMETER("TrickFrames", trick_frames, 12),
    PARAMETER("TrickLift", trick_lift, 2),
    PARAMETER("TrickSide", trick_side, 0.5f),
    PARAMETER("SpreadLimit", spread_limit, 1),
    PARAMETER("WipeoutTime", wipeout_time, 1.5f),
};

enum { kBoardParameterCount = sizeof board_parameters / sizeof *board_parameters };

const char* pdk_sk_parameter_name(uint32_t index) {
  return index < kBoardParameterCount ? board_parameters[index].name : NULL;
}

float* pdk_sk_parameter_at(pdk_sk_parameters* parameters, uint32_t index) {
  return index < kBoardParameterCount ? (float*)(void*)((char*)parameters + board_parameters[index].offset) : NULL;
}

void pdk_sk_standard_parameters(pdk_sk_parameters* parameters) {
  memset(parameters, 0, sizeof *parameters);
  for (uint32_t i = 0; i < kBoardParameterCount; ++i)
    *pdk_sk_parameter_at(parameters, i) = board_parameters[i].standard;
}
