#pragma once

#include <vector>

#include "demo/circuit.h"
#include "paddock/tree/archive.h"

/// The demo's lists and parameters, in the forms that a later client has them.
namespace paddock::demo {

/// Those of track_common.rho.
std::vector<NamedBytes> track_tables(const Circuit& circuit);
/// Those under etc_/ and zeta_/.
std::vector<NamedBytes> item_tables();
std::vector<NamedBytes> shop_tables();
/// Under kart_/. One kart borrows the other's model.
std::vector<NamedBytes> kart_parameters();

}  // namespace paddock::demo
