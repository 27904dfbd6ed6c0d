#include "lower/marked_calls.h"

#include "diag/lower_diags.h"
#include "ir/function.h"

namespace quern::lower {

void MarkedCalls::end_function(ir::Function& function) {
  if (!marks_.empty() && module_[function.global].linkage != ir::Linkage::InlineOnly) report_calls(function);
  next_.end_function(function);
}

void MarkedCalls::report_calls(const ir::Function& function) {
  SmallVector<u32> callees;
  for (const ir::Inst& inst : function.insts) {
    const bool is_direct_call = inst.block && ir::is_call(inst.op) && inst.args[0].is_global();
    if (is_direct_call && marks_.contains(inst.args[0].global().index)) callees.push_back(inst.args[0].global().index);
  }
  sort_unique(callees);
  for (const u32 callee : callees) {
    const Mark& mark = marks_.at(callee);
    // The C library's checks are inlined from its headers, where a warning would be hidden.
    const SourceLoc loc = !mark.is_error && sources_.is_system_header(mark.loc) ? SourceLoc() : mark.loc;
    diagnostics_.report(loc, mark.is_error ? Diag::CallMarkedAsError : Diag::CallMarkedAsWarning,
                        module_[function.global].name, mark.callee, mark.message);
  }
}

}  // namespace quern::lower
