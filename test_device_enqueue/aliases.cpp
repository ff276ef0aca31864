// The Khronos CTS's names that do not start with one of this suite's first words.

#include "harness/suite/selection.hpp"

namespace clvet::device_enqueue {
namespace {

const TestAliases aliases{{"device_info", "enqueue_device_info"},
                          {"device_queue", "enqueue_device_queue"},
                          {"execute_block", "block_call"},
                          {"host_multi_queue", "enqueue_host_multi_queue"},
                          {"host_queue_order", "enqueue_host_queue_order"}};

}  // namespace
}  // namespace clvet::device_enqueue
