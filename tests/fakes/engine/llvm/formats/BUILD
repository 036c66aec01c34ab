load("//tools/bazel:cc.bzl", "clrig_test")

# With --clrig_backend=system, these run on a real device and skip what it lacks.
clrig_test(
    name = "formats_test",
    size = "large",
    srcs = [
        "device.h",
        "half_test.cc",
        "image_test.cc",
    ],
    copts = ["-DCL_TARGET_OPENCL_VERSION=300"],  # cl_half.h comes first
    deps = [
        "//fakes/gtest",
        "//runtime",
        "//tools/bazel/deps:pocl",
    ],
)
