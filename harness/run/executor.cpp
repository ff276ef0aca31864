#include "harness/run/executor.hpp"

#include <fstream>

#include "harness/cl/entry_points.hpp"
#include "harness/cl/program.hpp"
#include "harness/data/format.hpp"
#include "harness/data/hash.hpp"
#include "harness/data/text.hpp"
#include "harness/files/cases.hpp"
#include "harness/files/conditions.hpp"
#include "harness/os/child.hpp"
#include "harness/os/host.hpp"
#include "harness/os/system.hpp"
#include "harness/run/outcome.hpp"
#include "harness/run/trivial_kernel.hpp"
#include "harness/suite/device_limits.hpp"
#include "harness/suite/fixture.hpp"
#include "harness/suite/kernel_source.hpp"

namespace clvet::internal {
namespace {

std::string type_name(cl_device_type type) {
  if ((type & CL_DEVICE_TYPE_GPU) != 0) return "gpu";
  if ((type & CL_DEVICE_TYPE_CPU) != 0) return "cpu";
  return (type & CL_DEVICE_TYPE_ACCELERATOR) != 0 ? "accelerator" : "custom";
}

DeviceIdentity identity_of(const Device& device) {
  DeviceIdentity identity{device.name, device.platform_name, concat(device.version), device.driver_version,
                          type_name(device.type)};
  for (const Feature feature : device.features) identity.features.emplace_back(feature_info(feature).name);
  for (const std::string& name : device.extension_names()) identity.extensions.push_back(name);
  return identity;
}

/// Of a large library, only the size and both ends count. Its build id and its symbols are there.
std::string hash_of_libraries(const std::vector<std::filesystem::path>& files) {
  constexpr size_t end_bytes = size_t{2} << 20;
  std::string summary;
  for (const std::filesystem::path& file : files) {
    const size_t size = std::filesystem::file_size(file);
    std::ifstream in(file, std::ios::binary);
    std::string bytes(std::min(size, end_bytes), '\0');
    for (const size_t start : {size_t{0}, size - bytes.size()}) {
      in.seekg(static_cast<std::streamoff>(start)).read(bytes.data(), std::ssize(bytes));
      summary += formatted("{} {} ", size, std::hash<std::string>()(bytes));
    }
  }
  return stable_hash(summary);
}

bool uses_images(const Case& test_case) {
  return std::ranges::any_of(test_case.traits.needs, [](Feature need) {
    return feature_info(need).name.find("image") != std::string_view::npos;
  });
}

}  // namespace

Json Executor::answer(const Json& request) {
  try {
    const std::string verb = request.at("do");
    if (verb == "probe") return probe(request);
    if (verb == "open") return open(request);
    if (verb == "write") return write(request);
    if (verb == "translate") return translate();
    if (verb == "release") return release(request);
    return verb == "build" ? build() : run(request);
  } catch (...) {
    const Outcome outcome = outcome_of_current_exception();
    return {{"trouble", outcome.result}, {"spoiled", outcome.spoils_worker}};
  }
}

Json Executor::probe(const Json& request) {
  Json platforms = Json::array();
  for (const std::vector<cl_device_id>& ids : list_devices()) {
    Json& devices = platforms.emplace_back(Json::array());
    for (cl_device_id id : ids) devices.push_back(identity_of(Device::query(id)));
  }
  // A loader drops a driver without a word. One that loads and offers nothing just has no hardware here.
  if (const auto error = platforms.empty() ? os::load_error(request.at("library")) : std::nullopt)
    throw std::runtime_error(*error);
  const std::vector<std::filesystem::path> files = os::loaded_parts_of(request.at("library"));
  return {{"platforms", platforms},
          {"library", files.empty() ? "" : files[0].string()},
          {"hash", hash_of_libraries(files)}};
}

Json Executor::open(const Json& request) {
  seed_ = request.at("seed");
  elements_ = request.at("elements");
  extra_options_ = request.at("build_options");
  std::vector<cl_device_id> ids;
  for (const std::vector<cl_device_id>& own : list_devices()) ids.insert(ids.end(), own.begin(), own.end());
  const size_t index = request.at("device");
  // Once a device has dropped out, another has its index.
  if (ids.size() != request.at("siblings")) throw std::runtime_error("the driver's list of devices has changed");
  const Device& device = device_.emplace(Device::query(ids[index]));
  if (json_line(device.name) != json_line(request.at("name")))
    throw std::runtime_error("another device has taken its place");
  if (!device.little_endian) throw std::runtime_error("clvet does not support big-endian devices");
  use_aliases_of(device);
  const RouteSettings compilation = request.at("compilation");
  route_ = compilation.route;
  if (compilation.is_offline()) offline_.emplace(compilation, device);

  Calls& calls = shared_calls_.emplace(device.version, shared_journal_);
  const DeviceId id(device.id, "device");
  context_ = calls.create(api::clCreateContext, nullptr, 1, calls.array<cl_device_id>("cl_device_id", {id}),
                          nullptr, nullptr);
  context_.text = "context";
  before_program_ = calls.mark();
  if (const std::string folder = request.at("folder"); !folder.empty()) std::filesystem::current_path(folder);
  return Json::object();
}

ProgramBuilder Executor::builder() {
  return {*device_, batch_build_, extra_options_, route_, offline_ ? &*offline_ : nullptr};
}

Json Executor::write(const Json& request) {
  batch_.clear();
  batch_source_.clear();
  if (request.contains("file")) return write_file_cases(request.at("file"));
  const Json& names = request.at("cases");
  Json sources = Json::array();
  for (const std::string name : names) {
    const std::optional<Case> found = name == trivial_kernel().name ? trivial_kernel() : make_case_named(name);
    if (!found) throw std::logic_error("there is no case named " + name);
    Member member{.test_case = *found, .prefix = names.size() == 1 ? "" : concat('c', batch_.size(), '_')};
    member.source = source_of(member.test_case, *device_, "");
    batch_source_ += source_of(member.test_case, *device_, member.prefix);
    batch_build_ = member.test_case.traits.build;
    sources.push_back(member.source);
    batch_.emplace(name, std::move(member));
  }
  return {{"sources", sources}, {"options", builder().options()}};
}

Json Executor::write_file_cases(const std::string& file) {
  const std::vector<Case> cases = unpacked(file);
  const TestFile& test_file = *file_of(cases.at(0));
  batch_build_ = build_of(test_file, *device_, extra_options_);
  // A build that is to fail is its case's own work.
  if (!test_file.expects_build_failure) batch_source_ = test_file.source;
  for (const Case& each : cases)
    batch_.emplace(each.name, Member{each, test_file.expects_build_failure ? test_file.source : ""});
  return {{"options", builder().options()}};
}

Json Executor::release(const Json& request) {
  program_ = {};
  shared_calls_->release_since(request.at("context") ? Calls::Mark() : before_program_);
  return Json::object();
}

Json Executor::translate() {
  if (batch_source_.empty()) return {{"module", ""}};
  return {{"module", offline_.value().compile(batch_source_, builder().options(), shared_journal_).file.string()}};
}

Json Executor::build() {
  Calls& calls = *shared_calls_;
  program_ = {};
  calls.release_since(before_program_);
  if (batch_source_.empty()) return Json::object();

  program_ = builder().build(calls, context_, {{device_->id, "device"}}, {batch_source_.c_str(), "source"});
  last_run_.clear();
  shared_journal_.write(formatted("program = {};", std::exchange(program_.text, "program")));
  return Json::object();
}

bool Executor::needs_new_program(const Case& test_case) const {
  if (batch_build_.fresh) return !last_run_.empty();
  // The tests of a file share its program-scope variables, but a test must not meet what it left there itself.
  if (last_run_ != test_case.name || file_of(test_case) == nullptr || program_.value == nullptr) return false;
  return device_->has(Feature::program_scope_variables) &&
         SideCalls(device_->version)
                 .query<size_t>(api::clGetProgramBuildInfo, program_, DeviceId(device_->id, "device"),
                                NAMED(CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE))
                 .value != 0;
}

Json Executor::run(const Json& request) {
  const Member& member = batch_.at(request.at("case"));
  const Case& test_case = member.test_case;
  if (needs_new_program(test_case)) build();
  last_run_ = test_case.name;
  const bool is_recorded = request.contains("subcase");
  const std::string subcase = request.value("subcase", "");
  Journal journal(statements_, is_recorded ? data_ : Journal::Sink{});
  Calls calls(device_->version, journal);
  if (route_ != Route::online)
    calls.refuse_programs(
        formatted("makes a program in its own way, so the {} route does not apply", name_of(route_)));
  CaseState state{calls, *device_, member.source, builder()};
  CaseProgress progress{.rule = test_case.info->rules.at(0)};

  Outcome outcome{{.status = Status::pass}};
  try {
    Fixture fixture(Workbench(state, context_, {device_->id, "device"}, program_, member.prefix),
                    {Random(seed_, test_case.name).bits(), elements_, subcase}, progress);
    fixture.scope([&] { test_case.run(fixture); });
    calls.release_since({});
    if (progress.comparisons == 0) throw std::logic_error("the case compared nothing");
    if (const auto& warning = progress.warning) {
      outcome.result = warning_from(*warning);
    } else if (!progress.lack_of_evidence.empty()) {
      outcome.result = {.status = Status::skip,
                        .message = "no evidence: " + progress.lack_of_evidence,
                        .lacks_evidence = true,
                        .lacks_overlap = progress.lacks_overlap};
    }
  } catch (const IllegalLimit&) {
    progress.rule = limit_rule;
    outcome = outcome_of_current_exception();
  } catch (...) {
    outcome = outcome_of_current_exception();
  }
  if (outcome.result.status == Status::fail && !state.cut_argument.empty()) {
    outcome.result.status = Status::error;
    outcome.result.message =
        formatted("the case is at fault, since {}; then {}", state.cut_argument, outcome.result.message);
  }
  outcome.result.counts = progress.counts;
  outcome.result.diagnosis.edit().subcase = progress.subcase;
  outcome.result.diagnosis.edit().rule.id = progress.rule;
  outcome.result.notes = progress.notes;
  if (outcome.result.status == Status::pass) return {{"notes", progress.notes}, {"counts", progress.counts}};
  // An image has no guard zone, so its missing pixels may have been written anywhere in the process.
  outcome.spoils_worker |= outcome.result.diagnosis->cause.symptom == Symptom::wrong_data && uses_images(test_case);
  return {{"trouble", outcome.result}, {"spoiled", outcome.spoils_worker}};
}

int worker_main() {
  os::Parent parent;
  Executor executor([](std::string_view line) { os::Parent::append(os::Record::journal, line); },
                    [](std::string_view bytes) { os::Parent::append(os::Record::data, bytes); });
  while (const std::optional<std::string> line = parent.receive()) {
    os::Parent::send(json_line(executor.answer(Json::parse(*line))));
  }
  return 0;
}

}  // namespace clvet::internal
