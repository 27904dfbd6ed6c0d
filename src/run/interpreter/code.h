// The register code that functions are translated to, and the frames that it runs in.
//
// A register holds a word sign-extended to 64 bits, or the bits of a float as if they were an integer of its size. A
// value of 16 bytes takes two registers in a row. Beside each value lies a mask of its uninitialized bits.
#pragma once

#include "ir/module.h"

namespace quern::run::interpreter {

struct Code;
struct NativeCall;
struct NativeInterface;
struct Object;
struct Routine;

struct Register {
  u64 value;
  u64 undefined;
};

// The distance of a register from the start of its frame, in bytes.
using Reg = u32;

constexpr u32 register_count(ir::Type type) { return ir::size_of(type) > 8 ? 2 : 1; }

// The registers follow it, the parameters first. The frame of a callee follows those.
struct Frame {
  Frame* caller;
  const Code* pc;  // the latest operation that could call, fault or be reported
  Routine* routine;
  Object* objects;  // the newest of its locals that live in memory

  [[gnu::always_inline]] Register& operator[](Reg reg) {
    return *reinterpret_cast<Register*>(reinterpret_cast<char*>(this) + reg);
  }
  [[gnu::always_inline]] Register* registers() { return reinterpret_cast<Register*>(this + 1); }
};

inline constexpr Reg kFirstRegister = sizeof(Frame);
inline constexpr u32 kRegisterSize = sizeof(Register);
inline constexpr u32 kMaxFrameSize = 32 << 20;
inline constexpr u32 kJumpPointRegisters = 2;
inline constexpr u32 kMaxResultRegisters = 2 * ir::AbiType::kMaxParts;

enum class Opcode : u16 {
#define QUERN_OPCODE(name, ...) name,
#include "run/interpreter/opcodes.def"
  // These two leave the loop.
  CallReturningTwice,
  Exit,
};

constexpr Opcode operator+(Opcode first, u32 steps) { return static_cast<Opcode>(static_cast<u32>(first) + steps); }

// The distance in bytes from an operation to the one that it jumps to.
using Distance = i32;

// What a landing pad handles: see ir::Pad.
struct Handlers {
  struct Catch {
    u64 type_info;  // 0 for everything
    i32 selector;
  };

  std::span<const Catch> catches;
  std::span<const u64> allowed;
  bool has_filter;
  bool is_cleanup;
};

// Checks a call of a library function, and makes it.
using Model = void (*)(NativeCall& call);

struct CallSite {
  // One register of the callee, which is copied from the address `(frame & frame_mask) + offset`. So constants and the
  // caller's registers take the same steps.
  struct Argument {
    u64 frame_mask;
    u64 offset;
  };

  std::span<const Argument> arguments;
  Routine* routine = nullptr;  // the callee, or the latest one, if it takes the arguments as they are
  u64 shape = 0;
  const ir::Signature* signature = nullptr;
  u32 result_registers = 0;
  Distance landing = 0;
  const Handlers* handlers = nullptr;  // of the landing pad, if there is one
  NativeInterface* interface = nullptr;
  u64 fixed_target = 0;  // of a direct call
  Model model = nullptr;
  std::string_view name;  // of a direct call's target
};

struct JumpTable {
  struct Range {
    i64 low;
    i64 high;
  };

  i64 first;                       // JumpByTable: the value that takes targets[0]
  std::span<Range> ranges;         // JumpBySearch: the values that take each target
  std::span<const Code*> targets;  // the last is the default
};

// An IR instruction that is executed as it stands, from these registers.
struct RareOperation {
  ir::Inst inst;
  std::array<ir::Type, 3> types;
  std::array<Reg, 3> operands;
};

struct Code {
  struct Indexing {
    i32 offset;
    u32 scale;
  };

  Opcode op;
  u8 spare = 0;  // 64 less the width of the operation
  u8 detail = 0;
  Reg d = 0;  // the result, the value stored, or the Distance of a jump
  Reg a = 0;
  Reg b = 0;
  union {
    i64 imm = 0;
    Indexing indexing;
    CallSite* site;
    JumpTable* table;
    const RareOperation* rare;
  };

  bool is_call() const { return op >= Opcode::Call && op <= Opcode::CallInPlace; }
  [[gnu::always_inline]] const Code* advanced(Distance distance) const {
    return reinterpret_cast<const Code*>(reinterpret_cast<const char*>(this) + distance);
  }
};
static_assert(sizeof(Code) == 24);

// A function of the program.
struct Routine {
  const Code* entry;  // until the first call, an operation that translates it
  u64 address = 0;    // as the program sees it; known from the first call
  u64 shape;          // equal to that of the calls whose arguments are its parameters as they are
  const ir::Module* module;
  const ir::Function* function;
  u32 unit;
  // The optimizer computes and tests values ahead of need, so its output is not held to the rules on values.
  bool checks_values;
  std::span<const Code> code = {};
  std::span<const ir::InstId> origins = {};  // of each operation
  std::span<const Reg> locals = {};          // by slot: the register that holds it, or 0 if it is in memory
  void* callback = nullptr;

  const ir::Signature& signature() const { return (*module)[function->signature]; }
};

// A hash of where a signature's operands travel, and as what. It is never 0.
u64 shape_of(const ir::Signature& signature);

}  // namespace quern::run::interpreter
