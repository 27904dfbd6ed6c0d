// Records which templates the front end instantiates, and what each costs.
#pragma once

#include "explain/clock.h"
#include "explain/places.h"
#include "front/observer.h"

namespace quern::explain {

class TemplateRecorder final : public FrontObserver {
 public:
  // Only the costliest are named: a name can take longer to spell than its instance took to make.
  static constexpr u32 kMostListed = 3000;

  TemplateRecorder(Places& places, Clock& clock) : places_(places), clock_(clock) {}

  // As members of an object. The tree must still be there.
  void write(Json& json);

 private:
  struct Entry {
    const Decl* what;
    SourceLoc point;
    u32 parent;  // what first needed it, which is an earlier entry
    u64 own_time = 0;
    u64 time = 0;  // with that of all that it was the first to need
  };
  struct Frame {
    u32 entry;
    u64 start;
    u64 inner_time = 0;
  };

  void begin_instantiating(const Decl& what, SourceLoc point) override;
  void end_instantiating() override;
  void requested(const Decl& instance) override { entry_of(instance); }
  u32 entry_of(const Decl& what);
  Place users_place(u32 entry);

  Places& places_;
  Clock& clock_;
  FlatVector<Entry> entries_;
  KeyMap numbers_;
  FlatVector<Frame> frames_;
};

}  // namespace quern::explain
