// The program that is being interpreted: its routines and its image. A process has one.
#pragma once

#include <csignal>

#include "run/image.h"
#include "run/interpreter/code.h"

namespace quern::run::interpreter {

class Session final : public Executor {
 public:
  // Held while anything is translated or allocated for the interpreter itself. It keeps signal handlers out as well,
  // and leaves errno as it was.
  class Lock {
   public:
    Lock();
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
    ~Lock();

   private:
    sigset_t signals_;
    int error_;
  };

  explicit Session(pipeline::Program& program);
  static Session& instance() { return *instance_; }

  // Returns only after printing why the program cannot start.
  void run(std::span<const std::string_view> arguments);

  void attach(Image& image) override;
  void* entry_of(GlobalRef function) override;

  const ir::Module& module_of(u32 unit) const { return program_.units[unit].kept.store->module(); }
  u64 address_of(GlobalRef global) const { return reinterpret_cast<u64>(image_->address(global)); }
  // Null if the address is not that of a function of the program.
  Routine* routine_at(u64 address) const;
  // The routine that the operation belongs to. It searches them all.
  const Routine* routine_of(const Code* pc) const;

  // Every thread-local global of every module, in order.
  std::span<const GlobalRef> thread_locals() const { return thread_locals_; }
  u32 thread_local_index(GlobalRef global) const;

  // It lasts as long as the process. Hold the lock.
  Arena& arena() { return arena_; }

 private:
  void add_unit(u32 unit);

  static inline constinit Session* instance_ = nullptr;

  pipeline::Program& program_;
  Image* image_ = nullptr;
  Arena arena_;
  std::vector<std::span<Routine*>> routines_;  // by unit and global
  std::vector<GlobalRef> thread_locals_;
};

}  // namespace quern::run::interpreter
