// --gc-sections: marks what the roots reach. Each task follows references for a while and then hands what it has not
// reached to the next round, which spreads a single root's descendants over the threads.
#include "link/output_sections.h"
#include "link/passes.h"
#include "link/references.h"

namespace quern::link {
namespace {

using Sections = std::vector<InputSection*>;

constexpr std::size_t kStartsPerTask = 64;
constexpr std::size_t kVisitsPerTask = 2048;

bool is_collectable(const InputSection& section) {
  return section.is_attached || (section.is_allocated() && section.kind != SectionKind::Frames);
}

void mark(InputSection& section, Sections& unvisited) {
  if (__atomic_load_n(&section.is_live, __ATOMIC_RELAXED)) return;
  if (!__atomic_exchange_n(&section.is_live, true, __ATOMIC_RELAXED) && (section.is_allocated() || !section.file)) {
    unvisited.push_back(&section);
  }
}

void mark_reachable(Linker& linker, Sections unvisited) {
  while (!unvisited.empty()) {
    std::vector<Sections> stacks(unvisited.size() / kStartsPerTask + 1);
    linker.parallel_ranges(unvisited.size(), kStartsPerTask, [&](std::size_t first, std::size_t last) {
      Sections stack(unvisited.begin() + first, unvisited.begin() + last);
      for (std::size_t visits = 0; !stack.empty() && visits < kVisitsPerTask; ++visits) {
        const InputSection& section = *stack.back();
        stack.pop_back();
        for_each_reference(section, [&](InputSection& target, const ElfRelocation*) { mark(target, stack); });
      }
      stacks[first / kStartsPerTask] = std::move(stack);
    });
    unvisited.clear();
    for (const Sections& stack : stacks) unvisited.insert(unvisited.end(), stack.begin(), stack.end());
  }
}

void print_dropped(Linker& linker) {
  std::string text;
  for (const ObjectFile* file : linker.objects) {
    for (const InputSection& section : file->own_sections) {
      if (section.is_live || !section.size) continue;
      append_format(text, "{}: removing unused section '{}' in file '{}'\n", linker.request.program_name,
                    file->section_name(section), file->name());
    }
  }
  linker.sink.report(text);
}

}  // namespace

std::vector<Symbol*> root_symbols(Linker& linker) {
  std::vector<Symbol*> roots =
      linker.select_symbols([](const Symbol& symbol) { return symbol.is_root || symbol.is_exported; });
  for (const std::string_view name : {linker.options.init, linker.options.fini}) {
    if (Symbol* symbol = linker.symbols.find(name)) roots.push_back(symbol);
  }
  return roots;
}

void collect_garbage(Linker& linker) {
  if (!linker.options.gc_sections) return;
  // The sections that are roots, or that live by another.
  std::vector<Sections> special(linker.objects.size());
  linker.parallel_for(special.size(), [&](std::size_t i) {
    for (InputSection& section : linker.objects[i]->own_sections) {
      section.is_live = !is_collectable(section);
      if (section.is_root || section.is_attached) special[i].push_back(&section);
    }
  });

  Sections unvisited;
  for (const Symbol* symbol : root_symbols(linker)) {
    if (symbol->section) mark(*symbol->section, unvisited);
  }
  do {
    mark_reachable(linker, std::exchange(unvisited, {}));
    for (const Sections& sections : special) {
      for (InputSection* section : sections) {
        const InputSection* owner = section->is_attached ? attached_to(*section) : nullptr;
        if (owner ? owner->is_live : section->is_root) mark(*section, unvisited);
      }
    }
  } while (!unvisited.empty());
  if (linker.options.print_gc_sections) print_dropped(linker);
}

}  // namespace quern::link
