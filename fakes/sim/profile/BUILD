load("//tools/bazel:cc.bzl", "clrig_library")

clrig_library(
    name = "profile",
    srcs = glob(["**/*.cc"]),
    hdrs = glob(["**/*.h"]),
    visibility = ["//visibility:public"],
    deps = [
        "//fakes/compare:spelling",
        "//runtime:api",
        "//tools/bazel/deps:json",
        "//tools/bazel/deps:toml",
    ],
)
