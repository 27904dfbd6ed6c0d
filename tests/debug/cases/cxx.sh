# Members, namespaces, virtual bases and libstdc++'s pretty-printers.
source "$CASES/inputs/gdb.bash"
source=$CASES/inputs/program.cpp
quern c++ -g "$source" -o program
./program
verify program
debug 'break shapes::Box<int>::area' "break $(line_of handler)" run 'print width' 'print id' 'print height' 'print label' \
  up 'print words' continue 'print caught' 'print shapes::total' 'print box.count' \
  'set print object on' 'print base'
shows "program.cpp:$(line_of area)" '$1 = 6' '$2 = 7' ': 2' '$4 = "abc"' '= {"one", "two"}' '$6 = 18' \
  '$7 = 11' '$8 = 3' '$9 = (shapes::Box<int> *)'
