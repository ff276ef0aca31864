// Reading, naming and comparing, without a device. --gtest_repeat=N --gtest_shuffle tries new seeds.

#include "harness/data/text_file.hpp"
#include "harness/data/usage_error.hpp"
#include "harness/files/cases.hpp"
#include "harness/files/comparison.hpp"
#include "harness/files/names.hpp"
#include "harness/files/reader.hpp"
#include "selftest/system/command.hpp"

namespace clvet::internal {
namespace {

using ::testing::ElementsAre;

class TestFileReader : public CommandTest {
 protected:
  static std::string example(const std::string& name) {
    return read_file(std::filesystem::path(CLVET_SOURCE_DIR) / "examples/test_files" / name,
                     file_limit::file_bytes);
  }

  /// The lines start at line 4.
  static std::string with_test(const std::string& lines) {
    return "/*!\n[config]\n[test]\n" + lines + "\nkernel_name: k\n!*/\nkernel void k() {}\n";
  }

  TestFile read(const std::string& text, const std::string& name = "a.cl") const {
    save(name, text);
    return read_test_file(path(name));
  }

  std::string refusal(const std::string& text, const std::string& name = "a.cl") const {
    try {
      read(text, name);
    } catch (const UsageError& error) {
      return error.what();
    }
    return "";
  }

  /// All that a worker is told.
  static std::string contents_of(const TestFile& file) {
    const std::vector<Case> cases = cases_of(file);
    Cases all;
    for (const Case& each : cases) all.push_back(&each);
    return packed(all);
  }

  bool allows(const std::string& type, const std::string& expected, const std::string& actual) const {
    const FileTest test =
        read(with_test(concat("arg_out: 0 buffer ", type, "[1] ", expected, "\narg_in: 1 ", type, ' ', actual)))
            .tests[0];
    return !compare_with(test.outputs[0], test.inputs[0].values());
  }
};

TEST_F(TestFileReader, ReadsNumbersOfEveryKind) {
  const auto lanes = [&](const std::string& value) {
    return read(with_test("arg_in: 0 " + value)).tests[0].inputs[0].lanes;
  };
  EXPECT_THAT(lanes("char4 -128 0xFF 010 0xdead"), ElementsAre(0x80, 0xff, 8, 0xad));
  EXPECT_THAT(lanes("long2 -9223372036854775808 18446744073709551615"), ElementsAre(uint64_t{1} << 63, UINT64_MAX));
  EXPECT_THAT(lanes("half8 1 -0 65504 1e9 0x1p-24 0x1.ffep0 -inf nan"),
              ElementsAre(0x3c00, 0x8000, 0x7bff, 0x7bff, 1, 0x3fff, 0xfc00, 0x7e01));
  EXPECT_THAT(lanes("float3 0.1 1e39 0x1p-149"), ElementsAre(0x3dcccccd, 0x7f800000, 1));
  EXPECT_THAT(lanes("double2 0.1 -0x1p-1074"), ElementsAre(0x3fb999999999999a, 0x8000000000000001));
}

TEST_F(TestFileReader, TolerancesEndWhereTheySay) {
  struct Row {
    std::string type, expected, inside, outside;
  };
  for (const Row& row : std::vector<Row>{{"char", "-128 tolerance 3", "-125", "127"},
                                         {"ulong", "0xffffffffffffffff tolerance 1", "-2", "-3"},
                                         {"float", "0", "-0", "0x1p-149"},
                                         {"float", "1 tolerance 2 ulp", "0x1.000004p0", "0x1.000006p0"},
                                         {"float", "1 tolerance 2 ulp", "0x1.fffff8p-1", "0x1.fffff6p-1"},
                                         {"float", "-4 tolerance 0.1", "-4.0999999", "-4.1000004"},
                                         {"float", "nan tolerance 5 ulp", "-nan", "1"},
                                         {"float", "inf tolerance 5 ulp", "inf", "0x1.fffffep127"},
                                         {"half", "0 tolerance 1 ulp", "-0x1p-24", "0x1p-23"},
                                         {"double", "1e308 tolerance 1e308", "1.7e308", "inf"}}) {
    EXPECT_TRUE(allows(row.type, row.expected, row.inside)) << row.expected;
    EXPECT_FALSE(allows(row.type, row.expected, row.outside)) << row.expected;
  }
  EXPECT_TRUE(allows("float", "1 tolerance 16777216 ulp", "nan"));
}

TEST_F(TestFileReader, RefusesWithTheLineAndWhatWasExpected) {
  for (const auto& [lines, message] : std::vector<std::pair<std::string, std::string>>{
           {"arg_in: 0 buffer int[3] 1 2", "4: expected 3 values, found 2"},
           {"arg_in: 0 buffer int[3] 1 \\\n2 \\ # two\nx", "6: expected a whole number"},
           {"arg_in: 0 buffer float[1] 1,5", "4: expected a floating-point number, found '1,5'"},
           {"arg_in: 0 buffer int5[1] 1", "4: expected a type"},
           {"arg_in: 0 buffer long16[99999999999] random", "4: expected a length from 1 to 1048576"},
           {"arg_in: 0 int 1\narg_in: 0 int 2", "5: expected a new index"},
           {"arg_in: 0 buffer int[1] 1\narg_out: 0 buffer int[2] 1 2", "5: expected argument 0 to be the same"},
           {"arg_out: 0 buffer int[4]", "4: expected the output's values. Without them, 'clvet check'"},
           {"arg_out: 0 buffer float[1] 1 tolerance -1", "4: expected a finite tolerance"},
           {"globalsize: 1 0 0", "4: expected a key of [test]"},
           {"dimensions: 2\nglobal_size: 4 0 0", "3: expected this test's global_size to have 2 numbers above 0"},
           {"[tests]", "4: expected [config], [test]"},
           {"*/", "1: expected !*/"}})
    EXPECT_THAT(refusal(with_test(lines)), HasSubstr("a.cl:" + message));
  EXPECT_THAT(refusal("/*\n[config]\n*/ kernel void k() {}"), HasSubstr("a.cl:2: expected sections only in"));
  EXPECT_THAT(refusal("[config]\nprogram_source_file: gone.cl\n", "a.program_test"),
              HasSubstr(":2: expected the name"));
  EXPECT_THAT(refusal(std::string(file_limit::source_bytes, ';')), HasSubstr("over the limit of 1000000 bytes"));
  EXPECT_THAT(refusal(std::string(file_limit::lines + 1, '\n')), HasSubstr("over the limit of 500000 lines"));
}

TEST_F(TestFileReader, LeavesOutputsUnknownWhenAsked) {
  save("a.cl", with_test("arg_out: 0 buffer float[4] tolerance 2 ulp"));
  const Argument output = read_test_file(path("a.cl"), UnknownOutputs::allowed).tests[0].outputs[0];
  EXPECT_EQ(output.contents, Argument::Contents::unknown);
  EXPECT_EQ(output.tolerance.ulp, 2);
}

TEST_F(TestFileReader, FilesAsPeopleSaveThemReadLikeCleanOnes) {
  const std::string clean = example("scale.cl");
  std::string saved = "\uFEFF";
  bool is_name = false;
  for (size_t i = 0; i < clean.size(); ++i) {
    is_name = clean[i] != '\n' && (is_name || clean.substr(0, i).ends_with("name: "));
    const bool keeps_case = is_name || i > clean.find("!*/");
    const char c = keeps_case ? clean[i] : clean[i] == ' ' ? '\t' : static_cast<char>(std::toupper(clean[i]));
    saved += c == '\n' ? "\r\n" : std::string(1, c);
  }
  EXPECT_EQ(contents_of(read(saved, "a.CL")), contents_of(read(clean)));
}

TEST_F(TestFileReader, SourceKeepsItsLineNumbersAroundIncludes) {
  save("lib/once.h", "#pragma once\n#include \"once.h\"\nonce __LINE__\n");
  save("tests/unused.h", "a\nb\nc\n");
  save("source.c",
       read("/*!\n[config]\nbuild_options: -I lib\n!*/\n#include <once.h>\n#include \"once.h\"\n#if 0\n"
            "#include \"unused.h\"\n#include \"gone.h\"\n#endif\n/*\n#include \"unused.h\"\n*/ last __LINE__\n",
            "tests/a.cl")
           .source);
  EXPECT_EQ(shell("cc -E -P source.c | xargs").output, "once 3 last 13\n");
}

TEST(TestFileNames, AreUniqueAndCanBeHadAgainAlone) {
  std::vector<TestFile> files;
  for (const char* path :
       {"/a/x/t.cl", "/b/x/t.cl", "/a/y/t-1.cl", "/a/y/t_1.cl", "/a/z/My $(test).cl", "/a/z/\xd1\x8f.cl"})
    files.push_back({path});
  name_files(files, {});
  EXPECT_EQ(files[0].name, "file_a_x__t");
  EXPECT_EQ(files[4].name, "file_z__my_test");
  std::set<std::string> names;
  for (const TestFile& file : files) {
    EXPECT_TRUE(names.insert(file.name).second) << file.name;
    EXPECT_THAT(file.name, ::testing::MatchesRegex("[a-z0-9_]+"));
    std::vector<TestFile> alone{{file.path}};
    name_files(alone, {file.name + "__first"});
    EXPECT_EQ(alone[0].name, file.name);
  }

  std::vector<FileTest> tests{
      {.name = "a + b"}, {.name = "a - b"}, {.kernel = "k"}, {.name = "K"}, {.name = "k 2"}};
  std::vector<FileTest> swapped{tests[1], tests[0]};
  label_tests(tests);
  label_tests(swapped);
  EXPECT_NE(tests[0].label, tests[1].label);
  EXPECT_EQ(tests[0].label, swapped[1].label);
  EXPECT_EQ(concat(tests[2].label, ' ', tests[3].label, ' ', tests[4].label), "k k_3 k_2");
}

TEST_F(TestFileReader, DamagedFilesAreReadOrRefused) {
  Random random(GTEST_FLAG_GET(shuffle) ? ::testing::UnitTest::GetInstance()->random_seed() : 1);
  const std::vector<std::string> pieces{"\n",       "\\\n",        "#",           "[",
                                        "]",        ":",           "-",           "0",
                                        "0x",       "1e999",       "99999999999", "\xff",
                                        "/*!",      "!*/",         "NULL",        " repeat ",
                                        " random ", " tolerance ", "\n[test]\n",  "\n#include \"a.cl\"\n"};
  size_t refused = 0;
  constexpr size_t rounds = 300;
  for (size_t round = 0; round < rounds; ++round) {
    const std::filesystem::path name = random.pick({"scale.cl", "images.cl", "arguments.program_test"});
    std::string text = example(name);
    for (size_t edits = random.between(1, 3); edits > 0; --edits)
      text.replace(random.below(text.size() + 1), random.below(6), random.pick(pieces));
    try {
      const TestFile file = read(text, "a" + name.extension().string());
      const std::string sent = contents_of(file);
      EXPECT_EQ(contents_of(*file_of(unpacked(sent).at(0))), sent) << text;
      for (const FileTest& test : file.tests) {
        for (const Argument& output : test.outputs) EXPECT_FALSE(compare_with(output, output.values())) << text;
      }
    } catch (const UsageError& error) {
      EXPECT_THAT(error.what(), ::testing::ContainsRegex("/a\\.[a-z_]+:[0-9]+: ")) << text;
      ++refused;
    }
  }
  EXPECT_GT(refused, 0);
  EXPECT_LT(refused, rounds);
}

}  // namespace
}  // namespace clvet::internal
