// Runs GNU's tools on files in a scratch folder.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>

#include "base/format.h"
#include "base/mapped_file.h"
#include "base/output_file.h"
#include "mc/assemble.h"
#include "object/elf_writer.h"

namespace quern::mc {

class OracleTest : public testing::Test {
 protected:
  void SetUp() override { ASSERT_TRUE(mkdtemp(folder_.data())); }
  void TearDown() override { EXPECT_TRUE(run(format("rm -r '{}'", folder_))); }

  bool run(std::string_view command) const {
    return std::system(format("cd '{}' && {}", folder_, command).c_str()) == 0;
  }
  void write(std::string_view name, std::string_view contents) const { ASSERT_EQ(write_file(path(name), contents), 0); }

  std::string read(std::string_view name) const {
    MappedFile file;
    EXPECT_EQ(file.open(path(name).c_str()), 0) << name;
    return std::string(file.text());
  }

  // With Quern's assembler.
  static void assemble(std::string_view text, object::Object& object) {
    std::string report;
    EXPECT_TRUE(assemble_file("test.s", text, {}, object, report));
    EXPECT_EQ(report, "");
  }

 private:
  std::string path(std::string_view name) const { return format("{}/{}", folder_, name); }

  std::string folder_ = testing::TempDir() + "quern-mc-XXXXXX";
};

}  // namespace quern::mc
