#pragma once

// Entry points that only a few tests call.

#include "harness/cl/api.hpp"

namespace clvet::api {

#define CLVET_ENTRY_POINT(name, major, minor) \
  inline constexpr EntryPoint<decltype(::name)> name { &::name, #name, {major, minor}, }

CLVET_ENTRY_POINT(clCreateImage2D, 1, 0);
CLVET_ENTRY_POINT(clCreateImage3D, 1, 0);
CLVET_ENTRY_POINT(clEnqueueNativeKernel, 1, 0);
CLVET_ENTRY_POINT(clGetPlatformIDs, 1, 0);
CLVET_ENTRY_POINT(clUnloadCompiler, 1, 0);
CLVET_ENTRY_POINT(clUnloadPlatformCompiler, 1, 2);

#undef CLVET_ENTRY_POINT

}  // namespace clvet::api
