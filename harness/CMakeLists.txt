file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "_main\\.cpp$")

add_library(clvet_harness STATIC ${sources})
add_library(clvet::harness ALIAS clvet_harness)
target_include_directories(clvet_harness
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/clvet>)
target_compile_features(clvet_harness PUBLIC cxx_std_20)
target_compile_definitions(clvet_harness PRIVATE CLVET_VERSION="${PROJECT_VERSION}")
target_link_libraries(clvet_harness
  PUBLIC OpenCL::OpenCL Threads::Threads ${CMAKE_DL_LIBS}
  PRIVATE pugixml::static $<BUILD_INTERFACE:CLI11::CLI11> $<BUILD_INTERFACE:fmt::fmt-header-only>
          $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
# A driver may need a newer libstdc++ than the system's. If the process has already loaded the older one, the ICD
# loader drops that driver without a word. So no executable may load it, directly or through a library, nor export
# its own copy's symbols.
target_link_options(clvet_harness INTERFACE -static-libstdc++ -static-libgcc LINKER:--exclude-libs,libstdc++.a)

if(CLVET_SANITIZE)
  target_compile_options(clvet_harness PUBLIC -fsanitize=address,undefined -fno-sanitize-recover=all -g1)
  target_compile_definitions(clvet_harness PUBLIC _GLIBCXX_ASSERTIONS)
  target_link_options(clvet_harness INTERFACE -fsanitize=address,undefined -static-libasan -static-libubsan)
endif()

# Holds main() for the executable of one suite.
add_library(clvet_main STATIC app/suite_main.cpp)
add_library(clvet::main ALIAS clvet_main)
target_link_libraries(clvet_main PUBLIC clvet::harness)

set_target_properties(clvet_harness PROPERTIES EXPORT_NAME harness)
set_target_properties(clvet_main PROPERTIES EXPORT_NAME main)
