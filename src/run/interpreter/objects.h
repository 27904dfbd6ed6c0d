// Where the program's objects live: heap blocks and locals in the arena, and static variables in the image.
//
// The arena has one region for each power of two, cut into cells of that size. A cell holds one object, some way from
// its start and short of its end. So an address alone gives the cell's bounds and the object's record, which lies in a
// table that the program cannot reach. A cell whose object has died waits in a queue before it is used again.
#pragma once

#include "run/image.h"

namespace quern::run::interpreter {

struct Code;
struct Frame;

inline constexpr u64 kArenaStart = u64{1} << 45;
inline constexpr u32 kRegionBits = 35;
inline constexpr u32 kArenaBits = kRegionBits + 6;
// The odd part keeps a byte and its shadow out of one set of the cache.
inline constexpr u64 kShadowDistance = (u64{1} << kArenaBits) + 0x840;
// Around each static variable.
inline constexpr u32 kVariablePadding = 32;

[[gnu::always_inline]] constexpr bool in_arena(u64 address) {
  return address >> kArenaBits == kArenaStart >> kArenaBits;
}
// The log2 of the size of the cells around an address of the arena.
[[gnu::always_inline]] constexpr u32 region_of(u64 address) { return address >> kRegionBits & 63; }
[[gnu::always_inline]] constexpr bool in_one_cell(u64 base, u64 address) {
  return in_arena(base) && (base ^ address) >> region_of(base) == 0;
}

// A call stack: the calls that were under way, the innermost first.
struct Trace {
  static constexpr u32 kMaxDepth = 12;

  const Trace* next_in_bucket;
  std::array<const Code*, kMaxDepth> calls;  // null beyond its end
};

struct Extent {
  u64 start = 0;
  u64 size = 0;

  // A pointer to the object may also be at its end.
  bool is_pointed_to_by(u64 address) const { return address - start <= size; }
};

struct Object : Extent {
  enum class Kind : u8 { None, Heap, Slot, Dynamic, Arguments };

  // Traces for the heap, and otherwise single operations. Either may be null.
  const void* made;
  const void* freed;
  Object* next;  // in its frame or its queue
  Kind kind;
  bool is_live;
};

struct StaticVariable : Extent {
  GlobalRef global;
};

// The dead cells of one region, from the oldest to the newest.
struct CellQueue {
  Object* first;
  Object* last;
  u64 length;
};

// Returns an errno value. The arena and its tables take address space, and memory only where they are used.
[[nodiscard]] int reserve_arena();
// For a part of the reserved space that no cell leads to. False if `ulimit -v` leaves no room.
[[nodiscard]] bool make_usable(u64 start, u64 size);
// The record of the cell around an address of the arena; null if that cell has never held an object.
Object* object_at(u64 address);

// The heap.

enum class Contents : u8 { Uninitialized, Zero, Trusted };

// These set errno and give null when memory runs out. `alignment` is a power of two.
void* allocate_block(u64 size, u64 alignment, Contents contents);
void* reallocate_block(u64 address, u64 size, Contents added);
// Reports unless the address, which is in the arena, is that of a live block.
void free_block(u64 address);

// Locals. Each activation has its own allocator, which therefore needs no lock, even against a signal handler.
class LocalAllocator {
 public:
  u64 allocate(Frame& frame, u64 size, u64 alignment, Object::Kind kind);
  void release_all(Frame& frame);
  // Releases what alloca has given out since `mark` was the frame's newest object.
  void release_dynamic(Frame& frame, const Object* mark);

 private:
  void release(Object& object, const Code* at);

  std::array<CellQueue, kRegionBits + 1> queues_{};
  u64 reserved_bytes_ = 0;
};

// Static variables.

void add_static_variables(std::vector<StaticVariable> variables);
// The variable whose padding or own bytes hold the address.
const StaticVariable* variable_near(u64 address);
// Those that lie at least partly in the range, padding included.
std::span<const StaticVariable> variables_in(u64 start, u64 end);

}  // namespace quern::run::interpreter
