// Records what the preprocessor does with one unit: its headers and their cost, conditionals, macros and literals.
#pragma once

#include "base/mapped_file.h"
#include "explain/clock.h"
#include "explain/macros.h"
#include "pp/observer.h"

namespace quern::explain {

// The one line whose macros are wanted. The path may be the end of a header's.
struct LineQuery {
  std::string_view path;
  std::optional<FileIdentity> identity;
  u32 line = 0;
};

struct Inclusion {
  enum class Outcome : u8 { Read, Guard, Once };
  struct Cost {
    u64 tokens = 0;
    u64 nanoseconds = 0;  // to preprocess, parse and check
  };

  u32 depth;
  Outcome outcome;
  std::string path;
  bool is_system;
  Place from;
  std::string guard;
  Cost own;
  Cost total;  // with what it includes
};

class PreprocessingRecorder final : public PreprocessorObserver {
 public:
  // A file of the user's that was read.
  struct UserFile {
    const InputFile* input;
    std::string charset;  // empty unless it was converted
  };

  // Without a query, the macros used outside system headers are followed.
  PreprocessingRecorder(Places& places, Clock& clock, const LineQuery* query)
      : places_(places), clock_(clock), query_(query), macros_(places) {}

  // The preprocessor has stopped, and is still there.
  void finish();
  bool has_failed() const { return has_failed_; }
  bool has_read_queried_file() const { return !queried_files_.empty(); }
  LexerContext* context() const { return context_; }
  std::span<const UserFile> user_files() const { return user_files_; }

  std::span<const Inclusion> inclusions() const { return inclusions_; }
  const MacroRecorder& macros() const { return macros_; }
  void write(Json& json) const;

 private:
  struct Conditional {
    Place place;
    Place end;  // of the next directive of the same conditional
    u32 depth;
    Branch branch;
    u32 text;
    u32 first_name;  // in names_
    u32 name_count;
  };
  // The text from `start` on belongs to this inclusion.
  struct Stretch {
    SourceLoc start;
    u32 inclusion;
  };
  struct Share {
    u32 inclusion;
    u32 tokens;
  };

  void begin(LexerContext& context) override;
  void reading() override;
  void has_read(std::span<const Token> tokens) override;
  void converted(const InputFile& file, std::string_view charset) override;
  void entered(const FoundFile& found, SourceLoc included_from, SourceLoc start) override;
  void left(SourceLoc end) override;
  void skipped(const FoundFile& found, SourceLoc included_from, Skip reason) override;
  void branched(const Token& name, Branch branch) override;
  void called(const Token& name, const Macro& macro, std::span<const Token> arguments, bool is_outermost) override;
  void replaced(std::span<const Token> tokens, u32 loc_bias) override { macros_.replaced(tokens, loc_bias); }
  void decoded(std::span<const Token> pieces, std::string_view bytes, u32 unit_size) override;

  Inclusion& add_inclusion(const FoundFile& found, SourceLoc included_from, Inclusion::Outcome outcome);
  void charge_open_file();
  void charge_last_batch();
  bool follows_macros_at(SourceLoc loc);

  Places& places_;
  Clock& clock_;
  const LineQuery* query_;
  LexerContext* context_ = nullptr;
  MacroRecorder macros_;

  std::vector<Inclusion> inclusions_;
  FlatVector<u32> open_;
  FlatVector<Stretch> stretches_;
  u32 stretch_ = 0;          // of the last token that was read
  FlatVector<Share> batch_;  // whose tokens the compiler is working on
  u64 last_time_ = 0;
  bool has_main_file_ = false;
  std::vector<UserFile> user_files_;
  KeyMap user_file_numbers_;
  FlatVector<const SourceFile*> queried_files_;

  FlatVector<Conditional> conditionals_;
  FlatVector<u32> open_conditionals_;
  FlatVector<u32> names_;  // the definitions that conditions depend on
  Strings strings_;
  FlatVector<Token> tokens_;
  std::string text_;

  Json literals_;
  KeyMap seen_literals_;

  bool is_reading_ = false;
  u32 errors_before_ = 0;
  bool has_failed_ = false;
};

}  // namespace quern::explain
