#include "run/interpreter/objects.h"

#include <pthread.h>
#include <sys/mman.h>

#include <cerrno>

#include "base/hash.h"
#include "run/interpreter/activation.h"
#include "run/interpreter/memory.h"
#include "run/interpreter/report.h"

namespace quern::run::interpreter {
namespace {

constexpr u64 kRecords = kArenaStart + (u64{3} << kArenaBits);
constexpr u64 kTraces = kArenaStart + (u64{5} << kArenaBits);
constexpr u64 kReservedEnd = kTraces + (u64{1} << kRegionBits);
constexpr u32 kSmallestRegion = 5;
constexpr u64 kLead = 16;
// For an arena that is mapped on demand.
constexpr u64 kChunkSize = 1 << 20;
constexpr u64 kFewTracesEnd = kTraces + (64 << 20);

// How many bytes of a region's cells must die after one before that is used again.
constexpr u64 kHeapQuarantine = 16 << 20;
constexpr u64 kLocalQuarantine = 16 << 10;
constexpr u64 kSmallestResizedInPlace = 4096;
constexpr u64 kMaxLocalBytes = u64{1} << 30;

constexpr u32 kTraceBuckets = 1 << 16;
constexpr u32 kVariableCacheSize = 1 << 12;

// A process runs one program, and native code reaches its heap through plain functions.
struct Shared {
  std::array<u64, kRegionBits + 1> cells_used;
  // Under `ulimit -v` the arena cannot be reserved, and each region is mapped as far as its cells are used.
  bool maps_on_demand;
  std::array<u64, kRegionBits + 1> cells_mapped;

  pthread_mutex_t heap_lock;  // guards the next two, and the records of heap blocks
  std::array<CellQueue, kRegionBits + 1> heap_queues;
  u64 trace_count;

  std::span<const StaticVariable> variables;  // sorted
  const StaticVariable** variable_cache;
};
constinit Shared shared{.heap_lock = PTHREAD_MUTEX_INITIALIZER};

void lock_heap() { pthread_mutex_lock(&shared.heap_lock); }
void unlock_heap() { pthread_mutex_unlock(&shared.heap_lock); }

Object& record_of(u32 region, u64 cell) {
  return reinterpret_cast<Object*>(kRecords + (u64{region} << (kRegionBits + 1)))[cell];
}

// Above kRegionBits if the object is too large.
u32 region_for(u64 size, u64 lead) {
  return (size | lead) >> kRegionBits ? 63 : std::max<u32>(std::bit_width(lead + size), kSmallestRegion);
}

// Returns an errno value.
int map_range(u64 start, u64 size) {
  void* const wanted = reinterpret_cast<void*>(start);
  void* const mapped = mmap(wanted, size, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1, 0);
  if (mapped != wanted) return mapped == MAP_FAILED ? errno : EEXIST;
  madvise(mapped, size, MADV_DONTDUMP);
  return 0;
}

// It takes no lock, so another thread may have mapped any of the chunks already.
bool map_chunks(u64 start, u64 size) {
  const ScopedValue error(errno, 0);
  for (u64 chunk = start & ~(kChunkSize - 1); chunk < start + size; chunk += kChunkSize) {
    if (const int failure = map_range(chunk, kChunkSize); failure != 0 && failure != EEXIST) return false;
  }
  return true;
}

// Maps the cells up to this one and a few more, with their shadows and records.
bool map_cells(u32 region, u64 cell) {
  const u64 first = __atomic_load_n(&shared.cells_mapped[region], __ATOMIC_ACQUIRE);
  if (cell < first) return true;
  const u64 count = cell + 1 + (kChunkSize >> region) - first;
  const u64 start = kArenaStart + (u64{region} << kRegionBits) + (first << region);
  // A request that is bound to fail must not take the address space that is left.
  const u64 size = count << region;
  void* const trial = mmap(nullptr, 2 * size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (trial == MAP_FAILED) return false;
  munmap(trial, 2 * size);
  if (!map_chunks(start, size) || !map_chunks(start + kShadowDistance, size) ||
      !map_chunks(reinterpret_cast<u64>(&record_of(region, first)), count * sizeof(Object))) {
    return false;
  }
  __atomic_store_n(&shared.cells_mapped[region], first + count, __ATOMIC_RELEASE);
  return true;
}

Object* take_new_cell(u32 region) {
  const u64 cell = __atomic_fetch_add(&shared.cells_used[region], 1, __ATOMIC_RELAXED);
  if (cell >> (kRegionBits - region) != 0 || (shared.maps_on_demand && !map_cells(region, cell))) return nullptr;
  Object& object = record_of(region, cell);
  object.start = kArenaStart + (u64{region} << kRegionBits) + (cell << region);
  return &object;
}

// The newest cell always stays, so that the queue has a last one.
Object* take_oldest(CellQueue& queue, u32 region, u64 quarantine) {
  if (queue.length <= (quarantine >> region) + 1) return nullptr;
  --queue.length;
  return std::exchange(queue.first, queue.first->next);
}

void enqueue(CellQueue& queue, Object& object) {
  (queue.last ? queue.last->next : queue.first) = &object;
  queue.last = &object;
  ++queue.length;
}

void occupy(Object& object, u32 region, u64 lead, u64 size, Object::Kind kind, const void* made) {
  object.start = (object.start >> region << region) + lead;
  object.size = size;
  object.made = made;
  object.kind = kind;
  object.is_live = true;
}

// The buckets of the table lead its entries. The heap is locked.
const Trace* current_trace() {
  Trace trace{};
  u32 depth = 0;
  u64 hash = 0;
  for_each_frame([&](const Frame& frame) {
    trace.calls[depth] = frame.pc;
    hash = hash_combine(hash, frame.pc);
    return ++depth < Trace::kMaxDepth;
  });
  const Trace** const buckets = reinterpret_cast<const Trace**>(kTraces);
  const Trace*& bucket = buckets[(hash >> 32) % kTraceBuckets];
  u32 tried = 0;
  for (const Trace* known = bucket; known && tried < 8; known = known->next_in_bucket, ++tried) {
    if (known->calls == trace.calls) return known;
  }
  Trace* const added = reinterpret_cast<Trace*>(buckets + kTraceBuckets) + shared.trace_count;
  if (reinterpret_cast<u64>(added + 1) > (shared.maps_on_demand ? kFewTracesEnd : kReservedEnd)) return nullptr;
  ++shared.trace_count;
  trace.next_in_bucket = bucket;
  return bucket = new (added) Trace(trace);
}

Object& live_block(u64 address) {
  Object* const object = object_at(address);
  if (!object || object->kind != Object::Kind::Heap || object->start != address || !object->is_live) {
    report_bad_free(address);
  }
  return *object;
}

}  // namespace

int reserve_arena() {
  int error = map_range(kArenaStart, kReservedEnd - kArenaStart);
  shared.maps_on_demand = error == ENOMEM;
  if (shared.maps_on_demand) error = map_range(kTraces, kFewTracesEnd - kTraces);
  return error ? error : pthread_atfork(lock_heap, unlock_heap, unlock_heap);
}

bool make_usable(u64 start, u64 size) { return !shared.maps_on_demand || map_chunks(start, size); }

Object* object_at(u64 address) {
  const u32 region = region_of(address);
  if (region < kSmallestRegion || region > kRegionBits) return nullptr;
  const u64 cell = (address & low_mask64(kRegionBits)) >> region;
  if (shared.maps_on_demand && cell >= __atomic_load_n(&shared.cells_mapped[region], __ATOMIC_ACQUIRE)) return nullptr;
  Object& object = record_of(region, cell);
  return object.kind == Object::Kind::None ? nullptr : &object;
}

void* allocate_block(u64 size, u64 alignment, Contents contents) {
  const u64 lead = std::max(alignment, kLead);
  const u32 region = region_for(size, lead);
  Object* object = nullptr;
  if (region <= kRegionBits) {
    lock_heap();
    object = take_oldest(shared.heap_queues[region], region, kHeapQuarantine);
    if (!object) object = take_new_cell(region);
    if (object) occupy(*object, region, lead, size, Object::Kind::Heap, current_trace());
    unlock_heap();
  }
  if (!object) {
    errno = ENOMEM;
    return nullptr;
  }
  void* const block = reinterpret_cast<void*>(object->start);
  if (contents == Contents::Zero) clear_bytes(static_cast<u8*>(block), size);
  begin_object(*object, contents == Contents::Uninitialized);
  return block;
}

void free_block(u64 address) {
  lock_heap();
  Object* const found = object_at(address);
  const bool is_valid = found && found->kind == Object::Kind::Heap && found->start == address && found->is_live;
  if (is_valid) {
    found->is_live = false;
    found->freed = current_trace();
    end_object(*found);
    enqueue(shared.heap_queues[region_of(address)], *found);
  }
  unlock_heap();
  if (!is_valid) report_bad_free(address);
}

// The block moves, so that pointers to the old one are caught, unless many small steps would then take quadratic time.
void* reallocate_block(u64 address, u64 size, Contents added) {
  if (address == 0) return allocate_block(size, 1, added);
  Object& object = live_block(address);
  const u64 old_size = object.size;
  if (std::min(size, old_size) >= kSmallestResizedInPlace &&
      std::max(size, old_size) - std::min(size, old_size) < old_size / 8 && in_one_cell(address, address + size) &&
      resize_object(object, size, added == Contents::Uninitialized)) {
    return reinterpret_cast<void*>(address);
  }
  void* block = nullptr;
  if (size != 0) {
    block = allocate_block(size, 1, added);
    if (!block) return nullptr;
    // What native code has written to its own block is not on record.
    if (added == Contents::Trusted) mark_initialized(address, old_size);
    copy_memory(reinterpret_cast<u64>(block), address, std::min(size, old_size));
  }
  free_block(address);
  return block;
}

u64 LocalAllocator::allocate(Frame& frame, u64 size, u64 alignment, Object::Kind kind) {
  const u64 lead = std::max(alignment, kLead);
  const u32 region = region_for(size, lead);
  Object* object = nullptr;
  if (region <= kRegionBits) object = take_oldest(queues_[region], region, kLocalQuarantine);
  if (!object) [[unlikely]] {
    reserved_bytes_ += std::min(size, kMaxLocalBytes + 1);
    if (reserved_bytes_ <= kMaxLocalBytes) object = take_new_cell(region);
    if (!object) report_stack_overflow();
  }
  occupy(*object, region, lead, size, kind, frame.pc);
  begin_object(*object, true);
  object->next = std::exchange(frame.objects, object);
  return object->start;
}

void LocalAllocator::release(Object& object, const Code* at) {
  object.is_live = false;
  object.freed = at;
  end_object(object);
  enqueue(queues_[region_of(object.start)], object);
}

void LocalAllocator::release_all(Frame& frame) {
  while (frame.objects) release(*std::exchange(frame.objects, frame.objects->next), frame.pc);
}

void LocalAllocator::release_dynamic(Frame& frame, const Object* mark) {
  for (Object** link = &frame.objects; *link && *link != mark;) {
    if ((*link)->kind == Object::Kind::Dynamic) {
      release(*std::exchange(*link, (*link)->next), frame.pc);
    } else {
      link = &(*link)->next;
    }
  }
}

void add_static_variables(std::vector<StaticVariable> variables) {
  if (variables.empty()) return;
  std::ranges::sort(variables, {}, &StaticVariable::start);
  shared.variables = *new std::vector(std::move(variables));
  shared.variable_cache = new const StaticVariable*[kVariableCacheSize]();
  const StaticVariable& last = shared.variables.back();
  shadow_static_memory(shared.variables.front().start - kVariablePadding, last.start + last.size + kVariablePadding);
}

std::span<const StaticVariable> variables_in(u64 start, u64 end) {
  const auto padded_start = [](const StaticVariable& variable) { return variable.start - kVariablePadding; };
  const auto padded_end = [](const StaticVariable& variable) {
    return variable.start + variable.size + kVariablePadding;
  };
  return {std::ranges::upper_bound(shared.variables, start, {}, padded_end),
          std::ranges::lower_bound(shared.variables, end, {}, padded_start)};
}

const StaticVariable* variable_near(u64 address) {
  if (!shared.variable_cache) return nullptr;
  const StaticVariable** const entry = &shared.variable_cache[address / kVariablePadding % kVariableCacheSize];
  const StaticVariable* const cached = __atomic_load_n(entry, __ATOMIC_RELAXED);
  if (cached && cached->is_pointed_to_by(address)) return cached;
  const std::span<const StaticVariable> found = variables_in(address, address + 1);
  if (found.empty()) return nullptr;
  __atomic_store_n(entry, &found.back(), __ATOMIC_RELAXED);
  return &found.back();
}

}  // namespace quern::run::interpreter
