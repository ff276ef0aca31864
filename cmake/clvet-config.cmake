# Gives clvet::harness, clvet::main and clvet_add_suite().
include(CMakeFindDependencyMacro)
find_dependency(OpenCL 3.0)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/clvet_libraries.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/clvet-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/clvet_add_suite.cmake)
