// Builtins about the processor: those that ask libgcc what it is, and those that are a line of assembly.
#include "base/pieces.h"
#include "diag/front_diags.h"
#include "front/eval/evaluator.h"
#include "front/sema/builtin_call.h"
#include "front/sema/statements.h"
#include "target/x86_features.h"

namespace quern {
namespace {

// The result, if there is one, is operand 0; the arguments follow it.
struct MachineBuiltin {
  Builtin builtin;
  Arch arch;
  std::string_view text;
  std::string_view constraints;  // separated by blanks, like the clobbers
  std::string_view clobbers;
  bool is_volatile = true;
};

constexpr MachineBuiltin kMachineBuiltins[] = {
    {Builtin::ThreadPointer, Arch::X86_64, "mov {%%fs:0, %0|%0, qword ptr fs:0}", "=r", ""},
    {Builtin::ThreadPointer, Arch::AArch64, "mrs %0, tpidr_el0", "=r", ""},
    {Builtin::UnwindInit, Arch::X86_64, "", "", "rbx r12 r13 r14 r15 memory"},
    {Builtin::UnwindInit, Arch::AArch64, "", "", "x19 x20 x21 x22 x23 x24 x25 x26 x27 x28 memory"},
    {Builtin::GetFloatControl, Arch::AArch64, "mrs %x0, fpcr", "=r", ""},
    {Builtin::SetFloatControl, Arch::AArch64, "mov w16, %w0\n\tmsr fpcr, x16", "r", "x16 memory"},
    {Builtin::GetFloatStatus, Arch::AArch64, "mrs %x0, fpsr", "=r", ""},
    {Builtin::SetFloatStatus, Arch::AArch64, "mov w16, %w0\n\tmsr fpsr, x16", "r", "x16 memory"},
    {Builtin::Rdtsc, Arch::X86_64, "rdtsc\n\tshl {$32, %%rdx|rdx, 32}\n\tor {%%rdx, %0|%0, rdx}", "=a", "rdx"},
    {Builtin::Lfence, Arch::X86_64, "lfence", "", "memory"},
    {Builtin::Mfence, Arch::X86_64, "mfence", "", "memory"},
    {Builtin::Sfence, Arch::X86_64, "sfence", "", "memory"},
    {Builtin::Crc32Byte, Arch::X86_64, "crc32 {%b2, %0|%0, %b2}", "=r 0 r", "", false},
    {Builtin::Crc32Short, Arch::X86_64, "crc32 {%2, %0|%0, %2}", "=r 0 r", "", false},
    {Builtin::Crc32Int, Arch::X86_64, "crc32 {%2, %0|%0, %2}", "=r 0 r", "", false},
    {Builtin::Crc32Long, Arch::X86_64, "crc32 {%2, %0|%0, %2}", "=r 0 r", "", false},
};

// libgcc's `__cpu_model` is the vendor, the type, the subtype and the first 32 features. `__cpu_features2` has the
// rest.
enum ModelWord : u8 { kVendor, kType, kSubtype, kFeatures };

struct Processor {
  std::string_view name;
  ModelWord word;
  u8 value;
};

constexpr Processor kProcessors[] = {
    {"intel", kVendor, 1},
    {"amd", kVendor, 2},
    {"atom", kType, 1},
    {"bonnell", kType, 1},
    {"core2", kType, 2},
    {"corei7", kType, 3},
    {"amdfam10h", kType, 4},
    {"amdfam15h", kType, 5},
    {"silvermont", kType, 6},
    {"slm", kType, 6},
    {"knl", kType, 7},
    {"amdfam17h", kType, 10},
    {"knm", kType, 11},
    {"goldmont", kType, 12},
    {"goldmont-plus", kType, 13},
    {"tremont", kType, 14},
    {"amdfam19h", kType, 15},
    {"nehalem", kSubtype, 1},
    {"westmere", kSubtype, 2},
    {"sandybridge", kSubtype, 3},
    {"znver1", kSubtype, 11},
    {"ivybridge", kSubtype, 12},
    {"haswell", kSubtype, 13},
    {"broadwell", kSubtype, 14},
    {"skylake", kSubtype, 15},
    {"skylake-avx512", kSubtype, 16},
    {"cannonlake", kSubtype, 17},
    {"icelake-client", kSubtype, 18},
    {"icelake-server", kSubtype, 19},
    {"znver2", kSubtype, 20},
    {"cascadelake", kSubtype, 21},
    {"tigerlake", kSubtype, 22},
    {"cooperlake", kSubtype, 23},
    {"sapphirerapids", kSubtype, 24},
    {"alderlake", kSubtype, 25},
    {"znver3", kSubtype, 26},
    {"rocketlake", kSubtype, 27},
};

Expr* refuse_here(BuiltinCall& call) { return call.s.error(call.loc, Diag::UnknownBuiltin, call.info.name); }

Expr* libgcc_word(BuiltinCall& call, std::string_view name, u32 index) {
  Sema& s = call.s;
  Variable& words = s.make_decl<Variable>(s.names.intern(name), call.loc, s.global);
  words.type = s.types.array_of(s.types.basic(TypeKind::UInt), index + 1);
  words.storage = Storage::Static;
  words.linkage = Linkage::External;
  words.has_c_linkage = true;
  words.is_templated = false;
  return call.binary(Operator::Subscript, refer_to_variable(s, words, call.loc), call.integer(index));
}

// Null for an unknown name.
Expr* test_feature(BuiltinCall& call, std::string_view name) {
  const std::optional<u32> bit = find_detected_feature(name);
  if (!bit) return nullptr;
  Expr* word =
      *bit < 32 ? libgcc_word(call, "__cpu_model", kFeatures) : libgcc_word(call, "__cpu_features2", *bit / 32 - 1);
  return call.binary(Operator::BitAnd, call.binary(Operator::Shr, word, call.integer(*bit % 32)), call.integer(1));
}

Expr* test_processor(BuiltinCall& call, std::string_view name) {
  const auto* processor = std::ranges::find(kProcessors, name, &Processor::name);
  if (processor == std::end(kProcessors)) return nullptr;
  return call.binary(Operator::Equal, libgcc_word(call, "__cpu_model", processor->word),
                     call.integer(processor->value));
}

Expr* ask_libgcc(BuiltinCall& call) {
  Sema& s = call.s;
  if (s.target.arch != Arch::X86_64) return refuse_here(call);
  if (call.builtin == Builtin::CpuInit) {
    return call.to_void(call.call_runtime("__cpu_indicator_init", s.types.int_type(), {}));
  }
  const std::optional<std::string> name = s.evaluator->fold_string(*call.args[0]);
  if (!name) return call.wrong_argument(0, "a string literal");
  Expr* test = call.builtin == Builtin::CpuIs ? test_processor(call, *name) : test_feature(call, *name);
  return test ? convert_scalar(s, test, call.result_type)
              : s.error(call.loc, Diag::UnknownCpuName, *name, call.info.name);
}

SmallVector<std::string_view> words_of(std::string_view text) {
  SmallVector<std::string_view> words;
  if (!text.empty()) for_each_piece(text, ' ', [&](std::string_view word) { words.push_back(word); });
  return words;
}

Expr* make_assembly(BuiltinCall& call, const MachineBuiltin& row) {
  Sema& s = call.s;
  const u32 output_count = !call.result_type->is_void();
  Variable* result = nullptr;
  if (output_count != 0) {
    result = &make_hidden_variable(s, call.result_type, convert_scalar(s, call.integer(0), call.result_type), call.loc);
  }
  const SmallVector<std::string_view> constraints = words_of(row.constraints);
  const auto operands = s.nodes.make_array<AsmStmt::Operand>(constraints.size());
  for (u32 index = 0; index < operands.size(); ++index) {
    Expr* value = index < output_count ? refer_to_variable(s, *result, call.loc) : call.args[index - output_count];
    operands[index] = {{}, constraints[index], value};
  }
  AsmStmt& statement = *s.make_stmt<AsmStmt>(StmtKind::Asm, call.loc);
  statement.text = row.text;
  statement.outputs = operands.first(output_count);
  statement.inputs = operands.subspan(output_count);
  statement.clobbers = s.nodes.copy(words_of(row.clobbers));
  statement.is_volatile = row.is_volatile;

  const u32 first = s.statements.size();
  s.statements.push_back(&statement);
  Expr* last = result ? refer_to_variable(s, *result, call.loc) : nullptr;
  // Asking for the frame's address has the frame pointer saved too.
  if (call.builtin == Builtin::UnwindInit) {
    last = call.to_void(call.operation(Builtin::FrameAddress, s.types.void_pointer(), {call.integer(0)}));
  }
  Expr* whole = build_statement_expression(s, first, last, call.loc, call.loc);
  return result ? build_let(s, *result, whole) : whole;
}

}  // namespace

Expr* check_machine_builtin(BuiltinCall& call) {
  if (call.builtin == Builtin::CpuInit || call.builtin == Builtin::CpuIs || call.builtin == Builtin::CpuSupports) {
    return ask_libgcc(call);
  }
  // On both targets a landing pad gets its two values in DWARF's first two registers.
  if (call.builtin == Builtin::EhReturnDataRegno) return call.require_constant(0, 0, 1) ? call.args[0] : call.failed();
  bool exists = false;
  for (const MachineBuiltin& row : kMachineBuiltins) {
    if (row.builtin != call.builtin) continue;
    if (row.arch == call.s.target.arch) return make_assembly(call, row);
    exists = true;
  }
  return exists ? refuse_here(call) : nullptr;
}

}  // namespace quern
