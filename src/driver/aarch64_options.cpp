// Generated code is ARMv8-A whatever is selected, and the assembler takes every instruction that it knows. So an
// architecture or a processor only decides some macros.
#include "driver/aarch64_options.h"

#include <sys/auxv.h>

#include "driver/option_table.h"

namespace quern::driver {
namespace {

constexpr std::string_view kLaterArchitectures =
    "armv8.1-a armv8.2-a armv8.3-a armv8.4-a armv8.5-a armv8.6-a armv8.7-a armv8.8-a armv9-a";
// These have CRC, and the later ones the atomic instructions too.
constexpr std::string_view kFirstProcessors =
    "cortex-a34 cortex-a35 cortex-a53 cortex-a57 cortex-a72 cortex-a73 cortex-a57.cortex-a53 cortex-a72.cortex-a53 "
    "cortex-a73.cortex-a53 exynos-m1 falkor thunderx emag";
constexpr std::string_view kLaterProcessors =
    "cortex-a55 cortex-a65 cortex-a75 cortex-a76 cortex-a77 cortex-a78 cortex-a78c cortex-a510 cortex-a710 cortex-x1 "
    "cortex-x2 cortex-a75.cortex-a55 cortex-a76.cortex-a55 neoverse-e1 neoverse-n1 neoverse-n2 neoverse-v1 neoverse-v2 "
    "neoverse-512tvb ampere1 a64fx carmel thunderx2t99 tsv110";
constexpr std::string_view kOtherExtensions =
    "simd crypto aes sha2 sha3 sm4 fp16 fp16fml rcpc rdma dotprod sve sve2 sve2-aes sve2-sha3 sve2-sm4 sve2-bitperm "
    "profile rng memtag sb ssbs predres tme i8mm f32mm f64mm bf16 flagm pauth ls64 mops";
// They ask for what is done anyway, or only tune the code.
constexpr std::string_view kHints =
    "-mlittle-endian -mabi=lp64 -mcmodel=small -mtls-dialect=desc -mtls-size=24 -mno-strict-align -moutline-atomics "
    "-mno-outline-atomics -momit-leaf-frame-pointer -mno-omit-leaf-frame-pointer -mno-fix-cortex-a53-835769 "
    "-msign-return-address=none -mpc-relative-literal-loads -mno-pc-relative-literal-loads";

bool lists(std::string_view list, std::string_view name) {
  bool is_listed = false;
  for_each_piece(list, ' ', [&](std::string_view piece) { is_listed |= piece == name; });
  return is_listed;
}

}  // namespace

// `name+extension+noextension`
std::optional<u8> AArch64Options::read_features(std::string_view text, bool is_architecture) {
  constexpr u64 kHasCrc = 1 << 7, kHasAtomics = 1 << 8;  // in AT_HWCAP
  const std::string_view name = text.substr(0, text.find('+'));
  std::optional<u8> features;
  if (name == (is_architecture ? "armv8-a" : "generic")) features = kFloat;
  if (!is_architecture && lists(kFirstProcessors, name)) features = kFloat | kCrc;
  if (lists(is_architecture ? kLaterArchitectures : kLaterProcessors, name)) features = kFloat | kCrc | kAtomics;
  if (name == "native" && kHostArch == Arch::AArch64)
    features = kFloat | (getauxval(AT_HWCAP) & kHasCrc ? kCrc : 0) | (getauxval(AT_HWCAP) & kHasAtomics ? kAtomics : 0);
  if (name == text) return features;
  for_each_piece(text.substr(name.size() + 1), '+', [&](std::string_view extension) {
    const bool is_on = !extension.starts_with("no");
    extension.remove_prefix(is_on ? 0 : 2);
    const u8 bit = extension == "fp" ? kFloat : extension == "crc" ? kCrc : extension == "lse" ? kAtomics : 0;
    if (!bit && !lists(kOtherExtensions, extension)) features.reset();
    if (features) features = is_on ? *features | bit : *features & ~bit;
  });
  return features;
}

std::string_view AArch64Options::apply(std::string_view word) {
  const std::string_view name = word.substr(0, word.find('='));
  const std::string_view value = word.substr(std::min(name.size() + 1, word.size()));
  if (name == "-march") {
    of_architecture_ = read_features(value, true);
    return of_architecture_ ? "" : "AArch64 has no such architecture or extension";
  }
  if (name == "-mcpu") {
    const std::optional<u8> features = read_features(value, false);
    of_processor_ = features.value_or(kFloat);
    return features ? "" : "Quern knows no such AArch64 processor or extension";
  }
  if (name == "-mbranch-protection") {
    if (!lists("none standard bti pac-ret pac-ret+bti bti+pac-ret", value))
      return "Quern has standard, bti, pac-ret and none";
    protects_branches_ = value == "standard" || value.find("bti") != value.npos;
    protects_returns_ = value == "standard" || value.find("pac-ret") != value.npos;
  } else if (word == "-mgeneral-regs-only") {
    allowed_ &= ~kFloat;
  } else if (word == "-mfix-cortex-a53-843419" || word == "-mno-fix-cortex-a53-843419") {
    fixes_cortex_a53_843419_ = !word.starts_with("-mno-");
  } else if (name != "-mtune" && !lists(kHints, word)) {
    return "Quern does not have it for AArch64";
  }
  return {};
}

void AArch64Options::append_macros(std::vector<MacroOption>& macros) const {
  if (features() & kCrc) macros.push_back({true, "__ARM_FEATURE_CRC32"});
  if (features() & kAtomics) macros.push_back({true, "__ARM_FEATURE_ATOMICS"});
  if (protects_branches_) macros.push_back({true, "__ARM_FEATURE_BTI_DEFAULT"});
  if (protects_returns_) macros.push_back({true, "__ARM_FEATURE_PAC_DEFAULT"});
  if (features() & kFloat) return;
  for (const char* name : {"__ARM_FP", "__ARM_FEATURE_FMA", "__ARM_FEATURE_NUMERIC_MAXMIN"})
    macros.push_back({false, name});
}

}  // namespace quern::driver
