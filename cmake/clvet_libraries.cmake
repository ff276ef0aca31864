# The libraries that the harness links, which an installed clvet must find again.

find_package(pugixml 1.11 REQUIRED)
if(NOT TARGET clvet::pugixml)
  add_library(clvet::pugixml INTERFACE IMPORTED GLOBAL)
  if(TARGET pugixml::static)
    target_link_libraries(clvet::pugixml INTERFACE pugixml::static)
  else()
    # A shared pugixml brings the system's libstdc++ into the process. See "Processes" in docs/architecture.md.
    target_link_libraries(clvet::pugixml INTERFACE pugixml::pugixml)
  endif()

  find_library(CLVET_PCRE2_LIBRARY NAMES libpcre2-8.a pcre2-8 REQUIRED)
  add_library(clvet::pcre2 INTERFACE IMPORTED GLOBAL)
  target_link_libraries(clvet::pcre2 INTERFACE ${CLVET_PCRE2_LIBRARY})
endif()
