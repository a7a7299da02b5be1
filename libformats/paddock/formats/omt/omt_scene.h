#pragma once

#include <memory>

#include "paddock/formats/omt/database.h"
#include "paddock/import/importer.h"

namespace paddock::omt {

std::shared_ptr<const Database> open_database(const SourcePtr& source, const ReadOptions& options);

/// Makes a model of the shape whose id is the importer's part, or of every shape if there is no part.
void import_shapes(Importer& importer, std::shared_ptr<const Database> database);

}  // namespace paddock::omt
