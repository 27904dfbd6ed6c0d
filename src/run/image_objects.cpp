#include "run/image_objects.h"

#include <unistd.h>

#include "base/arch.h"
#include "base/format.h"
#include "base/thread_pool.h"
#include "codegen/code_generator.h"
#include "ir/builder.h"
#include "object/elf_writer.h"
#include "run/bridge.h"
#include "run/image_file.h"
#include "run/machine.h"

namespace quern::run {
namespace {

using namespace ir;

constexpr u32 kStubAlignment = 4;
constexpr u32 kWord = sizeof(void*);

// A module on its way to an object.
class ObjectMaker {
 public:
  ObjectMaker(RelocationModel model, const codegen::Options& options, ThreadPool& threads, Diagnostics& diagnostics)
      : module(model, kHostArch),
        options_(options),
        diagnostics_(diagnostics),
        generator_(codegen::make_code_generator(module, options_, threads, diagnostics)) {}

  Sink& sink() { return *generator_; }

  // Gives the module the globals of `source`, each under its own id and after adjust(global).
  template <class Adjust>
  void copy_globals(const Module& source, const Adjust& adjust) {
    for (u32 index = 0; index < source.global_count(); ++index) {
      const GlobalId id(index);
      Global global = source[id];
      adjust(global);
      if (index >= kRuntimeFunctionCount) {
        module.add_global(global);
      } else {
        global.local_since = module[id].local_since;
        module[id] = global;
      }
    }
    module.initializers = source.initializers;
  }

  GlobalId add_table(std::string_view section, u64 size, u32 alignment = kWord) {
    return module.add_global({.linkage = Linkage::Private,
                              .attributes = kAttrRetain,
                              .alignment = alignment,
                              .size = size,
                              .section = section});
  }

  void define_table(std::string_view section, std::span<const GlobalId> targets) {
    if (targets.empty()) return;
    FlatVector<DataReference> references;
    for (const GlobalId target : targets) references.push_back({u64{references.size()} * kWord, target});
    sink().define_variable(add_table(section, targets.size() * kWord), {.references = references});
  }

  // `first` is the sink that the definitions went to.
  std::string finish(Sink& first) {
    first.finish();
    return diagnostics_.has_errors() ? std::string() : object::ElfImage(generator_->output().object()).to_string();
  }

  Module module;

 private:
  const codegen::Options options_;
  Diagnostics& diagnostics_;
  const std::unique_ptr<codegen::CodeGenerator> generator_;
};

// Much thread-local data makes the image a shared library, and any code fits into that if it is compiled for one.
RelocationModel model_for_any_image(const Module& module) {
  return module.relocation_model == RelocationModel::Static ? RelocationModel::Static : RelocationModel::Pic;
}

codegen::Options without_optimization(codegen::Options options) {
  options.optimize = options.optimize_size = false;
  return options;
}

class Outline {
 public:
  Outline(ImageLayout& layout, u32 unit, u32 variable_padding, Diagnostics& diagnostics)
      : layout_(layout),
        unit_(unit),
        index_(*layout.modules[unit]),
        variable_padding_(variable_padding),
        maker_(model_for_any_image(index_.module), without_optimization(index_.kept.codegen), threads_, diagnostics),
        bridge_(index_.module, module_) {}

  std::string make(EarlyCompiler* early_compiler) {
    maker_.copy_globals(index_.module, simplify_linkage);
    const u32 first_function = layout_.functions.size();
    for (const ModuleStore::Definition& definition : index_.kept.store->definitions()) {
      if (!definition.function || !index_.has_stub(definition.function->global)) continue;
      index_[definition.function->global].function = layout_.functions.size();
      layout_.functions.push_back({unit_, definition.function->global});
    }
    slots_.assign(layout_.functions.size() - first_function, reinterpret_cast<u64>(&quern_first_call));
    // The program shares the slots with the compiler, so they have their pages to themselves.
    slot_table_ = maker_.add_table(kSlotSection, slots_.size() * kWord, first_function == 0 ? getpagesize() : kWord);

    for (const ModuleStore::Definition& definition : index_.kept.store->definitions()) {
      if (definition.function) {
        const u32 function = index_[definition.function->global].function;
        if (function != ModuleIndex::kNone) define_function(function, function - first_function, early_compiler);
      } else if (!definition.variable) {
        sink_.add_assembly(definition.assembly, definition.source);
      } else if (index_.module[definition.variable].linkage != Linkage::InlineOnly) {
        define_variable(definition.variable, bridge_.carry(definition.data, index_));
      }
    }
    const std::span<const u8> slot_bytes(reinterpret_cast<const u8*>(slots_.data()), slots_.size() * kWord);
    if (!slots_.empty()) sink_.define_variable(slot_table_, {slot_bytes, early_slots_});
    define_tables();
    return maker_.finish(sink_);
  }

 private:
  // Stubs are too small to be worth a COMDAT group each, and the tables may then refer to every definition.
  static void simplify_linkage(Global& global) {
    global.group = {};
    global.attributes &= ~kAttrUnique;
    if (global.linkage == Linkage::LinkOnce && (global.is_defined || global.alias_of)) global.linkage = Linkage::Weak;
    if (global.linkage != Linkage::InlineOnly) return;
    global.linkage = Linkage::External;
    global.is_defined = false;
  }

  void define_function(u32 function, u32 slot, EarlyCompiler* early_compiler) {
    const GlobalId id = layout_.functions[function].id;
    Global& global = module_[id];
    global.size = kMachine.stub.size();
    global.alignment = std::max({global.alignment, kStubAlignment, index_.kept.codegen.function_alignment});
    const DataReference field{kMachine.stub_field, slot_table_, id, i64{slot} * kWord - kMachine.stub_origin, 4};
    sink_.define_variable(id, {kMachine.stub, {&field, 1}});

    if (!early_compiler || !early_compiler->make_early_body(function, body_)) return;
    const GlobalId code = module_.add_global({.name = module_.arena.copy_string(format("{}.first", global.name)),
                                              .kind = GlobalKind::Function,
                                              .linkage = Linkage::Internal,
                                              .attributes = global.attributes});
    bridge_.carry(body_, code, index_, sink_);
    sink_.end_function(sink_.begin_function() = std::move(body_));
    early_slots_.push_back({u64{slot} * kWord, code});
  }

  void define_variable(GlobalId id, const Data& data) {
    Global& global = module_[id];
    if (variable_padding_ != 0 && global.kind == GlobalKind::Variable && global.section.empty() &&
        global.linkage != Linkage::Common) {
      const bool is_zero = data.references.empty() && std::ranges::all_of(data.bytes, std::logical_not());
      const bool is_constant = global.has(kAttrConstant);
      global.section = !is_constant              ? (is_zero ? ".bss.padded" : ".data.padded")
                       : data.references.empty() ? ".rodata.padded"
                                                 : ".data.rel.ro.padded";
      global.string_char_size = 0;
      global.size = std::max<u64>(global.size, data.bytes.size()) + variable_padding_;
      const GlobalId before = module_.add_global({.linkage = Linkage::Private,
                                                  .attributes = global.attributes & kAttrConstant,
                                                  .size = variable_padding_,
                                                  .section = global.section});
      sink_.define_variable(before, {});
      index_[id].padding = add_address(before);
    }
    sink_.define_variable(id, data);
  }

  u32 add_address(GlobalId id) {
    addresses_.push_back(id);
    return layout_.address_count++;
  }

  u32 add_accessor(GlobalId variable) {
    const GlobalId id = module_.add_global({.kind = GlobalKind::Function, .linkage = Linkage::Private});
    Builder builder(module_);
    Function& function = sink_.begin_function();
    builder.begin(function, id, module_.intern_signature(AbiType::scalar(kPointer), {}));
    builder.return_value(builder.thread_address(variable));
    builder.end();
    sink_.end_function(function);
    accessors_.push_back(id);
    return layout_.accessor_count++;
  }

  void define_tables() {
    for (u32 number = 0; number < index_.entries.size(); ++number) {
      const GlobalId id(number);
      const GlobalKind kind = module_[id].kind;
      if (!index_[id].is_needed || kind == GlobalKind::Label) continue;
      index_[id].place = kind == GlobalKind::ThreadLocal ? add_accessor(id) : add_address(id);
    }
    maker_.define_table(kAddressSection, addresses_);
    maker_.define_table(kAccessorSection, accessors_);
  }

  ImageLayout& layout_;
  const u32 unit_;
  ModuleIndex& index_;
  const u32 variable_padding_;
  ThreadPool threads_{1};
  ObjectMaker maker_;
  Module& module_ = maker_.module;
  Sink& sink_ = maker_.sink();
  Bridge bridge_;

  Function body_;
  GlobalId slot_table_;
  FlatVector<u64> slots_;
  FlatVector<DataReference> early_slots_;
  FlatVector<GlobalId> addresses_;
  FlatVector<GlobalId> accessors_;
};

}  // namespace

std::string make_outline(ImageLayout& layout, u32 unit, u32 variable_padding, EarlyCompiler* early_compiler,
                         Diagnostics& diagnostics) {
  return Outline(layout, unit, variable_padding, diagnostics).make(early_compiler);
}

std::string compile_whole(const pipeline::KeptModule& kept, const opt::Options& options, ThreadPool& threads,
                          Diagnostics& diagnostics) {
  const Module& source = kept.store->module();
  RelocationModel model = source.relocation_model;
  for (u32 index = 0; index < source.global_count(); ++index) {
    if (source[GlobalId(index)].kind == GlobalKind::ThreadLocal) model = model_for_any_image(source);
  }
  ObjectMaker maker(model, options.level == opt::Level::None ? without_optimization(kept.codegen) : kept.codegen,
                    threads, diagnostics);
  maker.copy_globals(source, [](Global&) {});
  maker.module.debug = source.debug;
  const std::unique_ptr<Sink> optimizer = opt::make_optimizer(maker.module, options, threads, maker.sink());
  Bridge bridge(source, maker.module);
  for (const ModuleStore::Definition& definition : kept.store->definitions()) {
    if (definition.function) {
      Function& function = optimizer->begin_function() = *definition.function;
      bridge.carry(function, function.global);
      optimizer->end_function(function);
    } else if (definition.variable) {
      optimizer->define_variable(definition.variable, definition.data);
    } else {
      optimizer->add_assembly(definition.assembly, definition.source);
    }
  }
  return maker.finish(*optimizer);
}

std::string make_closing_object(ImageLayout& layout, Diagnostics& diagnostics) {
  ThreadPool threads(1);
  ObjectMaker maker(RelocationModel::Pic, {}, threads, diagnostics);
  Module& module = maker.module;
  maker.define_table(kMainSection, std::array{module.add_global({.name = "main", .kind = GlobalKind::Function})});
  if (layout.functions.empty()) return maker.finish(maker.sink());

  const u64 used = layout.functions.size() * kWord;
  maker.sink().define_variable(maker.add_table(kSlotSection, align_up(used, getpagesize()) - used), {});
  const bool has_wide_numbers =
      std::ranges::any_of(layout.modules, [](const auto& index) { return index && index->has_wide_numbers; });
  SmallVector<GlobalId, kRuntimeFunctionCount> functions;
  for (u32 number = 0; number < kRuntimeFunctionCount; ++number) {
    if (!has_wide_numbers && is_for_wide_numbers(GlobalId(number))) continue;
    module[functions.push_back(GlobalId(number))].linkage = Linkage::Weak;
    for (std::optional<ModuleIndex>& index : layout.modules) {
      if (index && !index->entries[number].is_needed) index->entries[number].place = layout.address_count;
    }
    ++layout.address_count;
  }
  layout.first_library_place = layout.address_count;
  layout.address_count += std::size(kLibraryFunctions);
  for (const std::string_view name : kLibraryFunctions)
    functions.push_back(module.add_global({.name = name, .kind = GlobalKind::Function, .linkage = Linkage::Weak}));
  maker.define_table(kAddressSection, functions);
  return maker.finish(maker.sink());
}

}  // namespace quern::run
