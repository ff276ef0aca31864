// Every test runs by every route, and nothing that an offline compiler does wrong is blamed on the driver.

#include "harness/result/results_file.hpp"
#include "selftest/system/command.hpp"

namespace clvet::internal {
namespace {

const std::string one_case = "async_copy_global_to_local_int_x1";
const std::string other_case = "async_copy_global_to_local_double_x1";

class Routes : public CommandTest {
 protected:
  void SetUp() override {
    if (!is_installed("intel")) GTEST_SKIP() << "needs intel";
  }

  Recorded by_spir_v(const std::string& arguments, const std::string& behaviours = "") const {
    return run("--compilation-mode spir-v --compilation-cache-path cache " + arguments, behaviours, "intel");
  }

  /// Writes an offline compiler, whose script finds its files in $source, $output and $info.
  std::string compiler(const std::string& script) const {
    save("my compiler", R"(#!/bin/bash
source=${2#--source=} output=${3#--output=} info=${4#--cl-device-info=}
translate() { clang-15 -c -target spir64 -emit-llvm -O0 -cl-std=CL2.0 "$source" -o "$output.bc" && llvm-spirv-15 "$output.bc" -o "$output"; }
)" + script + '\n');
    shell("chmod +x 'my compiler'");
    return " --compilation-program './my compiler' ";
  }

  void expect_skip(const std::string& script, const std::string& reason, const std::string& options = "") const {
    const Recorded outcome = by_spir_v(one_case + compiler(script) + options);
    EXPECT_EQ(outcome.exit_code, 0) << outcome.output;
    EXPECT_EQ(outcome.results.at(one_case).status, Status::skip) << script;
    EXPECT_THAT(outcome.results.at(one_case).message, HasSubstr(reason));
  }
};

TEST_F(Routes, EachRunsKernelsAndIsRecorded) {
  for (const Route route : {Route::binary, Route::link, Route::spir_v}) {
    const std::string option = concat("--compilation-mode ", name_of(route));
    const Recorded outcome = recorded(shell(concat("XDG_CACHE_HOME=$PWD clvet run ", icd("intel"), ' ', option,
                                                   " --output out --overwrite globals_separate_other_context "
                                                   "language_default async_reject_copy_structs ",
                                                   one_case)));
    EXPECT_EQ(outcome.exit_code, 0) << outcome.output;
    EXPECT_EQ(outcome.results.at(one_case).status, Status::pass);
    EXPECT_EQ(outcome.results.at("globals_separate_other_context").status, Status::pass);
    EXPECT_THAT(outcome.results.at("language_default").message, HasSubstr("route does not apply"));
    EXPECT_EQ(read_results(path("out")).header.route, route);
    EXPECT_THAT(outcome.output, HasSubstr(concat("by the ", name_of(route), " route")));
  }
  EXPECT_TRUE(exists("clvet"));
}

TEST_F(Routes, FaultOfOneRouteShowsOnlyThereAndInItsReproducer) {
  for (const auto& [route, fault, name] :
       {std::tuple<std::string, std::string, std::string>{"spir-v", "spirv_copy_takes_stride_for_count", one_case},
        {"link", "compile_ignores_uniform_option", "ndrange_uniform_required_by_option"},
        {"binary", "own_binary_is_refused", one_case}}) {
    EXPECT_EQ(run(name, fault, "intel").exit_code, 0) << fault;
    const Recorded outcome = route == "spir-v" ? by_spir_v(name, fault)
                                               : run(concat(name, " --compilation-mode ", route), fault, "intel");
    ASSERT_EQ(outcome.exit_code, 1) << outcome.output;
    const std::string& replay = outcome.results.at(name).diagnosis->replay;
    EXPECT_THAT(replay, HasSubstr("--compilation-mode " + route));
    expect_outcome(layered(fault) + replay, 1);
    expect_outcome(concat("XDG_CACHE_HOME=$PWD ", layered(fault), "clvet run --rerun out ", icd("intel")), 1,
                   route);

    EXPECT_EQ(exists(concat("out/repro/", name, "/module.spv")), route == "spir-v");
    const std::string start =
        concat("rm -rf cache && cd out/repro/", name,
               " && cc -Werror repro.c -lOpenCL && OCL_ICD_VENDORS=", in_source_tree(".drivers/intel.icd"), ' ');
    expect_outcome(start + layered(fault) + "./a.out", 1);
    expect_outcome(start + "./a.out", 0, "behaved correctly");
  }
}

TEST_F(Routes, FailuresOfTheOfflineCompilerAreSkips) {
  expect_skip("echo 'k.cl:1:2: error: no such thing' >&2; exit 3", "exited with status 3: no such thing");
  expect_skip("kill -SEGV $$", "killed by signal 11");
  expect_skip("true", "wrote no output");
  expect_skip("echo 'this is no module, nor is it short' > \"$output\"", "not SPIR-V");
  expect_skip("translate; truncate -s -4 \"$output\"", "invalid module: spirv-val");
  expect_skip("translate; printf '\\11' | dd of=\"$output\" bs=1 seek=5 conv=notrunc", "does not list");
  expect_skip("echo 'void absent(void); kernel void k(void) { absent(); }' >> \"$source\"; translate",
              "leaves absent untranslated");
  expect_skip("sleep 100", "did not finish in time", "--timeout 1");
}

TEST_F(Routes, CompilerThatTranslatesNothingDoesNotPassAGate) {
  const std::string arguments = one_case + " caps_implied_atomics" + compiler("false");
  EXPECT_THAT(by_spir_v(arguments).output, HasSubstr("the route went untested"));
  EXPECT_EQ(by_spir_v(arguments + "--require spirv").exit_code, 1);
}

TEST_F(Routes, BinaryOfAnotherCompilerIsNotHeldAgainstTheDriver) {
  const Recorded outcome = run(one_case + " --compilation-mode binary --compilation-cache-path cache" +
                               compiler("echo 'This is no binary of any driver.' > \"$output\""));
  EXPECT_THAT(outcome.results.at(one_case).message, HasSubstr("a binary that the driver refuses"));
  EXPECT_EQ(outcome.exit_code, 0);
}

TEST_F(Routes, OneKernelThatCannotBeTranslatedSparesItsBatch) {
  const Recorded outcome =
      by_spir_v(concat(one_case, ' ', other_case, compiler("! grep -q double \"$source\" && translate")));
  EXPECT_EQ(outcome.results.at(one_case).status, Status::pass) << outcome.output;
  EXPECT_EQ(outcome.results.at(other_case).status, Status::skip);
}

TEST_F(Routes, CompilerIsToldTheDeviceAndItsOutputIsCached) {
  const std::string arguments = one_case + compiler("echo \"$1 ${*:5}\" >> calls; cp \"$info\" info; translate");
  const auto calls_after = [&](const std::string& options) {
    EXPECT_EQ(by_spir_v(arguments + options).results.at(one_case).status, Status::pass);
    return split(contents("calls"), '\n').size();
  };
  EXPECT_EQ(calls_after(""), 1);
  EXPECT_THAT(contents("calls"), HasSubstr("--mode=spir-v -- -cl-std=CL3"));
  EXPECT_THAT(contents("info"), HasSubstr("CL_DEVICE_ADDRESS_BITS=64\nCL_DEVICE_EXTENSIONS=\"cl_"));
  EXPECT_THAT(contents("info"), HasSubstr("__opencl_c_pipes"));
  EXPECT_EQ(calls_after(""), 1);
  EXPECT_EQ(calls_after("--build-options=-DOTHER"), 2);
  EXPECT_EQ(calls_after("--compilation-cache-mode overwrite"), 3);
  shell("for module in cache/*.spv; do printf 1234 >> $module; done");
  EXPECT_EQ(calls_after(""), 4);
  shell("echo '# A new version.' >> 'my compiler'");
  EXPECT_EQ(calls_after("--compilation-cache-mode force-read"), 4);
  EXPECT_EQ(calls_after(""), 5);
}

TEST_F(Routes, DumpedSourcesCanBeCompiledElsewhere) {
  EXPECT_EQ(by_spir_v(one_case + " --compilation-cache-mode dump-cl-files").results.at(one_case).status,
            Status::skip);
  const std::string read = one_case + " --compilation-cache-mode force-read";
  EXPECT_THAT(by_spir_v(read).results.at(one_case).message, HasSubstr("the cache has nothing"));
  compiler("translate");
  expect_outcome("for file in cache/*.cl; do './my compiler' - $file ${file%cl}spv; done", 0);
  EXPECT_EQ(by_spir_v(read).results.at(one_case).status, Status::pass);
}

TEST_F(Routes, DeviceThatTakesOnlyModulesRunsKernels) {
  EXPECT_EQ(run(one_case, "disguise=il_only", "intel").results.at(one_case).status, Status::skip);
  EXPECT_EQ(by_spir_v(one_case, "disguise=il_only").results.at(one_case).status, Status::pass);
}

class RouteOptions : public CommandTest {};

TEST_F(RouteOptions, DeviceWithoutModulesSaysSoOnceAndNeedsNoTools) {
  const Recorded outcome = run("--tier quick async map --compilation-mode ' SPIR-V ' --spirv-validator absent");
  EXPECT_EQ(outcome.exit_code, 0);
  const std::string reason = "the spir-v route needs";
  ASSERT_THAT(outcome.output, HasSubstr(reason));
  EXPECT_EQ(outcome.output.find(reason), outcome.output.rfind(reason));
  for (const auto& [name, result] : outcome.results) EXPECT_EQ(result.status, Status::skip) << name;
}

TEST_F(RouteOptions, MistakesAreNamed) {
  const std::string start = concat("clvet run prefetch ", icd(), ' ');
  expect_outcome(start + "--compilation-mode spirv", 2, "online, binary, link or spir-v");
  expect_outcome(start + "--compilation-program cc", 2, "needs --compilation-mode");
  expect_outcome(start + "--compilation-mode spir-v --compilation-cache-mode never", 2, "force-read");
  const std::string offline = start + "--compilation-mode binary --compilation-program ";
  expect_outcome(offline + "absent --compilation-cache-path cache", 2, "no program 'absent'");
  expect_outcome(offline + "true --compilation-cache-path /dev/null/cache", 2, "cannot write compiled modules");
}

TEST_F(RouteOptions, RunsOfDifferentRoutesAreNotMerged) {
  const std::string start = concat("clvet run ", one_case, ' ', other_case, ' ', icd());
  expect_outcome(start + " --shard 1/2 --output shards/1", 0);
  expect_outcome(start + " --shard 2/2 --output shards/2 --compilation-mode link", 0);
  expect_outcome("clvet report shards", 1, "The shard 2/2 here had --compilation-mode link");
  expect_outcome(start + " --shard 2/2 --output shards/2 --resume", 2, "that run had --compilation-mode link");

  expect_outcome(start + " language_option_1_2 --output whole/online", 0);
  expect_outcome(start + " language_option_1_2 --output whole/link --compilation-mode link", 0);
  expect_outcome("clvet report whole --output both", 0, "by the link route: ");
  expect_outcome("clvet diff whole/online whole/link", 0, "0 regressions");
}

TEST_F(RouteOptions, OneBaselineServesEveryRoute) {
  const std::string fault = "own_binary_is_refused";
  const std::string by_binary = one_case + " --compilation-mode binary";
  EXPECT_EQ(run(one_case + " --write-baseline known.txt", fault).exit_code, 0);
  EXPECT_EQ(run(by_binary + " --baseline known.txt --write-baseline known.txt", fault).exit_code, 1);
  EXPECT_THAT(contents("known.txt"), HasSubstr(one_case + ",Pass\n"));
  EXPECT_THAT(contents("known.txt"), HasSubstr("[route: binary]\n"));
  EXPECT_EQ(run(one_case + " --baseline known.txt", fault).exit_code, 0);
  EXPECT_THAT(run(by_binary + " --baseline known.txt", fault).output, HasSubstr("known to fail"));
  // Once the bug is gone, the route's line must go too.
  EXPECT_EQ(run(by_binary + " --baseline known.txt").exit_code, 1);

  EXPECT_EQ(run(by_binary + " --write-baseline own.txt", fault).exit_code, 1);
  EXPECT_EQ(run(by_binary + " --write-baseline own.txt").exit_code, 0);
  EXPECT_THAT(contents("own.txt"), ::testing::EndsWith("# route: binary\n" + one_case + ",Pass\n"));
}

}  // namespace
}  // namespace clvet::internal
