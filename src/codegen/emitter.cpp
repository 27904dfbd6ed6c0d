#include "codegen/emitter.h"

namespace quern::codegen {

using ir::Op;
using ir::Type;

void Emitter::begin() {
  if (!function->asms.empty() && !names_are_final) throw NeedsFinalNames{};
  const bool has_pads = !function->pads.empty();
  buffer.begin(symbol(function->global),
               {.has_unwind_info = options.unwind_tables || has_pads, .has_inline_assembly = !function->asms.empty()});
  buffer.new_labels(function->blocks.size());
  covered_until_ = {};
  if (has_pads) {
    buffer.set_personality(symbol(function->personality));
    covered_until_ = bind_new_label();
  }
  recorder.begin(*function, start_symbol);
  if (options.protect_branches) allow_indirect_entry();
}

void Emitter::end() {
  if (covered_until_) begin_invoke();
  recorder.end();
}

Label Emitter::bind_new_label() {
  const Label label = buffer.new_label();
  buffer.bind(label);
  return label;
}

void Emitter::mark_indirect_target(ir::BlockId block) {
  const ir::GlobalId label = (*function)[block].label;
  if (label) buffer.define(symbol(label));
  const ir::InstId first = function->after_phis(block);
  if (options.protect_branches && (label || (*function)[first].op == Op::LandingPad)) allow_indirect_entry();
}

ir::TlsModel Emitter::tls_model(const ir::Inst& inst) const {
  using enum ir::TlsModel;
  const auto asked = static_cast<ir::TlsModel>(inst.detail);
  if (module.relocation_model == ir::RelocationModel::Pic) return asked;
  return std::max(asked, module.binds_locally(inst.args[0].global(), function_number) ? LocalExec : InitialExec);
}

bool Emitter::thread_address_is_call(const ir::Inst& inst) const { return tls_model(inst) < ir::TlsModel::InitialExec; }

Memory Emitter::constant_memory(ir::Value constant) {
  return constant_memory(function->constant_bits(constant), std::max(size_of(function->type_of(constant)), 4u));
}

Memory Emitter::constant_memory(u128 bits, u32 size) {
  const auto bytes = std::bit_cast<std::array<u8, sizeof bits>>(bits);
  return memory_of(buffer.constant(std::span(bytes).first(size), size));
}

void Emitter::copy_value(Type type, const Memory& to, const Memory& from) {
  const Register scratch = size_of(type) <= 8 ? machine.scratch : machine.vector_scratch;
  load(type, scratch, from);
  store(type, to, scratch);
}

void Emitter::parallel_move(std::span<RegisterMove> moves) {
  while (!moves.empty()) {
    RegSet sources = 0;
    for (const RegisterMove& pending : moves) sources |= bit(pending.from);
    const auto is_ready = [&](const RegisterMove& pending) {
      return pending.to == pending.from || !(sources & bit(pending.to));
    };
    auto next = std::find_if(moves.begin(), moves.end(), is_ready);
    if (next != moves.end()) {
      move(Type::I64, next->to, next->from);
    } else {
      // Only cycles are left, so every register is the source of exactly one move.
      next = moves.begin();
      const auto [to, from] = *next;
      const bool can_exchange = exchange(to, from);
      if (!can_exchange) {
        move(Type::I64, machine.vector_scratch, to);
        move(Type::I64, to, from);
      }
      for (RegisterMove& pending : moves) {
        if (pending.from == to) pending.from = can_exchange ? from : machine.vector_scratch;
      }
    }
    *next = moves.back();
    moves = moves.first(moves.size() - 1);
  }
}

// A call that no site covers would end the program when it throws, so the gaps between invokes are sites too.
void Emitter::begin_invoke() {
  const Label here = bind_new_label();
  buffer.add_call_site(std::exchange(covered_until_, here), here, {}, {});
}

void Emitter::end_invoke(ir::BlockId pad_block, Label pad_label) {
  const ir::InstId id = function->after_phis(pad_block);
  const ir::Pad& pad = function->pads[(*function)[id].imm];
  SmallVector<i32> selectors;
  for (const ir::GlobalId type : pad.catches) selectors.push_back(buffer.catch_selector(type_symbol(type)));
  if (pad.has_filter) {
    SmallVector<mc::SymbolId> allowed;
    for (const ir::GlobalId type : pad.allowed) allowed.push_back(symbol(type));
    selectors.push_back(buffer.filter_selector(allowed));
  }
  if (pad.is_cleanup && !selectors.empty()) selectors.push_back(0);
  const Label here = bind_new_label();
  buffer.add_call_site(std::exchange(covered_until_, here), here, pad_label, selectors);
}

i32 Emitter::type_selector(const ir::Inst& inst) {
  return buffer.catch_selector(type_symbol(inst.args[0].is_global() ? inst.args[0].global() : ir::GlobalId()));
}

}  // namespace quern::codegen
