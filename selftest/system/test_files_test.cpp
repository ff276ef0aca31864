#include "selftest/system/command.hpp"

namespace clvet::internal {
namespace {

class TestFiles : public CommandTest {
 protected:
  void SetUp() override {
    if (!is_installed("intel")) GTEST_SKIP() << "needs Intel's runtime";
  }

  Recorded run_files(const std::string& arguments, const std::string& behaviours = "") const {
    return run("--jobs 1 " + arguments, behaviours, "intel");
  }

  void copy_examples() const { shell("cp -r " + in_source_tree("examples/test_files") + " t"); }

  static std::string file_with(const std::string& config, const std::string& output, const std::string& body) {
    return concat("/*!\n[config]\n", config, "\n[test]\nkernel_name: k\narg_out: 0 buffer ", output, "\n!*/\n",
                  body);
  }

  static std::map<std::string, std::string> statuses(const Recorded& recorded) {
    std::map<std::string, std::string> all;
    for (const auto& [name, result] : recorded.results) all[name] = status_name(result.status);
    return all;
  }
};

TEST_F(TestFiles, ExamplesPassAndOutliveACrash) {
  copy_examples();
  for (const char* route : {"online", "link"}) {
    const Recorded result = run_files(concat("t --compilation-mode ", route));
    EXPECT_EQ(result.exit_code, 0) << result.output;
    EXPECT_THAT(result.output, HasSubstr("7 passed"));
  }
  const Recorded crashed = run_files("t/arguments.program_test", "crash=place");
  EXPECT_EQ(crashed.troubles(), (Troubles{{"file_t__arguments__null_pointer_and_offset", "crash"},
                                          {"file_t__arguments__wrong_on_purpose", "crash"}}));
}

TEST_F(TestFiles, EachFileGetsItsOwnVerdict) {
  const std::string writes_one = "kernel void k(global int* out) { out[0] = 1; }";
  save("t/good.cl", file_with("", "int[1] 1", writes_one));
  save("t/malformed.cl", file_with("", "int[2] 1", writes_one));
  save("t/unwritten.cl", file_with("", "int[2] 1 0", writes_one));
  save("t/overrun.cl", file_with("", "char[1] 1", writes_one));
  save("t/copy.cl",
       file_with(
           "global_size: 2 0 0", "int[1] 1\narg_in: 1 buffer int[1] 1",
           "kernel void k(global int* out, global int* in) { out[get_global_id(0)] = in[get_global_id(0)]; }"));
  save("t/agrees.cl", file_with("expect_test_fail: true", "int[1] 1", writes_one));
  save("t/extension.cl", file_with("require_device_extensions: cl_acme_none", "int[1] 2", "no program"));
  save("t/device.cl", file_with("device_regex: ^$", "int[1] 2", "no program"));
  save("t/version.cl", file_with("clc_version_min: 90", "int[1] 2", "no program"));
  save("t/old.cl", file_with("clc_version_max: 12", "int[1] 120",
                             "kernel void k(global int* out) { *out = __OPENCL_C_VERSION__; }"));
  save("t/refused.cl", "/*!\n[config]\nexpect_build_fail: true\n!*/ no program");
  save("t/builds.cl", "/*!\n[config]\nexpect_build_fail: true\n!*/" + writes_one);
  save("t/part.cl", "kernel void k(global int* out) { *out = VALUE; }");
  save("t/whole.program_test", "[config]\nprogram_source_file: part.cl\nbuild_options: -D VALUE=1");
  const Recorded result = run_files("t");
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.output, HasSubstr("t/malformed.cl:6: expected 2 values, found 1"));
  EXPECT_EQ(statuses(result), (Troubles{{"file_t__good__k", "pass"},
                                        {"file_t__malformed__unreadable", "error"},
                                        {"file_t__unwritten__k", "fail"},
                                        {"file_t__overrun__k", "fail"},
                                        {"file_t__agrees__k", "fail"},
                                        {"file_t__copy__k", "fail"},
                                        {"file_t__extension__k", "skip"},
                                        {"file_t__device__k", "skip"},
                                        {"file_t__version__k", "skip"},
                                        {"file_t__old__k", "pass"},
                                        {"file_t__refused__build", "pass"},
                                        {"file_t__builds__build", "fail"},
                                        {"file_t__whole__build", "pass"}}));
  EXPECT_EQ(result.results.at("file_t__overrun__k").diagnosis->cause.symptom, Symptom::out_of_bounds);
  expect_outcome("clvet run --list t", 1, "file_t__good__k");
}

TEST_F(TestFiles, FailuresCanBeHadAgainFromAnyFolder) {
  const std::string fault = "replace=+ 0.5f=>+ 0.75f";
  save("it's here/half.h", "#define MORE + 0.5f\n");
  save("it's here/add.cl", file_with("", "float[1] 1.5 tolerance 0.1",
                                     "#include \"half.h\"\nkernel void k(global float* out) { *out = 1 MORE; }"));
  const std::string name = "file_it_s_here__add__k";
  const Recorded result = run_files("it*", fault);
  ASSERT_EQ(result.troubles(), (Troubles{{name, "fail"}})) << result.output;
  expect_outcome("cd / && " + layered(fault) + result.results.at(name).diagnosis->replay, 1, "1 failed");
  expect_outcome("cd out && clvet run --rerun . " + icd("intel"), 0, "1 passed");
  shell("rm -r it*");
  EXPECT_EQ(replay(name, fault).exit_code, 1);
  EXPECT_EQ(replay(name).exit_code, 0);
}

TEST_F(TestFiles, BaselineMissesAFileThatIsGoneButNotOneLeftOut) {
  copy_examples();
  ASSERT_EQ(run_files("t --write-baseline known.txt").exit_code, 0);
  EXPECT_EQ(run_files("t/scale.cl --baseline known.txt").exit_code, 0);
  EXPECT_EQ(run_files("version_strings --baseline known.txt").exit_code, 0);
  shell("rm t/arguments.program_test");
  const Recorded result = run_files("t --baseline known.txt");
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.output, HasSubstr("no such case: file_t__arguments"));
}

TEST_F(TestFiles, EditedFileInheritsNoResults) {
  const std::string resume = "clvet run t --output out --resume " + icd("intel");
  const std::string kernel = "kernel void k(global int* out) { *out = 1; }";
  save("t/one.cl", file_with("", "int[1] 1", kernel));
  expect_outcome(resume, 0, "1 passed");
  expect_outcome(resume, 0, "Nothing was run now");
  save("t/one.cl", file_with("", "int[1] 2", kernel));
  expect_outcome(resume, 2, "other contents in its test files");
}

TEST_F(TestFiles, ShardsMustHaveRunTheSameFilesWhereverTheyLay) {
  const std::string kernel = "kernel void k(global int* out) { *out = 1; }";
  for (const char* name : {"here/t/one.cl", "here/t/two.cl", "there/t/one.cl", "there/t/two.cl"})
    save(name, file_with("", "int[1] 1", kernel));
  const std::string shard = concat("clvet run --overwrite ", icd("intel"), " --shard ");
  expect_outcome(shard + "1/2 here/t --output first", 0);
  expect_outcome(shard + "2/2 there/t --output second", 0);
  expect_outcome("clvet report first second", 0, "2 passed");
  save("there/t/one.cl", file_with("", "int[1] 2", kernel));
  expect_outcome(shard + "2/2 there/t --output second", 0);
  expect_outcome("clvet report first second", 1, "other contents in its test files");
}

TEST_F(TestFiles, RepeatedTestGetsNewProgramScopeVariables) {
  save("t/count.cl", file_with("clc_version_min: 20", "int[1] 1",
                               "global int runs; kernel void k(global int* out) { *out = ++runs; }"));
  EXPECT_EQ(statuses(run_files("t --repeat 3")), (Troubles{{"file_t__count__k", "pass"}}));
}

using TestFileSelection = CommandTest;

TEST_F(TestFileSelection, PathsAndPatternsKeepApart) {
  shell("cp -r " + in_source_tree("examples/test_files") + " version_strings; mkdir empty");
  const auto listed = [&](const std::string& arguments) { return shell("clvet run --list " + arguments).output; };
  const std::string scale = "file_version_strings__scale__by_a_third\nfile_version_strings__scale__by_zero\n";
  EXPECT_THAT(listed("version_strings"), Not(HasSubstr("file_")));
  EXPECT_EQ(listed("version_strings version_strings/scale.cl"), listed("version_strings") + scale);
  EXPECT_EQ(listed("version_strings/ 'file_*__scale__*'"), scale);
  EXPECT_EQ(listed("version_strings/ --shard 3/3"), scale);
  EXPECT_EQ(shell("cd version_strings && clvet run --list scale.cl ./scale.cl").output, scale);
  expect_outcome("clvet run empty", 2, "has no .cl or .program_test file");
  expect_outcome("clvet run gone.cl", 2, "there is no file or folder gone.cl");
}

}  // namespace
}  // namespace clvet::internal
