// The history of one function's IR: its text after lowering, and what each pass changed.
//
// Every version is a list of lines. A step says how to make its version from the one before: runs of lines to keep, and
// runs of new ones. Values, blocks and slots keep their numbers for the function's whole life, so a line changes only
// if its instruction does, and only then is it printed again.
#pragma once

#include "explain/json.h"
#include "ir/text.h"

namespace quern::explain {

// As the line table has it.
struct SourceLine {
  u32 file = 0;
  u32 line = 0;
};

// Turns those into the report's places.
class LineResolver {
 public:
  virtual u32 place_of(SourceLine line) const = 0;
  virtual bool is_system(u32 file) const = 0;

 protected:
  ~LineResolver() = default;
};

class History {
 public:
  struct SlotName {
    u32 slot;
    std::string_view name;
    SourceLine line;
  };

  History(const ir::Module& module, const LineResolver& lines, const ir::Function& lowered,
          std::span<const SlotName> names);

  ir::GlobalId global() const { return global_; }
  // For a statement that lowering left out.
  void note_left_out(SourceLine line) { notes_.push_back({0, "left out", line}); }

  void after_pass(const ir::Function& function, std::string_view pass);
  void unreachable(const ir::Function& function, ir::BlockId block);
  void renumber(const ir::Function& old, const ir::Function& fresh);

  // As members of an object.
  void write(Json& json) const;

 private:
  static constexpr i32 kNew = -1;

  // What has a line: the heading, a slot, a block or an instruction.
  struct Item {
    u64 hash = 0;
    u32 version = 0;   // the last that it was in, from 1
    u32 position = 0;  // there
    u32 text_start = 0;
    u32 text_size = 0;
  };
  struct SlotState {
    Item item;
    std::string name;
    SourceLine line;
    bool is_used = false;  // in this version
    bool was_used = false;
    bool was_read = false;
    bool is_gone = false;
  };
  struct Edit {
    i32 start;  // in the version before, or kNew
    u32 count;
  };
  struct Step {
    std::string_view pass;
    u32 edits_end;
  };
  struct Note {
    u32 step;
    std::string_view reason;
    SourceLine line;
    std::string subject;
  };

  void number(const ir::Function& function);
  void record(const ir::Function& function, std::string_view pass);
  void record_slots(const ir::Function& function, std::string_view pass);
  // `print` appends the item's text. `locate` is called only if that is new.
  template <class Print, class Locate>
  void add_line(Item& item, u64 hash, const Print& print, const Locate& locate);
  void add_edit(i32 start);
  SourceLine line_of(const ir::Function& function, ir::LocationIndex index) const;

  const ir::Module& module_;
  const LineResolver& resolver_;
  const ir::GlobalId global_;

  // By the function's present ids.
  FlatVector<i32> value_numbers_;
  FlatVector<i32> block_numbers_;
  FlatVector<i32> slot_numbers_;
  FlatVector<Item> insts_;
  FlatVector<Item> blocks_;
  std::vector<SlotState> slots_;
  Item heading_;
  i32 value_count_ = 0;
  i32 block_count_ = 0;
  i32 slot_count_ = 0;

  u32 version_ = 0;
  u32 line_count_ = 0;  // of this version
  std::string text_;    // each new line, with a newline
  FlatVector<SourceLine> origins_;
  FlatVector<Edit> edits_;
  FlatVector<Step> steps_;
  std::vector<Note> notes_;
};

}  // namespace quern::explain
