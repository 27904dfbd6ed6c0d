// The compiler's side of an image: links the program into a file in memory.
#pragma once

#include "run/image_objects.h"

namespace quern::pipeline {
struct Program;
}

namespace quern::run {

// How much of the modules' code goes into the image.
enum class ImageCode : u8 {
  Stubs,
  StubsIfPossible,  // all of it, if the program only links after optimization
  All,
};

class ImageLinker {
 public:
  ImageLinker(pipeline::Program& program, int descriptor) : program_(program), descriptor_(descriptor) {}

  // Returns false after printing errors. Throws SystemError.
  [[nodiscard]] bool link(ImageCode code, u32 variable_padding, EarlyCompiler* early_compiler = nullptr);

  ImageLayout layout;  // empty if all the code is in the image

 private:
  struct Outcome {
    bool succeeded = true;
    std::string messages;
  };

  template <class MakeObject>
  Outcome make_and_link(const MakeObject& make_object);
  void index_modules();
  bool all_runs_once(const EarlyCompiler& early_compiler) const;
  Outcome link_whole(const opt::Options& options);
  std::vector<std::string> more_arguments() const;
  Outcome link_objects();
  Outcome run_linker(bool is_library);

  pipeline::Program& program_;
  const int descriptor_;
};

}  // namespace quern::run
