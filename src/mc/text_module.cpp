// The module of -S: every call prints the directive that has the same effect.
#include "base/format.h"
#include "mc/module_base.h"
#include "mc/section_syntax.h"
#include "mc/text.h"
#include "mc/x86_64/machine.h"
#include "mc/x86_64/registers.h"

namespace quern::mc {
namespace {

class TextModule final : public ModuleBase {
 public:
  explicit TextModule(const OutputOptions& options) : ModuleBase(options) {
    add_standard_sections();
    if (options.syntax == Syntax::Intel) out_ += kIntel;
    out_ += "\t.text\n";
  }

  void set_file_name(std::string_view name) override {
    out_ += "\t.file\t";
    append_string(out_, name);
    out_ += '\n';
  }

  void add_source_file(u32 number, std::string_view directory, std::string_view name) override {
    append_format(out_, "\t.file {} ", number);
    if (!directory.empty()) {
      append_string(out_, directory);
      out_ += ' ';
    }
    append_string(out_, name);
    out_ += '\n';
  }

  void set_attributes(SymbolId symbol, SymbolAttributes attributes) override {
    constexpr std::string_view kVisibilities[] = {"", ".internal", ".hidden", ".protected"};
    if (symbol.index >= is_local_.size()) is_local_.resize(symbol.index + 1);
    is_local_[symbol.index] = attributes.binding == Binding::Local;
    if (attributes.binding != Binding::Local)
      line("\t{}\t{}\n", attributes.binding == Binding::Weak ? ".weak" : ".globl", spell(symbol));
    if (attributes.visibility != Visibility::Default) {
      line("\t{}\t{}\n", kVisibilities[static_cast<u32>(attributes.visibility)], spell(symbol));
    }
    if (attributes.binding == Binding::Unique) {
      line("\t.type\t{}, @gnu_unique_object\n", spell(symbol));
    } else if (attributes.type != SymbolType::None) {
      line("\t.type\t{}, @{}\n", spell(symbol), name_of_symbol_type(attributes.type));
    }
  }

  void define(SymbolId symbol) override { line("{}:\n", spell(symbol)); }
  void set_size(SymbolId symbol, u64 size) override { line("\t.size\t{}, {}\n", spell(symbol), size); }

  void define_common(SymbolId symbol, u64 size, u64 alignment) override {
    if (symbol.index < is_local_.size() && is_local_[symbol.index]) line("\t.local\t{}\n", spell(symbol));
    line("\t.comm\t{}, {}, {}\n", spell(symbol), size, alignment);
  }

  void define_alias(SymbolId symbol, SymbolId target, i64 offset) override {
    line("\t.set\t{}, {}{}\n", spell(symbol), spell(target), spell_addend(offset));
  }
  void define_weak_reference(SymbolId symbol, SymbolId target) override {
    line("\t.weakref\t{}, {}\n", spell(symbol), spell(target));
  }

  void align(u64 alignment) override {
    if (alignment > 1) line("\t.balign\t{}\n", alignment);
  }
  void bytes(std::span<const u8> bytes) override { append_data(out_, bytes); }
  void zeros(u64 count) override {
    if (count != 0) line("\t.zero\t{}\n", count);
  }
  void integer(u64 value, u32 size) override {
    if (!std::has_single_bit(size)) return bytes({reinterpret_cast<const u8*>(&value), size});
    const u32 unused = 64 - 8 * size;
    line("{}{}\n", integer_directive(size), static_cast<i64>(value << unused) >> unused);
  }
  void address(SymbolId symbol, i64 addend, u32 size, Modifier modifier) override {
    line("{}{}{}{}{}\n", integer_directive(size), spell(symbol), modifier == Modifier::None ? "" : "@",
         x86_64::name_of(modifier), spell_addend(addend));
  }
  void difference(SymbolId left, SymbolId right, i64 addend, u32 size) override {
    line("{}{}-{}{}\n", integer_directive(size), spell(left), spell(right), spell_addend(addend));
  }

  void assemble(std::string_view text, u32) override {
    out_.append(text).append("\n");
    enter(current());
  }

  std::span<const AssemblyMessage> messages() const override { return {}; }
  std::string_view text() const override { return out_; }
  const object::Object& object() const override { QUERN_UNREACHABLE("a text module has no object"); }

 private:
  static constexpr std::string_view kIntel = "\t.intel_syntax noprefix\n";

  std::string spell(SymbolId symbol) {
    needs_att_ |= options_.syntax == Syntax::Intel && x86_64::is_intel_keyword(name_of(symbol));
    std::string text;
    append_name(text, name_of(symbol));
    return text;
  }

  static std::string spell_addend(i64 addend) {
    std::string text;
    append_addend(text, addend);
    return text;
  }

  // A line that names a symbol called `rax` or `offset` cannot be in Intel syntax.
  template <class... Args>
  void line(fmt::format_string<const Args&...> pattern, const Args&... args) {
    if (needs_att_) out_ += "\t.att_syntax\n";
    append_format(out_, pattern, args...);
    if (std::exchange(needs_att_, false)) out_ += kIntel;
  }

  void add_section(const SectionSpec&) override {}

  void enter(SectionId section) override {
    const SectionSpec& spec = spec_of(section);
    if (section <= kBss) return line("\t{}\n", spec.name);
    std::string text;
    append_name(text, spec.name);
    text += ",\"";
    for (const SectionFlag& flag : kSectionFlags) {
      if ((spec.flags | (spec.comdat ? SHF_GROUP : 0)) & flag.bit) text += flag.letter;
    }
    append_format(text, "\",@{}", name_of_section_type(spec.type));
    if (spec.flags & SHF_MERGE) append_format(text, ",{}", spec.entry_size);
    if (spec.comdat) append_format(text, ",{},comdat", spell(spec.comdat));
    line("\t.section\t{}\n", text);
  }

  void add_text(std::string_view text, u32) override { out_ += text; }
  void end_function(SymbolId symbol) override { line("\t.size\t{0}, .-{0}\n", spell(symbol)); }
  void add_encoded(const FunctionCode&) override { QUERN_UNREACHABLE("a function for a text module must be text"); }

  bool complete() override {
    out_ += "\t.section\t.note.GNU-stack,\"\",@progbits\n";
    return true;
  }

  std::string out_;
  std::vector<bool> is_local_;
  bool needs_att_ = false;
};

}  // namespace

std::unique_ptr<Module> make_text_module(const OutputOptions& options) { return std::make_unique<TextModule>(options); }

}  // namespace quern::mc
