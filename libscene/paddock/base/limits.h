#pragma once

#include <cstddef>

/// What Paddock refuses to go past. docs/limits.md sets each beside the largest real figure.
namespace paddock::limits {

constexpr std::size_t kDecodedBytes = std::size_t{256} << 20;  ///< One file or archive entry.
constexpr std::size_t kImageSide = 16384;
constexpr std::size_t kImagePixels = std::size_t{1} << 25;
constexpr std::size_t kNesting = 200;  ///< Nodes, XML elements and folders.
constexpr std::size_t kArchiveNesting = 8;
constexpr std::size_t kInnerArchives = 1000;                        ///< At any depth inside one archive.
constexpr std::size_t kInnerArchiveBytes = std::size_t{512} << 20;  ///< Of those together.
constexpr std::size_t kArchiveEntries = 1'000'000;
constexpr std::size_t kModEntries = 20'000;
constexpr std::size_t kModBytes = std::size_t{1} << 30;  ///< Of a shared mod's entries and their bases together.
constexpr std::size_t kNewArchives = 200;                ///< In one mod.
constexpr std::size_t kXmlElements = 1'000'000;
constexpr std::size_t kJsonValues = 10'000'000;             ///< In a glTF.
constexpr std::size_t kSceneText = std::size_t{128} << 20;  ///< A glTF's names and `extras`, copies counted.
constexpr std::size_t kNodes = 100'000;        ///< In a scene, a shared node counted each time it is reached.
constexpr std::size_t kTriangles = 4'000'000;  ///< In a scene, instances counted each time.
constexpr std::size_t kVertices = 6'000'000;   ///< Likewise.
constexpr std::size_t kAnimationKeys = 4'000'000;
constexpr std::size_t kMorphs = 1024;  ///< Of a mesh. Each counts its vertices again.
constexpr std::size_t kBones = 4096;   ///< Of a mesh.
constexpr std::size_t kGates = 20'000;
constexpr std::size_t kUnorderedWaypoints = 1000;
constexpr std::size_t kRoutePoints = 1'000'000;
constexpr std::size_t kRailPoints = 4'000'000;  ///< In a scene.
constexpr std::size_t kBodies = 2000;           ///< And as many joints.
constexpr int kEmbeddedArchivePlaces = 256;     ///< Signatures in one file that are tried as the start of an archive.
constexpr float kCoordinate = 1e12F;            ///< Beyond it a point is treated like one that is not finite.

}  // namespace paddock::limits
