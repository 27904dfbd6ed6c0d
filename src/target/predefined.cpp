// Families of macros are spelled out by the host's preprocessor, so that at run time they are a few blocks of text.
#include "target/predefined.h"

namespace quern {

namespace {

// clang-format off
#define DEFINE(name, value) name " " value "\n"
#define TYPE(name, type, max) DEFINE("__" name "_TYPE__", type) DEFINE("__" name "_MAX__", max)
#define WIDTH(name, bits) DEFINE("__" name "_WIDTH__", #bits)
#define LIMIT(name, bits) DEFINE("__" name "_MAX__", MAX_##bits) WIDTH(name, bits)
#define SIZEOF(name, bytes) DEFINE("__SIZEOF_" name "__", #bytes)
#define LOCK_FREE(name) DEFINE("__GCC_ATOMIC_" name "_LOCK_FREE", "2")

#define INT_8 "signed char"
#define INT_16 "short int"
#define INT_32 "int"
#define INT_64 "long int"
#define UINT_8 "unsigned char"
#define UINT_16 "short unsigned int"
#define UINT_32 "unsigned int"
#define UINT_64 "long unsigned int"
#define MAX_8 "0x7f"
#define MAX_16 "0x7fff"
#define MAX_32 "0x7fffffff"
#define MAX_64 "0x7fffffffffffffffL"
#define UMAX_8 "0xff"
#define UMAX_16 "0xffff"
#define UMAX_32 "0xffffffffU"
#define UMAX_64 "0xffffffffffffffffUL"

#define SIGNED(name, bits) TYPE(name, INT_##bits, MAX_##bits)
#define UNSIGNED(name, bits) TYPE(name, UINT_##bits, UMAX_##bits)
#define INTEGER_PAIR(name, bits) SIGNED(name, bits) UNSIGNED("U" name, bits)
#define CONSTANT_PAIR(name, suffix, unsigned_suffix) \
  DEFINE("__" name "_C(c)", "c" suffix) DEFINE("__U" name "_C(c)", "c" unsigned_suffix)
#define INTEGER_FAMILY(bits, fast_bits, suffix, unsigned_suffix)                 \
  INTEGER_PAIR("INT" #bits, bits) CONSTANT_PAIR("INT" #bits, suffix, unsigned_suffix) \
  INTEGER_PAIR("INT_LEAST" #bits, bits) WIDTH("INT_LEAST" #bits, bits)           \
  INTEGER_PAIR("INT_FAST" #bits, fast_bits) WIDTH("INT_FAST" #bits, fast_bits)

#define FLOAT_SHAPE(name, mantissa, digits, min_exp, min_10_exp, max_exp, max_10_exp, decimal_digits) \
  DEFINE("__" name "_MANT_DIG__", #mantissa) DEFINE("__" name "_DIG__", #digits)                      \
  DEFINE("__" name "_MIN_EXP__", "(" #min_exp ")") DEFINE("__" name "_MIN_10_EXP__", "(" #min_10_exp ")") \
  DEFINE("__" name "_MAX_EXP__", #max_exp) DEFINE("__" name "_MAX_10_EXP__", #max_10_exp)             \
  DEFINE("__" name "_DECIMAL_DIG__", #decimal_digits) DEFINE("__" name "_HAS_DENORM__", "1")          \
  DEFINE("__" name "_HAS_INFINITY__", "1") DEFINE("__" name "_HAS_QUIET_NAN__", "1")                  \
  DEFINE("__" name "_IS_IEC_60559__", "2")
#define FLOAT_VALUES(name, before, after, max, min, epsilon, denormal_min)                         \
  DEFINE("__" name "_MAX__", before max after) DEFINE("__" name "_NORM_MAX__", before max after)   \
  DEFINE("__" name "_MIN__", before min after) DEFINE("__" name "_EPSILON__", before epsilon after) \
  DEFINE("__" name "_DENORM_MIN__", before denormal_min after)

#define BINARY16(name, suffix) FLOAT_SHAPE(name, 11, 3, -13, -4, 16, 4, 5)                              \
  FLOAT_VALUES(name, "", suffix, "6.55040000000000000000000000000000000e+4",                            \
               "6.10351562500000000000000000000000000e-5", "9.76562500000000000000000000000000000e-4", \
               "5.96046447753906250000000000000000000e-8")
#define BINARY32(name, suffix) FLOAT_SHAPE(name, 24, 6, -125, -37, 128, 38, 9)                           \
  FLOAT_VALUES(name, "", suffix, "3.40282346638528859811704183484516925e+38",                            \
               "1.17549435082228750796873653722224568e-38", "1.19209289550781250000000000000000000e-7", \
               "1.40129846432481707092372958328991613e-45")
#define BINARY64(name, before, after) FLOAT_SHAPE(name, 53, 15, -1021, -307, 1024, 308, 17)                \
  FLOAT_VALUES(name, before, after, "1.79769313486231570814527423731704357e+308",                          \
               "2.22507385850720138309023271733240406e-308", "2.22044604925031308084726333618164062e-16", \
               "4.94065645841246544176568792868221372e-324")
#define X87_EXTENDED(name, suffix) FLOAT_SHAPE(name, 64, 18, -16381, -4931, 16384, 4932, 21)                \
  FLOAT_VALUES(name, "", suffix, "1.18973149535723176502126385303097021e+4932",                             \
               "3.36210314311209350626267781732175260e-4932", "1.08420217248550443400745280086994171e-19", \
               "3.64519953188247460252840593361941982e-4951")
#define BINARY128(name, suffix) FLOAT_SHAPE(name, 113, 33, -16381, -4931, 16384, 4932, 36)                  \
  FLOAT_VALUES(name, "", suffix, "1.18973149535723176508575932662800702e+4932",                             \
               "3.36210314311209350626267781732175260e-4932", "1.92592994438723585305597794258492732e-34", \
               "6.47517511943802511092443895822764655e-4966")

constexpr std::string_view kCompiler =
    "__quern__ 1\n__GNUC__ 12\n__GNUC_MINOR__ 2\n__GNUC_PATCHLEVEL__ 0\n__VERSION__ \"12.2.0\"\n"
    "__GXX_ABI_VERSION 1017\n__GCC_HAVE_DWARF2_CFI_ASM 1\n__PRAGMA_REDEFINE_EXTNAME 1\n"
    "__REGISTER_PREFIX__ \n__USER_LABEL_PREFIX__ \n"
    "__ATOMIC_RELAXED 0\n__ATOMIC_CONSUME 1\n__ATOMIC_ACQUIRE 2\n__ATOMIC_RELEASE 3\n__ATOMIC_ACQ_REL 4\n"
    "__ATOMIC_SEQ_CST 5\n__GCC_ATOMIC_TEST_AND_SET_TRUEVAL 1\n"
    "__GCC_HAVE_SYNC_COMPARE_AND_SWAP_1 1\n__GCC_HAVE_SYNC_COMPARE_AND_SWAP_2 1\n"
    "__GCC_HAVE_SYNC_COMPARE_AND_SWAP_4 1\n__GCC_HAVE_SYNC_COMPARE_AND_SWAP_8 1\n"
    LOCK_FREE("BOOL") LOCK_FREE("CHAR") LOCK_FREE("CHAR16_T") LOCK_FREE("CHAR32_T") LOCK_FREE("WCHAR_T")
    LOCK_FREE("SHORT") LOCK_FREE("INT") LOCK_FREE("LONG") LOCK_FREE("LLONG") LOCK_FREE("POINTER");

constexpr std::string_view kLittleEndianLp64Linux =
    "__gnu_linux__ 1\n__linux 1\n__linux__ 1\n__unix 1\n__unix__ 1\n__ELF__ 1\n_LP64 1\n__LP64__ 1\n"
    "__CHAR_BIT__ 8\n__BIGGEST_ALIGNMENT__ 16\n"
    "__ORDER_LITTLE_ENDIAN__ 1234\n__ORDER_BIG_ENDIAN__ 4321\n__ORDER_PDP_ENDIAN__ 3412\n"
    "__BYTE_ORDER__ __ORDER_LITTLE_ENDIAN__\n__FLOAT_WORD_ORDER__ __ORDER_LITTLE_ENDIAN__\n"
    SIZEOF("SHORT", 2) SIZEOF("INT", 4) SIZEOF("LONG", 8) SIZEOF("LONG_LONG", 8) SIZEOF("INT128", 16)
    SIZEOF("FLOAT", 4) SIZEOF("DOUBLE", 8) SIZEOF("LONG_DOUBLE", 16)
    SIZEOF("POINTER", 8) SIZEOF("SIZE_T", 8) SIZEOF("PTRDIFF_T", 8) SIZEOF("WINT_T", 4)
    LIMIT("SCHAR", 8) LIMIT("SHRT", 16) LIMIT("INT", 32) LIMIT("LONG", 64)
    DEFINE("__LONG_LONG_MAX__", MAX_64 "L") WIDTH("LONG_LONG", 64)
    UNSIGNED("SIZE", 64) WIDTH("SIZE", 64) SIGNED("PTRDIFF", 64) WIDTH("PTRDIFF", 64)
    UNSIGNED("WINT", 32) WIDTH("WINT", 32) "__WINT_MIN__ 0U\n"
    SIGNED("SIG_ATOMIC", 32) WIDTH("SIG_ATOMIC", 32) "__SIG_ATOMIC_MIN__ (-__SIG_ATOMIC_MAX__ - 1)\n"
    DEFINE("__CHAR16_TYPE__", UINT_16) DEFINE("__CHAR32_TYPE__", UINT_32)
    INTEGER_PAIR("INTMAX", 64) WIDTH("INTMAX", 64) CONSTANT_PAIR("INTMAX", " ## L", " ## UL")
    INTEGER_PAIR("INTPTR", 64) WIDTH("INTPTR", 64)
    INTEGER_FAMILY(8, 8, "", "") INTEGER_FAMILY(16, 64, "", "") INTEGER_FAMILY(32, 64, "", " ## U")
    INTEGER_FAMILY(64, 64, " ## L", " ## UL")
    "__FLT_RADIX__ 2\n__FLT_EVAL_METHOD__ 0\n__FLT_EVAL_METHOD_TS_18661_3__ 0\n"
    BINARY32("FLT", "F") BINARY16("FLT16", "F16");

// C++ has no such types, and libstdc++ 14 and later take the macros to say that it has.
constexpr std::string_view kInterchangeFloatsInC =
    BINARY32("FLT32", "F32") BINARY64("FLT64", "", "F64") BINARY64("FLT32X", "", "F32x") BINARY128("FLT128", "F128");

constexpr std::string_view kDoubleInC = BINARY64("DBL", "((double)", "L)");
constexpr std::string_view kDoubleInCxx = BINARY64("DBL", "double(", "L)");

constexpr std::string_view kX86_64 =
    "__amd64 1\n__amd64__ 1\n__x86_64 1\n__x86_64__ 1\n__k8 1\n__k8__ 1\n__code_model_small__ 1\n"
    "__MMX__ 1\n__SSE__ 1\n__SSE2__ 1\n__FXSR__ 1\n__SSE_MATH__ 1\n__SSE2_MATH__ 1\n__MMX_WITH_SSE__ 1\n"
    "__ATOMIC_HLE_ACQUIRE 65536\n__ATOMIC_HLE_RELEASE 131072\n__GCC_ASM_FLAG_OUTPUTS__ 1\n"
    "__GCC_DESTRUCTIVE_SIZE 64\n__GCC_CONSTRUCTIVE_SIZE 64\n__DECIMAL_DIG__ 21\n"
    SIZEOF("FLOAT80", 16) SIZEOF("FLOAT128", 16) X87_EXTENDED("LDBL", "L") X87_EXTENDED("FLT64X", "F64x");

// The driver adds those that depend on -march. __ARM_NEON would promise <arm_neon.h>.
constexpr std::string_view kAArch64 =
    "__aarch64__ 1\n__AARCH64EL__ 1\n__AARCH64_CMODEL_SMALL__ 1\n__ARM_64BIT_STATE 1\n__ARM_PCS_AAPCS64 1\n"
    "__ARM_ARCH 8\n__ARM_ARCH_8A 1\n__ARM_ARCH_ISA_A64 1\n__ARM_ARCH_PROFILE 65\n"
    "__ARM_ALIGN_MAX_PWR 28\n__ARM_ALIGN_MAX_STACK_PWR 16\n__ARM_SIZEOF_MINIMAL_ENUM 4\n"
    "__ARM_SIZEOF_WCHAR_T 4\n__ARM_FEATURE_CLZ 1\n__ARM_FEATURE_IDIV 1\n__ARM_FEATURE_UNALIGNED 1\n"
    "__ARM_FP 14\n__ARM_FEATURE_FMA 1\n__ARM_FEATURE_NUMERIC_MAXMIN 1\n__FLT_EVAL_METHOD_C99__ 0\n"
    "__GCC_ASM_FLAG_OUTPUTS__ 1\n__GCC_HAVE_SYNC_COMPARE_AND_SWAP_16 1\n"
    "__GCC_DESTRUCTIVE_SIZE 256\n__GCC_CONSTRUCTIVE_SIZE 64\n__DECIMAL_DIG__ 36\n"
    BINARY128("LDBL", "L") BINARY128("FLT64X", "F64x");

constexpr std::string_view kUnsignedWchar =
    UNSIGNED("WCHAR", 32) WIDTH("WCHAR", 32) SIZEOF("WCHAR_T", 4) "__WCHAR_MIN__ 0U\n";
constexpr std::string_view kSignedWchar =
    SIGNED("WCHAR", 32) WIDTH("WCHAR", 32) SIZEOF("WCHAR_T", 4) "__WCHAR_MIN__ (-__WCHAR_MAX__ - 1)\n";
constexpr std::string_view kShortWchar =
    UNSIGNED("WCHAR", 16) WIDTH("WCHAR", 16) SIZEOF("WCHAR_T", 2) "__WCHAR_MIN__ 0\n";
constexpr std::string_view kChar8 = DEFINE("__CHAR8_TYPE__", UINT_8) LOCK_FREE("CHAR8_T") "__cpp_char8_t 201811L\n";
// clang-format on

constexpr u16 kCxxYears[] = {1998, 2011, 2014, 2017, 2020, 2023};

struct CxxFeature {
  char name[36];                     // What follows __cpp_.
  u32 values[std::size(kCxxYears)];  // Zero keeps the value of the standard before.
};

constexpr CxxFeature kCxxFeatures[] = {
#include "target/cxx_features.def"
};

void define(std::string& out, std::string_view name, u32 value, std::string_view suffix = {}) {
  out.append(name).append(" ").append(std::to_string(value)).append(suffix).append("\n");
}

void append_standard_macros(std::string& out, const LanguageOptions& language) {
  out += "__STDC__ 1\n";
  define(out, "__STDC_HOSTED__", language.hosted);
  if (language.language == Language::Assembler) {
    out += "__ASSEMBLER__ 1\n";
    return;
  }
  if (language.year >= 2011 || (language.year == 1999 && language.gnu)) out += "__STDC_UTF_16__ 1\n__STDC_UTF_32__ 1\n";
  // C++23's value is that of gcc 12's draft. C23's is the final one, since we have its keywords and gcc 12 does not.
  constexpr u32 kCVersions[] = {199409, 199901, 201112, 201710, 202311};
  constexpr u32 kCxxVersions[] = {199711, 201103, 201402, 201703, 202002, 202100};
  u32 version = 0;
  for (const u32 value : language.is_cxx() ? std::span<const u32>(kCxxVersions) : std::span<const u32>(kCVersions)) {
    if (value / 100 <= language.year && (value != std::end(kCxxVersions)[-1] || language.year >= 2023)) version = value;
  }
  if (version) define(out, language.is_cxx() ? "__cplusplus" : "__STDC_VERSION__", version, "L");
}

void append_cxx_macros(std::string& out, const LanguageOptions& language) {
  out += "__GNUG__ 12\n__GXX_WEAK__ 1\n__DEPRECATED 1\n_GNU_SOURCE 1\n";
  if (language.gnu) out += "__GLIBCXX_TYPE_INT_N_0 __int128\n__GLIBCXX_BITSIZE_INT_N_0 128\n";
  if (language.rtti) out += "__GXX_RTTI 1\n__cpp_rtti 199711L\n";
  if (language.exceptions) out += "__cpp_exceptions 199711L\n";
  if (language.threadsafe_statics) out += "__cpp_threadsafe_static_init 200806L\n";
  if (language.char8) out += kChar8;
  if (language.year >= 2011) out += "__GXX_EXPERIMENTAL_CXX0X__ 1\n__STDCPP_THREADS__ 1\n";
  if (language.year >= 2017) out += "__STDCPP_DEFAULT_NEW_ALIGNMENT__ 16\n";
  for (const CxxFeature& feature : kCxxFeatures) {
    u32 value = 0;
    for (std::size_t i = 0; i < std::size(kCxxYears) && kCxxYears[i] <= language.year; ++i) {
      value = std::max(value, feature.values[i]);
    }
    if (value) define(out += "__cpp_", feature.name, value, "L");
  }
}

void append_option_macros(std::string& out, const LanguageOptions& language) {
  out += language.gnu ? "linux 1\nunix 1\n" : "__STRICT_ANSI__ 1\n";
  out += language.gnu89_inline ? "__GNUC_GNU_INLINE__ 1\n" : "__GNUC_STDC_INLINE__ 1\n";
  if (language.optimize || language.optimize_size) out += "__OPTIMIZE__ 1\n";
  if (language.optimize_size) out += "__OPTIMIZE_SIZE__ 1\n";
  if (!(language.optimize || language.optimize_size) || !language.inlining) out += "__NO_INLINE__ 1\n";
  if (language.exceptions) out += "__EXCEPTIONS 1\n";
  if (language.pthread) out += "_REENTRANT 1\n";
  if (!language.char_is_signed) out += "__CHAR_UNSIGNED__ 1\n";
  if (const u32 level = static_cast<u32>(language.pic)) {
    for (const std::string_view name : {"__pic__", "__PIC__"}) define(out, name, level);
    if (language.pie) {
      for (const std::string_view name : {"__pie__", "__PIE__"}) define(out, name, level);
    }
  }
  constexpr std::string_view kStackProtectors[] = {"", "__SSP__ 1\n", "__SSP_ALL__ 2\n", "__SSP_STRONG__ 3\n",
                                                   "__SSP_EXPLICIT__ 4\n"};
  out += kStackProtectors[language.stack_protector];

  if (language.fast_math) {
    out += "__FAST_MATH__ 1\n__RECIPROCAL_MATH__ 1\n__NO_SIGNED_ZEROS__ 1\n__NO_TRAPPING_MATH__ 1\n";
    out += "__ASSOCIATIVE_MATH__ 1\n";
  }
  if (language.fast_math || !language.math_errno) out += "__NO_MATH_ERRNO__ 1\n";
  define(out, "__FINITE_MATH_ONLY__", language.fast_math);
  for (const std::string_view name : {"__GCC_IEC_559", "__GCC_IEC_559_COMPLEX"}) {
    define(out, name, language.fast_math ? 0 : 2);
  }
}

}  // namespace

void append_predefined_macros(std::string& out, const LanguageOptions& language, const Target& target,
                              const PredefinedMacroOptions& options) {
  append_standard_macros(out, language);
  if (options.only_standard) return;
  out.reserve(out.size() + kLittleEndianLp64Linux.size() * 2);
  out.append(kCompiler).append(kLittleEndianLp64Linux).append(target.arch == Arch::AArch64 ? kAArch64 : kX86_64);
  out += language.is_cxx() ? kDoubleInCxx : kDoubleInC;
  if (!language.is_cxx()) out += kInterchangeFloatsInC;
  out += language.short_wchar ? kShortWchar : target.wchar_is_signed ? kSignedWchar : kUnsignedWchar;
  if ((language.short_wchar || !target.wchar_is_signed) && language.is_cxx()) out += "__WCHAR_UNSIGNED__ 1\n";

  const std::string_view default_wide = language.short_wchar ? "UTF-16LE" : "UTF-32LE";
  out.append("__GNUC_EXECUTION_CHARSET_NAME \"").append(options.exec_charset.empty() ? "UTF-8" : options.exec_charset);
  out.append("\"\n__GNUC_WIDE_EXECUTION_CHARSET_NAME \"");
  out.append(options.wide_exec_charset.empty() ? default_wide : options.wide_exec_charset).append("\"\n");

  append_option_macros(out, language);
  if (language.is_cxx()) append_cxx_macros(out, language);
}

}  // namespace quern
