# What is dropped, kept and assumed depends on linkage.
cat >unit.c <<'END'
static int unused(void) { return 1; }
static __attribute__((used)) int kept(void) { return 2; }
static int never_set = 40, never_read;
int exported(void) { return 2; }
int answer(void) { never_read = 1; return never_set + exported(); }
END
quern cc -O2 --emit-ir unit.c -o unit.ir
grep -q 'function @kept' unit.ir
grep -q 'return i32 42' unit.ir
if grep -E '@(unused|never_set|never_read)' unit.ir; then exit 1; fi

# In a shared library, another definition may take the place of `exported`.
quern cc -O2 -fPIC --emit-ir unit.c -o shared.ir
grep -q 'call i32 @exported' shared.ir
