// Builds an LSDA, as bytes or as text that assembles to the same bytes.
#include "mc/exception_table.h"

#include "base/format.h"
#include "mc/cfi.h"
#include "mc/function_code.h"
#include "mc/text.h"

namespace quern::mc {

using namespace pointer_encoding;

void ExceptionTable::clear() {
  types_.clear();
  call_sites_.clear();
  actions_.clear();
  action_bytes_.clear();
  specifications_.clear();
}

i32 ExceptionTable::catch_selector(SymbolId type_info) {
  const i32 index = std::find(types_.begin(), types_.end(), type_info) - types_.begin();
  if (index == static_cast<i32>(types_.size())) types_.push_back(type_info);
  return index + 1;
}

i32 ExceptionTable::filter_selector(std::span<const SymbolId> allowed_types) {
  const i32 selector = -1 - static_cast<i32>(specifications_.size());
  for (const SymbolId type : allowed_types) put_uleb(specifications_, catch_selector(type));
  specifications_.push_back(0);
  return selector;
}

// Chains share their tails. Only recent actions are searched, which finds the enclosing handlers in linear time.
u32 ExceptionTable::find_action(i32 selector, u32 next) {
  constexpr u32 kSearched = 64;
  for (u32 i = actions_.size(), searched = 0; i-- > 0 && searched < kSearched; ++searched) {
    if (actions_[i].selector == selector && actions_[i].next == next) return actions_[i].self;
  }
  const u32 self = action_bytes_.size() + 1;
  put_sleb(action_bytes_, selector);
  put_sleb(action_bytes_, next == 0 ? 0 : static_cast<i64>(next - 1) - action_bytes_.size());
  return actions_.push_back({selector, next, self}).self;
}

void ExceptionTable::add_call_site(Label begin, Label end, Label landing_pad, std::span<const i32> selectors) {
  u32 action = 0;
  const bool is_only_cleanup = selectors.size() == 1 && selectors[0] == 0;
  if (landing_pad && !is_only_cleanup) {
    for (std::size_t i = selectors.size(); i-- > 0;) action = find_action(selectors[i], action);
  }
  call_sites_.push_back({begin, end, landing_pad, action});
}

u32 ExceptionTable::write(Bytes& out, std::span<const u32> offsets) const {
  const auto for_each_number = [&](auto use) {
    for (u32 i = 0; i < call_sites_.size(); ++i) {
      const u32* site = &offsets[3 * i];
      for (const u32 number : {site[0], site[1] - site[0], site[2], call_sites_[i].action}) use(number);
    }
  };
  u32 sites_size = 0;
  for_each_number([&](u32 number) { sites_size += leb_size(number, false); });
  const u32 types_size = types_.size() * kTypeEntrySize;

  out.push_back(kOmit);  // landing pads count from the start of the function
  if (types_.empty() && specifications_.empty()) {
    out.push_back(kOmit);
  } else {
    out.push_back(kNearIndirect);
    put_uleb(out, 1 + leb_size(sites_size, false) + sites_size + action_bytes_.size() + types_size);
  }
  out.push_back(kUleb);
  put_uleb(out, sites_size);
  for_each_number([&](u32 number) { put_uleb(out, number); });
  out.append(action_bytes_);
  out.resize(out.size() + types_size);
  const u32 types_end = out.size();
  out.append(specifications_);
  return types_end;
}

void ExceptionTable::print(std::string& out, const TargetSpeller& speller, Label function, Label spare) const {
  const Label header_end(spare.index + 1), sites_begin(spare.index + 2), sites_end(spare.index + 3),
      types_end(spare.index + 4);
  const auto define = [&](Label label) {
    speller.print(out, label);
    out += ":\n";
  };
  const auto distance = [&](Label from, Label to) {
    out += "\t.uleb128 ";
    speller.print(out, to);
    out += '-';
    speller.print(out, from);
    out += '\n';
  };
  const bool has_types = !types_.empty() || !specifications_.empty();

  define(spare);
  append_format(out, "\t.byte\t{:#x}, {:#x}\n", kOmit, has_types ? kNearIndirect : kOmit);
  if (has_types) distance(header_end, types_end);
  define(header_end);
  append_format(out, "\t.byte\t{:#x}\n", kUleb);
  distance(sites_begin, sites_end);
  define(sites_begin);
  for (const CallSite& site : call_sites_) {
    distance(function, site.begin);
    distance(site.begin, site.end);
    distance(function, site.landing_pad ? site.landing_pad : function);
    append_format(out, "\t.uleb128 {}\n", site.action);
  }
  define(sites_end);
  append_data(out, action_bytes_);
  for (u32 i = types_.size(); i-- > 0;)
    append_format(out, "\t.long\t{}\n", types_[i] ? type_slot_name(types_[i]) + "-." : "0");
  define(types_end);
  append_data(out, specifications_);
}

std::string personality_slot_name(std::string_view personality) { return format("DW.ref.{}", personality); }

std::string type_slot_name(SymbolId type_info) { return format(".Ltype_slot{}", type_info.index); }

}  // namespace quern::mc
