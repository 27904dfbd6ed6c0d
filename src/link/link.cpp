// A link from start to end.
#include "link/link.h"

#include <cerrno>
#include <cstdio>

#include "base/clock.h"
#include "link/explain/explain.h"
#include "link/inputs.h"
#include "link/observer.h"
#include "link/passes.h"

namespace quern::link {
namespace {

struct Pass {
  const char* name;
  void (*run)(Linker&);
  bool is_for_final_link_only;
};

void show_resolution(Linker& linker) {
  if (linker.request.observer) linker.request.observer->resolved(linker);
}

void show_output(Linker& linker) {
  if (linker.request.observer) linker.request.observer->written(linker);
}

constexpr Pass kPasses[] = {
    {"create standard sections", create_standard_sections, false},
    {"read inputs", read_inputs, false},
    {"open indirect libraries", open_indirect_libraries, true},
    {"assign output sections", assign_output_sections, false},
    {"allocate commons", allocate_commons, true},
    {"provide symbols", provide_symbols, true},
    {"apply assignments", apply_assignments, false},
    {"decide exports", decide_exports, true},
    {"collect garbage", collect_garbage, false},
    {"merge pieces", merge_pieces, false},
    {"fold identical code", fold_identical_code, true},
    {"select frames", select_frames, false},
    {"scan relocations", scan_relocations, true},
    {"show resolution", show_resolution, false},
    {"report symbol problems", report_symbol_problems, false},
    {"create notes", create_notes, false},
    {"allocate slots", allocate_slots, true},
    {"place members", place_members, false},
    {"add thunks", add_thunks, true},
    {"place pieces", place_pieces, false},
    {"create frame index", create_frame_index, true},
    {"create dynamic relocations", create_dynamic_relocations, true},
    {"create dynamic tables", create_dynamic_tables, true},
    {"create kept relocations", create_kept_relocations, false},
    {"order sections", order_sections, false},
    {"create symbol table", create_symbol_table, false},
    {"lay out memory", lay_out_memory, true},
    {"place provided symbols", place_provided_symbols, true},
    {"finalize symbols", finalize_symbols, false},
    {"compress debug sections", compress_debug_sections, false},
    {"lay out file", lay_out_file, false},
    {"write reports", write_reports, false},
    {"write output", write_output, false},
    {"show output", show_output, false},
};

void run_passes(Linker& linker) {
  const bool is_timed = linker.options.print_statistics;
  for (const Pass& pass : kPasses) {
    if (pass.is_for_final_link_only && linker.options.is_relocatable()) continue;
    const u64 start = is_timed ? nanoseconds_now() : 0;
    const Activity activity("in the linker's pass to", pass.name);
    pass.run(linker);
    if (is_timed) linker.print(format("{:10.3f} ms  {}\n", (nanoseconds_now() - start) / 1e6, pass.name));
    if (const int error = linker.sink.print_error()) {
      linker.error("cannot write to standard output: {}", describe_errno(error));
    }
    linker.stop_on_errors();
  }
}

// The kernel would take the pages back on one thread when the process exits.
void release_inputs(Linker& linker) {
  if (!linker.pool()) return;
  linker.parallel_for(linker.mapped_files.size(), [&](std::size_t i) { linker.mapped_files[i].release_pages(); });
}

}  // namespace

void StandardSink::report(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

void StandardSink::print(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stdout);
  if (std::fflush(stdout) != 0 || std::ferror(stdout)) print_error_ = errno;
}

bool link(const Request& request, MessageSink& sink) {
  auto linker = std::make_unique<Linker>(request, sink);
  bool has_started = false;
  try {
    has_started = parse_options(*linker, request.arguments);
    if (has_started) run_passes(*linker);
  } catch (const FatalError&) {
    QUERN_CHECK(linker->has_errors());
  } catch (const object::FormatError& failure) {
    linker->error("{}", failure.reason);
  } catch (const std::bad_alloc&) {
    linker->error("out of memory");
  }
  linker->flush_messages();
  const bool succeeded = !linker->has_errors();
  if (!succeeded && has_started) remove_old_output(*linker);
  if (request.process_exits_next) release_inputs(*linker);
  linker->stop_threads();
  if (request.process_exits_next) static_cast<void>(linker.release());
  return succeeded;
}

}  // namespace quern::link
