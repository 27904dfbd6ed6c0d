// Sets of features, closed over what each one needs.
#include "target/x86_features.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif

#include "base/pieces.h"

namespace quern {
namespace {

struct CpuidWord {
  u32 leaf;
  u8 index;  // of eax, ebx, ecx, edx
};

constexpr CpuidWord kBasicEcx{1, 2}, kBasicEdx{1, 3}, kStructuredEbx{7, 1}, kStructuredEcx{7, 2},
    kExtendedEcx{0x80000001, 2};

struct Feature {
  std::string_view name;
  std::string_view macro;
  std::string_view needs;
  CpuidWord word;
  u8 bit;
};

struct Processor {
  std::string_view names;
  std::string_view features;
};

#define DETECTED(names)

constexpr Feature kFeatures[] = {
#define FEATURE(...) {__VA_ARGS__},
#define PROCESSOR(...)
#include "target/x86_features.def"
#undef FEATURE
#undef PROCESSOR
};
static_assert(std::size(kFeatures) <= 64);

constexpr Processor kProcessors[] = {
#define FEATURE(...)
#define PROCESSOR(...) {__VA_ARGS__},
#include "target/x86_features.def"
#undef FEATURE
#undef PROCESSOR
};

#undef DETECTED

constexpr std::string_view kDetected =
#define FEATURE(...)
#define PROCESSOR(...)
#define DETECTED(names) names;
#include "target/x86_features.def"
#undef FEATURE
#undef PROCESSOR
#undef DETECTED

    // What else a `target` attribute may say. None of it matters to Quern's code.
    constexpr std::string_view kTargetHints[] = {"3dnowa",
                                                 "align-stringops",
                                                 "cld",
                                                 "default",
                                                 "fancy-math-387",
                                                 "general-regs-only",
                                                 "ieee-fp",
                                                 "inline-all-stringops",
                                                 "inline-stringops-dynamically",
                                                 "mwait",
                                                 "recip"};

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

bool X86Features::select_processor(std::string_view name) {
  of_processor_ = name == "native" ? native_features() : closure(name);
  return of_processor_ && !bit_named(name);
}

bool X86Features::request(std::string_view feature, bool on) {
  const u64 bit = bit_named(feature);
  const u64 changed = bit == 0 ? 0 : on ? closure(feature) : with_dependants(bit);
  (on ? turned_on_ : turned_off_) |= changed;
  (on ? turned_off_ : turned_on_) &= ~changed;
  // An extension that Quern never uses is off already.
  return bit != 0 || (!on && find_detected_feature(feature));
}

std::string_view X86Features::apply_target(std::string_view list) {
  std::string_view unknown;
  for_each_piece(list, ',', [&](std::string_view item) {
    const bool on = !item.starts_with("no-");
    const std::string_view name = on ? item : item.substr(3);
    const bool is_known = name.starts_with("arch=")
                              ? select_processor(name.substr(5))
                              : name.find('=') != name.npos || request(name, on) || find_detected_feature(name) ||
                                    std::ranges::find(kTargetHints, name) != std::end(kTargetHints);
    if (!is_known && unknown.empty()) unknown = item;
  });
  return unknown;
}

u64 X86Features::selected() const {
  // SSE4.2 brings these along, but does not need them.
  constexpr u64 kSse42 = bit_named("sse4.2"), kCompanions = closure("popcnt crc32");
  const u64 set = (kBaseline | of_processor_ | turned_on_) & ~turned_off_;
  return set & kSse42 ? set | (kCompanions & ~turned_off_) : set;
}

bool X86Features::has(std::string_view feature) const { return (selected() & bit_named(feature)) != 0; }

std::vector<X86Features::Macro> X86Features::macros() const {
  std::vector<Macro> result;
  const u64 set = selected();
  for (const Feature& feature : kFeatures) {
    if (((set ^ kBaseline) & bit_of(feature)) && !feature.macro.empty()) {
      result.push_back({feature.macro, (set & bit_of(feature)) != 0});
    }
  }
  return result;
}

std::optional<u32> find_detected_feature(std::string_view name) {
  std::optional<u32> found;
  u32 bit = 0;
  for_each_piece(kDetected, ' ', [&](std::string_view known) {
    if (known == name && name != "-") found = bit;
    ++bit;
  });
  return found;
}

}  // namespace quern
