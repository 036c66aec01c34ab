load("//tools/bazel:cc.bzl", "clrig_library")

clrig_library(
    name = "check",
    srcs = glob(["**/*.cc"]),
    hdrs = glob(["**/*.h"]),
    linkopts = ["-pthread"],
    visibility = ["//visibility:public"],
    deps = [
        "//fakes/report",
        "//fakes/report:raw",
        "//fakes/sim",
        "//fakes/table",
        "//runtime:api",
        "//tools/bazel/deps:xxhash",
    ],
)
