cmake_minimum_required(VERSION 3.25)
project(clvet VERSION 0.2.0 DESCRIPTION "Conformance-style tests for OpenCL drivers" LANGUAGES CXX)

option(CLVET_SUITES "Build the bundled suites, and not only the harness" ${PROJECT_IS_TOP_LEVEL})
option(CLVET_SELFTEST "Build clvet's own tests and the fault layer" OFF)
option(CLVET_SANITIZE "Build the harness and the suites with AddressSanitizer and UBSan" OFF)

if(NOT CMAKE_BUILD_TYPE)
  # Nearly all the time of a run is the driver's, so more optimisation would only slow the build.
  add_compile_options(-Og)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# Designated initialisers leave members out on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)

find_package(OpenCL 3.0 REQUIRED)
find_package(Threads REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(utf8cpp REQUIRED)
find_path(CLVET_PCRE2_INCLUDE_DIR pcre2.h REQUIRED)
include(cmake/clvet_libraries.cmake)

# Each is the folder test_NAME.
set(suites
  pipes
  async_copy
  barriers
  pipelining
  versions
  address_spaces
  images
  collectives
  atomics
  svm
  device_enqueue
  programs
  generated
)

include(GNUInstallDirs)
include(cmake/clvet_add_suite.cmake)
add_subdirectory(harness)
if(NOT CLVET_SUITES)
  return()
endif()

add_executable(clvet harness/app/clvet_main.cpp)
target_link_libraries(clvet PRIVATE clvet::all_rules)
foreach(suite IN LISTS suites)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS test_${suite}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/rules\\.cpp$")
  clvet_add_suite(${suite} ${sources})
  target_link_libraries(test_${suite}_cases PRIVATE clvet_fmt)
  target_precompile_headers(test_${suite}_cases REUSE_FROM clvet_rules)
  target_link_libraries(clvet PRIVATE test_${suite}_cases)
endforeach()

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/packages.cmake)
endif()
if(CLVET_SELFTEST)
  enable_testing()
  add_subdirectory(selftest)
endif()
