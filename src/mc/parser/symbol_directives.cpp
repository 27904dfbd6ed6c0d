// The directives about symbols and sections.
#include "mc/parser/parser.h"
#include "mc/section_syntax.h"

namespace quern::mc {
namespace {

// The word of `@function`, `%function`, `"function"` or `function`.
std::string_view type_word(Scanner& scanner) {
  if (!scanner.accept('@')) scanner.accept('%');
  return scanner.peek() == '"' ? scanner.name() : scanner.word();
}

template <class Type, std::size_t Count>
std::optional<Type> find_type(const NamedType<Type> (&table)[Count], std::string_view name) {
  for (const NamedType<Type>& entry : table) {
    if (entry.name == name) return entry.type;
  }
  return std::nullopt;
}

}  // namespace

void Parser::binding(int number) {
  const auto binding = static_cast<Binding>(number);
  comma_list([&] {
    Symbol& symbol = assembly_.symbol(expressions_.symbol());
    symbol.is_declared_local = binding == Binding::Local;
    // Weak and unique are kinds of global.
    if (binding == Binding::Local || symbol.binding == Binding::Local ||
        (binding == Binding::Weak && symbol.binding != Binding::Unique)) {
      symbol.binding = binding;
    }
  });
}

void Parser::visibility(int visibility) {
  comma_list([&] { assembly_.symbol(expressions_.symbol()).visibility = static_cast<Visibility>(visibility); });
}

void Parser::type(int) {
  Symbol& symbol = assembly_.symbol(expressions_.symbol());
  scanner_.accept(',');
  const std::string_view word = type_word(scanner_);
  const bool is_unique = word == "gnu_unique_object";
  const std::optional<SymbolType> type = is_unique ? SymbolType::Object : find_type(kSymbolTypes, word);
  if (!type) throw SyntaxError{format("unknown symbol type '{}'", word), word.data()};
  if (symbol.type != SymbolType::IndirectFunction || *type != SymbolType::Function) symbol.type = *type;
  if (is_unique) symbol.binding = Binding::Unique;
}

void Parser::size(int) {
  const SymbolId symbol = expressions_.symbol();
  scanner_.expect(',');
  assembly_.set_size(symbol, expressions_.expression());
}

void Parser::set(int may_redefine) {
  const bool moves_location = scanner_.accept_word(".");
  const SymbolId symbol = moves_location ? SymbolId() : expressions_.symbol();
  scanner_.expect(',');
  moves_location ? origin(0) : assign(symbol, may_redefine);
}

void Parser::set_formula(int) {
  const SymbolId symbol = expressions_.symbol();
  scanner_.expect(',');
  assign_formula(symbol);
}

void Parser::common(int is_local) {
  const SymbolId symbol = expressions_.symbol();
  scanner_.expect(',');
  const u64 size = expressions_.constant_in(0, kMaxZeroSectionSize, "the size");
  u64 alignment = has_optional_argument() ? expressions_.constant_in(0, kMaxAlignment, "the alignment") : 0;
  if (alignment == 0 && is_local) alignment = std::clamp<u64>(std::bit_floor(size), 1, 8);
  if (alignment == 0)
    alignment = assembly_.symbol(symbol).is_declared_local ? 1 : std::min<u64>(std::bit_ceil(size), 16);
  if (!std::has_single_bit(alignment)) scanner_.fail("the alignment is not a power of two");
  assembly_.symbol(symbol).is_declared_local |= is_local != 0;
  assembly_.define_common(symbol, size, alignment);
}

void Parser::weak_reference(int) {
  const SymbolId alias = expressions_.symbol();
  scanner_.expect(',');
  assembly_.equate(alias, {.symbol = expressions_.symbol()});
  assembly_.symbol(alias).is_weak_reference = true;
}

void Parser::version(int) {
  const SymbolId symbol = expressions_.symbol();
  scanner_.expect(',');
  const std::string name(scanner_.loose_name());
  if (name.find('@') == std::string::npos) scanner_.fail("'{}' has no @ and version", name);
  const bool hides_original = scanner_.accept(',');
  if (hides_original && !scanner_.accept_word("remove")) scanner_.fail_expecting("'remove'");
  assembly_.add_version(symbol, name, hides_original);
}

void Parser::enter_section(SectionId section) {
  previous_section_ = assembly_.current_id();
  assembly_.switch_to(section);
}

void Parser::standard_section(int section) {
  enter_section(assembly_.subsection(SectionId(section), scanner_.at_end() ? 0 : subsection_number()));
}

void Parser::subsection(int) { enter_section(assembly_.subsection(assembly_.current_id(), subsection_number())); }

void Parser::previous_section(int) {
  if (!previous_section_) scanner_.fail("there is no previous section");
  enter_section(previous_section_);
}

void Parser::pop_section(int) {
  if (section_stack_.empty()) scanner_.fail(".popsection has no .pushsection");
  const SectionState state = section_stack_.pop_back();
  assembly_.switch_to(state.current);
  previous_section_ = state.previous;
}

struct Parser::SectionOptions {
  u64 flags = 0;
  u32 type = SHT_NULL;  // not stated
  u32 entry_size = 0;
  SymbolId linked;
  SymbolId group;
  bool is_comdat = false;
  u32 unique = SectionKey().unique;
};

// "flags" [, @type [, entry size] [, linked symbol] [, group [, comdat]] [, unique, number]]
Parser::SectionOptions Parser::read_section_options() {
  SectionOptions options;
  for (const char letter : scanner_.string()) {
    const auto* flag = std::find_if(std::begin(kSectionFlags), std::end(kSectionFlags),
                                    [=](const SectionFlag& known) { return known.letter == letter; });
    if (flag != std::end(kSectionFlags)) {
      options.flags |= flag->bit;
    } else if (letter == '?') {
      options.group = assembly_.current().group;
      options.is_comdat = assembly_.current().is_comdat;
    } else {
      scanner_.fail("unknown section flag '{}'", letter);
    }
  }
  if (scanner_.accept(',')) {
    if (!scanner_.accept('@')) scanner_.accept('%');
    if (is_digit(scanner_.peek())) {
      options.type = expressions_.constant_in(0, UINT32_MAX, "the section type");
    } else {
      const std::string_view word = type_word(scanner_);
      options.type = find_type(kSectionTypes, word).value_or(SHT_NULL);
      if (options.type == SHT_NULL) throw SyntaxError{format("unknown section type '{}'", word), word.data()};
    }
  }
  if (options.flags & SHF_MERGE) {
    scanner_.expect(',');
    options.entry_size = expressions_.constant_in(0, UINT32_MAX, "the entry size");
  }
  // Sections of one name are kept apart if they are retained or linked differently.
  constexpr u32 kRetained = 1u << 31, kLinked = kRetained + 1;
  if (options.flags & SHF_GNU_RETAIN) options.unique = kRetained;
  if (options.flags & SHF_LINK_ORDER) {
    scanner_.expect(',');
    if (!scanner_.accept('0')) options.linked = expressions_.symbol();
    if (options.linked) options.unique = kLinked + options.linked.index;
  }
  if (options.flags & SHF_GROUP) {
    scanner_.expect(',');
    options.group = assembly_.intern(scanner_.loose_name(), true);
    options.flags &= ~u64{SHF_GROUP};
  }
  while (scanner_.accept(',')) {
    if (options.group && scanner_.accept_word("comdat")) {
      options.is_comdat = true;
    } else if (scanner_.accept_word("unique") && scanner_.accept(',')) {
      options.unique = expressions_.constant_in(0, INT32_MAX, "the unique number");
    } else {
      scanner_.fail_expecting("'comdat' or 'unique'");
    }
  }
  return options;
}

void Parser::section(int pushes) {
  const std::string name(scanner_.loose_name());
  bool has_options = scanner_.accept(',');
  i32 number = 0;
  if (has_options && pushes && scanner_.peek() != '"') {
    number = subsection_number();
    has_options = scanner_.accept(',');
  }
  const SectionOptions options = has_options ? read_section_options() : SectionOptions();
  const auto [id, is_new] = assembly_.find_or_add_section({name, options.group, options.unique});
  Section& section = assembly_.section(id);
  if (is_new) {
    // Older compilers call the arrays of constructors plain data.
    if (options.type != SHT_NULL && (options.type != SHT_PROGBITS || section.out.entry_size == 0))
      section.out.type = options.type;
    if (options.entry_size != 0) section.out.entry_size = options.entry_size;
    section.linked = options.linked;
    section.is_comdat = options.is_comdat;
  }
  if (is_new || name == ".note.GNU-stack") {
    section.out.flags |= options.flags;
  } else if (options.flags & ~section.out.flags) {
    scanner_.fail("section '{}' was first declared with other flags", name);
  }
  if (pushes) section_stack_.push_back({assembly_.current_id(), previous_section_});
  enter_section(assembly_.subsection(id, number));
}

}  // namespace quern::mc
