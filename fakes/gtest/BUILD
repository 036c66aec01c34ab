load("//tools/bazel:cc.bzl", "clrig_library")

# The public templates need these.
INSTALLED = [
    "internal/array_matcher.h",
    "internal/ran_matcher.h",
]

clrig_library(
    name = "gtest",
    srcs = glob(
        [
            "*.cc",
            "internal/*",
        ],
        exclude = INSTALLED,
    ),
    hdrs = glob(["*.h"]) + INSTALLED,
    visibility = ["//visibility:public"],
    deps = [
        "//fakes/base",
        "//fakes/check",
        "//fakes/compare",
        "//fakes/coverage",
        "//fakes/explore",
        "//fakes/faults",
        "//fakes/faults:sweep",
        "//fakes/pocl",
        "//fakes/report",
        "//fakes/sim",
        "//fakes/stack",
        "//fakes/trace",
        "//runtime:api",
        "//tools/bazel/deps:gtest",
    ],
)
