# packages: zlib1g-dev perl
settings=(CC="$CC" CFLAGS="$CFLAGS" NO_CURL=1 NO_EXPAT=1 NO_GETTEXT=1 NO_OPENSSL=1 NO_PYTHON=1 NO_TCLTK=1)
make -j"$JOBS" "${settings[@]}"
make -j"$JOBS" "${settings[@]}" -C t $(cd t && echo t[01]*.sh)
