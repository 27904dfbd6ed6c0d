// The little that running a program in memory needs to know of the processor that Quern itself runs on.
#pragma once

#include "base/common.h"

namespace quern::run {

struct Machine {
  // A stub jumps to where its slot points, and leaves the slot's address in a scratch register. Its 32-bit field holds
  // the distance to the slot from `stub_origin` bytes into the stub.
  std::span<const u8> stub;
  u32 stub_field;
  u32 stub_origin;
  u64 call_range;  // how far a direct call reaches
  // The dynamic relocations that put a symbol's address into a word, and two others.
  std::array<u32, 3> address_relocations;
  u32 copy_relocation;
  u32 thread_offset_relocation;
};

extern const Machine kMachine;

extern "C" {

// What a slot points to at first. It asks quern_resolve_slot, and jumps there with the arguments untouched.
void quern_first_call();
void* quern_resolve_slot(void** slot);

// Calls function(number, first, second) from a frame at which unwinding ends, as it does in a program's _start.
int quern_call_outermost(const void* function, int number, char** first, char** second);

char* quern_thread_pointer();
}

}  // namespace quern::run
