# Each shared library costs start-up time, so the executable needs only libc. A sanitizer brings its own needs.
source "$ROOT/tests/support/script.sh"

readelf -d "$BUILD/bin/quern" | grep NEEDED >needed
is_sanitized || grep -v ld-linux needed | grep -o '\[.*\]' | diff - <(echo '[libc.so.6]')
