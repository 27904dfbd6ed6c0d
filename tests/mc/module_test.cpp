// One module that uses every call of the compiler's interface. As an object, as text through our assembler and as text
// through GNU as it must be the same, and it must run.
#include "mc/module.h"

#include "mc/oracle.h"
#include "mc/x86_64/code_buffer.h"

namespace quern::mc::x86_64 {
namespace {

using enum Mnemonic;
using enum Reg;
constexpr Size B16 = Size::B16, B32 = Size::B32, B64 = Size::B64;

// clang-format off
constexpr std::string_view kNames[] = {
    "pick", "guarded", "with_asm", "read_tls", "tail", "offset", "odd \"name\"", "table", ".Lplace", ".Lother", "counter", "zeros",
    "shared", "own", "alias", "maybe", "missing", "thrower", "_ZTIi", "__gxx_personality_v0", "__cxa_begin_catch", "__cxa_end_catch",
    "__tls_get_addr", "from_asm",
};
enum Name : u32 {
  kPick, kGuarded, kWithAsm, kReadTls, kTail, kOffset, kOdd, kTable, kPlace, kOther, kCounter, kZeros,
  kShared, kOwn, kAlias, kMaybe, kMissing, kThrower, kIntType, kPersonality, kBeginCatch, kEndCatch,
  kTlsGetAddr, kFromAsm,
};
// clang-format on

constexpr std::string_view kProgram = R"(
extern "C" {
int pick(long), guarded(int), with_asm(), read_tls(), tail(long);
extern struct { char* place; int distance; } table;
extern int alias;
void thrower(int value) { if (value) throw value; }
}
int main() {
  return !(pick(0) == 7 && pick(1) == 300 && tail(2) == 1234 && guarded(0) == 0 && guarded(5) == 6 && with_asm() == 49 &&
           read_tls() == 33 && table.distance > 300 && alias == 7);
}
)";

struct Names final : SymbolNames {
  std::string_view name(SymbolId symbol) const override { return kNames[symbol.index]; }
};

SymbolId id(Name name) { return SymbolId(name); }

class Producer {
 public:
  Producer(bool text, Syntax syntax)
      : options_{&names_, text, syntax}, module_(make_module(options_)), code_(options_) {}

  Module& everything() {
    module_->set_file_name("a \"b\".c");
    module_->add_source_file(0, "/folder", "main.c");
    module_->add_source_file(1, "", "main.c");
    module_->assemble(".pushsection .rodata\nfrom_asm: .long 40\n.popsection", 1);
    pick();
    with_asm();
    read_tls();
    module_->switch_to(module_->section({".text.guarded", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR, 0, id(kGuarded)}));
    guarded();
    data();
    EXPECT_TRUE(module_->finish());
    return *module_;
  }

  // One function for each name, of blocks and branches near the edge of short reach.
  Module& aligned_loops() {
    constexpr u32 kBlocks = 200;
    u32 state = 1;
    const auto random = [&](u32 limit) { return ((state = state * 1103515245 + 12345) >> 16) % limit; };
    for (u32 name = 0; name < std::size(kNames); ++name) {
      code_.begin(SymbolId(name));
      code_.new_labels(kBlocks);
      for (u32 block = 0; block < kBlocks; ++block) {
        if (random(3) == 0) code_.align(16, 10);
        code_.bind(Label(block));
        for (u32 i = random(12); i != 0; --i) code_.emit(Nop);
        code_.jump_if(Condition::E, Label((block + kBlocks - 14 + random(28)) % kBlocks));
      }
      module_->append(*code_.finish(arena_));
    }
    EXPECT_TRUE(module_->finish());
    return *module_;
  }

  Module& bad_asm() {
    code_.begin(id(kWithAsm), {.has_inline_assembly = true});
    code_.inline_assembly("nop\n  frobnicate", 17);
    end(kWithAsm);
    EXPECT_FALSE(module_->finish());
    return *module_;
  }

 private:
  void end(Name name, Binding binding = Binding::Global) {
    module_->set_attributes(id(name), {binding, SymbolType::Function});
    module_->append(*code_.finish(arena_));
  }

  void pick() {
    code_.begin(id(kPick));
    code_.line({1, 10, 3});
    const Label cases[] = {code_.new_label(), code_.new_label(), code_.new_label()};
    const Label done = code_.new_label(), loop = code_.new_label();
    code_.emit(Lea, B64, Rax, rip(code_.jump_table(cases)));
    code_.extend(Movsx, B64, B32, Rcx, mem(Rax, Rdi, 4));
    code_.emit(Add, B64, Rax, Rcx);
    code_.emit(Jmp, Size::None, Rax);
    code_.bind(cases[0]);
    code_.define(id(kPlace));
    code_.emit(Mov, B32, Rax, rip(id(kOffset)));
    code_.jump(done);
    code_.bind(cases[1]);
    code_.line({.file = 1, .line = 4, .column = 1, .is_statement = false});
    code_.emit(Xor, B32, Rax, Rax);
    code_.align(16, 10);
    code_.bind(loop);
    for (int i = 0; i < 100; ++i) code_.emit(Add, B32, Rax, Imm{1});
    code_.emit(Cmp, B32, Rax, Imm{300});
    code_.jump_if(Condition::B, loop);
    code_.jump(done);
    code_.bind(cases[2]);
    code_.define(id(kOther));
    code_.line({.file = 1, .line = 900, .ends_prologue = true});
    code_.emit(Lea, B64, Rdx, rip(done));
    code_.emit(Mov, B32, Rax, rip(code_.constant(std::array<u8, 4>{0xd2, 4}, 16)));
    code_.bind(done);
    code_.emit(Ret);
    end(kPick);

    code_.begin(id(kTail), {.has_unwind_info = false});
    code_.prefix(Prefix::Lock);
    code_.emit(Add, B16, rip(id(kZeros), 6), Imm{0xffff});
    code_.emit(Mov, B64, Rax, rip(id(kMaybe), 0, Modifier::GotPcRel));
    code_.tail_call(id(kPick));
    end(kTail);
  }

  void with_asm() {
    code_.begin(id(kWithAsm), {.has_inline_assembly = true});
    const Label out = code_.new_label();
    std::string text =
        options_.syntax == Syntax::Att ? "1: movl from_asm(%rip), %eax; addl " : "1: mov eax, from_asm[rip]; add eax, ";
    code_.print(text, Operand(Imm{9}));
    text += options_.syntax == Syntax::Att ? ", %eax\n jmp " : "\n jmp ";
    code_.print(text, Target(out));
    code_.inline_assembly(text + "\n.pushsection .data.rel\n.quad 1b\n.popsection", 2);
    code_.emit(Ud2);
    code_.bind(out);
    code_.emit(Ret);
    end(kWithAsm);
  }

  void open_frame() {
    code_.emit(Push, B64, Rbx);
    code_.cfi(CfiOp::DefCfaOffset, 0, 16);
    code_.cfi(CfiOp::Offset, dwarf_number(Rbx), -16);
  }
  void leave_frame() {
    code_.cfi(CfiOp::RememberState);
    code_.emit(Pop, B64, Rbx);
    code_.cfi(CfiOp::DefCfa, dwarf_number(Rsp), 8);
    code_.emit(Ret);
    code_.cfi(CfiOp::RestoreState);
  }

  void read_tls() {
    code_.begin(id(kReadTls));
    open_frame();
    code_.call_tls_get_addr(id(kCounter), Modifier::TlsGd, id(kTlsGetAddr));
    code_.emit(Mov, B32, Rbx, mem(Rax));
    code_.call_tls_get_addr(id(kCounter), Modifier::TlsLd, id(kTlsGetAddr));
    code_.emit(Add, B32, Rbx, Mem{.target = id(kCounter), .base = Rax, .modifier = Modifier::DtpOff});
    code_.emit(Mov, B32, Rax, Mem{.target = id(kCounter), .segment = Fs, .modifier = Modifier::TpOff});
    code_.emit(Add, B32, Rax, Rbx);
    leave_frame();
    end(kReadTls);
  }

  // Returns the int that `thrower` throws, plus the selector.
  void guarded() {
    code_.begin(id(kGuarded));
    code_.set_personality(id(kPersonality));
    const Label begin = code_.new_label(), after = code_.new_label(), pad = code_.new_label(), last = code_.new_label();
    open_frame();
    code_.bind(begin);
    code_.call(id(kThrower));
    code_.bind(after);
    code_.emit(Xor, B32, Rax, Rax);
    leave_frame();
    code_.bind(pad);
    code_.emit(Mov, B32, Rbx, Rdx);
    code_.emit(Mov, B64, Rdi, Rax);
    code_.call(id(kBeginCatch));
    code_.emit(Add, B32, Rbx, mem(Rax));
    code_.call(id(kEndCatch));
    code_.emit(Mov, B32, Rax, Rbx);
    leave_frame();
    code_.bind(last);
    const SymbolId int_type = id(kIntType);
    const i32 catch_int = code_.catch_selector(int_type);
    code_.add_call_site(begin, after, pad,
                        std::array{code_.filter_selector({&int_type, 1}), catch_int, code_.catch_selector({}), 0});
    code_.add_call_site(pad, last, {}, {});
    end(kGuarded, Binding::Weak);
  }

  void variable(Name name, SymbolType type, u64 size) {
    module_->set_attributes(id(name), {Binding::Global, type, name == kOdd ? Visibility::Hidden : Visibility::Default});
    module_->align(8);
    module_->define(id(name));
    module_->set_size(id(name), size);
  }

  void data() {
    module_->switch_to(Module::kData);
    variable(kOffset, SymbolType::Object, 4);
    module_->integer(7, 4);
    variable(kOdd, SymbolType::Object, 18);
    module_->bytes(as_bytes(std::string_view("a\"b\\c\n;#text\3771\0", 15)));
    module_->integer(-2, 3);
    variable(kTable, SymbolType::Object, 24);
    module_->address(id(kPlace));
    module_->difference(id(kOther), id(kPlace), 1, 4);
    module_->zeros(4);
    module_->address(id(kOdd), -3);
    module_->switch_to(module_->section({".tdata", SHT_PROGBITS, SHF_ALLOC | SHF_WRITE | SHF_TLS}));
    variable(kCounter, SymbolType::ThreadLocal, 4);
    module_->integer(11, 4);
    module_->switch_to(Module::kBss);
    variable(kZeros, SymbolType::Object, 100000);
    module_->zeros(100000);
    for (const Name name : {kShared, kOwn}) {
      module_->set_attributes(id(name), {name == kOwn ? Binding::Local : Binding::Global, SymbolType::Object});
      module_->define_common(id(name), 24, 16);
    }
    module_->set_attributes(id(kAlias), {Binding::Weak});
    module_->define_alias(id(kAlias), id(kOffset));
    module_->define_weak_reference(id(kMaybe), id(kMissing));
  }

  Names names_;
  OutputOptions options_;
  std::unique_ptr<Module> module_;
  CodeBuffer code_;
  Arena arena_;
};

class ModuleTest : public OracleTest, public testing::WithParamInterface<Syntax> {};

TEST_P(ModuleTest, ObjectAndTextAgreeAndRun) {
  Producer direct(false, GetParam()), printed(true, GetParam());
  write("direct.o", object::ElfImage(direct.everything().object()).to_string());
  const std::string_view text = printed.everything().text();
  object::Object assembled;
  assemble(text, assembled);
  write("assembled.o", object::ElfImage(assembled).to_string());
  write("text.s", text);
  write("main.cpp", kProgram);

  const std::string same = QUERN_SOURCE_DIR "/tests/mc/same-object";
  EXPECT_TRUE(run(same + " assembled.o direct.o"));
  EXPECT_TRUE(run("as text.s -o gnu.o && " + same +
                  " gnu.o direct.o .debug_info .debug_abbrev .debug_ranges .debug_rnglists .debug_aranges .debug_str"));
  EXPECT_TRUE(run("g++ main.cpp direct.o -o program && ./program"));
}

TEST_P(ModuleTest, PaddingDoesNotChangeBranchLengthsInText) {
  Producer direct(false, GetParam()), printed(true, GetParam());
  write("direct.o", object::ElfImage(direct.aligned_loops().object()).to_string());
  write("text.s", printed.aligned_loops().text());
  EXPECT_TRUE(run("as text.s -o gnu.o && " QUERN_SOURCE_DIR "/tests/mc/same-object gnu.o direct.o"));
}

TEST_P(ModuleTest, ErrorInInlineAssemblyNamesItsOrigin) {
  Producer producer(false, GetParam());
  const std::span<const AssemblyMessage> messages = producer.bad_asm().messages();
  ASSERT_EQ(messages.size(), 1u);
  EXPECT_EQ(messages[0].text, "unknown instruction 'frobnicate'");
  EXPECT_EQ(messages[0].origin, 17u);
  EXPECT_EQ(messages[0].line, 2u);
  EXPECT_EQ(messages[0].column, 3u);
}

INSTANTIATE_TEST_SUITE_P(Syntaxes, ModuleTest, testing::Values(Syntax::Att, Syntax::Intel));

}  // namespace
}  // namespace quern::mc::x86_64
