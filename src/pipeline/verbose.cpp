// Describes the steps of a build.
#include "pipeline/verbose.h"

#include "base/format.h"
#include "base/mapped_file.h"
#include "base/text.h"

namespace quern::pipeline {
namespace {

std::string_view verb_for(const Step& step) {
  if (step.product <= Product::Preprocessed) return "Preprocess";
  if (step.product == Product::Nothing) return "Check";
  return step.kind == FileKind::Assembly ? "Assemble" : "Compile";
}

void append_search_list(std::string& text, const PreprocessorOptions& options) {
  const auto add = [&](const std::string& folder) {
    if (identify_file(folder.c_str())) append_format(text, " {}\n", folder);
  };
  text += "#include \"...\" search starts here:\n";
  std::ranges::for_each(options.quote_dirs, add);
  text += "#include <...> search starts here:\n";
  std::ranges::for_each(options.include_dirs, add);
  std::ranges::for_each(options.system_dirs, add);
  std::ranges::for_each(options.standard_dirs, add, &SystemIncludeDir::path);
  std::ranges::for_each(options.after_dirs, add);
  text += "End of search list.\n";
}

}  // namespace

std::string quote_for_shell(std::string_view word) {
  const auto is_plain = [](char c) { return is_alphanumeric(c) || !is_ascii(c) || std::strchr("_-+=/.,:@%", c); };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  std::string quoted = "\"";
  for (const char c : word) {
    if (std::strchr("\"\\$`", c)) quoted += '\\';
    quoted += c;
  }
  return quoted + '"';
}

std::string describe_job(const Job& job, Toolchain& toolchain) {
  std::string text;
  for (const Step& step : job.steps) {
    append_format(text, "{} {} as {}", verb_for(step), quote_for_shell(step.input), describe(step.kind).name);
    text += step.output.empty() ? "\n" : format(" into {}\n", quote_for_shell(step.output));
    if (needs_preprocessing(step.kind)) {
      append_search_list(text, toolchain.preprocessor_options(describe(step.kind).language));
    }
  }
  return text;
}

std::string describe_command(std::string_view program, std::span<const std::string> arguments) {
  std::string text = ' ' + quote_for_shell(program);
  for (const std::string& argument : arguments) text += ' ' + quote_for_shell(argument);
  return text + '\n';
}

}  // namespace quern::pipeline
