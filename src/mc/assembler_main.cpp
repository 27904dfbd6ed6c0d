// The command line of `quern as`, which is the part of GNU as's that compilers and build systems use.
#include <cstdio>

#include "base/file_ledger.h"
#include "base/format.h"
#include "base/mapped_file.h"
#include "base/output_file.h"
#include "base/response_file.h"
#include "mc/assemble.h"
#include "object/elf_writer.h"
#include "target/target.h"

namespace quern::mc {
namespace {

constexpr std::string_view kUsage = R"(Usage: quern as [OPTION]... [FILE]...
Assembles text in GNU syntax into one ELF object. With no FILE, or with -, reads standard input.

  -o FILE                 Write the object to FILE (default a.out)
  --target=TRIPLE         x86_64-linux-gnu or aarch64-linux-gnu (default: this machine, or as in the tool's name)
  -I FOLDER               Also look in FOLDER for .include and .incbin
  --defsym NAME=VALUE     Define a symbol
  -msyntax=att|intel      The syntax at the start (default att)
  -g, --gdwarf-N          Record the line of each instruction, if the text has no .file numbers
  --debug-prefix-map A=B  Record paths that start with A as starting with B
  --compress-debug-sections[=zlib|zstd|none]
                          Compress the debug sections (by default with zlib)
  -L, --keep-locals       Keep .L symbols
  --noexecstack           Mark the object as needing no executable stack
  --execstack             Mark it as needing one
  -W, --no-warn           Show no warnings
  --fatal-warnings        Treat warnings as errors
  @FILE                   Read more arguments from FILE
  -v, --version, --help
)";
constexpr std::string_view kVersion = "Quern assembler (compatible with GNU assembler) 2.40\n";

// They ask for what is done anyway, or only tune the output.
constexpr std::string_view kIgnored[] = {
    "-EL",    "-mverbose-error",      "-mno-verbose-error",      "-Qy", "-Qn", "-k", "-s", "-f",
    "--warn", "--traditional-format", "-mrelax-relocations=yes", "-O0"};
constexpr std::string_view kIgnoredStems[] = {
    "-march=", "-mcpu=", "-mtune=", "-mx86-used-note=", "-mmnemonic=att", "--hash-size="};

struct UsageError {
  std::string text;
};

void print(std::FILE* stream, std::string_view text) { std::fwrite(text.data(), 1, text.size(), stream); }

class CommandLine {
 public:
  explicit CommandLine(std::span<const std::string_view> arguments, AssemblerOptions first = {})
      : options(std::move(first)), rest_(arguments) {
    while (!rest_.empty()) read(take());
  }

  AssemblerOptions options;
  std::vector<std::string> inputs;
  std::string output = "a.out";
  std::string_view answer;  // to print instead of assembling

 private:
  std::string_view take() {
    const std::string_view first = rest_.front();
    rest_ = rest_.subspan(1);
    return first;
  }

  // `-Ivalue`, `-I value`, `--name=value` or `--name value`.
  std::optional<std::string_view> value_of(std::string_view argument, std::string_view name) {
    if (!argument.starts_with(name)) return std::nullopt;
    argument.remove_prefix(name.size());
    if (argument.empty() && rest_.empty()) throw UsageError{format("option '{}' needs a value", name)};
    if (argument.empty()) return take();
    if (name.size() == 2) return argument;
    return argument.starts_with('=') ? std::optional(argument.substr(1)) : std::nullopt;
  }

  void read(std::string_view argument) {
    if (argument == "-" || argument == "--" || !argument.starts_with('-')) {
      inputs.emplace_back(argument == "--" ? "-" : argument);
    } else if (const auto path = value_of(argument, "-o")) {
      output = *path;
    } else if (const auto folder = value_of(argument, "-I")) {
      options.include_folders.emplace_back(*folder);
    } else if (const auto definition = value_of(argument, "--defsym")) {
      if (definition->find('=') == std::string_view::npos) throw UsageError{"--defsym needs NAME=VALUE"};
      options.definitions.emplace_back(*definition);
    } else if (const auto map = value_of(argument, "--debug-prefix-map")) {
      if (map->find('=') == std::string_view::npos) throw UsageError{"--debug-prefix-map needs OLD=NEW"};
      options.prefix_maps.emplace_back(*map);
    } else if (const auto triple = value_of(argument, "--target")) {
      const quern::Target* target = find_target(*triple);
      if (!target)
        throw UsageError{format("unknown target '{}'; the targets are {} and {}", *triple, kTargetX86_64.triple,
                                kTargetAArch64.triple)};
      options.arch = target->arch;
    } else if (!read_flag(argument)) {
      throw UsageError{format("unknown option '{}'", argument)};
    }
  }

  bool read_flag(std::string_view flag) {
    if (flag == "-mnaked-reg" && options.syntax == Syntax::Intel) return true;  // which has no use for % anyway
    if (flag == "-msyntax=att" || flag == "-msyntax=intel") {
      options.syntax = flag == "-msyntax=att" ? Syntax::Att : Syntax::Intel;
    } else if (flag == "-g" || flag == "--gen-debug" || flag.starts_with("--gdwarf") || flag.starts_with("-gdwarf")) {
      options.generate_line_info = true;
    } else if (flag == "-L" || flag == "--keep-locals") {
      options.keep_temporary_symbols = true;
    } else if (flag == "--execstack" || flag == "--noexecstack") {
      options.executable_stack = flag == "--execstack";
    } else if (flag == "-W" || flag == "--no-warn") {
      options.suppress_warnings = true;
    } else if (flag == "--compress-debug-sections" || flag == "--nocompress-debug-sections") {
      options.compression = flag.starts_with("--no") ? object::Compression::None : object::Compression::Zlib;
    } else if (flag.starts_with("--compress-debug-sections=")) {
      const auto method = object::find_compression(flag.substr(flag.find('=') + 1));
      if (!method) throw UsageError{format("'{}' is not supported: the methods are none, zlib and zstd", flag)};
      options.compression = *method;
    } else if (flag == "--fatal-warnings") {
      options.fatal_warnings = true;
    } else if (flag == "--help" || flag == "--version") {
      answer = flag == "--help" ? kUsage : kVersion;
    } else if (flag == "-v" || flag == "-V") {
      print(stderr, kVersion);
    } else if (flag == "--64" || flag == "-mabi=lp64") {
      // Each is what gcc passes for one processor, so `gcc -B` gets the right one.
      options.arch = flag == "--64" ? Arch::X86_64 : Arch::AArch64;
    } else if (flag == "--32" || flag == "--x32" || flag == "-EB" || flag == "-mabi=ilp32") {
      throw UsageError{format("'{}' is not supported: the targets are 64-bit and little-endian", flag)};
    } else {
      return std::find(std::begin(kIgnored), std::end(kIgnored), flag) != std::end(kIgnored) ||
             std::any_of(std::begin(kIgnoredStems), std::end(kIgnoredStems),
                         [=](std::string_view stem) { return flag.starts_with(stem); });
    }
    return true;
  }

  std::span<const std::string_view> rest_;
};

bool assemble(const CommandLine& command) {
  std::vector<MappedFile> files(command.inputs.size());
  std::vector<AssemblySource> sources;
  for (std::size_t i = 0; i < files.size(); ++i) {
    const std::string& path = command.inputs[i];
    const int error = path == "-" ? files[i].open_descriptor(0) : files[i].open(path.c_str());
    if (error != 0) throw UsageError{format("cannot read '{}': {}", path, describe_errno(error))};
    sources.push_back({path == "-" ? "<stdin>" : std::string_view(path), files[i].text()});
  }

  object::Object object;
  std::string report;
  const bool succeeded = assemble_files(sources, command.options, object, report);
  print(stderr, report);
  if (!succeeded) return false;
  OutputFile file;
  int error = file.open(command.output);
  if (error == 0) {
    const object::ElfImage image(object, command.options.compression);
    for (const std::span<const u8> piece : image.pieces()) file.write(piece);
    error = file.commit();
  }
  if (error != 0) throw UsageError{format("cannot write '{}': {}", command.output, describe_errno(error))};
  return true;
}

void print_error(const UsageError& error) { print(stderr, format("quern as: error: {}\n", error.text)); }

bool run(const CommandLine& command) {
  for (const std::string& path : command.inputs) protect_input(path);
  const char* const output = command.output.c_str();
  const std::optional<FileIdentity> old = is_regular_file(output) ? identify_file(output) : std::nullopt;
  if (old && find_file_use(*old) == FileUse::Input) {
    throw UsageError{format("'{}' is both an input and the output", command.output)};
  }
  // The slip `as -o main.s main.o` would otherwise cost the user a source file.
  if (old && (command.output.ends_with(".s") || command.output.ends_with(".S"))) {
    throw UsageError{format("the output '{}' would replace a source file", command.output)};
  }
  try {
    if (assemble(command)) return true;
  } catch (const UsageError& error) {
    print_error(error);
  }
  remove_stale_output(output);
  return false;
}

}  // namespace

std::string read_assembler_options(std::span<const std::string_view> words, AssemblerOptions& options) {
  try {
    const CommandLine command(words, options);
    if (!command.inputs.empty()) return format("'{}' is not an option", command.inputs[0]);
    options = command.options;
    return {};
  } catch (const UsageError& error) {
    return error.text;
  }
}

int assembler_main(std::span<const std::string_view> arguments) {
  try {
    Arena arena;
    const ExpandedArguments expanded = expand_response_files(arguments, arena);
    if (!expanded.error.empty()) throw UsageError{expanded.error};
    CommandLine command(expanded.arguments);
    if (command.inputs.empty()) command.inputs.emplace_back("-");
    print(stdout, command.answer);
    return !command.answer.empty() || run(command) ? 0 : 1;
  } catch (const UsageError& error) {
    print_error(error);
    return 1;
  }
}

}  // namespace quern::mc
