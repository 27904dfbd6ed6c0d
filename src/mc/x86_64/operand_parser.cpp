// AT&T: `segment:displacement(base,index,scale)`. Intel: a sum of terms, some of them in brackets.
#include "mc/x86_64/operand_parser.h"

#include "mc/x86_64/printer.h"

namespace quern::mc::x86_64 {
namespace {

using Kind = Operand::Kind;

bool is_segment(Reg reg) { return reg >= Reg::Es && reg <= Reg::Gs; }

// Whether the parentheses that open `text` hold the name of a register, as in [(r8 + 16) + 4].
bool group_has_register(std::string_view text) {
  u32 depth = 0;
  std::size_t word = 0;
  for (std::size_t at = 0; at < text.size() && text[at] != '\n'; ++at) {
    if (is_name_character(text[at])) continue;
    if (at > word && find_register(text.substr(word, at - word))) return true;
    word = at + 1;
    depth += (text[at] == '(') - (text[at] == ')');
    if (depth == 0) break;
  }
  return false;
}

}  // namespace

u32 OperandParser::parse(Instruction& instruction, bool is_branch) {
  if (scanner_.at_end()) return 0;
  instruction_ = &instruction;
  masked_ = nullptr;
  u32 count = 0;
  do {
    if (scanner_.peek() == '{') {
      decorations(nullptr);
      continue;
    }
    if (count == instruction.operands.size()) scanner_.fail("too many operands");
    Operand& operand = instruction.operands[count++];
    is_intel() ? intel_operand(operand, is_branch) : att_operand(operand, is_branch);
    if (scanner_.peek() == '{') decorations(&operand);
  } while (scanner_.accept(','));
  if (masked_ && masked_ != &instruction.operands[is_intel() ? 0 : count - 1])
    scanner_.fail("only the destination can have a mask");
  if (!is_intel()) std::reverse(instruction.operands.begin(), instruction.operands.begin() + count);
  return count;
}

// {k1}, {z}, {1to8} and {rn-sae}. Only the last can stand alone, without an operand.
void OperandParser::decorations(Operand* operand) {
  while (scanner_.accept('{')) {
    const SizedReg reg = accept_register();
    const std::string_view text = scanner_.rest().substr(0, scanner_.rest().find_first_of("} \t"));
    const auto* rounding = std::find(std::begin(kRoundingNames), std::end(kRoundingNames), text);
    constexpr std::string_view kBroadcasts[] = {"1to2", "1to4", "1to8", "1to16", "1to32"};
    const auto* broadcast = std::find(std::begin(kBroadcasts), std::end(kBroadcasts), text);
    if (reg) {
      if (!operand || reg.reg <= Reg::K0 || reg.reg >= Reg::Es || !text.empty())
        scanner_.fail("a mask is one of k1 to k7");
      instruction_->mask = number_of(reg.reg);
      masked_ = operand;
    } else if (rounding != std::end(kRoundingNames)) {
      instruction_->rounding = static_cast<VectorRounding>(rounding - kRoundingNames);
    } else if (operand && text == "z") {
      instruction_->zeroing = true;
      if (instruction_->space == Space::Any) instruction_->space = Space::Evex;
    } else if (operand && operand->kind == Kind::Memory && broadcast != std::end(kBroadcasts)) {
      instruction_->broadcast = 2 << (broadcast - kBroadcasts);
    } else {
      scanner_.fail("'{{{}}}' has no meaning here", text);
    }
    scanner_.advance(text.size());
    scanner_.expect('}');
  }
}

SizedReg OperandParser::finish_register(SizedReg reg) {
  if (reg.reg == Reg::St0 && scanner_.accept('(')) {
    reg.reg = st(expressions_.constant_in(0, 7, "the number of a stack register"));
    scanner_.expect(')');
  }
  return reg;
}

SizedReg OperandParser::accept_register() {
  const bool has_percent = scanner_.accept('%');
  const bool may_be_bare = is_intel() || expressions_.has_bare_registers;
  if (!has_percent && !may_be_bare && !has_register_aliases) return {};
  const std::string_view name = scanner_.word();
  if (has_percent || may_be_bare) {
    if (const SizedReg reg = find_register(name)) return finish_register(reg);
  }
  if (const SymbolId id = has_register_aliases ? assembly_.find_symbol(name) : SymbolId()) {
    const Symbol& alias = assembly_.symbol(id);
    if (alias.state == Symbol::State::Register)
      return {static_cast<Reg>(alias.value & 0xff), static_cast<Size>(alias.value >> 8)};
  }
  scanner_.go_to(name.data());
  if (has_percent) scanner_.fail("unknown register '%{}'", name);
  return {};
}

SizedReg OperandParser::expect_register() {
  const SizedReg reg = accept_register();
  if (!reg) scanner_.fail_expecting("a register");
  return reg;
}

bool OperandParser::starts_register() {
  if (scanner_.peek() == '%') return true;
  const char* start = scanner_.position();
  const bool found = bool(accept_register());
  scanner_.go_to(start);
  return found;
}

void OperandParser::set_value(Operand& operand, Kind kind, const Value& value) {
  operand.kind = kind;
  if (value.subtracted) {
    operand.memory.target = assembly_.as_symbol(value);
    return;
  }
  if (!value.symbol && value.modifier != Modifier::None) scanner_.fail("an @ suffix needs a symbol");
  operand.memory.target = value.symbol;
  operand.memory.modifier = value.modifier;
  operand.number = value.constant;
}

void OperandParser::set_address(Operand& operand, SizedReg base, SizedReg index, i64 scale) {
  const auto is_address_register = [](SizedReg reg) { return is_gpr(reg.reg) && reg.size >= Size::B32; };
  if (base && !is_address_register(base) && base.reg != Reg::Rip)
    scanner_.fail("this register cannot be the base of an address");
  if (index) {
    const bool is_vector_index = is_vector(index.reg);
    if (base.reg == Reg::Rip) scanner_.fail("an address relative to rip cannot have an index");
    if (!is_vector_index && (!is_address_register(index) || index.reg == Reg::Rsp))
      scanner_.fail("this register cannot be the index of an address");
    if (!is_vector_index && base && base.size != index.size)
      scanner_.fail("the base and the index have different sizes");
    if (is_vector_index) instruction_->index_size = index.size;
  }
  if (scale != 1 && scale != 2 && scale != 4 && scale != 8) scanner_.fail("the scale must be 1, 2, 4 or 8");
  instruction_->address32 |= base.size == Size::B32 || index.size == Size::B32;
  operand.memory.base = base.reg;
  operand.memory.index = index.reg;
  operand.memory.scale = scale;
}

void OperandParser::att_operand(Operand& operand, bool is_branch) {
  if (scanner_.accept('$')) return set_value(operand, Kind::Immediate, expressions_.expression());
  const bool is_indirect = is_branch && scanner_.accept('*');
  if (const SizedReg reg = accept_register()) {
    if (!is_segment(reg.reg) || !scanner_.accept(':')) {
      operand = {reg.reg, reg.size};
      return;
    }
    operand.memory.segment = reg.reg;
  }
  // A parenthesis opens either the registers or the displacement.
  const char* start = scanner_.position();
  if (scanner_.accept('(') && (scanner_.peek() == ',' || starts_register())) {
    operand.kind = Kind::Memory;
    return att_address(operand);
  }
  scanner_.go_to(start);
  set_value(operand, Kind::Memory, expressions_.expression());
  if (scanner_.accept('(')) return att_address(operand);
  if (is_branch && !is_indirect && operand.memory.segment == Reg::None) operand.kind = Kind::Branch;
}

void OperandParser::att_address(Operand& operand) {
  const SizedReg base = scanner_.peek() == ',' ? SizedReg() : expect_register();
  SizedReg index;
  i64 scale = 1;
  if (scanner_.accept(',')) {
    index = accept_register();
    if (!index || (scanner_.accept(',') && scanner_.peek() != ')')) scale = expressions_.constant();
  }
  scanner_.expect(')');
  // The port of in and out.
  if (base.reg == Reg::Rdx && base.size == Size::B16 && !index && operand.number == 0) {
    operand = {base.reg, base.size};
    return;
  }
  set_address(operand, base, index, scale);
}

struct OperandParser::IntelOperand {
  Value value;
  SizedReg base;
  SizedReg index;
  i64 scale = 1;
  Reg segment = Reg::None;
  Size size = Size::None;
  bool has_brackets = false;
  bool is_offset = false;
};

void OperandParser::intel_operand(Operand& operand, bool is_branch) {
  const char* start = scanner_.position();
  if (const SizedReg reg = accept_register(); reg && scanner_.peek() != ':') {
    operand = {reg.reg, reg.size};
    return;
  }
  scanner_.go_to(start);
  IntelOperand parts;
  intel_sum(parts, 0);
  const bool names_place = parts.value.symbol && !parts.value.subtracted && !parts.is_offset;
  const bool is_memory =
      parts.has_brackets || parts.segment != Reg::None || (names_place && (!is_branch || parts.size != Size::None));
  set_value(operand, is_memory ? Kind::Memory : is_branch ? Kind::Branch : Kind::Immediate, parts.value);
  if (!is_memory) return;
  operand.size = parts.size;
  operand.memory.segment = parts.segment;
  set_address(operand, parts.base, parts.index, parts.scale);
}

bool OperandParser::intel_keyword(IntelOperand& parts) {
  const std::string_view word = scanner_.word();
  if (const Size size = find_intel_size(word); size != Size::None) {
    if (scanner_.accept_word("bcst")) {
      instruction_->broadcast = Instruction::kBroadcastToFill;
    } else if (!scanner_.accept_word("ptr")) {
      scanner_.fail_expecting("'PTR'");
    }
    if (parts.size == Size::None) parts.size = size;
    return true;
  }
  if (equal_ignoring_case(word, "offset")) return parts.is_offset = true;
  if (equal_ignoring_case(word, "short") || (equal_ignoring_case(word, "flat") && scanner_.accept(':')) ||
      (equal_ignoring_case(word, "near") && scanner_.accept_word("ptr"))) {
    return true;
  }
  if (const Reg reg = find_register(word).reg; is_segment(reg) && scanner_.accept(':')) {
    parts.segment = reg;
    return true;
  }
  scanner_.go_to(word.data());
  return false;
}

void OperandParser::intel_register(IntelOperand& parts, SizedReg reg, std::optional<i64> scale) {
  if (!scale && !parts.base && !is_vector(reg.reg)) {
    parts.base = reg;
    return;
  }
  if (parts.index) scanner_.fail("an address can have only one base and one index");
  parts.index = reg;
  parts.scale = scale.value_or(1);
  if (!scale && reg.reg == Reg::Rsp) std::swap(parts.base, parts.index);
}

void OperandParser::intel_sum(IntelOperand& parts, u32 depth) {
  check_nesting(scanner_);
  const auto known = [&](const Value& value) {
    if (!value.is_constant()) scanner_.fail("the scale must be a constant");
    return value.constant;
  };
  bool is_negated = false;
  do {
    while (is_name_start(scanner_.peek()) && intel_keyword(parts)) {
    }
    const bool is_group = depth != 0 && scanner_.peek() == '(' && group_has_register(scanner_.rest());
    const bool opens = scanner_.accept(is_group ? '(' : '[');
    const SizedReg reg = opens ? SizedReg() : accept_register();
    if ((opens || reg) && is_negated) scanner_.fail("a register or a bracket cannot be subtracted");
    if (reg && depth == 0) scanner_.fail("the registers of an address must be in brackets");
    if (opens) {
      parts.has_brackets = true;
      intel_sum(parts, depth + 1);
      scanner_.expect(is_group ? ')' : ']');
    } else if (reg) {
      intel_register(parts, reg, scanner_.accept('*') ? std::optional(known(expressions_.term())) : std::nullopt);
    } else if (const Value term = expressions_.term(); scanner_.accept('*')) {
      if (is_negated || depth == 0) scanner_.fail("a scaled register must be added, in brackets");
      intel_register(parts, expect_register(), known(term));
    } else {
      parts.value = assembly_.apply(is_negated ? Operator::Subtract : Operator::Add, parts.value, term);
    }
    is_negated = scanner_.accept('-');
  } while (is_negated || scanner_.accept('+') || scanner_.peek() == '[');
}

}  // namespace quern::mc::x86_64
