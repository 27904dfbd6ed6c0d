#include "explain/templates.h"

#include "ast/template_decl.h"
#include "ast/type_printer.h"

namespace quern::explain {
namespace {

// Empty for what has nothing to do with templates, like an implicit constructor of a plain class.
std::string_view kind_of(const Decl& decl) {
  if (decl.is<Template>() || decl.is_templated) return "deduction";
  if (const auto* tag = decl.try_as<Tag>()) return !tag->instance ? "" : decl.is<Enum>() ? "enumeration" : "class";
  if (const auto* function = decl.try_as<Function>()) return function->instance ? "function" : "";
  if (const auto* variable = decl.try_as<Variable>()) return variable->instance ? "variable" : "";
  return "";
}

}  // namespace

u32 TemplateRecorder::entry_of(const Decl& what) {
  u32& number = numbers_[&what];
  if (number == KeyMap::kAbsent) {
    number = entries_.size();
    entries_.push_back({&what, {}, frames_.empty() ? KeyMap::kAbsent : frames_.back().entry});
  }
  return number;
}

void TemplateRecorder::begin_instantiating(const Decl& what, SourceLoc point) {
  const u32 number = entry_of(what);
  Entry& entry = entries_[number];
  if (!entry.point) entry.point = point;
  // A use by the user says more than an earlier one in a library.
  const SourceManager& sources = places_.sources();
  if (frames_.empty() && point && sources.is_system_header(entry.point) && !sources.is_system_header(point)) {
    entry.point = point;
  }
  frames_.push_back({number, clock_.now()});
}

void TemplateRecorder::end_instantiating() {
  const Frame frame = frames_.pop_back();
  const u64 time = clock_.now() - frame.start;
  entries_[frame.entry].own_time += time - frame.inner_time;
  if (!frames_.empty()) frames_.back().inner_time += time;
}

// The user's line that led to it, or else the line in a library that asked for it.
Place TemplateRecorder::users_place(u32 entry) {
  for (u32 outer = entry; outer != KeyMap::kAbsent; outer = entries_[outer].parent) {
    const SourceLoc point = entries_[outer].point;
    if (point && !places_.sources().is_system_header(point)) return places_.of(point);
  }
  return places_.of(entries_[entry].point);
}

void TemplateRecorder::write(Json& json) {
  FlatVector<u32> order;
  u64 time = 0;
  for (u32 index = entries_.size(); index-- > 0;) {
    Entry& entry = entries_[index];
    entry.time += entry.own_time;
    if (entry.parent != KeyMap::kAbsent) entries_[entry.parent].time += entry.time;
    // One that was only asked for has taken no time.
    if (entry.own_time != 0 && !kind_of(*entry.what).empty()) time += entries_[order.push_back(index)].own_time;
  }
  std::sort(order.begin(), order.end(), [&](u32 a, u32 b) { return entries_[a].time > entries_[b].time; });
  json.number("templateCount", order.size()).number("templateTime", time).open_array("templates");
  order.truncate(std::min(order.size(), kMostListed));
  for (const u32 index : order) {
    const Entry& entry = entries_[index];
    const Decl& what = *entry.what;
    json.open_object().string("name", what.is<Function>() ? declaration_to_string(what, true) : qualified_name(what));
    json.string("kind", kind_of(what)).number("usedAt", users_place(index)).number("place", places_.of(what.loc));
    json.number("ownTime", entry.own_time).number("time", entry.time).close_object();
  }
  json.close_array();
}

}  // namespace quern::explain
