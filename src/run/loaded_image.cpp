// The image is linked as an executable where that is possible, so that any object can be part of it. Before the loader
// sees the file, what it would refuse or get wrong in a library is taken out, and is done here instead.
#include "run/loaded_image.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "base/format.h"
#include "run/image_file.h"
#include "run/machine.h"
#include "run/redirect.h"

namespace quern::run {
namespace {

// Out of the way of the descriptors that the program opens.
constexpr int kDebuggerDescriptor = 200;

// A stub brings nothing but its slot.
LoadedImage* process_image = nullptr;

// A debugger opens the name too, and to it /proc/self means something else.
std::string path_of(int descriptor) {
  std::array<char, 32> process{};
  check_call(readlink("/proc/self", process.data(), process.size() - 1) > 0, "/proc/self");
  return format("/proc/{}/fd/{}", process.data(), descriptor);
}

// Threads that start later copy Quern's initial block, so the data goes there as well.
void fill_thread_room(std::span<const char> initial) {
  std::array<char, ThreadRoom::kSize> contents{};
  std::ranges::copy(initial, contents.begin());
  std::ranges::copy(contents, ThreadRoom::address());
  const dl_phdr_info quern = loaded_objects().front();
  const u64 offset = ThreadRoom::address() - static_cast<char*>(quern.dlpi_tls_data);
  for (const Elf64_Phdr& segment : std::span(quern.dlpi_phdr, quern.dlpi_phnum)) {
    if (segment.p_type != PT_TLS) continue;
    overwrite(quern, reinterpret_cast<void*>(quern.dlpi_addr + segment.p_vaddr + offset), &contents, sizeof contents);
  }
}

}  // namespace

void* quern_resolve_slot(void** slot) {
  const int error = errno;
  void* entry = process_image->resolve(slot);
  errno = error;
  return entry;
}

LoadedImage& LoadedImage::load(int descriptor, const Options& options, Host& host) {
  LoadedImage& image = *(process_image = new LoadedImage(host));
  {
    const ImageFile file(descriptor);
    const auto range_of = [&](std::string_view name) {
      const object::ElfSection* section = file.elf().find_section(name);
      return section ? Range{section->address, section->size} : Range{};
    };
    image.slots_ = range_of(kSlotSection);
    image.addresses_ = range_of(kAddressSection);
    image.accessors_ = range_of(kAccessorSection);
    image.main_ = range_of(kMainSection);
    image.prepare_segments(file, options.area_size);
    image.prepare_dynamic_entries(file);
    image.prepare_overrides(file);
  }
  if (const int moved = options.is_debugged ? fcntl(descriptor, F_DUPFD_CLOEXEC, kDebuggerDescriptor) : -1; moved >= 0)
    close(std::exchange(descriptor, moved));
  image.path_ = path_of(descriptor);
  if (!dlopen(image.path_.c_str(), RTLD_LAZY | RTLD_GLOBAL)) {
    const std::string_view reason = dlerror();
    throw SystemError{std::string(reason.substr(reason.starts_with(image.path_) ? image.path_.size() + 2 : 0))};
  }
  image.attach();
  image.apply_overrides();
  if (!options.is_debugged) close(descriptor);
  return image;
}

void LoadedImage::prepare_segments(const ImageFile& file, u64 area_size) {
  auto& header = ImageFile::edit(*reinterpret_cast<const Elf64_Ehdr*>(file.elf().bytes().data()));
  is_movable_ = std::exchange(header.e_type, ET_DYN) == ET_DYN;
  start_ = ~u64{0};
  for (const object::ElfSegment& segment : file.elf().segments()) {
    if (segment.type == PT_TLS) thread_data_ = {segment.address, segment.file_size};
    if (segment.type != PT_LOAD) continue;
    start_ = std::min(start_, u64{segment.address});
    if (segment.flags & PF_X) code_.push_back({segment.address, segment.file_size});
  }
  object::ElfSegment& last = ImageFile::edit(*file.find_segment(PT_LOAD));
  area_ = align_up(last.address + last.memory_size, getpagesize());
  if (area_size == 0) return;
  last.memory_size = area_ + area_size - last.address;
  if (const object::ElfSegment* index = file.find_segment(PT_GNU_EH_FRAME)) {
    frame_index_ = {index->address, index->memory_size};
    ImageFile::edit(*index).address = area_;
  }
}

// The loader would run the constructors with Quern's arguments, and while it holds its lock.
void LoadedImage::prepare_dynamic_entries(const ImageFile& file) {
  for (const object::ElfDynamic& given : file.elf().table<object::ElfDynamic>(*file.elf().find_section(SHT_DYNAMIC))) {
    const u64 value = given.value;
    object::ElfDynamic& entry = ImageFile::edit(given);
    switch (given.tag) {
    case DT_DEBUG: is_executable_ = true; break;
    case DT_FLAGS_1: entry.value = value & ~u64{DF_1_PIE}; break;
    case DT_INIT:
      init_ = value;
      entry = {DT_DEBUG, 0};
      break;
    case DT_PREINIT_ARRAY: early_constructors_.start = value; break;
    case DT_INIT_ARRAY: constructors_.start = value; break;
    case DT_PREINIT_ARRAYSZ:
    case DT_INIT_ARRAYSZ:
      (given.tag == DT_INIT_ARRAYSZ ? constructors_ : early_constructors_).size = value;
      entry.value = 0;
      break;
    default: break;
    }
  }
}

// An executable comes first in every look-up, but the image comes after Quern and libc. That matters for what they
// define too, such as malloc, and for the image's copies of libraries' variables, whose originals must stay in sight
// until they are copied.
void LoadedImage::prepare_overrides(const ImageFile& file) {
  const object::ElfSymbolTable symbols = file.dynamic_symbols();
  std::vector<u64> copies;
  if (const object::ElfSection* section = file.elf().find_section(".rela.dyn")) {
    for (const object::ElfRelocation& relocation : file.elf().table<object::ElfRelocation>(*section)) {
      if (relocation.type != kMachine.copy_relocation) continue;
      copies.push_back(u64{relocation.offset});
    }
  }
  for (const object::ElfSymbol& symbol : symbols.entries) {
    if (!symbol.is_in_section() || symbol.type() == STT_TLS || symbol.type() == STT_GNU_IFUNC) continue;
    const bool is_copy = symbol.size != 0 && std::ranges::count(copies, u64{symbol.value}) != 0;
    if (!is_copy && !dlsym(RTLD_DEFAULT, symbols.name(symbol))) continue;
    overrides_.push_back({symbols.name(symbol), symbol.value, is_copy ? symbol.size : 0});
    if (!is_copy) continue;
    ImageFile::edit(symbol).section = SHN_UNDEF;
    ImageFile::edit(symbol).value = 0;
  }
  dlerror();
}

void LoadedImage::attach() {
  // The program's threads all come here, so they must only read.
  if (is_attached_) return;
  is_attached_ = true;
  for (const dl_phdr_info& object : loaded_objects()) {
    if (object.dlpi_name == path_) base_ = object.dlpi_addr;
  }
  if (!is_movable_ && base_ != 0) throw SystemError{"its fixed addresses are in use; leave out -no-pie"};
  if (is_executable_ && thread_data_.start != 0) fill_thread_room({at<char>(thread_data_.start), thread_data_.size});
  host_.attach(*this);
}

void LoadedImage::apply_overrides() const {
  if (overrides_.empty()) return;
  const std::vector<dl_phdr_info> objects = loaded_objects();
  const auto own = std::ranges::find_if(objects, [&](const dl_phdr_info& object) { return object.dlpi_name == path_; });
  std::vector<Redirection> redirections;
  for (const Override& symbol : overrides_) {
    const void* original = symbol.copied_size ? dlsym(RTLD_DEFAULT, symbol.name.c_str()) : nullptr;
    if (original) overwrite(*own, at<void>(symbol.address), original, symbol.copied_size);
    redirections.push_back({symbol.name, at<void>(symbol.address)});
  }
  for (auto object = objects.begin() + 1; object != objects.end(); ++object) {
    if (object != own) redirect(*object, redirections);
  }
}

std::optional<u32> LoadedImage::function_at(const void* address) const {
  const std::span<const u8> stub = kMachine.stub;
  const u64 place = reinterpret_cast<u64>(address) - base_;
  const auto holds_it = [&](Range code) {
    return place >= code.start && place - code.start < code.size && code.size - (place - code.start) >= stub.size();
  };
  if (std::ranges::none_of(code_, holds_it)) return {};
  const u8* bytes = at<const u8>(place);
  const u64 offset = place + kMachine.stub_origin + quern::load<i32>(bytes + kMachine.stub_field) - slots_.start;
  const u32 rest = kMachine.stub_field + sizeof(i32);
  const bool is_stub = offset < slots_.size && std::memcmp(bytes, stub.data(), kMachine.stub_field) == 0 &&
                       std::memcmp(bytes + rest, stub.data() + rest, stub.size() - rest) == 0;
  return is_stub ? std::optional<u32>(offset / sizeof(void*)) : std::nullopt;
}

void* LoadedImage::resolve(void** slot) {
  attach();
  return host_.resolve(slot - slots().data());
}

void LoadedImage::run(std::span<const std::string_view> arguments) const {
  std::vector<char*> words;
  words.reserve(arguments.size() + 1);
  for (const std::string_view argument : arguments) words.push_back(const_cast<char*>(argument.data()));
  words.push_back(nullptr);
  const auto call = [&, environment = environ](const void* function) {
    return quern_call_outermost(function, static_cast<int>(arguments.size()), words.data(), environment);
  };
  errno = 0;
  std::ranges::for_each(this->words(early_constructors_), call);
  if (init_) call(at<void>(init_));
  std::ranges::for_each(this->words(constructors_), call);
  quern_call_outermost(reinterpret_cast<const void*>(&std::exit), call(*at<void*>(main_.start)), nullptr, nullptr);
  QUERN_UNREACHABLE("exit returned");
}

}  // namespace quern::run
