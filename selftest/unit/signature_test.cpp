#include "harness/run/signature.hpp"

#include <gmock/gmock.h>

#include "harness/data/text.hpp"

namespace clvet::internal {
namespace {

const std::vector<os::Frame> in_driver{
    {"libc.so.6", "0x10", "abort"}, {"libacme.so", "0x20", ""}, {"clvet", "0x30", ""}};

TEST(Signatures, MissingSymbolsOfOneFeatureAreOneCause) {
  const auto missing = [](const std::string& symbols) {
    return signature_of_build_log("JIT session error: Symbols not found: [ " + symbols + " ]");
  };
  EXPECT_EQ(missing("__sub_group_commit_read_pipe, __sub_group_reserve_read_pipe"),
            "missing symbol __sub_group_*_pipe");
  EXPECT_EQ(missing("__sub_group_reserve_write_pipe"), "missing symbol __sub_group_*_pipe");
  EXPECT_NE(missing("__work_group_reserve_write_pipe"), missing("__sub_group_reserve_write_pipe"));
  EXPECT_EQ(missing("anon.31c392473637538a57de1321641f2e27.0"), missing("anon.467b5abb1a54fcfcbe1e183b2cb3b711.1"));
  EXPECT_EQ(missing("_Z8prefetchPKim"), signature_of_build_log("ld: undefined reference to `_Z8prefetchPKfm'"));
}

TEST(Signatures, BuildErrorsLoseTheirPlaceAndTypes) {
  EXPECT_EQ(signature_of_build_log("error: /tmp/a_Xy.cl:9:43: no 'f' for 'int4' in c3_k"),
            signature_of_build_log("<source>:120:1: error: no 'f' for 'uchar' in k\nerror: another"));
  EXPECT_NE(signature_of_build_log("error: undeclared identifier 'a'"),
            signature_of_build_log("error: undeclared identifier 'b'"));
  EXPECT_EQ(signature_of_build_log("the build failed"), "");
}

TEST(Signatures, AssertionsDifferByPlaceButNotByProgram) {
  const auto failed = [](const std::string& line) {
    return signature_of_crash("noise\n" + line + "\nStack dump:\n0. x", in_driver, true);
  };
  EXPECT_EQ(failed("clvet: /a/b.c:1234: f: Assertion `x' failed."),
            failed("test_pipes: /c/b.c:1234: f: Assertion `x' failed."));
  EXPECT_NE(failed("clvet: b.c:1234: f: Assertion `x' failed."),
            failed("clvet: b.c:1299: f: Assertion `x' failed."));
  EXPECT_EQ(failed("LLVM ERROR: at 0x55aa in %12"), failed("LLVM ERROR: at 0x7f01 in %x.3"));
  EXPECT_NE(failed("abort 1"), failed("abort 2"));
  const std::string rust_frames = "\nstack backtrace:\n   0: unwind\nnote: Some details are omitted";
  EXPECT_NE(failed("panicked at a.rs" + rust_frames), failed("panicked at b.rs" + rust_frames));
}

TEST(Signatures, DamagedHeapsAndKernelsHaveNone) {
  EXPECT_EQ(signature_of_crash("", in_driver, false), "libacme.so+0x20");
  EXPECT_EQ(signature_of_crash("free(): invalid pointer\n", in_driver, true), "");
  EXPECT_EQ(signature_of_crash("", {{"libc.so.6", "0x1", "malloc"}, in_driver[1]}, false), "");
  EXPECT_EQ(signature_of_crash("", {{"", "0x7f00", ""}, in_driver[1]}, false), "");
  EXPECT_EQ(signature_of_crash("", {{"c3_k.so", "0x7", "c3_k"}, in_driver[1]}, false), "");
}

TEST(Signature, MissingFunctionCountsOnlyWhereItIsSurelyCalled) {
  const std::string log = "Symbols not found: [ __commit_pipe, _Z7shufflei, rotate ]";
  const auto called = [&](const char* source) { return join(missing_functions_called_by(source, log), " "); };
  EXPECT_EQ(called("commit_pipe (p); rotate(x, 1); shuffle(x);"), "commit_pipe rotate");
  EXPECT_EQ(called("group_commit_pipe(p); int rotate; // rotate(x)\n/* \ncommit_pipe(p) */"), "");
  EXPECT_EQ(called("#ifdef FAST\nrotate(x, 1);\n#endif"), "");
}

}  // namespace
}  // namespace clvet::internal
