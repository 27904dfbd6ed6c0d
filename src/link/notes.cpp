// The small sections that describe the output: its loader, its properties, its build id and its maker.
#include <sys/random.h>

#include "base/bytes.h"
#include "link/output_sections.h"
#include "link/passes.h"

namespace quern::link {
namespace {

constexpr u32 kPackageNoteType = 0xcafe1a7e;

// `owner` has three letters.
std::string make_note(std::string_view owner, u32 type, std::string_view body) {
  const Elf64_Nhdr header{4, static_cast<u32>(body.size()), type};
  std::string note(representation_of(header));
  note.append(owner).append(1, '\0').append(body);
  note.resize(align_up(note.size(), 4));
  return note;
}

void create_property_note(Linker& linker) {
  linker.properties = linker.architecture.merge_properties(linker);
  std::string body;
  for (const Property& property : linker.properties) {
    const u32 words[] = {property.type, sizeof property.bits, property.bits, 0};
    body.append(representation_of(words));
  }
  if (!body.empty()) linker.section(Standard::Properties).set_contents(make_note("GNU", NT_GNU_PROPERTY_TYPE_0, body));
}

// A hash is filled in when the rest of the file has been written.
void create_build_id(Linker& linker) {
  std::string id = linker.options.build_id_bytes;
  if (linker.options.build_id == BuildId::Random) {
    if (getentropy(id.data(), id.size()) != 0) linker.fatal("cannot get random bytes for the build id");
    id[6] = static_cast<char>((id[6] & 0x0f) | 0x40);  // a version 4 UUID
    id[8] = static_cast<char>((id[8] & 0x3f) | 0x80);
  }
  linker.section(Standard::BuildId).set_contents(make_note("GNU", NT_GNU_BUILD_ID, id));
}

void decide_stack(Linker& linker) {
  Options& options = linker.options;
  for (const ObjectFile* file : linker.objects) {
    if (options.executable_stack != Choice::Default || !file->wants_executable_stack) continue;
    options.executable_stack = Choice::Yes;
    if (!options.warn_executable_stack || options.is_relocatable()) continue;
    linker.warn("{}: requires an executable stack; -z execstack agrees to that, and -z noexecstack refuses",
                file->name());
  }
  OutputSection& note = linker.section(Standard::StackNote);
  note.is_kept_empty = options.is_relocatable();
  if (options.executable_stack == Choice::Yes) note.flags |= SHF_EXECINSTR;
}

}  // namespace

void create_notes(Linker& linker) {
  const Options& options = linker.options;
  create_property_note(linker);
  decide_stack(linker);
  if (options.is_relocatable()) return;
  if (options.build_id != BuildId::None) create_build_id(linker);
  if (!options.package_metadata.empty()) {
    linker.section(Standard::Package)
        .set_contents(make_note("FDO", kPackageNoteType, std::string(options.package_metadata) + '\0'));
  }
  OutputSection& interpreter = linker.section(Standard::Interpreter);
  if (linker.is_dynamic && !options.is_shared() && !options.no_interpreter && interpreter.members.empty()) {
    interpreter.set_contents(
        std::string(options.interpreter.empty() ? linker.architecture.interpreter : options.interpreter) + '\0');
  }
  add_zeroed_member(linker, linker.section(Standard::Comment), kLinkerName.size() + 1, 1).data =
      as_bytes(kLinkerName).data();
}

}  // namespace quern::link
