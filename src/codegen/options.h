// The settings of code generation. The relocation model belongs to ir::Module.
#pragma once

#include "mc/reference.h"

namespace quern::codegen {

enum class StackProtector : u8 {
  None,
  Explicit,  // functions with the stack_protect attribute
  Buffers,   // and those with a character array of 8 bytes or more, or alloca
  Strong,    // and those with any array, or a local whose address is taken
  All,
};

struct Options {
  std::string_view file_name;
  bool optimize = false;  // use the optimizing back end
  bool optimize_size = false;
  bool check_allocation = false;    // prove each register allocation right, as a build with assertions always does
  bool text = false;                // -S
  bool keeps_located_jumps = true;  // off, locations change no code; a debugger may then miss a `break` or `continue`
  mc::Syntax syntax = mc::Syntax::Att;

  bool function_sections = false;
  bool data_sections = false;
  bool zero_data_in_bss = true;
  bool unwind_tables = true;
  u32 function_alignment = 0;  // 0: the back end's choice

  bool omit_frame_pointer = false;  // permission; the baseline always keeps one
  bool red_zone = true;
  bool use_plt = true;
  bool jump_tables = true;
  bool general_registers_only = false;  // block copies and variadic prologues leave the vector registers alone

  StackProtector stack_protector = StackProtector::None;
  bool stack_clash_protection = false;
  bool protect_branches = false;  // -fcf-protection=branch, or -mbranch-protection=bti
  bool protect_returns = false;   // -fcf-protection=return, or -mbranch-protection=pac-ret
};

}  // namespace quern::codegen
