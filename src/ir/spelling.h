// The words of the text form, shared by the printer and the parser. Each table is in the order of its enumeration.
#pragma once

#include "base/text.h"
#include "ir/module.h"

namespace quern::ir::spelling {

inline constexpr std::string_view kConds[] = {"eq",  "ne",    "slt", "sge",   "sgt",     "sle",      "ult", "uge",
                                              "ugt", "ule",   "feq", "fne",   "flt",     "funge",    "fgt", "funle",
                                              "fle", "fungt", "fge", "funlt", "ordered", "unordered"};
inline constexpr std::string_view kOrders[] = {"relaxed", "consume", "acquire", "release", "acq_rel", "seq_cst"};
inline constexpr std::string_view kAtomicOps[] = {"exchange", "add", "sub", "and", "or", "xor", "nand"};
inline constexpr std::string_view kTlsModels[] = {"global_dynamic", "local_dynamic", "initial_exec", "local_exec"};
inline constexpr std::string_view kKinds[] = {"function", "variable", "thread_local", "label"};
inline constexpr std::string_view kLinkages[] = {"external",  "internal", "private",    "weak",
                                                 "link_once", "common",   "inline_only"};
inline constexpr std::string_view kVisibilities[] = {"default", "internal_visibility", "hidden", "protected"};
inline constexpr std::string_view kExtensions[] = {"", "zext", "sext"};
// By bit number.
inline constexpr std::string_view kAttributes[] = {
#define QUERN_ATTRIBUTE(name, text, bit) text,
#include "ir/attributes.def"
};

// The names of an operation's flags, by bit number.
inline std::span<const std::string_view> flags_of(Op op) {
  static constexpr std::string_view kArithmetic[] = {"nsw", "inbounds", "exact"};
  static constexpr std::string_view kMemory[] = {"volatile"};
  static constexpr std::string_view kParam[] = {"restrict"};
  static constexpr std::string_view kBranch[] = {"likely", "unlikely"};
  static constexpr std::string_view kCall[] = {"noreturn", "nounwind", "returns_twice", "tail", "forwards_varargs"};
  if (is_call(op)) return kCall;
  if (op == Op::Branch) return kBranch;
  if (op == Op::Param) return kParam;
  if (has_trait(op, kPure)) return kArithmetic;
  return kMemory;
}

// The names of the values of an operation's `detail`, unless that is an alignment or unused.
inline std::span<const std::string_view> details_of(Op op) {
  if (has_trait(op, kHasCond)) return kConds;
  if (has_trait(op, kHasOrder)) return kOrders;
  if (op == Op::ThreadAddress) return kTlsModels;
  return {};
}

constexpr bool is_name_char(char c) { return is_word_character(c) || c == '.'; }

}  // namespace quern::ir::spelling
