# A distcc server on the loopback address compiles the same object as a local build.
source "$ROOT/tests/support/script.sh"

printf '#include <stdio.h>\n#include <emmintrin.h>\nint main(void) { return _mm_pause(), puts(__FILE__) < 0; }\n' >main.c
quern-cc -O2 -g -c main.c -o local.o

# Started as root, the server becomes another user, who must be able to run the compiler.
chmod 755 .
mkdir -m 777 server
mkdir server/bin
cp "$BUILD/bin/quern" server/bin/quern-cc
echo "$PWD/server/bin/quern-cc" >server/commands
port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
DISTCC_CMDLIST=$PWD/server/commands TMPDIR=$PWD/server distccd --daemon --no-detach --enable-tcp-insecure --jobs 1 \
  --listen 127.0.0.1 --allow 127.0.0.1 --port "$port" --log-file "$PWD/server/log" >/dev/null 2>&1 &
trap "kill $!" EXIT
for try in {1..100}; do (: <>"/dev/tcp/127.0.0.1/$port") 2>/dev/null && break || sleep 0.05; done

DISTCC_DIR=$PWD DISTCC_HOSTS=127.0.0.1:$port DISTCC_FALLBACK=0 distcc quern-cc -O2 -g -c main.c -o remote.o
cmp local.o remote.o
