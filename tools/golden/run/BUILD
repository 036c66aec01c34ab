load("//tools/bazel:cc.bzl", "clrig_library")

# Running a parsed case on a table.
clrig_library(
    name = "run",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//tests:__subpackages__",
        "//tools:__subpackages__",
    ],
    deps = [
        "//fakes/coverage",
        "//fakes/device",
        "//fakes/pocl:files",
        "//fakes/report:raw",
        "//runtime",
        "//tools/bazel/deps:fmt",
        "//tools/golden/data",
        "//tools/golden/parse",
    ],
)
