// The module of -c: the compiler's calls go straight into an Assembly. Only inline assembly is parsed.
#include "mc/module_base.h"
#include "mc/parser/parser.h"

namespace quern::mc {
namespace {

class ObjectModule final : public ModuleBase {
 public:
  explicit ObjectModule(const OutputOptions& options) : ModuleBase(options), assembly_(object_, options.arch) {
    add_standard_sections();
  }

  void set_file_name(std::string_view name) override { assembly_.add_file_symbol(name); }
  void add_source_file(u32 number, std::string_view directory, std::string_view name) override {
    assembly_.set_source_file(number, directory, name);
  }

  void set_attributes(SymbolId id, SymbolAttributes attributes) override {
    // Like the directives, this only adds to what inline assembly may have said.
    Symbol& symbol = assembly_.symbol(own(id));
    symbol.is_declared_local = attributes.binding == Binding::Local;
    if (attributes.binding != Binding::Local && symbol.binding != Binding::Weak) symbol.binding = attributes.binding;
    if (attributes.type != SymbolType::None) symbol.type = attributes.type;
    if (attributes.visibility != Visibility::Default) symbol.visibility = attributes.visibility;
  }
  void define(SymbolId symbol) override { assembly_.define(own(symbol)); }
  void set_size(SymbolId symbol, u64 size) override { assembly_.symbol(own(symbol)).size = size; }
  void define_common(SymbolId symbol, u64 size, u64 alignment) override {
    assembly_.define_common(own(symbol), size, alignment);
  }
  void define_alias(SymbolId symbol, SymbolId target, i64 offset) override {
    const SymbolId alias = own(symbol);
    assembly_.equate(alias, {offset, own(target)});
  }
  void define_weak_reference(SymbolId symbol, SymbolId target) override {
    define_alias(symbol, target, 0);
    assembly_.symbol(own(symbol)).is_weak_reference = true;
  }

  void align(u64 alignment) override { assembly_.align(alignment); }
  void bytes(std::span<const u8> bytes) override {
    if (assembly_.has_room(bytes.size())) assembly_.bytes().append(bytes);
  }
  void zeros(u64 count) override { assembly_.add_fill({static_cast<i64>(count)}, 0, 1); }
  void integer(u64 value, u32 size) override { put_integer(assembly_.bytes(), value, size); }
  void address(SymbolId symbol, i64 addend, u32 size, Modifier modifier) override {
    assembly_.add_data({.constant = addend, .symbol = own(symbol), .modifier = modifier}, size);
  }
  void difference(SymbolId left, SymbolId right, i64 addend, u32 size) override {
    assembly_.add_data({addend, own(left), own(right)}, size);
  }

  void assemble(std::string_view text, u32 origin) override {
    add_text(text, origin);
    enter(current());
  }

  std::span<const AssemblyMessage> messages() const override { return assembly_.messages(); }
  std::string_view text() const override { return {}; }
  const object::Object& object() const override { return object_; }

 private:
  // The assembly's symbol for one of the producer's. A name is hashed only the first time.
  SymbolId own(SymbolId id) {
    if (id.index >= symbols_.size()) symbols_.resize(id.index + 1);
    if (!symbols_[id.index]) symbols_[id.index] = assembly_.intern(name_of(id), false);
    return symbols_[id.index];
  }

  void add_section(const SectionSpec& spec) override {
    const auto [id, is_new] = assembly_.find_or_add_section({spec.name, spec.comdat ? own(spec.comdat) : SymbolId()});
    sections_.push_back(id);
    if (!is_new) return;
    object::Section& out = assembly_.section(id).out;
    if (spec.type != SHT_PROGBITS || out.type == SHT_NOBITS) out.type = spec.type;
    out.flags = spec.flags & ~u64{SHF_GROUP};
    if (spec.entry_size != 0) out.entry_size = spec.entry_size;
  }

  void enter(SectionId section) override { assembly_.switch_to(sections_[section.index]); }

  void add_text(std::string_view text, u32 origin) override {
    if (!parser_) parser_ = std::make_unique<Parser>(assembly_, options_.syntax);
    parser_->parse(assembly_.arena().copy_string(text), {}, origin);
    assembly_.location = 0;
  }

  void end_function(SymbolId id) override {
    const SymbolId symbol = own(id);
    enter(current());
    assembly_.set_size(symbol, {0, assembly_.make_label(), symbol});
  }

  void add_encoded(const FunctionCode& function) override {
    SymbolId starts[FunctionCode::kPartCount];
    SectionId homes[FunctionCode::kPartCount];
    for (const auto index : {FunctionCode::kCode, FunctionCode::kConstants, FunctionCode::kExceptionTable}) {
      if (index != FunctionCode::kCode && function.parts[index].empty()) continue;
      homes[index] = section_for(index);
      enter(homes[index]);
      align(function.parts[index].alignment);
      if (index == FunctionCode::kCode && assembly_.machine.has_mapping_symbols) assembly_.note_code();
      starts[index] = assembly_.make_label();
    }
    for (const auto index : {FunctionCode::kExceptionTable, FunctionCode::kConstants, FunctionCode::kCode}) {
      if (!homes[index]) continue;
      enter(homes[index]);
      add_part(function.parts[index], starts);
    }
    describe_code(function, assembly_.symbol(starts[FunctionCode::kCode]).position,
                  starts[FunctionCode::kExceptionTable]);
  }

  void add_part(const FunctionCode::Part& part, std::span<const SymbolId> starts) {
    using Relocation = FunctionCode::Relocation;
    const Position start = assembly_.current().here();
    bytes(part.bytes);
    for (const Relocation& relocation : part.relocations) {
      const SymbolId symbol = relocation.base == Relocation::kSymbol ? own(relocation.symbol)
                              : relocation.base == Relocation::kTypeSlot
                                  ? assembly_.intern(type_slot_name(relocation.symbol), true)
                                  : starts[relocation.base];
      assembly_.add_fixup({start.offset + relocation.offset, start.fragment}, relocation.type,
                          {relocation.addend, symbol});
    }
  }

  void describe_code(const FunctionCode& function, Position start, SymbolId exception_table) {
    const auto at = [start](u32 offset) { return Position{start.offset + offset, start.fragment}; };
    Section& section = assembly_.current();
    assembly_.define_at(own(function.symbol), start);
    set_size(function.symbol, function.parts[FunctionCode::kCode].bytes.size());
    for (const FunctionCode::Definition& definition : function.definitions)
      assembly_.define_at(own(definition.symbol), at(definition.offset));
    for (const FunctionCode::Line& line : function.lines) section.lines.push_back({at(line.offset), line.row});
    if (!function.has_unwind_info) return;
    Frame& frame = section.frames.push_back({.start = start,
                                             .end = section.here(),
                                             .encoded = assembly_.arena().copy(function.cfi),
                                             .return_column = assembly_.machine.return_address_column});
    if (!function.personality) return;
    frame.personality = assembly_.intern(personality_slot_name(name_of(function.personality)), true);
    frame.personality_encoding = pointer_encoding::kNearIndirect;
    frame.exception_table = exception_table;
    frame.exception_table_encoding = pointer_encoding::kNear;
  }

  bool complete() override {
    if (parser_) parser_->finish();
    assembly_.find_or_add_section({".note.GNU-stack"});
    return assembly_.finish();
  }

  object::Object object_;
  Assembly assembly_;
  std::unique_ptr<Parser> parser_;
  FlatVector<SymbolId> symbols_;
  FlatVector<SectionId> sections_;
};

}  // namespace

std::unique_ptr<Module> make_object_module(const OutputOptions& options) {
  return std::make_unique<ObjectModule>(options);
}

}  // namespace quern::mc
