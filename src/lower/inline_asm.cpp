// GNU inline assembly: deciding for each operand between a register, memory and an immediate.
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

}  // namespace

void FunctionLowering::asm_statement(const AsmStmt& stmt) {
  Arena& arena = b_.module().arena;
  const u32 output_count = stmt.outputs.size();
  const auto operands = arena.make_array<ir::AsmOperand>(output_count + stmt.inputs.size());
  SmallVector<Value> values;
  SmallVector<Place> places;
  const auto read_register = [&](Place place, QualType type) {
    if (shape_of(type) == Shape::Scalar) return load(place, type).first;
    return b_.load(register_type(type), place.base, place.offset, {place.alignment()});
  };

  const Scope scope = open_scope();
  for (u32 index = 0; index < operands.size(); ++index) {
    const AsmStmt::Operand& given = index < output_count ? stmt.outputs[index] : stmt.inputs[index - output_count];
    const QualType type = given.expr->type;
    const ir::ConstraintKinds kinds = ir::classify_constraint(b_.module().arch, given.constraint);
    ir::AsmOperand& operand = operands[index];
    operand = {arena.copy_string(given.constraint), arena.copy_string(given.name),
               arena.copy_string(named_register(given.expr)), register_type(type)};
    operand.in_memory = kinds.is_memory && (!kinds.is_register || operand.type == IrType::Void);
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
    if (kinds.is_immediate && input.first.is_constant()) operand.in_memory = false;
    if (operand.in_memory) {
      values.push_back(in_memory(input, type).base);
    } else {
      values.push_back(shape_of(type) == Shape::Scalar ? input.first : read_register(in_memory(input, type), type));
    }
  }

  const auto clobbers = arena.make_array<std::string_view>(stmt.clobbers.size());
  for (u32 index = 0; index < clobbers.size(); ++index) clobbers[index] = arena.copy_string(stmt.clobbers[index]);
  const auto labels = arena.make_array<std::string_view>(stmt.labels.size());
  for (u32 index = 0; index < labels.size(); ++index)
    labels[index] = arena.copy_string(stmt.labels[index]->name->text());
  const bool is_volatile = stmt.is_volatile || stmt.outputs.empty() || !labels.empty();
  const Value taken = b_.inline_asm(arena.make<ir::InlineAsm>(arena.copy_string(stmt.text), operands, clobbers, labels,
                                                              stmt.loc.raw, is_volatile, stmt.is_basic),
                                    values);

  for (u32 index = 0; index < output_count; ++index) {
    if (operands[index].in_memory) continue;
    const QualType type = stmt.outputs[index].expr->type;
    const Place place = places[index];
    if (shape_of(type) == Shape::Scalar) {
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
