load("//tools/bazel:cc.bzl", "clrig_library")

clrig_library(
    name = "measure",
    testonly = True,
    hdrs = ["measure.h"],
    visibility = [":__subpackages__"],
)
