// ELF's records and constants, as the C library declares them.
#pragma once

#include <elf.h>
