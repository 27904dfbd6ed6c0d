/* OPTIONS: -std=c89 -pedantic */
int before;;  /* warning: extra ';' */
int empty[0]; /* warning: size zero */
int folded[(int)(1.5 + 1.5)]; /* warning: not an integer constant expression */
void function(void);
void extensions(int n, void* p) {
  int vla[n];          /* warning: variable-length array */
  p = p + 1;           /* warning: arithmetic on */
  n = sizeof(void);    /* warning: 'sizeof' of 'void' */
  n ? function() : 1;  /* warning: only one branch */
  p = function;        /* warning: mixing code and data */
  n = ({ 1; });        /* warning: statement expression */
  n = __extension__({ 1; });
}
