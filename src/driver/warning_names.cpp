// The names of gcc 12's warnings for C and C++. Builds probe for warnings and expect an unknown name to fail, so every
// one of these is accepted, whether or not Quern has that warning; beyond them, only Quern's own are.
#include "driver/warning_names.h"

#include "base/format.h"

namespace quern::driver {
namespace {

constexpr std::string_view kNames =
    " NSObject-attribute abi abi-tag absolute-value address address-of-packed-member aggregate-return"
    " aggressive-loop-optimizations aligned-new all alloc-size-larger-than alloc-zero alloca alloca-larger-than"
    " analyzer-double-fclose analyzer-double-free analyzer-exposure-through-output-file analyzer-file-leak"
    " analyzer-free-of-non-heap analyzer-malloc-leak analyzer-mismatching-deallocation analyzer-null-argument"
    " analyzer-null-dereference analyzer-possible-null-argument analyzer-possible-null-dereference"
    " analyzer-shift-count-negative analyzer-shift-count-overflow analyzer-stale-setjmp-buffer"
    " analyzer-tainted-allocation-size analyzer-tainted-array-index analyzer-tainted-divisor"
    " analyzer-tainted-offset analyzer-tainted-size analyzer-too-complex"
    " analyzer-unsafe-call-within-signal-handler analyzer-use-after-free"
    " analyzer-use-of-pointer-in-stale-stack-frame analyzer-use-of-uninitialized-value analyzer-write-to-const"
    " analyzer-write-to-string-literal argument-mismatch arith-conversion array-bounds array-compare"
    " array-parameter attribute-alias attribute-warning attributes bad-function-cast bidi-chars bool-compare"
    " bool-operation builtin-declaration-mismatch builtin-macro-redefined c++-compat c++0x-compat c++11-compat"
    " c++11-extensions c++14-compat c++14-extensions c++17-compat c++17-extensions c++1z-compat c++20-compat"
    " c++20-extensions c++23-compat c++23-extensions c++2a-compat c11-c2x-compat c2x-compat c90-c99-compat"
    " c99-c11-compat cannot-profile cast-align cast-function-type cast-qual catch-value char-subscripts chkp"
    " class-conversion class-memaccess clobbered comma-subscript comment comments conditionally-supported"
    " conversion conversion-null coverage-invalid-line-number coverage-mismatch cpp ctad-maybe-unsupported"
    " ctor-dtor-privacy dangling-else dangling-pointer date-time declaration-after-statement delete-incomplete"
    " delete-non-virtual-dtor deprecated deprecated-copy deprecated-copy-dtor deprecated-declarations"
    " deprecated-enum-enum-conversion deprecated-enum-float-conversion designated-init disabled-optimization"
    " discarded-array-qualifiers discarded-qualifiers div-by-zero double-promotion duplicate-decl-specifier"
    " duplicated-branches duplicated-cond effc++ empty-body endif-labels enum-compare enum-conversion error"
    " error-implicit-function-declaration exceptions expansion-to-defined extra extra-semi fatal-errors"
    " float-conversion float-equal format format-contains-nul format-diag format-extra-args format-nonliteral"
    " format-overflow format-security format-signedness format-truncation format-y2k format-zero-length"
    " frame-address frame-larger-than free-nonheap-object hsa if-not-aligned ignored-attributes ignored-qualifiers"
    " implicit implicit-fallthrough implicit-function-declaration implicit-int import inaccessible-base"
    " incompatible-pointer-types infinite-recursion inherited-variadic-ctor init-list-lifetime init-self inline"
    " int-conversion int-in-bool-context int-to-pointer-cast interference-size invalid-imported-macros"
    " invalid-memory-model invalid-offsetof invalid-pch jump-misses-init larger-than larger-than- literal-suffix"
    " logical-not-parentheses logical-op long-long lto-type-mismatch main maybe-uninitialized memset-elt-size"
    " memset-transposed-args misleading-indentation mismatched-dealloc mismatched-new-delete mismatched-tags"
    " missing-attributes missing-braces missing-declarations missing-field-initializers missing-format-attribute"
    " missing-include-dirs missing-noreturn missing-parameter-type missing-profile missing-prototypes"
    " missing-requires missing-template-keyword mudflap multichar multiple-inheritance multistatement-macros"
    " namespaces narrowing nested-externs noexcept noexcept-type non-template-friend non-virtual-dtor nonnull"
    " nonnull-compare normalized null-dereference odr old-style-cast old-style-declaration old-style-definition"
    " openacc-parallelism openmp-simd overflow overlength-strings overloaded-virtual override-init"
    " override-init-side-effects packed packed-bitfield-compat packed-not-aligned padded parentheses pedantic"
    " pessimizing-move placement-new pmf-conversions pointer-arith pointer-compare pointer-sign"
    " pointer-to-int-cast pragmas prio-ctor-dtor psabi range-loop-construct redundant-decls redundant-move"
    " redundant-tags register reorder restrict return-local-addr return-type scalar-storage-order sequence-point"
    " shadow shadow-compatible-local shadow-local shift-count-negative shift-count-overflow shift-negative-value"
    " shift-overflow sign-compare sign-conversion sign-promo sized-deallocation sizeof-array-argument"
    " sizeof-array-div sizeof-pointer-div sizeof-pointer-memaccess stack-protector stack-usage strict-aliasing"
    " strict-null-sentinel strict-overflow strict-prototypes string-compare stringop-overflow stringop-overread"
    " stringop-truncation subobject-linkage suggest-attribute suggest-final-methods suggest-final-types"
    " suggest-override switch switch-bool switch-default switch-enum switch-outside-range switch-unreachable"
    " sync-nand synth system-headers tautological-compare templates terminate traditional traditional-conversion"
    " trampolines trigraphs trivial-auto-var-init tsan type-limits undef uninitialized unknown-pragmas"
    " unreachable-code unsafe-loop-optimizations unsuffixed-float-constants unused unused-but-set-parameter"
    " unused-but-set-variable unused-const-variable unused-function unused-label unused-local-typedefs"
    " unused-macros unused-parameter unused-result unused-value unused-variable use-after-free useless-cast"
    " varargs variadic-macros vector-operation-performance vexing-parse virtual-inheritance virtual-move-assign"
    " vla vla-larger-than vla-parameter volatile volatile-register-var write-strings zero-as-null-pointer-constant"
    " zero-length-bounds"
    " #pragma-messages inline-asm invalid-utf8 ";  // Quern's own

}  // namespace

bool is_known_warning(std::string_view name) {
  const std::string word = format(" {} ", name.substr(0, name.find('=')));
  return memmem(kNames.data(), kNames.size(), word.data(), word.size()) != nullptr;
}

}  // namespace quern::driver
