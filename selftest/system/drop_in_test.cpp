// A suite stands in for a Khronos CTS binary.

#include "harness/result/json.hpp"
#include "selftest/system/command.hpp"

namespace clvet::internal {
namespace {

class DropIn : public CommandTest {
 protected:
  const std::string two_platforms =
      concat("test_barriers barrier_flood_fill_1d ", icd(), ' ', icd("oclgrind"), ' ');
};

TEST_F(DropIn, WordsAndEnvironmentChooseTheDevice) {
  expect_outcome(two_platforms + "pid1 id0 all", 0, "Device: Oclgrind");
  expect_outcome(two_platforms + "CL_DEVICE_TYPE_GPU", 0, "Device: Oclgrind");
  expect_outcome("CL_PLATFORM_INDEX=1 CL_DEVICE_TYPE=CL_DEVICE_TYPE_DEFAULT " + two_platforms, 0,
                 "Device: Oclgrind");
  expect_outcome("CL_PLATFORM_INDEX=1 " + two_platforms + "pid0 cpu", 0, "Portable Computing Language");
  expect_outcome("CL_PLATFORM_INDEX=1 " + two_platforms + "--device 0", 0, "Portable Computing Language");
  expect_outcome("CL_DEVICE_INDEX=1 " + two_platforms + "pid0", 2, "there is no device id1");
  expect_outcome("CL_DEVICE_TYPE=fpga " + two_platforms, 2, "CL_DEVICE_TYPE is 'fpga'");
}

TEST_F(DropIn, PlatformsCountAsTheLoaderHasThem) {
  // Debian's loader puts a platform with a GPU first, whatever its file is called.
  shell(concat("mkdir vendors; cp ", in_source_tree(".drivers/pocl.icd"), " vendors/a.icd; cp ",
               in_source_tree(".drivers/oclgrind.icd"), " vendors/b.icd"));
  save("first.c", R"(#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
int main(void) { cl_platform_id p; char name[256]; clGetPlatformIDs(1, &p, 0); clGetPlatformInfo(p, CL_PLATFORM_NAME, 256, name, 0); printf("%s", name); })");
  const Finished first = shell("cc first.c -lOpenCL && OCL_ICD_VENDORS=vendors ./a.out");
  ASSERT_EQ(first.exit_code, 0) << first.output;
  for (const char* choice : {"pid0", ""})
    expect_outcome(concat("OCL_ICD_VENDORS=vendors test_versions version_strings ", choice), 0,
                   concat('(', first.output, ','));
}

TEST_F(DropIn, TestAskedForByItsCtsNameAnswersToIt) {
  const std::string name = "async_copy_global_to_local2D";
  expect_outcome(concat("CL_CONFORMANCE_RESULTS_FILENAME=cts.json test_async_copy ", icd(), ' ', name,
                        " --num-threadpool-threads 1 --invalid-object-scenarios=nullptr"),
                 0, name + " test not supported");
  const Json file = Json::parse(contents("cts.json"));
  EXPECT_EQ(file.at("args"), "--invalid-object-scenarios=nullptr --num-threadpool-threads 1");
  EXPECT_EQ(file.at("results"), Json({{name, "skip"}}));
  expect_outcome("test_async_copy -list async_work_group_copy_fence_import_after_export_aliased_global", 0,
                 "async_fence_global_write_read_one_flag_int_x1");
}

TEST_F(DropIn, SizeSeedAndShortRun) {
  shell(concat("test_pipes 'pipe_readwrite_in*' ", icd(), " --output out -w -m cpu 100 randomize"));
  const RunHeader header = Json::parse(split(contents("out/results.jsonl"), '\n')[0]);
  EXPECT_EQ(header.elements, 100);
  EXPECT_NE(header.seed, 1);
  EXPECT_EQ(header.cases, 1);
  EXPECT_EQ(shell("CL_WIMPY_MODE=1 test_pipes --list").output, shell("test_pipes --list --tier quick").output);
}

TEST_F(DropIn, LinesAndResultsFileSumCasesUpByTest) {
  const std::string command =
      concat("CL_CONFORMANCE_RESULTS_FILENAME=cts.json ", layered("crash=short16*"), "clvet run ", icd(),
             " prefetch barrier_flood_fill pipe_readwrite_int -w -t 2 --compilation-mode online ");
  const Finished finished = shell(command);
  EXPECT_EQ(finished.exit_code, 1);
  const std::vector<std::string> lines = split(finished.output, '\n');
  EXPECT_THAT(lines, ::testing::IsSupersetOf({"prefetch FAILED", "barrier_flood_fill passed",
                                              "pipe_readwrite_int test not supported"}));
  EXPECT_EQ(lines.back(), "FAILED 1 of 2 tests.");
  const Json expected = Json::parse(R"({"cmd": "clvet", "args": "--compilation-mode online --wimpy -t 2",
    "results": {"prefetch": "fail", "barrier_flood_fill": "pass", "pipe_readwrite_int": "skip"}})");
  EXPECT_EQ(Json::parse(contents("cts.json")), expected);

  save("known.txt", "prefetch_short_x16,Crash,FAILED before\n");
  EXPECT_THAT(shell(command + "--baseline known.txt").output, Not(HasSubstr("FAILED")));
  EXPECT_EQ(Json::parse(contents("cts.json")), expected);
  shell(command + "--device 9");
  EXPECT_THAT(contents("cts.json"), Not(HasSubstr("pass")));
}

}  // namespace
}  // namespace clvet::internal
