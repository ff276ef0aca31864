#include "harness/suite/rules.hpp"

#include "test_images/features.hpp"

namespace clvet::images {
namespace {

const SuiteDeclaration suite{{.name = "images", .first_words = {"image", "sampler"}, .feature = "images"}};

using enum Strength;
using enum RuleSubject;
constexpr std::string_view srgb = "C: Conversion Rules for sRGBA and sBGRA Images";
constexpr std::string_view descriptor = "API: Image Descriptor";

const Rules rules{
    rule_on(answer, {"image.required-formats", stated, "API: Querying List of Supported Image Formats",
                     "For reading and for writing, a device lists the formats that its version and profile "
                     "require."}),
    {"image.read-write-formats", stated, "API: Querying List of Supported Image Formats; API: Querying Devices",
     "A device with read-write images lists the formats required for them, and a kernel may have "
     "CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS writable images."},
    {"image.read-write", stated, "C: Access Qualifiers",
     "Sampler-less reads, writes and queries work on a read_write image of any format listed for that use."},
    {"image.read-back", derived, "C: Reading and Writing to the Same Image in a Kernel",
     "After each image fence a work-item reads its last write to a pixel, as converted to the format."},
    {"image.precision", stated, "C: Conversion Rules",
     "Reads and writes convert each channel within the bound for its type, and writes saturate. Missing colours "
     "read as 0 and a missing alpha as 1."},
    {"image.srgb-read", stated, srgb,
     "An sRGB colour is decoded to within half a code, before any filtering. Alpha is linear."},
    {"image.srgb-write", stated, srgb,
     "A colour written to an sRGB image is clamped, with NaN as 0, and encoded to within 0.6 of a code. Alpha is "
     "linear."},
    {"image.depth", stated, "C: Built-in Image Read Functions; C: Determining the Border Color or Value",
     "A depth image is read and written as one float. Its border is 0 and its channel order is CLK_DEPTH."},
    {"image.optional-formats", derived, "API: Image Format Descriptor",
     "An optional format that a device lists is a valid one, and has its channels where its name and the "
     "specification put them."},
    {"image.write-3d", derived, "C: Built-in Image Write Functions",
     "A kernel can write a 3-D image of any format listed for that use, and a write changes one pixel only."},
    {"image.from-buffer", stated, descriptor,
     "An image made on a buffer has row y at y times its pitch, inherits the buffer's flags, and shares its "
     "storage. The device's two alignments are powers of two and count pixels."},
    {"image.from-image", stated, descriptor,
     "A 2-D image made on another with a compatible channel order is a view of the same bytes."},
    {"image.sampler-properties", stated, "API: Creating Sampler Objects",
     "A sampler has the properties that it was given, in any order. The defaults are normalised coordinates, "
     "CL_ADDRESS_CLAMP and CL_FILTER_NEAREST."},
    rule_on(invalid_use, {"image.errors", stated, "API: Creating Image Objects; API: Creating Sampler Objects",
                          "An image that does not suit its parent, an invalid sampler property, and a built-in "
                          "that an image's access qualifier forbids are all refused."}),

    {"image.coordinates", stated, "C: Built-in Image Read Functions; C: Built-in Image Write Functions",
     "A read or a write reaches the pixel that its coordinates name, in an image of any size that the device "
     "allows."},
    rule_on(invalid_use, {"image.alignment-in-pixels", advisory, descriptor,
                          "A pitch or a host address is refused unless it is a multiple of the device's alignment "
                          "times the size of a pixel."}),
    rule_on(invalid_use, {"image.fits-parent", advisory, descriptor,
                          "An image that is too large for its parent, or a view of another format, is refused."}),
    {"image.non-finite-writes", advisory, "C: Conversion Rules",
     "An infinity that is written to a normalised channel saturates, and a NaN becomes 0."},
    {"image.host-pitches", stated, descriptor,
     "An image made from host memory takes its rows and slices at the pitches in its descriptor."},
    {"image.regions", stated, "API: Reading, Writing and Copying Image Objects",
     "A read, write, copy, fill or map takes just the region given, at the pitches and offsets given, and keeps "
     "its place among the other commands."},
    {"image.border", stated, "C: Determining the Border Color or Value",
     "With CLK_ADDRESS_CLAMP, a read outside the image gives the border colour of its channel order."},
    rule_on(answer, {"image.queries", stated, "C: Built-in Image Query Functions",
                     "A kernel's queries give an image's size, channel order and channel type."}),
};

}  // namespace
}  // namespace clvet::images
