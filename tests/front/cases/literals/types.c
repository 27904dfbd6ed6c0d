// MODE: syntax
#define IS(literal, type) _Static_assert(_Generic(literal, type: 1, default: 0), #literal)

IS(2147483647, int);
IS(2147483648, long);
IS(0x80000000, unsigned);
IS(0x100000000, long);
IS(0x8000000000000000, unsigned long);
IS(4294967296u, unsigned long);
IS(1ll, long long);
IS(0xffffffffffffffffll, unsigned long long);
IS(9223372036854775808, __int128);  // warning: too large
IS(1.f, float);
IS(1e3L, long double);
IS(1.f32, _Float32);
IS(1.q, _Float128);
IS(2.if, _Complex float);
IS(2i, _Complex int);
IS('a', int);
IS(u'a', unsigned short);
IS(U"a", unsigned*);
IS(u8"a", char*);
_Static_assert('\xff' == -1 && sizeof("a" L"b") == 12, "");
double large = 1e999;   // warning: exceeds the range
float small = 1e-99f;   // warning: truncated to zero
