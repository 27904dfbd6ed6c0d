// Input sections are gathered by name, as GNU ld's default script gathers them, and keep the order of the inputs.
#include "link/output_sections.h"

#include <map>
#include <unordered_map>

#include "base/path.h"
#include "link/compression.h"
#include "link/frames.h"
#include "link/merge.h"
#include "link/passes.h"
#include "link/relocate.h"

namespace quern::link {
namespace {

enum Trait : u8 { kTakes = 1, kGathers = 2, kRelro = 4 };

struct StandardSection {
  std::string_view name;
  u32 type;
  u32 flags;
  u8 alignment;
  u8 entry_size;
  u8 traits;
};

constexpr StandardSection kStandardSections[] = {
#define QUERN_SECTION(id, name, type, flags, alignment, entry_size, traits) \
  {name, type, flags, alignment, entry_size, traits},
#include "link/standard_sections.def"
};

constexpr u64 kPermissions = SHF_WRITE | SHF_ALLOC | SHF_EXECINSTR;
constexpr u64 kMergeFlags = SHF_MERGE | SHF_STRINGS;

bool is_named(std::string_view name, std::string_view stem) {
  return name.starts_with(stem) && (name.size() == stem.size() || name[stem.size()] == '.');
}

// The start files of older compilers keep the ends of their own lists in .ctors and .dtors.
bool is_constructor_list(const ObjectFile& file, std::string_view name, std::string_view stem) {
  if (!is_named(name, stem)) return false;
  const std::string_view file_name = file_name_of(file.path);
  return !file_name.starts_with("crtbegin") && !file_name.starts_with("crtend");
}

Standard find_standard(const ObjectFile& file, std::string_view name) {
  if (is_named(name, ".text")) return Standard::Text;
  if (name.size() < 2) return Standard::Others;
  for (u8 id = 0; id < std::size(kStandardSections); ++id) {
    const StandardSection& standard = kStandardSections[id];
    if (!(standard.traits & (kTakes | kGathers)) || standard.name[1] != name[1]) continue;
    if (standard.traits & kGathers ? is_named(name, standard.name) : name == standard.name) return Standard{id};
  }
  if (is_constructor_list(file, name, ".ctors")) return Standard::InitArray;
  if (is_constructor_list(file, name, ".dtors")) return Standard::FiniArray;
  return Standard::Others;
}

bool is_run_unasked(Standard id) {
  return id == Standard::Init || id == Standard::Fini || id == Standard::PreinitArray || id == Standard::InitArray ||
         id == Standard::FiniArray || id == Standard::Interpreter;
}

// Finds or makes the output of the sections that have no standard one.
class OtherSections {
 public:
  explicit OtherSections(Linker& linker) : linker_(linker) {}

  OutputSection& output_for(const InputSection& section);

 private:
  OutputSection& create(std::string_view name, const ElfSection& header);
  void join_group(const ObjectFile& file, u32 number, OutputSection& output);

  Linker& linker_;
  // Sections of one name stay apart if only some of them are allocated, or thread-local.
  std::unordered_map<std::string_view, std::array<OutputSection*, 4>> by_name_;
  const ObjectFile* grouped_file_ = nullptr;
  std::vector<u32> output_group_numbers_;
};

OutputSection& OtherSections::output_for(const InputSection& section) {
  const ObjectFile& file = *section.file;
  const ElfSection& header = file.elf.sections()[section.index];
  const std::string_view name = file.section_name(section);
  if (linker_.options.is_relocatable()) {
    // The next link must still be able to drop these one by one.
    const u32 group = file.groups.empty() ? 0 : file.group_of_section[section.index];
    if (group || section.is_attached) {
      OutputSection& output = create(name, header);
      if (group) join_group(file, group - 1, output);
      return output;
    }
  }
  OutputSection*& output = by_name_[name][(header.flags & SHF_TLS ? 2 : 0) + section.is_allocated()];
  if (!output) output = &create(name, header);
  if (output->entry_size != header.entry_size || ((output->flags ^ header.flags) & kMergeFlags)) {
    output->flags &= ~kMergeFlags;
    output->entry_size = 0;
  }
  if (linker_.options.is_relocatable()) output->flags |= header.flags & SHF_GNU_RETAIN;
  return *output;
}

OutputSection& OtherSections::create(std::string_view name, const ElfSection& header) {
  const bool is_relocatable = linker_.options.is_relocatable();
  const u64 kept = is_relocatable ? ~u64{SHF_COMPRESSED} : kPermissions | kMergeFlags | SHF_TLS | kLargeSectionFlag;
  OutputSection& output = linker_.output_sections.emplace_back(name, u32{header.type}, header.flags & kept);
  output.entry_size = header.entry_size;
  output.order = static_cast<u8>(Standard::Others);
  output.is_relro = output.is_thread_local();
  output.is_kept_empty = is_relocatable;
  return output;
}

void OtherSections::join_group(const ObjectFile& file, u32 number, OutputSection& output) {
  if (std::exchange(grouped_file_, &file) != &file) output_group_numbers_.assign(file.groups.size(), 0);
  if (!output_group_numbers_[number]) {
    const Group& group = file.groups[number];
    const u32 flags = file.elf.table<object::ElfWord>(file.elf.sections()[group.section])[0].value;
    linker_.groups.push_back(
        {&file, group.signature, flags, &linker_.output_sections.emplace_back(".group", SHT_GROUP, 0)});
    output_group_numbers_[number] = linker_.groups.size();
  }
  linker_.groups[output_group_numbers_[number] - 1].members.push_back(&output);
}

// Debug information may refer into a group, as the macro tables of -g3 do. Where an object's copy was discarded, the
// kept one takes its place.
void stand_in_for_discarded(Linker& linker) {
  std::map<std::pair<std::string_view, std::string_view>, InputSection*> kept;
  for (ObjectFile* file : linker.objects) {
    if (!file->has_unallocated_groups || file->groups.empty()) continue;
    for (u32 index = 0; index < file->sections.size(); ++index) {
      const ElfSection& header = file->elf.sections()[index];
      if (!file->group_of_section[index] || header.type != SHT_PROGBITS || (header.flags & SHF_ALLOC)) continue;
      const Group& group = file->groups[file->group_of_section[index] - 1];
      InputSection*& copy = kept[{file->symbol_name(group.signature), file->elf.name(header)}];
      if (group.is_kept) copy = file->sections[index];
      if (!group.is_kept && copy && copy->kind != SectionKind::Merged && !copy->is_allocated())
        file->sections[index] = copy;
    }
  }
}

// Lower numbers run first, and sections without a number last.
u64 priority_of(const InputSection* section) {
  constexpr u64 kLowest = 65535;
  const std::string_view name = section->file->section_name(*section);
  std::string_view digits = name.substr(name.rfind('.') + 1);
  while (digits.size() > 1 && digits[0] == '0') digits.remove_prefix(1);
  const std::optional<u64> number = parse_number(digits);
  if (!number) return kLowest + 1;
  return is_reversed_array(*section) ? kLowest - *number : *number;
}

void write_member(Linker& linker, const InputSection& section, u8* out) {
  switch (section.kind) {
  case SectionKind::Merged: return write_pieces(section, out);
  case SectionKind::Frames: return write_frames(linker, section, out);
  case SectionKind::Thunks: return linker.architecture.write_thunks(linker, section, out);
  case SectionKind::Compressed: linker.reading(*section.file, [&] { expand_section(section, out); }); break;
  default:
    if (section.data) std::memcpy(out, section.data, section.size);
  }
  if (!section.relocation_count || linker.options.is_relocatable()) return;
  if (!section.is_allocated()) return relocate_unallocated(linker, section, out);
  linker.architecture.relocate(linker, section, section.relocations(), out, section.address());
}

void write_members(Linker& linker, const Part& part, u8* out) {
  constexpr u32 kLookahead = 3;
  const OutputSection& output = *part.section;
  // The pieces of .init and .fini make one function, which runs through the gaps.
  const bool runs_through = output.name == ".init" || output.name == ".fini";
  const u8 filler = output.flags & SHF_EXECINSTR ? linker.architecture.trap_byte : 0;
  u8* end = out;
  for (u32 index = part.first; index < part.last; ++index) {
    if (index + 3 * kLookahead < part.last) __builtin_prefetch(output.members[index + 3 * kLookahead]);
    if (index + kLookahead < part.last) output.members[index + kLookahead]->prefetch(true);
    const InputSection& member = *output.members[index];
    u8* place = out + (member.offset - part.offset);
    std::memset(end, filler, place - end);
    for (; runs_through && end != place; ++end) *end = linker.architecture.nop >> (part.offset + (end - out)) % 4 * 8;
    if (!member.data || member.kind == SectionKind::Merged) std::memset(place, 0, member.size);
    write_member(linker, member, place);
    end = place + member.size;
  }
}

void place(Linker& linker, OutputSection& output) {
  u64 end = 0;
  add_item_parts(output, write_members, output.members.size(), [&](u32 index) {
    InputSection& member = *output.members[index];
    member.offset = align_up(end, member.alignment());
    output.alignment = std::max(output.alignment, member.alignment());
    if (member.offset + member.size > kLargestSize) linker.fatal("section {} is too large", output.name);
    return member.offset + member.size - std::exchange(end, member.offset + member.size);
  });
  if (!output.takes_file_space()) output.parts.clear();
  for (Part& part : output.parts) part.needs_zeros = part.write != write_members;
}

void sort_members(Linker& linker, OutputSection& output) {
  std::vector<InputSection*>& members = output.members;
  if (linker.options.gc_sections) std::erase_if(members, [](InputSection* member) { return !member->is_live; });
  if (linker.options.is_relocatable() || members.size() < 2) return;
  if (&output == &linker.section(Standard::Text)) {
    std::stable_partition(members.begin(), members.end(), [](InputSection* member) { return member->is_cold; });
  } else if (&output == &linker.section(Standard::InitArray) || &output == &linker.section(Standard::FiniArray)) {
    std::stable_sort(members.begin(), members.end(), [](auto* a, auto* b) { return priority_of(a) < priority_of(b); });
  }
}

bool has_only_attached_members(const OutputSection& output) {
  const auto is_attached = [](const InputSection* member) { return member->is_attached && attached_to(*member); };
  return !output.members.empty() && std::all_of(output.members.begin(), output.members.end(), is_attached);
}

void follow_linked_sections(OutputSection& output) {
  const auto position = [](const InputSection* member) {
    const InputSection& target = *attached_to(*member);
    return std::pair(target.output->order, target.offset);
  };
  std::stable_sort(output.members.begin(), output.members.end(),
                   [&](auto* a, auto* b) { return position(a) < position(b); });
  output.link = attached_to(*output.members[0])->output;
  output.flags |= SHF_LINK_ORDER;
}

}  // namespace

void OutputSection::set_contents(std::string bytes) {
  contents = std::move(bytes);
  add_part([](Linker&, const Part& part, u8* out) { std::memcpy(out, part.section->contents.data(), part.size); },
           contents.size());
}

void create_standard_sections(Linker& linker) {
  for (u8 id = 0; id < std::size(kStandardSections); ++id) {
    const StandardSection& standard = kStandardSections[id];
    OutputSection& section = linker.output_sections.emplace_back(standard.name, standard.type, standard.flags);
    section.alignment = standard.alignment;
    section.entry_size = standard.entry_size;
    section.order = id;
    section.is_relro = standard.traits & kRelro;
    linker.standard_sections[id] = &section;
  }
  linker.section(Standard::PltGot).is_relro = linker.options.bind_now;
}

void classify_section(Linker& linker, InputSection& section, const ElfSection& header, std::string_view name) {
  const Standard id = find_standard(*section.file, name);
  const bool is_standard = id != Standard::Others && (id == Standard::Frames || !linker.options.is_relocatable()) &&
                           !((kStandardSections[static_cast<u8>(id)].flags ^ header.flags) & (SHF_ALLOC | SHF_TLS));
  if (is_standard) section.output = &linker.section(id);
  section.is_cold = id == Standard::Text && (is_named(name, ".text.unlikely") || is_named(name, ".text.startup") ||
                                             is_named(name, ".text.exit"));
  section.is_root = is_run_unasked(id) || (header.flags & SHF_GNU_RETAIN) ||
                    (header.type == SHT_NOTE && !(header.flags & SHF_GROUP)) ||
                    (id == Standard::Others && (is_named(name, ".ctors") || is_named(name, ".dtors")));
}

bool is_reversed_array(const InputSection& section) {
  const std::string_view name = section.file->section_name(section);
  return is_named(name, ".ctors") || is_named(name, ".dtors");
}

InputSection& add_zeroed_member(Linker& linker, OutputSection& output, u64 size, u64 alignment) {
  InputSection& section = *linker.arena().make<InputSection>();
  section.output = &output;
  section.size = std::min(size, kLargestSize + 1);
  section.alignment_log2 = std::countr_zero(alignment | kLargestAlignment);
  section.flags = output.flags & kPermissions;
  output.members.push_back(&section);
  return section;
}

void assign_output_sections(Linker& linker) {
  stand_in_for_discarded(linker);
  OtherSections others(linker);
  for (ObjectFile* file : linker.objects) {
    for (InputSection& section : file->own_sections) {
      if (!section.output) section.output = &others.output_for(section);
      OutputSection& output = *section.output;
      output.members.push_back(&section);
      output.flags |= section.flags;
      if (section.data && section.size && !output.takes_file_space()) output.type = SHT_PROGBITS;
    }
  }
  if (linker.options.is_relocatable()) return;
  for (OutputSection& output : linker.output_sections) {
    // The loader can clear only memory that it may write.
    if (!output.takes_file_space() && output.is_allocated() && !(output.flags & SHF_WRITE)) output.type = SHT_PROGBITS;
    if (linker.options.writable_code && (output.flags & SHF_EXECINSTR)) output.flags |= SHF_WRITE;
  }
}

void place_again(Linker& linker, OutputSection& output) {
  output.parts.clear();
  output.size = 0;
  place(linker, output);
}

void add_thunks(Linker& linker) {
  if (linker.architecture.add_thunks) linker.architecture.add_thunks(linker);
}

void place_members(Linker& linker) {
  std::vector<OutputSection*> free;
  std::vector<OutputSection*> attached;
  for (OutputSection& output : linker.output_sections) {
    if (!output.members.empty()) (has_only_attached_members(output) ? attached : free).push_back(&output);
  }
  linker.parallel_for(free.size(), [&](std::size_t i) {
    sort_members(linker, *free[i]);
    place(linker, *free[i]);
  });
  for (OutputSection* output : attached) {
    sort_members(linker, *output);
    if (!output->members.empty()) follow_linked_sections(*output);
    place(linker, *output);
  }
  for (OutputSection& output : linker.output_sections) {
    if (output.members.empty()) output.is_kept_empty &= output.order != static_cast<u8>(Standard::Others);
    if (!output.link) output.flags &= ~u64{SHF_LINK_ORDER};
  }
  // An unwinder that walks .eh_frame stops at a record of length zero.
  OutputSection& frames = linker.section(Standard::Frames);
  if (frames.size && !linker.options.is_relocatable()) frames.set_contents(std::string(4, '\0'));
}

}  // namespace quern::link
