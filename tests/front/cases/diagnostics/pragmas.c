// OPTIONS: -Wunknown-pragmas
#pragma nobody knows     // warning: ignoring '#pragma nobody
#pragma pack(3, 4, 5)    // warning: malformed
#pragma message("hello") // warning: hello
#pragma pack(push, 1)
#pragma pack(pop)
