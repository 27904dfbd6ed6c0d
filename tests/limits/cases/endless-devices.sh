# A device that has no end is read only as far as is needed, and never when it is the output.
source "$ROOT/tests/support/script.sh"
is_sanitized || ulimit -v 4000000

cat >embed.c <<'END'
#if __has_embed("/dev/urandom") != __STDC_EMBED_FOUND__ || __has_embed("/dev/zero" limit(0)) != __STDC_EMBED_EMPTY__
#error
#endif
const unsigned char key[] = {
#embed "/dev/urandom" limit(16)
}, longer[] = {
#embed "/dev/urandom" gnu::offset(5) limit(100000)
};
_Static_assert(sizeof key == 16 && sizeof longer == 100000, "");
END
quern cc -c embed.c

printf 'key: .incbin "/dev/urandom", 3, 16\n.if . - key != 16\n.error "size"\n.endif\n' | quern as -o key.o
echo '.incbin "embed.c", 1, 1000' >short.s
fails 'of the 1001 bytes' quern as short.s -o short.o

fails 'No space left on device' quern ar rcs /dev/full key.o
quern ar rcs /dev/stdout key.o | cat >piped.a
test "$(quern ar t piped.a)" = key.o

is_sanitized || fails 'the limit for a pipe or a device is 1 GiB' quern nm /dev/zero
