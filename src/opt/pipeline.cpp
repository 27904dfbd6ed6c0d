// The order of the passes is the second half of this file.
#include "opt/pipeline.h"

#include <cstdio>

#include "base/activity.h"
#include "base/clock.h"
#include "base/format.h"
#include "ir/text.h"
#include "ir/verifier.h"
#include "opt/observer.h"
#include "opt/passes.h"

namespace quern::opt {
namespace {

struct PassRow {
  std::string_view name;
  void (*run)(Body&);
  Level level;
};

constexpr PassRow kPasses[] = {
#define QUERN_PASS(name, function, text, level) {text, function, Level::level},
#include "opt/passes.def"
};

constexpr u32 bit_of(Pass pass) { return u32{1} << static_cast<u8>(pass); }
static_assert(std::size(kPasses) <= 32);

u32 parse_set(std::string_view list) {
  u32 set = 0;
  for_each_item(list, [&](std::string_view name) { set |= name == "all" ? ~u32{0} : bit_of(*find_pass(name)); });
  return set;
}

bool is_listed(std::string_view list, std::string_view name) {
  bool found = list.empty();
  for_each_item(list, [&](std::string_view item) { found |= item == name; });
  return found;
}

void report(const std::string& text) { std::fwrite(text.data(), 1, text.size(), stderr); }

i64 now() { return nanoseconds_now(CLOCK_THREAD_CPUTIME_ID); }

}  // namespace

std::optional<Pass> find_pass(std::string_view name) {
  const auto* row = std::ranges::find(kPasses, name, &PassRow::name);
  return row == std::end(kPasses) ? std::nullopt : std::optional(static_cast<Pass>(row - kPasses));
}

std::optional<std::string_view> find_unknown_pass(const Options& options) {
  std::optional<std::string_view> unknown;
  const auto check = [&](std::string_view list, bool takes_all) {
    for_each_item(list, [&](std::string_view name) {
      if (!unknown && !find_pass(name) && !(takes_all && name == "all")) unknown = name;
    });
  };
  check(options.passes, false);
  check(options.disabled, true);
  check(options.dump, true);
  return unknown;
}

Pipeline::Pipeline(const Options& options)
    : options_(options), disabled_(parse_set(options.disabled)), dumped_(parse_set(options.dump)) {}

bool Pipeline::run(Body& body, Pass pass) {
  const PassRow& row = kPasses[static_cast<u8>(pass)];
  if (body.level < row.level) return false;
  // Others depend on this one, and always_inline on that one.
  if (pass == Pass::ShareDispatch) return execute(body, pass);
  bool is_skipped = disabled_ & bit_of(pass);
  if (options_.bisect >= 0 && !is_skipped) {
    is_skipped = ++run_count_ > options_.bisect;
    if (run_count_ == options_.bisect)
      report(format("pass {} is {} on {}\n", run_count_, row.name, body.module[body.function.global].name));
  }
  if (is_skipped && pass != Pass::Inline) return false;
  const ScopedValue level(body.level, is_skipped ? Level::None : body.level);
  return execute(body, pass);
}

bool Pipeline::execute(Body& body, Pass pass) {
  const PassRow& row = kPasses[static_cast<u8>(pass)];
  const auto step = [&] { return format("{}, in the pass {}", body.module.describe(body.function.global), row.name); };
  const Activity activity("optimizing", &step);
  const i64 start = options_.time ? now() : 0;
  // Until this one has run, the edges may be as many as the square of the blocks.
  if (pass != Pass::ShareDispatch) body.settle();
  const u64 edits = body.edit_count();
  row.run(body);
  const bool changed = body.edit_count() != edits;
  body.settle();
  if (options_.time) nanoseconds_[static_cast<u8>(pass)] += now() - start;
  if (options_.observer) options_.observer->after_pass(body.function, row.name);
  if (options_.verify) verify_or_abort(body.module, body.function, row.name);
  if ((dumped_ & bit_of(pass)) && is_listed(options_.function, body.module[body.function.global].name)) {
    std::string text = format("; after {}\n", row.name);
    print_function(text, body.module, body.function);
    report(text);
  }
  return changed;
}

void Pipeline::run_listed(Body& body) {
  for_each_item(options_.passes, [&](std::string_view name) { execute(body, *find_pass(name)); });
}

void Pipeline::report_times() const {
  std::string text;
  for (u32 index = 0; index < std::size(kPasses); ++index) {
    append_format(text, "{:<16}{:>9.2f} ms\n", kPasses[index].name, static_cast<double>(nanoseconds_[index]) / 1e6);
  }
  report(text);
}

using enum Pass;

void Pipeline::tidy(Body& body) {
  run(body, Simplify);
  run(body, DeadCode);
  run(body, CleanUp);
}

// Promoting a pointer's slot may free the slot that it pointed to.
void Pipeline::scalarize(Body& body) {
  for (u32 round = 0; round < 4 && (run(body, Promote) || round == 0); ++round) tidy(body);
}

bool Pipeline::inline_and_tidy(Body& body) {
  if (!run(body, Inline)) return false;
  run(body, CleanUp);
  scalarize(body);
  return true;
}

void Pipeline::thread(Body& body) {
  for (u32 round = 0; round < 3 && run(body, ThreadJumps); ++round) tidy(body);
}

void Pipeline::prepare(Body& body) {
  run(body, ShareDispatch);
  run(body, CleanUp);
  scalarize(body);
}

void Pipeline::make_tables(Body& body) { run(body, Tabulate); }

void Pipeline::lighten(Body& body) { run(body, LightenCalls); }

void Pipeline::integrate(Body& body) {
  // Facts about the module have come since the last stage.
  if (!inline_and_tidy(body)) tidy(body);
  // Inlining may have made indirect calls direct, or their arguments constant.
  for (u32 round = 0; round < 2 && inline_and_tidy(body); ++round) {
  }
  thread(body);
  if (run(body, TailRecursion)) tidy(body);
  run(body, DeadStores);
  run(body, DeadCode);
}

void Pipeline::optimize_loops(Body& body) {
  if (run(body, Propagate)) tidy(body);
  run(body, Rotate);
  tidy(body);
  run(body, Hoist);
  // The second round takes the loops that the first has made innermost. Constant indices let arrays become values.
  for (u32 round = 0; round < 2 && run(body, Unroll); ++round) {
    run(body, Simplify);
    run(body, DeadCode);
    scalarize(body);
    run(body, Hoist);
  }
  if (run(body, Widen)) run(body, Hoist);
  tidy(body);
  run(body, SinkStores);
  thread(body);
}

void Pipeline::finish(Body& body) {
  // Calls within a cycle of the call graph could not be inlined before. Only small recursions and always_inline get
  // further rounds.
  constexpr u32 kUnfoldingRounds = 6, kForcedRounds = 4;
  body.inlining_rounds = 1;
  bool has_inlined = inline_and_tidy(body);
  for (u32 round = 0; round < kUnfoldingRounds && has_inlined && unfolds_recursion(body); ++round)
    has_inlined = inline_and_tidy(body);
  for (u32 round = 0; round < kForcedRounds && has_inlined; ++round) {
    const ScopedValue level(body.level, Level::None);
    has_inlined = run(body, Inline);
  }
  body.is_final = true;
  scalarize(body);
  thread(body);
  if (run(body, MergeTests)) run(body, CleanUp);
  if (body.cfg().has_cycle()) optimize_loops(body);
  for (u32 round = 0; round < 2 && run(body, ConvertIfs); ++round) tidy(body);
  run(body, DeadStores);
  run(body, CombineBytes);
  run(body, DeadCode);
  if (run(body, Vectorize)) tidy(body);
  run(body, ReduceStrength);
  run(body, Expand);
  tidy(body);
  run(body, TailCalls);
  run(body, Sink);
  run(body, ShareSlots);
  if (run(body, MergeBlocks)) run(body, CleanUp);
  run(body, LayOut);
}

}  // namespace quern::opt
