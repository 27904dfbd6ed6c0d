typedef union { char : 0; } Nothing;

Nothing gcc_echoes(Nothing nothing, int value, int* copy) { return *copy = value, nothing; }
