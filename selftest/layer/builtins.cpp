#include "selftest/layer/builtins.hpp"

#include "selftest/layer/device_answers.hpp"

namespace clvet::layer {
namespace {

/// Unless a fault has defined them first.
constexpr const char* copy_hooks = R"(
enum { PLAIN, STRIDED, COPY_2D, COPY_3D };
#ifndef LAYER_STRIKES
#define LAYER_STRIKES(to, count, event) false
#endif
#ifndef LAYER_BEFORE_COPY
#define LAYER_BEFORE_COPY
#endif
#ifndef LAYER_BEFORE_STORE
#define LAYER_BEFORE_STORE
#endif
#ifndef LAYER_WAIT
#define LAYER_WAIT(count) barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#endif
#ifndef LAYER_FENCE
#define LAYER_FENCE(flags) barrier(flags)
#endif
)";

constexpr const char* copy_function = R"(
__attribute__((overloadable)) event_t layer_copy(TO uchar* to, size_t to_offset, const FROM uchar* from,
    size_t from_offset, size_t bytes, size_t width, size_t lines, size_t planes, size_t from_line, size_t from_plane,
    size_t to_line, size_t to_plane, event_t event, int form, bool struck) {
  const bool to_local = TO_LOCAL;
  size_t item = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
  size_t items = get_local_size(0) * get_local_size(1) * get_local_size(2);
  LAYER_BEFORE_COPY
  for (size_t i = item; i < width * lines * planes; i += items) {
    const size_t x = i % width, y = i / width % lines, z = i / width / lines;
    for (size_t byte = 0; byte < bytes; ++byte) {
      uchar value = from[(from_offset + z * from_plane + y * from_line + x) * bytes + byte];
      LAYER_BEFORE_STORE
      to[(to_offset + z * to_plane + y * to_line + x) * bytes + byte] = value;
    }
  }
  return event;
}
)";

constexpr const char* copy_macros = R"(
__attribute__((overloadable)) local uchar* layer_bytes(const local void* p) { return (local uchar*)p; }
__attribute__((overloadable)) global uchar* layer_bytes(const global void* p) { return (global uchar*)p; }
__attribute__((overloadable)) size_t layer_stride(const local void* p, size_t stride) { return 1; }
__attribute__((overloadable)) size_t layer_stride(const global void* p, size_t stride) { return stride; }
#undef async_work_group_copy
#undef async_work_group_strided_copy
#undef wait_group_events
#define async_work_group_copy(to, from, count, event) \
  layer_copy(layer_bytes(to), 0, layer_bytes(from), 0, sizeof(*(to)), count, 1, 1, 0, 0, 0, 0, event, PLAIN, \
             LAYER_STRIKES(to, count, event))
#define async_work_group_strided_copy(to, from, count, stride, event) \
  layer_copy(layer_bytes(to), 0, layer_bytes(from), 0, sizeof(*(to)), 1, count, 1, layer_stride(from, stride), 0, \
             layer_stride(to, stride), 0, event, STRIDED, LAYER_STRIKES(to, count, event))
#define async_work_group_copy_2D2D(to, to_offset, from, from_offset, bytes, width, lines, from_line, to_line, event) \
  layer_copy(layer_bytes(to), to_offset, layer_bytes(from), from_offset, bytes, width, lines, 1, from_line, 0, \
             to_line, 0, event, COPY_2D, true)
#define async_work_group_copy_3D3D(to, to_offset, from, ...) \
  layer_copy(layer_bytes(to), to_offset, layer_bytes(from), __VA_ARGS__, COPY_3D, true)
#define wait_group_events(count, events) LAYER_WAIT(count)
#define async_work_group_copy_fence(flags) LAYER_FENCE(flags)
)";

/// All members but the first ask for more than any pipe holds, which changes nothing.
constexpr const char* sub_group_pipes = R"(
#ifdef __opencl_c_pipes
reserve_id_t layer_share(reserve_id_t id) {
  *(private size_t*)&id = sub_group_broadcast(*(private size_t*)&id, 0);
  return id;
}
#ifndef LAYER_SUB_GROUP_COUNT
#define LAYER_SUB_GROUP_COUNT(count) (count)
#endif
#define LAYER_RESERVE(reserve, p, count) \
  layer_share(reserve(p, get_sub_group_local_id() == 0 ? LAYER_SUB_GROUP_COUNT(count) : UINT_MAX))
#define sub_group_reserve_read_pipe(p, count) LAYER_RESERVE(reserve_read_pipe, p, count)
#define sub_group_reserve_write_pipe(p, count) LAYER_RESERVE(reserve_write_pipe, p, count)
#define sub_group_commit_read_pipe(p, id) if (get_sub_group_local_id() == 0) commit_read_pipe(p, id)
#define sub_group_commit_write_pipe(p, id) if (get_sub_group_local_id() == 0) commit_write_pipe(p, id)
#endif
)";

void supply_copies(const std::string& /*argument*/) {
  const auto between = [](const char* to, const char* from, const char* to_local) {
    return replaced(replaced(replaced(copy_function, "TO_LOCAL", to_local), "TO uchar", to), "FROM uchar", from);
  };
  add_prelude(std::string(type_test) + copy_hooks + between("local uchar", "global uchar", "true") +
              between("global uchar", "local uchar", "false") + copy_macros);
  edit_device_answer(CL_DEVICE_EXTENSIONS, [](const Bytes& listed) {
    return bytes_of(std::string(listed.data()) +
                    " cl_khr_extended_async_copies cl_khr_async_work_group_copy_fence");
  });
}

const Behaviour copies{"supply_copies", supply_copies};
const Behaviour pipes{"supply_sub_group_pipes", [](const std::string&) { add_prelude(sub_group_pipes); }};

}  // namespace

void add_prelude(const std::string& prelude) {
  edit_source([prelude](const std::string& source) { return prelude + '\n' + source; });
}

}  // namespace clvet::layer
