find_package(GTest 1.12 REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS layer/*.cpp)
add_library(layer_objects OBJECT ${sources})
target_include_directories(layer_objects PRIVATE ${PROJECT_SOURCE_DIR} ${OpenCL_INCLUDE_DIRS})
target_compile_features(layer_objects PRIVATE cxx_std_20)
target_compile_options(layer_objects PRIVATE -O0)
target_precompile_headers(layer_objects PRIVATE <algorithm> <functional> <map> <string> <tuple> <vector>)
set_target_properties(layer_objects PROPERTIES CXX_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
add_library(clvet_layer MODULE)
target_link_libraries(clvet_layer PRIVATE layer_objects)
set_target_properties(clvet_layer PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# As for the executables: the system's libstdc++ would keep a driver from loading its own.
target_link_options(clvet_layer PRIVATE -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)

clvet_add_suite(example ${PROJECT_SOURCE_DIR}/examples/private_suite/reverse.cpp)
clvet_add_suite(released released/0.1/private_suite/reverse.cpp)
file(GLOB sources CONFIGURE_DEPENDS fixture_suite/*.cpp)
clvet_add_suite(fixture ${sources})
target_link_libraries(test_fixture_cases PRIVATE clvet_fmt)
target_precompile_headers(test_fixture_cases REUSE_FROM clvet_rules)

# A program that runs clvet, and knows its cases.
function(add_tool name)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  add_executable(${name} ${sources})
  target_compile_options(${name} PRIVATE -O0)
  target_compile_definitions(${name} PRIVATE
    CLVET_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    CLVET_BIN_DIR="$<TARGET_FILE_DIR:clvet>"
    CLVET_LAYER="$<TARGET_FILE:clvet_layer>")
  list(TRANSFORM suites REPLACE ".+" "test_\\0_cases" OUTPUT_VARIABLE case_libraries)
  target_link_libraries(${name} PRIVATE ${case_libraries} clvet::all_rules clvet_fmt nlohmann_json::nlohmann_json)
endfunction()

add_tool(mutate mutate/*.cpp)
target_link_libraries(mutate PRIVATE layer_objects CLI11::CLI11)
add_test(NAME mutate.whole COMMAND mutate)
set_tests_properties(mutate.whole PROPERTIES PROCESSORS 2 TIMEOUT 3600 LABELS full)

add_tool(selftest unit/*.cpp system/*.cpp)
target_link_libraries(selftest PRIVATE GTest::gmock GTest::gtest_main clvet::pugixml)
target_precompile_headers(selftest PRIVATE system/command.hpp)
# Under the sanitizers, starting up can take longer than the default limit for listing tests.
gtest_discover_tests(selftest TEST_FILTER "-*Full*" DISCOVERY_TIMEOUT 120 PROPERTIES TIMEOUT 900)
gtest_discover_tests(selftest TEST_FILTER "*Full*" DISCOVERY_TIMEOUT 120 PROPERTIES TIMEOUT 3600 LABELS full)

# The suites on a real driver, against its baseline. Which known bugs show depends on the processor.
function(add_driver_test name driver label)
  add_test(NAME driver.${name}
    COMMAND clvet run --icd ${PROJECT_SOURCE_DIR}/.drivers/${driver}.icd
            --baseline ${PROJECT_SOURCE_DIR}/scripts/baselines/${driver}.txt --allow-fixed --timeout 30
            --flakes ${CMAKE_CURRENT_SOURCE_DIR}/processor_dependent.txt
            --output ${CMAKE_CURRENT_BINARY_DIR}/results/${name} --overwrite ${ARGN})
  # Two workers can damage PoCL's kernel cache, by chance and for good: see docs/findings.md.
  set_tests_properties(driver.${name} PROPERTIES
    LABELS "${label};${driver}" PROCESSORS 2 TIMEOUT 3600 ENVIRONMENT
    "RUSTICL_ENABLE=llvmpipe;POCL_KERNEL_CACHE=0;XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache")
endfunction()

add_driver_test(intel.quick intel sample --tier quick --require pipes)
# PoCL compiles slowly, so it gets every fifth case.
add_driver_test(pocl7.quick pocl7 sample --tier quick --shard 1/5)
add_driver_test(rusticl.quick rusticl sample --tier quick)
add_driver_test(intel.default intel full --require pipes)
foreach(driver IN ITEMS pocl pocl7 rusticl)
  add_driver_test(${driver}.default ${driver} full)
endforeach()
foreach(route IN ITEMS binary link spir-v)
  add_driver_test(intel.${route} intel full --tier quick --compilation-mode ${route})
endforeach()
