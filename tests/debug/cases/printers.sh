# libstdc++'s pretty-printers and xmethods, typedefs and captures.
source "$CASES/inputs/gdb.bash"
source=$CASES/inputs/library.cpp
for level in -O2 -O0; do
  quern c++ -g $level "$source" -o program
  verify program
  debug 'break look' "break $(line_of lambda)" run up 'info locals' 'print *owned' 'print words[1]' 'whatis text' \
    'whatis length' 'ptype stack' continue 'print length + more' kill
  shows 'words = std::vector of length 2, capacity 2 = {"one", "two"}' \
    'ages = std::map with 2 elements = {["ann"] = 31, ["bo"] = 4}' 'owned = std::unique_ptr<Point> = {get() = 0x' \
    'shared = std::shared_ptr<int> (use count 1, weak count 0)' 'std::unordered_map with 1 element = {[1] = 10}' \
    'std::set with 1 element = {[0] = 7}' '"item"}' 'std::deque with 2 elements = {8, 9}' '[contained value] = 6' \
    '[index 1] = {2.5}' "[2] = 99 'c'}" '$1 = {x = 3, y = 4}' '$2 = "two"' 'type = std::string' 'type = std::size_t' \
    '[with T = long]' 'size_type depth;'
done
shows '$3 = 7' '{length = 4, text = "text"}'
