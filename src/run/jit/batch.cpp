#include "run/jit/batch.h"

#include "base/format.h"
#include "codegen/code_generator.h"
#include "ir/builder.h"
#include "run/machine.h"

namespace quern::run::jit {

using namespace ir;

namespace {

// What these say has been settled by the link.
constexpr u32 kLinkAttributes = kAttrUsed | kAttrRetain | kAttrIfunc | kAttrWeakRef | kAttrUnique;
constexpr u32 kContinuedAttributes = kAttrNoOptimize | kAttrFlatten | kAttrStackProtect | kAttrNoStackProtector;

codegen::Options options_for(const ModuleIndex& index, bool optimizes) {
  codegen::Options options = index.kept.codegen;
  options.optimize = optimizes;
  options.file_name = {};
  options.use_plt = options.function_sections = options.data_sections = false;
  return options;
}

// The batch may hold a part of the unit's own memset, say, and not know it.
opt::Options optimizer_options_for(const ModuleIndex& index, opt::Options options) {
  options.builtins &= !index.defines_library_function;
  return options;
}

}  // namespace

struct Batch::Stages {
  Stages(Batch& batch, ThreadPool& threads)
      : options(options_for(batch.index_, batch.variable_uses_)),
        optimizer_options(optimizer_options_for(batch.index_, batch.session_.optimizer)),
        diagnostics(batch.session_.diagnostics, batch.index_.kept.sources),
        generator(codegen::make_code_generator(batch.module_, options, threads, diagnostics)),
        optimizer(options.optimize ? opt::make_optimizer(batch.module_, optimizer_options, threads, batch) : nullptr),
        first(optimizer ? *optimizer : batch) {}

  const codegen::Options options;
  const opt::Options optimizer_options;
  Diagnostics diagnostics;
  const std::unique_ptr<codegen::CodeGenerator> generator;
  const std::unique_ptr<Sink> optimizer;
  Sink& first;
};

Batch::Batch(Session& session, const ModuleIndex& index, ThreadPool& threads,
             const FlatVector<ObjectUse>* variable_uses)
    : Bridge(index.module, module_),
      session_(session),
      index_(index),
      variable_uses_(variable_uses),
      module_(RelocationModel::Pie, index.module.arch),
      stages_(std::make_unique<Stages>(*this, threads)) {
  for (u32 number = 0; number < kRuntimeFunctionCount; ++number) globals_.push_back({GlobalId(number)});
}

Batch::~Batch() = default;

// Declarations

GlobalId Batch::add_global(Global global, const Known& known) {
  if (global.name.empty()) global.name = module_.arena.copy_string(format("quern.{}", module_.global_count()));
  const GlobalId id = module_.add_global(global);
  globals_.resize(id.index);
  globals_.push_back(known);
  by_name_.try_emplace(global.name, id);
  return id;
}

GlobalId Batch::canonical(GlobalId id) const {
  const std::span<const u64> addresses =
      from_[id].kind == GlobalKind::ThreadLocal ? session_.placement.thread_locals : session_.placement.addresses;
  const u32 place = index_[id].place;
  for (GlobalId other = from_[id].alias_of; other && place != ModuleIndex::kNone; other = from_[other].alias_of) {
    const bool is_comparable = from_[other].kind == from_[id].kind && index_[other].place != ModuleIndex::kNone;
    if (is_comparable && addresses[index_[other].place] == addresses[place]) id = other;
  }
  return id;
}

// What is hidden is reached directly, and the rest through a word that the loader fills in.
Global Batch::declaration_of(GlobalId id) const {
  const Global& source = from_[id];
  Global global{.name = source.linkage == Linkage::Private ? std::string_view() : source.name,
                .kind = source.kind,
                .attributes = source.attributes & ~kLinkAttributes & ~(index_[id].body ? u32{kAttrBuiltin} : 0),
                .alignment = source.alignment,
                .size = source.size};
  if (index_[id].place == ModuleIndex::kNone) return global;
  const Placement::Bounds& bounds = session_.placement.bounds;
  if (source.kind == GlobalKind::ThreadLocal) {
    global.visibility = Visibility::Hidden;
    return global;
  }
  const u64 address = session_.placement.addresses[index_[id].place];
  const bool is_in_image = address >= bounds.start && address < bounds.area;
  if (is_in_image && (source.kind != GlobalKind::Function || bounds.area + kAreaSize - address < kMachine.call_range)) {
    global.visibility = Visibility::Hidden;
  } else if (source.linkage == Linkage::Weak || source.has(kAttrWeakRef)) {
    global.linkage = Linkage::Weak;
  }
  return global;
}

GlobalId Batch::translate(GlobalId id) {
  id = canonical(id);
  if (const auto found = by_origin_.find(id.index); found != by_origin_.end()) return found->second;
  if (id.index < kRuntimeFunctionCount && !index_[id].body) return id;
  const GlobalId own = by_origin_[id.index] = add_global(declaration_of(id), {id});
  if (variable_uses_ && index_[id].data && from_[id].kind == GlobalKind::Variable) tell_about_variable(id, own);
  return own;
}

// The optimizer learns of a variable from its definition, which goes no further.
void Batch::tell_about_variable(GlobalId id, GlobalId own) {
  const Linkage linkage = from_[id].linkage;
  const ObjectUse use = (*variable_uses_)[id.index];
  if (linkage == Linkage::Weak || linkage == Linkage::Common) return;
  if (from_[id].has(kAttrConstant) || (!use.escapes && !use.is_written)) {
    module_[own].attributes |= kAttrConstant;
    if (linkage == Linkage::InlineOnly) module_[own].linkage = linkage;
    constants_.push_back(own);
  } else if (!use.escapes) {
    private_variables_.push_back(own);
  }
}

// Stands for the code outside the batch, which reads and writes the private variables too.
void Batch::define_witness() {
  witness_ = add_global({.kind = GlobalKind::Function}, {});
  const AbiType word = AbiType::scalar(kPointer);
  Builder builder(module_);
  Function& function = stages_->first.begin_function();
  builder.begin(function, witness_, module_.intern_signature({}, std::array{word, word, word}));
  const std::array parameters{builder.parameter(0), builder.parameter(1), builder.parameter(2)};
  for (const GlobalId variable : private_variables_) {
    module_[variable].linkage = Linkage::Internal;
    stages_->first.define_variable(variable, {});
    builder.emit(Op::MemMove, Type::Void, parameters[0], variable, parameters[2]);
    builder.emit(Op::MemMove, Type::Void, variable, parameters[1], parameters[2]);
  }
  builder.return_value();
  builder.end();
  stages_->first.end_function(function);
}

// Bodies

void Batch::hand_over(Function& function, GlobalId global, std::span<const GlobalId> slot_stand_ins) {
  carry(function, global, index_, stages_->first);
  if (!slot_stand_ins.empty()) {
    for_each_inst(function, [&](Inst& inst) {
      function.for_each_operand(inst, [&](Value& operand) {
        if (operand.is_slot() && slot_stand_ins[operand.index()]) operand = slot_stand_ins[operand.index()];
      });
    });
  }
  stages_->first.end_function(stages_->first.begin_function() = std::move(function));
}

GlobalId Batch::add_body(const Function& function, Linkage linkage) {
  const GlobalId own = translate(function.global);
  module_[own].linkage = linkage;
  if (linkage != Linkage::InlineOnly) module_[own].visibility = Visibility::Default;
  Function copy = function;
  hand_over(copy, own);
  return own;
}

GlobalId Batch::add_separate_body(Function function) {
  const u32 attributes = from_[function.global].attributes & ~(kLinkAttributes | kAttrBuiltin | kAttrAlwaysInline);
  const GlobalId own = add_global({.kind = GlobalKind::Function, .attributes = attributes}, {});
  hand_over(function, own);
  return own;
}

// To the optimizer a borrowed slot is a variable, which unlike a pointer it can tell from all others.
GlobalId Batch::add_continuation(Continuation continuation) {
  Function& function = continuation.function;
  FlatVector<GlobalId> stand_ins;
  stand_ins.resize(function.slots.size());
  for (const auto [slot, escapes] : continuation.borrowed) {
    const GlobalId variable = stand_ins[slot.index] =
        add_global({.alignment = function[slot].alignment, .size = function[slot].size}, {.borrowed_slot = slot});
    if (!escapes) private_variables_.push_back(variable);
  }
  const u32 attributes = from_[function.global].attributes & kContinuedAttributes;
  continuation_ = add_global({.kind = GlobalKind::Function, .attributes = attributes}, {});
  hand_over(function, continuation_, stand_ins);
  return continuation_;
}

// After the optimizer

void Batch::use_accessors(Function& function) {
  for_each_inst(function, [&](Inst& inst) {
    if (inst.op != Op::ThreadAddress) return;
    const u64 accessor = session_.placement.thread_locals[index_[known(inst.args[0].global()).origin].place];
    inst.op = Op::Call;
    inst.flags = kNoUnwind;
    inst.detail = 0;
    inst.args[0] = function.integer(kPointer, static_cast<i64>(accessor));
    inst.imm = static_cast<i32>(module_.intern_signature(AbiType::scalar(kPointer), {}).index);
    function.set_list(inst, {});
  });
}

void Batch::address_borrowed_slots(Function& function) {
  struct Use {
    InstId user;
    GlobalId stand_in;
  };
  FlatVector<Use> uses;
  for (const BlockId block : function.layout) {
    for (const InstId id : function.insts_of(block)) {
      function.for_each_operand(function[id], [&](Value operand) {
        if (operand.is_global() && known(operand.global()).borrowed_slot) uses.push_back({id, operand.global()});
      });
    }
  }
  if (uses.empty()) return;
  if (function.global != continuation_) throw Refusal{"the address of a local variable was put into another function"};

  const BlockId entry = function.entry();
  if (function[function[entry].first].op != Op::Param)
    function.link(function.create({.op = Op::Param, .type = kPointer}), entry, function[entry].first);
  const InstId frame = function[entry].first;
  Builder builder(module_);
  builder.attach(function);
  builder.insert_before(function[frame].next);
  FlatVector<Value> addresses;
  addresses.resize(globals_.size());
  for (const Use use : uses) {
    Value& address = addresses[use.stand_in.index];
    if (!address) address = builder.load(kPointer, frame, i64{known(use.stand_in).borrowed_slot.index} * sizeof(void*));
    function.for_each_operand(function[use.user], [&](Value& operand) {
      if (operand == Value(use.stand_in)) operand = address;
    });
  }
}

Function& Batch::begin_function() { return stages_->generator->begin_function(); }

void Batch::end_function(Function& function) {
  if (function.global == witness_) return;
  // The assembler leaves references to an external symbol to the loader, which knows the stub.
  if (known(function.global).origin) module_[function.global].linkage = Linkage::External;
  if (!session_.placement.bounds.has_fixed_thread_offsets) use_accessors(function);
  if (continuation_) address_borrowed_slots(function);
  stages_->generator->end_function(function);
}

void Batch::define_variable(GlobalId id, const Data& data) {
  if (!known(id).origin && !known(id).borrowed_slot) stages_->generator->define_variable(id, data);
}

void Batch::add_assembly(std::string_view, u32) { QUERN_UNREACHABLE("top-level assembly is in the image"); }

void Batch::finish() { stages_->generator->finish(); }

// Loading

void Batch::load() {
  while (!constants_.empty()) {
    const GlobalId own = constants_.pop_back();
    stages_->first.define_variable(own, carry(*index_[known(own).origin].data, index_));
  }
  if (!private_variables_.empty()) define_witness();
  try {
    stages_->first.finish();
  } catch (const FatalError&) {
    QUERN_CHECK(stages_->diagnostics.has_errors());
  }
  if (stages_->diagnostics.has_errors()) throw Refusal{"\n" + stages_->diagnostics.take_text()};
  session_.code->load(stages_->generator->output().object(), *this, variable_uses_);
}

std::optional<ObjectSymbols::Target> Batch::find(std::string_view name) const {
  const auto found = by_name_.find(name);
  GlobalId origin = found == by_name_.end() ? GlobalId() : known(found->second).origin;
  const auto is_placed = [&] { return origin && index_[origin].place != ModuleIndex::kNone; };
  // A function that is only for inlining shares its name with the real one.
  for (u32 number = 0; !is_placed() && number < globals_.size(); ++number) {
    if (module_[GlobalId(number)].name == name) origin = globals_[number].origin;
  }
  // Assembly may name what the batch does not.
  for (u32 number = 0; !is_placed() && index_.has_assembly && number < index_.entries.size(); ++number) {
    if (from_[GlobalId(number)].name == name) origin = GlobalId(number);
  }
  if (!is_placed()) return find_library_function(name);
  const u32 place = index_[origin].place;
  if (from_[origin].kind == GlobalKind::ThreadLocal) return Target{session_.placement.thread_locals[place], 0};
  const u64 address = session_.placement.addresses[place];
  if (address == 0 && origin.index < kRuntimeFunctionCount) return {};
  const std::optional<u32> function = session_.function_of(index_, origin);
  const u64 optimized = function ? session_.functions[*function].optimized_code.load() : 0;
  return Target{address, optimized ? optimized : address};
}

std::optional<ObjectSymbols::Target> Batch::find_library_function(std::string_view name) const {
  const std::size_t number = std::ranges::find(kLibraryFunctions, name) - kLibraryFunctions;
  if (number == std::size(kLibraryFunctions)) return {};
  const u64 address = session_.placement.addresses[session_.layout.first_library_place + number];
  return address ? std::optional(Target{address, address}) : std::nullopt;
}

void Batch::define(std::string_view name, u64 address) {
  if (const auto found = by_name_.find(name); found != by_name_.end()) globals_[found->second.index].code = address;
}

}  // namespace quern::run::jit
