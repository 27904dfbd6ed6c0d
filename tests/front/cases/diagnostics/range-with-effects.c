// Cutting a range into pieces would evaluate its value once for each.
void f(int k) {
  int fine[3] = {[0 ... 2] = k, [1] = 9};
  int cut[3] = {[0 ... 2] = k++, [1] = 9};  // error: not supported
}
