#include "run/redirect.h"

#include <sys/mman.h>
#include <unistd.h>

#include "run/image_file.h"
#include "run/machine.h"

namespace quern::run {
namespace {

const Elf64_Phdr* find_segment(const dl_phdr_info& object, u32 type) {
  const std::span segments(object.dlpi_phdr, object.dlpi_phnum);
  const auto found = std::ranges::find(segments, type, &Elf64_Phdr::p_type);
  return found == segments.end() ? nullptr : &*found;
}

}  // namespace

std::vector<dl_phdr_info> loaded_objects() {
  std::vector<dl_phdr_info> objects;
  dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t, void* list) {
        static_cast<std::vector<dl_phdr_info>*>(list)->push_back(*object);
        return 0;
      },
      &objects);
  return objects;
}

DynamicValues dynamic_values(const dl_phdr_info& object) {
  DynamicValues values{};
  const Elf64_Phdr* dynamic = find_segment(object, PT_DYNAMIC);
  if (!dynamic) return values;
  for (auto* entry = reinterpret_cast<const Elf64_Dyn*>(object.dlpi_addr + dynamic->p_vaddr); entry->d_tag; ++entry) {
    if (static_cast<u64>(entry->d_tag) < values.size()) values[entry->d_tag] = entry->d_un.d_val;
  }
  return values;
}

void overwrite(const dl_phdr_info& object, void* place, const void* bytes, std::size_t size) {
  const u64 page_mask = -static_cast<u64>(getpagesize());
  const Elf64_Phdr* relro = find_segment(object, PT_GNU_RELRO);
  const u64 start = relro ? (object.dlpi_addr + relro->p_vaddr) & page_mask : 0;
  const u64 length = relro ? ((object.dlpi_addr + relro->p_vaddr + relro->p_memsz) & page_mask) - start : 0;
  const auto protect = [&](int protection) {
    if (reinterpret_cast<u64>(place) - start >= length) return;
    check_call(mprotect(reinterpret_cast<void*>(start), length, protection) == 0, "mprotect");
  };
  protect(PROT_READ | PROT_WRITE);
  std::memcpy(place, bytes, size);
  protect(PROT_READ);
}

void redirect(const dl_phdr_info& object, std::span<const Redirection> redirections) {
  const DynamicValues values = dynamic_values(object);
  const auto* symbols = reinterpret_cast<const object::ElfSymbol*>(values[DT_SYMTAB]);
  const auto* names = reinterpret_cast<const char*>(values[DT_STRTAB]);
  for (const auto& [table, size] : {std::pair(DT_RELA, DT_RELASZ), std::pair(DT_JMPREL, DT_PLTRELSZ)}) {
    const auto* first = reinterpret_cast<const object::ElfRelocation*>(values[table]);
    for (const object::ElfRelocation& relocation : std::span(first, values[size] / sizeof *first)) {
      if (std::ranges::count(kMachine.address_relocations, u32{relocation.type}) == 0) continue;
      const std::string_view name = names + symbols[relocation.symbol].name;
      const auto found = std::ranges::find(redirections, name, &Redirection::symbol);
      if (found == redirections.end()) continue;
      const u64 address = reinterpret_cast<u64>(found->address) + relocation.addend;
      overwrite(object, reinterpret_cast<void*>(object.dlpi_addr + relocation.offset), &address, sizeof address);
    }
  }
}

}  // namespace quern::run
