#include "harness/suite/rules.hpp"

namespace clvet::generated {
namespace {

const SuiteDeclaration suite{{.name = "generated", .first_words = {"generated"}}};

const Rules rules{
    {"generated.defined-result", Strength::derived, "C: The OpenCL C Programming Language",
     "A kernel that has no race, and no undefined, implementation-defined or inexact operation, gives the "
     "one result that the language defines."}};

}  // namespace
}  // namespace clvet::generated
