#include "run/jit/counters.h"

#include "ir/builder.h"

namespace quern::run::jit {
namespace {

using namespace ir;

class CounterWriter {
 public:
  CounterWriter(Module& module, Function& function, Channel& channel)
      : module_(module), function_(function), channel_(channel), b_(module), slot_count_(function.slots.size()) {
    b_.attach(function);
    const AbiType pointer = AbiType::scalar(kPointer);
    report_signature_ = module.intern_signature(pointer, std::array{pointer, AbiType::scalar(Type::I32)});
    tails_.resize(function.blocks.size());
  }

  void count_calls(u32 site) {
    // After the parameters are stored, so that they need not be kept across the report.
    InstId first = function_[function_.entry()].first;
    const auto is_prologue = [](Op op) { return op == Op::Param || op == Op::Store || op == Op::SlotStart; };
    while (is_prologue(function_[first].op)) first = function_[first].next;
    count(first, site);
    b_.jump(tails_[function_.entry().index]);
  }

  void count_rounds(std::span<const BlockId> heads, u32 site) {
    const SlotId entry = b_.add_slot(sizeof(void*), sizeof(void*));
    const BlockId transfer = b_.add_block();
    for (const BlockId head : heads) {
      const Value code = count(function_[head].first, site++);
      b_.store(code, entry);
      b_.branch(code, transfer, tails_[head.index]);
    }
    start_cold_block(transfer);
    hand_over(entry);
  }

  // Puts the two halves of each divided block together again.
  void lay_out(u32 original_count) {
    const FlatVector<BlockId> layout = std::exchange(function_.layout, {});
    for (u32 position = 0; position < layout.size(); ++position) {
      function_.place(layout[position]);
      if (position < original_count && tails_[layout[position].index]) function_.place(tails_[layout[position].index]);
    }
  }

 private:
  Value address(const void* pointer) { return b_.integer(kPointer, reinterpret_cast<i64>(pointer)); }

  void start_cold_block(BlockId block) {
    function_[block].is_cold = true;
    b_.start_block(block);
  }

  // Divides the block before `first`, and leaves open the one that reports the site. Returns what the report gives.
  Value count(InstId first, u32 site) {
    const BlockId head = function_[first].block;
    const BlockId tail = tails_[head.index] = function_.split_block(first);
    const BlockId report = b_.add_block();
    b_.start_block(head);
    const Value counter = address(&channel_.sites[site].count);
    const Value count = b_.binary(Op::Add, b_.load(Type::I32, counter), b_.integer(Type::I32, 1));
    b_.store(count, counter);
    b_.branch(b_.compare(Cond::UGt, count, b_.integer(Type::I32, channel_.threshold)), report, tail, kUnlikely);
    start_cold_block(report);
    return b_.call(report_signature_, address(reinterpret_cast<const void*>(&report_hot_site)),
                   std::array{address(&channel_), b_.integer(Type::I32, site)}, {}, kNoUnwind);
  }

  void hand_over(SlotId entry) {
    const Value frame = b_.allocate(b_.integer(kPointer, i64{slot_count_} * sizeof(void*)), sizeof(void*));
    for (u32 slot = 0; slot < slot_count_; ++slot) b_.store(SlotId(slot), frame, i64{slot} * sizeof(void*));
    const SignatureId signature = loop_entry_signature(module_, function_);
    const std::span<const AbiValue> results = module_[signature].results;
    const InstId call = b_.emit(Op::Call, results.empty() ? Type::Void : results[0].type, b_.load(kPointer, entry), {},
                                {}, static_cast<i32>(signature.index));
    function_.set_list(function_[call], {&frame, 1});
    SmallVector<Value> values;
    for (u32 index = 0; index < results.size(); ++index)
      values.push_back(index == 0 ? call : b_.result(call, index, results[index].type));
    const InstId exit = b_.emit(Op::Return, Type::Void);
    function_.set_list(function_[exit], values);
    b_.suspend_block();
  }

  Module& module_;
  Function& function_;
  Channel& channel_;
  Builder b_;
  const u32 slot_count_;
  SignatureId report_signature_;
  FlatVector<BlockId> tails_;  // by the block that was divided
};

}  // namespace

void add_counters(Module& module, Function& function, Channel& channel, u32 entry_site, std::span<const BlockId> heads,
                  u32 first_loop_site) {
  const u32 block_count = function.layout.size();
  CounterWriter writer(module, function, channel);
  writer.count_calls(entry_site);
  if (!heads.empty()) writer.count_rounds(heads, first_loop_site);
  writer.lay_out(block_count);
}

SignatureId loop_entry_signature(Module& module, const Function& function) {
  const Signature& own = module[function.signature];
  const AbiType pointer = AbiType::scalar(kPointer);
  // The address for a result in memory is in a slot like any other value.
  const AbiType result = !own.has_result_pointer() ? own.result : own.results.empty() ? AbiType() : pointer;
  return module.intern_signature(result, {&pointer, 1});
}

}  // namespace quern::run::jit
