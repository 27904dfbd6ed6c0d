// The compiler takes tokens in batches. While a batch is being made, time is charged to the file that is open. The time
// until the next is the parser's, and is shared among the files by their tokens in the batch.
#include "explain/preprocessing.h"

#include "pp/core.h"

namespace quern::explain {
namespace {

constexpr std::size_t kMostLiteralBytes = 256;

}  // namespace

void PreprocessingRecorder::begin(LexerContext& context) {
  context_ = &context;
  macros_.attach(context);
}

void PreprocessingRecorder::charge_open_file() {
  const u64 now = clock_.now();
  if (is_reading_ && !open_.empty()) inclusions_[open_.back()].own.nanoseconds += now - last_time_;
  last_time_ = now;
}

void PreprocessingRecorder::charge_last_batch() {
  const u64 now = clock_.now();
  u64 tokens = 0;
  for (const Share& share : batch_) tokens += share.tokens;
  for (const Share& share : batch_) {
    inclusions_[share.inclusion].own.tokens += share.tokens;
    inclusions_[share.inclusion].own.nanoseconds += (now - last_time_) * share.tokens / tokens;
  }
  batch_.clear();
  last_time_ = now;
}

void PreprocessingRecorder::reading() {
  charge_last_batch();
  is_reading_ = true;
  errors_before_ = context_->diags.error_count();
}

void PreprocessingRecorder::has_read(std::span<const Token> tokens) {
  charge_open_file();
  const Clock::Stop stop(clock_);
  is_reading_ = false;
  has_failed_ |= context_->diags.error_count() != errors_before_;
  for (const Token& token : tokens) {
    if (token.is(TokenKind::Eof)) break;
    if (stretch_ + 1 < stretches_.size()) {
      const u32 position = places_.sources().expansion_loc(token.loc).raw;
      while (stretch_ + 1 < stretches_.size() && stretches_[stretch_ + 1].start.raw <= position) ++stretch_;
    }
    const u32 inclusion = stretches_[stretch_].inclusion;
    if (batch_.empty() || batch_.back().inclusion != inclusion) batch_.push_back({inclusion, 0});
    ++batch_.back().tokens;
  }
}

void PreprocessingRecorder::converted(const InputFile& file, std::string_view charset) {
  user_file_numbers_[&file] = user_files_.size();
  user_files_.push_back({&file, std::string(charset)});
}

Inclusion& PreprocessingRecorder::add_inclusion(const FoundFile& found, SourceLoc included_from,
                                                Inclusion::Outcome outcome) {
  // What options bring in before the main file stands below it all the same.
  const u32 depth = open_.size() + (included_from && !has_main_file_);
  return inclusions_.emplace_back(Inclusion{depth, outcome, std::string(found.file->source.path),
                                            found.header_kind != HeaderKind::User, places_.of(included_from)});
}

void PreprocessingRecorder::entered(const FoundFile& found, SourceLoc included_from, SourceLoc start) {
  charge_open_file();
  const Clock::Stop stop(clock_);
  const InputFile& file = *found.file;
  has_main_file_ |= !included_from;
  places_.file_number(start);
  add_inclusion(found, included_from, Inclusion::Outcome::Read);
  stretches_.push_back({start, open_.push_back(inclusions_.size() - 1)});
  if (found.header_kind == HeaderKind::User && user_file_numbers_[&file] == KeyMap::kAbsent) converted(file, {});
  if (!query_) return;
  const std::string_view path = file.source.path;
  const bool is_named =
      path.ends_with(query_->path) && path.substr(0, path.size() - query_->path.size()).ends_with('/');
  if (query_->identity ? file.contents.identity() == *query_->identity : is_named)
    queried_files_.push_back(&file.source);
}

void PreprocessingRecorder::left(SourceLoc end) {
  charge_open_file();
  open_.pop_back();
  if (!open_.empty()) stretches_.push_back({end.advanced(1), open_.back()});
}

void PreprocessingRecorder::skipped(const FoundFile& found, SourceLoc included_from, Skip reason) {
  const bool has_guard = reason == Skip::Guard;
  Inclusion& inclusion =
      add_inclusion(found, included_from, has_guard ? Inclusion::Outcome::Guard : Inclusion::Outcome::Once);
  if (has_guard) inclusion.guard = found.file->guard->text();
}

void PreprocessingRecorder::branched(const Token& name, Branch branch) {
  const Clock::Stop stop(clock_);
  const Place place = places_.of(name.loc);
  const bool opens = name.spelling().starts_with("if");
  if (!opens && !open_conditionals_.empty()) conditionals_[open_conditionals_.pop_back()].end = place;
  if (branch == Branch::End) return;

  const SourceSegment& segment = places_.sources().segment(name.loc);
  lex_line(*context_, segment.file->text.substr(segment.offset_of(name.loc)), tokens_);
  append_spellings(text_ = "#", tokens_);

  const u32 first_name = names_.size();
  const bool is_tested = branch == Branch::True || branch == Branch::False;
  for (u32 index = 1; is_tested && index < tokens_.size(); ++index) {
    const Token& token = tokens_[index];
    if (!token.is(TokenKind::Identifier) || token.spelling() == "defined") continue;
    const u32 definition = macros_.definition_of(token.name);
    if (!std::count(names_.begin() + first_name, names_.end(), definition)) names_.push_back(definition);
    // The words after __has_include and its kin are not macros' names.
    const bool has_operand =
        token.spelling().starts_with("__has") && index + 1 < tokens_.size() && tokens_[index + 1].is(TokenKind::LParen);
    while (has_operand && index < tokens_.size() && !tokens_[index].is(TokenKind::RParen)) ++index;
  }
  conditionals_.push_back(
      {place, 0, open_conditionals_.size(), branch, strings_.intern(text_), first_name, names_.size() - first_name});
  open_conditionals_.push_back(conditionals_.size() - 1);
}

bool PreprocessingRecorder::follows_macros_at(SourceLoc loc) {
  const SourceManager& sources = places_.sources();
  if (!query_) return !sources.is_system_header(loc);
  // A use that starts on an earlier line may reach the one that is wanted.
  const SourceSegment& segment = sources.segment(sources.expansion_loc(loc));
  return std::count(queried_files_.begin(), queried_files_.end(), segment.file) &&
         sources.physical_line(segment, sources.expansion_loc(loc)) <= query_->line;
}

void PreprocessingRecorder::called(const Token& name, const Macro& macro, std::span<const Token> arguments,
                                   bool is_outermost) {
  if (is_outermost) macros_.begin_use(name, follows_macros_at(name.loc));
  macros_.called(name, macro, arguments);
}

void PreprocessingRecorder::decoded(std::span<const Token> pieces, std::string_view bytes, u32 unit_size) {
  const SourceLoc loc = pieces[0].loc;
  // A template's tokens are parsed once for each instance.
  if (places_.sources().is_system_header(loc) || std::exchange(seen_literals_[u64{loc.raw}], 0) == 0) return;
  literals_.open_object().number("place", places_.of(loc)).open_array("pieces");
  for (const Token& piece : pieces) literals_.string(piece.spelling());
  literals_.close_array().number("size", bytes.size()).number("unitSize", unit_size);
  literals_.key("bytes").hex(as_bytes(bytes.substr(0, kMostLiteralBytes))).close_object();
}

void PreprocessingRecorder::finish() {
  has_failed_ |= is_reading_ || (context_ && inclusions_.empty());
  is_reading_ ? charge_open_file() : charge_last_batch();
  const auto main = std::find_if(inclusions_.begin(), inclusions_.end(), [](auto& item) { return item.depth == 0; });
  if (main != inclusions_.end()) std::rotate(inclusions_.begin(), main, main + 1);

  // By depth: the sum of the inclusions since the last one that is less deep.
  std::vector<Inclusion::Cost> sums;
  for (auto item = inclusions_.rbegin(); item != inclusions_.rend(); ++item) {
    sums.resize(item->depth + 2);
    const Inclusion::Cost below = std::exchange(sums[item->depth + 1], {});
    item->total = {item->own.tokens + below.tokens, item->own.nanoseconds + below.nanoseconds};
    sums[item->depth].tokens += item->total.tokens;
    sums[item->depth].nanoseconds += item->total.nanoseconds;
  }
}

void PreprocessingRecorder::write(Json& json) const {
  constexpr std::string_view kOutcomes[] = {"read", "guard", "once"};
  constexpr std::string_view kBranches[] = {"true", "false", "late", "else"};
  json.open_object().open_array("includes");
  for (const Inclusion& item : inclusions_) {
    json.open_object().number("depth", item.depth).string("path", item.path).boolean("system", item.is_system);
    json.number("from", item.from).string("outcome", kOutcomes[static_cast<u8>(item.outcome)]);
    if (!item.guard.empty()) json.string("guard", item.guard);
    json.number("ownTokens", item.own.tokens).number("tokens", item.total.tokens);
    json.number("ownTime", item.own.nanoseconds).number("time", item.total.nanoseconds).close_object();
  }
  json.close_array().open_array("branches");
  for (const Conditional& item : conditionals_) {
    json.open_array().number(item.place).number(item.end).number(item.depth).string(strings_[item.text]);
    json.string(kBranches[static_cast<u8>(item.branch)]);
    json.numbers(std::span<const u32>(names_.data() + item.first_name, item.name_count)).close_array();
  }
  json.close_array();
  macros_.write(json);
  json.open_array("literals").raw(literals_.text()).close_array().close_object();
}

}  // namespace quern::explain
