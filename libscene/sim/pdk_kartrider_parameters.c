/* A kart's parameters (section 2). */
#include "pdk_sim_math.h"

typedef struct parameter {
  const char* name;
  size_t offset;
  float fallback, standard;
} parameter;

#define AT(member) offsetof(pdk_kr_parameters, member)
static const parameter kParameters[] = {{"Mass", AT(mass), 100, 100},
                                        {"AirFriction", AT(air_friction), 3, 3},
                                        {"DragFactor", AT(drag_factor), 0.5f, 0.725f},
                                        {"ForwardAccelForce", AT(forward_accel_force), 3000, 3300},
                                        {"BackwardAccelForce", AT(backward_accel_force), 2000, 2000},
                                        {"GripBrakeForce", AT(grip_brake_force), 2000, 2000},
                                        {"SlipBrakeForce", AT(slip_brake_force), 1500, 1500},
                                        {"MaxSteerAngle", AT(max_steer_angle), 10, 10},
                                        {"SteerConstraint", AT(steer_constraint), 30, 28},
                                        {"FrontGripFactor", AT(front_grip_factor), 5, 5},
                                        {"RearGripFactor", AT(rear_grip_factor), 5, 5},
                                        {"DriftTriggerFactor", AT(drift_trigger_factor), 0.05f, 0.2f},
                                        {"DriftTriggerTime", AT(drift_trigger_time), 0.1f, 0.2f},
                                        {"DriftSlipFactor", AT(drift_slip_factor), 0.2f, 0.2f},
                                        {"DriftEscapeForce", AT(drift_escape_force), 5000, 4000},
                                        {"CornerDrawFactor", AT(corner_draw_factor), 0, 0.05f},
                                        {"DriftLeanFactor", AT(drift_lean_factor), 0.07f, 0.07f},
                                        {"SteerLeanFactor", AT(steer_lean_factor), 0.01f, 0.01f}};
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

void pdk_kr_read_parameters(const pdk_scene* kart, pdk_kr_parameters* parameters) {
  const pdk_kart* stored = pdk_get_kart(kart);
  const pdk_info* info = pdk_get_info(kart);
  pdk_kr_standard_parameters(parameters);
  if (!stored) return;
  if (stored->parameters.count > 0 && !pdk_find_attribute(kart, info->attributes, "BodyParam")) {
    pdk_kr_fallback_parameters(parameters);
    for (uint32_t i = 0; i < kParameterCount; ++i) {
      const pdk_attribute* given = pdk_find_attribute(kart, stored->parameters, kParameters[i].name);
      if (given) *pdk_kr_parameter_at(parameters, i) = given->number;
    }
  }
  if (stored->half_width > 0 && stored->half_length > 0 && info->unit > 0) {
    parameters->half_width = stored->half_width / info->unit;
    parameters->half_length = stored->half_length / info->unit;
  }
}
