# #embed, its parameters, and __has_embed.
source "$CASES/inputs/compare.sh"
printf 'AB\0\377' >four.bin
: >empty.bin
head -c 100000 /dev/zero | tr '\0' x >large.bin
cat >t.c <<'END'
#define COUNT 2
#embed "four.bin"
#embed "four.bin" limit(COUNT + 1) gnu::offset(2) __prefix__((1),) suffix(, 9) if_empty(no)
#embed "empty.bin" prefix(no) if_empty(none)
#if __has_embed("four.bin") == __STDC_EMBED_FOUND__ && __has_embed("four.bin" limit(0)) == __STDC_EMBED_EMPTY__
#if !__has_embed("absent.bin") && !__has_embed("four.bin" other::thing(1))
tested
#endif
#endif
END
test "$(quern cpp -P t.c | tr -d ' \n')" = '65,66,0,255(1),0,255,9nonetested'
test "$(quern cpp -P - <<<'#embed "large.bin"' | tr -d ' ' | tr , '\n' | grep -cx 120)" = 100000
fails "unknown embed parameter 'odd'" quern cpp - <<<'#embed "four.bin" odd(1)'
fails 'is negative' quern cpp - <<<'#embed "four.bin" limit(-1)'
fails 'given twice' quern cpp - <<<'#embed "four.bin" limit(1) limit(1)'
