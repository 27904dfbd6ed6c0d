// The models of library functions. One checks what its function will read, makes the call, and then checks and marks
// what has been written. Writing too much first does no harm: the interpreter keeps nothing beside the program's
// objects.
#include "run/interpreter/library.h"

#include <dlfcn.h>
#include <sys/mman.h>
#include <ucontext.h>

#include <cctype>
#include <climits>
#include <cwchar>
#include <unordered_map>

#include "base/pieces.h"
#include "run/interpreter/native.h"
#include "run/interpreter/report.h"
#include "run/interpreter/session.h"
#include "run/interpreter/undefined.h"

namespace quern::run::interpreter {

template <class Char>
u64 check_string(u64 address, u64 limit) {
  if (limit == 0) return 0;
  check_range(address, sizeof(Char), Access::Read);
  const auto* const text = reinterpret_cast<const Char*>(address);
  limit = std::min(limit, u64{1} << kRegionBits);
  u64 length = 0;
  if constexpr (sizeof(Char) == 1) {
    length = strnlen(text, limit);
  } else {
    length = wcsnlen(text, limit);
  }
  check_initialized(address, std::min(length + 1, limit) * sizeof(Char));
  return length;
}

template u64 check_string<char>(u64, u64);
template u64 check_string<wchar_t>(u64, u64);

namespace {

constexpr u64 kUnlimited = ~u64{0};

u64 product(u64 count, u64 size) { return __builtin_mul_overflow(count, size, &size) ? kUnlimited : size; }

// The heap.

void run_malloc(NativeCall& call) { call.set_result(allocate_block(call[0], 1, Contents::Uninitialized)); }
void run_calloc(NativeCall& call) { call.set_result(allocate_block(product(call[0], call[1]), 1, Contents::Zero)); }
void run_realloc(NativeCall& call) { call.set_result(reallocate_any(call[0], call[1], false)); }
void run_reallocarray(NativeCall& call) { call.set_result(reallocate_any(call[0], product(call[1], call[2]), false)); }
void run_free(NativeCall& call) { free_any(call[0]); }

// The function gets its block from malloc.
template <u32 kSize>
void allocates(NativeCall& call) {
  mark_uninitialized(call.run(), call[kSize]);
}

void run_posix_memalign(NativeCall& call) {
  mark_initialized(call[0], sizeof(void*));
  if (call.run() == 0) mark_uninitialized(peek<u64>(call[0]), call[2]);
}

// Blocks of memory.

template <class Char, bool kReturnsEnd = false>
void copies(NativeCall& call) {
  const u64 size = product(call[2], sizeof(Char));
  copy_memory(call[0], call[1], size);
  call.set_result(call[0] + (kReturnsEnd ? size : 0));
}

void run_bcopy(NativeCall& call) { copy_memory(call[1], call[0], call[2]); }
void run_bzero(NativeCall& call) { fill_memory(call[0], {}, call[1]); }

void run_memset(NativeCall& call) {
  fill_memory(call[0], call.arguments[1], call[2]);
  call.set_result(call[0]);
}

void run_wmemset(NativeCall& call) {
  mark_initialized(call[0], product(call[2], sizeof(wchar_t)));
  call.run();
}

// Programs compare structures whole, padding and all, so only a difference must be initialized.
template <class Char>
void compares_blocks(NativeCall& call) {
  const u64 size = product(call[2], sizeof(Char));
  check_range(call[0], size, Access::Read);
  check_range(call[1], size, Access::Read);
  const auto* const left = reinterpret_cast<const Char*>(call[0]);
  const auto* const right = reinterpret_cast<const Char*>(call[1]);
  if (size == 0 || std::memcmp(left, right, size) == 0) return call.set_result(u64{0});
  const auto [first, second] = std::mismatch(left, left + call[2], right);
  // Another thread may have removed the difference.
  if (first == left + call[2]) return call.set_result(u64{0});
  const auto load = [](const Char* at) {
    return load_word<std::make_unsigned_t<Char>>(reinterpret_cast<u64>(at), reinterpret_cast<u64>(at));
  };
  const Register a = load(first), b = load(second);
  if (is_undecided(ir::Cond::Eq, a.value, a.undefined, b.value, b.undefined))
    report_uninitialized(UninitializedUse::Branch);
  call.set_result(sizeof(Char) == 1 ? i64{*first} - *second : *first < *second ? -1 : 1);
}

void run_memccpy(NativeCall& call) {
  if (call[3] != 0) check_range(call[1], 1, Access::Read);
  const auto* const from = reinterpret_cast<const char*>(call[1]);
  const auto* const last = static_cast<const char*>(call[3] ? std::memchr(from, call[2], call[3]) : nullptr);
  const u64 size = last ? last - from + 1 : call[3];
  copy_memory(call[0], call[1], size);
  call.set_result(last ? call[0] + size : 0);
}

void run_memmem(NativeCall& call) {
  check_range(call[0], call[1], Access::Read);
  check_range(call[2], call[3], Access::Read);
  call.run();
}

// It stops at the first match, so the size may be too large.
template <class Char>
void searches_block(NativeCall& call) {
  if (call[2] != 0) check_range(call[0], sizeof(Char), Access::Read);
  const u64 found = call.run();
  check_range(call[0], found ? found - call[0] + sizeof(Char) : product(call[2], sizeof(Char)), Access::Read);
}

template <u32 kPointer, u32 kSize>
void reads_block(NativeCall& call) {
  check_range(call[kPointer], call[kSize], Access::Read);
  call.run();
}

void run_fwrite(NativeCall& call) {
  check_range(call[0], product(call[1], call[2]), Access::Read);
  call.run();
}

// The result counts the bytes that were stored.
template <u32 kPointer>
void receives(NativeCall& call) {
  call.expose_arguments();
  const auto count = static_cast<i64>(call.run());
  if (count > 0) mark_initialized(call[kPointer], std::min<u64>(count, call[kPointer + 1]));
}

void run_fread(NativeCall& call) {
  expose(call[0]);
  mark_initialized(call[0], product(call.run(), call[1]));
}

void run_qsort(NativeCall& call) {
  mark_initialized(call[0], product(call[1], call[2]));
  call.run();
}

// Strings.

template <class Char, bool kHasLimit = false>
void measures(NativeCall& call) {
  call.set_result(check_string<Char>(call[0], kHasLimit ? call[1] : kUnlimited));
}

template <u32... kStrings>
void reads_strings(NativeCall& call) {
  (check_string(call[kStrings]), ...);
  call.run();
}

template <u32... kStrings>
void reads_wide_strings(NativeCall& call) {
  (check_string<wchar_t>(call[kStrings]), ...);
  call.run();
}

// It may write through its other arguments.
void takes_optional_string(NativeCall& call) {
  if (call[0] != 0) check_string(call[0]);
  call.expose_arguments();
  call.run();
}

// Later calls pass null, and go on in the string that the first one has checked.
void run_strtok(NativeCall& call) {
  check_string(call[1]);
  takes_optional_string(call);
}

// Only the token is read: a check of all the rest at each call would take quadratic time.
void run_strsep(NativeCall& call) {
  check_initialized(call[0], sizeof(char*));
  check_string(call[1]);
  if (const u64 text = peek<u64>(call[0])) {
    check_range(text, 1, Access::Read);
    check_initialized(text, std::strcspn(reinterpret_cast<char*>(text), reinterpret_cast<char*>(call[1])) + 1);
  }
  call.run();
}

// A stream takes a null pointer as an error of its own.
void inserts_string(NativeCall& call) {
  if (call[1] != 0) check_string(call[1]);
  call.run();
}

void run_strndup(NativeCall& call) {
  check_string(call[0], call[1]);
  call.run();
}

// strtol and its kin stop at the end of the number, which need not be that of a string.
void parses_number(NativeCall& call) {
  check_initialized(call[0], 1);
  if (call[1] != 0) mark_initialized(call[1], sizeof(char*));
  call.run();
  if (call[1] != 0) check_initialized(call[0], peek<u64>(call[1]) - call[0]);
}

void parses_prefix(NativeCall& call) {
  check_initialized(call[0], 1);
  call.run();
}

template <class Char>
void searches_string(NativeCall& call) {
  check_range(call[0], sizeof(Char), Access::Read);
  const u64 found = call.run();
  check_string<Char>(call[0], found ? (found - call[0]) / sizeof(Char) + 1 : kUnlimited);
}

// The result counts the characters that were passed over.
void spans(NativeCall& call) {
  check_range(call[0], 1, Access::Read);
  check_string(call[1]);
  check_initialized(call[0], call.run() + 1);
}

// It reads up to its match. Checking the rest too would make a scan through a long text quadratic.
void searches_for_string(NativeCall& call) {
  check_string(call[1]);
  searches_string<char>(call);
}

// Only the characters up to the first difference are needed.
template <class Char, bool kHasLimit, bool kIgnoresCase = false>
void compares(NativeCall& call) {
  const u64 limit = kHasLimit ? call[2] : kUnlimited;
  if (limit == 0) return call.set_result(u64{0});
  check_range(call[0], sizeof(Char), Access::Read);
  check_range(call[1], sizeof(Char), Access::Read);
  const auto at = [&](u32 string, u64 index) -> i64 {
    const Char character = peek<Char>(call[string] + index * sizeof(Char));
    return kIgnoresCase ? std::tolower(character) : character;
  };
  u64 same = 0;
  while (same + 1 < limit && at(0, same) == at(1, same) && at(0, same) != 0) ++same;
  check_initialized(call[0], (same + 1) * sizeof(Char));
  check_initialized(call[1], (same + 1) * sizeof(Char));
  call.set_result(std::clamp<i64>(at(0, same) - at(1, same), -UCHAR_MAX, UCHAR_MAX));
}

template <class Char>
void copies_string(NativeCall& call) {
  mark_initialized(call[0], (check_string<Char>(call[1]) + 1) * sizeof(Char));
  call.run();
}

template <class Char>
void copies_and_pads(NativeCall& call) {
  check_string<Char>(call[1], call[2]);
  mark_initialized(call[0], product(call[2], sizeof(Char)));
  call.run();
}

template <class Char, bool kHasLimit>
void appends(NativeCall& call) {
  const u64 length = check_string<Char>(call[0]) + check_string<Char>(call[1], kHasLimit ? call[2] : kUnlimited);
  mark_initialized(call[0], (length + 1) * sizeof(Char));
  call.run();
}

// The result is null or the buffer, which then holds a string.
void fills_with_string(NativeCall& call) {
  expose(call[0]);
  if (call.run() == call[0] && call[0] != 0)
    mark_initialized(call[0], std::strlen(reinterpret_cast<char*>(call[0])) + 1);
}

// The result is the length of the string that was made, which is stored as far as there is room.
template <class Char, u32 kRoom, class Length = i64>
void makes_string(NativeCall& call) {
  call.expose_arguments();
  const auto length = static_cast<Length>(call.run());
  if (length > 0) check_range(call[0], std::min<u64>(length + u64{1}, call[kRoom]) * sizeof(Char), Access::Write);
}

// Streams, which are heap blocks until they are closed.

template <u32 kStream, Model kModel>
void with_stream(NativeCall& call) {
  check_range(call[kStream], 1, Access::Read);
  kModel(call);
}

// Formats.

template <u32 kFormat, bool kTakesList>
void prints(NativeCall& call) {
  check_print_arguments(call, kFormat, kTakesList);
  call.run();
}

template <bool kTakesList>
void prints_to_heap(NativeCall& call) {
  mark_initialized(call[0], sizeof(char*));
  prints<1, kTakesList>(call);
}

// A size comes between the buffer and the format, if there is one.
template <u32 kFormat, bool kTakesList>
void prints_to_buffer(NativeCall& call) {
  check_print_arguments(call, kFormat, kTakesList);
  const u64 room = kFormat == 2 ? call[1] : kUnlimited;
  if (room != 0) check_range(call[0], 1, Access::Write);
  const auto length = static_cast<i32>(call.run());
  if (length < 0) return expose(call[0]);
  mark_initialized(call[0], std::min<u64>(length + u64{1}, room));
}

template <u32 kFormat>
void scans(NativeCall& call) {
  run_scan(call, kFormat);
}

// Other stacks.

// Native frames of the interpreter take far more room than a program has reckoned with. So each stack that it provides
// has a stand-in, and its own locals are on neither.
stack_t larger_stack(stack_t given) {
  constexpr u64 kLeastSize = 1 << 20;
  if (!given.ss_sp || given.ss_size >= kLeastSize) return given;
  const Session::Lock lock;
  static auto& stand_ins = *new std::unordered_map<void*, void*>;
  void*& stand_in = stand_ins[given.ss_sp];
  if (!stand_in)
    stand_in = mmap(nullptr, kLeastSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (stand_in == MAP_FAILED) report_stack_overflow();
  given.ss_sp = stand_in;
  given.ss_size = kLeastSize;
  return given;
}

void run_makecontext(NativeCall& call) {
  call.expose_arguments();
  mark_initialized(call[0], sizeof(ucontext_t));
  stack_t& stack = reinterpret_cast<ucontext_t*>(call[0])->uc_stack;
  const stack_t given = std::exchange(stack, larger_stack(stack));
  call.run();
  stack = given;
}

void run_sigaltstack(NativeCall& call) {
  call.expose_arguments();
  check_range(call[0], call[0] ? sizeof(stack_t) : 0, Access::Read);
  const stack_t larger = call[0] ? larger_stack(peek<stack_t>(call[0])) : stack_t{};
  call.set_result(i64{sigaltstack(call[0] ? &larger : nullptr, reinterpret_cast<stack_t*>(call[1]))});
}

// It writes nothing that the program can see.
void writes_nothing(NativeCall& call) { call.run(); }

struct LibraryFunction {
  std::string_view names;  // each ends with a space
  u32 word_count;          // it takes at least this many integers or pointers, before anything else
  Model model;
};

constexpr LibraryFunction kFunctions[] = {
    {"malloc ", 1, run_malloc},
    {"calloc ", 2, run_calloc},
    {"realloc ", 2, run_realloc},
    {"reallocarray ", 3, run_reallocarray},
    {"free ", 1, run_free},
    {"_ZdlPv _ZdaPv _ZdlPvm _ZdaPvm ", 1, writes_nothing},
    {"_Znwm _Znam _ZnwmRKSt9nothrow_t _ZnamRKSt9nothrow_t _ZnwmSt11align_val_t _ZnamSt11align_val_t ", 1, allocates<0>},
    {"aligned_alloc memalign ", 2, allocates<1>},
    {"posix_memalign ", 3, run_posix_memalign},

    {"memcpy memmove ", 3, copies<char>},
    {"mempcpy ", 3, copies<char, true>},
    {"wmemcpy wmemmove ", 3, copies<wchar_t>},
    {"bcopy ", 3, run_bcopy},
    {"bzero explicit_bzero ", 2, run_bzero},
    {"memset ", 3, run_memset},
    {"wmemset ", 3, run_wmemset},
    {"memccpy ", 4, run_memccpy},
    {"memcmp bcmp ", 3, compares_blocks<u8>},
    {"wmemcmp ", 3, compares_blocks<wchar_t>},
    {"memmem ", 4, run_memmem},
    {"memchr ", 3, searches_block<char>},
    {"wmemchr ", 3, searches_block<wchar_t>},
    {"memrchr ", 3, reads_block<0, 2>},
    {"write pwrite send _ZSt16__ostream_insertIcSt11char_traitsIcEERSt13basic_ostreamIT_T0_ES6_PKS3_l ", 3,
     reads_block<1, 2>},
    {"fwrite fwrite_unlocked ", 4, with_stream<3, run_fwrite>},
    {"read pread recv recvfrom readlink ", 3, receives<1>},
    {"fread fread_unlocked ", 4, with_stream<3, run_fread>},
    {"qsort qsort_r ", 4, run_qsort},

    {"strlen ", 1, measures<char>},
    {"strnlen ", 2, measures<char, true>},
    {"wcslen ", 1, measures<wchar_t>},
    {"wcsnlen ", 2, measures<wchar_t, true>},
    {"puts strdup strrchr getenv ", 1, reads_strings<0>},
    {"strcoll strverscmp fopen popen rename ", 2, reads_strings<0, 1>},
    {"wcsdup wcsrchr ", 1, reads_wide_strings<0>},
    {"open access stat lstat opendir mkdir rmdir chdir unlink remove realpath system perror ", 1,
     takes_optional_string},
    {"strstr strcasestr strpbrk ", 2, searches_for_string},
    {"strspn strcspn ", 2, spans},
    {"strtok strtok_r ", 2, run_strtok},
    {"strsep ", 2, run_strsep},
    {"_ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_PKc ", 2, inserts_string},
    {"strndup ", 2, run_strndup},
    {"strtol strtoul strtoll strtoull strtod strtof strtold ", 2, parses_number},
    {"atoi atol atoll atof ", 1, parses_prefix},
    {"strchr strchrnul ", 2, searches_string<char>},
    {"wcschr ", 2, searches_string<wchar_t>},
    {"strcmp ", 2, compares<u8, false>},
    {"strncmp ", 3, compares<u8, true>},
    {"strcasecmp ", 2, compares<u8, false, true>},
    {"strncasecmp ", 3, compares<u8, true, true>},
    {"wcscmp ", 2, compares<wchar_t, false>},
    {"wcsncmp ", 3, compares<wchar_t, true>},
    {"strcpy stpcpy ", 2, copies_string<char>},
    {"wcscpy ", 2, copies_string<wchar_t>},
    {"strncpy stpncpy ", 3, copies_and_pads<char>},
    {"wcsncpy ", 3, copies_and_pads<wchar_t>},
    {"strcat ", 2, appends<char, false>},
    {"strncat ", 3, appends<char, true>},
    {"wcscat ", 2, appends<wchar_t, false>},
    {"wcsncat ", 3, appends<wchar_t, true>},
    {"gets getcwd ", 1, fills_with_string},
    {"strxfrm strlcpy strlcat ", 3, makes_string<char, 2>},
    {"strftime ", 4, makes_string<char, 1>},
    {"swprintf vswprintf ", 3, makes_string<wchar_t, 1, i32>},

    {"fgets fgets_unlocked ", 3, with_stream<2, fills_with_string>},
    {"fputs fputs_unlocked ", 2, with_stream<1, reads_strings<0>>},
    {"putc fputc putc_unlocked ungetc ", 2, with_stream<1, writes_nothing>},
    {"getc fgetc getc_unlocked feof ferror fseek ftell rewind fclose ", 1, with_stream<0, writes_nothing>},

    {"printf ", 1, prints<0, false>},
    {"fprintf ", 2, with_stream<0, prints<1, false>>},
    {"dprintf ", 2, prints<1, false>},
    {"asprintf ", 2, prints_to_heap<false>},
    {"vprintf ", 2, prints<0, true>},
    {"vfprintf ", 3, with_stream<0, prints<1, true>>},
    {"vdprintf ", 3, prints<1, true>},
    {"vasprintf ", 3, prints_to_heap<true>},
    {"sprintf ", 2, prints_to_buffer<1, false>},
    {"snprintf ", 3, prints_to_buffer<2, false>},
    {"vsprintf ", 3, prints_to_buffer<1, true>},
    {"vsnprintf ", 4, prints_to_buffer<2, true>},
    {"scanf __isoc99_scanf __isoc23_scanf ", 1, scans<0>},
    {"sscanf fscanf __isoc99_sscanf __isoc99_fscanf __isoc23_sscanf __isoc23_fscanf ", 2, scans<1>},

    {"makecontext ", 3, run_makecontext},
    {"sigaltstack ", 2, run_sigaltstack},
    {"fflush __dynamic_cast __cxa_atexit ", 0, writes_nothing},
};

struct Known {
  u64 address;
  const LibraryFunction* function;
};

// Sorted. Functions are told by their addresses, so that calls through pointers count, and a program's own do not.
constinit std::span<const Known> known_functions;

}  // namespace

void find_library_functions() {
  auto& known = *new std::vector<Known>;
  for (const LibraryFunction& function : kFunctions) {
    for (std::string_view names = function.names; !names.empty();) {
      const void* const address = dlsym(RTLD_DEFAULT, std::string(take_until(names, " ")).c_str());
      if (address) known.push_back({reinterpret_cast<u64>(address), &function});
    }
  }
  // The program must not find the failures above in dlerror.
  dlerror();
  std::ranges::stable_sort(known, {}, &Known::address);
  known_functions = known;
}

Model find_model(u64 address, const ir::Signature& signature) {
  const auto found = std::ranges::lower_bound(known_functions, address, {}, &Known::address);
  if (found == known_functions.end() || found->address != address) return nullptr;
  const u32 count = found->function->word_count;
  const auto is_word = [](const ir::AbiValue& operand) {
    return operand.place == ir::AbiValue::Place::IntegerRegister;
  };
  const bool fits = signature.operands.size() >= count && std::ranges::all_of(signature.operands.first(count), is_word);
  return fits ? found->function->model : nullptr;
}

}  // namespace quern::run::interpreter
