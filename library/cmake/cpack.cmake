# `cpack` makes a .tar.gz and a .deb. A build serves one platform, so their names include it.
set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_NAME rocspx-${ROCSPX_PLATFORM})
set(CPACK_PACKAGE_CONTACT "The rocspx project")
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_PACKAGE_PROVIDES rocspx)
set(CPACK_DEBIAN_PACKAGE_CONFLICTS rocspx)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# A vendor's libraries may come from no package. This tells dpkg-shlibdeps where to find them.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${CUDAToolkit_LIBRARY_DIR} ${hip_LIB_INSTALL_DIR})
include(CPack)
