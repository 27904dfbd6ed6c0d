// The value of a statement expression is promoted like the bit-field that it came from.
struct { unsigned bits : 3; } s;
int main(void) { return !(({ s.bits; }) - 7 < 0); }
