// A function that is inlined somewhere is written once without code, and each copy of it refers to that (DWARF 5,
// 3.3.8). Any other is written with its code, in its place.
#include "codegen/dwarf_writer.h"

#include "codegen/scope_tree.h"
#include "object/dwarf.h"

namespace quern::codegen {
namespace {

using namespace dwarf;
using debug::Attribute;
using debug::CodeMap;
using debug::EntryId;
using debug::Key;
using debug::Tag;
using Kind = Attribute::Kind;

constexpr u8 kInlined = 1;  // DW_INL_inlined

// Numbers the shapes of entries. An entry's attributes are written before its number is known, and each takes one step
// in a tree of the shapes so far.
class Abbreviations {
 public:
  void begin(Tag tag, bool has_children) {
    u32& root = roots_[static_cast<u8>(tag)][has_children];
    if (root == 0) root = add_node(static_cast<u8>(tag), has_children, 0);
    node_ = root;
  }
  void add(Key key, Form form) {
    const u16 name = static_cast<u16>(key);
    u32 child = nodes_[node_].first_child;
    while (child != 0 && (nodes_[child].name != name || nodes_[child].form != form)) child = nodes_[child].next;
    node_ = child != 0 ? child : add_node(name, form, node_);
  }
  u32 finish() {
    if (nodes_[node_].code == 0) {
      section.put_unsigned(nodes_[node_].code = ++count_);
      put_shape(node_);
      section.put_integer(0, 2);
    }
    return nodes_[node_].code;
  }

  DwarfSection section;

 private:
  // An attribute and its form, or at a root the tag and whether there are children.
  struct Node {
    u16 name = 0;
    u8 form = 0;
    u32 parent = 0;
    u32 next = 0;
    u32 first_child = 0;
    u32 code = 0;
  };

  u32 add_node(u16 name, u8 form, u32 parent) {
    nodes_.push_back({name, form, parent, nodes_[parent].first_child});
    return nodes_[parent].first_child = nodes_.size() - 1;
  }
  void put_shape(u32 node) {
    if (nodes_[node].parent != 0) put_shape(nodes_[node].parent);
    section.put_unsigned(nodes_[node].name);
    section.put(nodes_[node].form);
  }

  FlatVector<Node> nodes_{Node()};
  std::array<std::array<u32, 2>, 256> roots_ = {};
  u32 node_ = 0;
  u32 count_ = 0;
};

// Whether a variable stays where it is throughout its scope, and so needs no list.
bool has_one_place(const CodeMap& code, std::span<const debug::VariableRange> ranges,
                   std::span<const PointRange> scope) {
  const auto* range = ranges.data();
  const auto* const end = range + ranges.size();
  for (const PointRange part : scope) {
    while (range != end && range->end < part.end) ++range;
    if (range == end || range->start > part.start) return false;
    if (range != ranges.data() && !std::ranges::equal(pieces_of(code, *range), pieces_of(code, ranges[0])))
      return false;
  }
  return true;
}

class DwarfWriter {
 public:
  DwarfWriter(const debug::Unit& unit, std::span<const bool> is_emitted)
      : unit_(unit), is_emitted_(is_emitted), lists_(is_emitted), scopes_(unit) {
    offsets_.assign(unit.size(), 0);
    is_inlined_.assign(unit.size(), false);
    code_.assign(is_emitted.size(), nullptr);
  }

  void add_function(u32 symbol, const CodeMap& code) {
    code_[symbol] = functions_.push_back(&code);
    for (const debug::Stretch& stretch : code.stretches) {
      if (stretch.call != 0) mark_inlined(stretch.scope);
    }
    for (const debug::InlinedCall& call : code.calls) {
      if (call.caller != 0) mark_inlined(call.scope);
    }
  }

  void write(mc::Module& out) {
    info_.begin_unit();
    info_.bytes.append(std::array{kFullUnit, kDwarfAddressSize});
    info_.put_symbol(unit_.abbreviations, 0, 4);
    put_unit();
    info_.end_unit();
    for (const Reference reference : references_) info_.patch(reference.offset, offsets_[reference.entry.index]);
    abbreviations_.section.put(0);

    DwarfSection().write(out, ".debug_line", unit_.lines);
    lists_.write(out, unit_);
    info_.write(out, ".debug_info");
    abbreviations_.section.write(out, ".debug_abbrev", unit_.abbreviations);
  }

 private:
  struct Reference {
    u32 offset;
    EntryId entry;
  };

  void mark_inlined(EntryId scope) {
    while (!std::exchange(is_inlined_[scope.index], true) && unit_[scope].tag == Tag::Block)
      scope = unit_[scope].parent;
  }

  bool is_kept(EntryId id) const {
    const u32 symbol = unit_[id].symbol;
    if (symbol == debug::kNoSymbol || is_inlined_[id.index]) return true;
    if (unit_[id].tag == Tag::Function) return code_[symbol] != nullptr;
    // A static variable that is gone is shown as optimized out. Another unit may have one that is external.
    return is_emitted_[symbol] || std::ranges::none_of(unit_[id].attributes(), [](const Attribute& attribute) {
             return attribute.key == Key::External || attribute.key == Key::Declaration;
           });
  }

  EntryId first_kept(EntryId id) const {
    while (id && !is_kept(id)) id = unit_[id].next;
    return id;
  }

  // The parts of an entry.

  void begin_entry(Tag tag, bool has_children) {
    abbreviations_.begin(tag, has_children);
    entry_start_ = info_.size();
    info_.put(0);
  }
  // LLVM's readers take the number of the abbreviation to be as short as it can be.
  void end_attributes() {
    const u32 code = abbreviations_.finish(), size = mc::leb_size(code, false);
    if (size > 1) {
      info_.insert(entry_start_, size - 1);
      for (u32 index = references_.size(); index > 0 && references_[index - 1].offset > entry_start_; --index)
        references_[index - 1].offset += size - 1;
    }
    mc::write_leb(&info_.bytes[entry_start_], code, false, size);
  }

  void put_number(Key key, u64 number) {
    abbreviations_.add(key, kUdata);
    info_.put_unsigned(number);
  }

  void put_reference(Key key, EntryId entry) {
    abbreviations_.add(key, kRef4);
    if (offsets_[entry.index] == 0) references_.push_back({info_.size(), entry});
    info_.put_integer(offsets_[entry.index], 4);
  }

  void put_offset(Key key, u32 section_symbol, u32 offset) {
    abbreviations_.add(key, kSecOffset);
    info_.put_symbol(section_symbol, offset, 4);
  }

  void put_attributes(EntryId id) {
    offsets_[id.index] = entry_start_;
    for (const Attribute& attribute : unit_[id].attributes()) {
      switch (attribute.kind) {
      case Kind::Flag: abbreviations_.add(attribute.key, kFlagPresent); break;
      case Kind::Unsigned: put_number(attribute.key, attribute.number); break;
      case Kind::Entry: put_reference(attribute.key, EntryId(attribute.number)); break;
      case Kind::Signed:
        abbreviations_.add(attribute.key, kSdata);
        info_.put_signed(attribute.number);
        break;
      case Kind::Text:
        abbreviations_.add(attribute.key, kString);
        mc::put_string(info_.bytes, attribute.text());
        break;
      default:
        if (attribute.key == Key::Location && !is_emitted_[unit_[id].symbol]) break;
        abbreviations_.add(attribute.key, kExprloc);
        DwarfLists::put_expression(info_, attribute, unit_[id].symbol);
      }
    }
  }

  // The end is an address too, so that the range is empty if the linker drops the function.
  void put_ranges(const CodeMap& code, std::span<const PointRange> ranges) {
    if (ranges.size() > 1) return put_offset(Key::Ranges, unit_.ranges, lists_.add_ranges(code, ranges));
    abbreviations_.add(Key::LowPc, kAddr);
    info_.put_address(code, ranges[0].start);
    abbreviations_.add(Key::HighPc, kAddr);
    info_.put_address(code, ranges[0].end);
  }

  // A variable with no location is shown as optimized out.
  void put_location(const CodeMap& code, u32 scope, EntryId variable) {
    const u32* const bounds = &first_ranges_[scopes_[scope].call];
    const auto end = code.variables.begin() + bounds[1];
    const auto is_earlier = [&](const debug::VariableRange& range) { return range.variable.index < variable.index; };
    const auto first = std::partition_point(code.variables.begin() + bounds[0], end, is_earlier);
    auto last = first;
    while (last != end && last->variable == variable) ++last;
    const std::span<const debug::VariableRange> ranges(first, last);
    if (ranges.empty()) return;
    if (!ranges[0].is_fixed && !has_one_place(code, ranges, scopes_.ranges(scope)))
      return put_offset(Key::Location, unit_.locations, lists_.add_locations(code, ranges));
    abbreviations_.add(Key::Location, kExprloc);
    lists_.put_location(info_, pieces_of(code, ranges[0]));
  }

  // Entries.

  void put_unit() {
    begin_entry(Tag::CompileUnit, true);
    put_attributes(debug::Unit::kRoot);
    put_offset(Key::Ranges, unit_.ranges, lists_.add_unit_ranges(functions_));
    put_offset(Key::Lines, unit_.lines, 0);
    end_attributes();
    put_children(debug::Unit::kRoot);
    for (const EntryId function : inlined_with_code_) put_function(function);
    info_.put(0);
  }

  void put_children(EntryId id) {
    for (EntryId child = first_kept(unit_[id].first_child); child; child = first_kept(unit_[child].next))
      put_entry(child);
  }

  void put_entry(EntryId id) {
    const debug::Entry& entry = unit_[id];
    const bool is_definition = entry.tag == Tag::Function && entry.symbol != debug::kNoSymbol;
    if (is_definition && !is_inlined_[id.index]) return put_function(id);
    if (is_definition && code_[entry.symbol] && unit_.functions[entry.symbol].entry == id)
      inlined_with_code_.push_back(id);
    const bool has_children = static_cast<bool>(first_kept(entry.first_child));
    begin_entry(entry.tag, has_children);
    put_attributes(id);
    if (is_definition) put_number(Key::Inline, kInlined);
    end_attributes();
    if (!has_children) return;
    put_children(id);
    info_.put(0);
  }

  void put_function(EntryId id) {
    // A symbol may be defined twice: once only for inlining.
    if (unit_.functions[unit_[id].symbol].entry != id) return;
    const CodeMap& code = *code_[unit_[id].symbol];
    scopes_.build(id, code);
    first_ranges_.assign(code.calls.size() + 1, 0);
    for (const debug::VariableRange& range : code.variables) ++first_ranges_[range.call + 1];
    for (u32 call = 1; call < first_ranges_.size(); ++call) first_ranges_[call] += first_ranges_[call - 1];
    put_scope(code, ScopeTree::kRoot, is_inlined_[id.index]);
  }

  // With `is_copy`, its entries have been or will be written without code.
  void put_scope(const CodeMap& code, u32 index, bool is_copy) {
    const ScopeTree::Scope& scope = scopes_[index];
    const auto next_written = [&](EntryId id) {
      while (id && !unit_[id].is_automatic && (is_copy || unit_[id].tag == Tag::Block || !is_kept(id)))
        id = unit_[id].next;
      return id;
    };
    const auto describe = [&](EntryId id) { is_copy ? put_reference(Key::AbstractOrigin, id) : put_attributes(id); };
    // A debugger takes the variables that a copy leaves out from the original, as optimized out.
    const bool is_bare = scope.call != 0 && first_ranges_[scope.call] == first_ranges_[scope.call + 1];
    const EntryId first = is_bare ? EntryId() : next_written(unit_[scope.entry].first_child);
    const bool has_children = first || scope.first_child != ScopeTree::kNone;
    const bool is_call = unit_[scope.entry].tag == Tag::Function && scope.call != 0;
    begin_entry(is_call ? Tag::InlinedCall : unit_[scope.entry].tag, has_children);
    describe(scope.entry);
    put_ranges(code, scopes_.ranges(index));
    if (is_call && code.calls[scope.call].line != 0) {
      put_number(Key::CallFile, code.calls[scope.call].file);
      put_number(Key::CallLine, code.calls[scope.call].line);
    }
    end_attributes();
    for (EntryId child = first; child; child = next_written(unit_[child].next)) {
      if (!unit_[child].is_automatic) {
        put_entry(child);
        continue;
      }
      begin_entry(unit_[child].tag, false);
      describe(child);
      put_location(code, index, child);
      end_attributes();
    }
    for (u32 child = scope.first_child; child != ScopeTree::kNone; child = scopes_[child].next)
      put_scope(code, child, is_copy || scopes_[child].call != 0);
    if (has_children) info_.put(0);
  }

  const debug::Unit& unit_;
  std::span<const bool> is_emitted_;
  FlatVector<const CodeMap*> functions_;
  FlatVector<const CodeMap*> code_;  // by symbol
  FlatVector<bool> is_inlined_;      // by entry
  FlatVector<u32> offsets_;          // likewise
  FlatVector<EntryId> inlined_with_code_;
  FlatVector<Reference> references_;
  DwarfSection info_;
  u32 entry_start_ = 0;
  Abbreviations abbreviations_;
  DwarfLists lists_;
  ScopeTree scopes_;
  FlatVector<u32> first_ranges_;  // by call: where its variables start in the function's CodeMap
};

}  // namespace

void add_source_files(const debug::Unit& unit, mc::Module& out) {
  for (u32 number = 0; number < unit.files.size(); ++number) {
    out.add_source_file(number, number == 0 ? unit.directory : std::string_view(), unit.files[number]);
  }
}

void write_dwarf(const debug::Unit& unit, std::span<const Definition* const> definitions,
                 std::span<const bool> is_emitted, mc::Module& out) {
  DwarfWriter writer(unit, is_emitted);
  for (const Definition* definition : definitions) {
    if (definition->code_map) writer.add_function(definition->global.index, *definition->code_map);
  }
  writer.write(out);
}

}  // namespace quern::codegen
