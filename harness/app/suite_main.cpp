#include "harness/app/entry.hpp"

int main(int argc, char** argv) { return clvet::internal::program_main(argc, argv, false); }
