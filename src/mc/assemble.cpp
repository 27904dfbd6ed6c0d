// Runs the parser over whole files and words its messages as the compiler's are worded.
#include "mc/assemble.h"

#include "base/activity.h"
#include "base/build_paths.h"
#include "base/printable.h"
#include "mc/parser/parser.h"

namespace quern::mc {
namespace {

void append_printable(std::string& out, std::string_view text) { out += printable(text, '?'); }

void append_message(std::string& report, const AssemblyMessage& message, std::string_view path, bool is_warning) {
  constexpr std::size_t kLongestQuotation = 400;
  append_printable(report, message.file.empty() ? path : message.file);
  if (message.line != 0) append_format(report, ":{}:{}", message.line, message.column);
  report += is_warning ? ": warning: " : ": error: ";
  append_printable(report, std::string_view(message.text).substr(0, kLongestQuotation));
  report += '\n';
  if (message.source_line.empty() || message.source_line.size() > kLongestQuotation) return;
  append_format(report, "{:5} | ", message.line);
  append_printable(report, message.source_line);
  report += "\n      | ";
  for (const char c : std::string_view(message.source_line).substr(0, message.column - 1))
    report += c == '\t' ? '\t' : ' ';
  report += "^\n";
}

}  // namespace

bool assemble_files(std::span<const AssemblySource> sources, const AssemblerOptions& options, object::Object& object,
                    std::string& report) {
  Assembly assembly(object, options.arch);
  assembly.keeps_temporary_symbols = options.keep_temporary_symbols;
  assembly.prefix_maps = options.prefix_maps;
  const auto place = [&] {
    if (assembly.location == 0) return format("the end of {}", sources.back().path);
    const SourceMap::Line line = assembly.sources.line_of(assembly.location);
    return format("{}:{}", line.file, line.number);
  };
  const Activity activity("assembling at", &place);
  const auto parser = std::make_unique<Parser>(assembly, options.syntax, options.max_expansion_bytes);
  parser->include_folders = options.include_folders;
  if (options.generate_line_info) parser->line_info_folder = current_directory();
  for (const std::string& definition : options.definitions)
    parser->parse(object.names.copy_string(definition), "<command line>", AssemblyMessage::kNoOrigin);
  for (const AssemblySource& source : sources) parser->parse(source.text, source.path, AssemblyMessage::kNoOrigin);
  parser->finish();
  if (options.executable_stack) assembly.mark_stack(*options.executable_stack);
  bool succeeded = assembly.finish();

  for (const AssemblyMessage& message : assembly.messages()) {
    if (message.is_warning && options.suppress_warnings) continue;
    const bool is_warning = message.is_warning && !options.fatal_warnings;
    succeeded &= is_warning;
    append_message(report, message, sources.back().path, is_warning);
  }
  if (assembly.has_too_many_errors())
    append_format(report, "{}: note: stopping after this many errors\n", sources.back().path);
  return succeeded;
}

bool assemble_file(std::string_view path, std::string_view text, const AssemblerOptions& options,
                   object::Object& object, std::string& report) {
  const AssemblySource source{path, text};
  return assemble_files({&source, 1}, options, object, report);
}

}  // namespace quern::mc
