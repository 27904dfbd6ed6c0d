#include "explain/macros.h"

#include "pp/core.h"

namespace quern::explain {

void lex_line(LexerContext& context, std::string_view text, FlatVector<Token>& out) {
  Lexer lexer(context, text, SourceLoc{1});
  lexer.silence();
  out.clear();
  for (Token token; lexer.lex_in_line(token), !token.is(TokenKind::EndOfLine);) out.push_back(token);
}

u32 MacroRecorder::definition_of(const Name* name) {
  const Macro* macro = is_defined(name) ? name->macro : nullptr;
  u32& number = definition_numbers_[macro ? static_cast<const void*>(macro) : name];
  if (number != KeyMap::kAbsent) return number;
  using Kind = MacroDefinition::Kind;
  MacroDefinition definition{!macro                ? Kind::Undefined
                             : macro->is_builtin() ? Kind::BuiltIn
                                                   : Kind::Defined,
                             std::string(name->text())};
  if (definition.kind == Kind::Defined) {
    lex_line(*context_, {macro->text, macro->size}, tokens_);
    append_spellings(definition.text, tokens_);
    definition.place = places_.of(macro->loc);
  }
  definitions_.push_back(std::move(definition));
  return number = definitions_.size() - 1;
}

void MacroRecorder::append(const Token& token, bool has_space, FlatVector<Piece>& pieces, std::string& text) {
  const std::string_view spelling = token.spelling();
  if (has_space) text += ' ';
  text += spelling;
  pieces.push_back({token.loc, static_cast<u32>(spelling.size() + has_space), token.is_word() ? token.name : nullptr,
                    token.kind, has_space});
}

void MacroRecorder::begin_use(const Token& name, bool is_wanted) {
  is_following_ = is_wanted;
  if (!is_wanted) return;
  text_.clear();
  pieces_.clear();
  calls_.clear();
  foreign_calls_ = 0;
  append(name, false, pieces_, text_);
  const Place place = places_.of(name.loc);
  uses_.push_back({place, place, static_cast<u32>(text_.size()), text_});
}

void MacroRecorder::give_up() {
  uses_.back().is_cut_short = true;
  is_following_ = false;
}

std::optional<u32> MacroRecorder::find_call(const Token& name, bool needs_arguments) const {
  for (u32 index = calls_.empty() ? 0 : calls_.back().pieces_before + 1; index < pieces_.size(); ++index) {
    if (pieces_[index].loc != name.loc || pieces_[index].name != name.name) continue;
    if (!needs_arguments || index + 1 == pieces_.size() || pieces_[index + 1].kind == TokenKind::LParen) return index;
  }
  return std::nullopt;
}

std::optional<u32> MacroRecorder::find_end_of_arguments(u32 name) const {
  i32 depth = 0;
  for (u32 index = name + 1; index < pieces_.size(); ++index) {
    depth += (pieces_[index].kind == TokenKind::LParen) - (pieces_[index].kind == TokenKind::RParen);
    if (depth <= 0) return index == name + 1 ? std::nullopt : std::optional(index + 1);
  }
  return std::nullopt;
}

// The rest of the call comes from the file, so it has been at the end of the text since the start.
void MacroRecorder::continue_call_from_file(u32 name, std::span<const Token> arguments) {
  const std::size_t size = text_.size();
  if (name + 1 == pieces_.size()) append(context_->make_token(TokenKind::LParen, {}, "("), false, pieces_, text_);
  for (std::size_t index = pieces_.size() - name - 2; index < arguments.size(); ++index) {
    append(arguments[index], arguments[index].flags & Token::kSpaceBefore, pieces_, text_);
  }
  MacroUse& use = uses_.back();
  use.last_place = std::max(use.last_place, places_.of(arguments.back().loc));
  const u32 added = text_.size() - size;
  use.texts.insert(use.call_size, text_, size);
  use.call_size += added;
  for (MacroStep& step : use.steps) step.text_end += added;
}

void MacroRecorder::called(const Token& name, const Macro& macro, std::span<const Token> arguments) {
  if (!is_following_) return;
  const std::optional<u32> start = foreign_calls_ ? std::nullopt : find_call(name, !arguments.empty());
  // It is in a directive among the arguments.
  if (!start) return void(++foreign_calls_);
  const bool is_test = macro.is_builtin() && name.spelling().starts_with("__has");
  std::optional<u32> end = arguments.empty() && !is_test ? *start + 1 : find_end_of_arguments(*start);
  if (!end && !is_test) continue_call_from_file(*start, arguments);
  if (!end) end = is_test ? *start + 1 : pieces_.size();
  calls_.push_back({*start, pieces_.size() - *end, definition_of(name.name)});
}

void MacroRecorder::replaced(std::span<const Token> tokens, u32 loc_bias) {
  if (!is_following_) return;
  if (foreign_calls_) return void(--foreign_calls_);
  MacroUse& use = uses_.back();
  if (use.steps.size() == kMostSteps || text_.size() + tokens.size() > kMostBytes) return give_up();

  const Call call = calls_.pop_back();
  const u32 first = call.pieces_before, last = pieces_.size() - call.pieces_after;
  MacroStep::Range bytes{0, 0};
  for (u32 index = 0; index < last; ++index) (index < first ? bytes.start : bytes.size) += pieces_[index].size;

  // The space before the name stays, unless nothing takes the name's place.
  const bool keeps_space = pieces_[first].has_space && !tokens.empty();
  bytes = {bytes.start + keeps_space, bytes.size - keeps_space};
  const std::size_t text_start = use.texts.size();
  new_pieces_.clear();
  for (Token token : tokens) {
    token.loc.raw += loc_bias;
    append(token, !new_pieces_.empty() && (token.flags & Token::kSpaceBefore), new_pieces_, use.texts);
  }
  if (keeps_space) {
    new_pieces_[0].has_space = true;
    ++new_pieces_[0].size;
  }
  new_pieces_.append({pieces_.begin() + last, pieces_.end()});
  pieces_.truncate(first);
  pieces_.append(new_pieces_);

  const std::string_view text = text_;
  const MacroStep::Range characters{utf16_length(text.substr(0, bytes.start)),
                                    utf16_length(text.substr(bytes.start, bytes.size))};
  use.steps.push_back({call.definition, bytes, characters, static_cast<u32>(use.texts.size())});
  text_.replace(bytes.start, bytes.size, use.texts, text_start);
}

void MacroRecorder::write(Json& json) const {
  constexpr std::string_view kKinds[] = {"undefined", "defined", "built-in"};
  json.open_array("definitions");
  for (const MacroDefinition& definition : definitions_) {
    json.open_array().string(definition.name).string(kKinds[static_cast<u8>(definition.kind)]);
    json.string(definition.text).number(definition.place).close_array();
  }
  json.close_array().open_array("macros");
  for (const MacroUse& use : uses_) {
    const std::string_view texts = use.texts;
    json.open_object().number("place", use.place).string("call", texts.substr(0, use.call_size));
    if (use.last_place != use.place) json.number("lastPlace", use.last_place);
    if (use.is_cut_short) json.boolean("cutShort", true);
    json.open_array("steps");
    u32 start = use.call_size;
    for (const MacroStep& step : use.steps) {
      json.open_array().number(step.definition).number(step.characters.start).number(step.characters.size);
      json.string(texts.substr(start, step.text_end - start)).close_array();
      start = step.text_end;
    }
    json.close_array().close_object();
  }
  json.close_array();
}

}  // namespace quern::explain
