// The state that the parts of translation share. It goes through the blocks once.
//
// A local that lives in a register is read where it is: its load is only an alias, which gets a copy of its own if the
// local is written while the loaded value is still needed. A result that is next stored to such a local is made there.
#pragma once

#include "run/interpreter/code.h"
#include "run/interpreter/survey.h"

namespace quern::run::interpreter {

class Session;

class Translator {
 public:
  Translator(Session& session, Routine& routine);

  void run();

 private:
  using Value = ir::Value;
  using Inst = ir::Inst;
  using InstId = ir::InstId;
  using BlockId = ir::BlockId;

  // A place in the code: the index of a block, or beyond those a piece that is added at the end.
  using Label = u32;

  struct Home {
    Reg reg = 0;
    u32 uses_left = 0;
    bool is_temporary = false;
  };

  // The moves of an edge into a block with phis, or with no target the report of a bad computed goto.
  struct Stub {
    BlockId from;
    BlockId to;
  };

  struct PendingTable {
    JumpTable* table;
    FlatVector<Label> labels;
  };

  // translator.cpp: registers and control flow.
  Reg add_registers(u32 count);
  Reg temporary(u32 count = 1);
  Reg home_of(InstId id);
  u64 word_of(Value constant, u32 half = 0) const;
  std::optional<u64> known_word(Value value) const;
  Reg use(Value value);
  Reg define(InstId id);
  void before_writing(Reg local);
  void move(Reg to, Value value, ir::Type type);
  Code& emit(const Code& code);

  void enter_function();
  void translate_block(BlockId block);
  Label edge_to(BlockId from, BlockId to);
  void move_phi_inputs(BlockId from, BlockId to);
  void jump(Label target);
  void translate_branch(const Inst& inst);
  void translate_switch(const Inst& inst);
  void translate_indirect_jump(const Inst& inst);
  JumpTable* make_table(std::span<const ir::SwitchCase> cases, std::span<const Label> successors, u64 density);
  void emit_table_jump(Reg selector, JumpTable* table);
  void finish();

  // operations.cpp: all other instructions.
  void translate_instruction(InstId id);
  bool translate_word_operation(InstId id);
  bool translate_real_operation(InstId id);
  void emit_binary(Opcode opcode, InstId id, Value a, Value b, u8 detail = 0);
  Code comparison(Opcode first, const Inst& inst, bool is_inverted);
  Code element_of(const Inst& add, Code::Indexing indexing);
  Code access_at(Value address, i32 offset, u32 size);
  void translate_element(InstId id);
  void translate_load(InstId id);
  void translate_store(const Inst& inst);
  void translate_memory_block(const Inst& inst);
  void translate_call(InstId id);
  const Handlers* handlers_of(BlockId pad);
  i32 selector_of(u64 type_info);
  void translate_return(const Inst& inst);
  void translate_result(InstId id);
  void emit_rare(InstId id);

  Session& session_;
  Routine& routine_;
  const ir::Function& function_;
  const Survey survey_;

  FlatVector<Code> code_;
  FlatVector<InstId> origins_;
  InstId current_;
  InstId done_;  // it has been translated with the one before it
  BlockId next_block_;

  Reg frame_size_ = kFirstRegister;
  Reg discarded_ = 0;  // takes the results that nothing uses
  FlatVector<Home> homes_;
  FlatVector<Reg> slot_registers_;  // of a slot in memory, the one with its address
  ir::Groups<ir::SlotId> allocated_in_;
  FlatVector<Reg> free_;
  FlatVector<Reg> freed_;  // free once the current instruction is done
  FlatVector<InstId> aliases_;

  FlatVector<u32> positions_;  // by label
  FlatVector<Stub> stubs_;
  FlatVector<u32> jumps_;  // operations whose d is still a label
  std::vector<PendingTable> tables_;
  JumpTable* label_table_ = nullptr;
  u32 label_table_successors_ = 0;  // where the list that it was made from starts
  FlatVector<u64> caught_types_;
};

}  // namespace quern::run::interpreter
