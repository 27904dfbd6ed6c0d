// The fuzz targets, of which QUERN_FUZZ_TARGET chooses one. tools/fuzz runs them. An input's last byte picks one of the
// target's commands, and the rest is the file that the command reads. Nothing that is made from it is ever run.
#define XXH_INLINE_ALL
#include <xxhash.h>
#include <zstd.h>

#include <cstdlib>

#include "base/format.h"
#include "fuzz/commands.h"
#include "fuzz/sandbox.h"
#include "ir/bytecode/bytecode.h"

namespace quern::fuzz {
namespace {

template <std::size_t kCount>
std::string_view pick(const std::string_view (&choices)[kCount], u32 choice) {
  return choices[choice % kCount];
}

void compile(const char* file, std::string_view text, std::string_view options) {
  put_file(file, text);
  run_command(format("cc -isystem {}/runtime/include -fconstexpr-ops-limit=100000 -ftemplate-work-limit=1000000 {} {}",
                     QUERN_SOURCE_DIR, options, file));
}

void fuzz_preprocessor(std::string_view text, u8 choice) {
  static constexpr std::string_view kOptions[] = {"-E",
                                                  "-E -xc++ -std=c++20",
                                                  "-E -std=c89 -pedantic -Wall -Wextra -Wundef -Wunused-macros",
                                                  "-E -std=gnu2x -C -dD",
                                                  "-E -P -C -xc++ -std=c++11 -trigraphs",
                                                  "-E -xassembler-with-cpp",
                                                  "-E -dM -std=c2x",
                                                  "-M -MG -MP"};
  put_file("other.h", "#pragma once\n#define OTHER(x) x\nother\n");
  compile("input.c", text, format("-nostdinc -I. {}", pick(kOptions, choice)));
}

void fuzz_c(std::string_view text, u8 choice) {
  static constexpr std::string_view kOptions[] = {"-c", "-c -std=gnu2x -g -Wall -Wextra", "-c -std=gnu2x -O2",
                                                  "-fsyntax-only -std=c89 -pedantic -Wall"};
  compile("input.c", text, pick(kOptions, choice));
}

void fuzz_cxx(std::string_view text, u8 choice) {
  static constexpr std::string_view kOptions[] = {"-c -std=gnu++20", "-c -std=gnu++20 -g -Wall -Wextra",
                                                  "-c -std=gnu++17", "-fsyntax-only -std=c++11 -pedantic"};
  compile("input.cpp", text, pick(kOptions, choice));
}

// Even choices are for x86-64, and odd ones for AArch64.
void fuzz_assembler(std::string_view text, u8 choice) {
  static constexpr std::string_view kOptions[] = {"-c", "-c --target=aarch64-linux-gnu", "-c -g",
                                                  "-c -g --target=aarch64-linux-gnu"};
  put_file("other.inc", ".byte 1, 2\n");
  compile("input.s", text, pick(kOptions, choice));
}

// tools/fuzz has put into the folder what the commands name besides the input.
void fuzz_objects(std::string_view bytes, u8 choice) {
  constexpr std::size_t kMachineOffset = 18;
  constexpr char kAArch64 = '\xb7';
  static constexpr std::string_view kCommands[] = {
      "ld --unresolved-symbols=ignore-all --eh-frame-hdr --build-id {} input",
      "ld -pie --gc-sections --icf=all -rpath-link . --warn-unresolved-symbols -z pack-relative-relocs {} input",
      "ld -shared --eh-frame-hdr --hash-style=both --whole-archive input {} -M --cref",
      "ld -r --whole-archive input {}",
      "ld -static -q --fix-cortex-a53-843419 --noinhibit-exec --compress-debug-sections=zlib {} input",
      "ld --why=main {} input input",
      "ld -shared -z muldefs --version-script=versions.map --gc-sections input {} --start-lib input --end-lib",
      "nm -a -C -S -s input",
      "nm -D -n input",
      "dump -a -C input",
      "dump -d input",
      "dump -d --intel --hex=.text input",
      "ar tv input",
      "ar rs input {}"};
  put_file("input", bytes);
  const bool is_aarch64 = bytes.size() > kMachineOffset && bytes[kMachineOffset] == kAArch64;
  std::string command(pick(kCommands, choice));
  if (const std::size_t place = command.find("{}"); place != command.npos)
    command.replace(place, 2, is_aarch64 ? "aarch64.o" : "x86_64.o");
  run_command(command);
}

void fuzz_scripts(std::string_view text, u8 choice) {
  static constexpr std::string_view kCommands[] = {"ld -L. x86_64.o input",
                                                   "ld -shared -L. x86_64.o -T input",
                                                   "ld -shared x86_64.o --version-script=input",
                                                   "ld -pie x86_64.o libpeer.so --dynamic-list=input",
                                                   "ld -shared x86_64.o --retain-symbols-file=input",
                                                   "ld -L. @input --threads=1 -o a.out",
                                                   "nm @input",
                                                   "cc @input"};
  put_file("input", text);
  const std::string_view command = pick(kCommands, choice);
  command.starts_with("cc ") ? plan_command(command) : run_command(command);
}

// No mutation would get past the checksum or the compression. So the input is what the one covers, or what the other
// holds.
std::string with_checksum(std::string_view frame) {
  const u64 checksum = XXH64(frame.data(), frame.size(), 0);
  return std::string("\x89QBC\r\n\x1a\n").append(reinterpret_cast<const char*>(&checksum), sizeof checksum) += frame;
}

std::string file_of_module(std::string_view module, std::string_view target) {
  std::string packed(ZSTD_compressBound(module.size()), '\0');
  packed.resize(ZSTD_compress(packed.data(), packed.size(), module.data(), module.size(), ZSTD_minCLevel()));
  return ir::write_bytecode({.target = std::string(target), .modules = {{"input.c", {"unwind_tables"}, packed}}});
}

// The last two choices are a whole file, and the text form of the IR.
void fuzz_bytecode(std::string_view bytes, u8 choice) {
  static constexpr std::string_view kOptions[] = {
      "-c", "-c -O2", "--emit-ir", "-S", "-c --target=aarch64-linux-gnu", "-c -O2 --target=aarch64-linux-gnu"};
  const u32 kind = choice % (std::size(kOptions) + 2);
  if (kind == std::size(kOptions)) return compile("input.qbc", with_checksum(bytes), "-c");
  if (kind > std::size(kOptions)) return compile("input.ir", bytes, "-c");
  const std::string_view target = kOptions[kind].ends_with("gnu") ? "aarch64-linux-gnu" : "x86_64-linux-gnu";
  compile("input.qbc", file_of_module(bytes, target), kOptions[kind]);
}

struct Target {
  std::string_view name;
  void (*run)(std::string_view contents, u8 choice);
};

constexpr Target kTargets[] = {{"preprocessor", fuzz_preprocessor},
                               {"c", fuzz_c},
                               {"c++", fuzz_cxx},
                               {"assembler", fuzz_assembler},
                               {"objects", fuzz_objects},
                               {"scripts", fuzz_scripts},
                               {"bytecode", fuzz_bytecode}};

const Target* chosen;

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  const char* name = std::getenv("QUERN_FUZZ_TARGET");
  const char* folder = std::getenv("QUERN_FUZZ_SCRATCH");
  QUERN_CHECK(name && folder);
  chosen = std::ranges::find(kTargets, name, &Target::name);
  QUERN_CHECK(chosen != std::end(kTargets));
  prepare_sandbox(folder);
  show_commands(std::getenv("QUERN_FUZZ_SHOW") != nullptr);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const Confinement confinement;
  if (size != 0) chosen->run({data, size - 1}, data[size - 1]);
  return 0;
}

}  // namespace quern::fuzz
