#include "run/interpreter/memory.h"

#include <sys/mman.h>

#include "run/interpreter/activation.h"
#include "run/interpreter/report.h"

namespace quern::run::interpreter {
namespace {

// Shadow bytes. A mask that equals one of the codes gains a bit.
constexpr u8 kDefined = 0xff;
constexpr u8 kPatterned = 0x52;  // uninitialized, and holds the pattern unless native code has written it
constexpr u8 kComputed = 0x4a;   // computed from uninitialized values
constexpr u8 kPatternByte = kUninitializedPattern & 0xff;

// No system maps anything this low.
constexpr u64 kNullPageSize = 4096;
// From this size a block counts as initialized and gets its shadow on demand, so that untouched pages cost nothing.
constexpr u64 kHugeBlock = 16 << 20;
constexpr u64 kShadowStep = 4096;
// The largest that a system uses.
constexpr u64 kPageSize = 64 << 10;

struct StaticShadow {
  u64 start;
  u64 size;
  u64 distance;
};
constinit StaticShadow static_shadow{};

bool is_static(u64 address) { return address - static_shadow.start < static_shadow.size; }

// 0 for native memory.
[[gnu::always_inline]] inline u64 shadow_of(u64 address) {
  if (in_arena(address)) return address + kShadowDistance;
  return is_static(address) ? address + static_shadow.distance : 0;
}

u8* bytes_at(u64 address) { return reinterpret_cast<u8*>(address); }

// All ones in each byte that equals `byte`.
u64 bytes_equal(u64 word, u8 byte) {
  constexpr u64 kLow = kEachByte * 0x7f;
  word ^= kEachByte * byte;
  return (~(((word & kLow) + kLow) | word | kLow) >> 7) * 0xff;
}

// Most objects are a few words.
[[gnu::always_inline]] inline void set_bytes(u64 address, u8 byte, u64 size) {
  const u64 word = kEachByte * byte;
  if (size > 32 || size < 4) {
    std::memset(bytes_at(address), byte, size);
  } else if (size < 8) {
    poke<u32>(address, word);
    poke<u32>(address + size - 4, word);
  } else {
    poke(address, word);
    poke(address + size - 8, word);
    if (size <= 16) return;
    poke(address + 8, word);
    poke(address + size - 16, word);
  }
}

enum class State : u8 { Defined, Mixed, Forbidden };

[[gnu::always_inline]] inline State scan(u64 shadow, u64 size) {
  State state = State::Defined;
  for (u64 done = 0; done < size; done += 8) {
    u64 word = peek<u64>(shadow + done);
    if (size - done < 8) word |= ~u64{0} << (size - done) * 8;
    if (word == ~u64{0}) continue;
    if (has_zero_byte(word)) return State::Forbidden;
    state = State::Mixed;
  }
  return state;
}

void add_shadow(u64 start, u64 end) {
  if (start >= end) return;
  u8* const shadow = bytes_at(shadow_of(start));
  for (u64 at = 0; at < end - start; ++at) {
    // Another thread may be doing the same, or already be storing here.
    if (shadow[at] == 0) shadow[at] = kDefined;
  }
}

// Static memory and huge blocks get their shadow when it is first found missing.
void add_missing_shadow(u64 address, u64 size) {
  Extent limits{static_shadow.start, static_shadow.size};
  if (in_arena(address)) {
    const Object* const object = object_at(address);
    if (!object || !object->is_live || object->size < kHugeBlock) return;
    limits = *object;
  }
  u64 start = std::max(address & -kShadowStep, limits.start);
  const u64 end = std::min(align_up(address + std::min(size, limits.size), kShadowStep), limits.start + limits.size);
  for (const StaticVariable& variable : variables_in(start, end)) {
    add_shadow(start, variable.start - kVariablePadding);
    add_shadow(std::max(start, variable.start), std::min(end, variable.start + variable.size));
    start = variable.start + variable.size + kVariablePadding;
  }
  add_shadow(start, end);
}

[[gnu::noinline]] State scan_again_or_report(u64 address, u64 size, Access access) {
  add_missing_shadow(address, size);
  const u8* const shadow = bytes_at(shadow_of(address));
  const State state = scan(shadow_of(address), size);
  if (state != State::Forbidden) return state;
  u64 valid = 0;
  while (shadow[valid] != 0) ++valid;
  report_bad_access(address, address + valid, size, access);
}

// The shadow of a range that has been found accessible, and what it says.
struct Checked {
  u64 shadow;
  bool is_defined;
};

[[gnu::always_inline]] inline Checked check(u64 address, u64 size, Access access) {
  const u64 shadow = shadow_of(address);
  if (shadow == 0) {
    if (address + kNullPageSize < 2 * kNullPageSize && size != 0) report_null_access(address, size, access);
    return {0, true};
  }
  State state = scan(shadow, size);
  if (state == State::Forbidden) state = scan_again_or_report(address, size, access);
  return {shadow, state == State::Defined};
}

// Marks the bytes from `address` as initialized, up to the end of their object or a run of `enough` that already are.
// Returns whether any of them was not.
bool define_onwards(u64 address, u64 enough) {
  u64 shadow = shadow_of(address);
  bool has_changed = false;
  for (u64 run = 0; run < enough; shadow += 8) {
    const u64 word = peek<u64>(shadow);
    if (has_zero_byte(word)) {
      for (u8* byte = bytes_at(shadow); *byte != 0; ++byte) has_changed |= std::exchange(*byte, kDefined) != kDefined;
      break;
    }
    run = word == ~u64{0} ? run + 8 : 0;
    if (run == 0) poke(shadow, ~u64{0});
    has_changed |= run == 0;
  }
  return has_changed;
}

// Looks in and around a range for signs that native code has written its object, which is then taken as initialized.
bool find_native_writes(u64 address, u64 shadow, u64 size) {
  const u64 distance = shadow - address;
  for (u64 at = address - 8; at < address + size + 8; at += 8) {
    const u64 patterned = bytes_equal(peek<u64>(at + distance), kPatterned);
    if (patterned == 0 || ((peek<u64>(at) ^ kUninitializedPattern) & patterned) == 0) continue;
    while (peek<u8>(address - 1 + distance) != 0) --address;
    define_onwards(address, ~u64{0});
    return true;
  }
  return false;
}

// For a range whose shadow is not all kDefined.
bool is_really_undefined(u64 address, u64 shadow, u64 size) {
  if (find_native_writes(address, shadow, size)) return false;
  Activation& activation = *current_activation();
  activation.last_uninitialized = address;
  activation.last_uninitialized_read = activation.top->pc;
  return true;
}

// The low `size` bytes of the result are the undefined bits of `value`.
u64 decode(u64 shadow, u64 value, u32 size) {
  const u64 inside = low_mask64(size * 8);
  const u64 whole = bytes_equal(shadow, kPatterned) | bytes_equal(shadow, kComputed);
  const u64 partial = ~shadow & ~whole;
  // The undefined bits of a partly initialized byte are the pattern's, unless the byte has been written since.
  return (whole | (partial & bytes_equal((value ^ kUninitializedPattern) & partial, 0))) & inside;
}

u64 encode(Register value) {
  const u64 whole = bytes_equal(value.undefined, 0xff);
  const u64 patterned = bytes_equal(value.value, kPatternByte);
  u64 mask = ~value.undefined;
  mask |= (bytes_equal(mask, kPatterned) | bytes_equal(mask, kComputed)) & kEachByte;
  return mask | (whole & patterned & kEachByte * kPatterned) | (whole & ~patterned & kEachByte * kComputed);
}

// Goes through the first words of an object, which is where a structure of buffers keeps its pointers. Returns
// whether the object was uninitialized. Those are free of the limits, since each is so only once: a table of rows to
// fill is followed to its end.
bool expose_reachable(u64 address, u32 depth, u32& budget) {
  constexpr u64 kScannedBytes = 256;
  constexpr u32 kMaxDepth = 2;
  const u64 shadow = shadow_of(address);
  if (shadow == 0 || peek<u8>(shadow) == 0 || budget == 0) return false;
  const bool was_uninitialized = define_onwards(address, depth == 0 ? 1024 : 64);
  if (!was_uninitialized) --budget;
  if (depth == kMaxDepth || address % 8 != 0) return was_uninitialized;
  for (u64 at = 0, end = kScannedBytes; at < end && peek<u64>(shadow + at) == ~u64{0}; at += 8) {
    const u64 word = peek<u64>(address + at);
    if (in_arena(word) && !in_one_cell(address, word) && expose_reachable(word, depth + 1, budget))
      end = at + kScannedBytes;
  }
  return was_uninitialized;
}

}  // namespace

void check_same_object(u64 base, u64 address, u64 size, Access access) {
  const Extent* extent = nullptr;
  if (is_static(base)) {
    extent = variable_near(base);
  } else if (in_arena(base)) {
    if (in_one_cell(base, address)) return;
    extent = object_at(base);
  } else {
    if (base == 0 && address < kArenaStart / kPageSize && !is_static(address))
      report_null_access(address, size, access);
    return;
  }
  if (extent && extent->is_pointed_to_by(base) && !extent->is_pointed_to_by(address) &&
      current_activation()->top->routine->checks_values) {
    report_bad_access(base, address, size, access);
  }
}

namespace {

[[gnu::always_inline]] inline Checked check_word(u64 base, u64 address, u32 size, Access access) {
  if (base != address) check_same_object(base, address, size, access);
  const Checked checked = check(address, size, access);
  if (checked.shadow == 0 && current_thread.variables) check_thread_local_access(base, address, size, access);
  return checked;
}

}  // namespace

template <class Word>
Register load_word(u64 base, u64 address) {
  const auto [shadow, is_defined] = check_word(base, address, sizeof(Word), Access::Read);
  const u64 value = peek<Word>(address);
  if (is_defined || !is_really_undefined(address, shadow, sizeof(Word))) return {value, 0};
  return {value, decode(peek<Word>(shadow), value, sizeof(Word))};
}

template <class Word>
void store_word(u64 base, u64 address, Register value) {
  const u64 shadow = check_word(base, address, sizeof(Word), Access::Write).shadow;
  if (shadow != 0) poke(shadow, static_cast<Word>(value.undefined ? encode(value) : ~u64{0}));
  poke<Word>(address, value.value);
}

template Register load_word<u8>(u64, u64);
template Register load_word<u16>(u64, u64);
template Register load_word<u32>(u64, u64);
template Register load_word<u64>(u64, u64);
template void store_word<u8>(u64, u64, Register);
template void store_word<u16>(u64, u64, Register);
template void store_word<u32>(u64, u64, Register);
template void store_word<u64>(u64, u64, Register);

void load_value(ir::Type type, u64 address, Register* value) {
  constexpr std::array kLoads{load_word<u8>, load_word<u16>, load_word<u32>, load_word<u64>};
  const u32 size = std::min(size_of(type), 8u);
  const Register word = kLoads[std::countr_zero(size)](address, address);
  value[0] = {static_cast<u64>(sign_extend64(word.value, size * 8)),
              static_cast<u64>(sign_extend64(word.undefined, size * 8))};
  if (register_count(type) == 2)
    load_value(type == ir::Type::F80 ? ir::Type::I16 : ir::Type::I64, address + 8, value + 1);
}

void store_value(ir::Type type, u64 address, const Register* value) {
  constexpr std::array kStores{store_word<u8>, store_word<u16>, store_word<u32>, store_word<u64>};
  kStores[std::countr_zero(std::min(size_of(type), 8u))](address, address, *value);
  if (register_count(type) == 2)
    store_value(type == ir::Type::F80 ? ir::Type::I16 : ir::Type::I64, address + 8, value + 1);
}

void check_range(u64 address, u64 size, Access access) {
  if (check(address, size, access).shadow == 0 && current_thread.variables) {
    check_thread_local_access(address, address, size, access);
  }
}

void check_initialized(u64 address, u64 size) {
  const auto [shadow, is_defined] = check(address, size, Access::Read);
  if (is_defined || !is_really_undefined(address, shadow, size)) return;
  for (u64 at = 0; at < size; ++at) {
    if (decode(peek<u8>(shadow + at), peek<u8>(address + at), 1) == 0) continue;
    current_activation()->last_uninitialized = address + at;
    return report_uninitialized(UninitializedUse::Branch);
  }
}

void copy_memory(u64 to, u64 from, u64 size) {
  const Checked source = check(from, size, Access::Read);
  const Checked target = check(to, size, Access::Write);
  if ((source.shadow == 0 || target.shadow == 0) && current_thread.variables) {
    check_range(from, size, Access::Read);
    check_range(to, size, Access::Write);
  }
  if (target.shadow != 0 && !source.is_defined && !find_native_writes(from, source.shadow, size)) {
    std::memmove(bytes_at(target.shadow), bytes_at(source.shadow), size);
  } else if (!target.is_defined) {
    set_bytes(target.shadow, kDefined, size);
  }
  std::memmove(bytes_at(to), bytes_at(from), size);
}

void fill_memory(u64 to, Register byte, u64 size) {
  mark_initialized(to, size);
  if (byte.undefined && shadow_of(to) != 0) set_bytes(shadow_of(to), encode(byte), size);
  set_bytes(to, byte.value, size);
}

void mark_initialized(u64 address, u64 size) {
  const auto [shadow, is_defined] = check(address, size, Access::Write);
  if (shadow == 0) check_range(address, size, Access::Write);
  if (!is_defined) set_bytes(shadow, kDefined, size);
}

void mark_uninitialized(u64 address, u64 size) {
  if (in_arena(address) && size < kHugeBlock) fill_memory(address, kUninitialized, size);
}

void expose(u64 word) {
  u32 budget = 32;
  if (is_static(word) && peek<u8>(shadow_of(word)) == 0) add_missing_shadow(word, 1);
  expose_reachable(word, 0, budget);
}

void begin_object(const Extent& object, bool is_uninitialized) {
  if (object.size >= kHugeBlock) return;
  if (is_uninitialized) set_bytes(object.start, kPatternByte, object.size);
  set_bytes(object.start + kShadowDistance, is_uninitialized ? kPatterned : kDefined, object.size);
}

void end_object(const Extent& object) {
  if (object.size < kHugeBlock) return set_bytes(object.start + kShadowDistance, 0, object.size);
  clear_bytes(bytes_at(object.start + kShadowDistance), object.size);
  clear_bytes(bytes_at(object.start), object.size);
}

bool resize_object(Extent& object, u64 size, bool is_uninitialized) {
  if ((object.size < kHugeBlock) != (size < kHugeBlock)) return false;
  const u64 old_size = std::exchange(object.size, size);
  if (size < old_size) end_object({object.start + size, old_size - size});
  if (size > old_size) begin_object({object.start + old_size, size - old_size}, is_uninitialized);
  return true;
}

void clear_bytes(u8* bytes, u64 size) {
  if (size < kHugeBlock) return set_bytes(reinterpret_cast<u64>(bytes), 0, size);
  const u64 head = -reinterpret_cast<u64>(bytes) % kPageSize;
  const u64 pages = (size - head) & -kPageSize;
  std::memset(bytes, 0, head);
  madvise(bytes + head, pages, MADV_DONTNEED);
  std::memset(bytes + head + pages, 0, size - head - pages);
}

// The shadow takes the place of that of the arena's last regions, which have no cells.
void shadow_static_memory(u64 start, u64 end) {
  constexpr u64 kShadow = kArenaStart + (u64{kRegionBits + 2} << kRegionBits) + kShadowDistance;
  static_shadow = {start, end - start, kShadow - start + start % kShadowStep};
  if (!make_usable(start + static_shadow.distance, end - start + kShadowStep)) throw std::bad_alloc();
}

}  // namespace quern::run::interpreter
