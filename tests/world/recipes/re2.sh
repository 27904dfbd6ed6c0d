# packages: unicode-data python3-six perl
# Debian removes the generated tables, and patches their generator to read the installed Unicode data.
patch -p1 -i debian/patches/debian-unicode-data.patch
PATH=/usr/bin:$PATH make REBUILD_TABLES=1 re2/perl_groups.cc re2/unicode_casefold.cc re2/unicode_groups.cc
programs=(obj/test/{compile,parse,re2,set,simplify}_test)
make -j"$JOBS" "${programs[@]}"
for program in "${programs[@]}"; do "$program"; done
