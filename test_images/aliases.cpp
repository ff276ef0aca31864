// The names that the Khronos CTS gives to tests of the same ground.

#include "harness/suite/selection.hpp"

namespace clvet::images {
namespace {

const TestAliases aliases{{"min_image_formats", "image_formats_required"},
                          {"rw_image_access_qualifier", "image_read_write_2d"},
                          {"get_sampler_info", "sampler_info"},
                          {"1d", "image_*_1d_*"},
                          {"2d", "image_*_2d_*"},
                          {"3d", "image_*_3d_*"},
                          {"1darray", "image_*_1darray_*"},
                          {"2darray", "image_*_2darray_*"}};

}  // namespace
}  // namespace clvet::images
