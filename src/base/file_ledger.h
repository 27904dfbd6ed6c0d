// The files that this command has read and written, by identity, so that no spelling or link lets an output destroy an
// input or another output. MappedFile and OutputFile make the entries. Any thread may call these.
#pragma once

#include "base/mapped_file.h"

namespace quern {

enum class FileUse : u8 { None, Input, Output };

// For a process that is one command. Until this is called, nothing is recorded.
void open_file_ledger();

void record_file_use(FileIdentity file, FileUse use);
// Records an input that has not been opened yet, if it exists.
void protect_input(std::string_view path);

// A file that was written and then read back counts as an output.
FileUse find_file_use(FileIdentity file);

}  // namespace quern
