// Encodes as many frames of a noisy stereo chord as the argument says, at a constant and at a variable bit rate.
#include "../text.h"
#include "lame.h"

enum { kFrame = 1152 };

static int triangle(int time, int period) { return abs(time % period * 8000 / period - 4000) - 2000; }

static void encode(vbr_mode mode, int frames) {
  static unsigned char bytes[16384];
  lame_t lame = lame_init();
  lame_set_VBR(lame, mode);
  require(lame_init_params(lame) >= 0, "lame_init_params");
  unsigned noise = 1, sum = 0, size = 0;
  for (int frame = 0; frame < frames; frame++) {
    short left[kFrame], right[kFrame];
    for (int i = 0; i < kFrame; i++) {
      int time = frame * kFrame + i;
      noise = noise * 1664525 + 1013904223;
      left[i] = triangle(time, 100) + triangle(time, 67 + frame % 9) + (noise >> (frame % 16 ? 23 : 19));
      right[i] = triangle(time, 150) + left[i] / 2;
    }
    int count = lame_encode_buffer(lame, left, right, kFrame, bytes, sizeof bytes);
    require(count >= 0, "lame_encode_buffer");
    for (int i = 0; i < count; i++) sum = sum * 31 + bytes[i];
    size += count;
  }
  printf("%u bytes, sum %08x\n", size, sum);
  lame_close(lame);
}

int main(int count, char** arguments) {
  require(count == 2, "give the number of frames");
  encode(vbr_off, atoi(arguments[1]));
  encode(vbr_default, atoi(arguments[1]));
}
