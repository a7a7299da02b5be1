#pragma once

#include "paddock/compare/difference.h"
#include "paddock/io/xml.h"

namespace paddock {

/// Elements that have been added, removed or put in another order, and the attributes and texts that have changed.
Differences compare_xml(const XmlElement& before, const XmlElement& after);

}  // namespace paddock
