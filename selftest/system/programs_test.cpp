// The suite's SPIR-V is valid, whatever the drivers at hand take, and its reproducers work.

#include "selftest/system/command.hpp"
#include "test_programs/module.hpp"

namespace clvet::internal {
namespace {

class SpirvModules : public CommandTest {
 protected:
  void expect_valid(programs::Module module, Version version, unsigned address_bits) const {
    // The validator does not know that OpConstantPipeStorage is a constant, and so finds it out of place.
    if (const size_t at = module.assembly.find("OpConstantPipeStorage"); at != std::string::npos)
      module.assembly.replace(at, module.assembly.find('\n', at) - at, "OpUndef %storage_type");
    const Words words = module.assembled(version, address_bits);
    save("module.spv", {reinterpret_cast<const char*>(words.data()), words.size() * sizeof words[0]});
    // The validator's OpenCL environments end at SPIR-V 1.2, and have no extension for half precision.
    const bool has_environment = version <= Version{1, 2} && module.assembly.find("Float16\n") == std::string::npos;
    const Finished finished =
        shell(concat("spirv-val module.spv --target-env ", has_environment ? "opencl2.2" : concat("spv", version)));
    EXPECT_EQ(finished.exit_code, 0) << "SPIR-V " << version << ", " << address_bits << " bits: " << finished.output
                                     << module.assembly;
  }
};

TEST_F(SpirvModules, AreValidForEachAddressWidthAndVersion) {
  ASSERT_GE(programs::declared_modules().size(), 40);
  for (const programs::Module& module : programs::declared_modules()) {
    expect_valid(module, module.since, 32);
    for (Version version = module.since; version <= Version{1, 6}; ++version.minor)
      expect_valid(module, version, 64);
  }
}

class Programs : public CommandTest {
 protected:
  void SetUp() override {
    if (!is_installed("intel")) GTEST_SKIP() << "needs intel";
  }
};

TEST_F(Programs, ReproducersTellTheFaultyDriverFromTheSound) {
  for (const auto& [name, fault] :
       {std::pair{"program_binary_keeps_constants_null_options", "binary_gets_a_terminator"},
        {"program_embedded_header_before_path_quoted", "include_path_comes_before_headers"},
        {"program_callback_after_build_success", "build_callback_comes_first"},
        {"program_memory_destructor_retained", "memory_destructors_ignore_commands"},
        {"spirv_spec_boolean", "boolean_is_its_lowest_bit"},
        {"timer_pace_host_50_ms", "host_timer_counts_microseconds"}}) {
    ASSERT_EQ(run(name, fault, "intel").exit_code, 1) << name;
    const Finished faulty = replay(name, fault);
    EXPECT_EQ(faulty.exit_code, 1) << name;
    EXPECT_THAT(faulty.output, HasSubstr("expected")) << name;
    const Finished sound = replay(name, "");
    EXPECT_EQ(sound.exit_code, 0) << name << sound.output;
  }
}

}  // namespace
}  // namespace clvet::internal
