# `cpack` in the build folder makes a tarball that can be unpacked anywhere, and a Debian package.
set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_NAME quern)
set(CPACK_PACKAGE_CONTACT "The Quern authors")
set(CPACK_PACKAGE_DESCRIPTION
    "Quern preprocesses, compiles, assembles and links in one process. It takes gcc's options and uses the system's libraries.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_SYSTEM_NAME linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.36), libc6-dev, libgcc-12-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libstdc++-12-dev")
include(CPack)
