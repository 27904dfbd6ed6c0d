// What the workloads that read a large text have in common.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  char* bytes;
  size_t size;
} Text;

static inline void require(int condition, const char* what) {
  if (condition) return;
  fprintf(stderr, "failed: %s\n", what);
  exit(1);
}

static inline Text allocate_text(size_t size) {
  Text text = {(char*)malloc(size), size};
  require(text.bytes != NULL, "malloc");
  return text;
}

// At most `limit` bytes from the start of the file.
static inline Text read_text(const char* path, size_t limit) {
  FILE* file = path ? fopen(path, "rb") : NULL;
  require(file != NULL, "open the input");
  Text text = allocate_text(limit);
  text.size = fread(text.bytes, 1, limit, file);
  fclose(file);
  return text;
}

static inline void report_round_trip(int level, Text original, Text packed, Text unpacked) {
  require(unpacked.size == original.size && memcmp(unpacked.bytes, original.bytes, original.size) == 0, "round trip");
  unsigned sum = 0;
  for (size_t i = 0; i < packed.size; i += 61) sum = sum * 31 + (unsigned char)packed.bytes[i];
  printf("level %d: %zu bytes to %zu, sum %08x\n", level, original.size, packed.size, sum);
}

// Regular expressions that PCRE2 and RE2 read alike.
static const char* const kPatterns[] = {
    "sqlite3[A-Z][A-Za-z]+\\(",  "\\b(if|while|for)\\( *[a-z]+(->|\\.)[a-zA-Z]+",
    "0x[0-9a-fA-F]{2,8}",        "(?i)\\b(select|insert|update|delete)\\b[^;\\n]*\\b(from|into|set)\\b",
    "\"([^\"\\\\\\n]|\\\\.)*\"", "(\\w+) *[-+|&]= *(\\w+);",
};
enum { kPatternCount = sizeof kPatterns / sizeof kPatterns[0] };
