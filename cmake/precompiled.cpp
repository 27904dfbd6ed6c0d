// CMake builds the precompiled header as a part of this empty source.
