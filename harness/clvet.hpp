#pragma once

// The one header that a suite includes.

#include "harness/data/text.hpp"
#include "harness/suite/fixture.hpp"
#include "harness/suite/kernel_source.hpp"
#include "harness/suite/misuse.hpp"
#include "harness/suite/rules.hpp"
#include "harness/suite/test.hpp"
