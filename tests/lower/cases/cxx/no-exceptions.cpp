// Without exceptions there are destructors but no landing pads.
// MODE: ir
// OPTIONS: -fno-exceptions
// CONTAINS: _ZN1AD1Ev
// LACKS: landing_pad
struct A { ~A(); };
void call();
void f() { A a; call(); }
