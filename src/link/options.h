// The linker's command line, parsed.
#pragma once

#include "base/path.h"
#include "object/compression.h"

namespace quern::link {

class Linker;

using object::Compression;

enum class OutputKind : u8 { Executable, PositionIndependent, Shared, Relocatable };
enum class Symbolic : u8 { None, All, NonWeak, Functions, NonWeakFunctions };
enum class Strip : u8 { None, Debug, All };
enum class DiscardLocals : u8 { None, Temporary, All };
enum class Severity : u8 { Ignore, Warning, Error };
enum class BuildId : u8 { None, Hash, Random, Given };
enum class Folding : u8 { None, Safe, All };
enum class Padding : u8 { None, AroundCode, AroundAll };  // between segments in the file
enum class Choice : u8 { Default, No, Yes };

// The options that affect only the inputs after them.
struct InputState {
  bool as_needed = false;
  bool whole_archive = false;
  bool static_only = false;
  bool lazy = false;  // between --start-lib and --end-lib
};

struct InputArgument {
  enum class Kind : u8 { File, Library, Script, StartGroup, EndGroup };

  Kind kind;
  std::string_view name;
  InputState state;
};

// `name = target + addend`, or just the addend when there is no target.
struct Assignment {
  std::string_view name;
  std::string_view target;
  u64 addend = 0;
  bool only_if_needed = false;
};

struct SectionStart {
  std::string_view name;
  u64 address;
};

struct Options {
  using Names = std::vector<std::string_view>;

  // Inputs
  std::vector<InputArgument> inputs;
  Names library_folders;
  std::string_view sysroot;
  bool search_system_folders = true;

  // The kind of output
  std::string_view output = "a.out";
  OutputKind kind = OutputKind::Executable;
  std::string_view entry;
  std::string_view interpreter;
  bool no_interpreter = false;
  bool emit_relocations = false;

  // Symbols
  Names undefined;
  Names required;
  Names wrapped;
  std::vector<Assignment> assignments;
  bool allow_multiple_definitions = false;
  bool no_undefined = false;
  Choice allow_library_undefined = Choice::Default;
  bool ignore_object_undefined = false;
  Severity unresolved = Severity::Error;
  Choice dynamic_undefined_weak = Choice::Default;
  u8 start_stop_visibility = 3;  // STV_PROTECTED

  // Exports
  bool export_dynamic = false;
  Symbolic symbolic = Symbolic::None;
  Names version_scripts;
  Names dynamic_lists;
  Names exported_lists;
  Names exported_patterns;
  Names excluded_libraries;
  bool dynamic_list_data = false;
  bool default_version = false;
  bool no_undefined_version = false;

  // The dynamic section
  std::string_view soname;
  Names run_paths;
  Names link_paths;
  Names filters;
  Names auxiliaries;
  Names audits;
  Names dependency_audits;
  std::string_view init = "_init";
  std::string_view fini = "_fini";
  u32 dynamic_flags = 0;
  u32 dynamic_flags_1 = 0;
  bool new_tags = true;
  bool bind_now = false;
  bool gnu_hash = true;
  bool sysv_hash = false;
  bool pack_relative = false;
  bool copy_relocations = true;
  Severity text_relocations = Severity::Warning;

  // Sections and segments
  bool gc_sections = false;
  bool start_stop_gc = false;
  Folding folding = Folding::None;
  bool relax = true;
  bool eh_frame_header = false;
  bool relro = true;
  std::optional<Padding> padding;  // this and the page size come from the processor if they are not given
  bool page_aligned = true;
  bool writable_code = false;
  Choice executable_stack = Choice::Default;
  bool warn_executable_stack = true;
  u64 stack_size = 0;
  u64 page_size = 0;
  std::optional<u64> image_base;
  std::vector<SectionStart> section_starts;
  bool fix_cortex_a53_843419 = false;
  bool force_landing_pads = false;
  bool force_branch_tracking = false;
  bool force_shadow_stack = false;
  bool branch_tracking_plt = false;
  Severity report_missing_protection = Severity::Ignore;
  u32 isa_level = 0;

  // Notes, symbol tables and debug information
  BuildId build_id = BuildId::None;
  std::string build_id_bytes;  // as long as the id will be
  std::string_view package_metadata;
  Strip strip = Strip::None;
  DiscardLocals discard_locals = DiscardLocals::Temporary;
  std::string_view retained_symbols_file;
  Compression compress_debug = Compression::None;

  // Reports
  std::string_view map_file;
  std::string_view dependency_file;
  Names why;
  Names traced_symbols;
  bool cross_references = false;
  bool trace_files = false;
  bool print_gc_sections = false;
  bool print_statistics = false;
  bool demangle = true;
  bool warn_common = false;
  bool fatal_warnings = false;
  bool no_warnings = false;
  bool keep_going = false;
  u32 error_limit = 20;
  u32 threads = 0;

  bool is_shared() const { return kind == OutputKind::Shared; }
  bool is_relocatable() const { return kind == OutputKind::Relocatable; }
  bool is_position_independent() const { return kind == OutputKind::PositionIndependent || is_shared(); }
  bool keeps_relocations() const { return emit_relocations || is_relocatable(); }
  std::string_view module_name() const { return soname.empty() ? file_name_of(output) : soname; }
};

// Fills in `linker.options`. Returns false when the command only asked a question, which has been answered.
bool parse_options(Linker& linker, std::span<const std::string_view> arguments);

// Decimal, octal or hexadecimal, as in C.
std::optional<u64> parse_number(std::string_view text);

inline constexpr std::string_view kLinkerName = "Quern " QUERN_VERSION;

}  // namespace quern::link
