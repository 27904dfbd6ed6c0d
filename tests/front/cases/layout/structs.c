// MODE: syntax
#define LAYOUT(type, size, alignment) _Static_assert(sizeof(type) == size && _Alignof(type) == alignment, #type)
#define AT(type, member, offset) _Static_assert(__builtin_offsetof(type, member) == offset, #member)
#define PACKED __attribute__((packed))

struct straddles { char a; int b : 30; char c; };
LAYOUT(struct straddles, 12, 4);
struct PACKED tight { char a; int b : 30; char c; };
LAYOUT(struct tight, 6, 1);
struct unnamed { char a; int : 3; char b; };
LAYOUT(struct unnamed, 3, 1);
struct PACKED zero_width { char a; long : 0; char b; };
AT(struct zero_width, b, 8);
LAYOUT(struct zero_width, 9, 1);
struct PACKED raised { char a; long b __attribute__((aligned(2))); };
AT(struct raised, b, 2);
struct not_lowered { char a; long b __attribute__((aligned(2))); };
AT(struct not_lowered, b, 8);
typedef long loose __attribute__((aligned(2)));
struct lowered { char a; loose b; };
AT(struct lowered, b, 2);
struct flexible { char a; long rest[]; };
LAYOUT(struct flexible, 8, 8);
union bits { char a; long b : 9; };
LAYOUT(union bits, 8, 8);
struct empty {};
LAYOUT(struct empty, 0, 1);

#pragma pack(2)
struct capped { char a; long b __attribute__((aligned(16))); int c : 20; int d : 20; };
LAYOUT(struct capped, 16, 2);
struct __attribute__((aligned(16))) whole { char a; long b; };
LAYOUT(struct whole, 16, 16);
