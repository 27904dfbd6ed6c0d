// Quern never catches what the standard library throws for a misuse. The thread pool would still unwind the stack to
// carry it to another thread, and the report would lose its place. So the linker sends each throw here first.
#include <exception>
#include <new>
#include <typeinfo>

#include "base/format.h"

extern "C" {

[[noreturn]] void __real___cxa_throw(void* object, std::type_info* type, void (*destroy)(void*));

[[noreturn, gnu::used]] void __wrap___cxa_throw(void* object, std::type_info* type, void (*destroy)(void*)) {
  void* base = object;
  if (!typeid(std::bad_alloc).__do_catch(type, &base, 1) && typeid(std::exception).__do_catch(type, &base, 1))
    QUERN_UNREACHABLE(quern::format("uncaught exception: {}", static_cast<std::exception*>(base)->what()).c_str());
  __real___cxa_throw(object, type, destroy);
}
}
