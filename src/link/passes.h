// The passes of a link, in the order that link.cpp runs them. Each reads only what earlier ones made.
#pragma once

#include "link/linker.h"

namespace quern::link {

void create_standard_sections(Linker& linker);

// Opens the inputs, decides which definition each symbol has, takes the archive members that are needed, and reads
// the sections of the objects that are linked.
void read_inputs(Linker& linker);
void open_indirect_libraries(Linker& linker);
void assign_output_sections(Linker& linker);

// Gives the remaining symbols their definitions, and decides which are exported and which imported.
void allocate_commons(Linker& linker);
void provide_symbols(Linker& linker);
void apply_assignments(Linker& linker);
void decide_exports(Linker& linker);

// Drops what is unused or repeated.
void collect_garbage(Linker& linker);
void merge_pieces(Linker& linker);
void fold_identical_code(Linker& linker);
void select_frames(Linker& linker);

// Finds what the relocations need, and makes the tables that provide it.
void scan_relocations(Linker& linker);
void create_notes(Linker& linker);
void allocate_slots(Linker& linker);
void place_members(Linker& linker);
void add_thunks(Linker& linker);
void place_pieces(Linker& linker);
void create_frame_index(Linker& linker);
void create_dynamic_relocations(Linker& linker);
void create_dynamic_tables(Linker& linker);
void create_kept_relocations(Linker& linker);

// Gives everything its address and its place in the file.
void order_sections(Linker& linker);
void create_symbol_table(Linker& linker);
void lay_out_memory(Linker& linker);
void place_provided_symbols(Linker& linker);
void finalize_symbols(Linker& linker);
void compress_debug_sections(Linker& linker);
void lay_out_file(Linker& linker);

void write_output(Linker& linker);
// The map, the dependency file and the answers to --why and --trace-symbol.
void write_reports(Linker& linker);

}  // namespace quern::link
