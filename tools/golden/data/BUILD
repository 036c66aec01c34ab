load("//tools/bazel:cc.bzl", "clrig_library")

# Typed arrays: reading, making and comparing them.
clrig_library(
    name = "data",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//tests:__subpackages__",
        "//tools:__subpackages__",
    ],
    deps = [
        "//fakes/base",
        "//fakes/compare",
        "//runtime:api",
        "//tools/bazel/deps:fmt",
    ],
)
