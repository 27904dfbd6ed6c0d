# Text that breaks a rule of the syntax or of the verifier is refused with the reason.
refused() {
  printf 'function @f(i32) -> i32 {\nentry:\n  %%x = param i32 0\n%b\n}\n' "$2" >broken.ir
  if quern cc "${@:3}" -c broken.ir 2>errors; then exit 1; fi
  grep -F "$1" errors
}
refused "unknown operation 'frob'" '  frob'
refused '%y is never defined' '  return %y'
refused 'nowhere is never defined' '  jump nowhere'
refused 'defined twice' '  %x = add i32 1, 2'
refused 'expected a constant of type i32' '  %y = add i32 %x, 1.5'
refused 'must end with a terminator' '  %y = add i32 %x, 1'
refused 'wrong types' '  %y = add i32 %x, i64 1\n  return %y'
refused 'wrong types' '  %y = asm void "" ["r" i32: f64 0.5]\n  return %x'
refused 'do not match the signature' '  return i64 1'
refused 'must have no predecessor' '  jump entry'
refused 'does not dominate' '  branch %x to a, b\na:\n  %y = neg i32 %x\n  jump b\nb:\n  return %y'
refused 'one input for each predecessor' '  branch %x to a, b\na:\n  jump b\nb:\n  %y = phi i32 [a: 1]\n  return %y'
refused 'sorted and disjoint' '  switch %x to a [2: a] [1: a]\na:\n  return %x'
refused 'only x86-64 has the type f80' '  %y = sitof f80 %x\n  return %x' --target=aarch64-linux-gnu
