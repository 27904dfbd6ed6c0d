union either {
  double value;
  unsigned short : 0;
};

struct both {
  double value;
  unsigned short : 0;
};

union either subtract(union either a, struct both b, double c);
