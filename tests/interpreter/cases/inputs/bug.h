// Which of a test's bugs to commit; 0 for none.
#include <stdlib.h>

#define BUG(number) (argc > 1 && atoi(argv[1]) == (number))
