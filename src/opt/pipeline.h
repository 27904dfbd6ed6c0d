// Runs passes on one function: the order of each stage, and the options that watch, skip and time them.
#pragma once

#include "base/pieces.h"
#include "opt/body.h"

namespace quern::opt {

enum class Pass : u8 {
#define QUERN_PASS(name, function, text, level) name,
#include "opt/passes.def"
  Count
};

std::optional<Pass> find_pass(std::string_view name);

// Calls visit(item) for each item of a list with commas.
template <class Visit>
void for_each_item(std::string_view list, const Visit& visit) {
  while (!list.empty()) visit(take_until(list, ","));
}

class Pipeline {
 public:
  explicit Pipeline(const Options& options);

  // Whether functions must be taken one at a time, for the reports to make sense.
  bool is_serial() const { return dumped_ != 0 || options_.bisect >= 0 || options_.time; }

  // The three stages. The first needs nothing from other functions, the second comes after that of the callees, and the
  // third is only for functions that are still needed.
  void prepare(Body& body);
  void integrate(Body& body);
  void finish(Body& body);
  // Comes after prepare(), and needs Body::table_owner.
  void make_tables(Body& body);
  void lighten(Body& body);
  // The passes that Options::passes lists.
  void run_listed(Body& body);

  void report_times() const;

 private:
  using PassSet = u32;

  // Each returns whether the body changed in a way that may give other passes work.
  bool run(Body& body, Pass pass);
  bool execute(Body& body, Pass pass);
  bool inline_and_tidy(Body& body);

  void tidy(Body& body);
  void scalarize(Body& body);
  void thread(Body& body);
  void optimize_loops(Body& body);

  const Options& options_;
  PassSet disabled_ = 0;
  PassSet dumped_ = 0;
  // Used only when is_serial().
  i64 run_count_ = 0;
  std::array<i64, static_cast<u8>(Pass::Count)> nanoseconds_ = {};
};

}  // namespace quern::opt
