#include "pp/read_ahead.h"

#include "base/activity.h"
#include "pp/core.h"

namespace quern {

ReadAhead::ReadAhead(const PreprocessorOptions& options, const LanguageOptions& language, NameTable& names,
                     SourceManager& sources, Diagnostics& diags)
    : names_(names),
      sources_(sources),
      diags_(diags),
      literals_(language, options.charsets, diags, sources.arena()),
      own_diags_(diags.options(), &own_sources_, this),
      tasks_(*options.threads) {
  names_.share(&turn_);
}

ReadAhead::~ReadAhead() { names_.share(nullptr); }

void ReadAhead::shown(SourceLoc loc, const DiagInfo& diag, std::string_view message) {
  note({.loc = loc, .diag = DiagInfo{diag.severity, diag.option, "{}"}, .text = std::string(message)});
}

void ReadAhead::pragma_added(SourceLoc loc, Diagnostics::PragmaAction action, std::string_view warning) {
  note({.loc = loc, .action = action, .text = std::string(warning)});
}

void ReadAhead::note(Event event) {
  // Opening the main file belongs to no batch.
  if (!filling_) return replay(event);
  own_sources_.keep_expansions();
  filling_->events.push_back(std::move(event));
}

void ReadAhead::replay(const Event& event) {
  if (event.diag) {
    diags_.report(event.loc, *event.diag, event.text);
  } else {
    diags_.add_pragma(event.loc, event.action, event.text);
  }
}

void ReadAhead::fill_batch(PreprocessorCore& core) {
  Batch& batch = batch_at(filled_count_);
  const ScopedValue filling(filling_, &batch);
  const auto place = [&core] { return core.describe_position(); };
  const Activity activity("preprocessing at", &place);
  batch.tokens.clear();
  batch.events.clear();
  try {
    batch.tokens.truncate(core.read_for_compiler({batch.tokens.extend(kBatchSize), kBatchSize}));
  } catch (...) {
    batch.failure = std::current_exception();
  }
  own_diags_.take_text();
  copy_new_segments(batch);
  batch.expansions = own_sources_.expansions();
  is_at_end_ = batch.failure || batch.tokens.back().is(TokenKind::Eof);
  ++filled_count_;
  filled_count_.notify_one();
}

void ReadAhead::copy_new_segments(Batch& batch) {
  batch.segments.clear();
  batch.segments.append(own_sources_.segments().subspan(copied_segments_));
  copied_segments_ += batch.segments.size();
  for (SourceSegment& segment : batch.segments) {
    const SourceFile*& copy = file_copies_[segment.file];
    if (!copy) copy = own_sources_.arena().make<SourceFile>(*segment.file);
    segment.file = copy;
  }
}

// The task ends when all batches are full, so that its thread can generate code meanwhile.
void ReadAhead::start_task(PreprocessorCore& core) {
  has_task_ = true;
  tasks_->run([this, &core] {
    while (!is_at_end_ && waiting_count() < kBatchCount - 1) {
      const Lock lock(turn_);
      if (!is_at_end_) fill_batch(core);
    }
    has_task_ = false;
  });
}

void ReadAhead::wait_for_batch(PreprocessorCore& core) {
  while (waiting_count() == 0) {
    if (!turn_.try_lock()) {
      // The task is filling a batch, or is about to.
      filled_count_.wait(taken_count_);
      continue;
    }
    const Lock lock(turn_);
    turn_.unlock();
    if (waiting_count() == 0) fill_batch(core);
  }
}

std::size_t ReadAhead::read(PreprocessorCore& core, std::span<Token> buffer) {
  wait_for_batch(core);
  Batch& batch = batch_at(taken_count_);
  if (used_tokens_ == 0) {
    if (waiting_count() <= kBatchCount / 2 && !has_task_ && !is_at_end_) start_task(core);
    for (const SourceSegment& segment : batch.segments) sources_.add_segment(segment);
    sources_.follow_expansions(batch.expansions);
    for (const Event& event : batch.events) replay(event);
    if (batch.failure) std::rethrow_exception(batch.failure);
  }
  const std::size_t count = std::min<std::size_t>(buffer.size(), batch.tokens.size() - used_tokens_);
  std::copy_n(&batch.tokens[used_tokens_], count, buffer.begin());
  used_tokens_ += count;
  if (used_tokens_ == batch.tokens.size()) {
    used_tokens_ = 0;
    ++taken_count_;
  }
  return count;
}

}  // namespace quern
