// What a module does the same way whether it makes text or an object: placing the parts of a function, and the
// pointers that exception tables go through.
#pragma once

#include "mc/function_code.h"
#include "mc/module.h"
#include "mc/name_map.h"

namespace quern::mc {

class ModuleBase : public Module {
 public:
  SectionId section(const SectionSpec& spec) final;
  void switch_to(SectionId section) final;
  void append(const FunctionCode& function) final;
  bool finish() final;

 protected:
  explicit ModuleBase(const OutputOptions& options) : options_(options) {}

  // Sections are numbered in the order in which they are added.
  void add_standard_sections();
  const SectionSpec& spec_of(SectionId section) const { return sections_[section.index].spec; }
  SectionId current() const { return current_; }
  // Where a part of a function in the current section goes.
  SectionId section_for(FunctionCode::PartIndex part);
  std::string_view name_of(SymbolId symbol) const { return options_.names->name(symbol); }

  virtual void add_section(const SectionSpec& spec) = 0;
  virtual void enter(SectionId section) = 0;
  // Unlike assemble(), leaves the section as the text does.
  virtual void add_text(std::string_view text, u32 origin) = 0;
  // Gives a function its size when its text has been added.
  virtual void end_function(SymbolId symbol) = 0;
  virtual void add_encoded(const FunctionCode& function) = 0;
  virtual bool complete() = 0;

  const OutputOptions options_;

 private:
  struct KnownSection {
    SectionSpec spec;
    SectionId companions[FunctionCode::kPartCount] = {};
  };

  void note_slots(const FunctionCode& function);
  void add_slots();

  Arena arena_;
  NameMap section_numbers_;
  FlatVector<KnownSection> sections_;
  SectionId current_ = kText;
  SmallVector<SymbolId, 2> personalities_;
  FlatVector<SymbolId> types_;
};

std::unique_ptr<Module> make_text_module(const OutputOptions& options);
std::unique_ptr<Module> make_object_module(const OutputOptions& options);

}  // namespace quern::mc
