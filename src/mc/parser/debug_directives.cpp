// The directives for line numbers and call frames.
#include "mc/parser/parser.h"

namespace quern::mc {
namespace {

constexpr u32 kMaxFileNumber = (1 << 20) - 1;

}  // namespace

void Parser::file(int) {
  if (scanner_.peek() == '"') return assembly_.add_file_symbol(scanner_.string());
  const u32 number = expressions_.constant_in(0, kMaxFileNumber, "the file number");
  std::string directory, name = scanner_.string();
  if (scanner_.peek() == '"') directory = std::exchange(name, scanner_.string());
  if (name.empty() || (directory + name).find('\0') != std::string::npos)
    scanner_.fail("a file name cannot be empty or hold a NUL");
  // A checksum is optional in the table, and ours has none.
  if (scanner_.accept_word("md5") && !expressions_.wide_literal()) scanner_.fail_expecting("a number");
  line_info_folder.reset();
  assembly_.set_source_file(number, directory, name);
}

void Parser::loc(int) {
  // Not expressions: only blanks separate these numbers.
  const auto number = [&](u32 most, std::string_view what) -> u32 {
    if (!is_digit(scanner_.peek())) scanner_.fail_expecting(what);
    const Value value = expressions_.term();
    if (!value.is_constant() || static_cast<u64>(value.constant) > most)
      scanner_.fail("{} may be at most {}", what, most);
    return value.constant;
  };
  LineEntry entry{assembly_.current().here()};
  entry.row.file = number(kMaxFileNumber, "a file number");
  if (!assembly_.has_source_file(entry.row.file)) scanner_.fail("no .file has the number {}", entry.row.file);
  entry.row.line = number(UINT32_MAX, "a line number");
  if (is_digit(scanner_.peek())) entry.row.column = number(UINT32_MAX, "a column");
  while (!scanner_.at_end()) {
    const std::string_view option = scanner_.word();
    if (option == "view") {
      entry.resets_view = scanner_.accept('-');
      if (!scanner_.accept('0')) entry.view = expressions_.symbol();
      // Until layout gives it a number, a view is something that cannot be worked out.
      if (entry.view) assembly_.equate(entry.view, {.symbol = assembly_.start_of(assembly_.current_id())});
    } else if (option == "is_stmt") {
      is_statement_ = number(1, "the value of is_stmt");
    } else if (option == "discriminator") {
      entry.discriminator = number(UINT32_MAX, "a discriminator");
    } else if (option == "prologue_end") {
      entry.row.ends_prologue = true;
    } else if (option == "epilogue_begin") {
      entry.begins_epilogue = true;
    } else if (option == "basic_block") {
      entry.begins_block = true;
    } else if (option == "isa") {
      number(0, "the instruction set's number");
    } else {
      throw SyntaxError{format("unknown .loc option '{}'", option), option.data()};
    }
  }
  entry.row.is_statement = is_statement_;
  assembly_.current().lines.push_back(entry);
}

void Parser::add_generated_line() {
  if (!(assembly_.current().out.flags & SHF_EXECINSTR)) return;
  const SourceMap::Line line = assembly_.sources.line_of(assembly_.location);
  u32& number = generated_files_.insert(line.file, &assembly_.arena()).value;
  if (number == NameMap::kAbsent) {
    if (assembly_.source_file_count() == 0) assembly_.set_source_file(0, *line_info_folder, line.file);
    number = assembly_.source_file_count();
    assembly_.set_source_file(number, "", line.file);
  }
  assembly_.current().lines.push_back({assembly_.current().here(), {.file = number, .line = line.number}});
}

Frame& Parser::open_frame() {
  FlatVector<Frame>& frames = assembly_.current().frames;
  if (frames.empty() || !frames.back().is_open) scanner_.fail("there is no open .cfi_startproc in this section");
  return frames.back();
}

Parser::FrameState& Parser::frame_state() {
  open_frame();
  return *std::find_if(frame_states_.rbegin(), frame_states_.rend(),
                       [&](const FrameState& state) { return state.section == assembly_.current_id(); });
}

void Parser::cfi_start(int) {
  Section& section = assembly_.current();
  if (!section.frames.empty() && section.frames.back().is_open)
    scanner_.fail("the previous .cfi_startproc has no .cfi_endproc");
  const bool is_simple = scanner_.accept_word("simple");
  section.frames.push_back({.start = section.here(),
                            .first_step = section.cfi.step_count(),
                            .is_open = true,
                            .is_simple = is_simple,
                            .return_column = assembly_.machine.return_address_column,
                            .location = assembly_.location});
  frame_states_.push_back({assembly_.current_id(), is_simple ? 0 : assembly_.machine.initial_cfa_offset});
}

void Parser::cfi_end(int) {
  frame_states_.erase(frame_states_.begin() + (&frame_state() - frame_states_.data()));
  Frame& frame = open_frame();
  frame.end = assembly_.current().here();
  frame.last_step = assembly_.current().cfi.step_count();
  frame.is_open = false;
}

u32 Parser::dwarf_register() {
  const std::optional<u32> named = instructions_->accept_dwarf_register();
  return named ? *named : expressions_.constant_in(0, UINT32_MAX, "the register number");
}

void Parser::add_cfi(CfiOp op, u32 dwarf_register, i64 offset) {
  FrameState& state = frame_state();
  const bool sets_cfa = op == CfiOp::DefCfa || op == CfiOp::DefCfaOffset;
  if (op != CfiOp::Register && (!sets_cfa || offset < 0) && offset % kDataAlignment != 0) {
    scanner_.fail("the offset is not a multiple of {}", -kDataAlignment);
  }
  if (sets_cfa) state.cfa_offset = offset;
  if (op == CfiOp::RememberState) state.remembered.push_back(state.cfa_offset);
  if (op == CfiOp::RestoreState) {
    if (state.remembered.empty()) scanner_.fail(".cfi_restore_state has no .cfi_remember_state");
    state.cfa_offset = state.remembered.back();
    state.remembered.pop_back();
  }
  encode_cfi(assembly_.current().cfi.at(assembly_.current().here()), op, dwarf_register, offset);
}

void Parser::cfi_operation(int number) {
  const auto op = static_cast<CfiOp>(number);
  const CfiOpInfo& info = info_of(op);
  do {
    const u32 first = info.has_register ? dwarf_register() : 0;
    if (info.has_register && info.has_offset) scanner_.expect(',');
    add_cfi(op, first, op == CfiOp::Register ? dwarf_register() : info.has_offset ? expressions_.constant() : 0);
  } while ((op == CfiOp::Restore || op == CfiOp::Undefined) && scanner_.accept(','));
}

void Parser::cfi_adjust_offset(int) {
  const i64 change = expressions_.constant();
  add_cfi(CfiOp::DefCfaOffset, 0, wrapping_add(frame_state().cfa_offset, change));
}

void Parser::cfi_relative_offset(int) {
  const u32 saved = dwarf_register();
  scanner_.expect(',');
  const i64 offset = expressions_.constant();
  add_cfi(CfiOp::Offset, saved, wrapping_add(offset, wrapping_negate(frame_state().cfa_offset)));
}

void Parser::cfi_escape(int) {
  open_frame();
  Bytes& bytes = assembly_.current().cfi.at(assembly_.current().here());
  comma_list([&] { bytes.push_back(expressions_.constant()); });
}

void Parser::cfi_pointer(int is_personality) {
  using namespace pointer_encoding;
  Frame& frame = open_frame();
  const u8 encoding = expressions_.constant_in(0, 0xff, "the encoding");
  SymbolId target;
  if (encoding != kOmit) {
    if (size_of(encoding) == 0 || (encoding & 0x70) > kPcRelative)
      scanner_.fail("pointer encoding {:#x} is not supported", encoding);
    scanner_.expect(',');
    const Value value = expressions_.expression();
    target = value.symbol && !value.subtracted && value.constant == 0 ? value.symbol : assembly_.as_symbol(value);
  }
  (is_personality ? frame.personality : frame.exception_table) = target;
  (is_personality ? frame.personality_encoding : frame.exception_table_encoding) = encoding;
}

void Parser::cfi_signal_frame(int) { open_frame().is_signal_frame = true; }

// The return address has been signed, or is no longer.
void Parser::cfi_negate_state(int) {
  open_frame();
  encode_cfi(assembly_.current().cfi.at(assembly_.current().here()), CfiOp::NegateReturnAddressState, 0, 0);
}

void Parser::cfi_b_key_frame(int) { open_frame().uses_b_key = true; }

void Parser::cfi_return_column(int) {
  const u32 column = dwarf_register();
  if (column > 0xff) scanner_.fail("the return column may be at most 255");
  open_frame().return_column = column;
}

void Parser::cfi_sections(int) {
  assembly_.has_eh_frame = assembly_.has_debug_frame = false;
  comma_list([&] {
    const std::string_view name = scanner_.name();
    if (name != ".eh_frame" && name != ".debug_frame")
      throw SyntaxError{format("frames cannot be written to '{}'", name), name.data()};
    (name == ".eh_frame" ? assembly_.has_eh_frame : assembly_.has_debug_frame) = true;
  });
}

}  // namespace quern::mc
