struct Empty { double value, none[0]; };
struct Flexible { float first, second, rest[]; };
struct Nested { double value; struct { double none[0]; } inner; };
struct Other { double value; int none[0]; };
union Hollow { struct {} nothing; float value; };

double sum(struct Empty empty, struct Flexible flexible, struct Nested nested, struct Other other, union Hollow hollow);
