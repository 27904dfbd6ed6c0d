# Equal strings and constants are stored once, and debug information survives merging and compression.
source "$ROOT/tests/link/cases/inputs/common.sh"

object a.c 'const char *a(void) { return "one string for both"; } double x(double v) { return v * 3.25; }' -O1 -g
object b.c 'const char *a(void); double x(double); const char *volatile tail = "one string for both" + 4;
int main(void) { return !(a() + 4 == tail && x(2) == 6.5); }' -O1 -g -gz
for method in none zlib zstd; do
  cc a.o b.o -Wl,--compress-debug-sections=$method -o $method
  ./$method
  readelf --debug-dump=info $method >$method.txt
  cmp none.txt $method.txt
done
has 'DW_AT_name.*tail' none.txt
readelf -SW zlib | has 'debug_info.* C '
test "$(grep -ac 'one string for both' none)" = 1
test "$(grep -ao 'double' none | wc -l)" = 1
cc a.o b.o -Wl,-S -o stripped
readelf -S stripped | lacks debug

# With -g3 both objects have the predefined macros in a group, and both must import the copy that is kept.
gcc -c -g3 a.c b.c
cc a.o b.o -o macros
readelf --debug-dump=macro macros | grep 'DW_MACRO_import' >imports
test "$(wc -l <imports)" = $((2 * $(sort -u imports | wc -l)))
lacks ': (0x)?0$' imports
