# However a file is saved, it means the same or is refused with the cause.
source "$CASES/inputs/compare.sh"
printf '#define SUM(a) \\\n  a + 1 // note\n#if 0\n#else\nSUM(caf\\u00e9) café "é" __LINE__\n#endif' >plain.c
quern cpp -P plain.c >want
has '^café \+ 1 café "é" 5$' want
check() { quern cpp -P "$@" | diff want -; }
sed 's/$/\r/' plain.c | check -
tr '\n' '\r' <plain.c | check -
{ printf '\357\273\277'; cat plain.c; } | check -finput-charset=LATIN1 -
{ printf '\376\377'; iconv -f UTF-8 -t UTF-16BE plain.c; } | check -
iconv -f UTF-8 -t UTF-16 plain.c | check -
iconv -f UTF-8 -t LATIN1 plain.c | check -finput-charset=LATIN1 -
fails "character set 'NONESUCH'" quern cpp -finput-charset=NONESUCH plain.c
fails 'line 5 of plain.c is not valid ASCII' quern cpp -finput-charset=ASCII plain.c
iconv -f UTF-8 -t UTF-16LE plain.c >unmarked.c
fails '-finput-charset' quern cpp unmarked.c

for text in '// 性能\nint kept;' 'char *s = "予定表";'; do
  printf '%b\n' "$text" | iconv -f UTF-8 -t CP932 >sjis.c
  fails '-finput-charset' quern cpp sjis.c
  quern cpp -P -finput-charset=CP932 sjis.c | has 'kept|予定表'
done
test "$(quern cpp -P -std=c11 - <<<'??=define A ??(??/
??)
A ???-' | tr -d ' ')" = '[]?~'
