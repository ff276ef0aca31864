find_package(GTest 1.12 REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS layer/*.cpp)
add_library(clvet_layer MODULE ${sources})
target_include_directories(clvet_layer PRIVATE ${PROJECT_SOURCE_DIR} ${OpenCL_INCLUDE_DIRS})
target_compile_features(clvet_layer PRIVATE cxx_std_20)
set_target_properties(clvet_layer PROPERTIES CXX_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# As for the executables: the system's libstdc++ would keep a driver from loading its own.
target_link_options(clvet_layer PRIVATE -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)

file(GLOB sources CONFIGURE_DEPENDS unit/*.cpp system/*.cpp)
add_executable(selftest ${sources})
target_compile_options(selftest PRIVATE -O0)
target_compile_definitions(selftest PRIVATE
  CLVET_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  CLVET_BIN_DIR="$<TARGET_FILE_DIR:clvet>"
  CLVET_LAYER="$<TARGET_FILE:clvet_layer>")
list(TRANSFORM suites REPLACE ".+" "test_\\0_cases" OUTPUT_VARIABLE case_libraries)
target_link_libraries(selftest PRIVATE ${case_libraries} GTest::gmock GTest::gtest_main nlohmann_json::nlohmann_json)
gtest_discover_tests(selftest TEST_FILTER "-*Full*" PROPERTIES TIMEOUT 900)
gtest_discover_tests(selftest TEST_FILTER "*Full*" PROPERTIES TIMEOUT 3600 LABELS full)

# The suites on a real driver, against its baseline. Which known bugs show depends on the processor.
function(add_driver_test name driver label)
  add_test(NAME driver.${name}
    COMMAND clvet run --icd ${PROJECT_SOURCE_DIR}/.drivers/${driver}.icd
            --baseline ${PROJECT_SOURCE_DIR}/scripts/baselines/${driver}.txt --allow-fixed --timeout 30 ${ARGN})
  set_tests_properties(driver.${name} PROPERTIES
    LABELS "${label};${driver}" PROCESSORS 2 TIMEOUT 3600 ENVIRONMENT RUSTICL_ENABLE=llvmpipe)
endfunction()

add_driver_test(intel.default intel regular --require pipes)
foreach(driver IN ITEMS pocl pocl7 rusticl)
  add_driver_test(${driver}.quick ${driver} regular --tier quick)
  add_driver_test(${driver}.default ${driver} full)
endforeach()
