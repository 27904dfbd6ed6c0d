#include "front/sema/suggestions.h"

#include <numeric>

#include "diag/front_diags.h"
#include "diag/warn_diags.h"

namespace quern {

namespace {

constexpr u32 kLongestCompared = 100;

// Insertions, deletions, replacements and swaps of neighbours.
u32 edit_distance(std::string_view a, std::string_view b) {
  u32 rows[3][kLongestCompared + 1];
  u32 *before = rows[0], *previous = rows[1], *row = rows[2];
  std::iota(row, row + b.size() + 1, 0);
  for (u32 i = 1; i <= a.size(); ++i) {
    std::swap(before, previous);
    std::swap(previous, row);
    row[0] = i;
    for (u32 j = 1; j <= b.size(); ++j) {
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (a[i - 1] != b[j - 1])});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) row[j] = std::min(row[j], before[j - 2] + 1);
    }
  }
  return row[b.size()];
}

class ClosestName {
 public:
  explicit ClosestName(const Name* unknown) : unknown_(unknown), distance_(unknown->length / 3 + 1) {}

  void consider(const Name* name) {
    const u32 length_gap = std::max(name->length, unknown_->length) - std::min(name->length, unknown_->length);
    const bool is_reserved = name->text().starts_with('_') && !unknown_->text().starts_with('_');
    if (name == unknown_ || is_reserved || length_gap >= distance_ || name->length > kLongestCompared) return;
    const u32 distance = edit_distance(unknown_->text(), name->text());
    if (distance >= distance_) return;
    distance_ = distance;
    best_ = name;
  }
  void consider(const MemberTable& table) {
    for (const MemberTable::Slot& slot : table.all_slots()) {
      if (slot.name) consider(slot.name);
    }
  }
  void consider(const Context& context) {
    if (context.is<Function>()) return;
    consider(members_of(context));
  }
  void report(Sema& s, SourceLoc loc) const {
    if (best_) s.report(loc, Diag::NoteDidYouMean, best_);
  }

 private:
  const Name* unknown_;
  const Name* best_ = nullptr;
  u32 distance_;
};

struct StandardHeader {
  std::string_view name;
  std::string_view declares;
  bool is_cxx;
};

constexpr StandardHeader kStandardHeaders[] = {
#define C_HEADER(name, names) {name, names, false},
#define CXX_HEADER(name, names) {name, names, true},
#include "front/sema/standard_headers.def"
};

// Returns whether the name is a standard one.
bool suggest_include(Sema& s, const Name* unknown, bool is_in_std, SourceLoc loc) {
  const std::string word = ' ' + std::string(unknown->text()) + ' ';
  for (const StandardHeader& header : kStandardHeaders) {
    if ((header.is_cxx && !is_in_std) || header.declares.find(word) == std::string_view::npos) continue;
    const std::string name(header.name);
    const std::string file = header.is_cxx ? name : s.cxx ? 'c' + name : name + ".h";
    s.report(loc, Diag::NoteMissingInclude, (is_in_std ? "std::" : "") + std::string(unknown->text()), file, file);
    return true;
  }
  return false;
}

// Each search reads every name, so in a large file only the first few messages get one.
bool can_afford_search(Sema& s) {
  constexpr u64 kMostNamesSearched = 2'000'000;
  if (s.names_searched > kMostNamesSearched) return false;
  // The preprocessor may be adding names on another thread, and size() takes no lock.
  s.names_searched += s.names.all().size();
  return true;
}

}  // namespace

void suggest_name(Sema& s, const Name* unknown, SourceLoc loc) {
  // In C++, `using namespace std` is likely.
  if (suggest_include(s, unknown, false, loc) || (s.cxx && suggest_include(s, unknown, true, loc))) return;
  if (!can_afford_search(s)) return;
  ClosestName closest(unknown);
  for (const Name* name : s.names.all()) {
    const Binding* binding = name->local ? name->local : name->global;
    if (name->keyword != TokenKind::Identifier || (binding && !binding->decl->is_invalid)) closest.consider(name);
  }
  for (const Context* context = s.context(); context; context = context->parent) closest.consider(*context);
  closest.report(s, loc);
}

void suggest_member(Sema& s, const Context& context, const Name* unknown, SourceLoc loc) {
  const bool is_std = context.parent == s.global && context.name && context.name->text() == "std";
  if (is_std && suggest_include(s, unknown, true, loc)) return;
  if (!can_afford_search(s)) return;
  ClosestName closest(unknown);
  closest.consider(context);
  closest.report(s, loc);
}

}  // namespace quern
