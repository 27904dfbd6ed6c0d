# packages: tcl-dev zlib1g-dev
./configure --disable-shared --disable-readline
make -j"$JOBS" testfixture
for name in btree01 cast expr func index join json101 printf select1 select4 trigger1 types vacuum where window1 with1; do
  ./testfixture "test/$name.test" --verbose=0
done
