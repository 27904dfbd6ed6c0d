#include "run/interpreter/session.h"

#include <pthread.h>

#include <cerrno>
#include <cstdio>

#include "base/activity.h"
#include "base/format.h"
#include "base/hash.h"
#include "run/interpreter/activation.h"
#include "run/interpreter/interpreter.h"
#include "run/interpreter/library.h"
#include "run/interpreter/native.h"
#include "run/interpreter/report.h"

namespace quern::run::interpreter {
namespace {

constexpr Code kTranslateFirst{Opcode::Translate};

constinit pthread_mutex_t session_mutex = PTHREAD_MUTEX_INITIALIZER;

void lock_session() { pthread_mutex_lock(&session_mutex); }
void unlock_session() { pthread_mutex_unlock(&session_mutex); }

}  // namespace

Session::Lock::Lock() : error_(errno) {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &signals_);
  lock_session();
}

Session::Lock::~Lock() {
  unlock_session();
  pthread_sigmask(SIG_SETMASK, &signals_, nullptr);
  errno = error_;
}

u64 shape_of(const ir::Signature& signature) {
  u64 hash = 1;
  for (const ir::AbiValue& operand : signature.operands) {
    hash =
        hash_combine(hash, static_cast<u64>(operand.type) << 16 | static_cast<u64>(operand.place) << 8 | operand.index);
    hash = hash_combine(hash_combine(hash, operand.offset), operand.size);
  }
  return hash | 1;
}

Session::Session(pipeline::Program& program) : program_(program), routines_(program.units.size()) {
  instance_ = this;
  for (u32 unit = 0; unit < program.units.size(); ++unit) {
    if (program.units[unit].kept.store) add_unit(unit);
  }
}

void Session::add_unit(u32 unit) {
  const pipeline::KeptModule& kept = program_.units[unit].kept;
  const ir::Module& module = kept.store->module();
  routines_[unit] = arena_.make_array<Routine*>(module.global_count());
  for (const ir::ModuleStore::Definition& definition : kept.store->definitions()) {
    if (!definition.function) continue;
    const ir::Signature& signature = module[definition.function->signature];
    routines_[unit][definition.function->global.index] =
        arena_.make<Routine>(Routine{.entry = &kTranslateFirst,
                                     .shape = signature.is_variadic ? 0 : shape_of(signature),
                                     .module = &module,
                                     .function = definition.function,
                                     .unit = unit,
                                     .checks_values = !kept.codegen.optimize});
  }
  for (u32 index = 0; index < module.global_count(); ++index) {
    const ir::GlobalId id(index);
    if (module[id].kind == ir::GlobalKind::ThreadLocal) thread_locals_.push_back({unit, id});
  }
}

void Session::run(std::span<const std::string_view> arguments) {
  if (const int error = reserve_arena()) {
    std::fputs(format("quern: error: the interpreter cannot reserve address space for the program's memory: {}\n",
                      std::strerror(error))
                   .c_str(),
               stderr);
    return;
  }
  prepare_activations();
  pthread_atfork(lock_session, unlock_session, unlock_session);
  if (!Image::load(program_, {.variable_padding = kVariablePadding}, *this)) return;
  std::vector<StaticVariable> variables;
  for (const auto& [global, address] : image_->padded_variables()) {
    variables.push_back({{reinterpret_cast<u64>(address), module_of(global.unit)[global.id].size}, global});
  }
  add_static_variables(std::move(variables));
  find_library_functions();
  report_faults();
  image_->run(arguments);
}

// If the program has a malloc of its own, the image then sends the libraries to that instead.
void Session::attach(Image& image) {
  image_ = &image;
  take_over_native_heap();
}

void* Session::entry_of(GlobalRef function) {
  Routine& routine = *routines_[function.unit][function.id.index];
  const Lock lock;
  if (!routine.callback) routine.callback = make_callback(routine, arena_);
  return routine.callback;
}

Routine* Session::routine_at(u64 address) const {
  const std::optional<GlobalRef> function = image_->function_at(reinterpret_cast<const void*>(address));
  return function ? routines_[function->unit][function->id.index] : nullptr;
}

const Routine* Session::routine_of(const Code* pc) const {
  for (const std::span<Routine*> routines : routines_) {
    for (const Routine* routine : routines) {
      if (routine && pc >= routine->code.data() && pc < routine->code.data() + routine->code.size()) return routine;
    }
  }
  return nullptr;
}

u32 Session::thread_local_index(GlobalRef global) const {
  const auto key = [](GlobalRef other) { return u64{other.unit} << 32 | other.id.index; };
  return std::ranges::lower_bound(thread_locals_, key(global), {}, key) - thread_locals_.begin();
}

void run(pipeline::BuildOptions& build, const RunOptions& options) {
  build.is_interpreted = build.lower.debug_info = build.lower.checks_shifts = true;
  report_crashes();
  std::optional<pipeline::Program> program = pipeline::compile_to_modules(build);
  stop_reporting_crashes();
  if (program) Session(*program).run(options.arguments);
}

}  // namespace quern::run::interpreter
