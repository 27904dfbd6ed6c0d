// Each byte of an #embed becomes one element, whatever its width.
const unsigned char bytes[] = {
#embed __FILE__
};
const long wide[] = {
#embed __FILE__
};
struct {
  short head[3];
  _Bool flag;
  int rest[2][1000];
} parts = {-1,
#embed __FILE__
};

int main(void) {
  if (sizeof wide != sizeof bytes * sizeof(long) || parts.head[0] != -1 || parts.head[2] != '/' || parts.flag != 1) return 1;
  for (unsigned i = 3; i < sizeof bytes; ++i) {
    if (wide[i] != bytes[i] || parts.rest[0][i - 3] != bytes[i]) return 2;
  }
}
