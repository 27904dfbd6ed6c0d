// Gives every label its address: joins subsections, relaxes branches, and sizes what depends on distances.
#pragma once

#include "mc/assembly.h"

namespace quern::mc {

class Layout {
 public:
  explicit Layout(Assembly& assembly) : assembly_(assembly) {}

  void run();

 private:
  struct Fault {
    Location location;
    const char* text;
  };

  void join_subsections();
  void resolve_section_names();
  void bind_branch(Fragment& fragment, SectionId section);
  void number_views(const Section& section);
  bool resize(Fragment& fragment, SectionId section);
  void settle();

  Assembly& assembly_;
  FlatVector<Fault> faults_;  // of the latest round: earlier ones may go away as the layout settles
};

}  // namespace quern::mc
