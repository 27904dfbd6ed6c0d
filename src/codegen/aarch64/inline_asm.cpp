// The constraint letters, register names and operand modifiers of inline assembly on AArch64.
#include "codegen/inline_asm.h"

#include "base/format.h"
#include "codegen/aarch64/emitter.h"

namespace quern::codegen::aarch64 {
namespace {

// In the order of Size, from B8.
constexpr std::string_view kScalarLetters = "bhsdq";

class Dialect final : public AsmDialect {
 public:
  RegSet registers_for(std::string_view constraint, ir::Type type) const override {
    const auto vectors_below = [](Reg end) { return bit(end) - bit(Reg::V0); };
    const bool takes_any = has_any_letter(constraint, "X");
    RegSet allowed = has_any_letter(constraint, "rgp") || (takes_any && is_word(type)) ? kMachine.general : 0;
    if (has_any_letter(constraint, "w") || (takes_any && !is_word(type))) allowed |= kMachine.vector;
    if (has_any_letter(constraint, "x")) allowed |= vectors_below(Reg::V16);
    if (has_any_letter(constraint, "y")) allowed |= vectors_below(Reg::V8);
    return allowed;
  }

  bool accepts_number(std::string_view constraint, ir::Type /*type*/, i64 number) const override {
    const auto has_any = [&](std::string_view letters) { return has_any_letter(constraint, letters); };
    const auto is_one_move = [&](Size size) { return CodeBuffer::move_immediate_length(size, number) == 1; };
    const bool fits_word = fits_i32(number) || static_cast<u64>(number) <= UINT32_MAX;
    return has_any("ingX") || (has_any("I") && number >= 0 && is_add_immediate(number)) ||
           (has_any("J") && number <= 0 && is_add_immediate(number)) ||
           (has_any("K") && fits_word && logical_immediate(number, Size::B32)) ||
           (has_any("L") && logical_immediate(number, Size::B64)) ||
           (has_any("M") && fits_word && is_one_move(Size::B32)) || (has_any("N") && is_one_move(Size::B64)) ||
           (has_any("Z") && number == 0);
  }

  bool accepts_symbol(std::string_view constraint) const override { return has_any_letter(constraint, "isSX"); }
  bool has_direct_addresses() const override { return false; }

  std::optional<Register> find_register(std::string_view name) const override {
    constexpr std::pair<std::string_view, Reg> kNames[] = {{"sp", Reg::Sp}, {"wsp", Reg::Sp},  {"fp", Reg::Fp},
                                                           {"lr", Reg::Lr}, {"ip0", Reg::X16}, {"ip1", Reg::X17}};
    for (const auto& [known, reg] : kNames) {
      if (name == known) return reg;
    }
    if (name.size() < 2) return {};
    const u32 number = register_number(name.substr(1));
    if (has_any_letter(name.substr(0, 1), "xwr") && number < 31) return gpr(number);
    if ((name[0] == 'v' || has_any_letter(name.substr(0, 1), kScalarLetters)) && number < 32)
      return vector_register(number);
    return {};
  }

  bool is_harmless_clobber(std::string_view name) const override { return name == "memory" || name == "cc"; }

  std::optional<u8> find_condition(std::string_view name) const override {
    // In the order of Condition.
    constexpr std::string_view kNames[] = {"eq", "ne", "hs", "lo", "mi", "pl", "vs",
                                           "vc", "hi", "ls", "ge", "lt", "gt", "le"};
    const auto* found = std::ranges::find(kNames, name == "cs" ? "hs" : name == "cc" ? "lo" : name);
    return found != std::end(kNames) ? std::optional<u8>(found - kNames) : std::nullopt;
  }
};

constexpr Dialect kDialect;

class Writer final : public AsmWriter {
 public:
  Writer(Emitter& emitter, const ir::Inst& inst, const AsmPlan& plan)
      : AsmWriter(emitter, inst, plan, "wxbhsdqcnalAL", {}), code_(emitter.code) {}

 private:
  void before_statement() override {
    if (std::ranges::any_of(plan_.places, [](const AsmPlace& place) { return place.reg == kWork; }))
      fail("'x17' cannot hold an operand of 'asm', because addresses are made in it");
  }

  void set_from_flag(Register reg, u8 condition) override {
    code_.emit(Mnemonic::Cset, Size::B32, reg, Operand(static_cast<Condition>(condition)));
  }

  void put_register(Reg reg, char modifier) {
    const std::size_t width = kScalarLetters.find(modifier);
    const bool is_for_general = modifier == 'w' || modifier == 'x';
    if (!is_vector(reg) ? width != kScalarLetters.npos : is_for_general)
      fail(format("the operand modifier '%{}' does not fit this kind of register", modifier));
    if (!is_vector(reg)) return code_.print(text_, Operand(reg, modifier == 'w' ? Size::B32 : Size::B64));
    text_ += width != kScalarLetters.npos ? modifier : 'v';
    append_format(text_, "{}", number_of(reg));
  }

  void put_operand(u32 index, char modifier) override {
    const AsmPlace& place = plan_.places[index];
    const ir::Value value = values_[index];
    if (place.kind == AsmPlace::Kind::Immediate) {
      const bool is_zero = value.is_constant() && emitter_.function->constant_bits(value) == 0;
      if (is_zero && (modifier == 'w' || modifier == 'x')) return put_register(Reg::Zr, modifier);
      if (modifier == 'L') text_ += ":lo12:";
      return put_bare_immediate(value, modifier);
    }
    if (place.kind == AsmPlace::Kind::Indirect || modifier == 'a') return code_.print(text_, mem(place.reg));
    put_register(place.reg, modifier);
  }

  CodeBuffer& code_;
};

}  // namespace

const AsmDialect& Emitter::asm_dialect() const { return kDialect; }

void Emitter::inline_asm(const Frame& /*frame*/, const ir::Inst& inst, const AsmPlan& plan) {
  Writer(*this, inst, plan).run();
}

}  // namespace quern::codegen::aarch64
