// What the inspecting tools share: their messages, their options, and going through the objects in a file.
#pragma once

#include "base/arena.h"
#include "base/format.h"
#include "base/mapped_file.h"
#include "object/archive_reader.h"

namespace quern::inspect {

using Arguments = std::span<const std::string_view>;

// One row of a tool's table of options. The tool tells them apart by their index.
struct ToolOption {
  std::string_view letters;
  std::string_view name;
  std::string_view value;  // its name: empty if there is none, in brackets if it may be left out
  std::string_view help;
};

struct ParsedOption {
  std::size_t index;
  std::string_view value;
};

// An object to look at: a file, or a member of an archive.
struct Subject {
  std::string name() const { return member.empty() ? std::string(path) : format("{}({})", path, member); }

  std::string_view path;
  std::string_view member;
  std::span<const u8> bytes;
};

class Tool {
 public:
  Tool(std::string_view name, std::string_view usage) : name_(name), usage_(usage) {}
  virtual ~Tool() = default;

  // Returns the exit status.
  int main(Arguments arguments);

 protected:
  virtual void run(Arguments arguments) = 0;
  virtual void inspect_archive(std::string_view /*path*/, const object::Archive& /*archive*/) {}
  virtual void inspect(const Subject& /*subject*/) {}

  // Splits GNU-style arguments into options and operands, and answers --help and --version.
  std::vector<ParsedOption> parse(Arguments arguments, std::span<const ToolOption> table,
                                  std::vector<std::string_view>& operands);
  // Ends the run if `argument` is --help or --version.
  void answer_question(std::string_view argument, std::span<const ToolOption> table);
  // Calls inspect() for the file or for each of its members, and reports those that cannot be read.
  void inspect_file(std::string_view path);
  MappedFile open(std::string_view path);

  void note(std::string_view text);
  void error(std::string_view text);
  [[noreturn]] void fatal(std::string_view text);
  void flush();

  std::string out_;  // for standard output
  Arena arena_;

 private:
  void inspect_or_report(const Subject& subject);

  std::string_view name_;
  std::string_view usage_;
  bool has_failed_ = false;
};

}  // namespace quern::inspect
