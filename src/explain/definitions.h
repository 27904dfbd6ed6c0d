// Stands before lowering and before the optimizer, and keeps each definition's tree and the history of its IR.
#pragma once

#include "ast/sink.h"
#include "explain/clock.h"
#include "explain/history.h"
#include "explain/tree.h"
#include "lower/observer.h"
#include "opt/observer.h"

namespace quern::explain {

class DefinitionRecorder final : public Sink,
                                 public ir::Sink,
                                 public lower::Observer,
                                 public opt::Observer,
                                 public LineResolver {
 public:
  // Where a symbol came from.
  struct Origin {
    Place place = 0;
    i32 definition = -1;  // its tree
  };

  DefinitionRecorder(Places& places, Clock& clock) : places_(places), clock_(clock) {}

  quern::Sink& watch(quern::Sink& next, bool is_cxx);
  ir::Sink& watch(ir::Sink& next, const ir::Module& module);
  // Whether lowering came to its end without an error.
  bool is_lowered() const { return is_lowered_; }

  // The stages have stopped, and are still there. The rest is for after this.
  void close();
  Origin origin_of(std::string_view symbol) const;
  u32 place_of(SourceLine line) const override;
  // As members of an object.
  void write_trees(Json& json) const;
  void write_functions(Json& json) const;

 private:
  struct Lowered {
    std::unique_ptr<History> history;
    Origin origin;
  };

  void begin(Demand& demand, TypeTable& types) override { lowering_->begin(demand, types); }
  void define(const Function& function) override;
  void define(const Variable& variable) override;
  void define_vtable(const Record& record, Linkage linkage) override { lowering_->define_vtable(record, linkage); }
  void assemble(std::string_view text, SourceLoc loc) override { lowering_->assemble(text, loc); }
  void redeclare(const Decl& decl) override { lowering_->redeclare(decl); }
  void drain() override { lowering_->drain(); }
  // Serves both kinds of sink: the front end's call leads to lowering's.
  void finish() override;

  ir::Function& begin_function() override { return optimizer_->begin_function(); }
  void end_function(ir::Function& function) override;
  void define_variable(ir::GlobalId id, const ir::Data& data) override { optimizer_->define_variable(id, data); }
  void add_assembly(std::string_view text, u32 source) override { optimizer_->add_assembly(text, source); }

  void left_out(SourceLoc statement) override;

  void after_pass(const ir::Function& function, std::string_view pass) override;
  void unreachable(const ir::Function& function, ir::BlockId block) override;
  void renumbered(const ir::Function& old, const ir::Function& fresh) override;

  bool is_system(u32 file) const override { return file < files_.size() && files_[file].is_system; }
  void index_files();
  History* history_of(const ir::Function& function) const;
  void note_static(const Variable& variable, i32 definition);
  SourceLine line_of(SourceLoc loc) const;

  struct File {
    u32 presumed;
    bool is_system;
  };

  Places& places_;
  Clock& clock_;
  quern::Sink* lowering_ = nullptr;
  ir::Sink* optimizer_ = nullptr;
  const ir::Module* module_ = nullptr;
  std::optional<TreeWriter> trees_;
  bool is_finishing_ = false;
  bool is_lowered_ = false;

  Origin current_;              // the function that is being lowered
  FlatVector<Place> left_out_;  // of the body that is being lowered
  std::vector<Lowered> functions_;
  FlatVector<History*> histories_;  // by global
  std::vector<std::pair<ir::GlobalId, Origin>> statics_;

  FlatVector<File> files_;  // by the line table's numbers
  Strings symbols_;
  FlatVector<Origin> origins_;  // by the numbers of symbols_
};

}  // namespace quern::explain
