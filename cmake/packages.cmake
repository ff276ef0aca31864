# What 'cmake --install' and CPack deliver: the executables, and the harness for private suites.

list(TRANSFORM suites PREPEND test_ OUTPUT_VARIABLE suite_executables)
install(TARGETS clvet ${suite_executables})
install(DIRECTORY scripts/baselines DESTINATION ${CMAKE_INSTALL_DATADIR}/clvet)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md LICENSE TYPE DOC)

# The notices of what the executables hold, as the build machine's packages give them. Each entry has a library's name,
# and then the names that distributions give to its folder.
string(REGEX MATCH "^[0-9]+" gcc_major ${CMAKE_CXX_COMPILER_VERSION})
foreach(entry IN ITEMS "CLI11 libcli11-dev cli11 cli11-devel" "fmt libfmt-dev" "pugixml libpugixml-dev"
                       "nlohmann-json nlohmann-json3-dev json-devel" "pcre2 libpcre2-dev" "utfcpp libutfcpp-dev utf8cpp"
                       "opencl-headers opencl-c-headers" "libstdc++ gcc-${gcc_major}-base libgcc gcc-libs")
  separate_arguments(folders UNIX_COMMAND ${entry})
  list(GET folders 0 library)
  list(TRANSFORM folders PREPEND share/licenses/ OUTPUT_VARIABLE licence_folders)
  list(TRANSFORM folders PREPEND share/doc/)
  find_file(CLVET_NOTICE_${library} NAMES copyright LICENSE LICENSE.md LICENSE.MIT LICENSE.rst LICENCE COPYING
            PATHS ${CMAKE_PREFIX_PATH} ${CMAKE_SYSTEM_PREFIX_PATH} PATH_SUFFIXES ${folders} ${licence_folders}
            NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
  if(CLVET_NOTICE_${library})
    file(REAL_PATH ${CLVET_NOTICE_${library}} notice)
    install(FILES ${notice} DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences RENAME ${library}.txt)
  else()
    install(CODE "message(WARNING \"The licence of ${library} was not found. Set CLVET_NOTICE_${library} to its file.\")")
  endif()
endforeach()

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
