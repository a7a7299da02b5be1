#pragma once

#include "paddock.hpp"
#include "paddock/pack/pack_writer.h"
#include "support/support.h"

namespace paddock::test {

/// A scene, packed in memory and loaded by the runtime.
struct Packed {
  explicit Packed(const ClassifiedScene& source)
      : bytes(std::make_shared<Bytes>(make_pack({&source, 1}))),
        pack(pdk::Pack::open_memory(bytes->data(), bytes->size())),
        scene(pack.scene(0)) {}

  std::shared_ptr<const Bytes> bytes;
  pdk::Pack pack;
  pdk::Scene scene;
};

}  // namespace paddock::test
