// Runs the preprocessor on another thread, some batches of tokens ahead of the parser.
//
// The two share only the names. The preprocessor has locations and diagnostics of its own, and each batch carries what
// it added to them, so the parser's side comes out as if it had read each batch itself. It does so whenever no thread
// has.
#pragma once

#include <tsl/robin_map.h>

#include <atomic>

#include "base/thread_pool.h"
#include "pp/literals.h"
#include "pp/preprocessor.h"

namespace quern {

class ReadAhead final : DiagListener {
 public:
  ReadAhead(const PreprocessorOptions& options, const LanguageOptions& language, NameTable& names,
            SourceManager& sources, Diagnostics& diags);
  ReadAhead(const ReadAhead&) = delete;
  ReadAhead& operator=(const ReadAhead&) = delete;
  ~ReadAhead();

  // What to make the preprocessor with.
  SourceManager& own_sources() { return own_sources_; }
  Diagnostics& own_diags() { return own_diags_; }

  // These two are as Preprocessor's.
  std::size_t read(PreprocessorCore& core, std::span<Token> buffer);
  LiteralDecoder& literals() { return literals_; }
  // Returns when no other thread uses the preprocessor.
  void stop() { tasks_.reset(); }

 private:
  static constexpr u32 kBatchCount = 64;
  static constexpr u32 kBatchSize = 512;

  // A diagnostic, or else `#pragma GCC diagnostic`.
  struct Event {
    SourceLoc loc;
    std::optional<DiagInfo> diag;
    Diagnostics::PragmaAction action{};
    std::string text;
  };

  struct Batch {
    FlatVector<Token> tokens;
    FlatVector<SourceSegment> segments;
    std::span<MacroExpansion> expansions;  // All so far.
    std::vector<Event> events;
    std::exception_ptr failure;
  };

  void shown(SourceLoc loc, const DiagInfo& diag, std::string_view message) override;
  void pragma_added(SourceLoc loc, Diagnostics::PragmaAction action, std::string_view warning) override;
  void note(Event event);
  void replay(const Event& event);

  u32 waiting_count() const { return filled_count_ - taken_count_; }
  Batch& batch_at(u32 count) { return batches_[count % kBatchCount]; }
  void fill_batch(PreprocessorCore& core);
  void copy_new_segments(Batch& batch);
  void start_task(PreprocessorCore& core);
  void wait_for_batch(PreprocessorCore& core);

  NameTable& names_;
  SourceManager& sources_;
  Diagnostics& diags_;
  LiteralDecoder literals_;
  u32 used_tokens_ = 0;  // Of the batch at `taken_count_`.

  Mutex turn_{Mutex::Recursive{}};  // Guards the preprocessor, the table of names and the members down to the next gap.
  SourceManager own_sources_;
  Diagnostics own_diags_;
  tsl::robin_map<const SourceFile*, const SourceFile*> file_copies_;  // Each side counts lines in its own.
  u32 copied_segments_ = 0;
  Batch* filling_ = nullptr;

  std::array<Batch, kBatchCount> batches_;
  std::atomic<u32> filled_count_ = 0;
  std::atomic<u32> taken_count_ = 0;
  std::atomic<bool> is_at_end_ = false;
  std::atomic<bool> has_task_ = false;
  std::optional<TaskGroup> tasks_;
};

}  // namespace quern
