// Checked access to the program's memory.
//
// Each byte of the arena and of the static variables has a shadow byte: 0 where no object is, and otherwise the mask of
// its initialized bits, or one of two codes for a byte that has none. All other memory is native, and trusted.
//
// Native code writes without telling the shadow, so two things keep it from getting a program accused. Whatever a call
// hands to it is taken as initialized; and uninitialized memory is filled with a pattern, which must still be there
// when the shadow is believed.
#pragma once

#include "base/integer.h"
#include "run/interpreter/code.h"
#include "run/interpreter/objects.h"

namespace quern::run::interpreter {

inline constexpr u64 kEachByte = 0x0101010101010101;
// As a pointer it faults, as a number it is far from the usual ones, and it is not text.
inline constexpr u64 kUninitializedPattern = kEachByte * 0xf9;
inline constexpr Register kUninitialized{kUninitializedPattern, ~u64{0}};

enum class Access : u8 { Read, Write };

template <class T>
[[gnu::always_inline]] inline T peek(u64 address) {
  T value;
  __builtin_memcpy(&value, reinterpret_cast<const void*>(address), sizeof value);
  return value;
}

template <class T>
[[gnu::always_inline]] inline void poke(u64 address, T value) {
  __builtin_memcpy(reinterpret_cast<void*>(address), &value, sizeof value);
}

template <class Word>
[[gnu::always_inline]] constexpr bool has_zero_byte(Word word) {
  constexpr Word kOnes = static_cast<Word>(kEachByte);
  return (static_cast<Word>(word - kOnes) & ~word & static_cast<Word>(kOnes << 7)) != 0;
}

// Loads and stores of an unsigned `Word` at an address that was worked out from the pointer `base`.
template <class Word>
Register load_word(u64 base, u64 address);
template <class Word>
void store_word(u64 base, u64 address, Register value);

// The same for a value of any type, in its registers.
void load_value(ir::Type type, u64 address, Register* value);
void store_value(ir::Type type, u64 address, const Register* value);

// Reports if `base` points to an object, and the access at `address` is outside it.
void check_same_object(u64 base, u64 address, u64 size, Access access);
// Reports unless the range lies in one live object or in native memory.
void check_range(u64 address, u64 size, Access access);
// The same, and its bytes decide what happens, so they must be initialized.
void check_initialized(u64 address, u64 size);

// These check their ranges, which may overlap.
void copy_memory(u64 to, u64 from, u64 size);
void fill_memory(u64 to, Register byte, u64 size);
void mark_initialized(u64 address, u64 size);
void mark_uninitialized(u64 address, u64 size);

// Native code is about to get this word, which may be a pointer.
void expose(u64 word);

// For the allocators.
void begin_object(const Extent& object, bool is_uninitialized);
void end_object(const Extent& object);
// Returns false if the object has to move instead.
bool resize_object(Extent& object, u64 size, bool is_uninitialized);
void shadow_static_memory(u64 start, u64 end);
// Gives the pages of a large range back to the system.
void clear_bytes(u8* bytes, u64 size);

}  // namespace quern::run::interpreter
