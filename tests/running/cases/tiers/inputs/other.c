int shared(int);
int (*shared_elsewhere(void))(int) { return shared; }
int replaced(int x) { return x; }
