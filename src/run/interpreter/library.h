// What the interpreter knows about the C library: which memory its functions read and write, and its heap.
#pragma once

#include "run/interpreter/code.h"

namespace quern::run::interpreter {

// Makes malloc and its kin, in all native code that is or will be loaded, the interpreter's own.
void take_over_native_heap();

// Call it once the heap has been taken over and the program's libraries are loaded.
void find_library_functions();
// Null if the function is not a known one, or the call does not pass what it takes.
Model find_model(u64 address, const ir::Signature& signature);

// Reports unless the string, or its first `limit` characters, may be read. Returns its length, up to `limit`.
template <class Char = char>
u64 check_string(u64 address, u64 limit = ~u64{0});

// formats.cpp. `format` is the index of that argument, which a va_list follows if `takes_list`.
void check_print_arguments(const NativeCall& call, u32 format, bool takes_list);
void run_scan(NativeCall& call, u32 format);

// native_heap.cpp. These take any pointer that free does.
void free_any(u64 address);
void* reallocate_any(u64 address, u64 size, bool is_for_native_code);

}  // namespace quern::run::interpreter
