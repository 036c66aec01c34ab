load("//tools/bazel:cc.bzl", "clrig_library")

clrig_library(
    name = "gtest",
    srcs = glob(["**/*.cc"]),
    hdrs = glob(["**/*.h"]),
    visibility = ["//visibility:public"],
    deps = [
        "//fakes/check",
        "//fakes/compare",
        "//fakes/compare:spelling",
        "//fakes/explore",
        "//fakes/faults",
        "//fakes/faults:sweep",
        "//fakes/pocl",
        "//fakes/report",
        "//fakes/report:not_checked",
        "//fakes/report:suppressions",
        "//fakes/sim",
        "//fakes/trace",
        "//runtime:api",
        "//tools/bazel/deps:gtest",
    ],
)
