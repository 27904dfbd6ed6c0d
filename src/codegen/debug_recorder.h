// Follows a back end through one function under -g: adds its line rows, and makes its debug::CodeMap.
#pragma once

#include "debug/code_map.h"
#include "ir/bindings.h"
#include "ir/cfg.h"
#include "mc/function_buffer.h"

namespace quern::codegen {

// Where a value is in front of the code that comes next.
struct FoundValue {
  debug::Source source;
  bool lasts;  // through that code; otherwise its first instruction is the last to see it
};

class DebugRecorder {
 public:
  explicit DebugRecorder(mc::FunctionBuffer& code) : code_(code) {}

  // After the buffer's own begin(). `start_symbol` is debug::kNoSymbol for a function without debug records, of which
  // nothing is recorded.
  void begin(const ir::Function& function, u32 start_symbol);
  bool is_on() const { return start_symbol_ != debug::kNoSymbol; }

  // Before the code of an instruction, or of an epilogue that all returns share.
  void note_location(ir::LocationIndex index) {
    if (index != location_ && index != 0 && is_on()) enter(index);
  }
  // The variable that the slot names, if any, lies at this offset from the register throughout.
  void note_slot(const ir::Slot& slot, u32 dwarf_register, i32 offset);

  // Where the variables of the latest location are from here on. find(Value) gives an optional FoundValue for an
  // instruction or a slot, and is often asked the same twice running.
  template <class Find>
  void note_values(const Find& find) {
    shows_results_ = false;
    noted_location_ = location_;
    for (ir::LocationIndex index = location_; index != 0; index = function_->locations[index].inlined_at) {
      const ir::Location& location = function_->locations[index];
      for (ir::VariableValue binding : function_->bindings_of(location)) {
        while (binding.value.is_inst() && !find(binding.value) && bind_to_operand(*function_, binding)) {
        }
        if (!binding.value.is_inst() && !binding.value.is_slot()) {
          add_constant(call_of(location), binding);
        } else if (const std::optional<FoundValue>& found = find(binding.value)) {
          shows_results_ |= binding.value.is_inst();
          add_piece(call_of(location), binding, *found);
        }
      }
    }
    update_ranges();
  }
  // Whether the latest note was of the same variables and values as the latest location has.
  bool has_noted_bindings() const {
    const ir::Location &now = function_->locations[location_], &noted = function_->locations[noted_location_];
    return now.first_binding == noted.first_binding && now.binding_count == noted.binding_count &&
           now.inlined_at == noted.inlined_at;
  }
  // Whether the latest note found the result of any instruction, and not just slots and constants.
  bool shows_results() const { return shows_results_; }
  // What comes next may change any register.
  void forget_values();
  // Before inline assembly, whose length is not known.
  void note_unknown_code() { point_is_stale_ = true; }

  // At the end of the code, and after the buffer's finish().
  void end();
  const debug::CodeMap* finish(Arena& arena, bool is_text);

 private:
  struct Current {
    u32 call;
    u32 variable;
    u32 first_piece;
    u32 piece_count;
    bool lasts;
  };

  u32 call_of(const ir::Location& location) const { return function_->locations[location.inlined_at].call; }
  debug::Point here();
  void enter(ir::LocationIndex index);
  void note_calls(ir::LocationIndex site);
  void add_constant(u32 call, const ir::VariableValue& binding);
  void add_piece(u32 call, const ir::VariableValue& binding, const FoundValue& found);
  bool has_same_pieces(const debug::VariableRange& range, const Current& current) const;
  u32 take_open_range(const Current& current, debug::Point point);
  void update_ranges();
  std::span<const debug::VariableRange> sorted_ranges(Arena& arena);

  mc::FunctionBuffer& code_;
  const ir::Function* function_ = nullptr;
  u32 start_symbol_ = debug::kNoSymbol;
  ir::LocationIndex location_ = 0;
  mc::LineRow row_;
  u32 row_count_ = 0;

  FlatVector<mc::Label> points_;
  mc::Position point_position_ = {};
  bool point_is_stale_ = false;
  FlatVector<debug::InlinedCall> calls_;
  FlatVector<debug::Stretch> stretches_;
  FlatVector<debug::VariableRange> ranges_;
  FlatVector<debug::Piece> pieces_;
  ir::Groups<u64> keys_by_call_;

  // What note_values() has found so far.
  FlatVector<Current> current_;
  FlatVector<debug::Piece> current_pieces_;
  bool shows_results_ = false;
  ir::LocationIndex noted_location_ = 0;
  // Indices of the ranges that the note before left open, and those that this one does.
  FlatVector<u32> open_;
  FlatVector<u32> next_open_;
  u32 search_start_ = 0;
  // By call: the number of the latest note that left any of its variables open.
  FlatVector<u32> last_notes_;
  u32 note_count_ = 0;
};

}  // namespace quern::codegen
