file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "_main\\.cpp$")

# fmt's headers alone: data/format.cpp compiles its implementation.
add_library(clvet_fmt INTERFACE)
target_include_directories(clvet_fmt SYSTEM INTERFACE $<TARGET_PROPERTY:fmt::fmt-header-only,INTERFACE_INCLUDE_DIRECTORIES>)

add_library(clvet_harness STATIC ${sources})
add_library(clvet::harness ALIAS clvet_harness)
target_include_directories(clvet_harness
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/clvet>)
target_compile_features(clvet_harness PUBLIC cxx_std_20)
target_compile_definitions(clvet_harness PRIVATE CLVET_VERSION="${PROJECT_VERSION}")
target_link_libraries(clvet_harness
  PUBLIC OpenCL::OpenCL Threads::Threads ${CMAKE_DL_LIBS}
  PRIVATE clvet::pugixml clvet::pcre2 $<BUILD_INTERFACE:CLI11::CLI11> $<BUILD_INTERFACE:clvet_fmt>
          $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
          # Version 4 of utfcpp renamed its target.
          $<BUILD_INTERFACE:$<IF:$<TARGET_EXISTS:utf8cpp::utf8cpp>,utf8cpp::utf8cpp,utf8cpp>>)
target_include_directories(clvet_harness SYSTEM PRIVATE ${CLVET_PCRE2_INCLUDE_DIR})
# A driver may need a newer libstdc++ than the system's. If the process has already loaded the older one, the ICD
# loader drops that driver without a word. So no executable may load it, directly or through a library, nor export
# its own copy's symbols.
target_link_options(clvet_harness INTERFACE -static-libstdc++ -static-libgcc LINKER:--exclude-libs,libstdc++.a)

if(CLVET_SANITIZE)
  target_compile_options(clvet_harness PUBLIC -fsanitize=address,undefined -fno-sanitize-recover=all -g1)
  target_compile_definitions(clvet_harness PUBLIC _GLIBCXX_ASSERTIONS)
  # Relocating the sanitizers' tables would take a quarter of each process's start.
  target_link_options(clvet_harness INTERFACE -fsanitize=address,undefined -static-libasan -static-libubsan -no-pie)
endif()

# Every executable has the rules, first words and features of all bundled suites, so that any test can cite any rule
# and suites can share a baseline.
list(TRANSFORM suites REPLACE ".+" "${PROJECT_SOURCE_DIR}/test_\\0/rules.cpp" OUTPUT_VARIABLE rule_sources)
add_library(clvet_rules STATIC ${rule_sources})
target_link_libraries(clvet_rules PUBLIC clvet::harness PRIVATE $<BUILD_INTERFACE:clvet_fmt>)
add_library(clvet::rules ALIAS clvet_rules)
add_library(clvet_all_rules INTERFACE)
add_library(clvet::all_rules ALIAS clvet_all_rules)
# An export does not rename a target inside this expression, so it has the name that is installed.
target_link_libraries(clvet_all_rules INTERFACE "$<LINK_LIBRARY:WHOLE_ARCHIVE,clvet::rules>")

set(standard_headers <algorithm> <filesystem> <functional> <iomanip> <iostream> <map> <set> <sstream>)
target_precompile_headers(clvet_harness PRIVATE ${standard_headers} <fmt/core.h>)
set_source_files_properties(data/format.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
if(NOT CMAKE_BUILD_TYPE)
  # Profiles show these in every start, or in a report on many results. GCC crashes on headers that were precompiled
  # at another level.
  set_source_files_properties(
    app/report.cpp gate/triage.cpp gate/verdict.cpp report/junit.cpp result/json.cpp result/merge.cpp
    result/results_file.cpp suite/axes.cpp suite/command_graph.cpp suite/registry.cpp
    PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
endif()
target_precompile_headers(clvet_rules PRIVATE
  <numeric> data/format.hpp suite/checks.hpp suite/misuse.hpp suite/rules.hpp suite/test.hpp)

# Holds main() for the executable of one suite.
add_library(clvet_main STATIC app/suite_main.cpp)
add_library(clvet::main ALIAS clvet_main)
target_link_libraries(clvet_main PUBLIC clvet_all_rules clvet::harness)

set_target_properties(clvet_harness PROPERTIES EXPORT_NAME harness)
set_target_properties(clvet_rules PROPERTIES EXPORT_NAME rules)
set_target_properties(clvet_all_rules PROPERTIES EXPORT_NAME all_rules)
set_target_properties(clvet_main PROPERTIES EXPORT_NAME main)
