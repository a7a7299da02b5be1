#pragma once

#include <cstdint>

namespace paddock::tds {

// clang-format off
enum ChunkId : std::uint16_t {
  kRoot = 0x4D4D, kProjectRoot = 0xC23D, kLibraryRoot = 0x3DAA, kVersion = 0x0002, kEditor = 0x3D3D,
  kMeshVersion = 0x3D3E, kMasterScale = 0x0100,
  kColorFloat = 0x0010, kColorBytes = 0x0011, kLinearColorBytes = 0x0012, kLinearColorFloat = 0x0013,
  kPercent = 0x0030, kFraction = 0x0031,
  kMaterial = 0xAFFF, kMaterialName = 0xA000, kDiffuse = 0xA020, kTransparency = 0xA050, kTwoSided = 0xA081,
  kAdditive = 0xA083, kSelfIllumination = 0xA084,
  kDiffuseMap = 0xA200, kSpecularMap = 0xA204, kOpacityMap = 0xA210, kReflectionMap = 0xA220, kBumpMap = 0xA230,
  kSecondMap = 0xA33A, kShininessMap = 0xA33C, kGlowMap = 0xA33D,
  kMapFile = 0xA300, kMapFlags = 0xA351, kRepeatsU = 0xA354, kRepeatsV = 0xA356, kOffsetU = 0xA358, kOffsetV = 0xA35A,
  kMapAngle = 0xA35C,
  kObject = 0x4000, kHidden = 0x4010, kMesh = 0x4100, kPoints = 0x4110, kFaces = 0x4120, kFaceMaterial = 0x4130,
  kUvs = 0x4140, kSmoothing = 0x4150, kMatrix = 0x4160,
  kLight = 0x4600, kSpot = 0x4610, kLightOff = 0x4620, kMultiplier = 0x465B, kCamera = 0x4700,
  kKeyframer = 0xB000, kNodeHeader = 0xB010, kInstanceName = 0xB011, kPivot = 0xB013, kPositionTrack = 0xB020,
  kRotationTrack = 0xB021, kScaleTrack = 0xB022, kLensTrack = 0xB023, kRollTrack = 0xB024, kHideTrack = 0xB029,
  kNodeId = 0xB030,
};
// clang-format on

}  // namespace paddock::tds
