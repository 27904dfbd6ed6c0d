// GNU inline assembly: deciding for each operand between a register, memory and an immediate.
#include "base/format.h"
#include "lower/function_lowering.h"

namespace quern::lower {
namespace {

// The type that an operand has in a register, or Void if it fits none.
IrType register_type(QualType type) {
  if (const IrType scalar = scalar_type(type); scalar != IrType::Void) return scalar;
  const u64 size = is_variable_length(type) ? 0 : size_of(type);
  if (type->is_vector() && size == kPointerSize) return IrType::F64;
  return std::has_single_bit(size) && size <= kPointerSize ? ir::integer_type(size) : IrType::Void;
}

// The register of a `register int x asm("r10")` that the operand names.
std::string_view named_register(const Expr* expr) {
  while (expr->kind == ExprKind::Convert && expr->as<ConvertExpr>().conversion <= Conversion::NoOp) {
    expr = expr->as<ConvertExpr>().operand;
  }
  if (expr->kind != ExprKind::Variable) return {};
  const Variable& variable = *expr->as<VariableExpr>().variable;
  return variable.is_register ? variable.attr_values->asm_label : std::string_view();
}

// An operand for a ymm or zmm register. The IR has no such values, so it gets an xmm register, and the statement's text
// is given instructions that fill and save the whole of that register, through one more operand in memory.
struct WideOperand {
  u32 index;
  u32 memory_index;
  char modifier;  // that names the wide register
};

bool is_wide_operand(Arch arch, QualType type, std::string_view constraint) {
  return arch == Arch::X86_64 && type->is_vector() && (type->size == 32 || type->size == 64) &&
         constraint.find_first_of("xvY0123456789[") != constraint.npos;
}

std::string widen_text(std::string_view text, std::span<const ir::AsmOperand> operands,
                       std::span<const WideOperand> wide) {
  std::string result;
  for (const auto [index, memory, modifier] : wide) {
    if (operands[index].is_input())
      append_format(result, "vmovups {{%{0}, %{1}{2}|%{1}{2}, %{0}}}\n\t", memory, modifier, index);
  }
  while (!text.empty()) {
    const bool is_escape = (result += text[0]).back() == '%';
    text.remove_prefix(1);
    if (!is_escape) continue;
    const std::string_view reference =
        text.substr(0, text.starts_with('[') ? text.find(']') + 1 : text.find_first_not_of("0123456789"));
    for (const WideOperand& each : wide) {
      if (reference == format("{}", each.index) || reference == format("[{}]", operands[each.index].name))
        result += each.modifier;
    }
    if (text.starts_with('%')) result += '%', text.remove_prefix(1);
  }
  for (const auto [index, memory, modifier] : wide) {
    if (operands[index].is_output())
      append_format(result, "\n\tvmovups {{%{1}{2}, %{0}|%{0}, %{1}{2}}}", memory, modifier, index);
  }
  return result + "\n\tvzeroupper";
}

// Whether x86-64 has too few general registers for the statement, unless those operands that may be in memory are.
bool is_short_of_registers(Arch arch, const AsmStmt& stmt) {
  constexpr std::size_t kUsableRegisters = 14;
  const auto is_general = [](std::string_view name) {
    name.remove_prefix(name.starts_with('%'));
    return name.starts_with('r') || name.starts_with('e') ||
           (name.size() == 2 && name != "cc" && name != "st" && name[0] != 'k');
  };
  const auto count = [&](std::span<const AsmStmt::Operand> operands, std::string_view marks) {
    return std::ranges::count_if(operands, [&](const AsmStmt::Operand& operand) {
      return ir::classify_constraint(arch, operand.constraint).is_register &&
             (marks.empty() || operand.constraint.find_first_of(marks) != std::string_view::npos);
    });
  };
  const std::size_t needed = std::max(count(stmt.inputs, "") + count(stmt.outputs, "+&"), count(stmt.outputs, ""));
  return arch == Arch::X86_64 && needed + std::ranges::count_if(stmt.clobbers, is_general) > kUsableRegisters;
}

// An output that an input may be tied to cannot, and neither can a bit-field or a variable with a register of its own.
bool can_move_to_memory(const AsmStmt& stmt, u32 index, const Expr& expr) {
  const auto is_tied = [](const AsmStmt::Operand& input) {
    return input.constraint.find_first_of("0123456789[") != std::string_view::npos;
  };
  const bool is_bit_field = expr.kind == ExprKind::Member && expr.as<MemberExpr>().field->is_bit_field;
  return !is_bit_field && named_register(&expr).empty() &&
         (index >= stmt.outputs.size() || std::ranges::none_of(stmt.inputs, is_tied));
}

}  // namespace

void FunctionLowering::asm_statement(const AsmStmt& stmt) {
  Arena& arena = b_.module().arena;
  const u32 output_count = stmt.outputs.size();
  const u32 given_count = output_count + stmt.inputs.size();
  SmallVector<ir::AsmOperand> operands;
  SmallVector<Value> values;
  SmallVector<WideOperand> wide;
  SmallVector<Value> wide_copies;
  SmallVector<Place> places;
  const auto read_register = [&](Place place, QualType type) {
    if (shape_of(type) == Shape::Scalar) return load(place, type).first;
    return b_.load(register_type(type), place.base, place.offset, {place.alignment()});
  };

  const bool is_crowded = is_short_of_registers(b_.module().arch, stmt);
  const Scope scope = open_scope();
  for (u32 index = 0; index < given_count; ++index) {
    const AsmStmt::Operand& given = index < output_count ? stmt.outputs[index] : stmt.inputs[index - output_count];
    const QualType type = given.expr->type;
    const ir::ConstraintKinds kinds = ir::classify_constraint(b_.module().arch, given.constraint);
    ir::AsmOperand& operand = operands.push_back({});
    operand = {arena.copy_string(given.constraint), arena.copy_string(given.name),
               arena.copy_string(named_register(given.expr)), register_type(type)};
    if (is_wide_operand(b_.module().arch, type, given.constraint)) {
      if (!stmt.labels.empty()) return unit_.refuse(given.expr->loc, "a ymm or zmm operand of 'asm goto'");
      const Value copy = wide_copies.push_back(temporary(type).base);
      if (operand.is_output()) places.push_back(locate(*given.expr));
      if (operand.is_input()) {
        b_.copy_memory(copy, operand.is_output() ? address(places.back()) : value(*given.expr).first, type->size, 1);
      }
      wide.push_back({index, given_count + wide.size(), type->size == 32 ? 't' : 'g'});
      operand.type = IrType::I64x2;
      values.push_back(b_.load(operand.type, copy));
      continue;
    }
    const bool lacks_register =
        is_crowded || operand.type == IrType::I128 ||
        (operand.type == IrType::F80 && given.constraint.find_first_of("tuf") == std::string_view::npos);
    operand.in_memory = kinds.is_memory && (!kinds.is_register || operand.type == IrType::Void ||
                                            (lacks_register && can_move_to_memory(stmt, index, *given.expr)));
    if (!operand.in_memory && operand.type == IrType::Void) {
      return unit_.refuse(given.expr->loc, "an 'asm' operand of this type in a register");
    }
    if (given.expr->is_glvalue()) {
      const Place place = places.push_back(locate(*given.expr));
      if (operand.in_memory && place.is_bit_field())
        return unit_.refuse(given.expr->loc, "a bit-field as a memory operand");
      values.push_back(operand.in_memory ? address(place) : operand.is_input() ? read_register(place, type) : int32(0));
      continue;
    }
    const RValue input = value(*given.expr);
    const bool can_be_immediate = shape_of(type) == Shape::Scalar && size_of(type) <= 8 && input.first.is_constant();
    if (kinds.is_immediate && can_be_immediate) operand.in_memory = false;
    if (operand.in_memory) {
      values.push_back(in_memory(input, type).base);
    } else {
      values.push_back(shape_of(type) == Shape::Scalar ? input.first : read_register(in_memory(input, type), type));
    }
  }

  SmallVector<std::string_view> clobbers;
  for (const std::string_view clobber : stmt.clobbers) clobbers.push_back(arena.copy_string(clobber));
  std::string_view text = stmt.text;
  std::string widened;
  if (!wide.empty()) {
    for (const Value copy : wide_copies) {
      operands.push_back({.constraint = "m", .in_memory = true});
      values.push_back(copy);
    }
    // The added operands come last, where only inputs can.
    clobbers.push_back("memory");
    text = widened = widen_text(text, operands, wide);
  }
  const auto labels = arena.make_array<std::string_view>(stmt.labels.size());
  for (u32 index = 0; index < labels.size(); ++index)
    labels[index] = arena.copy_string(stmt.labels[index]->name->text());
  const bool is_volatile = stmt.is_volatile || stmt.outputs.empty() || !labels.empty() || !wide.empty();
  const Value taken =
      b_.inline_asm(arena.make<ir::InlineAsm>(arena.copy_string(text), arena.copy(operands), arena.copy(clobbers),
                                              labels, stmt.loc.raw, is_volatile, stmt.is_basic),
                    values);

  for (u32 index = 0, next_wide = 0; index < output_count; ++index) {
    if (operands[index].in_memory) continue;
    const QualType type = stmt.outputs[index].expr->type;
    const Place place = places[index];
    if (index == (next_wide < wide.size() ? wide[next_wide].index : given_count)) {
      b_.copy_memory(address(place), wide_copies[next_wide++], type->size, 1);
    } else if (shape_of(type) == Shape::Scalar) {
      store(values[index], place, type);
    } else {
      b_.store(values[index], place.base, place.offset, {place.alignment()});
    }
  }
  close_scope(scope);
  for (u32 index = 0; index < labels.size(); ++index) {
    when(b_.compare(Cond::Eq, taken, int32(index + 1)),
         [&] { jump_through_cleanups(labels_[stmt.labels[index]->index]); });
  }
}

}  // namespace quern::lower
