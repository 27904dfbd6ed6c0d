// OPTIONS: -fexec-charset=IBM1047 -Wall -Werror
typedef int __attribute__((unused)) quiet;
int main(void) {
  quiet not_used;
  return sizeof __func__ != 5 || __func__[0] != 'm' || (unsigned char)__func__[0] != 0x94;
}
