#include "run/interpreter/host.h"

// The two calls that C++ cannot express. The first keeps its JumpPoint in a register that setjmp saves, and nothing on
// the stack. The second keeps its argument at the top of the stack.
#ifdef __aarch64__
asm(R"(
  .pushsection .text
  .p2align 2
  .globl quern_call_returning_twice, quern_call_guarded
  .type quern_call_returning_twice, %function
quern_call_returning_twice:
  stp x19, x30, [x3]
  mov x19, x3
  blr x2
  mov x1, x19
  ldp x19, x30, [x1]
  ret

  .type quern_call_guarded, %function
quern_call_guarded:
  .cfi_startproc
  .cfi_personality 0x1b, quern_guard_personality
  stp x0, x30, [sp, #-16]!
  .cfi_def_cfa_offset 16
  .cfi_offset 30, -8
  blr x1
  ldp x0, x30, [sp], #16
  .cfi_restore 30
  .cfi_def_cfa_offset 0
  ret
  .cfi_endproc
  .popsection
)");
#else
asm(R"(
  .pushsection .text
  .globl quern_call_returning_twice, quern_call_guarded
  .type quern_call_returning_twice, @function
quern_call_returning_twice:
  movq %rbx, (%rcx)
  popq 8(%rcx)
  movq %rcx, %rbx
  call *%rdx
  movq %rbx, %rdx
  movq (%rdx), %rbx
  pushq 8(%rdx)
  ret

  .type quern_call_guarded, @function
quern_call_guarded:
  .cfi_startproc
  .cfi_personality 0x1b, quern_guard_personality
  pushq %rdi
  .cfi_def_cfa_offset 16
  call *%rsi
  popq %rdi
  .cfi_def_cfa_offset 8
  ret
  .cfi_endproc
  .popsection
)");
#endif

namespace quern::run::interpreter::host {

void start_va_list(u8* list, const ArgumentAssigner& named, u64 register_area, u64 stack_area) {
  const auto set = [list](i32 field, auto value) { std::memcpy(list + field, &value, sizeof value); };
  if constexpr (kArch == Arch::AArch64) {
    set(AArch64VaList::kStackArea, stack_area + named.stack_size);
    set(AArch64VaList::kIntegerTop, register_area + u64{kIntegerRegisters} * 8);
    set(AArch64VaList::kVectorTop, register_area + kRegisterAreaSize);
    set(AArch64VaList::kIntegerOffset, (named.integer_registers - kIntegerRegisters) * 8);
    set(AArch64VaList::kVectorOffset, (named.vector_registers - kVectorRegisters) * 16);
  } else {
    set(VaList::kIntegerOffset, named.integer_registers * 8);
    set(VaList::kVectorOffset, kVectorArea + named.vector_registers * 16);
    set(VaList::kStackArea, stack_area + named.stack_size);
    set(VaList::kRegisterArea, register_area);
  }
}

bool is_idle_assembly(std::string_view text) {
  constexpr std::string_view kSeparators = " \t\r\n;";
  constexpr std::string_view kIdle[] = {"nop", "rep", "pause", "yield", "mfence", "lfence", "sfence"};
  for (std::size_t at = text.find_first_not_of(kSeparators); at != text.npos;
       at = text.find_first_not_of(kSeparators, at)) {
    const bool is_comment = text[at] == '#' || text.substr(at, 2) == "//";
    const std::size_t end = text.find_first_of(is_comment ? "\n" : kSeparators, at);
    if (!is_comment && std::ranges::find(kIdle, text.substr(at, end - at)) == std::end(kIdle)) return false;
    at = end;
  }
  return true;
}

}  // namespace quern::run::interpreter::host
