load("//tools/bazel:cc.bzl", "clrig_library")

clrig_library(
    name = "profile",
    srcs = glob(["**/*.cc"]),
    hdrs = glob(["**/*.h"]),
    visibility = ["//visibility:public"],
    deps = [
        "//fakes/compare:spelling",
        "//fakes/report:text_file",
        "//runtime:api",
        "//tools/bazel/deps:json",
        "//tools/bazel/deps:toml",
    ],
)
