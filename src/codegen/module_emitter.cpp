#include "codegen/module_emitter.h"

#include "base/format.h"
#include "codegen/dwarf_writer.h"
#include "mc/text.h"

namespace quern::codegen {
namespace {

using ir::Global;
using ir::GlobalId;
using ir::GlobalKind;
using ir::Linkage;

constexpr u64 kRetainFlag = u64{1} << 21;  // SHF_GNU_RETAIN
constexpr u32 kOptimizedFunctionAlignment = 16;
// Shorter runs of zeros stay among the bytes around them.
constexpr std::size_t kMinZeroRun = 64;

enum class SectionKind : u8 {
  Text,
  ColdText,
  Data,
  Zeros,
  ReadOnly,
  Relocated,
  ThreadData,
  ThreadZeros,
  Strings1,
  Strings2,
  Strings4
};

constexpr u64 kWritable = SHF_ALLOC | SHF_WRITE;
constexpr u64 kMergedStrings = SHF_ALLOC | SHF_MERGE | SHF_STRINGS;

constexpr mc::SectionSpec kSections[] = {
    {".text", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR},
    {".text.unlikely", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR},
    {".data", SHT_PROGBITS, kWritable},
    {".bss", SHT_NOBITS, kWritable},
    {".rodata", SHT_PROGBITS, SHF_ALLOC},
    {".data.rel.ro", SHT_PROGBITS, kWritable},
    {".tdata", SHT_PROGBITS, kWritable | SHF_TLS},
    {".tbss", SHT_NOBITS, kWritable | SHF_TLS},
    {".rodata.str1.1", SHT_PROGBITS, kMergedStrings, 1},
    {".rodata.str2.2", SHT_PROGBITS, kMergedStrings, 2},
    {".rodata.str4.4", SHT_PROGBITS, kMergedStrings, 4},
};

mc::SymbolId symbol_of(GlobalId id) { return mc::SymbolId(id.index); }

bool is_zero(const ir::Data& data) {
  return data.references.empty() &&
         std::all_of(data.bytes.begin(), data.bytes.end(), [](u8 byte) { return byte == 0; });
}

std::string version_directive(const Global& global) {
  std::string text = ".symver ";
  mc::append_name(text, global.name);
  mc::append_name(text += ", ", global.version);
  return text;
}

// Some names give a section its type.
u32 section_type(std::string_view name, bool holds_zeros) {
  const auto is = [name](std::string_view stem) {
    return name.starts_with(stem) && (name.size() == stem.size() || name[stem.size()] == '.');
  };
  if (is(".bss") || is(".tbss") || is(".noinit")) return holds_zeros ? SHT_NOBITS : SHT_PROGBITS;
  if (is(".init_array")) return SHT_INIT_ARRAY;
  if (is(".fini_array")) return SHT_FINI_ARRAY;
  if (is(".preinit_array")) return SHT_PREINIT_ARRAY;
  return is(".note") ? SHT_NOTE : SHT_PROGBITS;
}

class ModuleEmitter {
 public:
  ModuleEmitter(const ir::Module& module, const Options& options, std::span<bool> is_referenced, mc::Module& out)
      : module_(module), options_(options), is_referenced_(is_referenced), out_(out) {}

  void run(std::span<const Definition* const> definitions);

 private:
  // What all that lies in a section with a user's name needs.
  struct NamedSection {
    std::string_view name;
    u64 flags;
    bool holds_zeros;
  };

  mc::SymbolId refer_to(GlobalId id) {
    is_referenced_[id.index] = true;
    return symbol_of(id);
  }
  SectionKind kind_of(const Definition& definition) const;
  void collect_named_sections(std::span<const Definition* const> definitions);
  mc::SymbolId group_of(GlobalId id);
  mc::SectionId section_of(const Definition& definition);
  void switch_to(mc::SectionId section);
  void emit_bytes(const ir::Data& data, u64 begin, u64 end);
  void emit_definition(const Definition& definition);
  void emit_initializers();
  void emit_protection_note();
  void set_attributes(GlobalId id, bool is_defined);
  void emit_symbols();

  const ir::Module& module_;
  const Options& options_;
  std::span<bool> is_referenced_;
  mc::Module& out_;
  mc::SectionId current_ = mc::Module::kText;
  std::array<mc::SectionId, std::size(kSections)> plain_sections_;
  std::vector<NamedSection> named_sections_;  // sorted
  FlatVector<bool> is_emitted_;
  std::string name_;
};

SectionKind ModuleEmitter::kind_of(const Definition& definition) const {
  using enum SectionKind;
  const Global& global = module_[definition.global];
  const ir::Data& data = definition.data;
  // A function may also be given as bytes.
  if (global.kind == GlobalKind::Function) return options_.optimize && global.has(ir::kAttrCold) ? ColdText : Text;
  if (global.kind == GlobalKind::ThreadLocal) return is_zero(data) ? ThreadZeros : ThreadData;
  if (!global.has(ir::kAttrConstant))
    return is_zero(data) && (options_.zero_data_in_bss || data.bytes.empty()) ? Zeros : Data;
  if (global.string_char_size != 0 && global.alignment <= global.string_char_size &&
      global.linkage == Linkage::Private) {
    return global.string_char_size == 1 ? Strings1 : global.string_char_size == 2 ? Strings2 : Strings4;
  }
  const bool is_relocated = module_.relocation_model != ir::RelocationModel::Static &&
                            std::any_of(data.references.begin(), data.references.end(),
                                        [](const ir::DataReference& reference) { return !reference.minus; });
  return is_relocated ? Relocated : ReadOnly;
}

void ModuleEmitter::collect_named_sections(std::span<const Definition* const> definitions) {
  std::vector<NamedSection> all;
  for (const Definition* definition : definitions) {
    if (!definition->global || module_[definition->global].section.empty()) continue;
    const Global& global = module_[definition->global];
    const u64 flags = kSections[static_cast<u8>(kind_of(*definition))].flags & ~u64{SHF_MERGE | SHF_STRINGS};
    all.push_back({global.section, flags | (global.has(ir::kAttrRetain) ? kRetainFlag : 0),
                   !definition->code && is_zero(definition->data)});
  }
  std::sort(all.begin(), all.end(), [](const NamedSection& a, const NamedSection& b) { return a.name < b.name; });
  for (const NamedSection& section : all) {
    if (named_sections_.empty() || named_sections_.back().name != section.name) named_sections_.push_back(section);
    named_sections_.back().flags |= section.flags;
    named_sections_.back().holds_zeros &= section.holds_zeros;
  }
}

mc::SymbolId ModuleEmitter::group_of(GlobalId id) {
  const Global& global = module_[id];
  if (global.group) return symbol_of(global.group);
  return global.linkage == Linkage::LinkOnce ? symbol_of(id) : mc::SymbolId();
}

mc::SectionId ModuleEmitter::section_of(const Definition& definition) {
  const Global& global = module_[definition.global];
  const mc::SymbolId group = group_of(definition.global);
  if (!global.section.empty()) {
    const NamedSection& section =
        *std::partition_point(named_sections_.begin(), named_sections_.end(),
                              [&](const NamedSection& other) { return other.name < global.section; });
    return out_.section({section.name, section_type(section.name, section.holds_zeros), section.flags, 0, group});
  }
  const SectionKind kind = kind_of(definition);
  mc::SectionSpec spec = kSections[static_cast<u8>(kind)];
  const bool is_separate = definition.code ? options_.function_sections : options_.data_sections;
  if (spec.entry_size != 0 || !(is_separate || group || global.has(ir::kAttrRetain))) {
    mc::SectionId& section = plain_sections_[static_cast<u8>(kind)];
    if (!section) section = out_.section(spec);
    return section;
  }
  spec.name = name_.assign(spec.name).append(".").append(global.name);
  spec.comdat = group;
  if (global.has(ir::kAttrRetain)) spec.flags |= kRetainFlag;
  return out_.section(spec);
}

void ModuleEmitter::switch_to(mc::SectionId section) {
  if (std::exchange(current_, section) != section) out_.switch_to(section);
}

void ModuleEmitter::emit_bytes(const ir::Data& data, u64 begin, u64 end) {
  const u64 stored_end = std::clamp<u64>(data.bytes.size(), begin, end);
  std::span<const u8> bytes =
      stored_end > begin ? data.bytes.subspan(begin, stored_end - begin) : std::span<const u8>();
  std::size_t length = bytes.size();
  while (length > 0 && bytes[length - 1] == 0) --length;
  if (length == 0 || bytes.size() - length >= kMinZeroRun) bytes = bytes.first(length);
  if (!bytes.empty()) out_.bytes(bytes);
  if (begin + bytes.size() < end) out_.zeros(end - begin - bytes.size());
}

void ModuleEmitter::emit_definition(const Definition& definition) {
  if (!definition.global) return out_.assemble(definition.assembly, definition.source);
  const Global& global = module_[definition.global];
  if (global.linkage == Linkage::InlineOnly) return;
  if (global.linkage == Linkage::Common && global.kind == GlobalKind::Variable && is_zero(definition.data)) return;
  is_emitted_[definition.global.index] = true;
  switch_to(section_of(definition));
  if (definition.code) {
    const bool is_hot = options_.optimize && !options_.optimize_size && !global.has(ir::kAttrCold);
    const u32 usual = options_.function_alignment != 0 ? options_.function_alignment
                      : is_hot                         ? kOptimizedFunctionAlignment
                                                       : 1;
    if (std::max(usual, global.alignment) > 1) out_.align(std::max(usual, global.alignment));
    return out_.append(*definition.code);
  }
  if (global.alignment > 1) out_.align(global.alignment);
  out_.define(symbol_of(definition.global));
  const u64 size = std::max<u64>(global.size, definition.data.bytes.size());
  u64 done = 0;
  for (const ir::DataReference& reference : definition.data.references) {
    emit_bytes(definition.data, done, reference.offset);
    if (reference.minus) {
      out_.difference(refer_to(reference.target), refer_to(reference.minus), reference.addend, reference.size);
    } else {
      out_.address(refer_to(reference.target), reference.addend, reference.size);
    }
    done = reference.offset + reference.size;
  }
  emit_bytes(definition.data, done, std::max(done, size));
  if (global.linkage != Linkage::Private) out_.set_size(symbol_of(definition.global), std::max(done, size));
}

void ModuleEmitter::emit_initializers() {
  for (const ir::Initializer& initializer : module_.initializers) {
    name_ = initializer.at_exit ? ".fini_array" : ".init_array";
    if (initializer.priority != ir::Initializer::kDefaultPriority) append_format(name_, ".{:05}", initializer.priority);
    switch_to(out_.section({name_, section_type(name_, false), kWritable}));
    out_.align(8);
    out_.address(refer_to(initializer.function));
  }
}

// The note by which the linker and the loader learn that all code is ready for the processor's checks of branches and
// returns.
void ModuleEmitter::emit_protection_note() {
  constexpr u32 kGnuOwner = 'G' | 'N' << 8 | 'U' << 16;
  constexpr u32 kPropertyNote = 5;  // NT_GNU_PROPERTY_TYPE_0
  const u32 property =
      module_.arch == Arch::AArch64 ? GNU_PROPERTY_AARCH64_FEATURE_1_AND : GNU_PROPERTY_X86_FEATURE_1_AND;
  const u32 features = (options_.protect_branches ? 1 : 0) | (options_.protect_returns ? 2 : 0);
  if (features == 0) return;
  switch_to(out_.section({".note.gnu.property", SHT_NOTE, SHF_ALLOC}));
  out_.align(8);
  for (const u32 word : {4u, 16u, kPropertyNote, kGnuOwner, property, 4u, features, 0u}) out_.integer(word, 4);
}

void ModuleEmitter::set_attributes(GlobalId id, bool is_defined) {
  const Global& global = module_[id];
  mc::SymbolAttributes attributes{mc::Binding::Global, mc::SymbolType::None,
                                  static_cast<mc::Visibility>(global.visibility)};
  if (global.linkage == Linkage::Weak || (global.linkage == Linkage::LinkOnce && is_defined)) {
    attributes.binding = global.has(ir::kAttrUnique) ? mc::Binding::Unique : mc::Binding::Weak;
  }
  if (global.kind == GlobalKind::ThreadLocal) {
    attributes.type = mc::SymbolType::ThreadLocal;
  } else if (is_defined) {
    attributes.type = global.has(ir::kAttrIfunc)            ? mc::SymbolType::IndirectFunction
                      : global.kind == GlobalKind::Function ? mc::SymbolType::Function
                                                            : mc::SymbolType::Object;
  }
  if (global.is_local()) {
    // One that is not defined here is left to inline assembly, or to the linker to complain of.
    if (!is_defined || (global.linkage == Linkage::Private && global.kind != GlobalKind::ThreadLocal)) return;
    attributes.binding = mc::Binding::Local;
    attributes.visibility = mc::Visibility::Default;
  }
  const bool is_plain = attributes.binding == mc::Binding::Global && attributes.type == mc::SymbolType::None &&
                        attributes.visibility == mc::Visibility::Default;
  if (!is_plain) out_.set_attributes(symbol_of(id), attributes);
}

// Definitions come last, since their word counts when two globals have one name.
void ModuleEmitter::emit_symbols() {
  for (u32 index = 0; index < module_.global_count(); ++index) {
    const GlobalId id(index);
    const Global& global = module_[id];
    if (is_emitted_[index]) continue;
    if (global.has(ir::kAttrWeakRef) && global.alias_of) {
      if (is_referenced_[index]) out_.define_weak_reference(symbol_of(id), symbol_of(global.alias_of));
    } else if (global.alias_of) {
      out_.define_alias(symbol_of(id), refer_to(global.alias_of));
      is_emitted_[index] = true;
    } else if (global.linkage == Linkage::Common) {
      out_.define_common(symbol_of(id), global.size, global.alignment);
      is_emitted_[index] = true;
    } else if (is_referenced_[index]) {
      set_attributes(id, false);
    }
  }
  for (u32 index = 0; index < module_.global_count(); ++index) {
    const Global& global = module_[GlobalId(index)];
    if (is_emitted_[index]) set_attributes(GlobalId(index), true);
    if (!global.version.empty()) out_.assemble(version_directive(global), 0);
  }
}

void ModuleEmitter::run(std::span<const Definition* const> definitions) {
  is_emitted_.assign(module_.global_count(), false);
  if (!options_.file_name.empty()) out_.set_file_name(options_.file_name);
  if (module_.debug) add_source_files(*module_.debug, out_);
  collect_named_sections(definitions);
  for (const Definition* definition : definitions) {
    if (!definition->global) switch_to(mc::Module::kText);
    emit_definition(*definition);
  }
  emit_initializers();
  emit_protection_note();
  emit_symbols();
  if (module_.debug) write_dwarf(*module_.debug, definitions, is_emitted_, out_);
}

}  // namespace

void emit_module(const ir::Module& module, const Options& options, std::span<const Definition* const> definitions,
                 std::span<bool> is_referenced, mc::Module& out) {
  ModuleEmitter(module, options, is_referenced, out).run(definitions);
}

}  // namespace quern::codegen
