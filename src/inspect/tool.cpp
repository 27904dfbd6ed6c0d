// Output is gathered and written once for each object, so that a damaged one prints an error and nothing else.
#include "inspect/tool.h"

#include <cerrno>
#include <cstdio>

#include "base/activity.h"
#include "base/response_file.h"

namespace quern::inspect {

int Tool::main(Arguments arguments) {
  try {
    const ExpandedArguments expanded = expand_response_files(arguments, arena_);
    if (!expanded.error.empty()) fatal(expanded.error);
    run(expanded.arguments);
  } catch (const FatalError&) {
    // It has been reported, or the command only asked a question.
  }
  flush();
  if (std::ferror(stdout)) error(format("cannot write the output: {}", describe_errno(errno)));
  return has_failed_ ? 1 : 0;
}

void Tool::flush() {
  std::fwrite(out_.data(), 1, out_.size(), stdout);
  std::fflush(stdout);
  out_.clear();
}

void Tool::note(std::string_view text) {
  flush();
  std::fputs(format("quern {}: {}\n", name_, text).c_str(), stderr);
}

void Tool::error(std::string_view text) {
  note(format("error: {}", text));
  has_failed_ = true;
}

void Tool::fatal(std::string_view text) {
  error(text);
  throw FatalError{};
}

void Tool::answer_question(std::string_view argument, std::span<const ToolOption> table) {
  if (argument == "--version" || argument == "-V") {
    append_format(out_, "Quern {} {} (compatible with GNU binutils)\n", name_, QUERN_VERSION);
    throw FatalError{};
  }
  if (argument != "--help") return;
  append_format(out_, "Usage: quern {} {}\n\n", name_, usage_);
  for (const ToolOption& option : table) {
    std::string spelling;
    for (const char letter : option.letters) append_format(spelling, "{}-{}", spelling.empty() ? "" : ", ", letter);
    if (!option.name.empty()) append_format(spelling, "{}--{}", spelling.empty() ? "" : ", ", option.name);
    if (option.value.starts_with('[')) append_format(spelling, "[={}", option.value.substr(1));
    if (!option.value.empty() && option.value[0] != '[') append_format(spelling, " {}", option.value);
    append_format(out_, "  {:32}{}\n", spelling, option.help);
  }
  append_format(out_, "  {:32}Read more arguments from FILE\n", "@FILE");
  throw FatalError{};
}

std::vector<ParsedOption> Tool::parse(Arguments arguments, std::span<const ToolOption> table,
                                      std::vector<std::string_view>& operands) {
  std::vector<ParsedOption> parsed;
  for (auto next = arguments.begin(); next != arguments.end();) {
    const std::string_view argument = *next++;
    // Adds the option that passes the test, and returns whether it has used up what was joined to it.
    const auto add = [&](const auto& test, std::string_view joined, bool is_long) {
      const auto option = std::find_if(table.begin(), table.end(), test);
      if (option == table.end() || (is_long && option->value.empty() && !joined.empty()))
        fatal(format("unrecognized option '{}'", argument));
      const bool needs_value = !option->value.empty() && option->value[0] != '[';
      if (needs_value && joined.empty() && next == arguments.end())
        fatal(format("option '{}' needs a value", argument));
      parsed.push_back({static_cast<std::size_t>(option - table.begin()), needs_value && joined.empty() ? *next++
                                                                          : needs_value || is_long      ? joined
                                                                                                        : ""});
      return needs_value;
    };
    answer_question(argument, table);
    if (argument == "--") {
      operands.insert(operands.end(), std::exchange(next, arguments.end()), arguments.end());
    } else if (argument.starts_with("--")) {
      const std::string_view name = argument.substr(2, argument.find('=') - 2);
      add([&](const ToolOption& option) { return option.name == name; },
          argument.substr(std::min(name.size() + 3, argument.size())), true);
    } else if (argument.size() > 1 && argument[0] == '-') {
      for (std::size_t i = 1; i < argument.size(); ++i) {
        if (add([&](const ToolOption& option) { return option.letters.find(argument[i]) != argument.npos; },
                argument.substr(i + 1), false))
          break;
      }
    } else {
      operands.push_back(argument);
    }
  }
  return parsed;
}

MappedFile Tool::open(std::string_view path) {
  MappedFile file;
  if (const int failure = file.open(std::string(path).c_str(), MappedFile::Access::Sparse)) {
    fatal(format("cannot open {}: {}", path, describe_errno(failure)));
  }
  return file;
}

void Tool::inspect_or_report(const Subject& subject) {
  flush();
  try {
    inspect(subject);
  } catch (const object::FormatError& failure) {
    out_.clear();
    error(format("{}: {}", subject.name(), failure.reason));
  }
}

void Tool::inspect_file(std::string_view path) {
  const Activity activity("reading", path);
  try {
    const MappedFile file = open(path);
    if (object::detect_format(file.bytes()) != object::FileFormat::Archive)
      return inspect_or_report({path, {}, file.bytes()});
    const object::Archive archive(file.bytes());
    const std::vector<object::ArchiveMember> members = archive.members();
    inspect_archive(path, archive);
    for (const object::ArchiveMember& member : members) {
      const std::string member_path = object::Archive::thin_member_path(path, member.name);
      const MappedFile own_file = archive.is_thin() ? open(member_path) : MappedFile();
      inspect_or_report(archive.is_thin() ? Subject{path, member_path, own_file.bytes()}
                                          : Subject{path, member.name, member.contents});
    }
  } catch (const object::FormatError& failure) {
    error(format("{}: {}", path, failure.reason));
  } catch (const FatalError&) {
    return;  // the other files are still worth looking at
  }
}

}  // namespace quern::inspect
