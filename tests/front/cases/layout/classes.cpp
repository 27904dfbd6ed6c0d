// MODE: syntax
// OPTIONS: -w
struct Empty {};
struct AlsoEmpty : Empty {};
struct Twice : Empty, AlsoEmpty {};
static_assert(sizeof(Empty) == 1 && sizeof(Twice) == 2);
struct Clash : Empty { Empty first; int n; };
static_assert(__builtin_offsetof(Clash, first) == 1);

struct Pod { int n; char c; };
struct NotPod { NotPod(); int n; char c; };
struct AfterPod : Pod { char d; };
struct AfterNotPod : NotPod { char d; };
static_assert(sizeof(AfterPod) == 12 && sizeof(AfterNotPod) == 8);

struct Shared { [[no_unique_address]] Empty a; int n; };
struct SharedTwice { [[no_unique_address]] Empty a, b; };
struct SharedTail { [[no_unique_address]] NotPod a; char d; };
static_assert(sizeof(Shared) == 4 && sizeof(SharedTwice) == 2 && sizeof(SharedTail) == 8);

struct Interface { virtual void f(); };
struct Late : Pod, Interface { int m; };
static_assert(__builtin_offsetof(Late, n) == 8);
struct Left : virtual Interface { int l; };
struct Right : virtual Interface { int r; };
struct Diamond : Left, Right {};
static_assert(sizeof(Left) == 16 && sizeof(Diamond) == 32);
struct Heavy : virtual Pod { char h; };
static_assert(sizeof(Heavy) == 24);

struct Oversized { char a; char b : 40; };
static_assert(sizeof(Oversized) == 12 && alignof(Oversized) == 4);

struct EmptyTail : virtual AlsoEmpty, virtual Empty {};
struct HoldsEmptyTail : Interface { [[no_unique_address]] EmptyTail a; };
static_assert(sizeof(EmptyTail) == 16 && sizeof(HoldsEmptyTail) == 16);
struct AfterBits : Empty, Interface { char bits : 7; [[no_unique_address]] Empty a; };
static_assert(__builtin_offsetof(AfterBits, a) == 8);

// What would share an address with another of its type moves by its own alignment, even under #pragma pack.
struct Stepped : Empty { [[no_unique_address]] alignas(8) Empty a; };
static_assert(__builtin_offsetof(Stepped, a) == 8 && sizeof(Stepped) == 16);
struct StartsEmpty : Empty { long n; };
#pragma pack(push, 1)
struct PackedClash : Empty, StartsEmpty {};
struct PackedEmpty : Empty { char c; [[no_unique_address]] alignas(8) Empty a; };
#pragma pack(pop)
static_assert(sizeof(PackedClash) == 16 && alignof(PackedEmpty) == 8);

// A packed class with a member that cannot be packed is not packed into another.
struct __attribute__((packed)) HalfPacked { NotPod a; char c; };
struct __attribute__((packed)) HoldsHalfPacked { char c; HalfPacked a; };
static_assert(__builtin_offsetof(HoldsHalfPacked, a) == 4);

// An empty base avoids the place where another base would have had its primary base.
struct Contested : Empty { virtual void f(); };
struct Loser : virtual Contested { float n; };
struct Winner : virtual Contested { long n; };
struct Contest : virtual Winner, Loser, virtual Empty {};
static_assert(sizeof(Contest) == 40);
