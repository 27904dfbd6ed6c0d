// Sets of features, closed over what each one needs.
#include "driver/cpu_features.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif

#include "driver/option_table.h"
#include "ir/module.h"

namespace quern::driver {
namespace {

struct CpuidWord {
  u32 leaf;
  u8 index;  // of eax, ebx, ecx, edx
};

constexpr CpuidWord kBasicEcx{1, 2}, kBasicEdx{1, 3}, kStructuredEbx{7, 1}, kExtendedEcx{0x80000001, 2};

struct Feature {
  std::string_view name;
  std::string_view macro;
  std::string_view needs;
  u64 ir_feature;
  CpuidWord word;
  u8 bit;
};

struct Processor {
  std::string_view names;
  std::string_view features;
};

constexpr Feature kFeatures[] = {
#define FEATURE(...) {__VA_ARGS__},
#define PROCESSOR(...)
#include "driver/cpu_features.def"
#undef FEATURE
#undef PROCESSOR
};
static_assert(std::size(kFeatures) <= 64);

constexpr Processor kProcessors[] = {
#define FEATURE(...)
#define PROCESSOR(...) {__VA_ARGS__},
#include "driver/cpu_features.def"
#undef FEATURE
#undef PROCESSOR
};

constexpr u64 bit_of(const Feature& feature) { return u64{1} << (&feature - kFeatures); }

constexpr u64 bit_named(std::string_view name) {
  for (const Feature& feature : kFeatures) {
    if (feature.name == name) return bit_of(feature);
  }
  return 0;
}

// The named features and processors, with all that they need. Zero if no name is known.
constexpr u64 closure(std::string_view names) {
  u64 set = 0;
  for_each_piece(names, ' ', [&](std::string_view name) {
    if (name.empty()) return;
    if (const u64 bit = bit_named(name)) {
      set |= bit | closure(kFeatures[std::countr_zero(bit)].needs);
      return;
    }
    for (const Processor& processor : kProcessors) {
      for_each_piece(processor.names, ' ', [&](std::string_view alias) {
        if (alias == name) set |= closure(processor.features);
      });
    }
  });
  return set;
}

constexpr u64 kBaseline = closure("mmx fxsr sse2");

// The feature and all that need it.
u64 with_dependants(u64 bit) {
  u64 set = 0;
  for (const Feature& feature : kFeatures) set |= closure(feature.name) & bit ? bit_of(feature) : 0;
  return set;
}

u64 native_features() {
  u64 set = kBaseline;
#ifdef __x86_64__
  for (const Feature& feature : kFeatures) {
    unsigned words[4] = {};
    __get_cpuid_count(feature.word.leaf, 0, &words[0], &words[1], &words[2], &words[3]);
    if (words[feature.word.index] >> feature.bit & 1) set |= bit_of(feature);
  }
  // The wide registers can be used only if the kernel saves them.
  constexpr u32 kAvxState = 0x06, kAvx512State = 0xe0;
  u32 saved = 0;
  if (set & bit_named("xsave")) asm("xgetbv" : "=a"(saved) : "c"(0) : "edx");
  if ((saved & kAvxState) != kAvxState) set &= ~with_dependants(bit_named("avx"));
  if ((saved & kAvx512State) != kAvx512State) set &= ~with_dependants(bit_named("avx512f"));
#endif
  return set;
}

}  // namespace

bool CpuFeatures::select_processor(std::string_view name) {
  of_processor_ = name == "native" ? native_features() : closure(name);
  return of_processor_ && !bit_named(name);
}

bool CpuFeatures::request(std::string_view feature, bool on) {
  const u64 bit = bit_named(feature);
  const u64 changed = on ? closure(feature) : with_dependants(bit);
  (on ? turned_on_ : turned_off_) |= changed;
  (on ? turned_off_ : turned_on_) &= ~changed;
  return bit != 0;
}

u64 CpuFeatures::selected() const {
  // SSE4.2 brings these along, but does not need them.
  constexpr u64 kSse42 = bit_named("sse4.2"), kCompanions = closure("popcnt crc32");
  const u64 set = (kBaseline | of_processor_ | turned_on_) & ~turned_off_;
  return set & kSse42 ? set | (kCompanions & ~turned_off_) : set;
}

bool CpuFeatures::has(std::string_view feature) const { return (selected() & bit_named(feature)) != 0; }

u64 CpuFeatures::for_generated_code() const {
  u64 features = 0;
  for (const Feature& feature : kFeatures) features |= selected() & bit_of(feature) ? feature.ir_feature : 0;
  return features;
}

void CpuFeatures::append_macros(std::vector<MacroOption>& macros) const {
  for (const Feature& feature : kFeatures) {
    if (((selected() ^ kBaseline) & bit_of(feature)) && !feature.macro.empty()) {
      macros.push_back({(selected() & bit_of(feature)) != 0, std::string(feature.macro)});
    }
  }
}

}  // namespace quern::driver
