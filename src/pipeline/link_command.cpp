// The order of the words is gcc's on Debian, since CMake and libtool read them back from the output of -v.
#include "pipeline/link_command.h"

#include "base/format.h"
#include "diag/driver_diags.h"

namespace quern::pipeline {
namespace {

constexpr std::string_view kLibcPackage = "libc6-dev";
constexpr std::string_view kLibgccPackage = "libgcc-12-dev";

class LinkCommand {
 public:
  LinkCommand(const BuildOptions& options, Toolchain& toolchain, Diagnostics& diagnostics)
      : options_(options), link_(options.link), toolchain_(toolchain), diagnostics_(diagnostics) {}

  std::vector<std::string> make(const Plan& plan) {
    const bool is_complete = link_.image != Image::Relocatable;
    words_.reserve(options_.inputs.size() + 48);
    add_mode();
    add({"-o", plan.image});
    words_.insert(words_.end(), link_.settings.begin(), link_.settings.end());
    if (is_complete && link_.start_files) add_start_files();
    for (const std::string_view folder : link_.library_dirs) words_.push_back(format("-L{}", folder));
    for (const std::string& folder : toolchain_.library_dirs()) words_.push_back("-L" + folder);
    add_inputs(plan);
    if (is_complete && link_.default_libraries) add_libraries();
    if (is_complete && link_.start_files) add_end_files();
    return std::move(words_);
  }

 private:
  using Image = LinkOptions::Image;

  bool is_static() const { return link_.is_static || link_.static_pie; }
  bool is_pie() const { return link_.image == Image::Pie && (link_.static_pie || !link_.is_static); }
  bool is_position_independent() const { return is_pie() || link_.image == Image::Shared; }

  void add(std::initializer_list<std::string_view> words) { words_.insert(words_.end(), words.begin(), words.end()); }

  void add_system_file(std::string_view name, std::string_view package) {
    words_.push_back(toolchain_.find_library_file(name));
    if (words_.back().empty())
      diagnostics_.fatal({}, Diag::MissingSystemFile, name, debian_package(*options_.target, package));
  }

  void add_mode() {
    if (!options_.sysroot.empty()) words_.push_back(format("--sysroot={}", options_.sysroot));
    add({"-m", options_.target->arch == Arch::AArch64 ? "aarch64linux" : "elf_x86_64"});
    if (link_.image == Image::Relocatable) return add({"-r"});
    add({"--build-id", "--eh-frame-hdr", "--hash-style=gnu", "--as-needed"});
    if (is_static()) add({"-static"});
    if (link_.image == Image::Shared) return add({"-shared"});
    if (is_pie()) add({"-pie"});
    if (!is_static()) add({"-dynamic-linker", options_.target->dynamic_linker});
    if (link_.static_pie) add({"--no-dynamic-linker", "-z", "text"});
  }

  void add_start_files() {
    if (link_.image != Image::Shared) {
      add_system_file(!is_pie() ? "crt1.o" : link_.static_pie ? "rcrt1.o" : "Scrt1.o", kLibcPackage);
    }
    add_system_file("crti.o", kLibcPackage);
    const char* const fixed = is_static() ? "crtbeginT.o" : "crtbegin.o";
    add_system_file(is_position_independent() ? "crtbeginS.o" : fixed, kLibgccPackage);
  }

  void add_end_files() {
    add_system_file(is_position_independent() ? "crtendS.o" : "crtend.o", kLibgccPackage);
    add_system_file("crtn.o", kLibcPackage);
  }

  void add_inputs(const Plan& plan) {
    // When linking, every source has a job.
    auto job = plan.jobs.begin();
    for (const Input& input : options_.inputs) {
      if (is_for_linker(input.kind)) {
        add({input.text});
        continue;
      }
      if (job->is_linked) add({object_name(*job)});
      ++job;
    }
  }

  void add_libraries() {
    if (link_.libstdcxx) add_cxx_library();
    if (is_static()) add({"--start-group"});
    add_libgcc();
    if (link_.libc) add({"-lc"});
    if (is_static()) add({"--end-group"});
  }

  void add_cxx_library() {
    if (toolchain_.find_library_file(is_static() || link_.static_libstdcxx ? "libstdc++.a" : "libstdc++.so").empty()) {
      diagnostics_.fatal({}, Diag::MissingSystemFile, "libstdc++",
                         debian_package(*options_.target, "libstdc++-12-dev"));
    }
    if (link_.static_libstdcxx && !is_static()) return add({"-Bstatic", "-lstdc++", "-Bdynamic", "-lm"});
    add({"-lstdc++", "-lm"});
  }

  // Once is enough, since the order of archives does not matter to our linker.
  void add_libgcc() {
    if (is_static() || link_.static_libgcc) return add({"-lgcc", "-lgcc_eh"});
    if (link_.libstdcxx) return add({"-lgcc_s", "-lgcc"});
    add({"-lgcc", "--push-state", "--as-needed", "-lgcc_s", "--pop-state"});
  }

  const BuildOptions& options_;
  const LinkOptions& link_;
  Toolchain& toolchain_;
  Diagnostics& diagnostics_;
  std::vector<std::string> words_;
};

}  // namespace

std::string_view object_name(const Job& job) {
  if (!job.steps.back().output.empty()) return job.steps.back().output;
  return job.steps.front().input == "-" ? "<stdin>" : std::string_view(job.steps.front().input);
}

std::vector<std::string> make_link_command(const BuildOptions& options, const Plan& plan, Toolchain& toolchain,
                                           Diagnostics& diagnostics) {
  return LinkCommand(options, toolchain, diagnostics).make(plan);
}

}  // namespace quern::pipeline
