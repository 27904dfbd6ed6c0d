// libFuzzer changes bytes anywhere, so it seldom changes the last one, and most of what it does to an ELF file spoils a
// name or moves every offset. These changes aim at the command, and at single fields of the file's tables.
#include <random>

#include "object/elf_reader.h"

extern "C" std::size_t LLVMFuzzerMutate(quern::u8* data, std::size_t size, std::size_t most);

namespace quern::fuzz {
namespace {

// `table` is a list of records, or else is taken for one.
void change_field(std::span<u8> table, std::size_t record_size, std::mt19937& random) {
  const std::size_t count = table.size() / record_size;
  if (count == 0) return;
  const std::size_t width = std::size_t{1} << random() % 4;
  const std::size_t offset = random() % (record_size / width) * width;
  const auto any_field = [&] { return &table[random() % count * record_size + offset]; };
  u8* const field = any_field();
  u64 value = 0, other = 0;
  std::memcpy(&value, field, width);
  std::memcpy(&other, any_field(), width);
  const u64 choices[] = {other,
                         random() % 48,
                         -(random() % 16),
                         value + random() % 17 - 8,
                         value ^ u64{1} << random() % 12,
                         u64{1} << random() % (8 * width)};
  std::memcpy(field, &choices[random() % std::size(choices)], width);
}

// Returns false if there is no ELF file with sections.
bool change_elf_table(std::span<u8> bytes, std::mt19937& random) {
  constexpr std::string_view kMagic = ELFMAG;
  bytes = {std::search(bytes.begin(), bytes.end(), kMagic.begin(), kMagic.end()), bytes.end()};
  if (bytes.empty()) return false;
  const auto change = [&](auto table, std::size_t record_size) {
    if (table.empty()) return;
    change_field(bytes.subspan(reinterpret_cast<const u8*>(table.data()) - bytes.data(), table.size_bytes()),
                 record_size, random);
  };
  try {
    const object::ElfFile file(bytes);
    if (file.sections().empty()) return false;
    const object::ElfSection& section = file.sections()[random() % file.sections().size()];
    if (section.type == SHT_STRTAB || random() % 3 == 0) {
      change(file.sections(), sizeof section);
    } else {
      change(file.contents(section), section.entry_size == sizeof(object::ElfSymbol) ? sizeof(object::ElfSymbol) : 8);
    }
    return true;
  } catch (const object::FormatError&) {
    return false;
  }
}

}  // namespace

extern "C" std::size_t LLVMFuzzerCustomMutator(u8* data, std::size_t size, std::size_t most, unsigned seed) {
  std::mt19937 random(seed);
  if (size != 0 && random() % 16 == 0) {
    data[size - 1] = random();
    return size;
  }
  return random() % 4 != 0 && change_elf_table({data, size}, random) ? size : LLVMFuzzerMutate(data, size, most);
}

}  // namespace quern::fuzz
