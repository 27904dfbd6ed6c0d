// What each source of a command says about its globals. The linker's errors take their lines from it, and sources that
// disagree about a type, which no linker can see, get a warning.
#pragma once

#include "ast/sink.h"
#include "link/link.h"

namespace quern {
class Diagnostics;
class SourceManager;
}  // namespace quern

namespace quern::pipeline {

// A type as far as it must agree between files, in either language. It outlives the tree that it was made from.
struct TypeShape {
  enum class Kind : u8 { Any, Void, Signed, Unsigned, Integer, Floating, Pointer, Array, Record, Function, Other };

  Kind kind = Kind::Any;
  u64 size = 0;                  // in bytes, elements or parameters plus one; zero if unknown
  std::vector<TypeShape> parts;  // the pointee, the element, or the result and the parameters
};

struct GlobalNote {
  std::string name;        // qualified, unless it has C linkage
  std::string parameters;  // of a function with C++ linkage
  link::SourcePlace place;
  bool is_definition;
  // Only for an external one, and only if types are to be compared.
  std::string type;
  TypeShape shape;
  Linkage linkage = Linkage::External;
  std::string key_function_of;  // the class whose tables are compiled with this function, which is not defined here
};

// Stands between the front end and lowering, and remembers the globals that are defined or used.
class GlobalLog final : public Sink, Demand {
 public:
  explicit GlobalLog(Sink& next) : next_(next) {}

  // To be called while the tree is still there.
  std::vector<GlobalNote> notes(const SourceManager& sources, bool is_cxx, bool with_types) const;

  void begin(Demand& demand, TypeTable& types) override;
  void define(const Function& function) override;
  void define(const Variable& variable) override;
  void define_vtable(const Record& record, Linkage linkage) override { next_.define_vtable(record, linkage); }
  void assemble(std::string_view text, SourceLoc loc) override { next_.assemble(text, loc); }
  void redeclare(const Decl& decl) override { next_.redeclare(decl); }
  void drain() override { next_.drain(); }
  void finish() override { next_.finish(); }

 private:
  void need(Function& function) override;
  void need(Variable& variable) override;
  void need_vtable(Record& record) override;
  std::span<const Typedef* const> member_typedefs(Record& record) override { return demand_->member_typedefs(record); }
  std::span<const Decl* const> folded_constants() override { return demand_->folded_constants(); }

  Sink& next_;
  Demand* demand_ = nullptr;
  std::vector<const Decl*> defined_;
  std::vector<const Decl*> needed_;
  std::vector<const Record*> needed_vtables_;
};

// Answers the linker's questions from the notes of its memory inputs, which are added in the same order.
class SourceAwareSink final : public link::StandardSink {
 public:
  void add_input(std::span<const GlobalNote> notes) { inputs_.push_back(notes); }
  void warn_about_types(Diagnostics& diagnostics) const;
  std::optional<link::SourcePlace> find_in_source(std::size_t input, std::string_view symbol) override;
  std::optional<link::Cause> explain_from_sources(std::string_view symbol) override;

 private:
  std::vector<std::span<const GlobalNote>> inputs_;
};

}  // namespace quern::pipeline
