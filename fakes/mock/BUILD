load("//tools/bazel:cc.bzl", "clrig_library")

clrig_library(
    name = "mock",
    srcs = glob([
        "*.cc",
        "internal/*.cc",
    ]),
    hdrs = glob([
        "*.h",
        "internal/*.h",
    ]),
    visibility = ["//visibility:public"],
    deps = [
        "//runtime:api",
        "//tools/bazel/deps:gtest",
    ],
)
