# The stages after the front end name the function and its line. gdb stops Quern inside one, and sends the signal.
source "$ROOT/tests/support/script.sh"
printf '\n\nint twice(int x) { return 2 * x; }\n' >main.c
ulimit -c 0

crashes_in() {
  gdb -batch -nx -ex 'handle SIGSEGV nostop pass' -ex "break $1" -ex run -ex delete -ex 'signal SIGSEGV' \
    --args quern cc -O2 -c main.c >report 2>&1 || true
  has 'internal error: Segmentation fault' report
  has "$2" report
}

crashes_in quern::lower::FunctionLowering::define 'while lowering twice at main.c:3'
crashes_in quern::opt::promote 'while optimizing twice at main.c:3, in the pass promote'
crashes_in quern::codegen::optimizing::Compiler::emit_stubs 'while generating code for twice at main.c:3'
