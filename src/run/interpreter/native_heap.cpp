// Blocks pass freely between the program and its libraries, so all of them must use one allocator. Quern does not
// define malloc, which would slow every compile. Instead the loaded objects' references to it are pointed here, and so
// is the C library's own symbol, for the objects that are loaded later. Blocks from before that stay the library's.
#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>

#include "base/sanitizer.h"
#include "run/image_file.h"
#include "run/interpreter/library.h"
#include "run/interpreter/report.h"
#include "run/redirect.h"

namespace quern::run::interpreter {
namespace {

struct Originals {
  void (*free)(void*);
  void* (*realloc)(void*, std::size_t);
  std::size_t (*usable_size)(void*);
};
constinit Originals originals{};

u64 address_of(const void* pointer) { return reinterpret_cast<u64>(pointer); }

bool is_checked(u64 address) { return in_arena(address) || variable_near(address); }

void* native_malloc(std::size_t size) { return allocate_block(size, 1, Contents::Trusted); }

void* native_calloc(std::size_t count, std::size_t size) {
  return allocate_block(__builtin_mul_overflow(count, size, &size) ? ~u64{0} : size, 1, Contents::Zero);
}

void* native_memalign(std::size_t alignment, std::size_t size) {
  return allocate_block(size, std::bit_ceil(std::min<u64>(alignment, u64{1} << kArenaBits)), Contents::Trusted);
}

int native_posix_memalign(void** block, std::size_t alignment, std::size_t size) {
  if (!std::has_single_bit(alignment) || alignment < sizeof(void*)) return EINVAL;
  void* const allocated = native_memalign(alignment, size);
  if (allocated) *block = allocated;
  return allocated ? 0 : ENOMEM;
}

void* native_realloc(void* block, std::size_t size) { return reallocate_any(address_of(block), size, true); }

// A signal handler's first call is translated while the code that it interrupted may hold the arena's lock.
void* own_realloc(void* block, std::size_t size) {
  return block ? native_realloc(block, size) : originals.realloc(nullptr, size);
}

void native_free(void* block) { free_any(address_of(block)); }

std::size_t native_usable_size(void* block) {
  if (!in_arena(address_of(block))) return originals.usable_size(block);
  const Object* const object = object_at(address_of(block));
  return object ? object->size : 0;
}

// The loader takes the address of a definition from its symbol, which lies in a read-only segment.
void redefine(const dl_phdr_info& object, const Elf64_Sym& symbol, const void* address) {
  const u64 place = address_of(&symbol.st_value);
  const auto page_size = static_cast<u64>(getpagesize());
  void* const page = reinterpret_cast<void*>(place & -page_size);
  for (const Elf64_Phdr& segment : std::span(object.dlpi_phdr, object.dlpi_phnum)) {
    if (segment.p_type != PT_LOAD || place - object.dlpi_addr - segment.p_vaddr >= segment.p_memsz) continue;
    const int protection =
        PROT_READ | (segment.p_flags & PF_X ? PROT_EXEC : 0) | (segment.p_flags & PF_W ? PROT_WRITE : 0);
    check_call(mprotect(page, page_size, protection | PROT_WRITE) == 0, "mprotect");
    poke(place, address_of(address) - object.dlpi_addr);
    mprotect(page, page_size, protection);
  }
}

// Of the object that has the allocator. Its symbols lie just before their names.
void redefine_all(const dl_phdr_info& object, std::span<const Redirection> redirections) {
  const DynamicValues values = dynamic_values(object);
  const auto* symbol = reinterpret_cast<const Elf64_Sym*>(values[DT_SYMTAB]);
  const auto* names = reinterpret_cast<const char*>(values[DT_STRTAB]);
  for (; address_of(symbol + 1) <= address_of(names); ++symbol) {
    const auto found = std::ranges::find(redirections, std::string_view(names + symbol->st_name), &Redirection::symbol);
    if (found != redirections.end() && symbol->st_shndx != SHN_UNDEF) redefine(object, *symbol, found->address);
  }
}

}  // namespace

void free_any(u64 address) {
  if (in_arena(address)) return free_block(address);
  if (address == 0) return;
  if (is_checked(address)) report_bad_free(address);
  originals.free(reinterpret_cast<void*>(address));
}

void* reallocate_any(u64 address, u64 size, bool is_for_native_code) {
  if (address != 0 && !in_arena(address)) {
    if (is_checked(address)) report_bad_free(address);
    return originals.realloc(reinterpret_cast<void*>(address), size);
  }
  return reallocate_block(address, size, is_for_native_code ? Contents::Trusted : Contents::Uninitialized);
}

void take_over_native_heap() {
  // A sanitizer's allocator is in the executable.
  const auto find = [](const char* name) { return dlsym(kIsSanitized ? RTLD_DEFAULT : RTLD_NEXT, name); };
  const auto original = [&](const char* name, auto& function) {
    function = reinterpret_cast<std::remove_reference_t<decltype(function)>>(find(name));
  };
  original("free", originals.free);
  original("realloc", originals.realloc);
  original("malloc_usable_size", originals.usable_size);
  const auto to = [](auto* function) { return reinterpret_cast<const void*>(function); };
  const Redirection all[] = {{"free", to(native_free)},
                             {"realloc", to(native_realloc)},
                             {"malloc_usable_size", to(native_usable_size)},
                             {"malloc", to(native_malloc)},
                             {"calloc", to(native_calloc)},
                             {"memalign", to(native_memalign)},
                             {"aligned_alloc", to(native_memalign)},
                             {"posix_memalign", to(native_posix_memalign)}};
  Dl_info symbol;
  void* allocator = nullptr;
  QUERN_CHECK(dladdr1(to(originals.free), &symbol, &allocator, RTLD_DL_LINKMAP) != 0);
  const link_map& map = *static_cast<const link_map*>(allocator);
  // Quern's own blocks stay out of the arena, but it may free those that a library gives it.
  const auto unchanged = [&](const char* name) { return Redirection{name, find(name)}; };
  const Redirection own[] = {{"free", to(native_free)},
                             {"realloc", to(own_realloc)},
                             {"malloc_usable_size", to(native_usable_size)},
                             unchanged("calloc"),
                             unchanged("aligned_alloc")};
  std::span<const Redirection> chosen = own;
  for (const dl_phdr_info& object : loaded_objects()) {
    redirect(object, std::exchange(chosen, all));
    if (object.dlpi_addr == map.l_addr) redefine_all(object, all);
  }
}

}  // namespace quern::run::interpreter
