/* A kart's parameters (section 2). */
#include "pdk_sim_math.h"

/* How a later kart's file gives a parameter. */
typedef enum stored_as { OFFSET, WHOLE_FACTOR, NOT_STORED } stored_as;

typedef struct parameter {
  const char* name;
  size_t offset;
  float fallback, standard;
  float in_class[PDK_KR_SPEED_CLASS_COUNT];
  stored_as form;
} parameter;

#define DEMO_BOOST_FACTOR 1.5f
#define AT(member) offsetof(pdk_kr_parameters, member)
#define ALL(value) \
  { value, value, value, value, value }
/* clang-format off */
static const parameter kParameters[] = {
  {"Mass",                AT(mass),                  100,   100,    ALL(100), OFFSET},
  {"AirFriction",         AT(air_friction),          3,     3,      ALL(3), OFFSET},
  {"DragFactor",          AT(drag_factor),           0.5f,  0.725f, {0.75f, 0.7f, 0.735f, 0.7621f, 0.79f}, OFFSET},
  {"ForwardAccelForce",   AT(forward_accel_force),   3000,  3300,   {2150, 1620, 1950, 2350, 2900}, OFFSET},
  {"BackwardAccelForce",  AT(backward_accel_force),  2000,  2000,   {1725, 1500, 1500, 1950, 2175}, OFFSET},
  {"GripBrakeForce",      AT(grip_brake_force),      2000,  2000,   {2070, 1500, 1800, 2340, 2610}, OFFSET},
  {"SlipBrakeForce",      AT(slip_brake_force),      1500,  1500,   {1415, 1200, 1250, 1580, 1740}, OFFSET},
  {"MaxSteerAngle",       AT(max_steer_angle),       10,    10,     ALL(10), OFFSET},
  {"SteerConstraint",     AT(steer_constraint),      30,    28,     {22.25f, 20, 22, 22.5f, 23}, OFFSET},
  {"FrontGripFactor",     AT(front_grip_factor),     5,     5,      ALL(5), OFFSET},
  {"RearGripFactor",      AT(rear_grip_factor),      5,     5,      ALL(5), OFFSET},
  {"DriftTriggerFactor",  AT(drift_trigger_factor),  0.05f, 0.2f,   ALL(0.2f), OFFSET},
  {"DriftTriggerTime",    AT(drift_trigger_time),    0.1f,  0.2f,   ALL(0.2f), OFFSET},
  {"DriftSlipFactor",     AT(drift_slip_factor),     0.2f,  0.2f,   ALL(0.2f), OFFSET},
  {"DriftEscapeForce",    AT(drift_escape_force),    5000,  4000,   {2600, 1850, 2350, 3300, 3700}, OFFSET},
  {"CornerDrawFactor",    AT(corner_draw_factor),    0,     0.05f,  {0.18f, 0.13f, 0.15f, 0.18f, 0.16f}, OFFSET},
  {"DriftLeanFactor",     AT(drift_lean_factor),     0.07f, 0.07f,  ALL(0.07f), OFFSET},
  {"SteerLeanFactor",     AT(steer_lean_factor),     0.01f, 0.01f,  ALL(0.01f), OFFSET},
  {"NormalBoosterTime",   AT(booster_time),          3000,  3000,   ALL(3000), OFFSET},
  {"BoostAccelFactor",    AT(boost_accel_factor),    1.5f,  1.5f,   {1.494f, 1.5f, 1.5f, 1.5f, 1.5f}, WHOLE_FACTOR},
  {"TransAccelFactor",    AT(trans_accel_factor),    1.5f,  1.5f,   {1.4955f, 1.5f, 1.5f, 1.5f, 1.5f}, WHOLE_FACTOR},
  {"UseTransformBooster", AT(use_transform_booster), 0,     0,      ALL(0), OFFSET},
  {"StepTime",            AT(step_time),             5,     5,      ALL(2), NOT_STORED}};
/* clang-format on */
#undef ALL
#undef AT
enum { kParameterCount = sizeof kParameters / sizeof *kParameters };

const char* pdk_kr_parameter_name(uint32_t index) { return index < kParameterCount ? kParameters[index].name : NULL; }

float* pdk_kr_parameter_at(pdk_kr_parameters* parameters, uint32_t index) {
  return index < kParameterCount ? (float*)(void*)((char*)parameters + kParameters[index].offset) : NULL;
}

void pdk_kr_fallback_parameters(pdk_kr_parameters* parameters) {
  memset(parameters, 0, sizeof *parameters);
  parameters->half_width = 0.8080695f;
  parameters->half_length = 1.0678933f;
  for (uint32_t i = 0; i < kParameterCount; ++i) *pdk_kr_parameter_at(parameters, i) = kParameters[i].fallback;
}

void pdk_kr_standard_parameters(pdk_kr_parameters* parameters) {
  pdk_kr_fallback_parameters(parameters);
  for (uint32_t i = 0; i < kParameterCount; ++i) *pdk_kr_parameter_at(parameters, i) = kParameters[i].standard;
}

void pdk_kr_class_parameters(pdk_kr_speed_class speed_class, pdk_kr_parameters* parameters) {
  const unsigned column = (unsigned)speed_class < PDK_KR_SPEED_CLASS_COUNT ? (unsigned)speed_class : 0;
  pdk_kr_fallback_parameters(parameters);
  for (uint32_t i = 0; i < kParameterCount; ++i) *pdk_kr_parameter_at(parameters, i) = kParameters[i].in_class[column];
}

void pdk_kr_apply_offset(pdk_kr_parameters* parameters, uint32_t index, float stored) {
  if (index >= kParameterCount || kParameters[index].form == NOT_STORED) return;
  *pdk_kr_parameter_at(parameters, index) += kParameters[index].form == OFFSET ? stored : stored - DEMO_BOOST_FACTOR;
}

uint32_t pdk_kr_step_ms(const pdk_kr_parameters* parameters) {
  return parameters->step_time >= 1 && parameters->step_time < 5 ? (uint32_t)parameters->step_time : 5;
}

int pdk_kr_read_parameters_in(const pdk_scene* kart, pdk_kr_speed_class speed_class, pdk_kr_parameters* parameters) {
  const pdk_kart* stored = pdk_get_kart(kart);
  const pdk_info* info = pdk_get_info(kart);
  pdk_kr_standard_parameters(parameters);
  if (!stored) return 0;
  /* The first packs have a later kart's offsets as its file does. */
  const int has_offsets = pdk_find_attribute(kart, info->attributes, "BodyParam") != NULL;
  const int is_later = has_offsets || pdk_find_attribute(kart, stored->parameters, PDK_KR_SPEED_CLASS_NAME) != NULL;
  if (is_later) {
    pdk_kr_class_parameters(speed_class, parameters);
  } else if (stored->parameters.count > 0) {
    pdk_kr_fallback_parameters(parameters);
  }
  for (uint32_t i = 0; i < kParameterCount; ++i) {
    const pdk_attribute* given = pdk_find_attribute(kart, stored->parameters, kParameters[i].name);
    float* value = pdk_kr_parameter_at(parameters, i);
    if (!given) continue;
    if (has_offsets) {
      pdk_kr_apply_offset(parameters, i, given->number);
    } else {
      *value = given->number + (is_later ? *value - kParameters[i].in_class[PDK_KR_STANDARD] : 0);
    }
  }
  if (stored->half_width > 0 && stored->half_length > 0 && info->unit > 0) {
    parameters->half_width = stored->half_width / info->unit;
    parameters->half_length = stored->half_length / info->unit;
  }
  return is_later;
}

void pdk_kr_read_parameters(const pdk_scene* kart, pdk_kr_parameters* parameters) {
  pdk_kr_read_parameters_in(kart, PDK_KR_STANDARD, parameters);
}
