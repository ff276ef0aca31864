# What 'cmake --install' and CPack deliver: the executables, and the harness for private suites.

list(TRANSFORM suites PREPEND test_ OUTPUT_VARIABLE suite_executables)
install(TARGETS clvet ${suite_executables})
install(DIRECTORY scripts/baselines DESTINATION ${CMAKE_INSTALL_DATADIR}/clvet)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md LICENSE TYPE DOC)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/clvet)
install(TARGETS clvet_harness clvet_rules clvet_all_rules clvet_main EXPORT clvet-targets)
install(EXPORT clvet-targets NAMESPACE clvet:: DESTINATION ${config_folder})
install(FILES harness/clvet.hpp DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/clvet/harness)
install(DIRECTORY harness/cl harness/data harness/language harness/suite
        DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/clvet/harness
        FILES_MATCHING PATTERN *.hpp)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(clvet-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/clvet-config.cmake cmake/clvet_add_suite.cmake cmake/clvet_libraries.cmake
              ${PROJECT_BINARY_DIR}/clvet-config-version.cmake
        DESTINATION ${config_folder})

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The clvet project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libpcre2-dev, libpugixml-dev, ocl-icd-opencl-dev")
include(CPack)
