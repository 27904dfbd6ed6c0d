// Relaxation within a section is fragment.cpp's; this repeats it until the sizes that cross sections agree.
#include "mc/layout.h"

namespace quern::mc {
namespace {

void shift(Position& position, Position by) {
  position.offset += by.offset;
  position.fragment += by.fragment;
}

void move_to_end(Section& from, Section& to) {
  const Position by = to.here();
  to.out.alignment = std::max(to.out.alignment, from.out.alignment);
  to.out.bytes.append(from.out.bytes);
  for (Fragment fragment : from.fragments.all()) {
    fragment.offset += by.offset;
    to.fragments.add(fragment);
  }
  for (const Fixup& fixup : from.fixups) shift(to.fixups.push_back(fixup).position, by);
  for (const LineEntry& line : from.lines) shift(to.lines.push_back(line).position, by);
  for (Frame frame : from.frames) {
    shift(frame.start, by);
    shift(frame.end, by);
    frame.first_step += to.cfi.step_count();
    frame.last_step += to.cfi.step_count();
    to.frames.push_back(frame);
  }
  to.cfi.take(from.cfi, by);
  from = {.parent = from.parent};
}

}  // namespace

void Layout::run() {
  for (const auto& section : assembly_.sections_) {
    if (section->frames.empty() || !section->frames.back().is_open) continue;
    assembly_.report(section->frames.back().location, ".cfi_startproc has no .cfi_endproc", false);
  }
  join_subsections();
  resolve_section_names();
  ++assembly_.epoch_;
  for (u32 i = 0; i < assembly_.sections_.size(); ++i) {
    for (Fragment& fragment : assembly_.sections_[i]->fragments.all()) {
      if (fragment.kind == Fragment::Kind::Branch) bind_branch(fragment, SectionId(i));
    }
  }
  settle();
}

void Layout::join_subsections() {
  auto& sections = assembly_.sections_;
  std::vector<std::pair<i32, u32>> order;
  for (u32 i = 0; i < sections.size(); ++i) {
    if (sections[i]->parent) order.emplace_back(sections[i]->subsection, i);
  }
  if (order.empty()) return;
  std::sort(order.begin(), order.end());
  std::vector<Position> shifts(sections.size());
  for (const auto& [number, index] : order) {
    assembly_.switch_to(sections[index]->parent);
    shifts[index] = assembly_.current().here();
    if (assembly_.has_room(sections[index]->out.bytes.size())) move_to_end(*sections[index], assembly_.current());
  }
  for (Symbol& symbol : assembly_.symbols_) {
    if (symbol.state != Symbol::State::Label || !assembly_.section(symbol.section).parent) continue;
    shift(symbol.position, shifts[symbol.section.index]);
    symbol.section = assembly_.section(symbol.section).parent;
  }
}

// The name of a section stands for its start.
void Layout::resolve_section_names() {
  for (Symbol& symbol : assembly_.symbols_) {
    if (symbol.state != Symbol::State::Undefined || symbol.binding != Binding::Local || !symbol.name.starts_with('.'))
      continue;
    const SectionId section(assembly_.section_names_.find(symbol.name));
    if (section) symbol = {.name = symbol.name, .section = section, .state = Symbol::State::Label, .is_internal = true};
  }
}

// A branch stays out of the linker's hands only if its target is in the same section and cannot be replaced.
void Layout::bind_branch(Fragment& fragment, SectionId section) {
  FragmentDetail& detail = assembly_.details_[fragment.detail];
  const Value target = assembly_.evaluate(detail.value);
  fragment.kind = Fragment::Kind::LongBranch;
  if (!target.symbol || target.subtracted) return;
  const Symbol& label = assembly_.symbol(target.symbol);
  const Symbol& named =
      assembly_.symbol(detail.value.symbol).is_internal ? label : assembly_.symbol(detail.value.symbol);
  const bool is_replaceable =
      named.binding == Binding::Weak || named.type == SymbolType::IndirectFunction ||
      (named.binding != Binding::Local && named.visibility == Visibility::Default && target.modifier == Modifier::Plt);
  if (label.state != Symbol::State::Label || label.section != section || is_replaceable) return;
  fragment.kind = Fragment::Kind::Branch;
  fragment.target = label.position;
  fragment.amount = target.constant;
  detail.value = {};
}

// Location views tell apart the rows of a line table that share an address.
void Layout::number_views(const Section& section) {
  u64 previous = ~u64{0};
  i64 view = 0;
  for (const LineEntry& line : section.lines) {
    const u64 address = section.fragments.address(line.position);
    view = address == previous && !line.resets_view ? view + 1 : 0;
    previous = address;
    if (line.view) assembly_.formulas_[assembly_.symbol(line.view).value].left = {view};
  }
}

// Returns whether the fragment's amount changed.
bool Layout::resize(Fragment& fragment, SectionId section) {
  FragmentDetail& detail = assembly_.details_[fragment.detail];
  Value value = assembly_.evaluate(detail.value);
  if (fragment.kind == Fragment::Kind::Origin && value.symbol) {
    value = assembly_.combine(Operator::Subtract, value, {.symbol = assembly_.start_of(section)}).value_or(value);
  }
  const auto fault = [&](const char* text) {
    faults_.push_back({detail.location, text});
    return false;
  };
  if (!value.is_constant()) return fault("the expression must be a constant, or a distance within one section");

  i64 amount = value.constant;
  if (detail.kind != FragmentDetail::Kind::Fill) {
    detail.fill = value.constant;
    // Never shrinking rules out a cycle with an alignment that follows.
    const bool is_fixed = detail.kind == FragmentDetail::Kind::Number;
    if (is_fixed && (amount < INT8_MIN || amount > UINT8_MAX)) fault("the value does not fit in 8 bits");
    amount = std::max<i64>(fragment.amount,
                           is_fixed ? 0 : leb_size(value.constant, detail.kind == FragmentDetail::Kind::Sleb));
  } else if (amount < 0 || static_cast<u64>(amount) > kMaxZeroSectionSize) {
    return fault(amount < 0 ? "the size is negative" : "the size is too large");
  } else if (fragment.kind == Fragment::Kind::Sized) {
    amount *= detail.fill_size;
  } else if (assembly_.is_laid_out_ &&
             static_cast<u64>(amount) < assembly_.section(section).fragments.address(fragment)) {
    fault(".org cannot move backwards");
  }
  return std::exchange(fragment.amount, amount) != amount;
}

void Layout::settle() {
  constexpr u32 kMaxRounds = 64;
  auto& sections = assembly_.sections_;
  std::vector<bool> needs_relaxing(sections.size(), true);
  const auto resize_all = [&] {
    bool changed = false;
    faults_.clear();
    for (u32 i = 0; i < sections.size(); ++i) {
      for (Fragment& fragment : sections[i]->fragments.all()) {
        if (fragment.kind > Fragment::Kind::Origin) continue;
        const bool needs_layout = assembly_.details_[fragment.detail].kind != FragmentDetail::Kind::Fill;
        if ((needs_layout && !assembly_.is_laid_out_) || !resize(fragment, SectionId(i))) continue;
        changed = true;
        needs_relaxing[i] = true;
      }
    }
    return changed;
  };

  // Sizes that need no layout come first, so that no branch grows for a distance that is not real.
  resize_all();
  needs_relaxing.assign(sections.size(), true);
  assembly_.is_laid_out_ = true;
  u32 round = 0;
  do {
    if (++round > kMaxRounds)
      return assembly_.error("the sizes of some directives depend on each other and do not settle");
    for (u32 i = 0; i < sections.size(); ++i) {
      if (!needs_relaxing[i]) continue;
      needs_relaxing[i] = false;
      sections[i]->fragments.relax();
      number_views(*sections[i]);
    }
    ++assembly_.epoch_;
  } while (resize_all() && !assembly_.has_errors());
  for (const Fault& fault : faults_) assembly_.report(fault.location, fault.text, false);

  for (const auto& section : sections) {
    const bool is_zeros = section->out.type == SHT_NOBITS;
    const u64 most = is_zeros ? kMaxZeroSectionSize : limits::kSectionBytes;
    // The sum alone could have wrapped around.
    const auto fits = [&](const Fragment& fragment) { return fragment.growth <= most; };
    if (section->fragments.address(section->here()) <= most && std::ranges::all_of(section->fragments.all(), fits))
      continue;
    assembly_.error("section '{}' is larger than {}", section->out.name, is_zeros ? "128 TiB" : "2 GiB");
  }
}

}  // namespace quern::mc
