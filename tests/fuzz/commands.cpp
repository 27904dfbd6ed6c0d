#include "fuzz/commands.h"

#include <cstdio>
#include <map>

#include "base/format.h"
#include "base/mapped_file.h"
#include "base/stack.h"
#include "base/thread_pool.h"
#include "driver/command_line.h"
#include "inspect/inspect.h"
#include "link/link.h"
#include "pipeline/bytecode.h"
#include "pipeline/job.h"

namespace quern::fuzz {
namespace {

bool shows_commands = false;

void show(std::string_view text) {
  if (shows_commands) std::fwrite(text.data(), 1, text.size(), stderr);
}

struct Words {
  explicit Words(std::string_view command) {
    for (std::size_t start = 0, end = 0; start < command.size(); start = end + 1) {
      end = std::min(command.find(' ', start), command.size());
      all.push_back(arena.copy_string(command.substr(start, end - start)));
    }
  }

  std::span<const std::string_view> arguments() const { return std::span(all).subspan(1); }

  Arena arena;
  std::vector<std::string_view> all;
};

// What does not depend on the contents of the input is worked out once.
class Compilation {
 public:
  explicit Compilation(std::string_view command) : words_(command) {
    QUERN_CHECK(driver::read_command_line(driver::Personality::C, words_.arguments(), command_));
    // Reaching the real limit takes seconds.
    command_.build.assembler.max_expansion_bytes = 64 << 10;
    Diagnostics diagnostics(command_.build.diagnostics);
    job_ = pipeline::make_plan(command_.build, diagnostics).jobs.front();
    for (pipeline::Step& step : job_.steps) step.output.clear();
  }

  void run() {
    pipeline::Step& step = job_.steps.front();
    if (step.kind != pipeline::FileKind::Bytecode) return run_job();
    MappedFile file;
    QUERN_CHECK(file.open(step.input.c_str()) == 0);
    try {
      for (ir::BytecodeModule& module : ir::read_bytecode(file.text()).modules) {
        const pipeline::StoredModule stored{std::move(module), step.input};
        step.stored = &stored;
        run_job();
      }
    } catch (const ir::BytecodeError& error) {
      show(error.message + '\n');
    }
  }

 private:
  void run_job() {
    const pipeline::JobContext context{.options = command_.build, .toolchain = toolchain_, .threads = threads_};
    show(pipeline::run_job(job_, context).messages);
  }

  Words words_;
  driver::CommandLine command_;
  pipeline::Toolchain toolchain_{command_.build};
  ThreadPool threads_{1};
  pipeline::Job job_;
};

class LinkerMessages final : public link::StandardSink {
  void report(std::string_view text) override { show(text); }
  void print(std::string_view /*text*/) override {}
};

void compile(std::string_view command) {
  static auto& known = *new std::map<std::string, Compilation, std::less<>>;
  auto found = known.find(command);
  if (found == known.end()) found = known.try_emplace(std::string(command), command).first;
  found->second.run();
}

void run_tool(const Words& words) {
  const std::string_view tool = words.all.front();
  if (tool == "ld") {
    LinkerMessages messages;
    static_cast<void>(link::link({.arguments = words.arguments()}, messages));
  } else {
    (tool == "ar" ? inspect::run_ar : tool == "nm" ? inspect::run_nm : inspect::run_dump)(words.arguments());
  }
}

}  // namespace

void show_commands(bool shows) { shows_commands = shows; }

void run_command(std::string_view command) {
  show(format("quern {}\n", command));
  try {
    with_deep_stack([&] { command.starts_with("cc ") ? compile(command) : run_tool(Words(command)); });
  } catch (const std::bad_alloc&) {
    show("out of memory\n");
  }
}

void plan_command(std::string_view command) {
  show(format("quern {} -###\n", command));
  const Words words(command);
  driver::CommandLine line;
  if (!driver::read_command_line(driver::Personality::C, words.arguments(), line)) return;
  if (line.question != driver::Question::None) return;
  Diagnostics diagnostics(line.build.diagnostics);
  try {
    pipeline::make_plan(line.build, diagnostics);
  } catch (const FatalError&) {
    show(diagnostics.take_text());
  }
}

}  // namespace quern::fuzz
