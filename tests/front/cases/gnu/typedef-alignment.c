// A typedef's alignment reaches typeof, __alignof__ and compound literals.
typedef int Wide __attribute__((aligned(64)));
typedef long Loose __attribute__((aligned(4)));

Wide wide, *to_wide, *literal = &(Wide){1};
Loose loose[3];
struct Holder {
  Loose member;
} holder;

#define OFFSET(type) __builtin_offsetof(struct { char before; type after; }, after)
_Static_assert(OFFSET(__typeof__(wide)) == 64 && OFFSET(__typeof__(*to_wide)) == 64, "");
_Static_assert(OFFSET(__typeof__(loose)) == 4 && OFFSET(__typeof__(holder.member)) == 4, "");
_Static_assert(OFFSET(_Atomic(Wide)) == 64 && OFFSET(_Atomic Loose) == 8, "");
_Static_assert(OFFSET(__typeof__(to_wide)) == 8 && OFFSET(__typeof__(Wide*)) == 8, "");
_Static_assert(OFFSET(__typeof__(const Wide)) == 64 && OFFSET(__typeof__(__typeof__(loose[0]) volatile)) == 4, "");
// After a `*`, an attribute is about that pointer.
_Static_assert(OFFSET(int* __attribute__((aligned(32)))) == 32 && OFFSET(int* __attribute__((aligned(32)))*) == 8, "");
_Static_assert(OFFSET(int* __attribute__((packed))) == 8, "");
_Static_assert(__alignof__(*to_wide) == 64 && __alignof__(loose[1]) == 4 && __alignof__((Wide){0}) == 64, "");

__attribute__((noipa)) static int is_aligned(char before, Wide parameter) {
  void* volatile address = &parameter;
  return before + (unsigned long)address % 64 == 1;
}

int main(void) {
  int count = 1;
  _Alignas(int[count++]) int aligned = is_aligned(1, 2);
  if (count != 1 || !aligned) return 2;
  void* volatile addresses[] = {literal, &(Wide){2}, (__attribute__((aligned(64))) char[3]){3}};
  for (int i = 0; i < 3; ++i) {
    if ((unsigned long)addresses[i] % 64 != 0) return 1;
  }
}
