load("//tools/bazel:cc.bzl", "clrig_library")

# From a file to a case, which needs no device.
clrig_library(
    name = "parse",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//tests:__subpackages__",
        "//tools:__subpackages__",
    ],
    deps = [
        "//fakes/base",
        "//fakes/report:raw",
        "//runtime:api",
        "//tools/bazel/deps:fmt",
        "//tools/bazel/deps:toml",
        "//tools/golden:result",
        "//tools/golden/data",
    ],
)
