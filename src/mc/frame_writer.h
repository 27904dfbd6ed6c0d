// Writes the frames of a laid-out assembly to .eh_frame or .debug_frame.
#pragma once

#include "mc/assembly.h"

namespace quern::mc {

enum class FrameFormat : u8 { Eh, Debug };

void write_frames(Assembly& assembly, u32 section_count, FrameFormat format);

}  // namespace quern::mc
