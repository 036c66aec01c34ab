load("//tools/bazel:cc.bzl", "clrig_library")

# What tables that wrap others have in common.
clrig_library(
    name = "table",
    hdrs = glob(["internal/*.h"]),
    visibility = ["//fakes:__subpackages__"],
    deps = ["//runtime:api"],
)
