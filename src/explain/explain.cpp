#include "explain/explain.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "base/format.h"
#include "explain/document.h"
#include "explain/terminal.h"
#include "pipeline/build.h"

namespace quern::explain {
namespace {

using View = Request::View;

// Where the linker writes the program, which is read back and thrown away. It is in memory, so no run leaves it behind.
class ScratchFile {
 public:
  ScratchFile() = default;
  ScratchFile(const ScratchFile&) = delete;
  ~ScratchFile() { close(descriptor_); }

  bool exists() const { return descriptor_ >= 0; }
  const std::string& path() const { return path_; }

 private:
  int descriptor_ = memfd_create("a.out", MFD_CLOEXEC);
  std::string path_ = format("/proc/self/fd/{}", descriptor_);
};

bool would_destroy_source(const std::string& output, const pipeline::BuildOptions& options) {
  const std::optional<FileIdentity> identity = identify_file(output.c_str());
  if (!identity || !is_regular_file(output.c_str())) return false;
  return pipeline::needs_preprocessing(pipeline::file_kind_of(output)) ||
         std::any_of(options.inputs.begin(), options.inputs.end(), [&](const pipeline::Input& input) {
           return input.kind != pipeline::FileKind::LinkerOption && identify_file(input.text.data()) == identity;
         });
}

// The build makes the same code as it would have, and leaves no file behind.
void prepare(pipeline::BuildOptions& options, View view) {
  const bool stops_early = view == View::Includes || view == View::AllIncludes || view == View::Macro;
  options.goal = stops_early ? pipeline::Product::Nothing : pipeline::Product::Image;
  options.save_temps = pipeline::SaveTemps::No;
  options.dependencies_as_side_effect = false;
  if (!std::exchange(options.lower.debug_info, true)) {
    options.lower.lines_only = true;
    options.optimizer.keeps_located_jumps = options.codegen.keeps_located_jumps = false;
  }
  options.lower.prefix_map.clear();
}

// Returns the reason if there is nothing to show.
std::string write_view(OutputFile& out, const Request& request, const Recording& recording, const Summary& summary) {
  std::string text;
  switch (request.view) {
  case View::Page: write_page(out, recording, summary); return {};
  case View::Json: write_json(out, recording, summary); return {};
  case View::Includes:
  case View::AllIncludes:
    out.write(text = show_includes(recording, request.view == View::AllIncludes));
    return text.empty() ? "no input is preprocessed" : "";
  case View::Macro:
    if (std::ranges::none_of(recording.units(),
                             [](auto& unit) { return unit->preprocessor().has_read_queried_file(); }))
      return format("'{}' is not an input, and no input includes it", request.macro_file);
    out.write(text = show_macros(recording, request.macro_line));
    return text.empty() ? format("no macro is used at {}:{}", request.macro_file, request.macro_line) : "";
  case View::Symbol:
    out.write(text = show_symbol(recording, request.symbol));
    return text.empty() ? format("the link has no symbol '{}'", request.symbol) : "";
  }
  QUERN_UNREACHABLE("no such view");
}

}  // namespace

bool refuse(std::string_view message) {
  std::fputs(format("quern explain: error: {}\n", message).c_str(), stderr);
  return false;
}

bool explain(const Request& request, pipeline::BuildOptions& options) {
  if (options.inputs.empty()) return refuse("no input files");
  if (options.dry_run) return refuse("-### leaves no build to explain");
  if (options.diagnostics.format != DiagnosticOptions::Format::Text) {
    return refuse("-fdiagnostics-format must be text; --json has the messages as data");
  }
  const bool links = options.goal == pipeline::Product::Image;
  if (request.view == View::Symbol && !links) return refuse("--symbol needs the link, which these options leave out");
  const std::string path(!options.output.empty() ? options.output : request.view == View::Page ? "report.html" : "-");
  if (would_destroy_source(path, options)) return refuse(format("the report would overwrite '{}'", path));
  OutputFile out;
  if (const int error = out.open(path)) return refuse(format("cannot write '{}': {}", path, describe_errno(error)));
  const ScratchFile scratch;
  if (!scratch.exists()) return refuse(format("cannot make a temporary file: {}", describe_errno(errno)));

  const LineQuery query{request.macro_file, identify_file(request.macro_file.c_str()), request.macro_line};
  const bool writes_views = request.view == View::Page || request.view == View::Json;
  const UnitSettings settings{
      writes_views, writes_views ? nullptr : &query, {options.codegen.syntax, options.lower.debug_info}};
  // Never destroyed: the process ends next.
  Recording& recording = *new Recording(settings, links);
  prepare(options, request.view);
  options.output = scratch.path();
  options.observer = &recording;
  const bool succeeded = pipeline::run_build(options);

  const std::string lack = write_view(out, request, recording, {request.command, options.target->triple, succeeded});
  // After a failure the build has said what is wrong.
  if (!lack.empty()) return succeeded && refuse(lack);
  if (const int error = out.commit()) return refuse(format("cannot write '{}': {}", path, describe_errno(error)));
  return succeeded;
}

}  // namespace quern::explain
