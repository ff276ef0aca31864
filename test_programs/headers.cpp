// Headers that clCompileProgram is given as programs.

#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "harness/suite/host_function.hpp"
#include "test_programs/probe.hpp"

namespace clvet::programs {
namespace {

using enum Tier;

void write_includer(KernelSource& out) {
  out << R"(
  #if defined(QUOTED)
  #include "factor.h"
  #elif defined(BRACKETED)
  #include <factor.h>
  #elif defined(IN_FOLDER)
  #include "outer/inner/factor.h"
  #endif
  )";
  write_product(out);
}

Header defining_factor(const std::string& name, uint32_t factor) {
  return {name, formatted("#define FACTOR {}u\n", factor)};
}

void expect_factor(Fixture& fx, const Program& object, uint32_t factor) {
  expect_output(fx, linked(fx, {object}), times(factor));
}

void include_quoted(Fixture& fx) {
  expect_factor(fx, compiled(fx, "-D QUOTED", {defining_factor("unused.h", 7), defining_factor("factor.h", 5)}), 5);
}

void include_bracketed(Fixture& fx) {
  expect_factor(fx, compiled(fx, "-D BRACKETED", {defining_factor("factor.h", 5)}), 5);
}

void include_from_folder(Fixture& fx) {
  const std::vector<Header> headers{defining_factor("factor.h", 7), defining_factor("outer/inner/factor.h", 5),
                                    defining_factor("inner/factor.h", 9)};
  expect_factor(fx, compiled(fx, "-D IN_FOLDER", headers), 5);
}

void prefer_first(Fixture& fx) {
  expect_factor(fx, compiled(fx, "-D QUOTED", {defining_factor("factor.h", 5), defining_factor("factor.h", 7)}), 5);
}

/// One header includes all the others, and each of those adds a term.
void include_many(Fixture& fx) {
  constexpr uint32_t count = 70;
  std::vector<Header> headers{{"factor.h", "enum { sum_of_terms = 0\n"}};
  for (uint32_t term = 1; term <= count; ++term) {
    headers[0].contents += formatted("#include \"term{}.h\"\n", term);
    headers.push_back({formatted("term{}.h", term), formatted("+ {}\n", term)});
  }
  headers[0].contents += "};\n#define FACTOR sum_of_terms\n";
  expect_factor(fx, compiled(fx, "-D QUOTED", headers), count * (count + 1) / 2);
}

/// Source, options and names are the same both times, so a cache has to look at the header's contents.
void change_contents(Fixture& fx) {
  for (const uint32_t factor : {5, 7})
    expect_factor(fx, compiled(fx, "-D QUOTED", {defining_factor("factor.h", factor)}), factor);
}

// `folder` is a pattern for mkdtemp(). Returns whether the header is there.
CLVET_HOST_FUNCTION(
    int, save_header, (char* folder, const char* contents) {
      char path[256];
      FILE* file = NULL;
      if (mkdtemp(folder) == NULL) return 0;
      snprintf(path, sizeof path, "%s/factor.h", folder);
      file = fopen(path, "w");
      return file != NULL && (fputs(contents, file) >= 0) + (fclose(file) == 0) == 2;
    });

CLVET_HOST_FUNCTION(
    void, remove_header, (const char* folder) {
      char path[256];
      snprintf(path, sizeof path, "%s/factor.h", folder);
      unlink(path);
      rmdir(folder);
    });

/// Options that end with `-I` and a new folder, whose `factor.h` defines this factor.
Text options_with_folder(Fixture& fx, const std::string& more, uint32_t factor) {
  Calls& calls = fx.calls();
  const std::string pattern = "/tmp/clvet-XXXXXX";
  const std::string all = formatted("{} {} -I {}", fx.build_options(), more, pattern);
  const Text literal = text(fx, all);
  const std::string name = calls.journal().new_name("options");
  const size_t start = all.size() - pattern.size();
  char* const folder = const_cast<char*>(literal.value) + start;
  const Text contents = text(fx, defining_factor("", factor).contents);
  calls.journal().write(formatted("char {}[] = {};", name, literal.text));
  calls.journal().write(formatted("if (!{}({} + {}, {})) STOP(CANNOT_RUN, \"cannot write to /tmp\");",
                                  traced(fx, save_header_in_c).text, name, start, contents.text));
  calls.on_release([&fx, folder, name, start] {
    fx.calls().journal().write(formatted("{}({} + {});", traced(fx, remove_header_in_c).text, name, start));
    remove_header(folder);
  });
  if (save_header(folder, contents.value) == 0) Fixture::skip("needs to write a header in /tmp");
  return {literal.value, name};
}

void prefer_embedded(Fixture& fx, const std::string& form) {
  const Text options = options_with_folder(fx, form, 7);
  expect_factor(fx, succeeded(fx, try_compile(fx, from_source(fx), options, {defining_factor("factor.h", 5)})), 5);
}

void fall_back_on_folder(Fixture& fx) {
  const Text options = options_with_folder(fx, "-D QUOTED", 7);
  expect_factor(fx, succeeded(fx, try_compile(fx, from_source(fx), options, {defining_factor("other.h", 5)})), 7);
}

const Test embedded{
    {.name = "program_embedded_header",
     .summary = "An include finds the first embedded header of its name, and only then looks in -I folders.",
     .rules = {"program.compile-link"},
     .needs = {linker}},
    checks({{"quoted", include_quoted, {}, standard},
            {"bracketed", include_bracketed, {}, standard},
            {"in_folder", include_from_folder, {}, standard},
            {"first_of_two", prefer_first},
            {"many", include_many, {}, standard},
            {"changed", change_contents, {}, standard},
            {"before_path_quoted", [](Fixture& fx) { prefer_embedded(fx, "-D QUOTED"); }},
            {"before_path_bracketed", [](Fixture& fx) { prefer_embedded(fx, "-D BRACKETED"); }, {}, standard},
            {"absent", fall_back_on_folder, {}, standard}}),
    write_includer,
    run_check};

}  // namespace
}  // namespace clvet::programs
