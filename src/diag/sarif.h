// Diagnostics as a log in SARIF 2.1.0, the JSON format that editors and code-scanning services read.
#pragma once

#include "diag/render.h"

namespace quern {

// Adds to the text of a list of results. A note becomes a related location of the result before it.
void add_sarif_result(std::string& results, const SourceManager& sources, SourceLoc loc, DiagLabel label,
                      std::string_view message, std::string_view rule);
std::string make_sarif_log(std::string_view results, bool succeeded);

}  // namespace quern
