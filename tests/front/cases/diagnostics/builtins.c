int outside = ({ 1; });  // error: only inside a function
void generic(int n) {
  _Generic(1, void: 1, int: 2);     // error: cannot select on
  _Generic(1, int: 1, signed: 2);   // error: two associations
  _Generic(1, long: 1);             // error: no association
}
void builtins(int n, ...) {
  __builtin_va_list list;
  __builtin_no_such_thing();        // error: is not supported
  void* p = __builtin_constant_p;   // error: 
  __builtin_va_arg(n, int);         // error: expected a 'va_list'
  __builtin_va_arg(list, short);    // warning: is promoted to 'int'
}
