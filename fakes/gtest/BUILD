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
        "//fakes/device",
        "//fakes/explore",
        "//fakes/faults",
        "//fakes/faults:sweep",
        "//fakes/model",
        "//fakes/pocl",
        "//fakes/pocl:files",
        "//fakes/report",
        "//fakes/report:json",
        "//fakes/sim",
        "//fakes/sim/profile",
        "//fakes/stack",
        "//fakes/trace",
        "//runtime",
        "//runtime:api",
        "//tools/bazel/deps:gtest",
    ],
)
