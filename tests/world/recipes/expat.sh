cmake -G Ninja -S expat -B out -DCMAKE_BUILD_TYPE=None -DEXPAT_BUILD_{DOCS,EXAMPLES}=OFF
ninja -C out -j"$JOBS" runtests xmlwf
out/tests/runtests
