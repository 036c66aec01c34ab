load("//tools/bazel:cc.bzl", "clrig_library")

clrig_library(
    name = "measure",
    testonly = True,
    hdrs = ["measure.h"],
    visibility = [":__subpackages__"],
)

clrig_library(
    name = "pocl_start",
    testonly = True,
    srcs = ["pocl_start.cc"],
    hdrs = ["pocl_start.h"],
    visibility = [":__subpackages__"],
    deps = [
        ":measure",
        "//runtime",
        "//tests/support:pocl",
    ],
)
