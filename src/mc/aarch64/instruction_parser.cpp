// Operands are read without knowing the row, except where a name could be a symbol or a word instead of a register.
#include "mc/aarch64/instruction_parser.h"

#include <charconv>

#include "mc/aarch64/encoder.h"
#include "mc/aarch64/names.h"

namespace quern::mc::aarch64 {
namespace {

using Kind = Operand::Kind;

bool takes_place(Mnemonic mnemonic, u32 index) {
  const std::span<const Row> rows = rows_of(mnemonic);
  return std::any_of(rows.begin(), rows.end(), [=](const Row& row) { return is_place(row.operands[index].field); });
}

// `b.eq`, or `beq`.
std::optional<u32> branch_condition(std::string_view name) {
  if (!name.starts_with('b')) return std::nullopt;
  return find_word(Vocabulary::Condition, name.substr(name.starts_with("b.") ? 2 : 1));
}

std::string describe_failure(const Instruction& instruction, const Encoding& encoding) {
  const std::string_view name = instruction.mnemonic == Mnemonic::BCond ? "b.cond" : name_of(instruction.mnemonic);
  if (encoding.rejected_value < 0) return format("'{}' does not take these operands", name);
  const Operand& operand = instruction.operands[encoding.rejected_value];
  if (operand.specifier != Specifier::None) return format("':{}:' cannot be used here", name_of(operand.specifier));
  return format("this operand is out of range for '{}'", name);
}

}  // namespace

std::optional<Operand> InstructionParser::accept_register() {
  const std::string_view word = scanner_.peek_word();
  Operand operand = find_register(LowerCase(word));
  if (operand.reg == Reg::None && !aliases_.empty()) {
    const std::string_view stem = word.substr(0, word.find('.'));
    const u32 number = alias_numbers_.find(stem);
    if (number == NameMap::kAbsent) return std::nullopt;
    std::string name;
    append_register(name, aliases_[number].reg, aliases_[number].size);
    operand = find_register(LowerCase(name.append(word.substr(stem.size()))));
  }
  if (operand.reg == Reg::None) return std::nullopt;
  scanner_.advance(word.size());
  return operand;
}

std::optional<u32> InstructionParser::accept_dwarf_register() {
  const std::optional<Operand> operand = accept_register();
  return operand ? std::optional(dwarf_number(operand->reg)) : std::nullopt;
}

std::optional<Operand> InstructionParser::accept_word(Mnemonic mnemonic, u32 index) {
  const std::string_view word = scanner_.peek_word();
  const char* const start = scanner_.position();
  scanner_.advance(word.size());
  // A few names are both a system register and a field that takes a number.
  const bool has_register_next = mnemonic == Mnemonic::Msr && scanner_.accept(',') && accept_register();
  scanner_.go_to(start);
  for (const Row& row : rows_of(mnemonic)) {
    const OperandSpec& spec = row.operands[index];
    if (spec.field != Field::Word && spec.field != Field::InvertedCondition) continue;
    if (mnemonic == Mnemonic::Msr && has_register_next != (spec.vocabulary == Vocabulary::SystemRegister)) continue;
    if (const std::optional<u32> number = find_word(spec.vocabulary, LowerCase(word))) {
      scanner_.advance(word.size());
      return Operand(spec.vocabulary, *number);
    }
  }
  return std::nullopt;
}

// A decimal number with a point or an exponent.
std::optional<Operand> InstructionParser::accept_float() {
  scanner_.accept('#');
  const std::string_view text = scanner_.rest();
  const char* const first = text.data() + text.starts_with('+');
  double value = 0;
  const auto [end, error] = std::from_chars(first, text.data() + text.size(), value);
  const std::string_view number(first, end);
  if (error != std::errc() || number.find_first_of(".eE") == std::string_view::npos) return std::nullopt;
  scanner_.go_to(end);
  return floating(value);
}

bool InstructionParser::accept_shift(Operand& operand) {
  const std::string_view word = scanner_.peek_word();
  const Shift shift = word.size() == 3 || word.size() == 4 ? find_shift(LowerCase(word)) : Shift::None;
  if (shift == Shift::None || operand.shift != Shift::None) return false;
  scanner_.advance(word.size());
  operand.shift = shift;
  if (shift >= Shift::Uxtb && (scanner_.at_end() || scanner_.peek() == ']')) return true;
  scanner_.accept('#');
  operand.amount = expressions_.constant_in(0, 63, "the amount of the shift");
  operand.states_zero_amount = operand.amount == 0;
  return true;
}

void InstructionParser::read_lane_index(Operand& operand) {
  if (operand.size != Size::V4B) operand.size = element_of(operand.size);
  operand.number = expressions_.constant_in(0, 15, "the index");
  scanner_.expect(']');
}

void InstructionParser::read_value(Operand& operand) {
  scanner_.accept('#');
  if (scanner_.accept(':')) {
    const std::string_view name = scanner_.word();
    operand.specifier = find_specifier(LowerCase(name));
    if (operand.specifier == Specifier::None)
      throw SyntaxError{format("the relocation operator ':{}:' is not supported", name), name.data()};
    scanner_.expect(':');
  }
  Value value = expressions_.expression();
  if (value.subtracted) value = assembly_.evaluate(value);
  if (value.subtracted || (value.is_constant() && operand.specifier != Specifier::None))
    value = {.symbol = assembly_.as_symbol(value)};
  operand.number = value.constant;
  if (value.symbol) operand.target = value.symbol;
}

Operand InstructionParser::read_list() {
  const auto read_member = [&] {
    const std::optional<Operand> member = accept_register();
    if (!member || !is_vector(member->reg) || (member->kind != Kind::Lane && !is_arrangement(member->size)))
      scanner_.fail_expecting("a vector register with its arrangement");
    return *member;
  };
  const Operand first = read_member();
  Operand list = register_list(first.reg, 1, first.size);
  for (bool is_range = false; (is_range = scanner_.accept('-')) || scanner_.accept(',');) {
    const Operand next = read_member();
    const u32 count = (number_of(next.reg) - number_of(first.reg)) % 32 + 1;
    if (next.size != first.size || count > 4 || (is_range ? count < list.count : count != list.count + 1u))
      scanner_.fail("a list holds up to four consecutive registers of one arrangement");
    list.count = count;
  }
  scanner_.expect('}');
  if (!scanner_.accept('[')) return list;
  list.kind = Kind::LaneList;
  read_lane_index(list);
  return list;
}

Operand InstructionParser::read_address() {
  const std::optional<Operand> base = accept_register();
  if (!base || !is_gpr(base->reg) || base->size != Size::B64) scanner_.fail("the base must be a 64-bit register or sp");
  Operand address = mem(base->reg);
  const auto read_offset = [&] {
    const std::optional<Operand> index = accept_register();
    if (!index) return read_value(address);
    address.index = index->reg;
    address.size = index->size;
  };
  if (scanner_.accept(',')) {
    read_offset();
    if (address.index != Reg::None && scanner_.accept(',') && !accept_shift(address))
      scanner_.fail_expecting("lsl, uxtw, sxtw or sxtx");
    scanner_.expect(']');
    if (scanner_.accept('!')) address.indexing = Indexing::Pre;
    return address;
  }
  scanner_.expect(']');
  if (!scanner_.accept(',')) return address;
  address.indexing = Indexing::Post;
  read_offset();
  return address;
}

Operand InstructionParser::read_literal(Size size) {
  if (size < Size::B32 || size > Size::B128)
    scanner_.fail("a literal must be loaded into a register of 32, 64 or 128 bits");
  const Value value = expressions_.expression();
  const SectionId section = assembly_.current_id();
  const u64 identity[] = {section.index, bytes_of(size), static_cast<u64>(value.constant), value.symbol.index,
                          value.subtracted.index};
  u32& number = literal_numbers_.insert(representation_of(identity), &assembly_.arena()).value;
  if (number == NameMap::kAbsent) {
    number = literals_.size();
    literals_.push_back({section, bytes_of(size), value, assembly_.make_internal("the literal pool")});
  }
  return address_of(literals_[number].label);
}

void InstructionParser::read_operand(Instruction& instruction, u32& count) {
  const char first = scanner_.peek();
  const bool is_name = is_name_start(first);
  const bool is_place = count < kMaxOperands && (is_name || first == '=') && takes_place(instruction.mnemonic, count);
  if (is_name && !is_place && count != 0 && accept_shift(instruction.operands[count - 1])) return;
  if (count == kMaxOperands) scanner_.fail("too many operands");
  operand_starts_[count] = scanner_.position();
  const u32 index = count++;
  Operand& operand = instruction.operands[index];
  std::optional<Operand> found;
  if (scanner_.accept('[')) {
    found = read_address();
  } else if (scanner_.accept('{')) {
    found = read_list();
  } else if (is_place && index == 1 && scanner_.accept('=')) {
    found = read_literal(instruction.mnemonic == Mnemonic::Ldrsw ? Size::B32 : instruction.operands[0].size);
  } else if (is_name && !is_place && (found = accept_register())) {
    const bool has_index = scanner_.accept('[');
    if (found->size == Size::None) scanner_.fail("a vector register needs its arrangement, as in v0.4s");
    if (has_index ? found->kind != Kind::Lane && !is_arrangement(found->size) : found->kind == Kind::Lane)
      scanner_.fail("a lane is written as in v0.s[1]");
    if (has_index) found->kind = Kind::Lane, read_lane_index(*found);
  } else if (is_name && !is_place) {
    found = accept_word(instruction.mnemonic, index);
  } else if (name_of(instruction.mnemonic)[0] == 'f') {
    found = accept_float();
  }
  operand = found.value_or(Imm{});
  if (!found) read_value(operand);
}

void InstructionParser::define_register_alias(std::string_view name) {
  const std::optional<Operand> operand = accept_register();
  if (!operand) scanner_.fail_expecting("a register");
  alias_numbers_.insert(name, &assembly_.arena()).value = aliases_.size();
  aliases_.push_back(*operand);
}

void InstructionParser::parse(std::string_view word) {
  if (word.empty()) scanner_.fail_expecting("an instruction");
  if (scanner_.peek() == '.' && scanner_.accept_word(".req")) return define_register_alias(word);
  const LowerCase name(word);
  Instruction instruction{Mnemonic::BCond};
  u32 count = 0;
  if (const std::optional<Mnemonic> mnemonic = find_mnemonic(name)) {
    instruction.mnemonic = *mnemonic;
  } else if (const std::optional<u32> condition = branch_condition(name)) {
    instruction.operands[count++] = static_cast<Condition>(*condition);
  } else {
    throw SyntaxError{format("unknown instruction '{}'", word), word.data()};
  }
  // First, since `.` in an operand must be the aligned address.
  assembly_.note_code();
  if (!scanner_.at_end()) {
    do read_operand(instruction, count);
    while (scanner_.accept(','));
  }
  scanner_.expect_end();
  emit(instruction, word);
}

void InstructionParser::emit(const Instruction& instruction, std::string_view word) {
  const Encoding encoding = encode(instruction);
  if (!encoding.row) {
    const int index = encoding.rejected_value;
    if (index < 0 || !instruction.operands[index].target || instruction.operands[index].specifier != Specifier::None)
      throw SyntaxError{describe_failure(instruction, encoding), index < 0 ? word.data() : operand_starts_[index]};
    late_.push_back({instruction, assembly_.make_label(), assembly_.location});
    assembly_.layout_listener = this;
  }
  for (const Operand& operand : instruction.operands) {
    if (operand.target && encoding.row)
      assembly_.add_fixup(assembly_.current().here(), encoding.bits.relocation,
                          {operand.number, operand.target.symbol()});
  }
  if (assembly_.has_room(4)) put_integer(assembly_.bytes(), encoding.bits.word, 4);
}

void InstructionParser::laid_out() {
  for (LateInstruction& late : late_) {
    assembly_.location = late.location;
    for (Operand& operand : late.instruction.operands) {
      if (!operand.target) continue;
      const Value value = assembly_.evaluate({operand.number, operand.target.symbol()});
      if (!value.is_constant())
        assembly_.error("'{}' is not a constant, and this operand cannot hold an address",
                        assembly_.symbol(operand.target.symbol()).name);
      operand.target = {};
      operand.number = value.constant;
    }
    const Encoding encoding = encode(late.instruction);
    if (!encoding.row && !assembly_.has_errors()) assembly_.error("{}", describe_failure(late.instruction, encoding));
    const Symbol& label = assembly_.symbol(late.label);
    std::memcpy(&assembly_.section(label.section).out.bytes[label.position.offset], &encoding.bits.word, 4);
  }
}

// Literals of each size stay together, the smallest first.
void InstructionParser::place_literals(SectionId section) {
  for (const u32 size : {4, 8, 16}) {
    bool is_first = true;
    for (Literal& literal : literals_) {
      if (literal.section != section || literal.size != size) continue;
      if (std::exchange(is_first, false)) {
        assembly_.note_data(assembly_.current().here());
        assembly_.align(size, ~0u, 0);
      }
      assembly_.define(literal.label);
      assembly_.add_data(literal.value, std::min(size, 8u));
      if (size == 16) put_integer(assembly_.bytes(), literal.value.is_constant() ? literal.value.constant >> 63 : 0, 8);
    }
  }
  const auto is_placed = [=](const Literal& literal) { return literal.section == section; };
  literals_.truncate(std::remove_if(literals_.begin(), literals_.end(), is_placed) - literals_.begin());
  literal_numbers_ = {};
}

void InstructionParser::finish() {
  while (!literals_.empty()) {
    assembly_.switch_to(literals_[0].section);
    place_literals(literals_[0].section);
  }
}

bool InstructionParser::try_directive(std::string_view name) {
  if (name == ".inst") {
    assembly_.note_code();
    do put_integer(assembly_.bytes(), expressions_.constant_in(INT32_MIN, UINT32_MAX, "an instruction"), 4);
    while (scanner_.accept(','));
  } else if (name == ".ltorg" || name == ".pool") {
    place_literals(assembly_.current_id());
  } else if (name == ".tlsdesccall") {
    assembly_.note_code();
    assembly_.add_fixup(assembly_.current().here(), R_AARCH64_TLSDESC_CALL, expressions_.expression());
  } else if (name == ".unreq") {
    alias_numbers_.insert(scanner_.name(), &assembly_.arena()).value = NameMap::kAbsent;
  } else if (name == ".cpu" || name == ".arch_extension") {
    // Every instruction of the table is always there.
    scanner_.take_rest();
  } else {
    return false;
  }
  return true;
}

}  // namespace quern::mc::aarch64
