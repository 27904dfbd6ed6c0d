// Floating-point kernels: gravity between particles, a matrix product, heat on a grid and a Fourier transform.
#include <math.h>
#include <stdio.h>

enum { kParticles = 64, kOrder = 200, kGrid = 256, kSamples = 4096 };

static double next_random(void) {
  static unsigned state = 1;
  state = state * 1664525 + 1013904223;
  return (state >> 8) / 16777216.0;
}

typedef struct {
  double x, y, z;
} Vector;

static Vector add_scaled(Vector a, Vector b, double scale) {
  return (Vector){a.x + b.x * scale, a.y + b.y * scale, a.z + b.z * scale};
}

static double dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static double gravity(void) {
  static Vector place[kParticles], speed[kParticles];
  for (int i = 0; i < kParticles; i++) place[i] = (Vector){i % 4 + next_random(), i / 4 % 4, i / 16};
  for (int step = 0; step < 5000; step++) {
    for (int i = 0; i < kParticles; i++) {
      for (int j = 0; j < i; j++) {
        Vector gap = add_scaled(place[j], place[i], -1);
        double square = dot(gap, gap) + 0.01, pull = 1e-4 / (square * sqrt(square));
        speed[i] = add_scaled(speed[i], gap, pull);
        speed[j] = add_scaled(speed[j], gap, -pull);
      }
    }
    for (int i = 0; i < kParticles; i++) place[i] = add_scaled(place[i], speed[i], 1e-3);
  }
  return dot(place[0], speed[1]);
}

static void multiply(int order, const double* a, const double* b, double* product) {
  for (int i = 0; i < order; i++) {
    for (int j = 0; j < order; j++) {
      double sum = 0;
      for (int k = 0; k < order; k++) sum += a[i * order + k] * b[k * order + j];
      product[i * order + j] = sum;
    }
  }
}

static double matrix_powers(void) {
  static double base[kOrder * kOrder], power[2][kOrder * kOrder];
  for (int i = 0; i < kOrder * kOrder; i++) base[i] = power[0][i] = next_random() * 2 / kOrder;
  for (int step = 0; step < 10; step++) multiply(kOrder, power[step % 2], base, power[(step + 1) % 2]);
  return power[0][kOrder + 1];
}

static double heat(void) {
  static float grid[2][kGrid][kGrid];
  for (int i = 0; i < kGrid * kGrid; i++) grid[0][i / kGrid][i % kGrid] = next_random();
  for (int step = 0; step < 1000; step++) {
    float(*from)[kGrid] = grid[step % 2], (*to)[kGrid] = grid[(step + 1) % 2];
    for (int y = 1; y < kGrid - 1; y++) {
      for (int x = 1; x < kGrid - 1; x++) {
        to[y][x] = 0.2f * (from[y][x] + from[y - 1][x] + from[y + 1][x] + from[y][x - 1] + from[y][x + 1]);
      }
    }
  }
  return grid[0][kGrid / 2][kGrid / 3];
}

// Decimation in frequency; the result is left in bit-reversed order.
static void transform(double* real, double* imaginary, const double* cosines, const double* sines) {
  for (int half = kSamples / 2, stride = 1; half > 0; half /= 2, stride *= 2) {
    for (int block = 0; block < kSamples; block += 2 * half) {
      for (int i = 0; i < half; i++) {
        int low = block + i, high = low + half;
        double re = real[low] - real[high], im = imaginary[low] - imaginary[high];
        real[low] += real[high];
        imaginary[low] += imaginary[high];
        real[high] = re * cosines[i * stride] + im * sines[i * stride];
        imaginary[high] = im * cosines[i * stride] - re * sines[i * stride];
      }
    }
  }
}

static double spectrum(void) {
  static double real[kSamples], imaginary[kSamples], cosines[kSamples], sines[kSamples];
  for (int i = 0; i < kSamples; i++) {
    real[i] = next_random();
    cosines[i] = cos(2 * M_PI * i / kSamples);
    sines[i] = sin(2 * M_PI * i / kSamples);
  }
  for (int step = 0; step < 1000; step++) {
    transform(real, imaginary, cosines, sines);
    for (int i = 0; i < kSamples; i++) real[i] /= 64, imaginary[i] /= 64;
  }
  return real[5] + imaginary[9];
}

int main(void) {
  printf("%.9g\n", gravity());
  printf("%.9g\n", matrix_powers());
  printf("%.6g\n", heat());
  printf("%.9g\n", spectrum());
}
