struct a { int x; };
union a* b;                               // error: another kind of tag
struct r { int x; };
struct r { int y; };                      // error: redefinition
void c(struct unseen* p);                 // warning: inside a parameter list
struct d { int x; char x; };              // error: duplicate member 'x'
struct e { int x; struct { int x; }; };   // error: duplicate member 'x'
struct f { void method(void); };          // error: declared as a function
struct g { float x : 3; };                // error: a bit-field cannot have type
struct h { int x : 0; };                  // error: nor zero
struct i { int : -1; int x; };            // error: cannot be negative
struct j { char x : 9; };                 // error: wider than its type
struct k { int x[]; int y; };             // error: flexible array member
union l { int x; int y[]; };              // error: flexible array member
enum m { m1 = 1.5 };                      // error: integer
enum n { n1, n1 };                        // error: redeclaration
