// Parses the text form of the IR. Names of values, blocks and globals may be used before they are defined.
#include <unordered_map>

#include "base/bytes.h"
#include "base/format.h"
#include "ir/module_store.h"
#include "ir/scanner.h"
#include "ir/spelling.h"
#include "ir/verifier.h"

namespace quern::ir {
namespace {

constexpr i64 kMaxSize = i64{1} << 48;

template <class Id>
using NameTable = std::unordered_map<std::string_view, Id>;

class Parser {
 public:
  Parser(std::string_view text, ModuleStore& store) : in_(text), store_(store), module_(store.module()) {
    for (u32 index = 0; index < module_.global_count(); ++index) {
      globals_.emplace(module_[GlobalId(index)].name, GlobalId(index));
    }
  }

  void parse_module();

 private:
  void end_line() {
    if (!in_.at_line_end()) in_.fail("unexpected text at the end of the line");
  }
  std::string_view string() { return module_.arena.copy_string(in_.string()); }
  GlobalId global();
  GlobalId optional_global() { return in_.accept("none") ? GlobalId() : global(); }
  GlobalId defined_global(GlobalKind kind);
  bool parse_property(Global& global);
  void parse_properties(GlobalId id);
  void parse_variable(GlobalKind kind);
  AbiType abi_type();
  SignatureId signature();

  void parse_function();
  void parse_body_line();
  void parse_slot();
  void parse_block_header(std::string_view name);
  BlockId block_named(std::string_view name);
  BlockId block() { return block_named(in_.name()); }
  InstId inst_named(std::string_view name);
  Value value(Type implied = Type::Void);
  void parse_inst(std::string_view op, InstId id, bool has_result);
  void parse_plain_operands(Inst& inst);
  void parse_call(Inst& inst);
  void parse_phi(Inst& inst);
  void parse_switch(Inst& inst);
  void parse_asm(Inst& inst);
  void parse_pad(Inst& inst);
  void check_names_are_defined();

  Scanner in_;
  ModuleStore& store_;
  Module& module_;
  NameTable<GlobalId> globals_;
  FlatVector<u32> function_lines_;

  Function* function_ = nullptr;
  BlockId block_;
  NameTable<InstId> values_;
  NameTable<BlockId> blocks_;
  NameTable<SlotId> slots_;
  FlatVector<InstId> naturally_aligned_stores_;
};

// One that is never declared is an external variable, or a function if it is called.
GlobalId Parser::global() {
  in_.expect("@");
  const std::string_view name = in_.peek() == '"' ? string() : module_.arena.copy_string(in_.name());
  GlobalId& id = globals_[name];
  if (!id) id = module_.add_global({.name = name});
  return id;
}

GlobalId Parser::defined_global(GlobalKind kind) {
  const GlobalId id = global();
  if (std::exchange(module_[id].is_defined, true)) in_.fail(format("@{} is defined twice", module_[id].name));
  module_[id].kind = kind;
  return id;
}

bool Parser::parse_property(Global& target) {
  if (const auto linkage = in_.accept_one_of(spelling::kLinkages)) {
    target.linkage = static_cast<Linkage>(*linkage);
  } else if (const auto visibility = in_.accept_one_of(spelling::kVisibilities)) {
    target.visibility = static_cast<Visibility>(*visibility);
  } else if (const auto attribute = in_.accept_one_of(spelling::kAttributes)) {
    target.attributes |= u32{1} << *attribute;
  } else if (in_.accept("size")) {
    target.size = in_.integer(0, kMaxSize);
  } else if (in_.accept("align")) {
    target.alignment = in_.alignment();
  } else if (in_.accept("string")) {
    target.string_char_size = in_.integer(1, 4);
  } else if (in_.accept("section")) {
    target.section = string();
  } else if (in_.accept("group")) {
    target.group = global();
  } else if (in_.accept("version")) {
    target.version = string();
  } else if (in_.accept("alias")) {
    target.alias_of = global();
  } else {
    return false;
  }
  return true;
}

void Parser::parse_properties(GlobalId id) {
  while (parse_property(module_[id])) {
  }
  module_.publish(id);
}

void Parser::parse_variable(GlobalKind kind) {
  const GlobalId id = defined_global(kind);
  parse_properties(id);
  in_.expect("=");
  const std::string bytes = in_.string();
  u64 size = bytes.size();
  FlatVector<DataReference> references;
  while (in_.accept("[")) {
    const i64 first_free = references.empty() ? 0 : static_cast<i64>(references.back().offset + references.back().size);
    DataReference& reference = references.push_back({.offset = static_cast<u64>(in_.integer(first_free, kMaxSize))});
    in_.expect(":");
    reference.target = global();
    if (in_.accept("minus")) reference.minus = global();
    if (in_.accept("plus")) reference.addend = in_.integer();
    if (in_.accept("size")) reference.size = in_.integer(1, 8);
    in_.expect("]");
    size = std::max(size, reference.offset + reference.size);
  }
  module_[id].size = std::max(module_[id].size, size);
  store_.define_variable(id, {as_bytes(bytes), references});
}

AbiType Parser::abi_type() {
  const bool in_memory = in_.accept("memory");
  if (!in_memory && !in_.accept("registers")) {
    const Type type = in_.type();
    if (type == Type::Void) in_.fail("a signature cannot hold void");
    return AbiType::scalar(type, static_cast<Extension>(in_.accept_one_of(spelling::kExtensions).value_or(0)));
  }
  AbiType type{.kind = in_memory ? AbiType::Kind::Memory : AbiType::Kind::Registers};
  in_.expect("(");
  type.size = in_.integer(0, kMaxSize);
  in_.expect(",");
  type.alignment = in_.alignment();
  type.is_wide_vector = in_memory && (type.size == 32 || type.size == 64) && in_.accept("vector");
  type.has_loose_members = !in_memory && in_.accept("loose");
  for (u32 part = 0; part < AbiType::kMaxParts && !in_memory && in_.accept(","); ++part) type.parts[part] = in_.type();
  in_.expect(")");
  return type;
}

SignatureId Parser::signature() {
  SmallVector<AbiType> params;
  std::optional<u32> fixed_count;
  in_.expect("(");
  if (!in_.accept(")")) {
    do {
      if (!fixed_count && in_.accept("...")) {
        fixed_count = params.size();
      } else {
        params.push_back(abi_type());
      }
    } while (in_.accept(","));
    in_.expect(")");
  }
  const AbiType result = in_.accept("->") ? abi_type() : AbiType();
  return module_.intern_signature(result, params, fixed_count.value_or(params.size()), fixed_count.has_value());
}

BlockId Parser::block_named(std::string_view name) {
  BlockId& id = blocks_[name];
  if (!id) id = function_->add_block();
  return id;
}

InstId Parser::inst_named(std::string_view name) {
  InstId& id = values_[name];
  if (!id) id = function_->create({});
  return id;
}

Value Parser::value(Type implied) {
  if (in_.accept("%")) return inst_named(in_.name());
  if (in_.peek() == '@') return global();
  if (in_.accept("$")) {
    const auto found = slots_.find(in_.name());
    if (found == slots_.end()) in_.fail("unknown slot");
    return found->second;
  }
  const Type type = in_.accept_type().value_or(implied);
  if (type == Type::Void) in_.fail("expected a value");
  return function_->constant(type, in_.number(type));
}

void Parser::parse_plain_operands(Inst& inst) {
  const u32 count = operand_count(inst.op);
  for (u32 index = 0; index < count; ++index) {
    if (index != 0) in_.expect(",");
    inst.args[index] = value(inst.type);
  }
  if (inst.op == Op::Return) {
    SmallVector<Value> values;
    for (bool more = !in_.at_line_end() && in_.peek() != 'a'; more; more = in_.accept(",")) values.push_back(value());
    function_->set_list(inst, values);
  } else if (inst.op == Op::Load || inst.op == Op::Store) {
    if (in_.accept("offset")) inst.imm = static_cast<i32>(in_.integer(INT32_MIN, INT32_MAX));
    inst.set_alias_class(in_.accept("alias") ? in_.integer(0, UINT32_MAX) : 0);
  } else if (has_trait(inst.op, kHasImm)) {
    if (count != 0) in_.expect(",");
    inst.imm =
        static_cast<i32>(inst.op == Op::AtomicRmw ? in_.expect_one_of(spelling::kAtomicOps, "an atomic operation")
                                                  : in_.integer(0, INT32_MAX));
  }
}

void Parser::parse_call(Inst& inst) {
  inst.args[0] = value();
  if (inst.args[0].is_global() && !module_[inst.args[0].global()].is_defined) {
    module_[inst.args[0].global()].kind = GlobalKind::Function;
  }
  SmallVector<Value> values;
  in_.expect("(");
  for (bool more = in_.peek() != ')'; more; more = in_.accept(",")) values.push_back(value());
  in_.expect(")");
  in_.expect("as");
  inst.imm = static_cast<i32>(signature().index);
  function_->set_list(inst, values);
}

void Parser::parse_phi(Inst& inst) {
  SmallVector<BlockId> from;
  SmallVector<Value> values;
  while (in_.accept("[")) {
    from.push_back(block());
    in_.expect(":");
    values.push_back(value(inst.type));
    in_.expect("]");
  }
  function_->set_phi_inputs(inst, from, values);
}

void Parser::parse_switch(Inst& inst) {
  inst.args[0] = value();
  in_.expect("to");
  SmallVector<BlockId> targets{block()};
  const u32 start = function_->case_pool.size();
  while (in_.accept("[")) {
    const i64 low = in_.integer();
    const i64 high = in_.accept("to") ? in_.integer() : low;
    in_.expect(":");
    function_->case_pool.push_back({low, high, targets.size()});
    targets.push_back(block());
    in_.expect("]");
  }
  inst.set_list_range(start, targets.size() - 1);
  function_->set_successors(block_, targets);
}

void Parser::parse_asm(Inst& inst) {
  InlineAsm& statement = *module_.arena.make<InlineAsm>();
  statement.is_volatile = in_.accept("effects");
  statement.is_basic = in_.accept("basic");
  statement.text = string();
  SmallVector<AsmOperand> operands;
  SmallVector<Value> values;
  while (in_.accept("[")) {
    AsmOperand& operand = operands.push_back({.constraint = string()});
    operand.type = in_.type();
    if (in_.accept("name")) operand.name = string();
    if (in_.accept("register")) operand.register_name = string();
    operand.in_memory = in_.accept("memory");
    in_.expect(":");
    values.push_back(value());
    in_.expect("]");
  }
  const auto strings = [this](std::string_view key) {
    SmallVector<std::string_view> found;
    while (in_.accept(key)) found.push_back(string());
    return module_.arena.copy(found);
  };
  statement.operands = module_.arena.copy(operands);
  statement.clobbers = strings("clobber");
  statement.labels = strings("label");
  inst.imm = static_cast<i32>(function_->asms.size());
  function_->asms.push_back(&statement);
  function_->set_list(inst, values);
}

void Parser::parse_pad(Inst& inst) {
  const auto types = [this](std::string_view key) {
    SmallVector<GlobalId> found;
    while (in_.accept(key)) found.push_back(optional_global());
    return module_.arena.copy(found);
  };
  Pad pad{.catches = types("catch")};
  pad.has_filter = in_.accept("filter");
  pad.allowed = types("allow");
  pad.is_cleanup = in_.accept("cleanup");
  inst.imm = static_cast<i32>(function_->pads.size());
  function_->pads.push_back(pad);
}

void Parser::parse_inst(std::string_view name, InstId id, bool has_result) {
  if (!block_) in_.fail("an instruction must be in a block");
  if ((*function_)[id].block) in_.fail("the value is defined twice");
  Inst inst;
  while (op_name(inst.op) != name) {
    if (inst.op == Op::Unreachable) in_.fail(format("unknown operation '{}'", name));
    inst.op = static_cast<Op>(static_cast<u8>(inst.op) + 1);
  }
  while (const auto flag = in_.accept_one_of(spelling::flags_of(inst.op))) inst.flags |= 1 << *flag;
  if (const auto details = spelling::details_of(inst.op); !details.empty()) {
    inst.detail = in_.expect_one_of(details, format("a word such as '{}'", details[0]));
  }
  if (has_result) inst.type = in_.type();
  switch (inst.op) {
  case Op::Call:
  case Op::Invoke: parse_call(inst); break;
  case Op::Phi: parse_phi(inst); break;
  case Op::Switch: parse_switch(inst); break;
  case Op::Asm: parse_asm(inst); break;
  case Op::LandingPad: parse_pad(inst); break;
  default: parse_plain_operands(inst);
  }
  if (has_trait(inst.op, kHasAlignment) && in_.accept("align")) {
    inst.detail = std::countr_zero(in_.alignment());
  } else if (inst.op == Op::Load && has_result) {
    inst.detail = std::countr_zero(std::max(size_of(inst.type), 1u));
  } else if (inst.op == Op::Store) {
    naturally_aligned_stores_.push_back(id);
  }
  if (inst.op == Op::Jump || (is_terminator(inst.op) && inst.op != Op::Switch && in_.accept("to"))) {
    SmallVector<BlockId> targets{block()};
    while (in_.accept(",")) targets.push_back(block());
    function_->set_successors(block_, targets);
  }
  if (in_.accept("at")) inst.location = in_.integer(1, i64{function_->locations.size()} - 1);
  (*function_)[id] = inst;
  function_->link(id, block_);
}

void Parser::parse_slot() {
  SlotId& id = slots_[in_.name()];
  if (id) in_.fail("the slot is defined twice");
  in_.expect("=");
  in_.expect("slot");
  const u64 size = in_.integer(0, kMaxSize);
  in_.expect("align");
  id = function_->add_slot(size, in_.alignment());
  Slot& slot = (*function_)[id];
  slot.has_array = in_.accept("array");
  slot.has_char_array = in_.accept("char_array");
  slot.stays_in_memory = in_.accept("in_memory");
}

void Parser::parse_block_header(std::string_view name) {
  block_ = block_named(name);
  if ((*function_)[block_].is_placed) in_.fail("the block is defined twice");
  function_->place(block_);
  (*function_)[block_].is_cold = in_.accept("cold");
  if (!in_.accept("label")) return;
  const GlobalId label = defined_global(GlobalKind::Label);
  module_[label].linkage = Linkage::Private;
  module_.publish(label);
  (*function_)[block_].label = label;
}

void Parser::parse_body_line() {
  if (in_.accept("$")) return parse_slot();
  if (in_.accept("%")) {
    const InstId id = inst_named(in_.name());
    in_.expect("=");
    return parse_inst(in_.name(), id, true);
  }
  const std::string_view name = in_.name();
  if (in_.accept(":")) return parse_block_header(name);
  if (name != "location") return parse_inst(name, function_->create({}), false);
  Location location{.line = static_cast<u32>(in_.integer(0, UINT32_MAX))};
  in_.expect(",");
  location.file = in_.integer(0, UINT32_MAX);
  in_.expect(",");
  location.inlined_at = in_.integer(0, UINT32_MAX);
  function_->add_location(location);
}

void Parser::check_names_are_defined() {
  std::vector<std::string> missing;
  for (const auto& [name, id] : values_) {
    if (!(*function_)[id].block) missing.push_back(format("%{}", name));
  }
  for (const auto& [name, id] : blocks_) {
    if (!(*function_)[id].is_placed) missing.emplace_back(name);
  }
  if (!missing.empty()) in_.fail(format("{} is never defined", *std::min_element(missing.begin(), missing.end())));
}

void Parser::parse_function() {
  function_lines_.push_back(in_.line());
  Function& function = store_.begin_function();
  function_ = &function;
  block_ = {};
  values_ = {};
  blocks_ = {};
  slots_ = {};
  naturally_aligned_stores_.clear();
  function.global = defined_global(GlobalKind::Function);
  function.signature = signature();
  parse_properties(function.global);
  if (in_.accept("personality")) function.personality = global();
  if (in_.accept("features")) function.target_features = in_.integer(0);
  in_.expect("{");
  for (end_line(); in_.next_line() && in_.peek() != '}'; end_line()) parse_body_line();
  in_.expect("}");
  check_names_are_defined();
  for (const InstId id : naturally_aligned_stores_) {
    function[id].detail = std::countr_zero(std::max(size_of(function.type_of(function[id].args[1])), 1u));
  }
  store_.end_function(function);
}

void Parser::parse_module() {
  for (; in_.next_line(); end_line()) {
    if (in_.accept("declare")) {
      const auto kind = static_cast<GlobalKind>(in_.expect_one_of(spelling::kKinds, "a kind of global"));
      const GlobalId id = global();
      module_[id].kind = kind;
      parse_properties(id);
    } else if (in_.accept("asm")) {
      store_.add_assembly(in_.string(), 0);
    } else if (const bool at_exit = in_.accept("destructor"); at_exit || in_.accept("constructor")) {
      const GlobalId function = global();
      module_.initializers.push_back(
          {function, static_cast<u32>(in_.integer(0, Initializer::kDefaultPriority)), at_exit});
    } else if (in_.accept("function")) {
      parse_function();
    } else if (in_.accept("thread_local")) {
      parse_variable(GlobalKind::ThreadLocal);
    } else {
      if (!in_.accept("variable")) in_.fail("expected a definition or a declaration");
      parse_variable(GlobalKind::Variable);
    }
  }
  const u32* line = function_lines_.begin();
  for (const ModuleStore::Definition& definition : store_.definitions()) {
    if (!definition.function) continue;
    if (std::string fault = verify(module_, *definition.function); !fault.empty()) throw ParseError{*line, fault};
    ++line;
  }
}

}  // namespace

std::optional<ParseError> parse_module(std::string_view text, Module& module, Sink& sink) {
  ModuleStore store(module);
  try {
    Parser(text, store).parse_module();
  } catch (ParseError& error) {
    return std::move(error);
  }
  store.forward_to(sink);
  return {};
}

}  // namespace quern::ir
