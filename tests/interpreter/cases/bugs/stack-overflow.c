// COMMAND: quern run --interpret -w $CASE 2>&1
// STATUS: 70
// CONTAINS: error: stack overflow
// CONTAINS: in descend
// CONTAINS: more calls
static int descend(int depth) { return descend(depth + 1) + 1; }

int main(void) { return descend(0); }
