// Decides the fate of each report from the options and the pragmas in force.
#include "diag/diagnostics.h"

#include <cstdio>
#include <cstring>

#include "base/format.h"
#include "base/name.h"
#include "base/output_file.h"
#include "base/path.h"
#include "base/text.h"
#include "diag/render.h"
#include "diag/sarif.h"
#include "diag/warn_diags.h"

namespace quern {

namespace {

// Warnings that another name also turns on and off.
constexpr std::pair<std::string_view, std::string_view> kWarningGroups[] = {
    {"comment", "comments"},
    {"format-extra-args", "format"},
    {"format-zero-length", "format"},
    {"implicit-function-declaration", "implicit"},
    {"implicit-int", "implicit"},
    {"unused-but-set-variable", "unused"},
    {"unused-function", "unused"},
    {"unused-label", "unused"},
    {"unused-local-typedefs", "unused"},
    {"unused-value", "unused"},
    {"unused-variable", "unused"},
};

// #warning is addressed to the user even from a system header.
constexpr std::string_view kWarningDirectiveOption = "cpp";

// The names that control a warning, the most specific first. Some may be empty.
std::array<std::string_view, 3> controlling_names(const DiagInfo& diag) {
  std::array<std::string_view, 3> names{diag.option};
  for (const auto& [member, group] : kWarningGroups) {
    if (member == diag.option) names[1] = group;
  }
  if (diag.severity == Severity::WarningAll) names[2] = "all";
  if (diag.severity == Severity::WarningExtra) names[2] = "extra";
  if (diag.severity == Severity::Pedantic) names[2] = "pedantic";
  return names;
}

DiagnosticOptions::Setting combined_setting(const DiagnosticOptions& options, const DiagInfo& diag) {
  DiagnosticOptions::Setting combined;
  if (options.settings.empty()) return combined;
  for (const std::string_view name : controlling_names(diag)) {
    for (const DiagnosticOptions::Setting& setting : options.settings) {
      if (setting.name != name) continue;
      if (!combined.enabled) combined.enabled = setting.enabled;
      if (!combined.is_error) combined.is_error = setting.is_error;
    }
  }
  return combined;
}

bool is_on_by_default(const DiagnosticOptions& options, Severity severity) {
  if (severity == Severity::Pedantic) return options.pedantic || options.pedantic_errors;
  return severity == Severity::Warning || severity == Severity::PedanticAlways || severity == Severity::Permissive;
}

std::string option_note(const DiagInfo& diag, bool is_promoted) {
  if (diag.severity == Severity::Permissive) return "-fpermissive";
  const std::string_view name = diag.option.empty() && diag.severity == Severity::Pedantic ? "pedantic" : diag.option;
  if (name.empty()) return is_promoted ? "-Werror" : "";
  return format("{}{}", is_promoted ? "-Werror=" : "-W", name);
}

}  // namespace

DiagArg::DiagArg(const Name* name) : text_(name ? name->text() : "<anonymous>") {}

void DiagArg::append_to(std::string& out) const {
  switch (kind_) {
  case Kind::Text: out += text_; break;
  case Kind::Character: out += static_cast<char>(number_); break;
  case Kind::Signed: append_format(out, "{}", static_cast<i64>(number_)); break;
  case Kind::Unsigned: append_format(out, "{}", number_); break;
  }
}

std::string format_message(std::string_view text, std::span<const DiagArg> args) {
  std::string message;
  for (const DiagArg& arg : args) {
    const std::size_t hole = text.find("{}");
    if (hole == std::string_view::npos) break;
    message += text.substr(0, hole);
    text.remove_prefix(hole + 2);
    const bool has_two_names = !arg.familiar_name().empty() && remove_prefix(text, "'");
    if (has_two_names) (message += arg.familiar_name()) += "' {aka '";
    arg.append_to(message);
    if (has_two_names) message += "'}";
  }
  return message += text;
}

void DiagnosticOptions::add_warning_option(std::string_view option) {
  bool on = !remove_prefix(option, "no-");
  if (option == "error") {
    warnings_are_errors = on;
    return;
  }
  if (option == "system-headers") warn_in_system_headers = on;
  if (option == "fatal-errors") error_limit = on ? 1 : DiagnosticOptions().error_limit;

  const bool sets_error = remove_prefix(option, "error=") || remove_prefix(option, "error-");
  if (option.ends_with("=0")) on = false;
  const std::string_view name = option.empty() ? "extra" : option.substr(0, option.find('='));
  if (remove_prefix(option, "implicit-fallthrough=") && !option.empty()) fallthrough_level = option[0] - '0';
  if (option == "format=2") add_warning_option("format-security");
  if (name == "pedantic" && (on || !sets_error)) pedantic = on;

  auto setting = std::find_if(settings.begin(), settings.end(), [&](const Setting& item) { return item.name == name; });
  if (setting == settings.end()) setting = settings.insert(setting, {std::string(name)});
  if (sets_error) setting->is_error = on;
  if (on || !sets_error) setting->enabled = on;
}

void Diagnostics::add_pragma(SourceLoc loc, PragmaAction action, std::string_view warning) {
  if (listener_) listener_->pragma_added(loc, action, warning);
  u32 previous = pragmas_.size();
  if (previous && pragmas_.back().action == PragmaAction::Pop) previous = pragmas_.back().previous;
  if (action == PragmaAction::Push) return pushed_pragmas_.push_back(previous);
  if (action == PragmaAction::Pop) {
    previous = pushed_pragmas_.empty() ? 0 : pushed_pragmas_.back();
    if (!pushed_pragmas_.empty()) pushed_pragmas_.pop_back();
  }
  pragmas_enable_warnings_ |= action == PragmaAction::Warn || action == PragmaAction::Error;
  loc = sources_->expansion_loc(loc);
  if (!pragmas_.empty()) loc.raw = std::max(loc.raw, pragmas_.back().loc.raw);
  pragmas_.push_back({loc, action, previous, std::string(warning.substr(0, warning.find('=')))});
}

std::optional<Diagnostics::PragmaAction> Diagnostics::pragma_action(const DiagInfo& diag, SourceLoc loc) const {
  if (pragmas_.empty() || !loc) return std::nullopt;
  const u32 position = sources_->expansion_loc(loc).raw;
  u32 count = std::partition_point(pragmas_.begin(), pragmas_.end(),
                                   [&](const PragmaSetting& pragma) { return pragma.loc.raw <= position; }) -
              pragmas_.begin();
  const auto names = controlling_names(diag);
  for (; count; count = pragmas_[count - 1].previous) {
    const PragmaSetting& pragma = pragmas_[count - 1];
    if (!pragma.warning.empty() && contains(names, pragma.warning)) {
      return pragma.action;
    }
  }
  return std::nullopt;
}

Diagnostics::Outcome Diagnostics::outcome(const DiagInfo& diag, SourceLoc loc) const {
  switch (diag.severity) {
  case Severity::Note: return last_was_shown_ ? Outcome::Note : Outcome::Ignored;
  case Severity::Error:
  case Severity::Fatal: return Outcome::Error;
  case Severity::Permissive: return options_.permissive ? warning_outcome(diag, loc) : Outcome::Error;
  default: return warning_outcome(diag, loc);
  }
}

Diagnostics::Outcome Diagnostics::warning_outcome(const DiagInfo& diag, SourceLoc loc) const {
  if (options_.no_warnings) return Outcome::Ignored;
  const DiagnosticOptions::Setting setting = combined_setting(options_, diag);
  const bool enabled = setting.enabled.value_or(is_on_by_default(options_, diag.severity));
  if (!enabled && !pragmas_enable_warnings_) return Outcome::Ignored;
  if (loc && !options_.warn_in_system_headers && diag.option != kWarningDirectiveOption &&
      (sources_->is_system_header(loc) || sources_->is_spelled_in_system_header(loc))) {
    return Outcome::Ignored;
  }
  if (const std::optional<PragmaAction> action = pragma_action(diag, loc)) {
    if (action == PragmaAction::Ignore) return Outcome::Ignored;
    return action == PragmaAction::Error ? Outcome::PromotedWarning : Outcome::Warning;
  }
  if (!enabled) return Outcome::Ignored;
  const bool is_pedantic = diag.severity == Severity::Pedantic || diag.severity == Severity::PedanticAlways;
  if (is_pedantic && options_.pedantic_errors && setting.is_error.value_or(true)) return Outcome::Error;
  return setting.is_error.value_or(options_.warnings_are_errors) ? Outcome::PromotedWarning : Outcome::Warning;
}

bool Diagnostics::report_list(SourceLoc loc, const DiagInfo& diag, std::span<const DiagArg> args) {
  const Outcome result = outcome(diag, loc);
  if (result != Outcome::Note && diag.severity != Severity::Note) last_was_shown_ = result != Outcome::Ignored;
  if (result == Outcome::Ignored) return false;

  DiagLabel label = diag.severity == Severity::Fatal ? DiagLabel::Fatal : DiagLabel::Error;
  if (result == Outcome::Note) label = DiagLabel::Note;
  if (result == Outcome::Warning) label = DiagLabel::Warning;
  const std::string message = format_message(diag.text, args);
  if (listener_) listener_->shown(loc, diag, message);
  const bool is_text = options_.format == DiagnosticOptions::Format::Text || !sources_;
  if (is_text) {
    DiagRenderer(options_, sources_, last_include_, text_)
        .render(loc, label, message, option_note(diag, result == Outcome::PromotedWarning));
  } else {
    add_sarif_result(sarif_results_, *sources_, loc, label, message, option_note(diag, false));
  }

  if (label < DiagLabel::Error) return true;
  ++error_count_;
  promoted_count_ += result == Outcome::PromotedWarning;
  if (label == DiagLabel::Fatal) {
    if (loc && is_text) text_ += "compilation terminated.\n";
    throw FatalError{};
  }
  if (error_count_ == options_.error_limit) {
    if (is_text) append_format(text_, "compilation terminated due to -fmax-errors={}.\n", error_count_);
    throw FatalError{};
  }
  return true;
}

void Diagnostics::finish_unit(std::string_view input, std::string_view output) {
  if (options_.format == DiagnosticOptions::Format::Text) return;
  const std::string log = make_sarif_log(std::exchange(sarif_results_, {}), !has_errors());
  if (options_.format == DiagnosticOptions::Format::SarifStderr) return static_cast<void>(text_ += log);
  if (output.starts_with("/dev/")) output = {};
  const std::string path = format("{}{}.sarif", folder_of(output), file_name_of(input));
  if (const int error = write_file(path, log)) {
    const ScopedValue as_text(sources_, nullptr);
    report(Diag::CannotWriteLog, path, describe_errno(error));
  }
}

void Diagnostics::flush() {
  const std::string text = take_text();
  if (!text.empty()) std::fwrite(text.data(), 1, text.size(), stderr);
}

}  // namespace quern
