// The mechanics of inlining. passes/inline_calls.cpp decides where to do it.
#pragma once

#include "opt/body.h"

namespace quern::opt {

// Whether the call passes what the callee takes and expects what it gives, as one without a prototype may not.
bool call_matches(const Module& module, const Inst& call, const Function& callee);

class Inliner {
 public:
  explicit Inliner(Body& body) : body_(body), function_(body.function) {}

  // Within a block, take the calls from the last to the first.
  void inline_call(InstId call, const Function& callee);
  void finish();

 private:
  // An inlined cleanup ends in `from`, and goes on in the caller's pad.
  struct Resumption {
    BlockId pad;
    BlockId from;
    Value exception;
    Value selector;
  };

  Value pass_argument(InstId call, const AbiValue& operand, Value argument);
  void renew_labels(u32 first_block);
  void forward_varargs(const Inst& call, const Function& callee, BlockId block);
  void route_exceptions(BlockId block, BlockId call_block, BlockId pad);
  void merge_results(InstId call, BlockId continuation, std::span<const BlockId> exits);
  BlockId open_pad(std::span<const Resumption> resumptions);
  InstId landing_pad_of(BlockId block) const;

  Body& body_;
  Function& function_;
  Table<Resumption> resumptions_;
};

}  // namespace quern::opt
