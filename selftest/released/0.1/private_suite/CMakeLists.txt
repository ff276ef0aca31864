# A suite outside clvet's tree. It uses an installed clvet, or with -DCLVET_GIT=URL fetches the source.
cmake_minimum_required(VERSION 3.25)
project(private_suite LANGUAGES CXX)

set(CLVET_GIT "" CACHE STRING "A git URL of clvet")
set(CLVET_GIT_TAG main CACHE STRING "Its branch, tag or commit")
if(CLVET_GIT)
  include(FetchContent)
  FetchContent_Declare(clvet GIT_REPOSITORY ${CLVET_GIT} GIT_TAG ${CLVET_GIT_TAG})
  FetchContent_MakeAvailable(clvet)
else()
  find_package(clvet 0.1 REQUIRED)
endif()

clvet_add_suite(private reverse.cpp)
