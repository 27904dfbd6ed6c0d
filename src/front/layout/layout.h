// Where the members and bases of a class go: the processor's ABI for C, and the Itanium C++ ABI, 2.4, as gcc has them.
#pragma once

#include "ast/decl.h"
#include "base/arena.h"
#include "target/target.h"

namespace quern {

// No object is larger, so that offsets in bits fit in 64.
inline constexpr u64 kMaxRecordSize = u64{1} << 60;

// Fills in everything marked "set by layout" and completes the record's type. It reads `fields`, `bases`,
// `virtual_functions`, `is_pod_for_layout`, `max_field_alignment`, and the alignment and attributes Packed and
// NoUniqueAddress of the record and its fields. Their types are complete, apart from a flexible array.
// Returns false if the record would exceed kMaxRecordSize; it is completed all the same.
bool lay_out(Record& record, Arena& arena, bool is_cxx, const Target& target);

// What `alignof` gives for a member of a complete record: its alignment after packing.
u32 field_alignment(const Field& field);

}  // namespace quern
