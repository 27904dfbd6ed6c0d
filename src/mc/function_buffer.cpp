// Collects a function and finishes it: relaxes its branches and resolves its labels, or closes its text.
#include "mc/function_buffer.h"

#include "base/format.h"
#include "mc/function_code.h"
#include "mc/module.h"
#include "mc/text.h"

namespace quern::mc {
namespace {

using Relocation = FunctionCode::Relocation;
using TextPiece = FunctionCode::TextPiece;

template <class T>
T* allocate_array(Arena& arena, std::size_t count) {
  return static_cast<T*>(arena.allocate(count * sizeof(T), alignof(T)));
}

TextPiece own_text(Arena& arena, std::string_view text) {
  return {arena.copy_string(text), AssemblyMessage::kNoOrigin};
}

void set_text(FunctionCode::Part& part, Arena& arena, std::string_view text) {
  if (!text.empty()) part.text = {arena.make<TextPiece>(own_text(arena, text)), 1};
}

}  // namespace

FunctionBuffer::FunctionBuffer(const OutputOptions& options) : options_(options), machine_(machine_of(options.arch)) {}

FunctionBuffer::~FunctionBuffer() = default;

void FunctionBuffer::begin(SymbolId symbol, FunctionOptions options) {
  symbol_ = symbol;
  personality_ = {};
  function_options_ = options;
  // Inline assembly can do anything that a file can, so its function goes through the parser as a whole.
  is_text_ = options_.text || options.has_inline_assembly;
  alignment_ = machine_.instruction_alignment;
  constants_alignment_ = 1;
  cursor_ = start_;
  fragments_.clear();
  labels_.clear();
  fields_.clear();
  definitions_.clear();
  lines_.clear();
  cfi_.clear();
  constants_.clear();
  table_entries_.clear();
  exceptions_.clear();
  text_.clear();
  constants_text_.clear();
  branch_lines_.clear();
  inline_texts_.clear();
  make_room();
}

void FunctionBuffer::make_room() {
  constexpr u32 kFirstSize = 16384;
  const u32 used = cursor_ - start_;
  if (used + 2 * kRoom > storage_.size()) storage_.extend(std::max(storage_.size(), kFirstSize));
  start_ = storage_.data();
  cursor_ = start_ + used;
  limit_ = is_text_ ? nullptr : storage_.end() - kRoom;
}

void FunctionBuffer::print(std::string& out, Target target) const {
  if (!target.is_label()) return append_name(out, options_.names->name(target.symbol()));
  out += ".L";
  append_number(out, symbol_.index);
  out += '_';
  append_number(out, target.label().index);
}

void FunctionBuffer::print_definition(std::string& out, Target target) const {
  print(out, target);
  out += ":\n";
}

void FunctionBuffer::define(SymbolId symbol) {
  if (is_text_) return print_definition(text_, symbol);
  definitions_.push_back({symbol, here()});
}

void FunctionBuffer::align(u32 alignment, u32 max_skip) {
  if (alignment <= 1 || max_skip == 0 || function_options_.has_inline_assembly) return;
  alignment_ = std::max(alignment_, alignment);
  fragments_.add({.offset = here().offset, .kind = Fragment::Kind::Align, .limit = max_skip, .amount = alignment});
  if (!is_text_) return;
  append_format(text_, "\t.p2align {}", std::countr_zero(alignment));
  if (max_skip < alignment - 1) append_format(text_, ",,{}", max_skip);
  text_ += '\n';
}

Label FunctionBuffer::start_constant(u32 alignment) {
  const Label label = new_label();
  constants_alignment_ = std::max(constants_alignment_, alignment);
  constants_.resize(align_up(constants_.size(), alignment));
  labels_[label.index] = {constants_.size(), kInConstants};
  if (is_text_) {
    append_format(constants_text_, "\t.balign\t{}\n", alignment);
    print_definition(constants_text_, label);
  }
  return label;
}

Label FunctionBuffer::constant(std::span<const u8> bytes, u32 alignment) {
  const Label label = start_constant(alignment);
  constants_.append(bytes);
  if (is_text_) append_data(constants_text_, bytes);
  return label;
}

Label FunctionBuffer::jump_table(std::span<const Label> targets) {
  const Label table = start_constant(4);
  const u32 table_offset = constants_.size();
  for (const Label target : targets) {
    table_entries_.push_back({constants_.size(), table_offset, target});
    put_integer(constants_, 0, 4);
    if (!is_text_) continue;
    constants_text_ += integer_directive(4);
    print(constants_text_, target);
    constants_text_ += '-';
    print(constants_text_, table);
    constants_text_ += '\n';
  }
  return table;
}

void FunctionBuffer::cfi(CfiOp op, u32 dwarf_register, i32 offset) {
  if (!function_options_.has_unwind_info) return;
  if (!is_text_) return encode_cfi(cfi_.at(here()), op, dwarf_register, offset);
  const CfiOpInfo& info = info_of(op);
  append_format(text_, "\t{}", info.directive);
  if (info.has_register) append_format(text_, " {}{}", dwarf_register, info.has_offset ? "," : "");
  if (info.has_offset) append_format(text_, " {}", offset);
  text_ += '\n';
}

void FunctionBuffer::line(const LineRow& row) {
  // In text, is_stmt holds until it is changed, even from one function to the next.
  const bool was_statement = lines_.empty() || lines_.back().row.is_statement;
  lines_.push_back({here(), row});
  if (!is_text_) return;
  append_format(text_, "\t.loc {} {} {}", row.file, row.line, row.column);
  if (row.ends_prologue) text_ += " prologue_end";
  if (lines_.size() == 1 || row.is_statement != was_statement) append_format(text_, " is_stmt {:d}", row.is_statement);
  text_ += '\n';
}

void FunctionBuffer::inline_assembly(std::string_view text, u32 origin) {
  QUERN_CHECK(function_options_.has_inline_assembly);
  const std::size_t begin = text_.size();
  text_.append("\t").append(text).append("\n");
  inline_texts_.push_back({begin, text_.size(), origin});
  if (machine_.assembler_relaxes) return;
  // As gcc does, count every statement as one instruction.
  const i64 statements = 1 + std::count_if(text.begin(), text.end(), [](char c) { return c == '\n' || c == ';'; });
  fragments_.add({.offset = here().offset, .amount = statements * machine_.instruction_alignment});
}

const FunctionCode* FunctionBuffer::finish(Arena& arena) {
  FunctionCode& function = *arena.make<FunctionCode>();
  function.symbol = symbol_;
  function.is_text = is_text_;
  function.has_unwind_info = function_options_.has_unwind_info;
  if (function.has_unwind_info) function.personality = personality_;
  function.parts[FunctionCode::kCode].alignment = alignment_;
  function.parts[FunctionCode::kConstants].alignment = constants_alignment_;
  if (function.personality) function.types = arena.copy(exceptions_.types());
  if (is_text_) {
    finish_text(function, arena);
  } else {
    finish_code(function, arena);
    finish_data(function, arena);
  }
  return &function;
}

void FunctionBuffer::finish_text(FunctionCode& function, Arena& arena) {
  if (alignment_ > 1) pin_long_branches();
  std::string opening = function.has_unwind_info ? "\t.cfi_startproc\n" : "";
  if (function.personality) {
    const Label start = new_label();
    const Label table = new_labels(ExceptionTable::kSpareLabels);
    append_format(opening, "\t.cfi_personality {:#x}, ", pointer_encoding::kNearIndirect);
    append_name(opening, personality_slot_name(options_.names->name(personality_)));
    append_format(opening, "\n\t.cfi_lsda {:#x}, ", pointer_encoding::kNear);
    print(opening, table);
    opening += '\n';
    print_definition(opening, start);
    std::string table_text;
    exceptions_.print(table_text, *this, start, table);
    set_text(function.parts[FunctionCode::kExceptionTable], arena, table_text);
  }
  if (function.has_unwind_info) text_ += "\t.cfi_endproc\n";
  set_text(function.parts[FunctionCode::kConstants], arena, constants_text_);

  const std::string_view text = arena.copy_string(text_);
  SmallVector<TextPiece> pieces = {own_text(arena, opening)};
  std::size_t done = 0;
  for (const InlineText& piece : inline_texts_) {
    pieces.push_back({text.substr(done, piece.begin - done), AssemblyMessage::kNoOrigin});
    pieces.push_back({text.substr(piece.begin, piece.end - piece.begin), piece.origin});
    done = piece.end;
  }
  pieces.push_back({text.substr(done), AssemblyMessage::kNoOrigin});
  function.parts[FunctionCode::kCode].text = arena.copy(pieces);
}

u32 FunctionBuffer::address_of(Label label) const {
  QUERN_CHECK(labels_[label.index].fragment != kInConstants);
  return fragments_.address(labels_[label.index]);
}

void FunctionBuffer::relax() {
  for (Fragment& fragment : fragments_.all()) {
    if (fragment.kind != Fragment::Kind::Branch) continue;
    fragment.target = labels_[fragment.detail];
    QUERN_CHECK(fragment.target.fragment != kInConstants && "a branch needs a bound label");
  }
  fragments_.relax();
}

// An assembler that relaxes does so for the whole file at once. Where padding could lead it to other branch lengths
// than this function has on its own, the text states them.
void FunctionBuffer::pin_long_branches() {
  relax();
  if (machine_.assembler_relaxes && !fragments_.has_other_layouts()) return;
  std::string pinned;
  std::size_t copied = 0;
  InlineText* piece = inline_texts_.begin();
  const auto move_pieces_before = [&](std::size_t place) {
    for (; piece != inline_texts_.end() && piece->begin < place; ++piece) {
      piece->begin += pinned.size() - copied;
      piece->end += pinned.size() - copied;
    }
  };
  const std::size_t* line = branch_lines_.begin();
  for (const Fragment& fragment : fragments_.all()) {
    if (fragment.kind < Fragment::Kind::Branch) continue;
    const std::size_t start = *line++;
    if (fragment.kind != Fragment::Kind::LongBranch) continue;
    move_pieces_before(start);
    pinned.append(text_, copied, start - copied);
    copied = text_.find('\n', start);
    machine_.print_long_branch(pinned, std::string_view(text_).substr(start, copied - start), fragment.opcode);
  }
  move_pieces_before(text_.size());
  text_.replace(0, copied, pinned);
}

void FunctionBuffer::finish_code(FunctionCode& function, Arena& arena) {
  relax();
  const u32 size = fragments_.address(here());
  u8* code = allocate_array<u8>(arena, size);
  fragments_.flatten({start_, cursor_}, code, [&](const Fragment& fragment, u8* place, u32 length) {
    if (fragment.kind == Fragment::Kind::Align) return machine_.write_nops(place, length);
    machine_.write_branch(place, fragment.opcode, length,
                          code + fragments_.address(fragment.target) - (place + length));
  });

  Relocation* relocations = allocate_array<Relocation>(arena, fields_.size());
  u32 count = 0;
  for (const PendingField& field : fields_) {
    const u32 offset = fragments_.address(field.position);
    const u16 type = field.relocation;
    if (!field.target.is_label()) {
      relocations[count++] = {offset, type, Relocation::kSymbol, field.target.symbol(), field.addend};
      continue;
    }
    const Position label = labels_[field.target.label().index];
    QUERN_CHECK(label != kUnbound);
    if (label.fragment == kInConstants) {
      relocations[count++] = {offset, type, FunctionCode::kConstants, {}, field.addend + label.offset};
    } else {
      relocations[count++] = {offset, type, FunctionCode::kCode, {}, field.addend + address_of(field.target.label())};
    }
  }
  function.parts[FunctionCode::kCode].bytes = {code, size};
  function.parts[FunctionCode::kCode].relocations = {relocations, count};

  const auto definitions = arena.make_array<FunctionCode::Definition>(definitions_.size());
  for (u32 i = 0; i < definitions.size(); ++i) {
    definitions[i] = {definitions_[i].symbol, static_cast<u32>(fragments_.address(definitions_[i].position))};
  }
  function.definitions = definitions;
  const auto lines = arena.make_array<FunctionCode::Line>(lines_.size());
  for (u32 i = 0; i < lines.size(); ++i)
    lines[i] = {static_cast<u32>(fragments_.address(lines_[i].position)), lines_[i].row};
  function.lines = lines;
  scratch_.clear();
  cfi_.write(scratch_, 0, cfi_.step_count(), {}, fragments_);
  function.cfi = arena.copy(scratch_);
}

void FunctionBuffer::finish_data(FunctionCode& function, Arena& arena) {
  const u16 relative = machine_.data_relocation(Modifier::None, 4, true);
  const auto entries = arena.make_array<Relocation>(table_entries_.size());
  for (u32 i = 0; i < entries.size(); ++i) {
    const TableEntry& entry = table_entries_[i];
    entries[i] = {
        entry.offset, relative, FunctionCode::kCode, {}, address_of(entry.target) + entry.offset - entry.table_offset};
  }
  function.parts[FunctionCode::kConstants].bytes = arena.copy(constants_);
  function.parts[FunctionCode::kConstants].relocations = entries;
  if (!function.personality) return;

  SmallVector<u32, 96> offsets;
  for (const ExceptionTable::CallSite& site : exceptions_.call_sites()) {
    for (const Label label : {site.begin, site.end, site.landing_pad}) offsets.push_back(label ? address_of(label) : 0);
  }
  scratch_.clear();
  const u32 types_end = exceptions_.write(scratch_, offsets);
  SmallVector<Relocation> types;
  for (u32 i = function.types.size(); i-- > 0;) {
    const u32 offset = types_end - (i + 1) * ExceptionTable::kTypeEntrySize;
    if (function.types[i]) types.push_back({offset, relative, Relocation::kTypeSlot, function.types[i], 0});
  }
  function.parts[FunctionCode::kExceptionTable].bytes = arena.copy(scratch_);
  function.parts[FunctionCode::kExceptionTable].relocations = arena.copy(types);
}

}  // namespace quern::mc
