int counter;
int misspelt(void) { return countr; }  // error: undeclared // note@*: did you mean 'counter'?
struct node {                          // note: not complete until its closing brace
  struct node next;                    // error: incomplete type
};
struct opaque;                                        // note: has no definition yet
int peek(struct opaque* p) { return sizeof *p; }      // error: incomplete type
int twice = 1;                                        // note: 'twice' is declared here
int twice = 2;                                        // error: redefinition of 'twice'
void takes(int);                                      // note: 'takes' is declared here
void gives(void) { takes(); }                         // error: too few arguments
