// Every rule leads to its place in the specification.

#include "harness/result/specification.hpp"

#include <gmock/gmock.h>

#include "harness/run/blame.hpp"

namespace clvet::internal {
namespace {

std::string link_to(const std::string& section) { return specification_link({.section = section}); }

TEST(Specification, LinksNameTheDocumentAndTheAnchor) {
  using ::testing::EndsWith;
  EXPECT_THAT(link_to("C: Work-Item Functions; API: Pipes"), EndsWith("OpenCL_C.html#work-item-functions"));
  EXPECT_THAT(link_to("API: Flush and Finish"), EndsWith("OpenCL_API.html#_flush_and_finish"));
  EXPECT_THAT(link_to("API: Querying Devices"), EndsWith("OpenCL_API.html#platform-querying-devices"));
  EXPECT_THAT(link_to("Ext: cl_ext_float_atomics"), EndsWith("#cl_ext_float_atomics"));
  EXPECT_EQ(link_to("A vendor's manual: Barriers"), "");
}

TEST(Specification, EveryBundledRuleHasALink) {
  for (const Rule& rule : all_rules()) EXPECT_NE(specification_link(citation_of(rule)), "") << rule.id;
}

}  // namespace
}  // namespace clvet::internal
