// Reporting errors and warnings. Each area lists its diagnostics in a table (pp.def, front.def and so on), which its
// own header (pp_diags.h, front_diags.h) turns into constants named Diag::Id, so a new row rebuilds only that area.
#pragma once

#include <type_traits>

#include "base/common.h"
#include "diag/source_loc.h"

namespace quern {

struct Name;

enum class Severity : u8 {
  Note,            // Shown if the diagnostic before it was.
  Warning,         // On unless turned off.
  WarningAll,      // On with -Wall.
  WarningExtra,    // On with -Wextra.
  WarningOff,      // On only when asked for by name.
  Pedantic,        // Shown with -pedantic; an error with -pedantic-errors.
  PedanticAlways,  // A warning by default; an error with -pedantic-errors.
  Permissive,      // An error that -fpermissive makes a warning.
  Error,
  Fatal,  // An error after which report() throws FatalError.
};

struct DiagInfo {
  Severity severity;
  std::string_view option;  // gcc's name for the warning, without -W; may be empty.
  std::string_view text;    // Each {} takes the next argument; other braces stand for themselves.
};

// One row of a table.
#define QUERN_DEFINE_DIAG(id, severity, option, text) inline constexpr DiagInfo id{Severity::severity, option, text};

// A view of one argument of a report.
class DiagArg {
 public:
  DiagArg(std::string_view text) : text_(text) {}
  DiagArg(const std::string& text) : text_(text) {}
  DiagArg(const char* text) : text_(text) {}
  DiagArg(const Name* name);
  DiagArg(char character) : number_(character), kind_(Kind::Character) {}
  template <class T, class = std::enable_if_t<std::is_integral_v<T>>>
  DiagArg(T number) : number_(number), kind_(std::is_signed_v<T> ? Kind::Signed : Kind::Unsigned) {}

  // Shown in its place, with the text after it: 'size_t' {aka 'unsigned long'}. Its hole must be in quotes.
  void set_familiar_name(std::string_view name) { familiar_name_ = name; }
  std::string_view familiar_name() const { return familiar_name_; }
  void append_to(std::string& out) const;

 private:
  enum class Kind : u8 { Text, Character, Signed, Unsigned };

  std::string_view text_;
  std::string_view familiar_name_;
  u64 number_ = 0;
  Kind kind_ = Kind::Text;
};

// The text of a diagnostic, with its arguments.
std::string format_message(std::string_view text, std::span<const DiagArg> args);

struct DiagnosticOptions {
  enum class Format : u8 { Text, SarifStderr, SarifFile };

  // Takes what follows -W: "all", "extra", "error", "error=x", "no-error=x", "no-x", "x", "format=2", "pedantic",
  // "system-headers", "fatal-errors". Names that no diagnostic has are accepted and have no effect.
  void add_warning_option(std::string_view option);

  struct Setting {
    std::string name;
    std::optional<bool> enabled;
    std::optional<bool> is_error;
  };

  std::string program_name = "quern";  // Stands in for a missing location.
  std::vector<Setting> settings;
  Format format = Format::Text;  // of what is said about a translation unit
  u8 fallthrough_level = 3;      // -Wimplicit-fallthrough=N: which comments count as the attribute
  bool no_warnings = false;      // -w
  bool warnings_are_errors = false;
  bool pedantic = false;
  bool pedantic_errors = false;  // Implies `pedantic`.
  bool permissive = false;
  bool warn_in_system_headers = false;
  bool color = false;
  bool show_caret = true;
  bool show_option = true;
  u32 error_limit = 100;  // Zero is no limit. Reaching it is fatal.
};

class DiagListener;

// Collects the rendered diagnostics of one translation unit or link. One thread at a time may use it.
class Diagnostics {
 public:
  enum class PragmaAction : u8 { Push, Pop, Ignore, Warn, Error };

  // All must outlive this object. Without `sources`, no report may have a location.
  explicit Diagnostics(const DiagnosticOptions& options, const SourceManager* sources = nullptr,
                       DiagListener* listener = nullptr)
      : options_(options), sources_(sources), listener_(listener) {}

  // Returns whether the diagnostic was shown. Throws FatalError after a fatal one, and at the error limit.
  template <class... Args>
  [[gnu::cold, gnu::noinline]] bool report(SourceLoc loc, const DiagInfo& diag, const Args&... args) {
    const std::array<DiagArg, sizeof...(Args)> list{DiagArg(args)...};
    return report_list(loc, diag, list);
  }
  template <class... Args>
  bool report(const DiagInfo& diag, const Args&... args) {
    return report(SourceLoc{}, diag, args...);
  }
  // Reports and throws FatalError.
  template <class... Args>
  [[noreturn]] void fatal(SourceLoc loc, const DiagInfo& diag, const Args&... args) {
    report(loc, diag, args...);
    throw FatalError{};
  }
  bool report_list(SourceLoc loc, const DiagInfo& diag, std::span<const DiagArg> args);

  // Whether a report at `loc` would be shown, for checks that cost something.
  bool is_enabled(const DiagInfo& diag, SourceLoc loc = {}) const { return outcome(diag, loc) != Outcome::Ignored; }

  bool has_errors() const { return error_count_ != 0; }
  // Errors other than warnings that an option made errors; after one, the tree may be incomplete.
  bool has_true_errors() const { return error_count_ != promoted_count_; }
  u32 error_count() const { return error_count_; }
  const DiagnosticOptions& options() const { return options_; }

  // `#pragma GCC diagnostic`. It applies by location, so reports may come in any order.
  void add_pragma(SourceLoc loc, PragmaAction action, std::string_view warning = {});

  // Ends a translation unit. A SARIF log joins the text, or goes to the folder of `output` under the name of `input`.
  void finish_unit(std::string_view input, std::string_view output);

  // What has been rendered since the last call.
  std::string take_text() { return std::exchange(text_, {}); }
  // Writes take_text() to standard error.
  void flush();

 private:
  enum class Outcome : u8 { Ignored, Note, Warning, PromotedWarning, Error };

  struct PragmaSetting {
    SourceLoc loc;
    PragmaAction action;
    u32 previous;  // How many settings were in force before this one; a pop goes back to its push.
    std::string warning;
  };

  Outcome outcome(const DiagInfo& diag, SourceLoc loc) const;
  Outcome warning_outcome(const DiagInfo& diag, SourceLoc loc) const;
  std::optional<PragmaAction> pragma_action(const DiagInfo& diag, SourceLoc loc) const;

  const DiagnosticOptions& options_;
  const SourceManager* sources_;
  DiagListener* listener_;
  std::string text_;
  std::string sarif_results_;
  std::vector<PragmaSetting> pragmas_;
  std::vector<u32> pushed_pragmas_;
  SourceLoc last_include_;
  u32 error_count_ = 0;
  u32 promoted_count_ = 0;
  bool last_was_shown_ = true;
  bool pragmas_enable_warnings_ = false;
};

// Is told enough to bring another Diagnostics to the same state.
class DiagListener {
 public:
  virtual void shown(SourceLoc loc, const DiagInfo& diag, std::string_view message) = 0;
  virtual void pragma_added(SourceLoc loc, Diagnostics::PragmaAction action, std::string_view warning) = 0;

 protected:
  ~DiagListener() = default;
};

}  // namespace quern
