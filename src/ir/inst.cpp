#include "ir/inst.h"

namespace quern::ir {

std::string_view op_name(Op op) {
  static constexpr std::string_view kNames[] = {
#define QUERN_OP(name, text, operands, traits) text,
#include "ir/ops.def"
  };
  return kNames[static_cast<u8>(op)];
}

}  // namespace quern::ir
