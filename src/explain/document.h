// The report as one JSON document, or as the page that shows it. page/data.d.ts describes the data.
#pragma once

#include "base/output_file.h"
#include "explain/recording.h"

namespace quern::explain {

// What the report says about the build as a whole.
struct Summary {
  std::string_view command;
  std::string_view target;
  bool succeeded;
};

void write_json(OutputFile& out, const Recording& recording, const Summary& summary);
void write_page(OutputFile& out, const Recording& recording, const Summary& summary);

}  // namespace quern::explain
