// Each load starts a backward search with a fixed budget. If every path meets a source before anything that may write
// the place, the sources are merged with phis. If just one edge into the load's block has none, the load moves there.
#include "opt/fold/load_forwarder.h"

#include "opt/analysis/cost.h"

namespace quern::opt {
namespace {

// In instructions passed. A question of aliasing counts for several.
constexpr i32 kBudget = 500;
constexpr i32 kAliasCost = 4;
constexpr u32 kMaxPredecessors = 8;
constexpr u32 kMaxChoices = 4;
constexpr u32 kMaxStepsToChoice = 24;

}  // namespace

LoadForwarder::LoadForwarder(Body& body, Folder& folder, const Table<Progress>& progress)
    : body_(body),
      folder_(folder),
      progress_(progress),
      cfg_(body.cfg()),
      dominators_(body.dominators()),
      aliases_(body),
      builder_(body) {
  searched_.resize(body.function.blocks.size());
}

bool LoadForwarder::supplies(const Query& query, const Inst& inst, InstId id, bool trusts_loads) {
  if (is_volatile(inst)) return false;
  if (inst.op == Op::Load) {
    return trusts_loads && body_.resolve(inst.args[0]) == body_[query.at].args[0] && inst.imm == body_[query.at].imm &&
           inst.type == query.type;
  }
  if (inst.op != Op::Store && !is_block_operation(inst.op)) return false;
  const Place written = place_of(body_, inst);
  if (!written.covers(query.place)) return false;
  const Value value = body_.resolve(inst.args[1]);
  if (inst.op == Op::MemSet) return value.is_constant();
  if (inst.op != Op::Store) {
    Place source = source_of(body_, inst);
    source.offset += query.place.offset - written.offset;
    source.size = query.place.size;
    if (read_constant(body_, source, query.type).value) return true;
    return fits_i32(source.offset) && inst.block == body_[query.at].block && trusts_loads &&
           is_untouched_since(source, id, query.at);
  }
  const Type type = body_.type_of(value);
  if (type == query.type) return true;
  return type != Type::F80 && query.type != Type::F80 &&
         (size_of(type) <= 8 || size_of(type) == size_of(query.type) || value.is_constant());
}

// Both are in one block. The first is included and the last is not.
bool LoadForwarder::is_untouched_since(const Place& place, InstId first, InstId last) {
  for (InstId id = first; id != last; id = body_[id].next) {
    if (aliases_.may_write(body_[id], place)) return false;
  }
  return true;
}

// Scans a block backwards from `last`.
LoadForwarder::Outcome LoadForwarder::scan(const Query& query, InstId last, bool trusts_loads, InstId& found) {
  for (InstId id = last; id; id = body_[id].previous) {
    const Inst& inst = body_[id];
    // Above its definition, an address means something else or nothing.
    if (--budget_ < 0 || Value(id) == query.place.base) return Outcome::Clobbered;
    if (!has_trait(inst.op, kReads | kWrites)) continue;
    if (supplies(query, inst, id, trusts_loads)) {
      found = id;
      return Outcome::Found;
    }
    if (inst.op == Op::Load) continue;
    budget_ -= kAliasCost;
    if (aliases_.may_write(inst, query.place)) return Outcome::Clobbered;
  }
  return Outcome::Untouched;
}

// Adds the sources of every path to the end of `start`, or else returns false.
bool LoadForwarder::search(const Query& query, BlockId start) {
  const BlockId home = body_[query.at].block;
  const u32 source_count = sources_.size();
  ++search_number_;
  SmallVector<BlockId, 32> pending = {start};
  while (!pending.empty()) {
    const BlockId block = pending.pop_back();
    if (std::exchange(searched_[block.index], search_number_) == search_number_) continue;
    // A load that has not been visited may yet be replaced by this one.
    const bool trusts_loads = progress_[block.index] == Progress::Visited && block != home;
    InstId found;
    const Outcome outcome = scan(query, body_.function[block].last, trusts_loads, found);
    const std::span<const BlockId> predecessors = cfg_.predecessors(block);
    budget_ -= static_cast<i32>(predecessors.size());
    if (outcome == Outcome::Found) {
      sources_.push_back({block, found});
    } else if (outcome == Outcome::Clobbered || predecessors.empty() || budget_ < 0) {
      sources_.truncate(source_count);
      return false;
    } else if (block != home) {
      for (const BlockId from : predecessors) {
        if (is_live_edge(body_.function, progress_, from, block)) pending.push_back(from);
      }
    }
  }
  return true;
}

Value LoadForwarder::constant_at(const Place& place, Type type) {
  const ConstantContents contents = read_constant(body_, place, type);
  return contents.value && contents.addend ? folder_.binary(Op::Add, contents.value, contents.addend) : contents.value;
}

// Anything new goes in front of the query, so the source must dominate that unless it has the very type.
Value LoadForwarder::value_from(const Query& query, InstId source) {
  const Inst inst = body_[source];
  if (inst.op == Op::Load) return source;
  const Value value = body_.resolve(inst.args[1]);
  const i64 offset = query.place.offset - place_of(body_, inst).offset;
  if (inst.op == Op::Store) return folder_.extract(value, offset, query.type);
  if (inst.op == Op::MemSet) return filled_with(body_, value, query.type);
  const Place place = place_at(body_, value, offset, query.place.size);
  if (const Value constant = constant_at(place, query.type)) return constant;
  return body_.insert(query.at, make_load(query.type, place.base, place.offset, alignment_at(inst.detail, offset)));
}

Value LoadForwarder::merge_sources(const Query& query) {
  const BlockId home = body_[query.at].block;
  const InstId first = sources_[0].inst;
  if (std::ranges::all_of(sources_, [&](const Source& source) { return source.inst == first; }) &&
      sources_[0].block != home && dominators_.dominates(sources_[0].block, home)) {
    return value_from(query, first);
  }
  builder_.begin(query.type);
  for (const Source& source : sources_) builder_.define(source.block, value_from(query, source.inst));
  return builder_.value_at_start(home);
}

// Puts a copy of the load at the end of `from`, if it is then sure to have run anyway.
bool LoadForwarder::reload_in(const Query& query, BlockId from) {
  const Inst load = body_[query.at];
  if (body_.function.terminator(from).op != Op::Jump || progress_[from.index] != Progress::Visited ||
      from == load.block || load.args[0] != query.place.base) {
    return false;
  }
  for (InstId id = load.previous; id; id = body_[id].previous) {
    if (may_leave(body_, body_[id])) return false;
  }
  sources_.push_back({from, body_.insert(load, from, body_.function[from].last)});
  return true;
}

// Looks a short way back from `last`, through blocks with one way in.
template <class Predicate>
InstId LoadForwarder::find_since_last_write(InstId last, const Predicate& is_wanted) const {
  InstId id = last;
  for (u32 step = 0; step < kMaxStepsToChoice && id; ++step) {
    const Inst& inst = body_[id];
    if (is_wanted(id)) return id;
    if (has_trait(inst.op, kWrites) && !is_slot_marker(inst.op)) break;
    const BlockId from = cfg_.only_predecessor(inst.block);
    id = inst.previous || !from ? inst.previous : body_.function[from].last;
  }
  return {};
}

bool LoadForwarder::chooses_slot(Value address, u32 depth) {
  const Inst phi = body_.definition(address);
  if (phi.op != Op::Phi) return depth > 0 && place_at(body_, address, 0, 0).base.is_slot();
  return depth < 3 && phi.list_size() <= kMaxChoices && std::ranges::any_of(body_.function.list(phi), [&](Value input) {
           return chooses_slot(body_.resolve(input), depth + 1);
         });
}

// Whether `load` cannot fault if it reads `address` at the end of the block.
bool LoadForwarder::can_load_early(const Inst& load, Value address, BlockId block) {
  const auto is_readable = [&](Value pointer) {
    return is_always_readable(body_, place_at(body_, pointer, load.imm, bytes_accessed(load.type)));
  };
  if (is_readable(address)) return true;
  if (const Inst phi = body_.definition(address); phi.op == Op::Phi && phi.list_size() <= kMaxChoices) {
    if (std::ranges::all_of(body_.function.list(phi), is_readable)) return true;
  }
  const Place place = place_at(body_, address, load.imm, bytes_accessed(load.type));
  const auto reads_it = [&](InstId id) { return body_[id].op == Op::Load && place_of(body_, body_[id]).covers(place); };
  return static_cast<bool>(find_since_last_write(body_.function[block].last, reads_it));
}

// std::max and its like choose between addresses. Choosing between values instead lets the slots be promoted.
Value LoadForwarder::load_each_choice(InstId id) {
  Inst load = body_[id];
  const Value address = load.args[0];
  if (!chooses_slot(address, 0) || !find_since_last_write(id, [&](InstId at) { return Value(at) == address; }))
    return {};
  const Inst phi = body_.definition(address);
  const SmallVector<BlockId> sources(body_.function.phi_blocks(phi));
  SmallVector<Value> inputs(body_.function.list(phi));
  for (u32 index = 0; index < sources.size(); ++index) {
    const BlockId from = sources[index];
    inputs[index] = body_.resolve(inputs[index]);
    if (progress_[from.index] != Progress::Visited || cfg_.position(from) >= cfg_.position(phi.block) ||
        body_.function.terminator(from).op == Op::Invoke || !can_load_early(load, inputs[index], from))
      return {};
  }
  for (u32 index = 0; index < sources.size(); ++index) {
    load.args[0] = inputs[index];
    load.detail = 0;
    inputs[index] = body_.insert(load, sources[index], body_.function[sources[index]].last);
  }
  return body_.insert_phi(phi.block, load.type, sources, inputs);
}

Value LoadForwarder::find(InstId load) {
  if (const Value chosen = load_each_choice(load)) return chosen;
  const Query query{load, place_of(body_, body_[load]), body_[load].type};
  if (const Value constant = constant_at(query.place, query.type)) return constant;
  budget_ = kBudget;
  InstId found;
  const Outcome outcome = scan(query, body_[load].previous, true, found);
  if (outcome != Outcome::Untouched) return outcome == Outcome::Found ? value_from(query, found) : Value();

  const BlockId home = body_[load].block;
  const std::span<const BlockId> predecessors = cfg_.predecessors(home);
  if (predecessors.size() > kMaxPredecessors) return {};
  sources_.clear();
  BlockId missing;
  for (const BlockId from : predecessors) {
    if (!is_live_edge(body_.function, progress_, from, home)) continue;
    if (!search(query, from) && std::exchange(missing, from)) return {};
  }
  if (sources_.empty()) return {};
  const auto needs_code = [&](const Source& source) {
    const Inst& inst = body_[source.inst];
    if (inst.op == Op::Load || inst.op == Op::MemSet) return false;
    const Value value = body_.resolve(inst.args[1]);
    return inst.op != Op::Store || (!value.is_constant() && body_.type_of(value) != query.type);
  };
  const auto dominates_load = [&](const Source& source) {
    return source.inst == sources_[0].inst && source.block != home && dominators_.dominates(source.block, home);
  };
  if (std::ranges::any_of(sources_, needs_code) && (missing || !std::ranges::all_of(sources_, dominates_load)))
    return {};
  if (missing && !reload_in(query, missing)) return {};
  return merge_sources(query);
}

bool LoadForwarder::is_redundant(InstId store) {
  const Inst inst = body_[store];
  const Inst load = body_.definition(inst.args[1]);
  if (load.op != Op::Load || load.has(kVolatile) || load.block != inst.block) return false;
  if (load.args[0] != inst.args[0] || load.imm != inst.imm || load.alias_class() != inst.alias_class()) return false;
  Query query{store, place_of(body_, inst), load.type};
  // Memory may have been reused for another type since the load, and the store then brings the old value back.
  query.place.alias = 0;
  budget_ = kBudget;
  InstId found;
  return scan(query, inst.previous, true, found) == Outcome::Found && Value(found) == inst.args[1];
}

}  // namespace quern::opt
