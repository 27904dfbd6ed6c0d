// Everything known about one object before it is laid out: its sections' bytes and fragments, its symbols, the fields
// that wait for their values, and the records for unwinding and line numbers. The parser and the compiler's module both
// fill it. Its symbol ids are its own, not the producer's.
#pragma once

#include "base/format.h"
#include "base/stack.h"
#include "mc/cfi.h"
#include "mc/function_buffer.h"
#include "mc/module.h"
#include "mc/name_map.h"
#include "mc/source_map.h"
#include "mc/value.h"

namespace quern::mc {

inline constexpr u64 kMaxZeroSectionSize = u64{1} << 47;
inline constexpr u64 kMaxAlignment = u64{1} << 30;

struct Symbol {
  enum class State : u8 {
    Undefined,
    Label,     // at `position` + `value` in `section`
    Equated,   // to the formula numbered `value`
    Common,    // aligned to `value`
    Register,  // another name for the register that `value` encodes
  };

  std::string_view name;
  i64 value = 0;
  u64 size = 0;
  SectionId section;
  Position position;
  object::SymbolId output;
  State state = State::Undefined;
  Binding binding = Binding::Local;
  SymbolType type = SymbolType::None;
  Visibility visibility = Visibility::Default;
  bool is_internal = false;  // made by the assembler, or replaced by a new definition: it has no name in the object
  bool is_declared_local = false;
  bool is_weak_reference = false;
  bool is_used = false;  // by a relocation
  bool is_used_weakly = false;
};

// A field whose value is not known yet.
struct Fixup {
  i64 addend;
  Position position;
  SymbolId symbol;
  SymbolId subtracted;
  Location location;
  u32 relocation;
};

struct Frame {
  Position start;
  Position end;
  // Either steps of the section's CFI program, or instructions that are encoded already.
  u32 first_step = 0;
  u32 last_step = 0;
  std::span<const u8> encoded = {};
  SymbolId personality = {};
  SymbolId exception_table = {};
  u8 personality_encoding = pointer_encoding::kOmit;
  u8 exception_table_encoding = pointer_encoding::kOmit;
  bool is_open = false;
  bool is_simple = false;  // without the usual initial instructions
  bool is_signal_frame = false;
  bool uses_b_key = false;  // to sign its return address, on AArch64
  u32 return_column;
  Location location = 0;
};

struct LineEntry {
  Position position;
  LineRow row;
  u32 discriminator = 0;
  SymbolId view = {};  // to be set to the number of earlier rows at this address
  bool resets_view = false;
  bool begins_epilogue = false;
  bool begins_block = false;
};

struct SourceFile {
  std::string_view directory;
  std::string_view name;
};

struct Section {
  enum class Contents : u8 { Unknown, Code, Data };

  object::Section out;  // its bytes are the fixed ones until the end
  SymbolId group;
  bool is_comdat = true;
  Contents contents = Contents::Unknown;  // as the last mapping symbol says
  SymbolId linked;
  SectionId parent;  // of a subsection
  i32 subsection = 0;
  FragmentList fragments;
  FlatVector<Fixup> fixups;
  FlatVector<Frame> frames;
  CfiProgram cfi;
  FlatVector<LineEntry> lines;
  SymbolId start;  // see Assembly::start_of

  Position here() const { return {out.bytes.size(), fragments.count()}; }
};

// What tells one section from another.
struct SectionKey {
  std::string_view name;
  SymbolId group = {};
  u32 unique = ~0u;
};

// What a fragment holds, beside what relaxation needs.
struct FragmentDetail {
  enum class Kind : u8 { Branch, Nops, Fill, Uleb, Sleb, Number };

  Value value;   // the target, the count, the address or the number
  u64 fill = 0;  // or, after layout, the number
  Location location = 0;
  Kind kind = Kind::Fill;
  u8 fill_size = 1;
};

// For what can be encoded only once labels have addresses.
class LayoutListener {
 public:
  virtual void laid_out() = 0;

 protected:
  ~LayoutListener() = default;
};

class Assembly {
 public:
  Assembly(object::Object& object, Arch arch);

  // Sections. A new one has the type and flags that are usual for its name.
  std::pair<SectionId, bool> find_or_add_section(const SectionKey& key);
  SectionId subsection(SectionId section, i32 number);
  Section& section(SectionId id) { return *sections_[id.index]; }
  Section& current() { return *current_; }
  SectionId current_id() const { return current_id_; }
  void switch_to(SectionId id) {
    current_id_ = id;
    current_ = &section(id);
  }

  // Announces text that is about to be parsed and outlives the object, so that its names need no copies.
  void expect_text(std::string_view text);

  // Symbols. A name that is not copied must outlive the object.
  SymbolId intern(std::string_view name, bool copy_name);
  SymbolId find_symbol(std::string_view name) const { return SymbolId(symbol_names_.find(name)); }
  Symbol& symbol(SymbolId id) { return symbols_[id.index]; }
  // `description` is for messages.
  SymbolId make_internal(std::string_view description = {});
  SymbolId make_label();
  SymbolId start_of(SectionId id);
  void define(SymbolId id) { define_at(id, current_->here()); }
  void define_at(SymbolId id, Position position);
  void equate(SymbolId id, const Value& value);
  // The symbol that this name means from now on, when it is set again. Earlier uses keep the old value.
  SymbolId renew(SymbolId id);
  void define_common(SymbolId id, u64 size, u64 alignment);
  void set_size(SymbolId id, const Value& size) { sizes_.push_back({id, location, size}); }
  void add_version(SymbolId id, std::string_view versioned_name, bool hides_original);

  // Expressions. What cannot be worked out yet becomes an internal symbol.
  Value apply(Operator op, const Value& left, const Value& right);
  SymbolId as_symbol(const Value& value);
  // Looks through equated symbols, and finds the distances that are known by now.
  Value evaluate(const Value& value);

  // These add to the current section.
  Bytes& bytes() { return current_->out.bytes; }
  // Reports an error if the section cannot grow by this much.
  bool has_room(u64 count);
  void add_fixup(Position position, u32 relocation, const Value& value) {
    current_->fixups.push_back({value.constant, position, value.symbol, value.subtracted, location, relocation});
  }
  void add_data(const Value& value, u32 size);
  void add_leb(const Value& value, bool is_signed);
  // `count` copies of the low `fill_size` bytes of `fill`.
  void add_fill(const Value& count, u64 fill, u32 fill_size);
  void add_origin(const Value& address, u8 fill);
  // Without a `fill`, code is padded with no-ops and data with zeros.
  void align(u64 alignment, u32 max_skip = ~0u, std::optional<u64> fill = {}, u32 fill_size = 1);
  void add_branch(Fragment branch, const Value& target);
  // For a processor with mapping symbols: instructions come next, or data has been added from `start` on.
  void note_code() {
    if (current_->contents != Section::Contents::Code) start_code();
  }
  void note_data(Position start);

  // Line numbers.
  void set_source_file(u32 number, std::string_view directory, std::string_view name);
  bool has_source_file(u32 number) const {
    return number < source_files_.size() && !source_files_[number].name.empty();
  }
  u32 source_file_count() const { return source_files_.size(); }
  void add_file_symbol(std::string_view name);
  void mark_stack(bool is_executable);

  // Messages are about `location` unless another is given.
  template <class... Args>
  void error(fmt::format_string<const Args&...> pattern, const Args&... args) {
    report(location, quern::format(pattern, args...), false);
  }
  void report(Location where, std::string text, bool is_warning);
  bool has_errors() const { return error_count_ != 0; }
  bool has_too_many_errors() const { return error_count_ >= kMaxMessages; }
  std::span<const AssemblyMessage> messages() const { return messages_; }

  // Lays everything out and fills the object. Returns false after an error.
  bool finish();

  Arena& arena() { return object_.names; }

  const Machine& machine;
  LayoutListener* layout_listener = nullptr;
  SourceMap sources;
  Location location = 0;  // of the statement being assembled
  std::span<const std::string> prefix_maps;
  bool keeps_temporary_symbols = false;
  bool has_eh_frame = true;
  bool has_debug_frame = false;

 private:
  friend class Layout;
  friend class ObjectBuilder;

  static constexpr u32 kMaxMessages = 100;

  struct Formula {
    Value left;
    Value right;
    Value result;  // valid in `epoch`
    u32 epoch = 0;
    Location location = 0;
    Operator op = Operator::Add;
    bool is_in_progress = false;
  };
  struct PendingSize {
    SymbolId symbol;
    Location location;
    Value size;
  };
  struct Version {
    SymbolId symbol;
    Location location;
    std::string_view name;
    bool hides_original;
  };

  SectionId add_section(std::string_view name);
  void start_code();
  void add_mapping_symbol(Section::Contents contents, Position position);
  bool claim_definition(SymbolId id);
  void add_fragment(Fragment fragment, FragmentDetail detail);
  void set_formula(SymbolId id, Operator op, const Value& left, const Value& right);
  Value evaluate_symbol(SymbolId id);
  std::optional<Value> combine(Operator op, const Value& left, const Value& right);
  std::optional<i64> distance(SymbolId from, SymbolId to) const;
  u64 address_of(const Symbol& label) const {
    return sections_[label.section.index]->fragments.address(label.position) + label.value;
  }

  object::Object& object_;
  std::string_view lasting_text_;
  std::vector<std::unique_ptr<Section>> sections_;
  Section* current_ = nullptr;
  SectionId current_id_;
  NameMap section_names_;
  FlatVector<Symbol> symbols_;
  NameMap symbol_names_;
  FlatVector<Formula> formulas_;
  FlatVector<FragmentDetail> details_;
  FlatVector<PendingSize> sizes_;
  FlatVector<Version> versions_;
  FlatVector<SourceFile> source_files_;
  u32 epoch_ = 1;  // changes whenever a formula's result may
  bool is_laid_out_ = false;
  std::vector<AssemblyMessage> messages_;
  u32 error_count_ = 0;
};

}  // namespace quern::mc
