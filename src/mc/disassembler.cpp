// Chooses the disassembler for a file.
#include "mc/disassembler.h"

#include "mc/aarch64/disassembler.h"
#include "mc/x86_64/disassembler.h"
#include "object/elf.h"

namespace quern::mc {

std::unique_ptr<Disassembler> make_disassembler(u16 elf_machine, Syntax syntax) {
  if (elf_machine == EM_X86_64) return std::make_unique<x86_64::Disassembler>(syntax);
  if (elf_machine == EM_AARCH64) return std::make_unique<aarch64::Disassembler>();
  return nullptr;
}

}  // namespace quern::mc
