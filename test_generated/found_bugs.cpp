// Each bug that a generated test has found, as a directed case.

#include "harness/suite/test.hpp"
