// Exceptions are the native ones of the Itanium ABI. To the unwinder, all the frames of an activation are the one frame
// of its guarded call, and the personality routine here answers for them.
#include <dlfcn.h>

#include <typeinfo>

#include "mc/bytes.h"
#include "object/dwarf.h"
#include "run/interpreter/host.h"
#include "run/interpreter/native.h"
#include "run/interpreter/report.h"
#include "run/interpreter/session.h"

namespace quern::run::interpreter {
namespace {

// What precedes the _Unwind_Exception of a C++ exception (the ABI's exception handling, 2.2.1).
struct CxxHeader {
  void* type_or_object;  // a dependent exception, which rethrow_exception makes, has its primary's object here
  void* destructor;
  void* unexpected_handler;
  void* terminate_handler;
  void* next;
  int handler_count;
  int selector;
  const u8* action;
  const u8* table;
  u64 table_base;
  void* adjusted_object;
};

// "GNUCC++", and a byte that tells a dependent exception.
constexpr u64 kCxxClass = 0x474e5543432b2b;
constexpr i32 kFilterSelector = -1;

CxxHeader* cxx_header(_Unwind_Exception* exception) {
  return exception->exception_class >> 8 == kCxxClass ? reinterpret_cast<CxxHeader*>(exception) - 1 : nullptr;
}

// If the type matches, the header is left with the address that the handler gets.
bool is_caught_by(_Unwind_Exception* exception, u64 type_info) {
  const auto* const caught = reinterpret_cast<const std::type_info*>(type_info);
  CxxHeader* const header = cxx_header(exception);
  if (!header) {
    const bool is_forced = exception->private_1 != 0;
    return !caught || (is_forced && std::string_view(caught->name()) == "N10__cxxabiv115__forced_unwindE");
  }
  const bool is_dependent = (exception->exception_class & 0xff) != 0;
  void* object = is_dependent ? header->type_or_object : exception + 1;
  const auto* const thrown =
      static_cast<const std::type_info*>(cxx_header(static_cast<_Unwind_Exception*>(object) - 1)->type_or_object);
  if (thrown->__is_pointer_p()) object = *static_cast<void**>(object);
  if (caught && !caught->__do_catch(thrown, &object, 1)) return false;
  header->adjusted_object = object;
  return true;
}

// Nothing if the pad is not entered.
std::optional<i32> selector_for(const Handlers& handlers, _Unwind_Exception* exception) {
  for (const Handlers::Catch& candidate : handlers.catches) {
    if (is_caught_by(exception, candidate.type_info)) return candidate.selector;
  }
  const auto allows = [&](u64 type_info) { return is_caught_by(exception, type_info); };
  if (handlers.has_filter && cxx_header(exception) && std::ranges::none_of(handlers.allowed, allows)) {
    return kFilterSelector;
  }
  return handlers.is_cleanup ? std::optional(0) : std::nullopt;
}

struct Landing {
  Frame* frame = nullptr;
  i32 selector = 0;
};

Landing find_landing(Activation& activation, _Unwind_Exception* exception, bool counts_cleanups) {
  for (Frame* frame = activation.top; frame->routine; frame = frame->caller) {
    if (!frame->pc || !frame->pc->is_call() || !frame->pc->site->handlers) continue;
    const std::optional<i32> selector = selector_for(*frame->pc->site->handlers, exception);
    if (selector && (counts_cleanups || *selector != 0)) return {frame, *selector};
  }
  return {};
}

// __cxa_call_unexpected reads the allowed types from a function's exception table, so it gets one with nothing else:
// a header, the addresses of the types from the last to the first, and their numbers.
void describe_filter(CxxHeader& header, std::span<const u64> allowed) {
  using namespace dwarf::pointer_encoding;
  const Session::Lock lock;
  FlatVector<u8> table{kOmit, kAbsolute};
  mc::put_uleb(table, 2 + allowed.size_bytes());
  table.append(std::array<u8, 2>{kUleb, 0});
  for (u64 index = allowed.size(); index-- > 0;) table.append(std::bit_cast<std::array<u8, 8>>(allowed[index]));
  for (u64 number = allowed.size() + 1; number-- > 0;) mc::put_uleb(table, number);
  header.table = Session::instance().arena().copy(table).data();
  header.table_base = 0;
  header.selector = kFilterSelector;
}

// The unwinder that the exception came from.
[[noreturn]] void resume_natively(_Unwind_Exception* exception) {
  static constinit void* resume = nullptr;
  if (!__atomic_load_n(&resume, __ATOMIC_RELAXED)) {
    void* const library = dlopen("libgcc_s.so.1", RTLD_LAZY);
    if (!library) report("the interpreter cannot unwind without libgcc_s.so.1");
    __atomic_store_n(&resume, dlsym(library, "_Unwind_Resume"), __ATOMIC_RELAXED);
  }
  reinterpret_cast<void (*)(_Unwind_Exception*)>(__atomic_load_n(&resume, __ATOMIC_RELAXED))(exception);
  QUERN_UNREACHABLE("unwinding has returned");
}

struct GuardedCall {
  Activation* activation;
  void (*function)(void*);
  void* argument;
};

}  // namespace

extern "C" _Unwind_Reason_Code host::quern_guard_personality(int, _Unwind_Action actions, u64,
                                                             _Unwind_Exception* exception, _Unwind_Context* context) {
  Activation& activation = *static_cast<GuardedCall*>(host::guarded_argument(context))->activation;
  const bool is_searching = (actions & _UA_SEARCH_PHASE) != 0;
  if (!find_landing(activation, exception, !is_searching).frame) return _URC_CONTINUE_UNWIND;
  if (is_searching) return _URC_HANDLER_FOUND;
  activation.exception = exception;
  return _URC_INSTALL_CONTEXT;
}

void call_guarded(Activation& activation, void (*function)(void*), void* argument) {
  GuardedCall call{&activation, function, argument};
  host::quern_call_guarded(&call, [](void* data) {
    const GuardedCall& guarded = *static_cast<GuardedCall*>(data);
    guarded.function(guarded.argument);
  });
  current_thread.current = &activation;
}

const Code* unwind(Activation& activation, _Unwind_Exception* exception) {
  const auto [frame, selector] = find_landing(activation, exception, true);
  // The frames stay, since pthread_exit may yet jump to one of them.
  if (!frame) resume_natively(exception);
  activation.pop_frames_above(frame);
  const CallSite& site = *frame->pc->site;
  if (selector == kFilterSelector) describe_filter(*cxx_header(exception), site.handlers->allowed);
  activation.landed = {Register{reinterpret_cast<u64>(exception), 0}, Register{static_cast<u64>(i64{selector}), 0}};
  return frame->pc->advanced(site.landing);
}

}  // namespace quern::run::interpreter
