// -E: the token stream as text that lexes to the same tokens, on the same lines, with gcc's line markers.
#include <charconv>

#include "pp/core.h"

namespace quern {

namespace {

constexpr std::size_t kBufferSize = 64 << 10;
constexpr std::size_t kBatchSize = 256;
// Room for a batch of short tokens, each with its newlines and indentation, so that they need no check.
constexpr std::size_t kShortToken = 2 * kByteBlockSize;
constexpr std::size_t kMostIndentation = 2 * kByteBlockSize;
constexpr u32 kMostBlankLines = 8;
constexpr std::size_t kBatchRoom = kBatchSize * (kShortToken + kMostIndentation + kMostBlankLines + 2) + kShortToken;

// Whether `second` would be lexed differently if it were written straight after `first`.
bool would_merge(const Token& first, const Token& second) {
  const char next = second.spelling().data()[0];
  const bool starts_like_word = is_word_character(next) || next == '$' || next == '\\' || !is_ascii(next);
  if (first.is_word()) return starts_like_word || is_quote(next);
  const std::string_view text = first.literal_text();
  switch (first.kind) {
  case TokenKind::Number: return starts_like_word || next == '.' || next == '+' || next == '-' || next == '\'';
  case TokenKind::CharLiteral:
  case TokenKind::StringLiteral: return starts_like_word;
  case TokenKind::Stray: return text == "\\" && (next | 0x20) == 'u';
  default: break;
  }
  if (text.empty()) return false;
  if (is_letter(text[0])) return starts_like_word;
  const CharacterTables::Pair pair = kCharacters.pairs[kCharacters.class_of(text.back())][kCharacters.class_of(next)];
  const bool pairs_up = pair.length == 2 || pair.hazards == CharacterTables::kAlways;
  return pairs_up || (text == "->" && next == '*') || (text == "<=" && next == '>') || (text == "%:" && next == '%');
}

class TokenPrinter {
 public:
  TokenPrinter(const SourceManager& sources, bool line_markers, TextSink& sink)
      : sources_(sources), sink_(sink), line_markers_(line_markers) {}

  void print_first_marker(std::string_view path) {
    SourceSegment segment;
    segment.presumed_path = path;
    if (line_markers_) print_marker(segment, 0, {});
  }
  void print(std::span<const Token> tokens);
  void flush() {
    sink_.write({buffer_.get(), out_});
    out_ = buffer_.get();
  }

 private:
  void make_room() {
    if (out_ + kBatchRoom > buffer_.get() + kBufferSize) flush();
  }
  void write(std::string_view text);
  void end_line();
  void start_line(const Token& token);
  void go_to_line(u32 line);
  void enter_segments_up_to(SourceLoc loc);
  void print_marker(const SourceSegment& segment, u32 line, std::string_view flag);
  void print_unusual(const Token& token);

  const SourceManager& sources_;
  TextSink& sink_;
  const bool line_markers_;
  const std::unique_ptr<char[]> buffer_{new char[kBufferSize]};
  char* out_ = buffer_.get();

  SourceSegment segment_;  // Of the line being written.
  u32 next_segment_ = 0;
  u32 line_ = 0;
  bool line_is_open_ = false;
  bool needs_new_line_ = true;
  Token previous_;
  u32 previous_end_ = 0;  // The location after it.
  std::string text_;
};

void TokenPrinter::write(std::string_view text) {
  if (text.size() > kBufferSize - kBatchRoom) {
    flush();
    return sink_.write(text);
  }
  if (out_ + text.size() + kBatchRoom > buffer_.get() + kBufferSize) flush();
  out_ = std::copy(text.begin(), text.end(), out_);
}

void TokenPrinter::end_line() {
  *out_ = '\n';
  out_ += line_is_open_;
  line_ += line_is_open_;
  line_is_open_ = false;
}

void TokenPrinter::print_marker(const SourceSegment& segment, u32 line, std::string_view flag) {
  end_line();
  constexpr std::string_view kHeaderFlags[] = {"\n", " 3\n", " 3 4\n"};
  text_.assign("# ").append(std::to_string(line)) += ' ';
  append_string_literal(text_, segment.presumed_path);
  write(text_.append(flag).append(kHeaderFlags[static_cast<u8>(segment.header_kind)]));
  line_ = line;
}

void TokenPrinter::go_to_line(u32 line) {
  end_line();
  if (line - line_ >= kMostBlankLines) return print_marker(segment_, line, {});
  std::memset(out_, '\n', kMostBlankLines);
  out_ += line - line_;
  line_ = line;
}

void TokenPrinter::enter_segments_up_to(SourceLoc loc) {
  const std::span<const SourceSegment> segments = sources_.segments();
  for (; next_segment_ < segments.size() && segments[next_segment_].start.raw <= loc.raw; ++next_segment_) {
    const SourceSegment& next = segments[next_segment_];
    const bool is_enter = next.reason == SourceSegment::Reason::Enter;
    const bool is_return = next.reason == SourceSegment::Reason::Return;
    const bool repeats = next.file->is_synthetic && next.presumed_path == segment_.presumed_path && !is_return;
    if (line_markers_ && !repeats) {
      // Whoever reads the output takes the line before the marker for the place of the #include.
      if (is_enter) go_to_line(sources_.presumed_line(next.included_from));
      print_marker(next, sources_.presumed_line(next.start), is_enter ? " 1" : is_return ? " 2" : "");
      make_room();
    }
    segment_ = next;
  }
}

void TokenPrinter::start_line(const Token& token) {
  const SourceLoc loc = token.loc.in_macro() ? sources_.expansion_loc(token.loc) : token.loc;
  enter_segments_up_to(loc);
  needs_new_line_ = false;
  // A token can be from an earlier segment if a directive stood among a macro's arguments.
  const bool has_place = loc.raw >= segment_.start.raw;
  if (line_markers_ && has_place) {
    go_to_line(segment_.file->is_synthetic ? 0 : sources_.physical_line(segment_, loc) + segment_.line_delta);
  } else {
    end_line();
  }
  line_is_open_ = true;
  if (token.is(TokenKind::Pragma) || token.is(TokenKind::Verbatim)) return;

  u32 indentation = 0;
  if (has_place) {
    const u32 offset = segment_.offset_of(loc);
    const char* text = segment_.file->text.data() + offset;
    const u32 most = std::min<u32>(offset, kMostIndentation);
    while (indentation < most && (*(text - indentation - 1) == ' ' || *(text - indentation - 1) == '\t')) ++indentation;
  }
  // In the first column, a # would be read as a directive.
  if (token.is(TokenKind::Hash)) indentation = std::max(indentation, 1U);
  std::memset(out_, ' ', kMostIndentation);
  out_ += indentation;
}

void TokenPrinter::print_unusual(const Token& token) {
  if (token.is(TokenKind::Eof)) {
    enter_segments_up_to(token.loc);
    return end_line();
  }
  if ((token.flags & Token::kLineStart) || needs_new_line_ || token.is(TokenKind::Pragma) ||
      token.is(TokenKind::Verbatim)) {
    if (!token.is(TokenKind::PragmaEnd)) start_line(token);
  } else if ((token.flags & Token::kSpaceBefore) || (token.loc.raw != previous_end_ && would_merge(previous_, token))) {
    *out_++ = ' ';
  }
  needs_new_line_ = token.is(TokenKind::PragmaEnd) || token.is(TokenKind::Verbatim);
  if (token.is(TokenKind::Embed)) {
    for (const u8& byte : token.embed_bytes()) {
      make_room();
      if (&byte != token.embed_bytes().data()) *out_++ = ',';
      out_ = std::to_chars(out_, out_ + 3, byte).ptr;
    }
    return make_room();
  }
  const std::string_view text = token.spelling();
  line_ += std::count(text.begin(), text.end(), '\n');
  write(text);
}

void TokenPrinter::print(std::span<const Token> tokens) {
  make_room();
  char* out = out_;
  const Token* previous = &previous_;
  u32 previous_end = previous_end_;
  for (const Token& token : tokens) {
    // The text of a word follows its Name; written this way, the choice needs no branch.
    const char* text = token.text + (token.is_word() ? sizeof(Name) : 0);
    const u32 length = token.length;
    if (token.kind >= TokenKind::Embed || length > kShortToken || (token.flags & Token::kMadeUp) || needs_new_line_)
        [[unlikely]] {
      out_ = out;
      previous_ = *previous;
      previous_end_ = token.flags & Token::kMadeUp ? 0 : previous_end;
      print_unusual(token);
      out = out_;
      previous_end = token.flags & Token::kMadeUp ? 0 : token.loc.raw + length;
      previous = &token;
      continue;
    }
    if (token.flags & Token::kLineStart) {
      out_ = out;
      start_line(token);
      out = out_;
    } else {
      bool space = token.flags & Token::kSpaceBefore;
      if (!(space | (token.loc.raw == previous_end))) space = would_merge(*previous, token);
      *out = ' ';
      out += space;
    }
    std::memcpy(out, text, kByteBlockSize);
    if (length > kByteBlockSize) std::memcpy(out + kByteBlockSize, text + kByteBlockSize, kByteBlockSize);
    out += length;
    previous_end = token.loc.raw + length;
    previous = &token;
  }
  out_ = out;
  previous_ = *previous;
  previous_end_ = previous_end;
}

}  // namespace

void PreprocessorCore::print(const PrintOptions& options, TextSink& sink) {
  const ScopedValue printing(print_options_, &options);
  if (options.macros == PrintOptions::Macros::Only) {
    discard_tokens();
    std::string text;
    for (const Name* name : names_.all()) {
      if (is_defined(name) && !name->macro->is_builtin()) text.append("#define ").append(definition_text(name)) += '\n';
    }
    return sink.write(text);
  }
  lexer_context_.keeps_comments = options.keep_comments;
  TokenPrinter printer(sources_, options.line_markers, sink);
  printer.print_first_marker(main_file_->source.path);
  std::array<Token, kBatchSize> batch;
  for (bool is_done = false; !is_done;) {
    const Token* end = read(batch.begin(), batch.end());
    printer.print({batch.cbegin(), end});
    is_done = end[-1].is(TokenKind::Eof);
    if (contexts_.empty()) sources_.release_expansions(0);
  }
  printer.flush();
}

}  // namespace quern
