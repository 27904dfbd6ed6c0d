// The directives that add bytes to a section.
#include "base/real.h"
#include "mc/parser/parser.h"
#include "object/relocation.h"

namespace quern::mc {

void Parser::integers(int size) {
  comma_list([&] { assembly_.add_data(expressions_.expression(), size); });
}

void Parser::words(int) { integers(assembly_.machine.word_size); }

void Parser::wide_integers(int) {
  comma_list([&] {
    const std::optional<u128> literal = expressions_.wide_literal();
    const u128 value = literal ? *literal : static_cast<i128>(expressions_.constant());
    put_integer(assembly_.bytes(), value, 8);
    put_integer(assembly_.bytes(), value >> 64, 8);
  });
}

void Parser::lebs(int is_signed) {
  comma_list([&] { assembly_.add_leb(expressions_.expression(), is_signed); });
}

void Parser::floats(int format_number) {
  const auto format = static_cast<FloatFormat>(format_number);
  comma_list([&] {
    // 0f, 0d and their kin only say that a floating number follows.
    if (scanner_.peek() == '0' && std::string_view("fdrst").find(to_lower(scanner_.at(1))) != std::string_view::npos)
      scanner_.advance(2);
    const bool is_negative = scanner_.accept('-');
    if (!is_negative) scanner_.accept('+');
    const std::string_view text = scanner_.loose_name();
    const std::optional<Real> value = equal_ignoring_case(text, "inf") || equal_ignoring_case(text, "infinity")
                                          ? Real::infinity(format)
                                      : equal_ignoring_case(text, "nan") ? Real::nan(format)
                                                                         : Real::parse(format, text);
    if (!value) throw SyntaxError{quern::format("'{}' is not a floating-point number", text), text.data()};
    const u128 bits = value->with_sign(is_negative).bits();
    std::memcpy(assembly_.bytes().extend(bit_width(format) / 8), &bits, bit_width(format) / 8);
  });
}

void Parser::strings(int character_size) {
  comma_list([&] {
    string_.clear();
    do scanner_.string(string_);
    while (scanner_.peek() == '"');
    if (character_size != kUnterminated) string_ += '\0';
    if (!assembly_.has_room(string_.size() * std::max(character_size, 1))) return;
    if (character_size <= 1) return assembly_.bytes().append(as_bytes(string_));
    for (const u8 c : string_) put_integer(assembly_.bytes(), c, character_size);
  });
}

void Parser::space(int) {
  const Value count = expressions_.expression();
  assembly_.add_fill(count, has_optional_argument() ? expressions_.constant() & 0xff : 0, 1);
}

void Parser::fill(int) {
  const Value count = expressions_.expression();
  const u32 size = has_optional_argument() ? expressions_.constant_in(0, 8, "the size") : 1;
  // Only four bytes of the value count, whatever the size.
  assembly_.add_fill(count, has_optional_argument() ? static_cast<u32>(expressions_.constant()) : 0, size);
}

void Parser::block(int size) {
  const Value count = expressions_.expression();
  assembly_.add_fill(count, has_optional_argument() ? expressions_.constant() : 0, size);
}

void Parser::nops(int) {
  const u64 count = expressions_.constant_in(0, limits::kSectionBytes, "the size");
  const u64 longest = has_optional_argument() ? expressions_.constant_in(0, 11, "the longest no-op") : 0;
  if (!assembly_.has_room(count)) return;
  const u64 step = longest == 0 ? count : longest;
  for (u64 left = count; left != 0; left -= std::min(left, step)) {
    assembly_.machine.write_nops(assembly_.bytes().extend(std::min(left, step)), std::min(left, step));
  }
}

void Parser::origin(int) {
  const Value address = expressions_.expression();
  assembly_.add_origin(address, has_optional_argument() ? expressions_.constant() : 0);
}

void Parser::align_bytes(int fill_size) {
  const u64 alignment = expressions_.constant_in(0, kMaxAlignment, "the alignment");
  if (alignment != 0 && !std::has_single_bit(alignment)) scanner_.fail("the alignment is not a power of two");
  align(alignment, fill_size);
}

void Parser::align_as_usual(int) { assembly_.machine.arch == Arch::X86_64 ? align_bytes(1) : align_power(1); }

void Parser::align_power(int fill_size) {
  align(u64{1} << expressions_.constant_in(0, std::countr_zero(kMaxAlignment), "the power of two"), fill_size);
}

void Parser::align(u64 alignment, u32 fill_size) {
  std::optional<u64> fill;
  if (has_optional_argument()) fill = expressions_.constant();
  const u32 max_skip = has_optional_argument() ? expressions_.constant_in(0, UINT32_MAX, "the limit") : 0;
  assembly_.align(alignment, max_skip == 0 ? ~0u : max_skip, fill, fill_size);
}

void Parser::include_binary(int) {
  const std::string name = scanner_.string();
  const u64 skip = has_optional_argument() ? expressions_.constant_in(0, INT64_MAX, "the number of bytes to skip") : 0;
  const bool has_count = has_optional_argument();
  const u64 end = skip + (has_count ? expressions_.constant_in(0, INT64_MAX, "the number of bytes") : 0);
  std::string_view path;
  std::span<const u8> bytes = open_included(name, path, has_count ? end : MappedFile::kAll).bytes();
  if (end > bytes.size())
    throw SyntaxError{format("'{}' has only {} of the {} bytes that are needed", name, bytes.size(), end), nullptr};
  bytes = (has_count ? bytes.first(end) : bytes).subspan(skip);
  if (assembly_.has_room(bytes.size())) assembly_.bytes().append(bytes);
  included_files_.pop_back();
}

void Parser::ident(int) {
  const auto [id, is_new] = assembly_.find_or_add_section({".comment"});
  object::Section& comment = assembly_.section(id).out;
  if (is_new) {
    comment.flags = SHF_MERGE | SHF_STRINGS;
    comment.entry_size = 1;
    comment.bytes.push_back(0);
  }
  put_string(comment.bytes, scanner_.string());
}

// The one use that patches nothing: keeping a symbol's section alive.
void Parser::relocation(int) {
  const bool is_here = scanner_.accept_word(".") && scanner_.accept(',');
  const std::string_view none = object::relocation_info(assembly_.machine.elf_machine, 0).name;
  if (!is_here || !(scanner_.accept_word(none) || scanner_.accept_word("BFD_RELOC_NONE"))) {
    scanner_.fail("only '.reloc ., {}, SYMBOL' is supported", none);
  }
  assembly_.add_fixup(assembly_.current().here(), 0, scanner_.accept(',') ? expressions_.expression() : Value{});
}

}  // namespace quern::mc
