#include "harness/suite/rules.hpp"

namespace clvet::generated {
namespace {

const SuiteDeclaration suite{{.name = "generated", .first_words = {"generated"}}};

}  // namespace
}  // namespace clvet::generated
