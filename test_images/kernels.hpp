#pragma once

// The kernels that read and write pixels.

#include "harness/suite/kernel_source.hpp"
#include "test_images/image.hpp"

namespace clvet::images {

/// All that a kernel's source depends on. Many formats give the same source.
struct Use {
  const ImageType* type;
  Format format;
  Access access;
};

/// "float4", "int4" or "uint4".
Type colour_type(const Format& format);

/// Binds the names in which a kernel for this use is written:
///
///     $IMAGE       the image's type with its qualifier
///     $COLOUR      the colour type
///     $PARAMETERS  image, places, colours, seen and count, as check_pixels() passes them
///     $READ        the colour at the int4 `place`
///     $WRITE       writes `colour` at `place`
///     $STEP        reads `place` into seen[i] and then writes colours[i] there, as far as the access allows
///
/// Returns false if the device has no such images, when the kernel must be left out.
bool bind_use(KernelSource& out, const Use& use);

/// Each work-item of these kernels takes one place from the list. With a sampler, the parameters are an image, the
/// sampler, float4 positions, seen and count.
enum class Addressing { samplerless, integer_sampler, float_sampler };

/// Compiling is most of a run, so the cases of a batch have one copy of these kernels between them.
void write_shared_kernel(KernelSource& out, const Use& use, Addressing addressing = Addressing::samplerless);
Kernel shared_kernel(const Fixture& fx, const Use& use, Addressing addressing = Addressing::samplerless);

/// At least `count` work-items. The group is always the same, since some drivers compile again for each size.
Range covering(const Fixture& fx, const Kernel& kernel, size_t count);

}  // namespace clvet::images
