load("//tools/bazel:cc.bzl", "clrig_library")

clrig_library(
    name = "sim",
    srcs = glob(["**/*.cc"]),
    hdrs = glob(["**/*.h"]),
    linkopts = ["-pthread"],
    visibility = ["//visibility:public"],
    deps = [
        "//fakes/report:raw",
        "//fakes/sim/internal/helper",
        "//fakes/sim/profile",
        "//runtime:api",
        "//tools/bazel/deps:xxhash",
    ],
)
