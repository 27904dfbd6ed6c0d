// OPTIONS: -Wpointer-sign
void copy(unsigned* to, int* from) {
  to = from;  // warning: differs in signedness
  to = (void*)from;
}
