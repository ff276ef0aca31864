# clvet_add_suite(NAME SOURCE...) makes the executable test_NAME, and the object library test_NAME_cases.
function(clvet_add_suite name)
  add_library(test_${name}_cases OBJECT ${ARGN})
  target_compile_definitions(test_${name}_cases PRIVATE CLVET_SUITE="${name}")
  target_link_libraries(test_${name}_cases PUBLIC clvet::harness)
  add_executable(test_${name})
  target_link_libraries(test_${name} PRIVATE test_${name}_cases clvet::main)
endfunction()
