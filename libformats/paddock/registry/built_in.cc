#include "paddock/registry/built_in.h"

#include <array>

#include "paddock/formats/3ds/3ds.h"
#include "paddock/formats/bml/bml.h"
#include "paddock/formats/cfl/cfl.h"
#include "paddock/formats/gltf/gltf_scene.h"
#include "paddock/formats/kap/kap.h"
#include "paddock/formats/ksv/ksv.h"
#include "paddock/formats/ktrk/ktex.h"
#include "paddock/formats/omt/canvas.h"
#include "paddock/formats/pack/pack_file.h"
#include "paddock/formats/pdkmod/pdkmod.h"
#include "paddock/formats/rho/mount_table.h"
#include "paddock/formats/rho/rho.h"
#include "paddock/formats/rho5/rho5.h"
#include "paddock/games/dismount/ragdoll.h"
#include "paddock/games/kartrider/kartrider.h"
#include "paddock/games/mechanix/mechanix.h"
#include "paddock/registry/media_formats.h"

namespace paddock {

const Registry& built_in_registry() {
  // Formats with a signature come before those that are told by plausibility.
  // clang-format off
  static constexpr std::array kFormats{
      &pack::kFormat,
      &pdkmod::kFormat,
      &gltf::kFormat,
      &rho::kFormat,
      &rho::kJmdFormat,
      &rho5::kFormat,
      &kartrider::kOneSFormat,
      &kartrider::kOneSClipFormat,
      &kartrider::kKtrkFormat,
      &ktrk::kKtexFormat,
      &mechanix::kOmtFormat,
      &omt::kCanvasFormat,
      &kWavFormat,
      &tds::kFormat,
      &rho::kMountTableFormat,
      &ksv::kFormat,
      &kap::kFormat,
      &bml::kFormat,
      &dismount::kRagdollFormat,
      &bml::kTextXmlFormat,
      &kImageFormat,
      &cfl::kFormat,  // Searches the whole file.
  };
  // clang-format on
  static constexpr std::array kGames{&kartrider::kGame, &mechanix::kGame};
  static constexpr Registry kRegistry{kFormats, kGames};
  return kRegistry;
}

}  // namespace paddock
