// Mends real drivers' bugs, so that the tests which no driver at hand passes are seen to pass.

#include <map>

#include "selftest/layer/builtins.hpp"
#include "selftest/layer/calls.hpp"

namespace clvet::layer {
namespace {

/// Intel's kernels know the packet size for themselves, so a larger one on the host only adds storage.
const Behaviour storage{"mend_pipe_storage", [](const std::string&) {
                          editing_arguments<&Api::clCreatePipe>(
                              [](auto, auto, cl_uint& packet_bytes, auto...) { packet_bytes *= 2; })();
                        }};

const Behaviour null_id{"mend_null_reserve_id", [](const std::string&) {
                          add_prelude(R"(
#ifndef LAYER_NULL_BITS
#define LAYER_NULL_BITS (~(size_t)0)
#endif
#undef CLK_NULL_RESERVE_ID
#define CLK_NULL_RESERVE_ID ({ reserve_id_t id; *(private size_t*)&id = LAYER_NULL_BITS; id; }))");
                        }};

const Behaviour pipe_argument{"mend_pipe_argument_code", [](const std::string&) {
                                recoding<&Api::clSetKernelArg>(CL_INVALID_ARG_VALUE, CL_INVALID_MEM_OBJECT)();
                              }};

const Behaviour constant_packet{
    "mend_constant_packets", [](const std::string&) {
      add_prelude(
          "void layer_takes_generic(const void* packet) {}\n"
          "#define write_pipe(p, from) (layer_takes_generic(from), write_pipe(p, from))");
    }};

void report_failed_events(const std::string& /*argument*/) {
  INTERCEPT(clEnqueueReadBuffer, [](const auto& next, auto queue, auto buffer, cl_bool blocks, auto offset,
                                    auto size, auto host, cl_uint count, const cl_event* list, auto event) {
    const cl_int waited = blocks == CL_FALSE || count == 0 ? CL_SUCCESS : dispatch().clWaitForEvents(count, list);
    return waited != CL_SUCCESS ? waited : next(queue, buffer, blocks, offset, size, host, count, list, event);
  });
}

const Behaviour blocking_read{"mend_blocking_read", report_failed_events};

/// The driver is given a range that it refuses with the same code.
const Behaviour map_flags{"mend_map_flags", [](const std::string&) {
                            editing_arguments<&Api::clEnqueueMapBuffer>(
                                [](auto, cl_mem buffer, auto, cl_map_flags flags, size_t& offset, auto...) {
                                  if (flags > CL_MAP_WRITE_INVALIDATE_REGION)
                                    offset = answer_of<size_t>(driver().clGetMemObjectInfo, buffer, CL_MEM_SIZE);
                                })();
                          }};

void refuse_overlapping_maps(const std::string& /*argument*/) {
  struct Region {
    cl_mem whole;
    size_t first;
    size_t end;
  };
  static std::map<void*, Region> written;
  INTERCEPT(clEnqueueMapBuffer,
            [](const auto& next, auto queue, cl_mem buffer, auto blocks, cl_map_flags flags, size_t offset,
               size_t size, auto count, auto list, auto event, cl_int* code) -> void* {
              const auto parent =
                  answer_of<cl_mem>(dispatch().clGetMemObjectInfo, buffer, CL_MEM_ASSOCIATED_MEMOBJECT);
              const size_t first = answer_of<size_t>(driver().clGetMemObjectInfo, buffer, CL_MEM_OFFSET) + offset;
              const Region region{parent == nullptr ? buffer : parent, first, first + size};
              for (const auto& [pointer, other] : written) {
                if (other.whole != region.whole || other.end <= region.first || region.end <= other.first) continue;
                *code = CL_INVALID_OPERATION;
                return nullptr;
              }
              void* const mapped = next(queue, buffer, blocks, flags, offset, size, count, list, event, code);
              if (mapped != nullptr && flags != CL_MAP_READ) written[mapped] = region;
              return mapped;
            });
  editing_arguments<&Api::clEnqueueUnmapMemObject>(
      [](auto, auto, void* mapped, auto...) { written.erase(mapped); })();
}

const Behaviour overlapping_maps{"mend_overlapping_maps", refuse_overlapping_maps};

}  // namespace
}  // namespace clvet::layer
