// The limits on what users write. docs/limits.md states them, and each refusal names the one that was passed.
#pragma once

#include "base/common.h"

namespace quern::limits {

inline constexpr u64 kMiB = u64{1} << 20;

// Nesting. Whatever is read or walked by recursion is bounded by the stack that it takes; see stack.h.
inline constexpr u64 kNestingBytes = 64 * kMiB;
inline constexpr u32 kChainLength = 1 << 17;  // of `.`, `->`, calls and overloaded operators
inline constexpr u32 kRecordDepth = 1 << 16;  // records that are members or bases of one another
inline constexpr u32 kBaseCount = 1 << 16;    // the subobjects that one class inherits
inline constexpr u32 kContextDepth = 1024;    // namespaces and lambdas, whose names repeat all those around them

// The preprocessor.
inline constexpr u32 kIncludeDepth = 200;  // -fmax-include-depth
inline constexpr u32 kEnteredFiles = 1'000'000;
inline constexpr u64 kSelfIncludedBytes = 128 * kMiB;  // of the files that are entered while they are open
inline constexpr u64 kSourceFileBytes = 1024 * kMiB;
inline constexpr u32 kMacroParameters = 0xfffe;
// For one use of a macro in a file. Work counts the tokens substituted and the bytes pasted or stringized.
inline constexpr u64 kMacroWork = u64{1} << 26;
inline constexpr u64 kMacroListTokens = u64{1} << 23;

// Templates.
inline constexpr u32 kTemplateDepth = 900;     // -ftemplate-depth
inline constexpr u32 kTemplateWork = 1 << 26;  // -ftemplate-work-limit, for one use in code that is no template
inline constexpr u32 kPackLength = 1 << 20;

// Constant expressions.
inline constexpr u32 kConstexprDepth = 512;           // -fconstexpr-depth
inline constexpr u32 kConstexprOperations = 1 << 25;  // -fconstexpr-ops-limit, counted as gcc does
inline constexpr u64 kConstantBytes = 1024 * kMiB;    // before the trailing zeros

// Generated code.
inline constexpr u64 kFrameBytes = 1024 * kMiB;
inline constexpr u32 kFunctionInstructions = 1 << 24;  // default arguments can make these double with each line

// The assembler. Expansions are macros, repetitions and included files.
inline constexpr u32 kAssemblerExpansionDepth = 256;
inline constexpr u64 kAssemblerExpansionBytes = 256 * kMiB;
inline constexpr u32 kAssemblerMacroParameters = 1024;
inline constexpr u64 kSectionBytes = 2048 * kMiB - 1;

// The linker and the driver.
inline constexpr u32 kScriptDepth = 32;
inline constexpr u32 kScriptsRead = 1 << 16;
inline constexpr u32 kResponseFiles = 2000;

}  // namespace quern::limits
