# packages: meson
meson setup --buildtype=plain out
meson test -C out --print-errorlogs
