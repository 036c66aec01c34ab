load("//tools/bazel:cc.bzl", "clrig_library", "clrig_test")

clrig_library(
    name = "samples",
    testonly = True,
    hdrs = ["samples.h"],
    visibility = ["//tests/fuzz:__pkg__"],
    deps = ["//fakes/engine"],
)

clrig_test(
    name = "fpga_test",
    size = "medium",
    srcs = [
        "connectivity_test.cc",
        "stand_in_test.cc",
        "xclbin_test.cc",
    ],
    tags = ["sanitize"],
    deps = [
        ":samples",
        "//fakes/engine",
        "//fakes/gtest",
        "//runtime",
        "//tools/bazel/deps:pocl",
    ],
)
