// The names that the Khronos CTS gives to tests of the same ground.

#include "harness/suite/selection.hpp"

namespace clvet::async_copy {
namespace {

// An import is a copy into local memory, and an export one out of it.
const TestAliases aliases{
    {"async_copy_global_to_local2d", "async_copy_2d_global_to_local"},
    {"async_copy_local_to_global2d", "async_copy_2d_local_to_global"},
    {"async_copy_global_to_local3d", "async_copy_3d_global_to_local"},
    {"async_copy_local_to_global3d", "async_copy_3d_local_to_global"},
    {"async_work_group_copy_fence_import_after_export_aliased_local", "async_fence_local_read_write"},
    {"async_work_group_copy_fence_import_after_export_aliased_global", "async_fence_global_write_read"},
    {"async_work_group_copy_fence_import_after_export_aliased_global_and_local", "async_fence"},
    {"async_work_group_copy_fence_export_after_import_aliased_local", "async_fence_local_write_read"},
    {"async_work_group_copy_fence_export_after_import_aliased_global", "async_fence_global_read_write"},
    {"async_work_group_copy_fence_export_after_import_aliased_global_and_local", "async_fence"}};

}  // namespace
}  // namespace clvet::async_copy
